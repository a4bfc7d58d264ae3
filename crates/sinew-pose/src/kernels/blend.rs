//! Building a layer's weighted sum, and laying it over the pose below.
//!
//! `rows` lists the linear rows that can differ from the rest pose; the others are skipped.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::sample::{Share, accumulate};
use super::wide::{Quats, negated_where_negative};
use crate::channels::{Blend, Channels, QuatRows, Row, Weights};
use crate::clip::Frames;

#[inline(always)]
pub(crate) fn clear(blend: &mut Blend, rows: &[u32]) {
    blend.sum.rotations.fill([Row::ZERO; 4]);
    blend.claimed.rotations.fill(Row::ZERO);
    for &row in rows {
        blend.sum.linear[row as usize] = Row::ZERO;
        blend.claimed.linear[row as usize] = Row::ZERO;
    }
}

/// Adds `share` of a clip, on the properties that it claims.
#[inline(always)]
pub(crate) fn add_clip<S: Simd>(
    simd: S,
    blend: &mut Blend,
    rows: &[u32],
    (clip, time): (&Frames, f32),
    share: impl Share,
) {
    accumulate(simd, clip, time, (share, &clip.claims), &mut blend.sum);
    add_weights(simd, &mut blend.claimed, rows, (share, &clip.claims));
}

/// Adds `share` of another blend.
#[inline(always)]
pub(crate) fn add_blend<S: Simd>(
    simd: S,
    blend: &mut Blend,
    rows: &[u32],
    other: &Blend,
    share: impl Share,
) {
    for (group, (sum, other)) in
        blend.sum.rotations.iter_mut().zip(&other.sum.rotations).enumerate()
    {
        let weight = share.of_rotations(simd, group);
        Quats::load(simd, sum).add_aligned(Quats::load(simd, other), weight).store(sum);
    }
    for row in rows.iter().map(|&row| row as usize) {
        blend.sum.linear[row].add(other.sum.linear[row].load(simd) * share.of_row(simd, row));
    }
    add_weights(simd, &mut blend.claimed, rows, (share, &other.claimed));
}

#[inline(always)]
pub(crate) fn add_weights<S: Simd>(simd: S, total: &mut Weights, rows: &[u32], share: impl Share) {
    for (group, total) in total.rotations.iter_mut().enumerate() {
        total.add(share.of_rotations(simd, group));
    }
    for row in rows.iter().map(|&row| row as usize) {
        total.linear[row].add(share.of_row(simd, row));
    }
}

/// Multiplies a blend by `share`.
#[inline(always)]
pub(crate) fn scale<S: Simd>(simd: S, blend: &mut Blend, rows: &[u32], share: impl Share) {
    let rotations = blend.sum.rotations.iter_mut().zip(&mut blend.claimed.rotations);
    for (group, (sum, claimed)) in rotations.enumerate() {
        let factor = share.of_rotations(simd, group);
        (Quats::load(simd, sum) * factor).store(sum);
        claimed.store(claimed.load(simd) * factor);
    }
    for row in rows.iter().map(|&row| row as usize) {
        for value in [&mut blend.sum.linear[row], &mut blend.claimed.linear[row]] {
            value.store(value.load(simd) * share.of_row(simd, row));
        }
    }
}

/// Adds `shortfall` of the rest pose to summed rotations, and brings them to unit length.
#[inline(always)]
pub(crate) fn finish<S: Simd>(simd: S, sums: &mut [QuatRows], rest: &[QuatRows], shortfall: f32) {
    for (rows, rest) in sums.iter_mut().zip(rest) {
        let mut sum = Quats::load(simd, rows);
        if shortfall > 0.0 {
            sum = sum.add_aligned(Quats::load(simd, rest), f32x8::splat(simd, shortfall));
        }
        sum.normalize().store(rows);
    }
}

/// Moves `pose` by `share` of the way to the layer. Where the layer's weights fall short of 1,
/// the pose makes up the difference.
#[inline(always)]
pub(crate) fn apply_override<S: Simd>(
    simd: S,
    pose: &mut Channels,
    rest: &Channels,
    rows: &[u32],
    layer: &Blend,
    share: impl Share,
) {
    let one = f32x8::splat(simd, 1.0);
    for (group, rotations) in pose.rotations.iter_mut().enumerate() {
        let (below, weight) = (Quats::load(simd, rotations), share.of_rotations(simd, group));
        let own = filled_rotations(simd, layer, group, below).normalize();
        let toward = negated_where_negative(weight, below.dot(own));
        (below * (one - weight) + own * toward).normalize().store(rotations);
    }
    for row in rows.iter().map(|&row| row as usize) {
        let below = pose.linear[row].load(simd) - rest.linear[row].load(simd);
        let replaced = below * layer.claimed.linear[row].load(simd).min(1.0);
        let change = layer.sum.linear[row].load(simd) - replaced;
        pose.linear[row].add(change * share.of_row(simd, row));
    }
}

/// Adds `share` of a layer of differences to `pose`, each turn in its joint's own frame.
#[inline(always)]
pub(crate) fn apply_additive<S: Simd>(
    simd: S,
    pose: &mut Channels,
    rows: &[u32],
    layer: &Blend,
    share: impl Share,
) {
    for (group, rotations) in pose.rotations.iter_mut().enumerate() {
        let Quats([x, y, z, w]) = filled_rotations(simd, layer, group, Quats::identity(simd));
        let weight = negated_where_negative(share.of_rotations(simd, group), w);
        let turn = Quats([x * weight, y * weight, z * weight, w.abs()]).normalize();
        (Quats::load(simd, rotations) * turn).store(rotations);
    }
    for row in rows.iter().map(|&row| row as usize) {
        pose.linear[row].add(layer.sum.linear[row].load(simd) * share.of_row(simd, row));
    }
}

#[inline(always)]
fn filled_rotations<S: Simd>(simd: S, layer: &Blend, group: usize, filler: Quats<S>) -> Quats<S> {
    let shortfall = (f32x8::splat(simd, 1.0) - layer.claimed.rotations[group].load(simd)).max(0.0);
    Quats::load(simd, &layer.sum.rotations[group]).add_aligned(filler, shortfall)
}
