//! Unity's 95 muscles: their names, ranges, signs and axes.
//!
//! Axes here are in Unity's space, where the character's left is -X.

use std::fmt;
use std::str::FromStr;

use sinew_pose::{Quat, UnknownName, Vec3};

use crate::bone::Side;
use crate::{BodyPart, Bone};

/// One way that a bone can turn. It prints and parses as the name of Unity's curve for it, such as
/// `Left Arm Down-Up` or `RightHand.Index.Spread`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Muscle {
    index: usize,
    bone: Bone,
    /// 0 to 2 for X, Y and Z; X is twist.
    pub(super) axis: usize,
}

impl Muscle {
    /// How many muscles there are.
    pub const COUNT: usize = 95;

    /// Every muscle, in Unity's order.
    pub fn all() -> impl Iterator<Item = Self> {
        let axes = Bone::ALL.into_iter().flat_map(|bone| [2, 1, 0].map(|axis| (bone, axis)));
        let muscles = axes.filter(|&(bone, axis)| !row(bone).axes[axis].0.is_empty());
        muscles.enumerate().map(|(index, (bone, axis))| Self { index, bone, axis })
    }

    /// Its place in [`HumanPose::muscles`](crate::HumanPose::muscles).
    pub fn index(self) -> usize {
        self.index
    }

    /// The bone that it turns.
    pub fn bone(self) -> Bone {
        self.bone
    }

    /// Which of the bone's axes it turns about: 0 to 2 for X, Y and Z, where X is twist.
    pub fn axis(self) -> usize {
        self.axis
    }

    /// The angles at -1 and at 1, in radians, unless a rig sets its own.
    pub fn default_limits(self) -> [f32; 2] {
        let (_, min, max) = row(self.bone).axes[self.axis];
        [min, max].map(f32::to_radians)
    }

    /// Whether a positive value turns the bone forwards (1) or backwards (-1) about its axis.
    pub(super) fn sign(self) -> f32 {
        let signs = row(self.bone).signs[self.bone.side().map_or(0, |side| side as usize)];
        if signs.as_bytes()[self.axis] == b'-' { -1.0 } else { 1.0 }
    }
}

impl fmt::Display for Muscle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { name, axes, .. } = row(self.bone);
        let motion = axes[self.axis].0;
        let side = self.bone.side().map(|side| ["Left", "Right"][side as usize]);
        match side {
            Some(side) if is_finger(self.bone) => write!(f, "{side}Hand.{name}.{motion}"),
            Some(side) => write!(f, "{side} {name} {motion}"),
            None => write!(f, "{name} {motion}"),
        }
    }
}

impl FromStr for Muscle {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let names = Self::all().map(|muscle| muscle.to_string());
        let found = Self::all().find(|muscle| muscle.to_string() == name);
        found.ok_or_else(|| UnknownName::new("muscle", name, names))
    }
}

pub(super) fn is_finger(bone: Bone) -> bool {
    matches!(BodyPart::of(bone), BodyPart::LeftFingers | BodyPart::RightFingers)
}

