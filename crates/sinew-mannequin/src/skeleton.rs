//! The joints. At rest they stand in a T-pose, palms down, with every joint's axes the world's.

use sinew_pose::{Joint, Morph, Quat, Rig, Transform, Vec3};

/// A point or an offset in millimetres, which keeps the tables short.
pub(crate) type Millimetres = [i16; 3];

pub(crate) fn metres(point: Millimetres) -> Vec3 {
    Vec3::from(point.map(f32::from)) / 1000.0
}

/// Tables describe the left side; the right is its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub(crate) fn point(self, left: Vec3) -> Vec3 {
        if self == Self::Left { left } else { Vec3::new(-left.x, left.y, left.z) }
    }

    pub(crate) fn rotation(self, left: Quat) -> Quat {
        if self == Self::Left { left } else { Quat::new(left.x, -left.y, -left.z, left.w) }
    }
}

/// A joint's name, its parent's, and its place in the world.
type Bone = (&'static str, &'static str, Millimetres);

const TRUNK: &[Bone] = &[
    ("Root", "", [0, 0, 0]),
    ("Hips", "Root", [0, 970, 0]),
    ("Spine", "Hips", [0, 1070, -10]),
    ("Chest", "Spine", [0, 1190, -10]),
    ("UpperChest", "Chest", [0, 1320, -15]),
    ("Neck", "UpperChest", [0, 1480, -20]),
    ("Head", "Neck", [0, 1570, -5]),
    ("Face", "Head", [0, 1640, -5]),
];

const LIMBS: &[Bone] = &[
    ("Eye", "Head", [33, 1640, 50]),
    ("Shoulder", "UpperChest", [30, 1430, -10]),
    ("UpperArm", "Shoulder", [175, 1420, -10]),
    ("LowerArm", "UpperArm", [460, 1420, -10]),
    ("Hand", "LowerArm", [705, 1420, -10]),
    ("UpperArmTwist", "UpperArm", [240, 1420, -10]),
    ("LowerArmTwist", "LowerArm", [585, 1420, -10]),
    ("HandSocket", "Hand", [785, 1390, -10]),
    ("UpperLeg", "Hips", [88, 920, 0]),
    ("LowerLeg", "UpperLeg", [88, 500, 0]),
    ("Foot", "LowerLeg", [88, 80, 0]),
    ("Toes", "Foot", [88, 20, 135]),
    ("ToesTip", "Toes", [88, 4, 200]),
    ("Heel", "Foot", [88, 0, -60]),
];

/// A straight finger of three bones.
pub(crate) struct Finger {
    name: &'static str,
    pub(crate) base: Millimetres,
    pub(crate) tip: Millimetres,
    pub(crate) radius: i16,
}

pub(crate) const FINGERS: [Finger; 5] = [
    Finger { name: "Thumb", base: [728, 1415, 10], tip: [803, 1402, 74], radius: 13 },
    Finger { name: "Index", base: [795, 1421, 20], tip: [876, 1421, 24], radius: 10 },
    Finger { name: "Middle", base: [797, 1422, 0], tip: [885, 1422, 1], radius: 10 },
    Finger { name: "Ring", base: [795, 1421, -20], tip: [878, 1421, -22], radius: 10 },
    Finger { name: "Little", base: [790, 1419, -38], tip: [858, 1419, -43], radius: 9 },
];

impl Finger {
    /// How far along the finger each bone starts.
    pub(crate) const KNUCKLES: [f32; 3] = [0.0, 0.44, 0.73];

    pub(crate) fn bones(&self) -> [String; 3] {
        ["Proximal", "Intermediate", "Distal"].map(|bone| format!("{}{bone}", self.name))
    }

    pub(crate) fn point(&self, fraction: f32) -> Vec3 {
        metres(self.base).lerp(metres(self.tip), fraction)
    }

    pub(crate) fn direction(&self) -> Vec3 {
        (metres(self.tip) - metres(self.base)).normalize_or_zero()
    }
}

pub(crate) const MORPHS: [&str; 3] = ["Smile", "Blink", "MouthOpen"];

/// The joints, and where each rests in the world.
#[derive(Default)]
pub(crate) struct Skeleton {
    pub(crate) joints: Vec<Joint>,
    pub(crate) places: Vec<Vec3>,
}

impl Skeleton {
    pub(crate) fn new() -> Self {
        let mut skeleton = Self::default();
        for &(name, parent, place) in TRUNK {
            skeleton.add(name.to_owned(), skeleton.find(parent), metres(place));
        }
        for side in Side::BOTH {
            for &(name, parent, place) in LIMBS {
                skeleton.add_to(side, name, parent, metres(place));
            }
            for finger in &FINGERS {
                let bones = finger.bones();
                for (bone, parent) in ["Hand", &bones[0], &bones[1]].into_iter().enumerate() {
                    let place = finger.point(Finger::KNUCKLES[bone]);
                    skeleton.add_to(side, &bones[bone], parent, place);
                }
            }
        }
        skeleton.add("Body".to_owned(), None, Vec3::ZERO);
        skeleton
    }

    /// The index of a joint of the trunk.
    pub(crate) fn joint(&self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| panic!("the skeleton has no joint `{name}`"))
    }

    /// The index of that side's joint, or of the trunk's if there is only one of that name.
    pub(crate) fn on(&self, side: Side, name: &str) -> usize {
        self.find(&format!("{side:?}{name}")).unwrap_or_else(|| self.joint(name))
    }

    /// Where the left joint of that name rests.
    pub(crate) fn place(&self, name: &str) -> Vec3 {
        self.places[self.on(Side::Left, name)]
    }

    /// A rig of these joints, or of the same hierarchy in another shape, with the face's morphs.
    pub(crate) fn rig(&self, joints: Vec<Joint>) -> Rig {
        let morph = |name: &str| Morph::new(name, self.joint("Face"), 0.0);
        Rig::with_morphs(joints, MORPHS.map(morph).into()).expect("the tables list parents first")
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    fn add_to(&mut self, side: Side, name: &str, parent: &str, place: Vec3) {
        self.add(format!("{side:?}{name}"), Some(self.on(side, parent)), side.point(place));
    }

    pub(crate) fn add(&mut self, name: String, parent: Option<usize>, place: Vec3) {
        let offset = parent.map_or(place, |parent| place - self.places[parent]);
        self.joints.push(Joint::new(name, parent, Transform::new(offset, Quat::IDENTITY)));
        self.places.push(place);
    }
}
