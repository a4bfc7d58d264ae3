//! Laying a layer of one whole clip straight over a pose, as most upper layers can be. It follows
//! the rules of [`blend`](super::blend), without storing a sum and reading it back.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::blend::Blender;
use super::dispatch;
use super::sample::{RotationSink, Share, Shares, accumulate_rows, sample_rotations};
use super::wide::{Quats, negated_where_negative};
use crate::channels::{Channels, QuatRows};
use crate::clip::Frames;
use crate::walk::Groups;

impl Blender<'_> {
    /// Moves what the clip claims of `pose` by `share` of the way to it; or adds `share` of a clip
    /// of differences. It returns the groups that it turned, which are left to be normalised.
    /// Only an override needs the pose's rotations to be of unit length.
    pub(crate) fn overlay<const IS_ADDITIVE: bool>(
        &self,
        pose: &mut Channels,
        (clip, time): (&Frames, f32),
        share: Share,
    ) -> Groups {
        dispatch!(self.level, simd => {
            let (place, share) = (clip.timeline.locate(time), share.of_claimed(&clip.claims));
            let mut turned = Groups::NONE;
            let over = Overlay::<IS_ADDITIVE> {
                rows: &mut pose.rotations,
                wanted: self.groups,
                shares: share.by_group(),
                turned: &mut turned,
            };
            sample_rotations(simd, clip, place, over);
            let (rows, rest, shares) = (&mut pose.linear[..], &self.rest.linear[..], share.by_row());
            if !IS_ADDITIVE {
                for row in self.rows() {
                    let below = rows[row].load(simd) - rest[row].load(simd);
                    rows[row].add(-below * shares.at(simd, row));
                }
            }
            accumulate_rows(simd, clip, place, share, rows);
            turned
        })
    }

    /// Brings the rotations of `groups` to unit length. In a loop of their own, the waits for
    /// square roots overlap.
    pub(crate) fn normalize(&self, pose: &mut Channels, groups: Groups) {
        dispatch!(self.level, simd => {
            for (group, rows) in pose.rotations.iter_mut().enumerate() {
                if groups.has(group) {
                    Quats::load(simd, rows).normalize().store(rows);
                }
            }
        })
    }
}

struct Overlay<'a, const IS_ADDITIVE: bool> {
    rows: &'a mut [QuatRows],
    wanted: Groups,
    shares: Shares<'a>,
    turned: &'a mut Groups,
}

impl<const IS_ADDITIVE: bool> RotationSink for Overlay<'_, IS_ADDITIVE> {
    #[inline(always)]
    fn weight<S: Simd>(&self, simd: S, group: usize) -> Option<f32x8<S>> {
        let weight = self.shares.at(simd, group);
        (self.wanted.has(group) && weight.simd_gt(0.0).any_true()).then_some(weight)
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, group: usize, sample: Quats<S>, unit: f32, weight: f32x8<S>) {
        self.turned.insert(group);
        let rows = &mut self.rows[group];
        let below = Quats::load(weight.simd, rows);
        if IS_ADDITIVE {
            let Quats([x, y, z, w]) = sample;
            let weight = negated_where_negative(weight * unit, w);
            // None of a half turn must still be a rotation.
            let w = w.abs() * unit + 1e-10;
            (below * Quats([x * weight, y * weight, z * weight, w])).store(rows);
        } else {
            // Between frames a sample is so little short of unit length that one Newton step finds it.
            let length = sample.dot(sample) * (0.5 * unit * unit) + 0.5;
            let kept = (f32x8::splat(weight.simd, 1.0) - weight) * length;
            let taken = negated_where_negative(weight * unit, below.dot(sample));
            (below * kept + sample * taken).store(rows);
        }
    }

    /// What holds still in a clip of differences mostly makes none.
    #[inline(always)]
    fn take_still<S: Simd>(&mut self, group: usize, sample: Quats<S>, weight: f32x8<S>) {
        let Quats([x, y, z, _]) = sample;
        if !IS_ADDITIVE || (x.abs() + y.abs() + z.abs()).simd_gt(0.0).any_true() {
            self.take(group, sample, 1.0, weight);
        }
    }
}
