//! Finds arms and legs by shape: two pairs of like chains, at either end of an upright trunk.

use sinew_pose::Vec3;

use super::skeleton::Skeleton;
use crate::Bone;
use crate::bone::Side;
use crate::geometry::{across, best_by, direction, midpoint};
use crate::map::BoneMap;

/// Only this many of the longest branches can be limbs, which bounds the search on any rig.
const BRANCHES: usize = 48;
/// How far down a branch a limb's three joints are looked for.
const DEPTH: usize = 12;

/// The upper, lower and end joints of two limbs that mirror each other.
#[derive(Clone, Copy)]
struct Pair([[usize; 3]; 2]);

/// Fills the limb bones that `map` lacks, if the rig stands like a person and agrees with the rest.
/// Of a body that lacks a hand it fills the others, so that the right bone is reported missing.
pub(super) fn complete(skeleton: &Skeleton, map: &mut BoneMap) {
    let whole = pairs(skeleton, limbs_along);
    let known = |limbs: [[Bone; 3]; 2]| limbs.map(|limb| limb.map(|bone| map.0[bone]));
    let (known_legs, known_arms) = (known(Bone::LEGS), known(Bone::ARMS));
    let size = |&(legs, arms): &(Pair, Pair)| 2.0 * legs.length(skeleton) + arms.length(skeleton);
    let best_with = |arms: &[Pair]| {
        let arms = || arms.iter().filter(|arms| arms.agrees(known_arms));
        let legs = whole.iter().filter(|legs| legs.agrees(known_legs));
        let bodies = legs.flat_map(|&legs| arms().map(move |&arms| (legs, arms)));
        best_by(bodies.filter(|&(legs, arms)| is_body(skeleton, legs, arms)), size)
    };
    let Some((legs, arms)) = best_with(&whole).or_else(|| best_with(&pairs(skeleton, one_handed)))
    else {
        return;
    };

    let left = (legs.known_left(skeleton, known_legs))
        .or_else(|| arms.known_left(skeleton, known_arms))
        .unwrap_or_else(|| guess_left(skeleton, legs, arms));
    for (bones, Pair(mut limbs)) in [(Bone::LEGS, legs), (Bone::ARMS, arms)] {
        if Pair(limbs).sideways(skeleton).dot(left) < 0.0 {
            limbs.reverse();
        }
        for (bones, limb) in bones.into_iter().zip(limbs) {
            let count = if limb[2] == limb[1] { 2 } else { 3 };
            for (bone, joint) in bones.into_iter().zip(limb).take(count) {
                map.0[bone].get_or_insert(joint);
            }
        }
    }
}

type Known = [[Option<usize>; 3]; 2];

impl Pair {
    /// The point between the two limbs' upper (0), lower (1) or end (2) joints.
    fn center(self, skeleton: &Skeleton, level: usize) -> Vec3 {
        midpoint(skeleton.positions[self.0[0][level]], skeleton.positions[self.0[1][level]])
    }

    /// From the second limb towards the first.
    fn sideways(self, skeleton: &Skeleton) -> Vec3 {
        direction(skeleton.positions[self.0[1][0]], skeleton.positions[self.0[0][0]])
    }

    fn length(self, skeleton: &Skeleton) -> f32 {
        segments(skeleton, self.0[0]).iter().sum()
    }

    /// Whether each limb that is partly known shares a joint with this pair.
    fn agrees(self, known: Known) -> bool {
        let shared = |joint: &usize| self.0.as_flattened().contains(joint);
        known.iter().all(|limb| limb == &[None; 3] || limb.iter().flatten().any(shared))
    }

    /// The character's left, going by a joint whose side is known or is in its name.
    fn known_left(self, skeleton: &Skeleton, known: Known) -> Option<Vec3> {
        let side_of = |limb: [usize; 3]| {
            let given = known.iter().position(|k| k.iter().flatten().any(|j| limb.contains(j)));
            given.map(|side| Side::BOTH[side]).or(skeleton.labels[limb[0]].side)
        };
        let [first, second] = self.0.map(side_of);
        let first = first.or(second.map(Side::other)).filter(|&first| Some(first) != second)?;
        Some(self.sideways(skeleton) * if first == Side::Left { 1.0 } else { -1.0 })
    }
}

fn segments(skeleton: &Skeleton, [upper, lower, end]: [usize; 3]) -> [f32; 2] {
    [skeleton.distance(upper, lower), skeleton.distance(lower, end)]
}

/// What `limbs_in` makes of each two chains that have one parent.
fn pairs(skeleton: &Skeleton, limbs_in: fn(&Skeleton, [&[usize]; 2]) -> Option<Pair>) -> Vec<Pair> {
    let has_sibling =
        |joint| skeleton.parent(joint).is_some_and(|p| skeleton.children[p].len() > 1);
    let can_start = |&joint: &usize| has_sibling(joint) && !skeleton.children[joint].is_empty();
    let mut starts: Vec<usize> = skeleton.joints().filter(can_start).collect();
    starts.sort_by(|&a, &b| skeleton.reach[b].total_cmp(&skeleton.reach[a]));
    starts.truncate(BRANCHES);
    let chains: Vec<Vec<usize>> = starts.iter().map(|&start| chain(skeleton, start)).collect();
    let mut pairs = Vec::new();
    for (index, first) in chains.iter().enumerate() {
        let siblings = |other: &&Vec<usize>| skeleton.parent(other[0]) == skeleton.parent(first[0]);
        let others = chains[index + 1..].iter().filter(siblings);
        pairs.extend(others.filter_map(|second| limbs_in(skeleton, [first, second])));
    }
    pairs.sort_by(|a, b| b.length(skeleton).total_cmp(&a.length(skeleton)));
    pairs.truncate(BRANCHES);
    pairs
}

