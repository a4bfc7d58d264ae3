use glam::{Mat3A, Vec3A};

use super::camera::View;
use super::figure::{Surface, corners};
use super::raster::Fragment;
use super::shadow::ShadowMap;

/// Directions to the lights, with X to the viewer's right and Z towards the viewer.
const TO_KEY: Vec3A = Vec3A::new(-0.55, 0.95, 0.55);
const TO_FILL: Vec3A = Vec3A::new(0.85, 0.15, 0.5);
const TO_RIM: Vec3A = Vec3A::new(0.65, 0.4, -0.65);

const KEY: Vec3A = Vec3A::new(0.98, 0.92, 0.82);
const FILL: Vec3A = Vec3A::new(0.17, 0.19, 0.23);
const RIM: Vec3A = Vec3A::new(0.4, 0.43, 0.48);
const SKY: Vec3A = Vec3A::new(0.3, 0.33, 0.38);
const BOUNCE: Vec3A = Vec3A::new(0.17, 0.16, 0.155);
const GLOSS: f32 = 0.09;

/// A studio's lights, which turn with the camera so that every yaw is lit as well.
pub(super) struct Lights {
    to_key: Vec3A,
    to_fill: Vec3A,
    to_rim: Vec3A,
    /// The key light's.
    pub(super) shadow: ShadowMap,
}

impl Lights {
    pub(super) fn new(surfaces: &[Surface], view: &View) -> Self {
        let turn = Mat3A::from_rotation_y(view.lens.yaw);
        let [to_key, to_fill, to_rim] = [TO_KEY, TO_FILL, TO_RIM].map(|to| turn * to.normalize());
        Self { to_key, to_fill, to_rim, shadow: ShadowMap::new(surfaces, to_key, 192.0) }
    }

    /// The linear colour of a fragment that is seen along `ray`.
    pub(super) fn shade(&self, fragment: &Fragment, ray: Vec3A) -> Vec3A {
        let Fragment { surface, spot, pixels, .. } = *fragment;
        let normal = normal(fragment, ray);
        let facing = |to_light: Vec3A| normal.dot(to_light).max(0.0);
        let mut key = facing(self.to_key);
        if key > 0.0 {
            key *= self.shadow.light_at(spot.mix(&surface.positions).unwrap_or_default(), normal);
        }
        let light = KEY * key
            + FILL * facing(self.to_fill)
            + RIM * facing(self.to_rim)
            + BOUNCE.lerp(SKY, normal.y * 0.5 + 0.5);
        let highlight = facing((self.to_key - ray.normalize()).normalize()).powi(32) * GLOSS * key;
        roll_off(surface.albedo(spot, pixels) * light + KEY * highlight)
    }
}

/// Of unit length, on the side that is seen. A mesh without normals is faceted, as glTF asks.
fn normal(fragment: &Fragment, ray: Vec3A) -> Vec3A {
    let [a, b, c] = corners(&fragment.surface.positions, fragment.spot.triangle);
    let face = (b - a).cross(c - a);
    let face = face * -face.dot(ray).signum();
    let smooth = fragment.spot.mix(&fragment.surface.normals).and_then(Vec3A::try_normalize);
    smooth.map_or_else(|| face.normalize_or(Vec3A::Y), |normal| normal * normal.dot(face).signum())
}

/// Eases bright colours towards white's level rather than clipping them, and keeps their hue.
fn roll_off(color: Vec3A) -> Vec3A {
    const KNEE: f32 = 0.7;
    let peak = color.max_element();
    if peak <= KNEE {
        return color;
    }
    let over = (peak - KNEE) / (1.0 - KNEE);
    color * ((KNEE + (1.0 - KNEE) * over / (1.0 + over)) / peak)
}
