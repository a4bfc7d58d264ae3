//! Sampling a clip and adding it to a weighted sum, in one pass.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x8, i16x16, i32x8};

use super::shuffle::zip_halves;
use super::wide::Quats;
use crate::channels::{Channels, QuatRows, Row, Weights};
use crate::clip::{Frames, PackedQuats, QUANTA};

/// How much of a sample each property takes.
pub(crate) trait Share: Copy {
    /// Whether the sum's rotations hold nothing yet, and are to be overwritten.
    const REPLACES: bool = false;
    fn of_rotations<S: Simd>(self, simd: S, group: usize) -> f32x8<S>;
    fn of_row<S: Simd>(self, simd: S, row: usize) -> f32x8<S>;
}

/// The same weight for all, claimed or not: a clip holds the rest pose where it claims nothing.
#[derive(Clone, Copy)]
pub(crate) struct Even<const FIRST: bool>(pub f32);

impl<const FIRST: bool> Share for Even<FIRST> {
    const REPLACES: bool = FIRST;

    #[inline(always)]
    fn of_rotations<S: Simd>(self, simd: S, _: usize) -> f32x8<S> {
        f32x8::splat(simd, self.0)
    }

    #[inline(always)]
    fn of_row<S: Simd>(self, simd: S, _: usize) -> f32x8<S> {
        f32x8::splat(simd, self.0)
    }
}

impl Share for &Weights {
    #[inline(always)]
    fn of_rotations<S: Simd>(self, simd: S, group: usize) -> f32x8<S> {
        self.rotations[group].load(simd)
    }

    #[inline(always)]
    fn of_row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        self.linear[row].load(simd)
    }
}

/// The product of two shares.
impl<A: Share, B: Share> Share for (A, B) {
    #[inline(always)]
    fn of_rotations<S: Simd>(self, simd: S, group: usize) -> f32x8<S> {
        self.0.of_rotations(simd, group) * self.1.of_rotations(simd, group)
    }

    #[inline(always)]
    fn of_row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        self.0.of_row(simd, row) * self.1.of_row(simd, row)
    }
}

/// Adds `share` of the clip's pose at `time` to `sum`.
#[inline(always)]
pub(crate) fn accumulate<S: Simd>(
    simd: S,
    clip: &Frames,
    time: f32,
    share: impl Share,
    sum: &mut Channels,
) {
    let (frame, fraction) = clip.timeline.locate(time);
    accumulate_rotations(simd, clip, (frame, fraction), share, &mut sum.rotations);
    accumulate_rows(simd, clip, (frame, fraction), share, &mut sum.linear);
}

#[inline(always)]
fn accumulate_rotations<S: Simd>(
    simd: S,
    clip: &Frames,
    (frame, fraction): (usize, f32),
    share: impl Share,
    sum: &mut [QuatRows],
) {
    let later = (fraction * QUANTA + 0.5) as i32;
    let factors = i32x8::splat(simd, (later << 16) | (QUANTA as i32 - later)).bitcast();
    for (&group, from, to) in clip.packed_rotations.between(frame) {
        let rotations = interpolate_packed(simd, from, to, factors);
        add_rotations(simd, sum, group, rotations, 1.0 / (QUANTA * QUANTA), share);
    }
    let (earlier, later) = (f32x8::splat(simd, 1.0 - fraction), f32x8::splat(simd, fraction));
    for (&group, from, to) in clip.exact_rotations.between(frame) {
        let rotations = Quats::load(simd, from) * earlier + Quats::load(simd, to) * later;
        add_rotations(simd, sum, group, rotations, 1.0, share);
    }
    for (&group, value) in clip.still_rotations.first_frame() {
        add_rotations(simd, sum, group, Quats::load(simd, value), 1.0, share);
    }
}

/// Interpolates as integers: each multiply-add takes a value from each frame and its factor.
#[inline(always)]
fn interpolate_packed<S: Simd>(
    simd: S,
    from: &PackedQuats,
    to: &PackedQuats,
    factors: i16x16<S>,
) -> Quats<S> {
    let [x, y] = zip_halves(simd, &from.0[0], &to.0[0]);
    let [z, w] = zip_halves(simd, &from.0[1], &to.0[1]);
    Quats([
        f32x8::float_from(x.pairwise_dot_product(factors)),
        f32x8::float_from(y.pairwise_dot_product(factors)),
        f32x8::float_from(z.pairwise_dot_product(factors)),
        f32x8::float_from(w.pairwise_dot_product(factors)),
    ])
}

#[inline(always)]
fn add_rotations<S: Simd, W: Share>(
    simd: S,
    sum: &mut [QuatRows],
    group: u32,
    rotations: Quats<S>,
    unit: f32,
    share: W,
) {
    let (sum, weight) = (&mut sum[group as usize], share.of_rotations(simd, group as usize) * unit);
    if W::REPLACES {
        (rotations * weight).store(sum);
    } else {
        Quats::load(simd, sum).add_aligned(rotations, weight).store(sum);
    }
}

#[inline(always)]
fn accumulate_rows<S: Simd>(
    simd: S,
    clip: &Frames,
    (frame, fraction): (usize, f32),
    share: impl Share,
    sum: &mut [Row],
) {
    for (range, from, to) in clip.packed_rows.between(frame) {
        let (from, to) = (widen(simd, from), widen(simd, to));
        let value =
            (from + (to - from) * fraction) * range.step.load(simd) + range.center.load(simd);
        sum[range.row as usize].add(value * share.of_row(simd, range.row as usize));
    }
    for (&row, from, to) in clip.exact_rows.between(frame) {
        let value = from.load(simd) * (1.0 - fraction) + to.load(simd) * fraction;
        sum[row as usize].add(value * share.of_row(simd, row as usize));
    }
    for (&row, value) in clip.still_rows.first_frame() {
        sum[row as usize].add(value.load(simd) * share.of_row(simd, row as usize));
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, values: &[i16; 8]) -> f32x8<S> {
    let (low, high) = i16x8::load_array_ref(simd, values).widen();
    f32x8::float_from(low.combine(high))
}