/// The main line down from `start`, without joints that sit on the one before.
fn chain(skeleton: &Skeleton, start: usize) -> Vec<usize> {
    let mut chain: Vec<usize> = skeleton.main_line(start).take(DEPTH).collect();
    chain.dedup_by(|next, kept| skeleton.distance(*next, *kept) < 1e-3 * skeleton.reach[start]);
    if let [hip, knee] = chain[..] {
        chain.extend(detached_end(skeleton, hip, knee));
    }
    chain
}

/// The joint that lies where a two-joint limb would end, and is parented above the body.
fn detached_end(skeleton: &Skeleton, upper: usize, lower: usize) -> Option<usize> {
    let body = skeleton.parent(upper)?;
    let expected = skeleton.positions[lower] * 2.0 - skeleton.positions[upper];
    let miss = |joint: usize| skeleton.positions[joint].distance(expected);
    let apart = |&joint: &usize| !skeleton.holds(body, joint) && !skeleton.holds(joint, body);
    best_by(skeleton.joints().filter(apart), |&joint| -miss(joint))
        .filter(|&joint| miss(joint) < 0.5 * skeleton.distance(upper, lower))
}

/// The two longest consecutive bones that both chains have. Twist joints may cut each into pieces.
fn limbs_along(skeleton: &Skeleton, chains: [&[usize]; 2]) -> Option<Pair> {
    let length = chains[0].len().min(chains[1].len());
    let cuts = (1..=3).flat_map(|pieces| {
        (0..length.saturating_sub(2 * pieces)).map(move |first| (first, pieces))
    });
    let candidates = cuts.filter_map(|(first, pieces)| {
        let bones = [first, first + pieces].map(|top| &chains[0][top..=top + pieces]);
        let pair = Pair(chains.map(|chain| [0, 1, 2].map(|n| chain[first + n * pieces])));
        let likelihood: f32 =
            bones.iter().map(|bone| likeness_to_one_bone(skeleton, bone)).product();
        let size: f32 = segments(skeleton, pair.0[0]).iter().product();
        (likelihood > 0.0 && is_mirrored(skeleton, pair)).then_some((pair, size * likelihood))
    });
    best_by(candidates, |&(_, score)| score).map(|(pair, _)| pair)
}

/// A whole arm, and a like one that stops at the elbow, which then stands in for its end.
fn one_handed(skeleton: &Skeleton, [long, short]: [&[usize]; 2]) -> Option<Pair> {
    let (&[.., top, elbow], &[upper, lower, end, ..]) =
        (short, long.get(short.len().checked_sub(2)?..)?)
    else {
        return None;
    };
    is_alike(skeleton.distance(upper, lower), skeleton.distance(top, elbow))
        .then_some(Pair([[upper, lower, end], [top, elbow, elbow]]))
}

fn is_alike(length: f32, other: f32) -> bool {
    (0.85..1.18).contains(&(length / other))
}

/// 1 for joints spaced evenly along a straight line, falling to 0 as they stray from that.
fn likeness_to_one_bone(skeleton: &Skeleton, joints: &[usize]) -> f32 {
    let pieces = joints.len() - 1;
    let [from, to] = [joints[0], joints[pieces]].map(|joint| skeleton.positions[joint]);
    let likeness = |index: usize| {
        let even = from.lerp(to, index as f32 / pieces as f32);
        let off = (skeleton.positions[joints[index]] - even) / from.distance(to);
        (1.0 - 5.0 * off.length() - 40.0 * across(off, direction(from, to)).length()).max(0.0)
    };
    (1..pieces).map(likeness).product()
}

/// Whether both limbs have the same sensible proportions, and start apart, as collar bones do not.
fn is_mirrored(skeleton: &Skeleton, Pair([first, second]): Pair) -> bool {
    let ([upper, lower], other) = (segments(skeleton, first), segments(skeleton, second));
    is_alike(upper, other[0])
        && is_alike(lower, other[1])
        && (0.4..2.5).contains(&(upper / lower))
        && skeleton.distance(first[0], second[0]) > 0.15 * upper
}

fn is_body(skeleton: &Skeleton, legs: Pair, arms: Pair) -> bool {
    let trunk = arms.center(skeleton, 0) - legs.center(skeleton, 0);
    let up = trunk.normalize_or_zero();
    let hangs = |[hip, _, foot]: [usize; 3]| {
        direction(skeleton.positions[foot], skeleton.positions[hip]).dot(up) > super::UPRIGHT
    };
    let [leg_side, arm_side] = [legs, arms].map(|pair| pair.sideways(skeleton));
    let chest = skeleton.fork(arms.0[0][0], arms.0[1][0]);
    legs.0.into_iter().all(hangs)
        && (0.2..3.0).contains(&(trunk.length() / legs.length(skeleton)))
        && leg_side.dot(arm_side).abs() > 0.7
        && leg_side.dot(up).abs() < 0.4
        && chest.is_some_and(|chest| !skeleton.holds(chest, legs.0[0][0]))
}

/// Toes point forwards and knees bend forwards. Failing both, a model faces +Z, or -Y if Z is up.
fn guess_left(skeleton: &Skeleton, legs: Pair, arms: Pair) -> Vec3 {
    let at = |joint: usize| skeleton.positions[joint];
    let up = direction(legs.center(skeleton, 2), arms.center(skeleton, 0));
    let mut forward = (Vec3::Z - Vec3::Y) * 0.01 * legs.length(skeleton);
    for [hip, knee, foot] in legs.0 {
        let toe = skeleton.main_line(foot).take(DEPTH).last().unwrap_or(foot);
        forward += at(toe) - at(foot) + across(at(knee) - at(hip), direction(at(hip), at(foot)));
    }
    up.cross(forward)
}
