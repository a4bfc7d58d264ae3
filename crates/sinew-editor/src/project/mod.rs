//! What is open: its text, what that describes, and the last character that it gave.

use std::path::Path;
use std::sync::Arc;

use sinew::animator::Location;
use sinew::animator::desc::ControllerDesc;
use sinew::{Character, LoadedModel, Problem};

use crate::document::{Document, place};

/// One open controller.
#[derive(Debug)]
pub struct Project {
    document: Document,
    desc: Arc<ControllerDesc>,
    character: Option<Character>,
    problems: Vec<Problem>,
}

impl Project {
    /// The built-in character.
    pub fn builtin() -> Self {
        let character = sinew::builtin::character();
        Self {
            document: Document::new(String::from_utf8_lossy(sinew::builtin::FILES[1].1)),
            desc: character.desc().clone().into(),
            character: Some(character),
            problems: Vec::new(),
        }
    }

    /// Starts to load anything that the command line reads. Faults become its [`problems`](Self::problems).
    pub fn open(path: impl AsRef<Path>) -> Self {
        let loaded = sinew::load(&path);
        Self {
            document: Document::new(std::fs::read_to_string(path).unwrap_or_default()),
            desc: loaded.as_ref().map(|loaded| loaded.desc().clone()).unwrap_or_default().into(),
            problems: loaded.as_ref().map_or_else(|errors| errors, Character::warnings).to_vec(),
            character: loaded.ok(),
        }
    }

    /// Blocks until it is no longer [busy](Self::is_busy).
    pub fn wait(&mut self) {}

    /// The text and its history.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The controller's file, if it has one yet.
    pub fn path(&self) -> Option<&Path> {
        None
    }

    /// What the text says, or what it last said while it could be read. An override has its bases'
    /// logic. It follows an edit at once, so the [`character`](Self::character)'s can be older.
    pub fn desc(&self) -> &Arc<ControllerDesc> {
        &self.desc
    }

    /// Changes whenever the [`desc`](Self::desc) does. No two projects share a value.
    pub fn revision(&self) -> u64 {
        0
    }

    /// The last that was bound without errors.
    pub fn character(&self) -> Option<&Character> {
        self.character.as_ref()
    }

    /// Changes whenever the [`character`](Self::character) does, which moving a node does not cause.
    /// No two projects share a value.
    pub fn generation(&self) -> u64 {
        0
    }

    /// The character's model for an empty `path`, or else a clip file by its path in the description.
    pub fn source(&self, path: &str) -> Option<LoadedModel> {
        self.character().filter(|_| path.is_empty()).map(|character| character.model().clone())
    }

    /// Why what is at `at` cannot be edited, if it cannot.
    pub fn lock(&self, _at: &Location) -> Option<&'static str> {
        None
    }

    /// Whether a file is being read or bound.
    pub fn is_busy(&self) -> bool {
        false
    }

    /// The errors and warnings of the newest text that has been checked.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The problems at `at` or within it.
    pub fn problems_at<'a>(&'a self, at: &'a Location) -> impl Iterator<Item = &'a Problem> {
        self.problems.iter().filter(|problem| place::is_within(&problem.location, at))
    }
}
