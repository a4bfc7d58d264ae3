use super::goal::within_range;
use super::link::{Link, Triangle};
use super::path::{Path, carry_down, carry_up};
use super::{Goal, JointKey, TwoBone};
use crate::{Affine, Error, Pose, Rig, Transform, Vec3};

/// Curls or straightens any number of bones so that their end reaches a [`Goal`].
///
/// Each joint is solved once, from the top down, and keeps to the side that the pose has it on.
/// So there are no iterations to tune, and the chain keeps the shape of its animation.
#[derive(Clone, Debug)]
pub struct Chain {
    links: Vec<Link>,
    /// Its last two links.
    end: TwoBone,
}

impl Chain {
    /// The most joints that a chain may have: the work grows with their square.
    pub const MAX_JOINTS: usize = 256;

    /// Every joint from `first` down to `last`, of which at least three must lie apart.
    pub fn new(rig: &Rig, first: impl JointKey, last: impl JointKey) -> Result<Self, Error> {
        let ends = [first.index_in(rig)?, last.index_in(rig)?];
        let (path, depths) = Path::through(rig, &ends)?;
        let has_bone =
            |&depth: &usize| rig.joints()[path.joints[depth + 1]].rest.translation != Vec3::ZERO;
        let depths: Vec<usize> = (depths[0]..depths[1]).filter(has_bone).collect();
        if !(2..Self::MAX_JOINTS).contains(&depths.len()) {
            let [first, last] = ends.map(|joint| &rig.joints()[joint].name);
            let problem = format!("it needs from 3 to {} joints that lie apart", Self::MAX_JOINTS);
            return Err(Error::invalid(format!("the chain from `{first}` to `{last}`"), problem));
        }
        let links = Link::all(&path, &depths, rig.rest_matrices()[ends[1]].translation(), None)?;
        let last_two = [links[links.len() - 2], links[links.len() - 1]];
        Ok(Self { links, end: TwoBone { path, links: last_two, loose_end: None } })
    }

    /// Turns all but the last joint for the goal's position, and the last for its rotation.
    /// The hint is for the second joint. A refused goal changes nothing.
    pub fn solve(&self, pose: &mut Pose, goal: &Goal) -> Result<(), Error> {
        goal.validate()?;
        let path = &self.end.path;
        path.check(pose)?;
        if goal.position_weight > 0.0 {
            let (weight, tip) = (goal.position_weight.min(1.0), self.end.tip(pose));
            let target =
                carry_up(pose, &path.joints, Vec3::ZERO).lerp(within_range(goal.position), weight);
            for index in 0..self.links.len() - 2 {
                let (link, joint) = (&self.links[index], path.joints[self.links[index].depth]);
                let triangle = self.triangle(pose, index, target);
                pose.set_rotation(joint, link.bend(&pose.local(joint), triangle, weight));
            }
            self.end.reach(pose, tip, target, [1.0, weight]);
            self.end.follow_hint(pose, &[self.links[0], self.links[1]], tip, goal);
        }
        goal.turn(pose, path.end());
        Ok(())
    }

    /// Measures the chain from one link on, and decides how much of the bend is left to the others.
    fn triangle(&self, pose: &Pose, index: usize, target: Vec3) -> Triangle {
        let (joints, depth) = (&self.end.path.joints, self.links[index].depth);
        let mut frame =
            Affine::from(Transform { translation: Vec3::ZERO, ..pose.local(joints[depth]) });
        let (mut bone, mut later, mut longest) = (Vec3::ZERO, 0.0, 0.0_f32);
        for (below, &joint) in joints.iter().enumerate().skip(depth + 1) {
            let from = frame.translation();
            frame = frame * pose.local(joint).into();
            if below <= self.links[index + 1].depth {
                bone = frame.translation();
            } else {
                let length = frame.translation().distance(from);
                (later, longest) = (later + length, longest.max(length));
            }
        }
        let chord = frame.translation();
        let goal =
            carry_down(pose, &joints[..depth], target) - pose.local(joints[depth]).translation;

        let (length, distance) = (bone.length(), goal.length());
        let (slack, wanted) =
            (length + later - chord.length(), (length + later - distance).max(0.0));
        let later_slack = later - chord.distance(bone);
        // Straightening scales every bend alike. Curling adds that of a circular arc, whose slack
        // goes with the cube of its length.
        let share = later / (length + later);
        let later_slack = if wanted < slack {
            later_slack * wanted / slack
        } else {
            later_slack + (wanted - slack) * share * share * share
        };
        let closes = (later - later_slack).max((distance - length).abs()).min(distance + length);
        Triangle { bone, chord, goal, remainder: closes.max(2.0 * longest - later).min(later) }
    }
}
