//! Finds toes, fingers, eyes and the jaw.

use super::label::Role;
use super::skeleton::Skeleton;
use crate::Bone;
use crate::bone::Side;
use crate::geometry::best_by;
use crate::map::BoneMap;

/// The most joints in one finger, with its bone in the palm and its tip.
const FINGER_JOINTS: usize = 5;

pub(super) fn complete(skeleton: &Skeleton, map: &mut BoneMap) {
    let mut found: Vec<(Bone, Option<usize>)> = Vec::new();
    let head = map.0[Bone::Head];
    found.push((Bone::Jaw, head.and_then(|head| in_face(skeleton, head, Role::Jaw, None))));
    for side in Side::BOTH {
        let eye = head.and_then(|head| in_face(skeleton, head, Role::Eye, Some(side)));
        found.push((Bone::LeftEye.on(side), eye));
        let foot = map.0[Bone::LeftFoot.on(side)];
        found.push((Bone::LeftToes.on(side), foot.and_then(|foot| toes(skeleton, foot))));
        let hand = map.0[Bone::LeftHand.on(side)];
        for (finger, joints) in hand.into_iter().flat_map(|hand| fingers(skeleton, hand)) {
            found.extend(Bone::finger(side, finger).into_iter().zip(joints.into_iter().map(Some)));
        }
    }
    for (bone, joint) in found {
        let free = joint.filter(|&joint| map.bone_of(joint).is_none());
        map.0[bone] = map.0[bone].or(free);
    }
}

/// Goes by name alone: shape cannot tell an eye from an ear.
fn in_face(skeleton: &Skeleton, head: usize, role: Role, side: Option<Side>) -> Option<usize> {
    let labels = &skeleton.labels;
    let named = skeleton.below(head).filter(|&joint| {
        let short = labels[joint].words <= labels[head].words + 1;
        labels[joint].is(role) && labels[joint].side == side && short
    });
    named.min_by_key(|&joint| labels[joint].words)
}

fn toes(skeleton: &Skeleton, foot: usize) -> Option<usize> {
    let named = skeleton.below(foot).find(|&joint| skeleton.labels[joint].is(Role::Toes));
    let apart = |joint: usize| skeleton.distance(foot, joint) > 0.01 * skeleton.reach[foot];
    let next = || skeleton.main_line(foot).find(|&joint| apart(joint));
    named.or_else(|| next().filter(|&joint| skeleton.labels[joint].is_bone()))
}

/// Each finger's number and its joints from the knuckle outwards.
fn fingers(skeleton: &Skeleton, hand: usize) -> Vec<(usize, Vec<usize>)> {
    let named = (0..5).filter_map(|finger| {
        let plays = |&joint: &usize| skeleton.labels[joint].is(Role::Finger(finger));
        Some((finger, finger_from(skeleton, hand, skeleton.below(hand).find(plays)?)?))
    });
    let mut fingers: Vec<_> = named.collect();
    if fingers.iter().all(|&(finger, _)| finger == 0) {
        let thumb = fingers.first().map(|(_, joints)| joints[0]);
        fingers = fingers_by_shape(skeleton, hand, thumb).unwrap_or(fingers);
    }
    fingers
}

/// The thumb starts nearest to the wrist, and the others follow in order of distance from it.
fn fingers_by_shape(
    skeleton: &Skeleton,
    hand: usize,
    thumb: Option<usize>,
) -> Option<Vec<(usize, Vec<usize>)>> {
    let is_unbranched = |joint: usize| {
        skeleton.main_line(joint).take(FINGER_JOINTS).all(|j| skeleton.children[j].len() < 2)
    };
    let starts_finger = |&joint: &usize| {
        is_unbranched(joint) && skeleton.parent(joint).is_some_and(|p| !is_unbranched(p))
    };
    let starts = skeleton.below(hand).filter(starts_finger);
    let mut chains: Vec<_> =
        starts.filter_map(|s| finger_from(skeleton, hand, s)).take(6).collect();
    if !(2..=5).contains(&chains.len()) {
        return None;
    }
    let knuckles = chains.iter().map(|chain| chain[0]);
    let thumb = thumb.or_else(|| best_by(knuckles, |&joint| -skeleton.distance(hand, joint)))?;
    let from_thumb = |chain: &[usize]| skeleton.distance(thumb, chain[0]);
    chains.sort_by(|a, b| from_thumb(a).total_cmp(&from_thumb(b)));
    Some(chains.into_iter().enumerate().collect())
}

/// The joints of the finger that begins at `start`, if there are at least two.
fn finger_from(skeleton: &Skeleton, hand: usize, start: usize) -> Option<Vec<usize>> {
    let line = skeleton.main_line(start).take(FINGER_JOINTS);
    let mut joints: Vec<usize> = line.take_while(|&j| skeleton.labels[j].is_bone()).collect();
    let label = &skeleton.labels[start];
    let spans_palm =
        joints.len() > 3 && skeleton.distance(start, joints[1]) > skeleton.distance(hand, start);
    let is_thumb = label.role == Some(Role::Finger(0));
    if !joints.is_empty() && !is_thumb && (label.palm || spans_palm) {
        joints.remove(0);
    }
    (joints.len() >= 2).then_some(joints)
}
