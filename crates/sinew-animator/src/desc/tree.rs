use serde::{Deserialize, Serialize};

use super::is_default;

/// Blends clips and other trees by parameters, keeping them in phase.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeDesc {
    /// How parameters become weights.
    pub blend: TreeKind,
    /// The float parameter of a 1D tree, or the two of a 2D one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<OneOrTwo<String>>,
    /// What it blends.
    pub children: Vec<ChildDesc>,
    /// Where children lie that have no `at`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub positions: Positions,
    /// The span over which `positions = "even"` spreads the children; 0 to 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f32; 2]>,
    /// Scales each clip's time so that all travel at their average speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub homogeneous_speed: bool,
    /// For a direct tree: scales the weights down when they sum to more than 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub normalize: bool,
    /// Whose events fire, when a state plays this tree.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: TreeEvents,
}

/// How a tree turns parameters into weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TreeKind {
    /// Linearly between the two nearest children on a line.
    #[default]
    #[serde(rename = "1d")]
    Line,
    /// In a plane, with one child per direction and optionally one in the centre.
    SimpleDirectional,
    /// In a plane, by direction and speed, with any number of children per direction.
    FreeformDirectional,
    /// In a plane whose axes are unrelated quantities.
    FreeformCartesian,
    /// Each child's weight is a parameter of its own.
    Direct,
}

/// One child of a tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChildDesc {
    /// A clip or a tree. Left out, the child plays nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play: Option<String>,
    /// The parameter values at which it has full weight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<OneOrTwo<f32>>,
    /// In a direct tree, the float parameter that is its weight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<String>,
    /// Multiplies its playback rate; negative plays it backwards. 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Option<f32>,
    /// Shifts a loop's phase against the others; normalised.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycle_offset: f32,
    /// Swaps a humanoid's left and right, with no shift of phase.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
}

/// One value for a 1D tree, or a list of two for a 2D one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected one value for a 1D tree, or a list of two for a 2D one")]
#[non_exhaustive]
pub enum OneOrTwo<T> {
    /// For a line.
    One(T),
    /// For a plane: x, then y.
    Two([T; 2]),
}

/// How a tree places the children that have no `at`. All but the first two measure root motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Positions {
    /// It does not: each child needs `at`.
    #[default]
    Given,
    /// Evenly along the line.
    Even,
    /// By metres a second.
    Speed,
    /// By metres a second along X.
    VelocityX,
    /// By metres a second along Y.
    VelocityY,
    /// By metres a second along Z.
    VelocityZ,
    /// By degrees a second of turning to the left.
    TurnDegrees,
    /// By radians a second of turning to the left.
    TurnRadians,
    /// In a plane, by metres a second along X and along Z.
    VelocityXz,
    /// In a plane, by radians a second of turning to the left, and by metres a second.
    TurnAndSpeed,
}

/// Which of a tree's clips fire their events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TreeEvents {
    /// The heaviest, and of equals the first, so that a blend of walks has one step at a time.
    #[default]
    Heaviest,
    /// All that have any weight, as in Unity.
    All,
}
