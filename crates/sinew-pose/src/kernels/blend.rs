//! Building a layer's weighted sum, and laying it over the pose below.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};

use super::dispatch;
use super::sample::{Share, accumulate};
use super::wide::{Quats, negated_where_negative};
use crate::channels::{Blend, Channels, Row, Weights};
use crate::clip::Frames;

/// Weights that sum to within this of 1 count as a whole pose.
pub(crate) const ROUNDING: f32 = 1e-6;

/// The blending kernels, for one rig.
#[derive(Clone, Copy)]
pub(crate) struct Blender<'a> {
    pub level: Level,
    pub rest: &'a Channels,
    /// The linear rows that can differ from the rest pose; the others are skipped.
    pub rows: &'a [u32],
}

impl Blender<'_> {
    /// Sets `pose` to a weighted sum of clips, each with its time and its weight, and makes their
    /// total up to 1 with the rest pose. There must be at least one.
    ///
    /// This commonest case needs no claims: a clip stores the rest pose for what it lacks.
    pub(crate) fn set_to_clips<'c>(
        &self,
        pose: &mut Channels,
        clips: impl Iterator<Item = (&'c Frames, f32, f32)>,
    ) {
        dispatch!(self.level, simd => {
            pose.linear.copy_from_slice(&self.rest.linear);
            let mut total = 0.0;
            for (clip, time, weight) in clips {
                accumulate(simd, clip, time, Share::even(weight), total == 0.0, pose);
                total += weight;
            }
            for (rows, rest) in pose.rotations.iter_mut().zip(&self.rest.rotations) {
                let mut sum = Quats::load(simd, rows);
                if total < 1.0 - ROUNDING {
                    sum = sum.add_aligned(Quats::load(simd, rest), f32x8::splat(simd, 1.0 - total));
                }
                sum.normalize().store(rows);
            }
        })
    }

    pub(crate) fn clear(&self, blend: &mut Blend) {
        blend.sum.rotations.fill([Row::ZERO; 4]);
        blend.claimed.rotations.fill(Row::ZERO);
        for row in self.rows() {
            (blend.sum.linear[row], blend.claimed.linear[row]) = (Row::ZERO, Row::ZERO);
        }
    }

    /// Adds `share` of a clip, on the properties that it claims.
    pub(crate) fn add_clip(&self, blend: &mut Blend, clip: &Frames, time: f32, share: Share) {
        let share = share.of_claimed(&clip.claims);
        dispatch!(self.level, simd => {
            accumulate(simd, clip, time, share, false, &mut blend.sum);
            self.add_weights(simd, &mut blend.claimed, share);
        })
    }

    /// Adds `share` of another blend.
    pub(crate) fn add_blend(&self, blend: &mut Blend, other: &Blend, share: Share) {
        dispatch!(self.level, simd => {
            for (group, sum) in blend.sum.rotations.iter_mut().enumerate() {
                let other = Quats::load(simd, &other.sum.rotations[group]);
                Quats::load(simd, sum).add_aligned(other, share.of_group(simd, group)).store(sum);
            }
            for row in self.rows() {
                let other = other.sum.linear[row].load(simd);
                blend.sum.linear[row].add(other * share.of_row(simd, row));
            }
            self.add_weights(simd, &mut blend.claimed, share.of_claimed(&other.claimed));
        })
    }

    /// Multiplies a blend by `share`.
    pub(crate) fn scale(&self, blend: &mut Blend, share: Share) {
        dispatch!(self.level, simd => {
            let rotations = blend.sum.rotations.iter_mut().zip(&mut blend.claimed.rotations);
            for (group, (sum, claimed)) in rotations.enumerate() {
                let factor = share.of_group(simd, group);
                (Quats::load(simd, sum) * factor).store(sum);
                claimed.store(claimed.load(simd) * factor);
            }
            for row in self.rows() {
                for value in [&mut blend.sum.linear[row], &mut blend.claimed.linear[row]] {
                    value.store(value.load(simd) * share.of_row(simd, row));
                }
            }
        })
    }

    /// Moves `pose` by `share` of the way to the layer. Where the layer's weights fall short of
    /// 1, the pose makes up the difference.
    pub(crate) fn apply_override(&self, pose: &mut Channels, layer: &Blend, share: Share) {
        dispatch!(self.level, simd => {
            for (group, rotations) in pose.rotations.iter_mut().enumerate() {
                let Some(weight) = effective_weight(simd, layer, group, share) else { continue };
                let below = Quats::load(simd, rotations);
                let own = filled_rotations(simd, layer, group, below);
                // Lengthening `below` to match costs less than normalising the layer's own.
                let kept = (f32x8::splat(simd, 1.0) - weight) * own.dot(own).sqrt();
                let toward = negated_where_negative(weight, below.dot(own));
                (below * kept + own * toward).normalize().store(rotations);
            }
            for row in self.rows() {
                let below = pose.linear[row].load(simd) - self.rest.linear[row].load(simd);
                let replaced = below * layer.claimed.linear[row].load(simd).min(1.0);
                let change = layer.sum.linear[row].load(simd) - replaced;
                pose.linear[row].add(change * share.of_row(simd, row));
            }
        })
    }

    /// Adds `share` of a layer of differences to `pose`, each turn in its joint's own frame.
    pub(crate) fn apply_additive(&self, pose: &mut Channels, layer: &Blend, share: Share) {
        dispatch!(self.level, simd => {
            for (group, rotations) in pose.rotations.iter_mut().enumerate() {
                let Some(weight) = effective_weight(simd, layer, group, share) else { continue };
                let Quats([x, y, z, w]) = filled_rotations(simd, layer, group, Quats::identity(simd));
                let weight = negated_where_negative(weight, w);
                let turn = Quats([x * weight, y * weight, z * weight, w.abs()]).normalize();
                (Quats::load(simd, rotations) * turn).store(rotations);
            }
            for row in self.rows() {
                pose.linear[row].add(layer.sum.linear[row].load(simd) * share.of_row(simd, row));
            }
        })
    }

    #[inline(always)]
    fn add_weights<S: Simd>(&self, simd: S, total: &mut Weights, share: Share) {
        for (group, total) in total.rotations.iter_mut().enumerate() {
            total.add(share.of_group(simd, group));
        }
        for row in self.rows() {
            total.linear[row].add(share.of_row(simd, row));
        }
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|&row| row as usize)
    }
}

/// A group's share, unless the layer would change none of its rotations.
#[inline(always)]
fn effective_weight<S: Simd>(
    simd: S,
    layer: &Blend,
    group: usize,
    share: Share,
) -> Option<f32x8<S>> {
    let weight = share.of_group(simd, group);
    (weight * layer.claimed.rotations[group].load(simd)).simd_gt(0.0).any_true().then_some(weight)
}

#[inline(always)]
fn filled_rotations<S: Simd>(simd: S, layer: &Blend, group: usize, filler: Quats<S>) -> Quats<S> {
    let shortfall = (f32x8::splat(simd, 1.0) - layer.claimed.rotations[group].load(simd)).max(0.0);
    Quats::load(simd, &layer.sum.rotations[group]).add_aligned(filler, shortfall)
}
