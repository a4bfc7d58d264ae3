use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::is_default;

/// The name that stands for a humanoid's body where root motion asks for a joint.
pub const BODY: &str = "@body";

/// Corrections to the humanoid bones that are found in one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AvatarDesc {
    /// Another file with the same skeleton, whose bone map this one starts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub like: Option<String>,
    /// Joints by VRM 1.0's bone names, such as `leftHand`. An empty name leaves the bone out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bones: IndexMap<String, String>,
}

/// A mask over a humanoid, which fits any rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PartsDesc {
    /// Any of `root`, `body`, `head`, `leftLeg`, `rightLeg`, `leftArm`, `rightArm`, `leftFingers`
    /// and `rightFingers`.
    pub parts: Vec<String>,
    /// Exceptions: joints, each with everything below it, and their weights from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub joints: IndexMap<String, f32>,
}

/// How one clip moves the character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RootDesc {
    /// A joint or `@body` to follow, in place of the controller's `root_motion`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<String>,
    /// Turning. Its offset turns the pose and its travel to the left, in degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: RootPartDesc,
    /// Rising and falling. Its offset raises the pose, in the model's units.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: RootPartDesc,
    /// Travel over the ground. It has no offset.
    #[serde(default, skip_serializing_if = "is_default")]
    pub xz: RootPartDesc,
    /// Travel to add, for a clip that was made in place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Option<SpeedDesc>,
    /// The way that `speed` goes. Left out, it is the way a humanoid faces, or else +Z.
    #[serde(default, skip_serializing_if = "is_default")]
    pub direction: Option<[f32; 3]>,
}

/// What becomes of a clip's turning, its height or its travel over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RootPartDesc {
    /// Keeps it in the pose, so that it does not move the character. Left out, it is decided by
    /// what is followed and how that moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bake: Option<bool>,
    /// What the clip's first frame is lined up with the character by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: Option<RootReference>,
    /// A turn or a height that is added to the pose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
}

/// What a clip's first frame is lined up with the character by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RootReference {
    /// Nothing: it starts as authored.
    Original,
    /// The joint or body that is followed, which starts as it is at rest.
    Followed,
    /// For a humanoid's height: the lower foot, which starts on the floor.
    Feet,
}

/// A speed, in the model's units a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number, or the name of one of the clip's curves")]
#[non_exhaustive]
pub enum SpeedDesc {
    /// The same throughout.
    Steady(f32),
    /// The name of one of the clip's curves.
    Curve(String),
}
