//! Bakes a [`Move`] into a clip with a key on every frame.

mod controls;
mod legs;
mod performer;
pub(crate) mod score;

use sinew_pose::{KeyValue, RawClip, Rig, Track, Transform};

use crate::skeleton::{Side, Skeleton};
use performer::Performer;
use score::{Control, Move};

const FRAME_RATE: f32 = 30.0;

pub(crate) fn bake(skeleton: &Skeleton, rig: &Rig, score: &Move) -> RawClip {
    let performer = Performer::new(skeleton, score);
    let draft = key_frames(&performer, rig, &vec![[0.0; 2]; frames(score).count()]);
    key_frames(&performer, rig, &foot_lifts(&performer, rig, &draft))
}

/// The frame that each key shows. A loop's last key shows its first frame, so it closes exactly.
fn frames(score: &Move) -> impl Iterator<Item = f32> {
    (0..=score.frames).map(|key| f32::from(if score.looping { key % score.frames } else { key }))
}

fn key_frames(performer: &Performer, rig: &Rig, foot_lifts: &[[f32; 2]]) -> RawClip {
    let &Performer { skeleton, score, ref controls, .. } = performer;
    let poses: Vec<Vec<Transform>> =
        frames(score).zip(foot_lifts).map(|(frame, &lift)| performer.pose(frame, lift)).collect();
    let mut clip = RawClip::new(score.name, f32::from(score.frames) / FRAME_RATE);
    clip.frame_rate = Some(FRAME_RATE);

    let [root, hips, spine] = ["Root", "Hips", "Spine"].map(|name| skeleton.joint(name));
    let top = if performer.steps.is_some() { hips } else { spine };
    for (index, joint) in rig.joints().iter().enumerate() {
        let is_marker = MARKERS.iter().any(|marker| joint.name.ends_with(marker));
        if !is_marker && rig.lineage(index).any(|ancestor| ancestor == top) {
            clip.joint_mut(index).rotation = Some(track(poses.iter().map(|p| p[index].rotation)));
        }
    }
    if top == hips {
        let travel = (0..=score.frames).map(|key| score.travel(key.into()));
        clip.joint_mut(root).translation = Some(track(travel));
        clip.joint_mut(hips).translation = Some(track(poses.iter().map(|p| p[hips].translation)));
    }

    let face = [Control::Smile, Control::Blink, Control::MouthOpen];
    if face.iter().any(|&control| controls.has(control)) {
        let weights = |control| frames(score).map(move |at| controls.value(control, at) / 100.0);
        clip.morphs = face.map(|control| track(weights(control))).into_iter().enumerate().collect();
    }
    clip
}

/// How the names end of the joints that only mark a place, and are never animated.
const MARKERS: [&str; 4] = ["Face", "Socket", "Tip", "Heel"];

fn track<T: KeyValue>(values: impl Iterator<Item = T>) -> Track<T> {
    let track = Track::linear(values.enumerate().map(|(key, v)| (key as f32 / FRAME_RATE, v)));
    if track.is_constant() { Track::constant(track.values[0]) } else { track }
}

/// Between two keys a foot moves on an arc, which can dip into the ground. This gives the height
/// by which each key must raise each foot to prevent that.
fn foot_lifts(performer: &Performer, rig: &Rig, draft: &RawClip) -> Vec<[f32; 2]> {
    let &Performer { skeleton, score, .. } = performer;
    let depths = |frame: f32| {
        let frame = if score.looping { frame.rem_euclid(score.frames.into()) } else { frame };
        let matrices = rig.model_matrices(draft.sample(rig, frame / FRAME_RATE));
        Side::BOTH.map(|side| {
            let sole = ["Heel", "Toes", "ToesTip"].map(|name| skeleton.on(side, name));
            let depth = |joint: usize| skeleton.places[joint].y - matrices[joint].translation().y;
            sole.map(depth).into_iter().fold(0.0, f32::max)
        })
    };
    let lifts = |frame: f32| {
        let (before, after) = (depths(frame - 0.5), depths(frame + 0.5));
        std::array::from_fn(|side| before[side].max(after[side]))
    };
    frames(score).map(lifts).collect()
}
