//! Poses taken from clips, to learn what a rest pose does not tell.

use sinew_pose::{Quat, RawClip, Rig, Transform, Vec3};

/// How many of a file's clips are looked at.
const CLIPS: usize = 4;

/// The first few clips that move `rig`. Malformed ones are refused later, by whatever plays them.
pub(crate) fn telling_clips<'a>(rig: &Rig, clips: &'a [RawClip]) -> Vec<&'a RawClip> {
    let usable = |clip: &&RawClip| !clip.joints.is_empty() && clip.validate(rig).is_ok();
    clips.iter().filter(usable).take(CLIPS).collect()
}

/// `count` times spread evenly over a clip.
pub(crate) fn spread(clip: &RawClip, count: usize) -> impl Iterator<Item = f32> + use<> {
    let step = clip.duration / count as f32;
    (0..count).map(move |index| (index as f32 + 0.5) * step)
}

pub(crate) fn rest_pose(rig: &Rig) -> Vec<Transform> {
    rig.joints().iter().map(|joint| joint.rest).collect()
}

/// Each joint's average local transform. A stride averages out to a stance.
pub(crate) fn mean_pose(rig: &Rig, clip: &RawClip) -> Vec<Transform> {
    const SAMPLES: usize = 24;
    let mut pose = rest_pose(rig);
    for (&joint, tracks) in &clip.joints {
        let (mut translation, mut rotation) = (Vec3::ZERO, Quat::IDENTITY * 0.0);
        for time in spread(clip, SAMPLES) {
            let local = tracks.sample(pose[joint], time);
            translation += local.translation / SAMPLES as f32;
            rotation = rotation + local.rotation.aligned_with(rotation);
        }
        pose[joint] = Transform { translation, rotation: rotation.normalize(), ..pose[joint] };
    }
    pose
}

/// A local pose in model space.
pub(crate) fn model_pose(rig: &Rig, locals: &[Transform]) -> Vec<Transform> {
    let mut placed: Vec<Transform> = Vec::with_capacity(locals.len());
    for (joint, &local) in rig.joints().iter().zip(locals) {
        placed.push(joint.parent.map_or(local, |parent| placed[parent] * local));
    }
    placed
}
