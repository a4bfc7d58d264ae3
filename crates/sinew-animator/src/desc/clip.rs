use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sinew_pose::Extrapolation;

use super::{MaskDesc, RootDesc, Value, is_default};

/// Where a clip comes from, and what is added to it. Times count from the start of the cut.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipDesc {
    /// `file#clip`; `#clip` for one of the model's own; or `file` alone if it has one clip.
    /// Without it the clip moves nothing, and only carries events and curves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<String>,
    /// The length of a clip that has no `from`. Left out, it ends with its last key or event.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<f32>,
    /// The first and last frame to cut, at the source's frame rate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frames: Option<[f32; 2]>,
    /// The start and end to cut, in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f32; 2]>,
    /// How a clip from another file finds the model's joints.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rig: RigMatch,
    /// When retargeted: whether planted feet are kept planted. Left out, as the controller says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foot_correction: Option<bool>,
    /// When retargeted: whether it poses every bone (true, if left out), or only the body parts
    /// that it has tracks in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole_pose: Option<bool>,
    /// Swaps a humanoid's left and right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// How it moves the character.
    #[serde(default, skip_serializing_if = "is_default")]
    pub root: RootDesc,
    /// Whether it repeats.
    #[serde(rename = "loop")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub looping: bool,
    /// Spreads the difference between its ends over the whole clip, so that they meet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loop_pose: bool,
    /// Shifts a loop's phase; normalised.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycle_offset: f32,
    /// Strips the tracks of joints outside this mask.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mask: Option<MaskDesc>,
    /// The pose that additive layers subtract from it. Left out, that is its first frame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub additive: Option<ReferenceDesc>,
    /// How far compression may move a point near a joint, in the model's units.
    /// Left out, it is 0.1 mm on a human-sized model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_error: Option<f32>,
    /// Moments that the game is told of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<EventDesc>,
    /// Stretches whose beginning and end the game is told of, and which transitions can require.
    #[serde(default, skip_serializing_if = "is_default")]
    pub windows: Vec<WindowDesc>,
    /// Moments, such as footfalls, that loops in one tree pass together.
    #[serde(default, skip_serializing_if = "is_default")]
    pub markers: Vec<MarkerDesc>,
    /// Numbers over time. One named like a float parameter drives it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curves: IndexMap<String, CurveDesc>,
    /// Sprites from any sheets, by the target that shows them. Each list is in order of time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sprites: IndexMap<String, Vec<SpriteKeyDesc>>,
}

/// A sprite, which shows until the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SpriteKeyDesc {
    /// Seconds into the clip.
    pub at: f32,
    /// `sheet#frame`, or `#frame` for one of the model's own.
    pub show: String,
}

/// How a clip made for one rig is put on another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RigMatch {
    /// As `humanoid` between humanoids whose rest poses differ, and otherwise as `generic`.
    #[default]
    Auto,
    /// By joint name or path, ignoring namespaces.
    Generic,
    /// By retargeting.
    Humanoid,
}

/// A pose in a clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReferenceDesc {
    /// The clip; left out, the one being described.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clip: Option<String>,
    /// Seconds into it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: f32,
}

/// A moment in a clip, with what to tell the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EventDesc {
    /// What the game knows it by.
    pub name: String,
    /// Seconds into the clip.
    pub at: f32,
    /// A string to carry. A number here is the same as `float` or `int`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<Value>,
    /// A number to carry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub float: Option<f32>,
    /// A whole number to carry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub int: Option<i32>,
    /// A reference to one of the game's assets, which Sinew passes on unread.
    #[serde(default, skip_serializing_if = "is_default")]
    pub asset: Option<String>,
}

/// A stretch of a clip, such as the frames on which an attack hits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct WindowDesc {
    /// What the game and transitions know it by.
    pub name: String,
    /// Seconds into the clip at which it opens.
    pub from: f32,
    /// Seconds into the clip at which it closes.
    pub to: f32,
}

/// A named moment of a loop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MarkerDesc {
    /// The same in every clip that has this moment, such as `left`.
    pub name: String,
    /// Seconds into the clip.
    pub at: f32,
}

/// A number over time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CurveDesc {
    /// The keys, in order of time.
    pub keys: Vec<KeyDesc>,
    /// What the slopes are where a key gives none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: CurveShape,
    /// What it does before its first key.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "ExtrapolationSchema"))]
    pub before: Extrapolation,
    /// What it does after its last key.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "ExtrapolationSchema"))]
    pub after: Extrapolation,
    /// Whether key times are normalised, so that the curve stretches with the clip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub normalized: bool,
}

/// A key of a curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KeyDesc {
    /// Seconds into the clip.
    pub at: f32,
    /// The curve's value there.
    pub value: f32,
    /// The arriving and leaving slope, per second. `inf` holds the earlier key of that segment,
    /// and `-inf` the later one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slopes: Option<[f32; 2]>,
    /// How far each slope's handle reaches into its segment, from 0 to 1; a third if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weights: Option<[f32; 2]>,
}

/// How a curve joins keys that give no slopes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CurveShape {
    /// With straight lines.
    #[default]
    Linear,
    /// Easing out of each key and into the next.
    Smooth,
    /// By holding each key until the next.
    Step,
}

/// What a curve does outside its keys.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(rename = "Extrapolation", rename_all = "snake_case")]
#[expect(dead_code, reason = "it only describes `Extrapolation` to the schema")]
enum ExtrapolationSchema {
    /// Holds the nearest key.
    Clamp,
    /// Repeats.
    Loop,
    /// Repeats, alternately backwards and forwards.
    PingPong,
}
