//! A script as people write it. These types are the text format, key for key.

use serde::Deserialize;
use sinew_animator::desc::IndexMap;

use super::dressing::AttachDesc;
use super::goals::IkDesc;
use super::ground::GroundDesc;
use super::matching::MatchDesc;
use crate::ImportSettings;

/// What a game would do to an animator, and what should come of it.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ScriptDesc {
    /// The version of this format: 1.
    #[expect(dead_code, reason = "it is checked before the rest is read")]
    pub format: Option<u32>,
    /// Slots for garments and props, besides the one that each of the model's meshes has.
    #[serde(default)]
    pub slots: Vec<String>,
    /// How to read the files of garments and props, by path.
    #[serde(default)]
    pub import: IndexMap<String, ImportSettings>,
    /// What stands on the floor, for pictures and for `place_feet`.
    #[serde(default)]
    pub ground: Vec<GroundDesc>,
    /// In any order. Those with the same time apply as listed.
    pub steps: Vec<StepDesc>,
}

/// What happens at one time. Its `expect` is checked first.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct StepDesc {
    /// Seconds. The step applies just before the first update that starts at or after this.
    pub at: f64,
    /// What must hold, or the run fails.
    pub expect: Option<ExpectDesc>,
    /// New values by parameter. For a trigger, true sets it and false clears it.
    #[serde(default)]
    pub set: IndexMap<String, Scalar>,
    /// Slots to return to how they began: showing the model's own mesh, or empty.
    #[serde(default)]
    pub take_off: Vec<String>,
    /// Garments by slot: `file#Mesh`, or `file` for all its meshes.
    #[serde(default)]
    pub wear: IndexMap<String, String>,
    /// Props by slot.
    #[serde(default)]
    pub attach: IndexMap<String, AttachDesc>,
    /// Slots to stop drawing.
    #[serde(default)]
    pub hide: Vec<String>,
    /// Slots to draw again.
    #[serde(default)]
    pub show: Vec<String>,
    /// A trigger to set.
    pub trigger: Option<String>,
    /// A state to switch to at once.
    pub play: Option<String>,
    /// A state to fade to, over `fade`.
    pub cross_fade: Option<String>,
    /// How long `cross_fade` takes, in seconds.
    pub fade: Option<f32>,
    /// The normalised time at which `play` or `cross_fade` starts its state.
    pub offset: Option<f32>,
    /// The layer that `play`, `cross_fade`, `weight`, `ik`, `match` and `expect` are about.
    pub layer: Option<String>,
    /// A new weight for `layer`.
    pub weight: Option<f32>,
    /// Goals for hands, feet and the gaze, and foot placement.
    pub ik: Option<IkDesc>,
    /// Ends any target match. The character keeps what has been added so far.
    #[serde(default)]
    pub interrupt_match: bool,
    /// Ends any target match, and takes the character to where that would have.
    #[serde(default)]
    pub complete_match: bool,
    /// A target to match, in the state that `layer` is in.
    #[serde(rename = "match")]
    pub target: Option<MatchDesc>,
}

impl StepDesc {
    /// Whether it speaks of places in the world.
    pub(super) fn is_placed(&self) -> bool {
        let expects_joints = self.expect.as_ref().is_some_and(|expect| !expect.joints.is_empty());
        self.ik.is_some() || self.target.is_some() || expects_joints
    }
}

/// What must hold.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectDesc {
    /// The layer that `state` and `next` are about.
    pub layer: Option<String>,
    /// The current state, which during a transition is its source.
    pub state: Option<String>,
    /// The destination of the running transition, or "" for none.
    pub next: Option<String>,
    /// Values by parameter; floats to within 0.001.
    #[serde(default)]
    pub parameters: IndexMap<String, Scalar>,
    /// Events that have fired since the last step that listed any, each at least as often as it
    /// is listed. An empty list means that none has.
    pub events: Option<Vec<String>>,
    /// Positions in the world by joint, to within 0.001.
    #[serde(default)]
    pub joints: IndexMap<String, [f32; 3]>,
}

/// A parameter's value.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number, true or false")]
pub(crate) enum Scalar {
    /// For a bool or a trigger.
    Bool(bool),
    /// For a float or an int.
    Number(f64),
}
