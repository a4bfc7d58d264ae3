//! One layer's states, machines and transitions, which synced layers share.

use std::ops::Range;
use std::sync::Arc;

use super::Condition;
use crate::Location;
use crate::desc::{BehaviourDesc, Interruption};
use crate::time::Cycles;

/// One layer's states and the ways between them.
#[derive(Debug, Default)]
pub(crate) struct Logic {
    /// At least one.
    pub states: Vec<State>,
    /// A hidden state for each clip, numbered on from `states`.
    pub one_shots: Arc<[State]>,
    /// The layer itself, then its sub-machines.
    pub machines: Vec<Machine>,
    pub transitions: Vec<Transition>,
    pub any_state: Range<usize>,
    pub start: u16,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub name: String,
    /// `Machine/State`.
    pub path: Arc<str>,
    pub tag: Option<String>,
    /// Unity's hashes of the name, of `Layer.Machine.State` and of the tag.
    pub hashes: [i32; 3],
    pub machine: u16,
    /// Never negative.
    pub speed: f32,
    pub is_reversed: bool,
    pub speed_by: Option<u16>,
    pub time_by: Option<u16>,
    pub cycle_offset: Cycles,
    pub cycle_offset_by: Option<u16>,
    /// Write Defaults is off.
    pub holds: bool,
    pub foot_ik: bool,
    pub transitions: Range<usize>,
    pub at: Location,
}

#[derive(Debug, Default)]
pub(crate) struct Machine {
    pub path: String,
    pub parent: Option<u16>,
    pub start: Target,
    pub entry: Vec<Branch>,
    pub exit: Vec<Branch>,
    pub behaviours: Vec<BehaviourDesc>,
    pub at: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    State(u16),
    /// A machine's Entry. From there the way only leads further in, so it always ends.
    Entry(u16),
    Exit(u16),
}

impl Default for Target {
    fn default() -> Self {
        Self::State(0)
    }
}

#[derive(Debug)]
pub(crate) struct Branch {
    pub target: Target,
    pub condition: Condition,
}

#[derive(Debug)]
pub(crate) struct Transition {
    pub target: Target,
    pub condition: Condition,
    pub exit_time: Option<Cycles>,
    /// The name of a window, and its hash.
    pub window: Option<(String, i32)>,
    pub fade: Length,
    pub is_inertial: bool,
    pub offset: f32,
    pub is_synced: bool,
    pub interrupted_by: Interruption,
    pub is_ordered: bool,
    pub to_self: bool,
    /// Why it can never fire, if so.
    pub disabled: Option<&'static str>,
    /// `None` for Any State.
    pub source: Option<u16>,
    pub at: Location,
}

/// A stretch of time, in seconds or as a fraction of some state's duration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Length {
    pub amount: f32,
    pub is_normalized: bool,
}

impl Length {
    #[inline]
    pub(crate) fn seconds(self, duration: f32) -> f32 {
        if self.is_normalized { self.amount * duration } else { self.amount }
    }
}

impl Logic {
    /// The path of what `target` names.
    pub(crate) fn path_of(&self, target: Target) -> &str {
        match target {
            Target::State(state) => &self.states[usize::from(state)].path,
            Target::Entry(machine) => &self.machines[usize::from(machine)].path,
            Target::Exit(_) => "Exit",
        }
    }

    #[inline]
    pub(crate) fn state(&self, index: u16) -> &State {
        let index = usize::from(index);
        self.states.get(index).unwrap_or_else(|| &self.one_shots[index - self.states.len()])
    }
}
