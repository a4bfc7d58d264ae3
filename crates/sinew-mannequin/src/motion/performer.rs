//! From the controls to the joints of the trunk, the arms and the hands.

use std::f32::consts::TAU;

use sinew_pose::{Quat, Transform, Vec3};

use super::controls::Controls;
use super::legs::Steps;
use super::score::{Axis, Control, Limb, Move};
use crate::skeleton::{FINGERS, Side, Skeleton};
use crate::turn;

/// Degrees by which each bone of a finger, and of the thumb, bends in a fist.
const FIST: [f32; 3] = [80.0, 95.0, 55.0];
const THUMB_IN_FIST: [f32; 3] = [32.0, 40.0, 45.0];

/// Degrees by which the fingers drift, so that hands are never frozen.
const FINGER_DRIFT: f32 = 1.5;

/// Poses a skeleton for any frame of one move, in the root's space.
pub(super) struct Performer<'a> {
    pub(super) skeleton: &'a Skeleton,
    pub(super) score: &'a Move,
    pub(super) controls: Controls,
    pub(super) steps: Option<[Steps; 2]>,
}

impl<'a> Performer<'a> {
    pub(super) fn new(skeleton: &'a Skeleton, score: &'a Move) -> Self {
        let steps = Steps::of(score);
        let is_airborne = |frame| steps.iter().flatten().all(|leg| !leg.is_planted(frame));
        Self { skeleton, score, controls: Controls::new(score, is_airborne), steps }
    }

    /// Every joint's local transform, with each foot raised by that many metres.
    pub(super) fn pose(&self, frame: f32, foot_lifts: [f32; 2]) -> Vec<Transform> {
        let mut pose: Vec<_> = self.skeleton.joints.iter().map(|joint| joint.rest).collect();
        pose[self.skeleton.joint("Hips")] = self.hips(frame);
        for (name, rotation) in self.spine(frame) {
            pose[self.skeleton.joint(name)].rotation = rotation;
        }
        for side in Side::BOTH {
            let mut set = |name: &str, left| {
                pose[self.skeleton.on(side, name)].rotation = side.rotation(left);
            };
            set("Eye", side.rotation(turn(Vec3::Y, self.controls.value(Control::Glance, frame))));
            self.arm(side, frame).into_iter().for_each(|(name, rotation)| set(name, rotation));
            self.fingers(side, frame, &mut set);
            if let Some(steps) = &self.steps {
                let leg = self.leg(&steps[side as usize], frame, foot_lifts[side as usize]);
                leg.into_iter().for_each(|(name, rotation)| set(name, side.rotation(rotation)));
            }
        }
        pose
    }

    pub(super) fn hips(&self, frame: f32) -> Transform {
        let offset = [Control::Sway, Control::Rise, Control::Surge]
            .map(|control| self.controls.value(control, frame) / 1000.0);
        let place = self.skeleton.place("Hips") + self.score.heading() * Vec3::from(offset);
        Transform::new(place, self.orientation(Control::Pelvis, frame))
    }

    fn orientation(&self, part: fn(Axis) -> Control, frame: f32) -> Quat {
        let about = |axis, control| turn(axis, self.controls.value(part(control), frame));
        about(Vec3::Y, Axis::Turn) * about(Vec3::X, Axis::Lean) * about(Vec3::Z, Axis::Tilt)
    }

    fn spine(&self, frame: f32) -> [(&'static str, Quat); 5] {
        let [pelvis, chest, head] =
            [Control::Pelvis, Control::Chest, Control::Head].map(|p| self.orientation(p, frame));
        let share = |from: Quat, to: Quat, share| Quat::IDENTITY.slerp(from.inverse() * to, share);
        [
            ("Spine", share(pelvis, chest, 0.3)),
            ("Chest", share(pelvis, chest, 0.4)),
            ("UpperChest", share(pelvis, chest, 0.3)),
            ("Neck", share(chest, head, 0.45)),
            ("Head", share(chest, head, 0.55)),
        ]
    }

    /// The rotations as they would be on the left.
    fn arm(&self, side: Side, frame: f32) -> [(&'static str, Quat); 6] {
        let get = |limb| self.controls.limb(side, limb, frame);
        let upper_arm = turn(Vec3::X, -get(Limb::Swing))
            * turn(Vec3::Z, get(Limb::Spread) - 90.0)
            * turn(Vec3::X, get(Limb::Twist));
        // The collarbone follows the arm a little way.
        let reach = upper_arm * Vec3::X;
        let shoulder =
            turn(Vec3::Y, -12.0 * reach.z) * turn(Vec3::Z, 9.0 * reach.y + get(Limb::Shrug));
        let upper_arm = shoulder.inverse() * upper_arm;
        let wrist = turn(Vec3::Z, -get(Limb::Wrist)) * turn(Vec3::Y, -get(Limb::Waggle));
        [
            ("Shoulder", shoulder),
            ("UpperArm", upper_arm),
            (
                "UpperArmTwist",
                Quat::from_axis_angle(Vec3::X, -0.6 * upper_arm.twist_about(Vec3::X)),
            ),
            ("LowerArm", turn(Vec3::Y, -get(Limb::Elbow))),
            ("LowerArmTwist", turn(Vec3::X, 0.5 * get(Limb::Pronate))),
            ("Hand", turn(Vec3::X, get(Limb::Pronate)) * wrist),
        ]
    }

    fn fingers(&self, side: Side, frame: f32, set: &mut impl FnMut(&str, Quat)) {
        let get = |limb| self.controls.limb(side, limb, frame) / 100.0;
        let (grip, phase) = (get(Limb::Grip), frame / f32::from(self.score.frames));
        for (index, finger) in FINGERS.iter().enumerate() {
            // In a loose hand, each finger curls more than the one before.
            let cascade = grip + grip * (1.0 - grip) * 0.25 * (index as f32 - 2.0);
            let (curl, fist, towards) = match index {
                0 => (0.25 + 0.75 * grip, THUMB_IN_FIST, Vec3::new(0.5, -0.6, -0.6)),
                1 => (cascade * (1.0 - get(Limb::Point)), FIST, -Vec3::Y),
                _ => (cascade, FIST, -Vec3::Y),
            };
            let axis = finger.direction().cross(towards).normalize_or_zero();
            let drift = FINGER_DRIFT * libm::sinf(TAU * phase + (index + 2 * side as usize) as f32);
            for (bone, bend) in finger.bones().iter().zip(fist) {
                set(bone, turn(axis, bend * curl + drift));
            }
        }
    }
}
