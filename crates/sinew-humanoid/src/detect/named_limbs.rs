//! Finds arms and legs by their names.

use super::label::Role;
use super::skeleton::Skeleton;
use crate::Bone;
use crate::bone::Side;
use crate::map::BoneMap;

/// The roles that may name each bone of a limb, likeliest first.
struct Naming {
    upper: &'static [Role],
    lower: &'static [Role],
    end: [Role; 2],
}

const ARM: Naming = Naming {
    upper: &[Role::UpperArm, Role::Shoulder],
    lower: &[Role::LowerArm],
    end: [Role::Hand, Role::Wrist],
};

const LEG: Naming = Naming {
    upper: &[Role::UpperLeg, Role::Leg, Role::Hips],
    lower: &[Role::LowerLeg, Role::Leg],
    end: [Role::Foot, Role::Ankle],
};

/// The most joints tried as one elbow or knee, and the most between it and the top of its limb.
const SEARCH: usize = 8;

pub(super) fn find(skeleton: &Skeleton) -> BoneMap {
    let mut map = BoneMap::EMPTY;
    for (limbs, naming) in [(Bone::LEGS, &LEG), (Bone::ARMS, &ARM)] {
        for (side, [upper, lower, end]) in Side::BOTH.into_iter().zip(limbs) {
            if let Some((top, middle)) = upper_and_lower(skeleton, naming, side) {
                map.0[upper] = Some(top);
                map.0[lower] = Some(middle);
                map.0[end] = end_of(skeleton, naming, side, top, middle);
            }
        }
    }
    map
}

fn upper_and_lower(skeleton: &Skeleton, naming: &Naming, side: Side) -> Option<(usize, usize)> {
    let plays = |joint: usize, role: Role| {
        skeleton.labels[joint].is(role) && skeleton.labels[joint].side == Some(side)
    };
    naming.lower.iter().find_map(|&lower_role| {
        let lowers = skeleton.joints().filter(|&joint| plays(joint, lower_role));
        lowers.take(SEARCH).find_map(|lower| {
            let mut upper_roles = naming.upper.iter().filter(|&&role| role != lower_role);
            let upper = upper_roles.find_map(|&role| {
                let above = skeleton.rig.lineage(lower).skip(1).take(SEARCH);
                let mut matches = above.filter(|&joint| plays(joint, role));
                // A bone cut into segments starts at the first; a borrowed name is the nearest.
                if role == naming.upper[0] { matches.last() } else { matches.next() }
            })?;
            Some((upper, lower))
        })
    })
}

/// The hand or foot: on the limb if it is there, or else parented elsewhere, as IK rigs have it.
fn end_of(
    skeleton: &Skeleton,
    naming: &Naming,
    side: Side,
    upper: usize,
    lower: usize,
) -> Option<usize> {
    let labels = &skeleton.labels;
    let length = skeleton.distance(upper, lower);
    let in_reach = |joint: usize| (0.4..2.5).contains(&(skeleton.distance(lower, joint) / length));
    let on_limb = |role| skeleton.below(lower).find(|&joint| labels[joint].is(role));
    let elsewhere = |helper: bool| {
        skeleton.joints().find(|&joint| {
            let label = &labels[joint];
            label.role.is_some_and(|role| naming.end.contains(&role))
                && (label.side, label.helper, label.tip) == (Some(side), helper, false)
                && !skeleton.holds(joint, lower)
                && in_reach(joint)
        })
    };
    let next = |tip: bool| {
        let mut line = skeleton.main_line(lower).skip(1);
        line.find(|&joint| !labels[joint].helper && labels[joint].tip == tip && in_reach(joint))
    };
    // Of a wrist and a hand in one place, the first is the one that shape would choose.
    let first_there = |end: usize| {
        let wrist = skeleton.parent(end).filter(|&parent| labels[parent].is(naming.end[1]));
        wrist.filter(|&wrist| skeleton.distance(wrist, end) < 1e-3 * length).unwrap_or(end)
    };
    (naming.end.into_iter().find_map(on_limb).map(first_there))
        .or_else(|| elsewhere(false))
        .or_else(|| next(false))
        .or_else(|| elsewhere(true))
        .or_else(|| next(true))
}
