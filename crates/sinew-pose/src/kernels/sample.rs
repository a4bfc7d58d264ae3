//! Sampling a clip and adding it to a weighted sum, in one pass.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x8, i16x16, i32x8};

use super::shuffle::zip_halves;
use super::wide::Quats;
use crate::channels::{Channels, QuatRows, Row, Weights};
use crate::clip::{Frames, PackedQuats, Place, QUANTA};
use crate::walk::Groups;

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
        self.by_group().at(simd, group)
    }

    #[inline(always)]
    pub(super) fn of_row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        self.by_row().at(simd, row)
    }

    #[inline(always)]
    pub(super) fn by_group(self) -> Shares<'a> {
        self.by(|weights| &weights.rotations)
    }

    #[inline(always)]
    pub(super) fn by_row(self) -> Shares<'a> {
        self.by(|weights| &weights.linear)
    }

    #[inline(always)]
    fn by(self, pick: impl Fn(&Weights) -> &[Row] + Copy) -> Shares<'a> {
        Shares { weight: self.weight, mask: self.mask.map(pick), claims: self.claims.map(pick) }
    }
}

/// The rotations or the linear rows of a [`Share`], looked up once for a loop.
#[derive(Clone, Copy)]
pub(super) struct Shares<'a> {
    weight: f32,
    mask: Option<&'a [Row]>,
    claims: Option<&'a [Row]>,
}

impl Shares<'_> {
    #[inline(always)]
    pub(super) fn at<S: Simd>(self, simd: S, index: usize) -> f32x8<S> {
        let mut share = f32x8::splat(simd, self.weight);
        if let Some(mask) = self.mask {
            share *= mask[index].load(simd);
        }
        if let Some(claims) = self.claims {
            share *= claims[index].load(simd);
        }
        share
    }
}

/// Adds `share` of the clip's pose at `place` to `groups` of `sum`. The first clip of a sum
/// overwrites its rotations, which therefore need no clearing, and one that is alone normalises them.
#[inline(always)]
pub(super) fn accumulate<S: Simd, const IS_FIRST: bool, const IS_ALONE: bool>(
    simd: S,
    (clip, place): (&Frames, Place),
    (share, groups): (Share, Groups),
    sum: &mut Channels,
) {
    let rows = &mut sum.rotations[..];
    sample_rotations(simd, clip, place, RotationSum::<IS_FIRST, IS_ALONE> { rows, groups, share });
    accumulate_rows(simd, clip, place, share, &mut sum.linear);
}

/// What becomes of a clip's rotations, a group at a time.
pub(super) trait RotationSink {
    /// How much of a group it takes, unless that need not be sampled.
    fn weight<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>>;

    /// Takes `weight` of a group's rotations, which `unit` brings to about unit length.
    fn take<S: Simd>(&mut self, group: usize, sample: Quats<S>, unit: f32, weight: f32x8<S>);

    /// The same, for a group that never moves.
    #[inline(always)]
    fn take_still<S: Simd>(&mut self, group: usize, sample: Quats<S>, weight: f32x8<S>) {
        self.take(group, sample, 1.0, weight);
    }
}

struct RotationSum<'a, const IS_FIRST: bool, const IS_ALONE: bool> {
    rows: &'a mut [QuatRows],
    groups: Groups,
    share: Share<'a>,
}

impl<const IS_FIRST: bool, const IS_ALONE: bool> RotationSink
    for RotationSum<'_, IS_FIRST, IS_ALONE>
{
    #[inline(always)]
    fn weight<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>> {
        self.groups.has(group).then_some(self.share.of_group(simd, group))
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, group: usize, sample: Quats<S>, unit: f32, weight: f32x8<S>) {
        let rows = &mut self.rows[group];
        let sum = match (IS_FIRST, IS_ALONE) {
            (_, true) => sample.normalize(),
            (true, _) => sample * (weight * unit),
            _ => Quats::load(weight.simd, rows).add_aligned(sample, weight * unit),
        };
        sum.store(rows);
    }
}

#[inline(always)]
pub(super) fn sample_rotations<S: Simd>(
    simd: S,
    clip: &Frames,
    Place { frame, fraction }: Place,
    mut sink: impl RotationSink,
) {
    let later = i32x8::truncate_from(f32x8::splat(simd, fraction * QUANTA + 0.5));
    let factors = ((later << 16) | (i32x8::splat(simd, QUANTA as i32) - later)).bitcast();
    for (&group, from, to) in clip.packed_rotations.between(frame) {
        let Some(weight) = sink.weight(simd, group as usize) else { continue };
        let sample = interpolate_packed(simd, from, to, factors);
        sink.take(group as usize, sample, 1.0 / (QUANTA * QUANTA), weight);
    }
    if !clip.exact_rotations.is_empty() {
        let (earlier, later) = (f32x8::splat(simd, 1.0 - fraction), f32x8::splat(simd, fraction));
        for (&group, from, to) in clip.exact_rotations.between(frame) {
            let Some(weight) = sink.weight(simd, group as usize) else { continue };
            let sample = Quats::load(simd, from) * earlier + Quats::load(simd, to) * later;
            sink.take(group as usize, sample, 1.0, weight);
        }
    }
    for (&group, value) in clip.still_rotations.first_frame() {
        let Some(weight) = sink.weight(simd, group as usize) else { continue };
        sink.take_still(group as usize, Quats::load(simd, value), weight);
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
pub(super) fn accumulate_rows<S: Simd>(
    simd: S,
    clip: &Frames,
    Place { frame, fraction }: Place,
    share: Share,
    sum: &mut [Row],
) {
    let share = share.by_row();
    if !clip.packed_rows.is_empty() {
        for (range, from, to) in clip.packed_rows.between(frame) {
            let (from, to) = (widen(simd, from), widen(simd, to));
            let value =
                (from + (to - from) * fraction) * range.step.load(simd) + range.center.load(simd);
            sum[range.row as usize].add(value * share.at(simd, range.row as usize));
        }
    }
    if !clip.exact_rows.is_empty() {
        for (&row, from, to) in clip.exact_rows.between(frame) {
            let value = from.load(simd) * (1.0 - fraction) + to.load(simd) * fraction;
            sum[row as usize].add(value * share.at(simd, row as usize));
        }
    }
    for (&row, value) in clip.still_rows.first_frame() {
        sum[row as usize].add(value.load(simd) * share.at(simd, row as usize));
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, values: &[i16; 8]) -> f32x8<S> {
    let (low, high) = i16x8::load_array_ref(simd, values).widen();
    f32x8::float_from(low.combine(high))
}
