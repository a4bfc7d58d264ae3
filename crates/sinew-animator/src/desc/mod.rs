//! A controller as people write it: plain data, with names for references and no rig.
//!
//! These types are the text format, key for key. A [`Binder`](crate::Binder) checks one and binds
//! it to a model. Times are in seconds unless they are called normalised, where 1 is one loop.
//!
//! The format will gain keys, so these types cannot be written as literals. Start from `new` or
//! `default`, and either assign to the fields or chain the methods that are named after them.
//! A method in the singular, such as `state`, adds one entry to a list or a table.
//!
//! ```
//! use sinew_animator::Binder;
//! use sinew_animator::desc::*;
//! # use sinew_pose::{Joint, Model, RawClip, Rig, Transform};
//! # let mut model = Model::new(Rig::new(vec![Joint::new("Root", None, Transform::IDENTITY)])?);
//! # model.clips = vec![RawClip::new("Idle", 1.0), RawClip::new("Jump", 1.0)];
//!
//! let up = TransitionDesc::new("Jump").when("jump").fade(0.1);
//! let down = TransitionDesc::new("Idle").exit_time(0.9).fade(0.2);
//! let base = LayerDesc::new("Base")
//!     .state("Idle", StateDesc::new("idle").transition(up))
//!     .state("Jump", StateDesc::new("Jump").transition(down));
//! let desc = ControllerDesc::default()
//!     .parameter("jump", ParameterKind::Trigger)
//!     .clip("idle", ClipDesc::new("#Idle").looping(true))
//!     .layer(base);
//! let controller = Binder::new(&model).bind(&desc)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod build;
mod clip;
mod layer;
pub(crate) mod names;
mod tree;

/// The tables of a description, which keep their order. This type is part of Sinew's API, so use it
/// from here: you need no `indexmap` of your own.
pub use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
pub use sinew_pose::Extrapolation;

pub use body::*;
pub use clip::*;
pub use layer::*;
pub use tree::*;

/// The version of the format that this release writes.
pub const FORMAT: u32 = 1;

/// Parameters, clips, blend trees and layers of states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ControllerDesc {
    /// The version of this format: 1.
    pub format: u32,
    /// Another controller file to override: this one takes its logic, and replaces its model and
    /// those of its clips that are named here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<String>,
    /// The character's file. Its clips can be played by their own names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Option<String>,
    /// The joint whose travel moves the character, or `@body` for a humanoid's centre of mass and
    /// facing. Without one, clips play as authored.
    #[serde(default, skip_serializing_if = "is_default")]
    pub root_motion: Option<String>,
    /// Whether root motion should move the character (true, if left out). Steps report it either
    /// way: this is for whatever applies it, such as `sinew run`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub apply_root_motion: Option<bool>,
    /// For retargeted clips that do not say: whether planted feet are kept planted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foot_correction: Option<bool>,
    /// Corrections to the humanoid bones of the model and the clip files, by path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub avatars: IndexMap<String, AvatarDesc>,
    /// For states that do not say: whether what a state does not animate returns to its default
    /// (true, if left out) or keeps its last value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write_defaults: Option<bool>,
    /// Settings for reading the model and clip files, by path. The loader uses them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub import: IndexMap<String, IndexMap<String, Value>>,
    /// The codes of warnings to leave out, wherever they arise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow: Vec<String>,
    /// What the game sets, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: IndexMap<String, ParameterDesc>,
    /// The value of each named curve where no clip animates it; 0 for those left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curves: IndexMap<String, f32>,
    /// Clips by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clips: IndexMap<String, ClipDesc>,
    /// Blend trees by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trees: IndexMap<String, TreeDesc>,
    /// State machines, applied bottom first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layers: Vec<LayerDesc>,
}

impl Default for ControllerDesc {
    /// An empty one, in the current [`FORMAT`].
    fn default() -> Self {
        Self {
            format: FORMAT,
            base: None,
            model: None,
            root_motion: None,
            apply_root_motion: None,
            foot_correction: None,
            avatars: IndexMap::new(),
            write_defaults: None,
            import: IndexMap::new(),
            allow: Vec::new(),
            parameters: IndexMap::new(),
            curves: IndexMap::new(),
            clips: IndexMap::new(),
            trees: IndexMap::new(),
            layers: Vec::new(),
        }
    }
}

/// A parameter's default, which gives its type, or a table with more to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a number, true, false, the string `trigger`, or a table with `type` and any of `default`, `damp` and `expires`"
)]
#[non_exhaustive]
pub enum ParameterDesc {
    /// A bool.
    Bool(bool),
    /// An int, or a float if the controller uses it as one.
    Int(i32),
    /// A float.
    Float(f32),
    /// A type alone, such as `"trigger"`.
    Kind(ParameterKind),
    /// A type with options.
    Table(ParameterTable),
}

/// The long form of a parameter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ParameterTable {
    /// What it holds.
    #[serde(rename = "type")]
    pub kind: ParameterKind,
    /// Its value at the start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Value>,
    /// For a float: it follows what the game sets with this time constant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damp: Option<f32>,
    /// For a trigger: it clears itself if no transition has used it within this time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires: Option<f32>,
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParameterKind {
    /// A number.
    #[default]
    Float,
    /// A whole number.
    Int,
    /// True or false.
    Bool,
    /// A flag that the transition which uses it clears.
    Trigger,
}

/// A value whose type the file shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a number, a string, true, false, or a list or table of those"
)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// A string.
    Text(String),
    /// A list.
    List(Vec<Value>),
    /// A table.
    Table(IndexMap<String, Value>),
}

/// Joints, each with everything below it. The nearest listed joint above decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a list of joints, a table from joints to weights, or a table with `parts`"
)]
#[non_exhaustive]
pub enum MaskDesc {
    /// These pass in full.
    Joints(Vec<String>),
    /// These pass by a weight from 0 to 1.
    Weights(IndexMap<String, f32>),
    /// Parts of a humanoid pass.
    Parts(PartsDesc),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl std::fmt::Display for ParameterKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Bool => "bool",
            Self::Trigger => "trigger",
        })
    }
}
