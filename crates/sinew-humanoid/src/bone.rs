//! The 55 humanoid bones and how they hang together.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use sinew_pose::UnknownName;

macro_rules! bones {
    ($($bone:ident $name:literal $(under $parent:ident)?,)*) => {
        /// A bone of the humanoid figure. It prints and parses as its VRM 1.0 name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Bone {
            $(#[doc = concat!("`", $name, "`")] $bone,)*
        }

        impl Bone {
            /// Every bone, parents first.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$bone,)*];

            /// The VRM 1.0 name, such as `leftUpperArm`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$bone => $name,)*
                }
            }

            /// The bone that carries this one in a figure that has them all.
            pub const fn parent(self) -> Option<Self> {
                match self {
                    $(Self::$bone => bones!(@parent $($parent)?),)*
                }
            }
        }
    };
    (@parent) => { None };
    (@parent $parent:ident) => { Some(Self::$parent) };
}

bones! {
    Hips "hips",
    Spine "spine" under Hips,
    Chest "chest" under Spine,
    UpperChest "upperChest" under Chest,
    Neck "neck" under UpperChest,
    Head "head" under Neck,
    LeftEye "leftEye" under Head,
    RightEye "rightEye" under Head,
    Jaw "jaw" under Head,
    LeftUpperLeg "leftUpperLeg" under Hips,
    LeftLowerLeg "leftLowerLeg" under LeftUpperLeg,
    LeftFoot "leftFoot" under LeftLowerLeg,
    LeftToes "leftToes" under LeftFoot,
    RightUpperLeg "rightUpperLeg" under Hips,
    RightLowerLeg "rightLowerLeg" under RightUpperLeg,
    RightFoot "rightFoot" under RightLowerLeg,
    RightToes "rightToes" under RightFoot,
    LeftShoulder "leftShoulder" under UpperChest,
    LeftUpperArm "leftUpperArm" under LeftShoulder,
    LeftLowerArm "leftLowerArm" under LeftUpperArm,
    LeftHand "leftHand" under LeftLowerArm,
    RightShoulder "rightShoulder" under UpperChest,
    RightUpperArm "rightUpperArm" under RightShoulder,
    RightLowerArm "rightLowerArm" under RightUpperArm,
    RightHand "rightHand" under RightLowerArm,
    LeftThumbMetacarpal "leftThumbMetacarpal" under LeftHand,
    LeftThumbProximal "leftThumbProximal" under LeftThumbMetacarpal,
    LeftThumbDistal "leftThumbDistal" under LeftThumbProximal,
    LeftIndexProximal "leftIndexProximal" under LeftHand,
    LeftIndexIntermediate "leftIndexIntermediate" under LeftIndexProximal,
    LeftIndexDistal "leftIndexDistal" under LeftIndexIntermediate,
    LeftMiddleProximal "leftMiddleProximal" under LeftHand,
    LeftMiddleIntermediate "leftMiddleIntermediate" under LeftMiddleProximal,
    LeftMiddleDistal "leftMiddleDistal" under LeftMiddleIntermediate,
    LeftRingProximal "leftRingProximal" under LeftHand,
    LeftRingIntermediate "leftRingIntermediate" under LeftRingProximal,
    LeftRingDistal "leftRingDistal" under LeftRingIntermediate,
    LeftLittleProximal "leftLittleProximal" under LeftHand,
    LeftLittleIntermediate "leftLittleIntermediate" under LeftLittleProximal,
    LeftLittleDistal "leftLittleDistal" under LeftLittleIntermediate,
    RightThumbMetacarpal "rightThumbMetacarpal" under RightHand,
    RightThumbProximal "rightThumbProximal" under RightThumbMetacarpal,
    RightThumbDistal "rightThumbDistal" under RightThumbProximal,
    RightIndexProximal "rightIndexProximal" under RightHand,
    RightIndexIntermediate "rightIndexIntermediate" under RightIndexProximal,
    RightIndexDistal "rightIndexDistal" under RightIndexIntermediate,
    RightMiddleProximal "rightMiddleProximal" under RightHand,
    RightMiddleIntermediate "rightMiddleIntermediate" under RightMiddleProximal,
    RightMiddleDistal "rightMiddleDistal" under RightMiddleIntermediate,
    RightRingProximal "rightRingProximal" under RightHand,
    RightRingIntermediate "rightRingIntermediate" under RightRingProximal,
    RightRingDistal "rightRingDistal" under RightRingIntermediate,
    RightLittleProximal "rightLittleProximal" under RightHand,
    RightLittleIntermediate "rightLittleIntermediate" under RightLittleProximal,
    RightLittleDistal "rightLittleDistal" under RightLittleIntermediate,
}

