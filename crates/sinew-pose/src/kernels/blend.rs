//! Building a layer's weighted sum, and laying it over the pose below.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};

use super::dispatch;
use super::sample::{Share, accumulate};
use super::wide::{Quats, negated_where_negative};
use crate::channels::{Blend, Channels, Row, Weights};
use crate::clip::{Frames, Place};
use crate::walk::Groups;

/// Weights that sum to within this of 1 count as a whole pose.
pub(crate) const ROUNDING: f32 = 1e-6;

/// The blending kernels, for one rig.
#[derive(Clone, Copy)]
pub(crate) struct Blender<'a> {
    pub level: Level,
    pub rest: &'a Channels,
    /// The linear rows that can differ from the rest pose; the others are skipped.
    pub rows: &'a [u32],
    /// The groups whose rotations are wanted; the others end up at rest.
    pub groups: Groups,
}

impl Blender<'_> {
    /// Sets `pose`, whose linear rows are at rest, to a weighted sum of clips, each with its time
    /// and its weight. There must be at least one, and the rest pose makes their total up to 1.
    ///
    /// This commonest case needs no claims: a clip stores the rest pose for what it lacks.
    pub(crate) fn set_to_clips<'c>(
        &self,
        pose: &mut Channels,
        mut clips: impl Iterator<Item = (&'c Frames, f32, f32)>,
    ) {
        dispatch!(self.level, simd => {
            let (mut next, mut total, mut is_alone) = (placed(clips.next()), 0.0, false);
            while let Some((clip, weight)) = next {
                // Finding a frame is a chain of waits, which the work on another clip can fill.
                next = placed(clips.next());
                let (is_first, part) = (total == 0.0, (Share::even(weight), self.groups));
                total += weight;
                is_alone = is_first && next.is_none() && total >= 1.0 - ROUNDING;
                match (is_first, is_alone) {
                    (_, true) => accumulate::<_, true, true>(simd, clip, part, pose),
                    (true, _) => accumulate::<_, true, false>(simd, clip, part, pose),
                    _ => accumulate::<_, false, false>(simd, clip, part, pose),
                }
            }
            if !is_alone || self.groups != Groups::ALL {
                self.complete(simd, pose, (!is_alone).then_some(1.0 - total));
            }
        })
    }

    /// Rests the unwanted rotations. Given a `lack`, adds that much of the rest pose to the others
    /// and normalises them.
    #[inline(always)]
    fn complete<S: Simd>(&self, simd: S, pose: &mut Channels, lack: Option<f32>) {
        let rest = &self.rest.rotations[..pose.rotations.len()];
        for (group, rows) in pose.rotations.iter_mut().enumerate() {
            if !self.groups.has(group) {
                *rows = rest[group];
            } else if let Some(lack) = lack {
                let mut sum = Quats::load(simd, rows);
                if lack > ROUNDING {
                    sum =
                        sum.add_aligned(Quats::load(simd, &rest[group]), f32x8::splat(simd, lack));
                }
                sum.normalize().store(rows);
            }
        }
    }

    pub(crate) fn clear(&self, blend: &mut Blend) {
        blend.sum.rotations.fill([Row::ZERO; 4]);
        blend.claimed.rotations.fill(Row::ZERO);
        for row in self.rows() {
            (blend.sum.linear[row], blend.claimed.linear[row]) = (Row::ZERO, Row::ZERO);
        }
    }

    /// Like [`Blender::clear`] and then [`Blender::add_clip`].
    pub(crate) fn start_with_clip(
        &self,
        blend: &mut Blend,
        clip: &Frames,
        time: f32,
        share: Share,
    ) {
        let share = share.of_claimed(&clip.claims);
        dispatch!(self.level, simd => {
            let place = clip.timeline.locate(time);
            for (group, claimed) in blend.claimed.rotations.iter_mut().enumerate() {
                claimed.store(share.of_group(simd, group));
            }
            for row in self.rows() {
                blend.claimed.linear[row].store(share.of_row(simd, row));
                blend.sum.linear[row] = Row::ZERO;
            }
            accumulate::<_, true, false>(simd, (clip, place), (share, self.groups), &mut blend.sum);
        })
    }

    /// Adds `share` of a clip, on the properties that it claims.
    pub(crate) fn add_clip(&self, blend: &mut Blend, clip: &Frames, time: f32, share: Share) {
        let share = share.of_claimed(&clip.claims);
        dispatch!(self.level, simd => {
            let place = clip.timeline.locate(time);
            self.add_weights(simd, &mut blend.claimed, share);
            accumulate::<_, false, false>(simd, (clip, place), (share, self.groups), &mut blend.sum);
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
                let Some(weight) = self.reach(simd, layer, group, share) else { continue };
                let below = Quats::load(simd, rotations);
                let sum = Quats::load(simd, &layer.sum.rotations[group]);
                let (lack, cosine) = (shortfall(simd, layer, group), below.dot(sum));
                // The layer's rotation is `sum` plus `lack` of `below`. Lengthening `below` to
                // match it costs less than normalising it.
                let length = (sum.dot(sum) + lack * (cosine.abs() * 2.0 + lack)).sqrt();
                let kept = (f32x8::splat(simd, 1.0) - weight) * length + weight * lack;
                let moved = below * kept + sum * negated_where_negative(weight, cosine);
                moved.normalize().store(rotations);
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
                let Some(weight) = self.reach(simd, layer, group, share) else { continue };
                let Quats([x, y, z, w]) = Quats::load(simd, &layer.sum.rotations[group]);
                let weight = negated_where_negative(weight, w);
                let w = w.abs() + shortfall(simd, layer, group);
                let turn = Quats([x * weight, y * weight, z * weight, w]).normalize();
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

    /// A group's share, unless the layer would change none of its wanted rotations.
    #[inline(always)]
    fn reach<S: Simd>(
        &self,
        simd: S,
        layer: &Blend,
        group: usize,
        share: Share,
    ) -> Option<f32x8<S>> {
        let weight = share.of_group(simd, group);
        let changes = (weight * layer.claimed.rotations[group].load(simd)).simd_gt(0.0).any_true();
        (changes && self.groups.has(group)).then_some(weight)
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|&row| row as usize)
    }
}

/// Turns a clip's time into a place in it.
#[inline(always)]
fn placed(clip: Option<(&Frames, f32, f32)>) -> Option<((&Frames, Place), f32)> {
    let (clip, time, weight) = clip?;
    Some(((clip, clip.timeline.locate(time)), weight))
}

/// How far the weights of a group's rotations fall short of 1.
#[inline(always)]
fn shortfall<S: Simd>(simd: S, layer: &Blend, group: usize) -> f32x8<S> {
    (f32x8::splat(simd, 1.0) - layer.claimed.rotations[group].load(simd)).max(0.0)
}
