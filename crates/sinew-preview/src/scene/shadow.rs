//! Shadow maps that lie on the ground: each texel holds the heights of what shades it.

use glam::{IVec2, Vec2, Vec3A, Vec3Swizzles};

use super::figure::{Spot, Surface, corners};
use super::smoothstep;

/// Nothing casts a shadow further than this from the stage's origin.
pub(super) const RANGE: f32 = 3.0;

/// A rectangle of the ground, in texels.
#[derive(Clone, Copy)]
struct Patch {
    /// In stage space.
    corner: Vec2,
    size: IVec2,
    texels_per_unit: f32,
}

impl Patch {
    /// Round `points` with `margin` texels to spare.
    fn around(points: impl Iterator<Item = Vec2>, texels_per_unit: f32, margin: f32) -> Self {
        let limit = Vec2::splat(RANGE);
        let points = points.filter(|point| point.is_finite());
        let (min, max) = points.fold((limit, -limit), |(min, max), p| (min.min(p), max.max(p)));
        let first = (min.max(-limit) * texels_per_unit - margin).floor();
        let last = (max.min(limit) * texels_per_unit + margin).ceil();
        let size = (last - first).as_ivec2().max(IVec2::ONE);
        Self { corner: first / texels_per_unit, size, texels_per_unit }
    }

    /// In texels, whose centres are at whole numbers.
    fn locate(&self, ground: Vec2) -> Vec2 {
        (ground - self.corner) * self.texels_per_unit
    }

    /// The index of the texel at or before `at` and the way on to the next, if there are `border`
    /// more texels on every side.
    fn cell(&self, at: Vec2, border: f32) -> Option<(usize, Vec2)> {
        let inside = at.cmpge(Vec2::splat(border)) & at.cmplt(self.size.as_vec2() - 1.0 - border);
        inside.all().then(|| {
            let texel = at.as_ivec2();
            ((texel.y * self.size.x + texel.x) as usize, at - texel.as_vec2())
        })
    }
}

/// The lowest and highest surface on the way from each texel to a distant light.
pub(super) struct ShadowMap {
    patch: Patch,
    /// How far a shadow moves along the ground for each unit of height.
    slant: Vec2,
    heights: Vec<(f32, f32)>,
}

impl ShadowMap {
    /// Room for the widest blur, in texels.
    const MARGIN: f32 = 16.0;

    pub(super) fn new(surfaces: &[Surface], to_light: Vec3A, texels_per_unit: f32) -> Self {
        let slant = -to_light.xz() / to_light.y;
        let cast = |point: &Vec3A| point.xz() + slant * point.y;
        let points = surfaces.iter().flat_map(|surface| &surface.positions);
        let patch = Patch::around(points.map(cast), texels_per_unit, Self::MARGIN);
        let heights = vec![(f32::MAX, f32::MIN); patch.size.element_product() as usize];
        let mut map = Self { patch, slant, heights };
        for surface in surfaces {
            let flat: Vec<Vec2> = surface.positions.iter().map(|p| patch.locate(cast(p))).collect();
            for &triangle in &surface.mesh.triangles {
                map.add(surface, triangle, corners(&flat, triangle));
            }
        }
        map
    }

    fn add(&mut self, surface: &Surface, triangle: [u32; 3], [a, b, c]: [Vec2; 3]) {
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let first = (a.min(b).min(c) + 0.9999).as_ivec2().max(IVec2::ZERO);
        let last = a.max(b).max(c).as_ivec2().min(self.patch.size - 1);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32));
                let weights = Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                let spot = Spot { triangle, weights };
                if weights.min_element() >= 0.0 && !(surface.has_holes() && surface.is_hole(spot)) {
                    let height =
                        weights.dot(corners(&surface.positions, triangle).map(|p| p.y).into());
                    let (low, high) = &mut self.heights[(y * self.patch.size.x + x) as usize];
                    (*low, *high) = (low.min(height), high.max(height));
                }
            }
        }
    }

    /// The share of the light that reaches a point on a surface, from the 4 × 4 texels about it.
    pub(super) fn light_at(&self, point: Vec3A, normal: Vec3A) -> f32 {
        let texel = self.patch.texels_per_unit.recip();
        // Lifted clear of its own surface, which would otherwise shade it in stripes.
        let point = point + normal * (2.5 * texel);
        let at = self.patch.locate(point.xz() + self.slant * point.y);
        let Some((index, along)) = self.patch.cell(at, 1.0) else { return 1.0 };
        let taps = |t: f32| [1.0 - t, 2.0 - t, 1.0 + t, t].map(|weight| weight / 4.0);
        let width = self.patch.size.x as usize;
        let mut shade = 0.0;
        for (row, down) in taps(along.y).into_iter().enumerate() {
            let heights = &self.heights[index + row * width - width - 1..][..4];
            for (&(_, high), across) in heights.iter().zip(taps(along.x)) {
                shade += down * across * smoothstep(texel, 5.0 * texel, high - point.y);
            }
        }
        1.0 - shade
    }

    /// The shade on the ground, blurred over `radius` texels (at most 7). `darkness` is given the
    /// height of the lowest thing in the light's way.
    pub(super) fn on_ground(&self, radius: usize, darkness: impl Fn(f32) -> f32) -> Shade {
        let shade = |&(low, high): &(f32, f32)| if high > 0.0 { darkness(low) } else { 0.0 };
        let mut values: Vec<f32> = self.heights.iter().map(shade).collect();
        let width = self.patch.size.x as usize;
        for stride in [1, width, 1, width] {
            values = box_blur(&values, stride, radius);
        }
        Shade { patch: self.patch, values }
    }
}

/// The mean of the values up to `radius` strides either side. Rows run on into each other, which
/// their empty margins hide.
fn box_blur(values: &[f32], stride: usize, radius: usize) -> Vec<f32> {
    let mut blurred = vec![0.0; values.len()];
    let weight = 1.0 / (2 * radius + 1) as f32;
    let inner = blurred.get_mut(radius * stride..).unwrap_or_default();
    for tap in 0..=2 * radius {
        for (sum, value) in inner.iter_mut().zip(values.get(tap * stride..).unwrap_or_default()) {
            *sum += value * weight;
        }
    }
    blurred
}

/// How dark the ground is, from 0 to 1.
pub(super) struct Shade {
    patch: Patch,
    values: Vec<f32>,
}

impl Shade {
    pub(super) fn at(&self, ground: Vec2) -> f32 {
        self.patch.cell(self.patch.locate(ground), 0.0).map_or(0.0, |(index, along)| {
            let row = |index: usize| {
                self.values[index] * (1.0 - along.x) + self.values[index + 1] * along.x
            };
            row(index) * (1.0 - along.y) + row(index + self.patch.size.x as usize) * along.y
        })
    }
}
