//! One bone's muscle angles, to and from its turn. All of it is in Unity's space.

use sinew_pose::{Quat, Vec3};

use super::table::{fixed_x, neutral, z_hint};
use crate::bone::Side;
use crate::geometry::{across, direction, mirror_vector, ramp};
use crate::{Avatar, Bone};

/// Radians about a bone's X, Y and Z axes.
pub(super) type Angles = [f32; 3];

/// A bone's muscle axes, with X along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axes {
    /// In the T-pose.
    pub(super) frame: Quat,
    /// With the bone's muscles at 0, and its parent as in the T-pose.
    pub(super) zero: Quat,
}

impl Axes {
    pub(super) fn new(avatar: &Avatar, bone: Bone) -> Self {
        let x = fixed_x(bone).unwrap_or_else(|| mirror_vector(along(avatar, bone)));
        let z = across(z_hint(bone), x).normalize_or_zero();
        let frame = Quat::from_axes(x, z.cross(x), z);
        Self { frame, zero: neutral(bone) * frame }
    }

    /// The bone's turn from the T-pose, given its parent's.
    pub(super) fn turn(self, parent: Quat, [x, y, z]: Angles) -> Quat {
        let swing = Quat::new(0.0, libm::tanf(0.5 * y), libm::tanf(0.5 * z), 1.0).normalize();
        parent * self.zero * swing * Quat::from_axis_angle(Vec3::X, x) * self.frame.inverse()
    }

    /// The inverse of [`turn`](Self::turn).
    pub(super) fn angles(self, parent: Quat, turn: Quat) -> Angles {
        let both = (parent * self.zero).inverse() * turn * self.frame;
        let x = both.twist_about(Vec3::X);
        let swing = (both * Quat::from_axis_angle(Vec3::X, -x)).aligned_with(Quat::IDENTITY);
        [x, 2.0 * libm::atan2f(swing.y, swing.w), 2.0 * libm::atan2f(swing.z, swing.w)]
    }

    /// The twist that lets the knee or elbow, a pure hinge, point its bone as `lower_turn` does.
    /// `untwisted` is this bone's turn without any; a straight limb keeps the twist that it has.
    pub(super) fn twist_for_hinge(
        self,
        untwisted: Quat,
        twist: f32,
        lower: Self,
        lower_turn: Quat,
    ) -> f32 {
        let hinge = self.frame.inverse() * lower.zero * Vec3::Z;
        let hinge = Quat::from_axis_angle(Vec3::X, twist) * hinge;
        let aim = (untwisted * self.frame).inverse() * lower_turn * lower.frame * Vec3::X;
        // A further twist t leaves the two at right angles if a cos t + b sin t = c.
        let (a, b, c) = (hinge.y * aim.y + hinge.z * aim.z, hinge.cross(aim).x, -hinge.x * aim.x);
        let bend = (a * a + b * b).sqrt();
        if bend < 0.01 {
            return twist;
        }
        let nearest = libm::atanf(-a / b) + libm::asinf((c / bend).clamp(-1.0, 1.0)) * b.signum();
        twist + nearest * ramp(bend, 0.01, 0.05)
    }

    /// The twist that leaves none to the hand or foot, which has no muscle for it.
    pub(super) fn twist_for_end(self, untwisted: Quat, end: Self, end_turn: Quat) -> f32 {
        let into_end = end.zero.inverse() * self.frame;
        let wanted = (untwisted * self.frame).inverse() * end_turn * end.frame;
        let a = (into_end * wanted).x;
        let b = (into_end * Quat::new(1.0, 0.0, 0.0, 0.0) * wanted).x;
        2.0 * libm::atan2f(a * b.signum(), b.abs())
    }
}

/// Towards the next mapped bone, or else on from the one before, in figure space.
fn along(avatar: &Avatar, bone: Bone) -> Vec3 {
    let (map, at) = (avatar.map(), &avatar.t().positions);
    let mut up_the_back = Bone::ALL.into_iter().filter(|&next| bone < next && next <= Bone::Head);
    let next =
        up_the_back.find(|&next| map.has(next)).or(bone.next().filter(|&next| map.has(next)));
    let found = match (next, map.parent(bone)) {
        _ if !map.has(bone) => Vec3::ZERO,
        (Some(next), _) => direction(at[bone], at[next]),
        (None, parent) => direction(at[parent.unwrap_or(bone)], at[bone]),
    };
    match bone.side() {
        _ if found != Vec3::ZERO => found,
        Some(Side::Left) => Vec3::X,
        Some(Side::Right) => -Vec3::X,
        None => Vec3::Y,
    }
}