/// A motion's name and its limits in degrees.
type Motion = (&'static str, f32, f32);

const FIXED: Motion = ("", 0.0, 0.0);

const fn both_ways(name: &'static str, degrees: f32) -> Motion {
    (name, -degrees, degrees)
}

struct Row {
    name: &'static str,
    /// About X, Y and Z.
    axes: [Motion; 3],
    /// For X, Y and Z, on the left and on the right.
    signs: [&'static str; 2],
}

#[rustfmt::skip]
fn row(bone: Bone) -> Row {
    use Bone::*;
    let w = both_ways;
    let back = |d| [w("Twist Left-Right", d), w("Left-Right", d), w("Front-Back", d)];
    let nod = [w("Turn Left-Right", 40.0), w("Tilt Left-Right", 40.0), w("Nod Down-Up", 40.0)];
    let twist = |degrees| w("Twist In-Out", degrees);
    let hinge = [twist(90.0), FIXED, w("Stretch", 80.0)];
    let (name, axes, signs) = match bone.on(Side::Left) {
        Hips => ("", [FIXED; 3], ["+++"; 2]),
        Spine => ("Spine", back(40.0), ["+++"; 2]),
        Chest => ("Chest", back(40.0), ["+++"; 2]),
        UpperChest => ("UpperChest", back(20.0), ["+++"; 2]),
        Neck => ("Neck", nod, ["+++"; 2]),
        Head => ("Head", nod, ["+++"; 2]),
        LeftEye => ("Eye", [FIXED, w("In-Out", 20.0), ("Down-Up", -10.0, 15.0)], ["++-", "+--"]),
        Jaw => ("Jaw", [FIXED, w("Left-Right", 10.0), w("Close", 10.0)], ["++-"; 2]),
        LeftUpperLeg =>
            ("Upper Leg", [twist(60.0), w("In-Out", 60.0), ("Front-Back", -90.0, 50.0)], ["+++", "--+"]),
        LeftLowerLeg => ("Lower Leg", hinge, ["++-", "-+-"]),
        LeftFoot => ("Foot", [FIXED, twist(30.0), w("Up-Down", 50.0)], ["+++", "+-+"]),
        LeftToes => ("Toes", [FIXED, FIXED, w("Up-Down", 50.0)], ["+++"; 2]),
        LeftShoulder =>
            ("Shoulder", [FIXED, w("Front-Back", 15.0), ("Down-Up", -15.0, 30.0)], ["++-", "+++"]),
        LeftUpperArm =>
            ("Arm", [twist(90.0), w("Front-Back", 100.0), ("Down-Up", -60.0, 100.0)], ["++-", "-++"]),
        LeftLowerArm => ("Forearm", hinge, ["++-", "-++"]),
        LeftHand => ("Hand", [FIXED, w("In-Out", 40.0), w("Down-Up", 80.0)], ["++-", "+++"]),
        _ => return finger_row(finger_and_segment(bone)),
    };
    Row { name, axes, signs }
}

fn finger_row((finger, segment): (usize, usize)) -> Row {
    let stretched = ["1 Stretched", "2 Stretched", "3 Stretched"][segment];
    let spread = both_ways("Spread", [25.0, 20.0, 7.5, 7.5, 20.0][finger]);
    let (y, z, signs) = match (finger, segment) {
        (0, 0) => (spread, both_ways(stretched, 20.0), ["--+", "+--"]),
        (0, _) => (FIXED, (stretched, -40.0, 35.0), ["-++", "++-"]),
        (1 | 2, 0) => (spread, both_ways(stretched, 50.0), ["---", "+-+"]),
        (_, 0) => (spread, both_ways(stretched, 50.0), ["-+-", "+++"]),
        _ => (FIXED, both_ways(stretched, 45.0), ["-+-", "+++"]),
    };
    let name = ["Thumb", "Index", "Middle", "Ring", "Little"][finger];
    Row { name, axes: [FIXED, y, z], signs }
}

fn finger_and_segment(bone: Bone) -> (usize, usize) {
    let place = bone.on(Side::Left) as usize - Bone::LeftThumbMetacarpal as usize;
    (place / 3, place % 3)
}

/// The turn from the T-pose to where the bone's muscles are all 0.
pub(super) fn neutral(bone: Bone) -> Quat {
    let [x, y, z] = match bone.on(Side::Left) {
        Bone::LeftUpperLeg => [-0.268, 0.0, 0.0],
        Bone::LeftLowerLeg => [0.839, 0.0, 0.0],
        Bone::LeftUpperArm => [0.0, 0.268, 0.364],
        Bone::LeftLowerArm => [0.0, 0.839, 0.0],
        Bone::Jaw => [0.09, 0.0, 0.0],
        _ if is_finger(bone) => match finger_and_segment(bone) {
            (0, 0) => [0.0, 0.125, 0.125],
            (0, _) => [0.0, -0.2, 0.0],
            (finger, 0) => [0.0, [0.08, 0.04, -0.04, -0.08][finger - 1], 0.3],
            _ => [0.0, 0.0, 0.33],
        },
        _ => [0.0; 3],
    };
    let flip = if bone.side() == Some(Side::Right) { -1.0 } else { 1.0 };
    Quat::new(x, y * flip, z * flip, 1.0).normalize()
}

/// The bone's X axis in the T-pose, where that does not depend on the rig.
pub(super) fn fixed_x(bone: Bone) -> Option<Vec3> {
    match bone.on(Side::Left) {
        Bone::Hips | Bone::Head => Some(Vec3::Y),
        Bone::LeftFoot => Some(-Vec3::Y),
        Bone::LeftToes | Bone::LeftEye | Bone::Jaw => Some(Vec3::Z),
        _ => None,
    }
}

/// Roughly the bone's Z axis in the T-pose.
pub(super) fn z_hint(bone: Bone) -> Vec3 {
    match bone.on(Side::Left) {
        left if left <= Bone::Head => -Vec3::X,
        left if left < Bone::LeftShoulder => Vec3::X,
        Bone::LeftLowerArm => Vec3::Y,
        _ if is_finger(bone) && finger_and_segment(bone).0 == 0 => Vec3::Y,
        _ => Vec3::Z,
    }
}
