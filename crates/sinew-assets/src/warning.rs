use std::fmt;

use crate::Place;

/// What kind of repair or omission a [`Warning`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// A clip's first key is later than 0, so a loop would pause.
    LateStart,
    /// Vertices of a skinned mesh had no weights.
    UnweightedVertices,
    /// A texture could not be read.
    MissingTexture,
    /// A skin asks for dual quaternions, and Sinew skins linearly.
    DualQuaternion,
    /// The file breaks its format's rules in a way that has one sensible reading.
    Repaired,
    /// Something that Sinew has no use for was left out.
    LeftOut,
}

/// Something that was repaired or left out. Shown as `file: place: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What to match on.
    pub kind: WarningKind,
    /// The file that it concerns.
    pub file: String,
    /// Where in it.
    pub place: Place,
    /// What happened, and what can be done about it.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.write_prefix(&self.file, f)?;
        f.write_str(&self.message)
    }
}

/// Gathers a file's warnings. An exporter's habit shows in every clip or mesh, so only the first
/// few of each kind are kept, and the rest counted.
#[derive(Default)]
pub(crate) struct Warnings(Vec<(Warning, usize)>);

impl Warnings {
    const KEPT_PER_KIND: usize = 3;

    pub(crate) fn push(&mut self, warning: Warning) {
        let mut alike = self.0.iter_mut().filter(|(kept, _)| kept.kind == warning.kind);
        match alike.nth(Self::KEPT_PER_KIND - 1) {
            Some((_, more)) => *more += 1,
            None => self.0.push((warning, 0)),
        }
    }

    pub(crate) fn finish(self) -> Vec<Warning> {
        let counted = |(mut warning, more): (Warning, usize)| {
            if more > 0 {
                warning.message += &format!(" (and {more} more like this)");
            }
            warning
        };
        self.0.into_iter().map(counted).collect()
    }
}