impl Bone {
    /// How many bones there are.
    pub const COUNT: usize = 55;

    /// The upper, lower and end bone of the left leg, then of the right.
    pub(crate) const LEGS: [[Self; 3]; 2] = [
        [Self::LeftUpperLeg, Self::LeftLowerLeg, Self::LeftFoot],
        [Self::RightUpperLeg, Self::RightLowerLeg, Self::RightFoot],
    ];

    /// The upper, lower and end bone of the left arm, then of the right.
    pub(crate) const ARMS: [[Self; 3]; 2] = [
        [Self::LeftUpperArm, Self::LeftLowerArm, Self::LeftHand],
        [Self::RightUpperArm, Self::RightLowerArm, Self::RightHand],
    ];

    /// The legs, then the arms.
    pub(crate) const LIMBS: [[Self; 3]; 4] =
        [Self::LEGS[0], Self::LEGS[1], Self::ARMS[0], Self::ARMS[1]];

    /// Whether every avatar has it: hips, spine, head, and three bones for each limb.
    pub fn is_required(self) -> bool {
        matches!(self, Self::Hips | Self::Spine | Self::Head)
            || Self::LIMBS.as_flattened().contains(&self)
    }

    /// The same bone on the other side; a bone in the middle is its own.
    pub fn mirrored(self) -> Self {
        self.side().map_or(self, |side| self.on(side.other()))
    }

    pub(crate) fn side(self) -> Option<Side> {
        let (first, count) = self.left_group()?;
        Some(Side::BOTH[(self as usize - first) / count])
    }

    /// This bone's counterpart on `side`.
    pub(crate) fn on(self, side: Side) -> Self {
        self.left_group().map_or(self, |(first, count)| {
            Self::ALL[first + (self as usize - first) % count + side as usize * count]
        })
    }

    /// The three bones of a finger, from the palm outwards; the thumb is finger 0.
    pub(crate) fn finger(side: Side, finger: usize) -> [Self; 3] {
        let first = Self::LeftThumbMetacarpal.on(side) as usize + 3 * finger;
        std::array::from_fn(|segment| Self::ALL[first + segment])
    }

    /// The bone that this one points at, for the neck and along a limb or finger.
    pub(crate) fn next(self) -> Option<Self> {
        let is_end = matches!(self.on(Side::Left), Self::LeftFoot | Self::LeftHand | Self::Head);
        let next = Self::ALL.get(self as usize + 1).copied();
        next.filter(|next| self >= Self::Neck && !is_end && next.parent() == Some(self))
    }

    /// The bones that carry this one, nearest first.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |bone| bone.parent())
    }

    /// The start and length of the run of left bones that this bone is in, or whose twins it is in.
    fn left_group(self) -> Option<(usize, usize)> {
        [
            (Self::LeftEye, 1),
            (Self::LeftUpperLeg, 4),
            (Self::LeftShoulder, 4),
            (Self::LeftThumbMetacarpal, 15),
        ]
        .into_iter()
        .map(|(first, count)| (first as usize, count))
        .find(|&(first, count)| (first..first + 2 * count).contains(&(self as usize)))
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Ignores case, so that `LeftUpperArm` reads too.
impl FromStr for Bone {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL.into_iter().find(|bone| bone.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownName::new("humanoid bone", name, Self::ALL.map(Self::name)))
    }
}

/// One value for each bone.
pub(crate) type PerBone<T> = [T; Bone::COUNT];

impl<T> Index<Bone> for PerBone<T> {
    type Output = T;

    fn index(&self, bone: Bone) -> &T {
        &self[bone as usize]
    }
}

impl<T> IndexMut<Bone> for PerBone<T> {
    fn index_mut(&mut self, bone: Bone) -> &mut T {
        &mut self[bone as usize]
    }
}

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub(crate) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}
