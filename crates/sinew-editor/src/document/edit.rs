//! Changes to a document, as values.

use serde::Serialize;
use sinew::animator::Location;
use toml::Value;

use super::Target;

/// One change. The first four know only TOML; the rest know the format, and keep references whole.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Edit {
    /// Gives the key `at` this value, adding it and the tables around it if need be.
    Set { at: Location, value: Value },
    /// Removes a key or a list's item, if it is there. What held it stays, though it may be empty.
    Remove { at: Location },
    /// Adds an item to a list, which need not exist, so that it comes to be at `at`. An index past
    /// the end means the end.
    Insert { at: Location, value: Value },
    /// Moves a list's item, so that its index becomes `to`.
    Move { at: Location, to: usize },
    /// Adds a state, machine, parameter, clip or tree at `at`, with a number after its name if that
    /// is taken; or inserts a layer. The workspace selects it.
    Add { at: Location, value: Value },
    /// Renames any key, or a layer, and all that refers to it.
    Rename { at: Location, name: String },
    /// Removes these, with the transitions that lead to them and the keys that name them.
    Delete { all: Vec<Location> },
    /// Adds a transition or a branch to the end of `list`, which is a state's `transitions`, a
    /// layer's `any_state`, or an `entry` or `exit`. The workspace selects it.
    Connect { list: Location, to: Target },
    /// Points the transition, the branch or the `start` key at `at` somewhere else.
    Retarget { at: Location, to: Target },
    /// Moves a state or a machine into another machine of its layer, or to the layer's top.
    Reparent { at: Location, machine: Location },
    /// All of these in turn, or none if one fails.
    All(Vec<Edit>),
}

impl Edit {
    /// [`Set`](Self::Set), or for `None`, [`Remove`](Self::Remove).
    pub fn set(at: Location, value: impl Serialize) -> Self {
        match Value::try_from(value) {
            Ok(value) => Self::Set { at, value },
            Err(_) => Self::Remove { at },
        }
    }

    /// [`Insert`](Self::Insert) at the end of `list`.
    pub fn push(list: &Location, item: impl Serialize) -> Self {
        Self::given(item, |value| Self::Insert { at: list.at(usize::MAX), value })
    }

    /// [`Add`](Self::Add), from a part of a description.
    pub fn add(at: Location, thing: impl Serialize) -> Self {
        Self::given(thing, |value| Self::Add { at, value })
    }

    /// Where it makes its changes, apart from those that follow references.
    pub(crate) fn places(&self) -> Vec<&Location> {
        match self {
            Self::Set { at, .. }
            | Self::Remove { at }
            | Self::Insert { at, .. }
            | Self::Move { at, .. }
            | Self::Add { at, .. }
            | Self::Rename { at, .. }
            | Self::Connect { list: at, .. }
            | Self::Retarget { at, .. }
            | Self::Reparent { at, .. } => vec![at],
            Self::Delete { all } => all.iter().collect(),
            Self::All(edits) => edits.iter().flat_map(Self::places).collect(),
        }
    }

    fn given(value: impl Serialize, edit: impl FnOnce(Value) -> Self) -> Self {
        Value::try_from(value).map_or(Self::All(Vec::new()), edit)
    }

    /// The least that turns `old`, which is the part of the description at `at`, into `new`. So a
    /// panel can copy a part, let widgets change the copy, and leave the file's other keys alone.
    pub fn change<T: Serialize>(at: &Location, old: &T, new: &T) -> Self {
        let mut edits = Vec::new();
        let [old, new] = [old, new].map(|value| Value::try_from(value).ok());
        differences(at, old.as_ref(), new.as_ref(), &mut edits);
        Self::All(edits)
    }
}

/// Adds the edits that turn `old` into `new`.
pub(super) fn differences(
    at: &Location,
    old: Option<&Value>,
    new: Option<&Value>,
    edits: &mut Vec<Edit>,
) {
    match (old, new) {
        _ if old == new => {}
        (Some(Value::Table(old)), Some(Value::Table(new))) => {
            // Adding comes first, so that a table is never empty in between.
            for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
                differences(&at.at(key), old.get(key), new.get(key), edits);
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            let same = |(old, new): &(&Value, &Value)| old == new;
            let front = old.iter().zip(new).take_while(same).count();
            let (old, new) = (&old[front..], &new[front..]);
            let back = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
            let (old, new) = (&old[..old.len() - back], &new[..new.len() - back]);
            for (index, value) in new.iter().enumerate() {
                let at = at.at(front + index);
                match old.get(index) {
                    Some(old) => differences(&at, Some(old), Some(value), edits),
                    None => edits.push(Edit::Insert { at, value: value.clone() }),
                }
            }
            let gone = (new.len()..old.len()).rev();
            edits.extend(gone.map(|index| Edit::Remove { at: at.at(front + index) }));
        }
        (_, Some(value)) => edits.push(Edit::Set { at: at.clone(), value: value.clone() }),
        (_, None) => edits.push(Edit::Remove { at: at.clone() }),
    }
}
