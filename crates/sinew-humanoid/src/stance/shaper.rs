//! Bends a pose into the T-pose.
//!
//! Limbs and fingers are made exactly straight, so that a retargeted one points where its source
//! does. The back, shoulders, head and feet keep the shape that the modeller gave them: a stoop is
//! part of the character.

use sinew_pose::{Quat, Vec3};

use super::BonePose;
use crate::Bone;
use crate::body::leg_length;
use crate::bone::Side;
use crate::geometry::{across, direction, nearest_axis};
use crate::map::BoneMap;

/// A knee or elbow bent by more than this, in radians, shows which way its limb is rolled.
const CLEAR_BEND: f32 = 0.45;
/// A hand within this of flat, in radians, is flat: knuckles are placed too freely to say more.
const HAND_SLACK: f32 = 0.35;
/// Where the left thumb points.
const THUMB: Vec3 = Vec3::new(0.74, -0.3, 0.602);

/// A pose in figure space on its way to the T-pose.
pub(super) struct Shaper<'a> {
    map: &'a BoneMap,
    pose: BonePose,
    /// The feet's rotations before the legs were straightened.
    feet: [Quat; 2],
}

impl<'a> Shaper<'a> {
    /// Straightens the limbs of a pose that stands at ease.
    pub(super) fn new(map: &'a BoneMap, pose: BonePose) -> Self {
        let feet = Bone::LEGS.map(|[_, _, foot]| pose.rotations[foot]);
        let mut shaper = Self { map, pose, feet };
        for side in Side::BOTH {
            shaper.straighten(Bone::LEGS[side as usize], -Vec3::Y, -Vec3::Z);
            shaper.straighten(Bone::ARMS[side as usize], outwards(side), Vec3::Z);
            shaper.flatten_hand(side);
            shaper.straighten_fingers(side);
        }
        shaper
    }

    /// Straightens everything in a pose taken from a clip. If `square`, the rig is of the kind
    /// whose joints' axes all lie along the model's when it is straight.
    pub(super) fn from_motion(map: &'a BoneMap, pose: BonePose, square: bool) -> Self {
        let mut shaper = Self { map, pose, feet: [Quat::IDENTITY; 2] };
        let back = [Bone::Spine, Bone::Chest, Bone::UpperChest, Bone::Neck, Bone::Head];
        let back: Vec<Bone> = back.into_iter().filter(|&bone| map.has(bone)).collect();
        let shoulders = Side::BOTH
            .map(|side| (Bone::LeftShoulder.on(side), Bone::LeftUpperArm.on(side), outwards(side)));
        shaper.square_if(square, Bone::Hips);
        let links = back.windows(2).map(|link| (link[0], link[1], Vec3::Y)).chain(shoulders);
        for (bone, next, along) in links.filter(|&(bone, ..)| map.has(bone)) {
            shaper.aim(bone, next, along);
            shaper.square_if(square, bone);
        }
        shaper.square_if(square, Bone::Head);
        let mut shaper = Self::new(map, shaper.pose);
        for side in Side::BOTH {
            shaper.square_if(square, Bone::LeftHand.on(side));
        }
        shaper
    }

    /// Turns the feet back to how they stood.
    pub(super) fn with_feet_kept(mut self) -> Self {
        for ([_, _, foot], stood) in Bone::LEGS.into_iter().zip(self.feet) {
            self.turn(foot, stood * self.pose.rotations[foot].inverse());
        }
        self
    }

    /// Levels the feet, given the direction that is up in each one's own axes.
    pub(super) fn with_soles(mut self, normals: Option<[Vec3; 2]>) -> Self {
        for ([_, _, foot], normal) in Bone::LEGS.into_iter().zip(normals.into_iter().flatten()) {
            self.turn(foot, Quat::from_arc(self.pose.rotations[foot] * normal, Vec3::Y));
        }
        self
    }

