//! Finds the nearest triangle at eight places in each pixel, so that only what shows is shaded.
//!
//! Triangles stay in homogeneous coordinates. One that passes behind the camera then needs no
//! clipping, and its edge functions are already perspective-correct weights.

use glam::{Vec2, Vec3A, Vec4};

use super::camera::View;
use super::figure::{Spot, Surface, corners};

const SAMPLES: usize = 8;
/// Places within a pixel, no two in one row or column, in two groups of four.
const SAMPLE_X: [[f32; 4]; 2] =
    [[0.5625, 0.4375, 0.8125, 0.3125], [0.1875, 0.0625, 0.6875, 0.9375]];
const SAMPLE_Y: [[f32; 4]; 2] =
    [[0.3125, 0.6875, 0.5625, 0.1875], [0.8125, 0.4375, 0.9375, 0.0625]];
const NONE: u32 = u32::MAX;

/// The part of one pixel that one triangle covers.
pub(super) struct Fragment<'a> {
    pub(super) surface: &'a Surface<'a>,
    pub(super) spot: Spot,
    /// The share of the pixel.
    pub(super) coverage: f32,
    /// The whole triangle's area in the picture.
    pub(super) pixels: f32,
}

struct Triangle<'a> {
    surface: &'a Surface<'a>,
    vertices: [u32; 3],
    /// Each vertex's weight, unnormalised, is `per_x * x + per_y * y + base`.
    per_x: Vec3A,
    per_y: Vec3A,
    base: Vec3A,
    depths: Vec3A,
    pixels: f32,
}

impl<'a> Triangle<'a> {
    /// `None` if it has no area, is NaN or is wholly behind the camera.
    fn new(surface: &'a Surface, vertices: [u32; 3], [a, b, c]: [Vec3A; 3]) -> Option<Self> {
        let volume = a.dot((b - a).cross(c - a));
        let depths = Vec3A::new(a.z, b.z, c.z);
        (volume.is_normal() && depths.max_element() > 0.0).then(|| {
            let edges = glam::Mat3A::from_cols(b.cross(c), c.cross(a), a.cross(b));
            let edges = edges.transpose() * volume.signum();
            let pixels = (volume / depths.element_product()).abs() / 2.0;
            let (per_x, per_y, base) = (edges.x_axis, edges.y_axis, edges.z_axis);
            Self { surface, vertices, per_x, per_y, base, depths, pixels }
        })
    }

    fn spot(&self, at: Vec2) -> Spot {
        let weights = (self.per_x * at.x + self.per_y * at.y + self.base).max(Vec3A::splat(1e-20));
        Spot { triangle: self.vertices, weights: weights / weights.element_sum() }
    }

    /// Each vertex's weight, unnormalised, at four places. Where none is negative it covers them.
    fn weights(&self, x: Vec4, y: Vec4) -> [Vec4; 3] {
        let weight =
            |vertex: usize| x * self.per_x[vertex] + y * self.per_y[vertex] + self.base[vertex];
        [weight(0), weight(1), weight(2)]
    }

    fn depths_at(&self, [a, b, c]: [Vec4; 3]) -> Vec4 {
        (a * self.depths.x + b * self.depths.y + c * self.depths.z) / (a + b + c)
    }
}

#[derive(Clone)]
struct Samples {
    depths: [Vec4; 2],
    triangles: [u32; SAMPLES],
}

pub(super) struct Raster<'a> {
    width: usize,
    /// From pixels counted from the top left, to pixels counted from the centre.
    half_size: Vec2,
    triangles: Vec<Triangle<'a>>,
    /// Each pixel's index into `samples`. Most pixels show only the ground, and have none.
    slots: Vec<u32>,
    samples: Vec<Samples>,
}

impl<'a> Raster<'a> {
    pub(super) fn new(surfaces: &'a [Surface], view: &View) -> Self {
        let size = view.lens.size;
        let mut raster = Self {
            width: size.x as usize,
            half_size: size.as_vec2() / 2.0,
            triangles: Vec::new(),
            slots: vec![NONE; size.element_product() as usize],
            samples: Vec::new(),
        };
        for surface in surfaces {
            let projected: Vec<Vec3A> =
                surface.positions.iter().map(|&p| view.project(p)).collect();
            for &vertices in &surface.mesh.triangles {
                let corners = corners(&projected, vertices);
                if let Some(triangle) = Triangle::new(surface, vertices, corners) {
                    raster.add(triangle, corners);
                }
            }
        }
        raster
    }

