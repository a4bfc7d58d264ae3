//! A controller's text, and everything that changes it. Nothing here knows of the interface.

mod draft;
mod edit;
mod history;
mod outcome;
mod outline;
pub mod place;
mod references;
mod rename;
mod text;

use std::sync::Arc;

use sinew::Report;
use sinew::animator::desc::ControllerDesc;

use self::draft::Draft;
pub(crate) use self::draft::numbered;
pub use self::edit::Edit;
use self::history::History;
pub use self::outcome::{Outcome, Refusal};
pub use self::outline::{Link, Outline, Target};
pub use self::references::{Names, Reference, references};

/// The text, what it says, and undo and redo.
#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    desc: Result<Arc<ControllerDesc>, Report>,
    history: History,
}

impl Document {
    /// A document with no history. The text may have errors.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { desc: parse(&text), text, history: History::default() }
    }

    /// As it stands.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its own keys, without any base's; or what stops them being read. Names are not checked.
    pub fn desc(&self) -> Result<&Arc<ControllerDesc>, &Report> {
        self.desc.as_ref()
    }

    /// Makes all of `edit`, or else none. Edits are one step to undo until [`seal`](Self::seal).
    pub fn apply(&mut self, edit: &Edit) -> Result<Outcome, Refusal> {
        let Ok(desc) = &self.desc else {
            return Err(Refusal(
                "the file cannot be read; mend it in a text editor, or undo".into(),
            ));
        };
        let mut draft = Draft::new(&self.text, desc.clone());
        draft.apply(edit)?;
        self.desc = Ok(draft.desc()?);
        let text = draft.text.as_str();
        if text != self.text {
            self.history.open(&self.text);
            text.clone_into(&mut self.text);
        }
        Ok(draft.outcome)
    }

    /// Ends the step that edits are joining.
    pub fn seal(&mut self) {
        self.history.close(&self.text);
    }

    /// Takes the text of `other`, as a step of its own.
    pub fn replace(&mut self, other: Self) {
        self.seal();
        self.history.open(&self.text);
        (self.text, self.desc) = (other.text, other.desc);
        self.seal();
    }

    /// Whether there is a step to take back.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether a step has been taken back, and nothing done since.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Takes back a step, if there is one.
    pub fn undo(&mut self) {
        if self.history.undo(&mut self.text) {
            self.desc = parse(&self.text);
        }
    }

    /// Makes again the last step that was taken back, if there is one.
    pub fn redo(&mut self) {
        if self.history.redo(&mut self.text) {
            self.desc = parse(&self.text);
        }
    }
}

fn parse(text: &str) -> Result<Arc<ControllerDesc>, Report> {
    sinew::assets::controller::parse(text.as_bytes(), "").map(Arc::new)
}
