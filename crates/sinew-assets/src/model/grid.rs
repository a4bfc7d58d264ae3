use serde::{Deserialize, Serialize};

/// How to cut a plain image into sprites, row by row from the top left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Grid {
    /// Cells across; 1 if left out.
    pub columns: u32,
    /// Cells down; 1 if left out.
    pub rows: u32,
    /// How many cells are used, if not all.
    pub count: Option<u32>,
    /// Frames a second; left out, the `frame_rate` setting, or else 12.
    pub speed: Option<f32>,
    /// Pixels between cells.
    pub padding: u32,
    /// Pixels between the outer cells and the image's edges.
    pub margin: u32,
    /// Without any, one clip that is named after the file plays every cell.
    pub clips: Vec<GridClip>,
}

/// A run of a grid's cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GridClip {
    /// What it is played by.
    pub name: String,
    /// Its first and last cell, from 0. It runs backwards if the last is the lower.
    pub frames: [u32; 2],
    /// Frames a second, in place of the grid's.
    #[serde(default)]
    pub speed: Option<f32>,
    /// Whether it comes back again.
    #[serde(default)]
    pub ping_pong: bool,
}

impl Grid {
    /// A grid that uses every cell, with nothing between them.
    pub fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, count: None, speed: None, padding: 0, margin: 0, clips: Vec::new() }
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::new(1, 1)
    }
}

impl GridClip {
    /// A clip from the first of `frames` to the second, at the grid's speed.
    pub fn new(name: impl Into<String>, frames: [u32; 2]) -> Self {
        Self { name: name.into(), frames, speed: None, ping_pong: false }
    }
}
