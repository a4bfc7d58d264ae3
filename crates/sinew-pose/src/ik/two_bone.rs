use super::goal::within_range;
use super::link::{Link, Triangle, across};
use super::path::{Path, carry_down, carry_up, indices};
use super::{Goal, JointKey};
use crate::kernels::dispatch;
use crate::{Error, Pose, Rig, Transform, Vec3};

/// Bends an arm or a leg so that its end reaches a [`Goal`], or comes as near as it can.
///
/// The middle joint bends the way that the pose has it bent. From straight, it bends the way that
/// it does at rest, or else towards +Z.
#[derive(Clone, Debug)]
pub struct TwoBone {
    /// Down to the end, or if that is loose to the middle joint.
    pub(super) path: Path,
    pub(super) links: [Link; 2],
    pub(super) loose_end: Option<usize>,
}

impl TwoBone {
    /// From the upper, middle and end joints, such as a hip, a knee and an ankle. Each must lie
    /// below the one before, with any number of others between.
    pub fn new(rig: &Rig, joints: [impl JointKey; 3]) -> Result<Self, Error> {
        Self::build(rig, &indices(rig, joints)?, None)
    }

    /// Like [`TwoBone::new`], for an end that does not hang from the limb: some rigs parent their
    /// feet to the root. The solver moves it along.
    pub fn with_loose_end(rig: &Rig, joints: [impl JointKey; 3]) -> Result<Self, Error> {
        let joints = indices(rig, joints)?;
        if rig.lineage(joints[1]).any(|above| above == joints[2]) {
            return Self::build(rig, &joints, None);
        }
        Self::build(rig, &joints[..2], Some(joints[2]))
    }

    fn build(rig: &Rig, joints: &[usize], loose_end: Option<usize>) -> Result<Self, Error> {
        let (path, depths) = Path::through(rig, joints)?;
        let links = Self::links(&path, [depths[0], depths[1]], loose_end, None)?;
        Ok(Self { path, links, loose_end })
    }

    fn links(
        path: &Path,
        depths: [usize; 2],
        loose_end: Option<usize>,
        bulge: Option<Vec3>,
    ) -> Result<[Link; 2], Error> {
        let tip = path.rig.rest_matrices()[loose_end.unwrap_or(path.end())].translation();
        Link::all(path, &depths, tip, bulge).map(|links| [links[0], links[1]])
    }

    /// Says which way the knee or elbow sticks out, in the model space of the rest pose.
    pub fn bending_towards(self, direction: Vec3) -> Result<Self, Error> {
        let depths = self.links.map(|link| link.depth);
        Ok(Self {
            links: Self::links(&self.path, depths, self.loose_end, Some(direction))?,
            ..self
        })
    }

    /// The upper, middle and end joints.
    pub fn joints(&self) -> [usize; 3] {
        let [upper, middle] = self.links.map(|link| self.path.joints[link.depth]);
        [upper, middle, self.loose_end.unwrap_or(self.path.end())]
    }

    /// Turns the upper and middle joints for the goal's position, and the end for its rotation.
    /// A refused goal changes nothing.
    pub fn solve(&self, pose: &mut Pose, goal: &Goal) -> Result<(), Error> {
        goal.validate()?;
        self.path.check(pose)?;
        if goal.position_weight > 0.0 {
            let weight = goal.position_weight.min(1.0);
            // Scalar code too is shorter in the wider instruction sets.
            let tip = dispatch!(pose.level, _simd => {
                let tip = self.tip(pose);
                self.reach(pose, tip, within_range(goal.position), [weight; 2]);
                tip
            });
            self.follow_hint(pose, &self.links, tip, goal);
            if let Some(end) = self.loose_end {
                pose.set_model_position(end, carry_up(pose, &self.path.joints, tip));
            }
        }
        goal.turn(pose, self.joints()[2]);
        Ok(())
    }

    /// Where the end is, in the middle joint's own space.
    #[inline(always)]
    pub(super) fn tip(&self, pose: &Pose) -> Vec3 {
        let joints = &self.path.joints;
        match self.loose_end {
            Some(end) => carry_down(pose, joints, pose.model_transform(end).translation),
            None => {
                let between = &joints[self.links[1].depth + 1..joints.len() - 1];
                carry_up(pose, between, pose.local(self.path.end()).translation)
            }
        }
    }

