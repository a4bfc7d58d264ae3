//! Where a rig's joints lie in SIMD lanes.

use std::cmp::Reverse;

use crate::channels::{Channels, GROUP_ROWS, LANES, Weights};
use crate::walk::Walk;
use crate::{Joint, Morph, Quat, RawClip, Track, Transform, Vec3};

#[derive(Debug)]
pub(crate) struct Layout {
    /// A hash of the joints, the morphs and the lane order.
    pub fingerprint: u64,
    pub lane_of_joint: Vec<u16>,
    pub joint_of_lane: Vec<u16>,
    /// Spare lanes hold the identity.
    pub rest: Channels,
    /// The index of every linear row.
    pub all_rows: Vec<u32>,
    pub walk: Walk,
}

impl Layout {
    /// `order` lists the joint in each lane. There are at most `u16::MAX`.
    pub(crate) fn new(joints: &[Joint], morphs: &[Morph], order: Vec<usize>) -> Self {
        let mut lane_of_joint = vec![0; joints.len()];
        for (lane, &joint) in order.iter().enumerate() {
            lane_of_joint[joint] = lane as u16;
        }
        let groups = joints.len().div_ceil(LANES);
        let mut rest = Channels::zeros(groups, groups * GROUP_ROWS + morphs.len().div_ceil(LANES));
        for lane in 0..groups * LANES {
            rest.set_transform(
                lane,
                order.get(lane).map_or(Transform::IDENTITY, |&j| joints[j].rest),
            );
        }
        for (weight, morph) in rest.morphs_mut().iter_mut().zip(morphs) {
            *weight = morph.rest;
        }
        Self {
            fingerprint: fingerprint(joints, morphs, &rest, &lane_of_joint),
            joint_of_lane: order.iter().map(|&joint| joint as u16).collect(),
            walk: Walk::new(joints, &lane_of_joint, |_| true),
            lane_of_joint,
            all_rows: (0..rest.linear.len() as u32).collect(),
            rest,
        }
    }

    #[inline]
    pub(crate) fn lane(&self, joint: usize) -> usize {
        self.lane_of_joint[joint].into()
    }

    /// Lays out a pose given in the rig's order. What the lists leave out is at rest.
    pub(crate) fn arrange(
        &self,
        joints: impl IntoIterator<Item = Transform>,
        morphs: impl IntoIterator<Item = f32>,
    ) -> Channels {
        let mut channels = self.rest.clone();
        for (&lane, transform) in self.lane_of_joint.iter().zip(joints) {
            channels.set_transform(lane.into(), transform);
        }
        for (slot, weight) in channels.morphs_mut().iter_mut().zip(morphs) {
            *slot = weight;
        }
        channels
    }

    /// Lays out each joint's translation, rotation and scale weights, and each morph's weight.
    pub(crate) fn weights(
        &self,
        joints: impl IntoIterator<Item = [f32; 3]>,
        morphs: impl IntoIterator<Item = f32>,
    ) -> Weights {
        let transforms = joints.into_iter().map(|[translation, rotation, scale]| Transform {
            translation: Vec3::splat(translation),
            rotation: Quat::from([rotation; 4]),
            scale: Vec3::splat(scale),
        });
        Weights::from_channels(self.arrange(transforms, morphs))
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
fn fingerprint(joints: &[Joint], morphs: &[Morph], rest: &Channels, lanes: &[u16]) -> u64 {
    let names =
        joints.iter().map(|joint| &joint.name).chain(morphs.iter().map(|morph| &morph.name));
    let rows = rest.rotations.as_flattened().iter().chain(&rest.linear);
    names
        .flat_map(|name| name.bytes().map(u64::from).chain([u64::MAX]))
        .chain(joints.iter().map(|joint| joint.parent.map_or(u64::MAX, |parent| parent as u64)))
        .chain(lanes.iter().map(|&lane| lane.into()))
        .chain(rows.flat_map(|row| row.0).map(|value| value.to_bits().into()))
        .fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3))
}

/// The joints, those whose scale or translation leaves the rest pose first, then by how many clips
/// turn them. Whole groups at the end then need no frames, or no storage at all.
pub(crate) fn moving_first<'a>(
    joints: &[Joint],
    clips: impl IntoIterator<Item = &'a RawClip>,
) -> Vec<usize> {
    // Exporters key every property, and round differently on each frame.
    const NOISE: f32 = 1e-5;
    let departs = |track: &Option<Track<Vec3>>, rest: Vec3| {
        let mut values = track.iter().flat_map(|track| &track.values);
        values.any(|value| value.distance(rest) > NOISE * rest.length().max(0.1))
    };
    let turns = |track: &Track<Quat>| {
        let first = track.values.first().copied().unwrap_or_default();
        track.values.iter().any(|&value| (first.inverse() * value).xyz().length() > NOISE)
    };
    let mut activity = vec![(false, 0); joints.len()];
    for (&index, tracks) in clips.into_iter().flat_map(|clip| &clip.joints) {
        let Some((shifts, turning_clips)) = activity.get_mut(index) else { continue };
        let rest = joints[index].rest;
        *shifts |=
            departs(&tracks.translation, rest.translation) || departs(&tracks.scale, rest.scale);
        *turning_clips += usize::from(tracks.rotation.as_ref().is_some_and(turns));
    }
    let mut order: Vec<usize> = (0..joints.len()).collect();
    order.sort_by_key(|&joint| Reverse(activity[joint]));
    order
}
