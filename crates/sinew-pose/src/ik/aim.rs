use std::f32::consts::PI;

use super::JointKey;
use super::goal::within_range;
use super::link::{across, turned};
use super::path::{Path, carry_down, carry_up, indices};
use crate::{Error, Pose, Quat, Rig, Vec3};

/// Turns some joints, in equal shares, until a ray that they carry passes through a target.
///
/// The ray leaves the last of them the way that the model faces at rest, which is +Z, unless it is
/// set with [`facing`](Aim::facing), [`along`](Aim::along) or [`with_ray`](Aim::with_ray).
#[derive(Clone, Debug)]
pub struct Aim {
    /// Down to the joint that carries the ray.
    path: Path,
    /// The places in it of the joints that turn.
    depths: Vec<usize>,
    /// Its start and a point further on, in that joint's own space.
    ray: [Vec3; 2],
}

impl Aim {
    /// From the joints to turn, each below the one before.
    pub fn new(rig: &Rig, joints: impl IntoIterator<Item = impl JointKey>) -> Result<Self, Error> {
        let joints = indices(rig, joints)?;
        if joints.is_empty() {
            return Err(Error::invalid("aim", "it needs at least one joint to turn"));
        }
        let (path, depths) = Path::through(rig, &joints)?;
        Self { path, depths, ray: [Vec3::ZERO; 2] }.facing(Vec3::Z)
    }

    /// Says which way the ray points, in the model space of the rest pose.
    pub fn facing(self, direction: Vec3) -> Result<Self, Error> {
        let (joint, rest) = (self.path.end(), Pose::new(&self.path.rig));
        let ahead = rest.model_transform(joint).translation + direction.normalize_or_zero();
        let own = carry_down(&rest, &self.path.joints, ahead);
        let is_given = direction.normalize_or_zero() != Vec3::ZERO;
        self.with_ray(joint, Vec3::ZERO, if is_given { own } else { Vec3::ZERO })
    }

    /// Fixes the ray to the joint `from`, and sends it through where `to` is at rest: a gun's
    /// breech and its muzzle, say.
    pub fn along(self, from: impl JointKey, to: impl JointKey) -> Result<Self, Error> {
        let (rig, rest) = (&self.path.rig, self.path.rig.rest_matrices());
        let (from, to) = (from.index_in(rig)?, to.index_in(rig)?);
        let barrel = rest[to].translation() - rest[from].translation();
        let own =
            rest[from].inverse().map_or(Vec3::ZERO, |inverse| inverse.transform_vector(barrel));
        self.with_ray(from, Vec3::ZERO, own)
    }

    /// Gives the ray in the own space of `joint`, which is the last that turns or one below it.
    pub fn with_ray(
        self,
        joint: impl JointKey,
        origin: Vec3,
        direction: Vec3,
    ) -> Result<Self, Error> {
        let (rig, direction) = (&self.path.rig, direction.normalize_or_zero());
        let mut joints: Vec<usize> = self.depths.iter().map(|&at| self.path.joints[at]).collect();
        joints.push(joint.index_in(rig)?);
        joints.dedup();
        if direction == Vec3::ZERO || !origin.is_finite() {
            return Err(Error::invalid("aim", "its ray needs a finite origin and a direction"));
        }
        let length = origin.length().max(1.0);
        Ok(Self {
            path: Path::through(rig, &joints)?.0,
            ray: [origin, origin + direction * length],
            ..self
        })
    }

    /// The ray's origin and unit direction in `pose`, in model space.
    pub fn ray(&self, pose: &Pose) -> Result<(Vec3, Vec3), Error> {
        self.path.check(pose)?;
        Ok(self.ray_above(pose, 0))
    }

    /// In the space of the parent of the joint at `depth`.
    fn ray_above(&self, pose: &Pose, depth: usize) -> (Vec3, Vec3) {
        let [origin, ahead] =
            self.ray.map(|point| carry_up(pose, &self.path.joints[depth..], point));
        (origin, (ahead - origin).normalize_or_zero())
    }

    /// The target to aim at in place of `target`, if the ray may turn by only so many `radians`.
    /// As a target passes behind, the limit closes, so that the joints do not snap across.
    pub fn limited(&self, pose: &Pose, target: Vec3, radians: f32) -> Result<Vec3, Error> {
        let limit = validate(target, radians)?.clamp(0.0, PI);
        self.part_way(pose, target, |angle| {
            let closing = if angle > limit { 2.0 * (PI - angle) / (PI - limit) } else { 1.0 };
            angle.min(limit * closing.min(1.0))
        })
    }

    /// `target`, swung towards the ray until its angle from that is what `choose` makes of it.
    fn part_way(
        &self,
        pose: &Pose,
        target: Vec3,
        choose: impl Fn(f32) -> f32,
    ) -> Result<Vec3, Error> {
        let ((origin, from), target) = (self.ray(pose)?, within_range(target));
        let (axis, distance) = (from.cross(target - origin), target.distance(origin));
        let angle = libm::atan2f(axis.length(), from.dot(target - origin));
        let turn = Quat::from_axis_angle(axis.normalize_or_zero(), choose(angle));
        Ok(if choose(angle) >= angle { target } else { origin + turn * from * distance })
    }

    /// Turns the ray by `weight`, from 0 to 1, of its angle to `target`. A refusal changes nothing.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, weight: f32) -> Result<(), Error> {
        if validate(target, weight)? <= 0.0 {
            return self.path.check(pose);
        }
        let target = self.part_way(pose, target, |angle| angle * weight)?;
        for (index, &depth) in self.depths.iter().enumerate() {
            let (joint, (origin, direction)) =
                (self.path.joints[depth], self.ray_above(pose, depth));
            let local = pose.local(joint);
            let to = carry_down(pose, &self.path.joints[..depth], target) - local.translation;
            // The point of the ray that is as far from the joint as the target is.
            let beside = across(origin - local.translation, direction);
            let from = beside + direction * (to.dot(to) - beside.dot(beside)).max(0.0).sqrt();
            let [from, to] = [from, to].map(Vec3::normalize_or_zero);
            if from != Vec3::ZERO && to != Vec3::ZERO {
                let share = 1.0 / (self.depths.len() - index) as f32;
                let turn = Quat::IDENTITY.nlerp(Quat::from_arc(from, to), share);
                pose.set_rotation(joint, turned(local.rotation, turn));
            }
        }
        Ok(())
    }
}

/// `number`, if both are finite.
fn validate(target: Vec3, number: f32) -> Result<f32, Error> {
    if target.is_finite() && number.is_finite() {
        return Ok(number);
    }
    Err(Error::invalid("aim", "its target, weight and limit must be finite"))
}
