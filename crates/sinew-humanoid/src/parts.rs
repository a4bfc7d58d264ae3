//! Masks by body part.

use std::fmt;
use std::str::FromStr;

use sinew_pose::UnknownName;

use crate::bone::Side;
use crate::{Avatar, Bone};

/// A region of the body, as in Unity's avatar masks. It prints and parses as `leftArm` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BodyPart {
    /// The hips and the joints above them: where the whole body is and how it is turned.
    Root,
    /// The spine and chest.
    Body,
    /// The neck, head and face.
    Head,
    /// From the left thigh to the toes.
    LeftLeg,
    /// From the right thigh to the toes.
    RightLeg,
    /// From the left shoulder to the hand.
    LeftArm,
    /// From the right shoulder to the hand.
    RightArm,
    /// The fingers of the left hand.
    LeftFingers,
    /// The fingers of the right hand.
    RightFingers,
}

impl BodyPart {
    /// Every part, in the order of Unity's masks.
    pub const ALL: [Self; 9] = [
        Self::Root,
        Self::Body,
        Self::Head,
        Self::LeftLeg,
        Self::RightLeg,
        Self::LeftArm,
        Self::RightArm,
        Self::LeftFingers,
        Self::RightFingers,
    ];

    /// The name, such as `leftArm`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Root => "root",
            Self::Body => "body",
            Self::Head => "head",
            Self::LeftLeg => "leftLeg",
            Self::RightLeg => "rightLeg",
            Self::LeftArm => "leftArm",
            Self::RightArm => "rightArm",
            Self::LeftFingers => "leftFingers",
            Self::RightFingers => "rightFingers",
        }
    }

    /// The part that `bone` is in.
    pub fn of(bone: Bone) -> Self {
        let sided = |left, right| if bone.side() == Some(Side::Left) { left } else { right };
        match bone {
            Bone::Hips => Self::Root,
            _ if bone < Bone::Neck => Self::Body,
            _ if bone < Bone::LeftUpperLeg => Self::Head,
            _ if bone < Bone::LeftShoulder => sided(Self::LeftLeg, Self::RightLeg),
            _ if bone <= Bone::RightHand => sided(Self::LeftArm, Self::RightArm),
            _ => sided(Self::LeftFingers, Self::RightFingers),
        }
    }
}

impl fmt::Display for BodyPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Ignores case.
impl FromStr for BodyPart {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL.into_iter().find(|part| part.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownName::new("body part", name, Self::ALL.map(Self::name)))
    }
}

impl Avatar {
    /// The joints that `parts` cover, in the rig's order: their bones, the joints between those,
    /// and what hangs from them, such as twist joints, hair and weapons.
    pub fn joints_in(&self, parts: &[BodyPart]) -> Vec<usize> {
        let covered = |part: &Option<BodyPart>| part.is_some_and(|part| parts.contains(&part));
        let joints = self.joint_parts().into_iter().enumerate();
        joints.filter(|(_, part)| covered(part)).map(|(joint, _)| joint).collect()
    }

    /// Each joint's part; none for what is beside the skeleton, such as meshes and IK controls.
    pub(crate) fn joint_parts(&self) -> Vec<Option<BodyPart>> {
        let joints = self.rig().joints();
        let mut parts = vec![None; joints.len()];
        // Parents first, so a joint that leads to several bones goes with the most central.
        for (bone, joint) in self.bones() {
            for above in self.rig().lineage(joint) {
                parts[above].get_or_insert(BodyPart::of(bone));
            }
        }
        for (index, joint) in joints.iter().enumerate() {
            let inherited = match joint.parent {
                parent if parent == self.joint(Bone::Hips) => Some(BodyPart::Body),
                parent => parent.and_then(|p| parts[p]).filter(|&part| part != BodyPart::Root),
            };
            parts[index] = parts[index].or(inherited);
        }
        parts
    }
}
