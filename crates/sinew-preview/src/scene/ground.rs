use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::camera::View;
use super::color::to_linear;
use super::figure::Surface;
use super::shadow::{RANGE, Shade, ShadowMap};
use super::smoothstep;
use crate::canvas::Rgb;

/// The sky, and the ground where nothing marks it. One flat colour cannot band, and packs well.
pub(crate) const BACKDROP: Rgb = [226, 231, 238];
/// Lines and shadows all darken towards this, so they share one ramp of a GIF's palette.
const DARK: Rgb = [58, 70, 96];

/// The grid fades out between these distances from the stage's origin.
const GRID_FADE: (f32, f32) = (0.3, 2.2);
/// Half a grid line's width, in stage units.
const LINE: f32 = 0.0022;

/// An endless floor with a grid that is fixed to the world, and the shadows that fall on it.
pub(super) struct Ground<'a> {
    view: &'a View,
    colors: [Vec3A; 2],
    /// The side of a grid square, in stage units.
    square: f32,
    /// Where the stage's origin is in the grid, in squares.
    phase: Vec2,
    /// The key light's shadow is crisp where it starts and soft further on.
    crisp: Shade,
    soft: Shade,
    /// Sky light is lost beneath whatever is close to the ground.
    contact: Shade,
}

impl<'a> Ground<'a> {
    pub(super) fn new(surfaces: &[Surface], view: &'a View, key: &ShadowMap) -> Self {
        let square = round_number(view.unit / 3.0);
        let softness = |height| smoothstep(0.0, 0.45, height);
        let overhead = ShadowMap::new(surfaces, Vec3A::Y, 96.0);
        Self {
            view,
            colors: [BACKDROP, DARK].map(to_linear),
            square: square / view.unit,
            phase: (view.origin.xz() / square).rem_euclid(Vec2::splat(2.0)),
            crisp: key.on_ground(1, |height| 1.0 - softness(height)),
            soft: key.on_ground(5, softness),
            contact: overhead.on_ground(2, |height| (-12.0 * height.max(0.0)).exp()),
        }
    }

    /// The linear colour seen along a ray from [`Lens::ray`](super::camera::Lens::ray).
    pub(super) fn color(&self, ray: Vec3A) -> Vec3A {
        let depth = -self.view.eye.y / ray.y;
        let point = (self.view.eye + ray * depth).xz();
        let distance = point.length();
        if !(depth > 0.0 && distance < RANGE) {
            return self.colors[0];
        }
        // How far the point moves from one pixel to the next.
        let lens = &self.view.lens;
        let step = |axis: Vec3A| (axis - ray * (axis.y / ray.y)).xz().abs();
        let blur = (step(lens.axes.x_axis) + step(lens.axes.y_axis)) * (depth / lens.focal_length);

        let lines =
            self.lines(point, blur) * (1.0 - smoothstep(GRID_FADE.0, GRID_FADE.1, distance));
        let cast = 0.46 * self.crisp.at(point) + 0.34 * self.soft.at(point);
        let lit = (1.0 - cast) * (1.0 - 0.5 * self.contact.at(point));
        let shade = (1.0 - lit) * (1.0 - smoothstep(RANGE * 0.7, RANGE, distance));
        self.colors[1].lerp(self.colors[0], (1.0 - shade) * (1.0 - lines))
    }

    /// How dark the grid is over a pixel that spans `blur`. Every second line is darker.
    fn lines(&self, point: Vec2, blur: Vec2) -> f32 {
        let squares = point / self.square + self.phase;
        let nearest = (squares + 1024.5).as_ivec2() - 1024;
        let gap = (squares - nearest.as_vec2()).abs() * self.square;
        let overlap =
            (gap + blur / 2.0).min(Vec2::splat(LINE)) - (gap - blur / 2.0).max(Vec2::splat(-LINE));
        let strength = |line: i32| if line % 2 == 0 { 0.42 } else { 0.22 };
        let strengths = Vec2::new(strength(nearest.x), strength(nearest.y));
        (overlap / blur * strengths).max_element().max(0.0)
    }
}

/// The greatest of 1, 2.5 or 5 times a power of ten that is at most `limit`.
fn round_number(limit: f32) -> f32 {
    let power = 10f32.powf(limit.log10().floor());
    [5.0, 2.5]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&round| round <= limit)
        .unwrap_or(power)
}
