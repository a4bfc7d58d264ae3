//! Takes a joint's travel out of a clip.

use std::f32::consts::TAU;

use sinew_pose::{Affine, Bounds, Quat, RawClip, Rig, Track, Transform, Vec3};

use super::edit;
use crate::animation::{RootMotion, RootTrack};

/// A joint that rests lower than this fraction of the rig's height is a root made for the purpose.
const ON_THE_GROUND: f32 = 0.1;

/// Hips that end up turned by more than this many radians have turned the character.
const A_REAL_TURN: f32 = 0.2;

/// Leaves `joint` in place in `clip`, and returns where it went. Together the two give the clip
/// as it was. `None` if the clip does not move that joint or any above it.
///
/// A root on the ground gives all its travel and turning. A raised joint, such as the hips, keeps
/// its bob and sway in the pose, where fades cannot add them up into a drift.
pub(super) fn extract(clip: &mut RawClip, rig: &Rig, joint: usize) -> Option<RootTrack> {
    let is_moved = |joint| {
        clip.joints.get(&joint).is_some_and(|t| t.translation.is_some() || t.rotation.is_some())
    };
    if !rig.lineage(joint).any(is_moved) {
        return None;
    }
    let rest_matrices = rig.rest_matrices();
    let rest = rest_matrices[joint].to_transform();
    let extent = Bounds::from_points(rest_matrices.iter().map(Affine::translation));
    let is_raised = rest.translation.y - extent.min.y > ON_THE_GROUND * extent.size().y;

    // Twice the frame rate keeps the source's keys on our steps, and follows curves between them.
    let steps = ((clip.duration * edit::frame_rate(clip)).round() as u32).clamp(1, 1 << 20) * 2;
    let duration = clip.duration;
    let step_times = (0..=steps).map(|step| duration * (step as f32 / steps as f32));
    let path: Vec<Transform> = step_times
        .clone()
        .map(|time| placed(clip, rig, Some(joint), time).to_transform())
        .collect();
    let mut yaws = unwound(
        path.iter().map(|place| (place.rotation * rest.rotation.inverse()).twist_about(Vec3::Y)),
    );
    if is_raised {
        let (first, turns) = (yaws[0], (yaws[yaws.len() - 1] - yaws[0]).abs() > A_REAL_TURN);
        yaws.iter_mut().for_each(|yaw| *yaw = if turns { *yaw - first } else { 0.0 });
    }
    let places = path.iter().zip(yaws).map(|(place, yaw)| {
        let yaw = if yaw.abs() < 1e-6 { 0.0 } else { yaw };
        let travel = place.translation - Quat::from_axis_angle(Vec3::Y, yaw) * rest.translation;
        RootMotion { translation: if is_raised { Vec3 { y: 0.0, ..travel } } else { travel }, yaw }
    });
    let track = RootTrack::new(places.collect(), false);
    hold_in_place(clip, rig, joint, &track, step_times);
    Some(track)
}

/// Rewrites the joint's tracks to what is left when `track` moves the character.
fn hold_in_place(
    clip: &mut RawClip,
    rig: &Rig,
    joint: usize,
    track: &RootTrack,
    steps: impl Iterator<Item = f32>,
) {
    let own = clip.joints.get(&joint).cloned().unwrap_or_default();
    let mut times: Vec<f32> = own
        .key_times()
        .flatten()
        .copied()
        .filter(|time| (0.0..=clip.duration).contains(time))
        .collect();
    // The steps between keys matter only where a turn or a curve makes the rest of the path bend.
    times.extend(steps.step_by(if is_straight(&own) && track.whole().yaw == 0.0 { 2 } else { 1 }));
    times.sort_by(f32::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < 1e-5);

    let locals: Vec<(f32, Transform)> = (times.into_iter())
        .map(|time| {
            let place = track.at(if clip.duration > 0.0 { time / clip.duration } else { 0.0 });
            let undo = Affine::from(Transform::new(place.translation, place.rotation()))
                .inverse()
                .unwrap_or_default();
            let parent = placed(clip, rig, rig.joints()[joint].parent, time);
            let local = own.sample(rig.joints()[joint].rest, time);
            let unscaled = Affine::from(Transform::new(local.translation, local.rotation));
            (
                time,
                parent
                    .inverse()
                    .map_or(local, |inverse| (inverse * undo * parent * unscaled).to_transform()),
            )
        })
        .collect();
    let tracks = clip.joint_mut(joint);
    tracks.translation =
        Some(Track::linear(locals.iter().map(|(time, local)| (*time, local.translation))));
    tracks.rotation =
        Some(Track::linear(locals.iter().map(|(time, local)| (*time, local.rotation))));
}

fn is_straight(tracks: &sinew_pose::JointTracks) -> bool {
    tracks
        .translation
        .as_ref()
        .is_none_or(|track| track.interpolation == sinew_pose::Interpolation::Linear)
}

/// The model matrix of `joint` at `time`; the identity for no joint.
fn placed(clip: &RawClip, rig: &Rig, joint: Option<usize>, time: f32) -> Affine {
    joint.into_iter().flat_map(|joint| rig.lineage(joint)).fold(Affine::IDENTITY, |below, joint| {
        let rest = rig.joints()[joint].rest;
        Affine::from(clip.joints.get(&joint).map_or(rest, |tracks| tracks.sample(rest, time)))
            * below
    })
}

/// Adds whole turns so that no angle is more than half a turn from the one before.
fn unwound(angles: impl Iterator<Item = f32>) -> Vec<f32> {
    let unwind = |previous: &mut f32, angle: f32| {
        *previous = angle + ((*previous - angle) / TAU).round() * TAU;
        Some(*previous)
    };
    angles.scan(0.0, unwind).collect()
}
