//! Finds the hips, back, shoulders, neck and head, which lie between the limbs.

use sinew_pose::Vec3;

use super::label::Role;
use super::skeleton::Skeleton;
use crate::bone::Side;
use crate::geometry::{across, best_by, direction, midpoint};
use crate::map::BoneMap;
use crate::{Bone, Error};

/// Where the limbs meet the trunk.
struct Trunk<'a> {
    skeleton: &'a Skeleton<'a>,
    legs: [usize; 2],
    arms: [usize; 2],
    /// Between the tops of the legs.
    seat: Vec3,
    /// Between the tops of the arms.
    yoke: Vec3,
}

/// Fills in the trunk's bones around the limbs, hips and head that `map` already has.
pub(super) fn complete(skeleton: &Skeleton, map: &mut BoneMap) -> Result<(), Error> {
    let legs = [map.require(Bone::LeftUpperLeg)?, map.require(Bone::RightUpperLeg)?];
    let arms = [map.require(Bone::LeftUpperArm)?, map.require(Bone::RightUpperArm)?];
    let [seat, yoke] =
        [legs, arms].map(|[a, b]| midpoint(skeleton.positions[a], skeleton.positions[b]));
    let trunk = Trunk { skeleton, legs, arms, seat, yoke };

    let chest = skeleton.fork(arms[0], arms[1]).ok_or(Error::MissingBone(Bone::Spine))?;
    let hips = map.0[Bone::Hips].or_else(|| trunk.hips(chest));
    let hips = hips.ok_or(Error::MissingBone(Bone::Hips))?;
    let head = map.0[Bone::Head].or_else(|| trunk.head(chest));
    let head = head.ok_or(Error::MissingBone(Bone::Head))?;
    let (back, neck) = trunk.back_and_neck(hips, chest, head);

    map.0[Bone::Hips] = Some(hips);
    map.0[Bone::Head] = Some(head);
    map.0[Bone::Neck] = map.0[Bone::Neck].or(neck);
    assign_back(map, back);
    for side in Side::BOTH {
        let shoulder = &mut map.0[Bone::LeftShoulder.on(side)];
        *shoulder = shoulder.or_else(|| trunk.shoulder(side, chest));
    }
    Ok(())
}

/// The first, middle and last joints of the back, from a spine that the user chose if there is one.
fn assign_back(map: &mut BoneMap, mut back: Vec<usize>) {
    let given_spine = back.iter().position(|&joint| Some(joint) == map.0[Bone::Spine]);
    back.drain(..given_spine.unwrap_or(0));
    let picks = match back.len() {
        count @ 0..=3 => (0..count).collect(),
        count => vec![0, count / 2, count - 1],
    };
    for (bone, pick) in [Bone::Spine, Bone::Chest, Bone::UpperChest].into_iter().zip(picks) {
        let joint = back[pick];
        let in_order = |(other, mapped): (Bone, usize)| match back.iter().position(|&j| j == mapped)
        {
            Some(place) => place.cmp(&pick) == other.cmp(&bone),
            None => true,
        };
        if !map.has(bone) && map.iter().all(in_order) {
            map.0[bone] = Some(joint);
        }
    }
}

impl Trunk<'_> {
    fn length(&self) -> f32 {
        self.seat.distance(self.yoke)
    }

    /// How far a joint is above the shoulders, in trunk lengths.
    fn height(&self, joint: usize) -> f32 {
        let offset = self.skeleton.positions[joint] - self.yoke;
        offset.dot(direction(self.seat, self.yoke)) / self.length()
    }

    /// The joint that holds both legs and the back. Biped hangs its legs from the spine, so a
    /// joint above that one wins by its name, or by lying nearer to the legs.
    fn hips(&self, chest: usize) -> Option<usize> {
        let skeleton = self.skeleton;
        let fork = skeleton.fork(skeleton.fork(self.legs[0], self.legs[1])?, chest)?;
        let named = skeleton.rig.lineage(fork).take(3).find(|&j| skeleton.labels[j].is(Role::Hips));
        let miss = |joint: usize| skeleton.positions[joint].distance(self.seat);
        let nearer = skeleton
            .parent(fork)
            .filter(|&parent| miss(parent) < 0.25 * miss(fork) && miss(fork) > 0.1 * self.length());
        named.or(nearer).or(Some(fork))
    }

    fn head(&self, chest: usize) -> Option<usize> {
        let skeleton = self.skeleton;
        let off_the_arms = |joint: usize| {
            self.arms.iter().all(|&arm| !skeleton.holds(joint, arm) && !skeleton.holds(arm, joint))
        };
        let candidates = || skeleton.below(chest).filter(|&joint| off_the_arms(joint));
        candidates().find(|&joint| skeleton.labels[joint].is(Role::Head)).or_else(|| {
            let up = direction(self.seat, self.yoke);
            let lean = |j: usize| across(skeleton.positions[j] - self.yoke, up).length();
            let crown = best_by(candidates(), |&j| self.height(j) - 0.5 * lean(j) / self.length());
            self.head_on_the_way_to(crown.filter(|&crown| self.height(crown) > 0.0)?, chest)
        })
    }

    /// Where the line from the chest to the crown branches into a face, or else its last real bone.
    fn head_on_the_way_to(&self, crown: usize, chest: usize) -> Option<usize> {
        let skeleton = self.skeleton;
        let mut line = skeleton.branch(crown, chest);
        line.retain(|&joint| {
            !skeleton.labels[joint].tip && skeleton.distance(joint, chest) > 0.01 * self.length()
        });
        // A neck may have a twist joint beside the head.
        let has_face = |&(index, &joint): &(usize, &usize)| {
            skeleton.children[joint].len() >= if index == 0 { 3 } else { 2 }
        };
        if let Some((_, &head)) = line.iter().enumerate().find(has_face) {
            return Some(head);
        }
        line.pop_if(|&mut last| {
            let is_leaf = skeleton.children[last].is_empty();
            last == crown && is_leaf && !skeleton.is_turned(last) && self.follows_two(last, chest)
        });
        line.pop()
    }

    /// Whether two joints, a neck and a head, stand between the chest and `joint`.
    fn follows_two(&self, joint: usize, chest: usize) -> bool {
        let neck = self.skeleton.rig.lineage(joint).nth(2);
        neck.is_some_and(|neck| self.skeleton.distance(neck, chest) > 0.01 * self.length())
            && self.skeleton.branch(joint, chest).len() > 2
    }

    /// The joints of the back from the hips up, and the neck. Biped hangs its arms from the neck.
    fn back_and_neck(&self, hips: usize, chest: usize, head: usize) -> (Vec<usize>, Option<usize>) {
        let labels = &self.skeleton.labels;
        let mut back = self.skeleton.branch(chest, hips);
        let is_back = |&joint: &usize| labels[joint].is_bone() && !labels[joint].is(Role::Hips);
        if back.iter().any(is_back) {
            back.retain(is_back);
        }
        let mut above = self.skeleton.branch(head, chest);
        above.pop();
        let neck = above.iter().find(|&&joint| labels[joint].is(Role::Neck)).or(above.first());
        let is_neck = labels[chest].is(Role::Neck) || neck.is_none() && self.height(chest) > 0.05;
        let neck = if is_neck && back.len() > 1 { back.pop() } else { neck.copied() };
        (back, neck)
    }

    fn shoulder(&self, side: Side, chest: usize) -> Option<usize> {
        let mut line = self.skeleton.branch(self.arms[side as usize], chest);
        line.pop();
        let named = line.iter().find(|&&joint| self.skeleton.labels[joint].is(Role::Shoulder));
        named.or(line.first()).copied()
    }
}
