//! What comes of an edit.

use sinew::animator::{Key, Location};

use super::place;

/// Why an edit was not made, as `what is wrong; what to do`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    pub(super) fn no_place(at: &Location) -> Self {
        Self(format!("this file has no place for `{at}`"))
    }
}

/// What an edit made and moved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The last thing that was added or connected.
    pub created: Option<Location>,
    pub(super) shifts: Vec<Shift>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shift {
    Inserted(Location),
    Removed(Location),
    Moved { from: Location, to: Location },
}

impl Outcome {
    /// Where that which was at `at` is now, unless it is gone.
    pub fn follow(&self, at: &Location) -> Option<Location> {
        self.shifts.iter().try_fold(at.clone(), |at, shift| shift.follow(at))
    }
}

impl Shift {
    pub(super) fn follow(&self, at: Location) -> Option<Location> {
        match self {
            Self::Inserted(item) => Some(renumber(at, item, 1)),
            Self::Removed(gone) => (!place::is_within(&at, gone)).then(|| renumber(at, gone, -1)),
            Self::Moved { from, to } => Some(match at.0.strip_prefix(&from.0[..]) {
                Some(rest) => Location([&to.0[..], rest].concat()),
                None => renumber(renumber(at, from, -1), to, 1),
            }),
        }
    }
}

/// Shifts `at` if it lies in `item` or in a later item of the same list.
fn renumber(mut at: Location, item: &Location, by: isize) -> Location {
    if let Some((Key::Index(first), list)) = item.0.split_last()
        && at.0.starts_with(list)
        && let Some(Key::Index(index)) = at.0.get_mut(list.len())
        && *index >= *first
    {
        *index = index.saturating_add_signed(by);
    }
    at
}
