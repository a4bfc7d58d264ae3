use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{MaskDesc, Value, is_default};

/// A state machine, and how its pose joins the layers below.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LayerDesc {
    /// Unique among the layers.
    pub name: String,
    /// Its weight at the start; 1 if left out. The first layer's is always 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<f32>,
    /// Whether it replaces the layers below or adds to them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: LayerBlend,
    /// The joints that it reaches; all if left out. Morph weights and curves always pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mask: Option<MaskDesc>,
    /// Another layer whose states and transitions this one shares. Its own `states`, keyed by
    /// path, then give only `play` and `behaviours`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sync: Option<String>,
    /// Lets a synced layer's clips pull each state's duration towards their own, by its weight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sync_timing: bool,
    /// Gives it a set of IK goals for a humanoid, which are solved once all layers are blended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ik_pass: bool,
    /// The state or machine that it starts in; its first if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<String>,
    /// Branches tried before `start` when the layer is re-entered through Exit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Vec<BranchDesc>,
    /// Transitions that can start from every state, and are tried first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_state: Vec<TransitionDesc>,
    /// Game code to call for every state in the layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviours: Vec<BehaviourDesc>,
    /// States by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: IndexMap<String, StateDesc>,
    /// Sub-state machines by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub machines: IndexMap<String, MachineDesc>,
}

/// How a layer joins those below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LayerBlend {
    /// It replaces what its clips animate.
    #[default]
    Override,
    /// It adds its clips' differences from their reference poses.
    Additive,
}

/// A group of states with an Entry and an Exit. A state inside is `Machine/State`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MachineDesc {
    /// Where Entry leads when no branch holds; its first state if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<String>,
    /// Branches tried, in order, on entering the machine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Vec<BranchDesc>,
    /// Branches tried, in order, on leaving through Exit. If none holds, the parent is re-entered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit: Vec<BranchDesc>,
    /// Game code to call for every state inside, and on passing Entry and Exit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviours: Vec<BehaviourDesc>,
    /// Where an editor draws it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<[f32; 2]>,
    /// States by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: IndexMap<String, StateDesc>,
    /// Machines within this one, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub machines: IndexMap<String, MachineDesc>,
}

/// What a layer can be doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StateDesc {
    /// A clip or a tree. Left out, the state is empty and lasts 1 s.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play: Option<String>,
    /// Multiplies its playback rate; negative plays from the end. 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Option<f32>,
    /// A float parameter that multiplies `speed`; negative runs time backwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed_by: Option<String>,
    /// A float parameter that gives the normalised time to show, with no root motion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_by: Option<String>,
    /// Shifts the phase of its loops; normalised.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycle_offset: f32,
    /// A float parameter that is added to `cycle_offset`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycle_offset_by: Option<String>,
    /// Swaps a humanoid's left and right, and shifts loops by half a cycle so that the feet stay
    /// in step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// A bool parameter that turns `mirror` the other way while it is true.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror_by: Option<String>,
    /// Bends a humanoid's legs to keep its feet where the clips have them, however they blend.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foot_ik: bool,
    /// A label for the game, which states may share.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: Option<String>,
    /// Whether what it does not animate returns to its default, or keeps its last value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write_defaults: Option<bool>,
    /// Game code to call on entering, updating and leaving it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviours: Vec<BehaviourDesc>,
    /// Where an editor draws it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<[f32; 2]>,
    /// The codes of warnings to leave out for it and its transitions, such as `dead-end`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow: Vec<String>,
    /// The ways out; the first that holds is taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transitions: Vec<TransitionDesc>,
}

/// A way from one state to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TransitionDesc {
    /// A state, a machine or `Exit`. Names are looked for nearby first; paths use `/`, and one that
    /// starts with `/` counts from the top of the layer.
    pub to: String,
    /// A condition on parameters, with `and`, `or`, `not`, brackets and comparisons.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<String>,
    /// It starts only in the update that crosses this normalised time: in every loop if that is
    /// at most 1, and otherwise once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit_time: Option<f32>,
    /// It starts only while the source's clip is inside a window of this name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub window: Option<String>,
    /// How long the blend takes, in seconds. With no fade the switch is instant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade: Option<f32>,
    /// How long the blend takes, as a fraction of the source's duration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_normalized: Option<f32>,
    /// Switches at once, and hides the switch by letting the old motion die away over the fade.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inertial: bool,
    /// The normalised time at which the destination starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Starts the destination in step with the source, by markers if both have them, and keeps it so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sync: bool,
    /// Whose transitions may interrupt it, besides those from Any State.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupted_by: Interruption,
    /// Whether only transitions listed before it may interrupt it; true if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ordered: Option<bool>,
    /// From Any State: whether it may restart the state it leads to; true if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to_self: Option<bool>,
    /// Disables the others in its list that are not solo.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solo: bool,
    /// Disables it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mute: bool,
}

/// Whose transitions may interrupt a running one, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Interruption {
    /// Nobody's.
    #[default]
    None,
    /// The source state's.
    Source,
    /// The destination state's.
    Destination,
    /// The source's, then the destination's.
    SourceThenDestination,
    /// The destination's, then the source's.
    DestinationThenSource,
}

/// A leg through Entry or Exit, which takes no time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BranchDesc {
    /// A state, a machine or `Exit`.
    pub to: String,
    /// A condition on parameters. Left out, the branch is always taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<String>,
}

/// Game code, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BehaviourDesc {
    /// What the game knows it by.
    pub name: String,
    /// Settings, which Sinew passes on unread.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: IndexMap<String, Value>,
}
