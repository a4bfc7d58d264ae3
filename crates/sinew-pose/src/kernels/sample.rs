//! Sampling a clip and adding it to a weighted sum, in one pass.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x8, i16x16, i32x8};

use super::shuffle::zip_halves;
use super::wide::Quats;
use crate::channels::{Channels, QuatRows, Row, Weights};
use crate::clip::{Frames, PackedQuats, Place, QUANTA};

/// How much of a sample or a layer each property takes.
#[derive(Clone, Copy)]
pub(crate) struct Share<'a> {
    weight: f32,
    mask: Option<&'a Weights>,
    claims: Option<&'a Weights>,
}

impl<'a> Share<'a> {
    #[inline(always)]
    pub(crate) fn even(weight: f32) -> Self {
        Self::masked(weight, None)
    }

    #[inline(always)]
    pub(crate) fn masked(weight: f32, mask: impl Into<Option<&'a Weights>>) -> Self {
        Self { weight, mask: mask.into(), claims: None }
    }

    #[inline(always)]
    pub(super) fn of_claimed(self, claims: &'a Weights) -> Self {
        Self { claims: Some(claims), ..self }
    }

    /// The share of a group's rotations.
    #[inline(always)]
    pub(super) fn of_group<S: Simd>(self, simd: S, group: usize) -> f32x8<S> {
        self.product(simd, |weights| &weights.rotations[group])
    }

    #[inline(always)]
    pub(super) fn of_row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        self.product(simd, |weights| &weights.linear[row])
    }

    #[inline(always)]
    fn product<S: Simd>(self, simd: S, pick: impl Fn(&Weights) -> &Row) -> f32x8<S> {
        let mut share = f32x8::splat(simd, self.weight);
        if let Some(mask) = self.mask {
            share *= pick(mask).load(simd);
        }
        if let Some(claims) = self.claims {
            share *= pick(claims).load(simd);
        }
        share
    }
}

/// Adds `share` of the clip's pose at `place` to `sum`. The first clip of a sum overwrites its
/// rotations, which therefore need no clearing.
#[inline(always)]
pub(super) fn accumulate<S: Simd>(
    simd: S,
    clip: &Frames,
    place: Place,
    share: Share,
    is_first: bool,
    sum: &mut Channels,
) {
    accumulate_rotations(
        simd,
        clip,
        place,
        RotationSum { rows: &mut sum.rotations, share, is_first },
    );
    accumulate_rows(simd, clip, place, share, &mut sum.linear);
}

struct RotationSum<'a> {
    rows: &'a mut [QuatRows],
    share: Share<'a>,
    is_first: bool,
}

impl RotationSum<'_> {
    /// Adds a group's rotations, which `unit` brings to unit length.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, group: u32, rotations: Quats<S>, unit: f32) {
        let weight = self.share.of_group(simd, group as usize) * unit;
        let sum = &mut self.rows[group as usize];
        if self.is_first {
            (rotations * weight).store(sum);
        } else {
            Quats::load(simd, sum).add_aligned(rotations, weight).store(sum);
        }
    }
}

#[inline(always)]
fn accumulate_rotations<S: Simd>(
    simd: S,
    clip: &Frames,
    Place { frame, fraction }: Place,
    mut sum: RotationSum,
) {
    let later = i32x8::truncate_from(f32x8::splat(simd, fraction * QUANTA + 0.5));
    let factors = ((later << 16) | (i32x8::splat(simd, QUANTA as i32) - later)).bitcast();
    for (&group, from, to) in clip.packed_rotations.between(frame) {
        sum.add(simd, group, interpolate_packed(simd, from, to, factors), 1.0 / (QUANTA * QUANTA));
    }
    let (earlier, later) = (f32x8::splat(simd, 1.0 - fraction), f32x8::splat(simd, fraction));
    for (&group, from, to) in clip.exact_rotations.between(frame) {
        sum.add(
            simd,
            group,
            Quats::load(simd, from) * earlier + Quats::load(simd, to) * later,
            1.0,
        );
    }
    for (&group, value) in clip.still_rotations.first_frame() {
        sum.add(simd, group, Quats::load(simd, value), 1.0);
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
fn accumulate_rows<S: Simd>(
    simd: S,
    clip: &Frames,
    Place { frame, fraction }: Place,
    share: Share,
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
