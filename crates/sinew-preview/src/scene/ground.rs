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

/// The grid and the shadows fade out between these distances from the stage's origin.
const GRID_FADE: (f32, f32) = (0.4, 2.4);
const SHADOW_FADE: (f32, f32) = (RANGE * 0.7, RANGE);
/// Lines darken in steps of this: too fine to see on something so thin, but it packs far better.
const LINE_STEP: f32 = 0.05;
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
            soft: key.on_ground(4, softness),
            contact: overhead.on_ground(2, |height| (-12.0 * height.max(0.0)).exp()),
        }
    }

    /// The linear colours of the picture's `y`th row. The camera never rolls, so a row of pixels
    /// is a straight line on the ground, at even steps.
    pub(super) fn row(&self, y: usize) -> impl Iterator<Item = Vec3A> {
        let View { lens, eye, .. } = *self.view;
        let hit = |x: f32, y: f32| {
            let ray = lens.ray(Vec2::new(x, y));
            if ray.y * eye.y < 0.0 { (eye - ray * (eye.y / ray.y)).xz() } else { Vec2::NAN }
        };
        let width = lens.size.x as f32;
        let [(top, top_step), (bottom, bottom_step)] = [y as f32, y as f32 + 1.0]
            .map(|y| (hit(0.5, y), (hit(width + 0.5, y) - hit(0.5, y)) / width));
        (0..lens.size.x).map(move |x| {
            let (top, bottom) = (top + top_step * x as f32, bottom + bottom_step * x as f32);
            let point = top.midpoint(bottom);
            if point.length_squared() < RANGE * RANGE {
                self.color(point, top_step.abs() + (top - bottom).abs())
            } else {
                self.colors[0]
            }
        })
    }

    /// Over a pixel that spans `blur` about a point on the ground.
    fn color(&self, point: Vec2, blur: Vec2) -> Vec3A {
        let fade = |(from, to)| 1.0 - smoothstep(from, to, point.length());
        let mut lit = 1.0;
        if let lines @ 0.001.. = self.lines(point, blur) {
            lit -= f32::from((lines * fade(GRID_FADE) / LINE_STEP + 0.5) as u8) * LINE_STEP;
        }
        let cast = 0.56 * self.crisp.at(point) + 0.44 * self.soft.at(point);
        if let shade @ 0.001.. = 1.0 - (1.0 - cast) * (1.0 - 0.55 * self.contact.at(point)) {
            lit *= 1.0 - shade * fade(SHADOW_FADE);
        }
        self.colors[1].lerp(self.colors[0], lit)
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
        (overlap / blur * strengths).max_element()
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
