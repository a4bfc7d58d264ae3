use serde::{Deserialize, Serialize};

use crate::Limits;

/// How to read a model. Start from the default, and set the fields that you need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ImportSettings {
    /// Whether to read meshes and their materials; a server needs neither. On by default.
    pub meshes: bool,
    /// Lets a model name files outside its own folder. Only code can set this, never a file.
    #[serde(skip)]
    pub allow_outside_paths: bool,
    /// The most that a file may ask for. Only code can set these, never a file.
    #[serde(skip)]
    pub limits: Limits,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self { meshes: true, allow_outside_paths: false, limits: Limits::default() }
    }
}