    /// How far the ankles are above the soles, going by the toes or else by a typical foot.
    pub(super) fn ankle_height(&self) -> f32 {
        let at = &self.pose.positions;
        if self.map.has(Bone::LeftToes) {
            (at[Bone::LeftFoot].y - at[Bone::LeftToes].y).max(0.0)
        } else {
            0.09 * leg_length(at)
        }
    }

    /// The T-pose, with its ankles at this height.
    pub(super) fn standing(mut self, ankle_height: f32) -> BonePose {
        let lift = Vec3::Y * (ankle_height - self.pose.ankles().y);
        self.pose.positions = self.pose.positions.map(|position| position + lift);
        self.pose
    }

    /// Points a limb `along` an axis, rolled so that it bends towards `bends`.
    fn straighten(&mut self, [upper, lower, end]: [Bone; 3], along: Vec3, bends: Vec3) {
        self.aim(upper, lower, along);
        let bent = across(self.direction(lower, end), along);
        if bent.length() > libm::sinf(CLEAR_BEND) {
            self.turn(upper, roll(along, bent, bends));
        }
        self.aim(lower, end, along);
    }

    /// Lines the hand up with the arm, palm down, where its knuckles show that it is not.
    fn flatten_hand(&mut self, side: Side) {
        let [_, forearm, hand] = Bone::ARMS[side as usize];
        let [index, middle, little] = [1, 2, 4].map(|finger| Bone::finger(side, finger)[0]);
        let is_clear = |turn: &Quat| turn.angle_to(Quat::IDENTITY) > HAND_SLACK;
        if self.map.has(middle) {
            let bend = Quat::from_arc(self.direction(hand, middle), outwards(side));
            self.turn(hand, Some(bend).filter(is_clear).unwrap_or_default());
        }
        if self.map.has(index) && self.map.has(little) {
            let twist = roll(outwards(side), self.direction(little, index), Vec3::Z);
            self.turn(forearm, Some(twist).filter(is_clear).unwrap_or_default());
        }
    }

    fn straighten_fingers(&mut self, side: Side) {
        let thumb = THUMB.normalize_or_zero() * Vec3::new(outwards(side).x, 1.0, 1.0);
        for finger in 0..5 {
            for link in Bone::finger(side, finger).windows(2) {
                if self.map.has(link[0]) && self.map.has(link[1]) {
                    self.aim(link[0], link[1], if finger == 0 { thumb } else { outwards(side) });
                }
            }
        }
    }

    /// Turns a bone until each of its axes lies along one of the figure's.
    fn square_if(&mut self, square: bool, bone: Bone) {
        if square {
            let rotation = self.pose.rotations[bone];
            let x = nearest_axis(rotation * Vec3::X);
            let y = nearest_axis(across(rotation * Vec3::Y, x));
            self.turn(bone, Quat::from_axes(x, y, x.cross(y)) * rotation.inverse());
        }
    }

    fn direction(&self, from: Bone, to: Bone) -> Vec3 {
        direction(self.pose.positions[from], self.pose.positions[to])
    }

    fn aim(&mut self, bone: Bone, next: Bone, along: Vec3) {
        self.turn(bone, Quat::from_arc(self.direction(bone, next), along));
    }

    /// Turns a bone about its joint, with all that it carries.
    fn turn(&mut self, top: Bone, turn: Quat) {
        let BonePose { positions, rotations } = &mut self.pose;
        let pivot = positions[top];
        for bone in Bone::ALL {
            if bone == top || bone.ancestors().any(|above| above == top) {
                positions[bone] = pivot + turn * (positions[bone] - pivot);
                rotations[bone] = (turn * rotations[bone]).normalize();
            }
        }
    }
}

fn outwards(side: Side) -> Vec3 {
    if side == Side::Left { Vec3::X } else { -Vec3::X }
}

/// The turn about `axis` that brings `from` round towards `to`, which is at right angles to it.
fn roll(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    Quat::from_axis_angle(axis, libm::atan2f(from.cross(to).dot(axis), from.dot(to)))
}
