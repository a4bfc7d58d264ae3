//! What the game implements, and what its states are handed.

use std::fmt::Debug;

use sinew_pose::UnknownName;

use super::Error;
use crate::{Animator, Event};

/// What names a state: usually a plain enum, or a `&'static str`.
pub trait Key: Copy + PartialEq + Debug {}

impl<K: Copy + PartialEq + Debug> Key for K {}

/// What a state's hooks return, so that `?` works on any error.
pub type Outcome = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// One state of a [`StateMachine`](super::StateMachine) with keys `K` and context `C`.
///
/// Every character shares it, so it holds settings and handles. What changes goes in the context.
#[allow(unused_variables)]
pub trait State<K, C: ?Sized>: Send + Sync {
    /// Called once as the state begins, before its first `update`.
    fn enter(&self, context: &mut C, tick: &mut Tick<'_, K>) -> Outcome {
        Ok(())
    }

    /// Called once in each of the machine's updates.
    fn update(&self, context: &mut C, tick: &mut Tick<'_, K>) -> Outcome {
        Ok(())
    }

    /// Called once as the state ends, before the next one's `enter`.
    fn exit(&self, context: &mut C, tick: &mut Tick<'_, K>) -> Outcome {
        Ok(())
    }
}

/// What a [`State`] has at hand besides its context.
#[derive(Debug)]
pub struct Tick<'a, K> {
    /// The character's animator, to read its states and to set its parameters.
    pub animator: &'a mut Animator,
    /// The events of the animator's last `advance`.
    pub events: &'a [Event],
    /// The seconds that this update covers.
    pub dt: f32,
    pub(super) keys: &'a [K],
    pub(super) progress: &'a mut Progress,
}

impl<'a, K: Key> Tick<'a, K> {
    /// Asks to change to another state, or to restart this one, as soon as this hook returns.
    /// Of several requests the last wins. An unknown key is refused, and so is any in `exit`.
    pub fn request(&mut self, key: K) -> Result<(), Error> {
        if self.progress.phase == Phase::Leaving {
            return Err(Error::RequestInExit(name(self.keys[self.progress.current])));
        }
        self.progress.request = Some(find(self.keys, key)?);
        Ok(())
    }

    /// The seconds since the state was entered: 0 in `enter`, and in `update` with `dt` included.
    pub fn time_in_state(&self) -> f64 {
        self.progress.seconds
    }

    /// The state before this one, if there was any.
    pub fn previous(&self) -> Option<K> {
        self.progress.previous.map(|index| self.keys[index])
    }

    /// The first of the events that has this name.
    pub fn event(&self, name: &str) -> Option<&'a Event> {
        self.events.iter().find(|event| event.name() == name)
    }
}

/// All of a machine that changes. States go by their index.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub phase: Phase,
    pub current: usize,
    pub previous: Option<usize>,
    pub request: Option<usize>,
    pub seconds: f64,
}

/// Where the machine stands with its current state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Phase {
    #[default]
    Outside,
    Inside,
    Leaving,
}

pub(super) fn find<K: Key>(keys: &[K], key: K) -> Result<usize, UnknownName> {
    let unknown = || UnknownName::new("state", &name(key), keys.iter().copied().map(name));
    keys.iter().position(|&known| known == key).ok_or_else(unknown)
}

/// A key as messages show it.
pub(super) fn name(key: impl Key) -> String {
    format!("{key:?}").trim_matches('"').to_owned()
}
