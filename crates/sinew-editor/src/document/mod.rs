//! A controller's text, and everything that changes it. Nothing here knows of the interface.

mod edit;
mod outline;
pub mod place;

pub use edit::Edit;
pub use outline::{Link, Outline, Target};

/// The text, with undo and redo.
#[derive(Clone, Debug, Default)]
pub struct Document {
    text: String,
}

impl Document {
    /// A document with no history.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }

    /// As it stands.
    pub fn text(&self) -> &str {
        &self.text
    }
}