    /// Takes the `tip` a `fraction` of the way to `target`, for a goal of that `weight`.
    #[inline(always)]
    pub(super) fn reach(
        &self,
        pose: &mut Pose,
        tip: Vec3,
        target: Vec3,
        [fraction, weight]: [f32; 2],
    ) {
        let ([hip, knee], joints) = (&self.links, &self.path.joints);
        for &joint in &joints[hip.depth..knee.depth] {
            if is_uneven(&pose.local(joint)) {
                return self.reach_unevenly(pose, tip, target, fraction);
            }
        }
        let triangle = self.triangle(pose, tip, target, fraction);
        let mut upper = pose.local(joints[hip.depth]);
        upper.rotation = hip.bend(&upper, triangle, weight);
        pose.set_rotation(joints[hip.depth], upper.rotation);

        let goal = carry_down(pose, self.between(), upper.inverse_transform_vector(triangle.goal));
        let middle = pose.local(joints[knee.depth]);
        let rotation = knee.point(&middle, middle.transform_vector(tip), goal - middle.translation);
        pose.set_rotation(joints[knee.depth], rotation);
    }

    /// The same under an unevenly scaled thigh, where the knee must be settled first.
    #[cold]
    fn reach_unevenly(&self, pose: &mut Pose, tip: Vec3, target: Vec3, fraction: f32) {
        let ([hip, knee], between) = (&self.links, self.between());
        let [hip_joint, knee_joint, _] = self.joints();
        let (upper, mut middle) = (pose.local(hip_joint), pose.local(knee_joint));
        let goal = self.triangle(pose, tip, target, fraction).goal;
        let place = |point| upper.transform_vector(carry_up(pose, between, point));
        let thigh = middle.translation - carry_down(pose, between, Vec3::ZERO);
        fold(knee, &mut middle, [thigh, tip], |end| place(end).length() > goal.length());
        let rotation = hip.point(&upper, place(middle.transform_point(tip)), goal);
        pose.set_rotation(hip_joint, rotation);
        pose.set_rotation(knee_joint, middle.rotation);
    }

    /// The limb as it stands, with a goal a `fraction` of the way to `target`.
    #[inline(always)]
    fn triangle(&self, pose: &Pose, tip: Vec3, target: Vec3, fraction: f32) -> Triangle {
        let ([hip, knee], joints) = (&self.links, &self.path.joints);
        let goal = carry_down(pose, &joints[..hip.depth], target);
        let middle = pose.local(joints[knee.depth]);
        let end = carry_up(pose, self.between(), middle.transform_point(tip));
        let bend = carry_up(pose, self.between(), middle.translation);
        let upper = pose.local(joints[hip.depth]);
        let (bone, chord) = (upper.transform_vector(bend), upper.transform_vector(end));
        let goal = chord.lerp(goal - upper.translation, fraction);
        Triangle { bone, chord, goal, remainder: chord.distance(bone) }
    }

    /// The joints between the upper and the middle one, such as those that share out a twist.
    #[inline(always)]
    fn between(&self) -> &[usize] {
        &self.path.joints[self.links[0].depth + 1..self.links[1].depth]
    }

    /// Turns the first of `links` about the line to the `tip`, so that the second faces the hint.
    #[inline]
    pub(super) fn follow_hint(&self, pose: &mut Pose, links: &[Link; 2], tip: Vec3, goal: &Goal) {
        if goal.hint_weight <= 0.0 {
            return;
        }
        let (joints, first) = (&self.path.joints, links[0].depth);
        let local = pose.local(joints[first]);
        let points = [
            carry_up(pose, &joints[first..=links[1].depth], Vec3::ZERO),
            carry_up(pose, &joints[first..=self.links[1].depth], tip),
            carry_down(pose, &joints[..first], within_range(goal.hint)),
        ];
        let weight = goal.hint_weight.min(1.0) * goal.position_weight.min(1.0);
        let vectors = points.map(|point| point - local.translation);
        pose.set_rotation(joints[first], links[0].face(&local, vectors, weight));
    }
}

#[inline]
fn is_uneven(local: &Transform) -> bool {
    let [x, y, z] = local.scale.to_array().map(f32::abs);
    (x - y).abs() + (x - z).abs() > 2e-5 * x
}

/// Under an unevenly scaled thigh the shin's length depends on its angle, which no formula gives.
/// This finds by bisection the angle at which the end is no longer `too_far`.
fn fold(
    knee: &Link,
    local: &mut Transform,
    [thigh, tip]: [Vec3; 2],
    too_far: impl Fn(Vec3) -> bool,
) {
    let (shin, ahead) = (local.transform_vector(tip), thigh.normalize_or_zero());
    let (side, _) = knee.side(local, ahead, -across(shin.normalize_or_zero(), ahead), 0.0);
    let folded = |angle: f32| {
        let (sin, cos) = libm::sincosf(angle);
        (ahead * cos - side * sin) * shin.length()
    };
    let (mut angle, mut stride) = (std::f32::consts::FRAC_PI_2, std::f32::consts::FRAC_PI_4);
    for _ in 0..22 {
        angle += if too_far(local.translation + folded(angle)) { stride } else { -stride };
        stride *= 0.5;
    }
    local.rotation = knee.point(local, shin, folded(angle));
}