    fn add(&mut self, triangle: Triangle<'a>, corners: [Vec3A; 3]) {
        let size = self.half_size * 2.0;
        let (min, max) = if triangle.depths.min_element() > 0.0 {
            let [a, b, c] = corners.map(|corner| corner.truncate() / corner.z + self.half_size);
            (a.min(b).min(c), (a.max(b).max(c) + 1.0).min(size))
        } else {
            (Vec2::ZERO, size)
        };
        let mut shows = false;
        for y in min.y as usize..max.y as usize {
            for x in min.x as usize..max.x as usize {
                shows |= self.add_to_pixel(&triangle, x, y);
            }
        }
        if shows {
            self.triangles.push(triangle);
        }
    }

    /// Whether the triangle, which is to be the next in the list, is nearest anywhere in the pixel.
    fn add_to_pixel(&mut self, triangle: &Triangle, x: usize, y: usize) -> bool {
        let corner = self.corner(x, y);
        let weights = |group: usize| {
            triangle.weights(
                Vec4::from(SAMPLE_X[group]) + corner.x,
                Vec4::from(SAMPLE_Y[group]) + corner.y,
            )
        };
        let covered = |[a, b, c]: [Vec4; 3]| a.min(b).min(c).cmpge(Vec4::ZERO).bitmask();
        let groups = [weights(0), weights(1)];
        if covered(groups[0]) | covered(groups[1]) == 0 {
            return false;
        }
        let slot = &mut self.slots[y * self.width + x];
        if *slot == NONE {
            *slot = self.samples.len() as u32;
            self.samples.push(Samples { depths: [Vec4::INFINITY; 2], triangles: [NONE; SAMPLES] });
        }
        let samples = &mut self.samples[*slot as usize];
        let has_holes = triangle.surface.has_holes();
        let mut shows = false;
        for (group, weights) in groups.into_iter().enumerate() {
            let depths = triangle.depths_at(weights);
            for lane in bits(covered(weights) & depths.cmplt(samples.depths[group]).bitmask()) {
                let sample = group * 4 + lane;
                if !(has_holes && triangle.surface.is_hole(triangle.spot(corner + offset(sample))))
                {
                    samples.depths[group][lane] = depths[lane];
                    samples.triangles[sample] = self.triangles.len() as u32;
                    shows = true;
                }
            }
        }
        shows
    }

    /// One for each triangle that shows in a pixel, placed amid the samples that it covers.
    pub(super) fn fragments(&self, x: usize, y: usize) -> impl Iterator<Item = Fragment<'a>> {
        let samples = self.samples.get(self.slots[y * self.width + x] as usize);
        let mut left = samples.map_or(0, |samples| !samples.showing(NONE) & 0xFF);
        std::iter::from_fn(move || {
            let samples = samples?;
            let index = samples.triangles[bits(left).next()?];
            let covered = samples.showing(index);
            left &= !covered;
            let count = covered.count_ones() as f32;
            let middle = self.corner(x, y) + bits(covered).map(offset).sum::<Vec2>() / count;
            let triangle = &self.triangles[index as usize];
            Some(Fragment {
                surface: triangle.surface,
                spot: triangle.spot(middle),
                coverage: count / SAMPLES as f32,
                pixels: triangle.pixels,
            })
        })
    }

    fn corner(&self, x: usize, y: usize) -> Vec2 {
        Vec2::new(x as f32, y as f32) - self.half_size
    }
}

impl Samples {
    /// A bit for each sample that shows the triangle.
    fn showing(&self, triangle: u32) -> u32 {
        (0..SAMPLES).map(|sample| u32::from(self.triangles[sample] == triangle) << sample).sum()
    }
}

fn offset(sample: usize) -> Vec2 {
    Vec2::new(SAMPLE_X.as_flattened()[sample], SAMPLE_Y.as_flattened()[sample])
}

/// The positions of the set bits.
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
