//! The words in nodes and on edges, cut to fit and measured.

use glam::Vec2;

use super::{Node, NodeKind};
use crate::font::Font;

pub(super) const NAME_SIZE: f32 = 14.0;
pub(super) const SMALL_SIZE: f32 = 11.0;
pub(super) const LINE_HEIGHT: f32 = 14.0;
/// Between a label's text and its sides.
pub(super) const PADDING: f32 = 7.0;

const MAX_NAME_WIDTH: f32 = 280.0;
const MAX_LINE_WIDTH: f32 = 170.0;
const MAX_LINES: usize = 6;

/// What a node says.
pub(super) struct Heading {
    pub(super) name: String,
    pub(super) detail: String,
    pub(super) size: Vec2,
}

impl Heading {
    pub(super) fn new(node: &Node, font: &Font) -> Self {
        let name = font.fit(&node.label, NAME_SIZE, MAX_NAME_WIDTH);
        let detail = font.fit(&node.detail, SMALL_SIZE, MAX_NAME_WIDTH);
        let width = font.width(&name, NAME_SIZE).max(font.width(&detail, SMALL_SIZE));
        let least =
            if matches!(node.kind, NodeKind::State | NodeKind::Start) { 96.0 } else { 64.0 };
        let height = if detail.is_empty() { 34.0 } else { 48.0 };
        Self { name, detail, size: Vec2::new((width + 32.0).max(least).ceil(), height) }
    }
}

/// What an edge says.
pub(super) struct Label {
    pub(super) lines: Vec<String>,
    /// Names the end that the edge is not drawn to. Empty if it is drawn to both.
    pub(super) tag: String,
    pub(super) tag_width: f32,
    /// With the tag beside the lines. It has no width if there is nothing to say.
    pub(super) size: Vec2,
}

impl Label {
    pub(super) fn new(text: &str, tag: &str, font: &Font) -> Self {
        let padded = |text: &String| match font.width(text, SMALL_SIZE) {
            0.0 => 0.0,
            width => (width + 2.0 * PADDING).ceil(),
        };
        let lines = wrap(text, font);
        let tag = font.fit(tag, SMALL_SIZE, MAX_NAME_WIDTH);
        let tag_width = padded(&tag);
        let width = tag_width + lines.iter().map(padded).fold(0.0, f32::max);
        let height = if width > 0.0 { lines.len().max(1) as f32 * LINE_HEIGHT + 6.0 } else { 0.0 };
        Self { lines, tag, tag_width, size: Vec2::new(width, height) }
    }
}

/// Breaks at spaces and line breaks. The last line takes all that is left, and is cut to fit.
fn wrap(text: &str, font: &Font) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        for (index, word) in paragraph.split_whitespace().enumerate() {
            let fits = |line: &str| {
                index > 0 && font.width(&format!("{line} {word}"), SMALL_SIZE) <= MAX_LINE_WIDTH
            };
            let full = lines.len() == MAX_LINES;
            match lines.last_mut() {
                Some(line) if full || fits(line) => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
    }
    lines.iter().map(|line| font.fit(line, SMALL_SIZE, MAX_NAME_WIDTH)).collect()
}
