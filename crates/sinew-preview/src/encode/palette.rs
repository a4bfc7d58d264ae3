//! Chooses a GIF's colours.
//!
//! Most of a picture is backdrop and most of its colours are in a small character. So a colour counts
//! by the square root of its pixels, which serves both; general quantisers starve the character.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU8, Ordering};

use glam::Vec3A;
use rayon::prelude::*;

use crate::canvas::{Canvas, Rgb};
use crate::scene::BACKDROP;

/// How much the eye minds an error in red, green and blue.
const EMPHASIS: Vec3A = Vec3A::new(0.8, 1.0, 0.6);
const REFINEMENTS: usize = 3;

/// How many pixels have each colour.
#[derive(Default)]
pub(super) struct Histogram(HashMap<Rgb, u32>);

impl Histogram {
    pub(super) fn of(canvas: &Canvas) -> Self {
        let mut counts = HashMap::new();
        for color in canvas.pixels().filter(|&color| color != BACKDROP) {
            *counts.entry(color).or_default() += 1;
        }
        Self(counts)
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        for (color, count) in other.0 {
            *self.0.entry(color).or_default() += count;
        }
        self
    }

    /// In a fixed order, so that the same film gives the same file.
    fn swatches(self) -> Vec<Swatch> {
        let mut counts: Vec<_> = self.0.into_iter().collect();
        counts.sort_unstable();
        let swatch = |(color, count)| Swatch { point: point(color), weight: (count as f32).sqrt() };
        counts.into_iter().map(swatch).collect()
    }
}

#[derive(Clone, Copy)]
struct Swatch {
    point: Vec3A,
    weight: f32,
}

/// A colour in the space where distance is error.
fn point(color: Rgb) -> Vec3A {
    Vec3A::from(color.map(f32::from)) * EMPHASIS
}

/// Swatches that will share one entry of the palette.
struct Group {
    swatches: Vec<Swatch>,
    mean: Vec3A,
    /// The weighted squared error along each axis.
    error: Vec3A,
}

impl Group {
    fn new(swatches: Vec<Swatch>) -> Option<Self> {
        let weight: f32 = swatches.iter().map(|s| s.weight).sum();
        let mean = swatches.iter().map(|s| s.point * s.weight).sum::<Vec3A>() / weight;
        let error = swatches.iter().map(|s| (s.point - mean) * (s.point - mean) * s.weight).sum();
        (!swatches.is_empty()).then_some(Self { swatches, mean, error })
    }

    /// Cuts it at its mean, across the axis of most error.
    fn split(self) -> impl Iterator<Item = Self> {
        let axis = self.error.max_position();
        let (low, high) = self.swatches.iter().partition(|s| s.point[axis] < self.mean[axis]);
        [low, high].into_iter().filter_map(Self::new)
    }
}

pub(super) struct Palette {
    /// The backdrop comes first.
    points: Vec<Vec3A>,
    /// For every 24-bit colour, one more than its nearest entry, or 0 until that is first needed.
    nearest: Vec<AtomicU8>,
}

impl Palette {
    pub(super) const MAX_COLORS: usize = 255;

    /// It has the backdrop and the `exact` colours, and suits the rest to `histogram`.
    pub(super) fn new(mut histogram: Histogram, exact: &[Rgb]) -> Self {
        histogram.0.retain(|color, _| !exact.contains(color));
        let fixed: Vec<Vec3A> = [BACKDROP].iter().chain(exact).copied().map(point).collect();
        let swatches = histogram.swatches();
        let mut groups = Vec::from_iter(Group::new(swatches.clone()));
        for _ in fixed.len() + 1..Self::MAX_COLORS {
            let error = |index: &usize| groups[*index].error.element_sum();
            let Some(worst) = (0..groups.len()).max_by(|a, b| error(a).total_cmp(&error(b))) else {
                break;
            };
            let halves = groups.swap_remove(worst).split();
            groups.extend(halves);
        }
        let means = groups.iter().map(|group| group.mean);
        let mut points: Vec<Vec3A> = fixed.iter().copied().chain(means).collect();
        for _ in 0..REFINEMENTS {
            refine(&mut points, fixed.len(), &swatches);
        }
        Self { points, nearest: std::iter::repeat_with(AtomicU8::default).take(1 << 24).collect() }
    }

    pub(super) fn colors(&self) -> Vec<Rgb> {
        self.points
            .iter()
            .map(|point| (point / EMPHASIS).round().to_array().map(|c| c as u8))
            .collect()
    }

    /// Each pixel's index.
    pub(super) fn quantize(&self, canvas: &Canvas) -> Vec<u8> {
        canvas.pixels().map(|color| self.index(color)).collect()
    }

    fn index(&self, color @ [r, g, b]: Rgb) -> u8 {
        let known = &self.nearest[u32::from_be_bytes([0, r, g, b]) as usize];
        known.load(Ordering::Relaxed).checked_sub(1).unwrap_or_else(|| {
            let index = nearest(&self.points, point(color)) as u8;
            known.store(index + 1, Ordering::Relaxed);
            index
        })
    }
}

/// One step of k-means: moves each entry after the `fixed` to the mean of the swatches nearest it.
fn refine(points: &mut [Vec3A], fixed: usize, swatches: &[Swatch]) {
    let owners: Vec<usize> = swatches.par_iter().map(|s| nearest(points, s.point)).collect();
    let mut sums = vec![(Vec3A::ZERO, 0.0); points.len()];
    for (swatch, owner) in swatches.iter().zip(owners) {
        sums[owner].0 += swatch.point * swatch.weight;
        sums[owner].1 += swatch.weight;
    }
    for (point, (sum, weight)) in points.iter_mut().zip(sums).skip(fixed) {
        if weight > 0.0 {
            *point = sum / weight;
        }
    }
}

fn nearest(points: &[Vec3A], to: Vec3A) -> usize {
    // Floats that are not negative sort as their bits do.
    (0..points.len()).min_by_key(|&index| points[index].distance_squared(to).to_bits()).unwrap_or(0)
}
