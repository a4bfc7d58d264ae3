//! Compiles one layer's states, sub-machines and transitions.

use std::collections::BTreeMap;
use std::ops::Range;

use sinew_pose::UnknownName;

use super::uses::Contents;
use super::{
    Branch, Condition, Length, Logic, Machine, ParameterSlots, State, Target, Transition,
    within_limit,
};
use crate::desc::names::{Lookup, look_up};
use crate::desc::{BehaviourDesc, BranchDesc, LayerDesc, StateDesc, TransitionDesc};
use crate::time::Cycles;
use crate::{Diagnostics, Location, name_hash};

/// How deep sub-machines may nest.
const MAX_DEPTH: usize = 32;

/// A layer or a sub-machine, as described.
#[derive(Clone, Copy)]
struct Scope<'a> {
    contents: Contents<'a>,
    start: Option<&'a str>,
    entry: &'a [BranchDesc],
    exit: &'a [BranchDesc],
    behaviours: &'a [BehaviourDesc],
}

struct Compiler<'a> {
    layer: &'a LayerDesc,
    write_defaults: bool,
    logic: Logic,
    scopes: Vec<Scope<'a>>,
    described: Vec<&'a StateDesc>,
    by_path: BTreeMap<String, Target>,
    parameters: &'a mut ParameterSlots,
    diagnostics: &'a mut Diagnostics,
}

/// The layer's logic, and the description of each of its states. A layer that has no state gets
/// an empty one with no description.
pub(super) fn compile(
    layer: &LayerDesc,
    write_defaults: bool,
    at: &Location,
    parameters: &mut ParameterSlots,
    diagnostics: &mut Diagnostics,
) -> (Logic, Vec<StateDesc>) {
    let (logic, scopes, described, by_path) = Default::default();
    let mut compiler = Compiler {
        layer,
        write_defaults,
        logic,
        scopes,
        described,
        by_path,
        parameters,
        diagnostics,
    };
    let top = Scope {
        contents: (&layer.states, &layer.machines),
        start: layer.start.as_deref(),
        entry: &layer.entry,
        exit: &[],
        behaviours: &layer.behaviours,
    };
    let fits = within_limit(count(top.contents), "states and machines", at, compiler.diagnostics);
    if fits {
        compiler.declare(top, String::new(), None, at.clone());
    } else {
        compiler.logic.machines.push(Machine { at: at.clone(), ..Machine::default() });
    }
    if compiler.logic.states.is_empty() {
        compiler.logic.states.push(State { speed: 1.0, at: at.clone(), ..State::default() });
    }
    if fits {
        compiler.connect(at);
    }
    (compiler.logic, compiler.described.into_iter().cloned().collect())
}

/// How many states and machines there are, at any depth.
fn count(top: Contents) -> usize {
    let (mut pending, mut count) = (vec![top], 0);
    while let Some((states, machines)) = pending.pop() {
        count += states.len() + machines.len();
        pending.extend(machines.values().map(|inner| (&inner.states, &inner.machines)));
    }
    count
}

fn join(machine: &str, name: &str) -> String {
    if machine.is_empty() { name.to_owned() } else { format!("{machine}/{name}") }
}

impl<'a> Compiler<'a> {
    /// Gives every state and machine its index, so that transitions can then refer to any of them.
    /// For now, each machine starts in the first thing inside it.
    fn declare(&mut self, scope: Scope<'a>, path: String, parent: Option<u16>, at: Location) {
        let (index, (states, machines)) = (self.logic.machines.len() as u16, scope.contents);
        let behaviours = scope.behaviours.to_vec();
        self.logic.machines.push(Machine {
            path: path.clone(),
            parent,
            behaviours,
            at: at.clone(),
            ..Machine::default()
        });
        self.scopes.push(scope);
        let mut first = None;
        for (name, state) in states {
            let (path, at) = (join(&path, name), at.at("states").at(name));
            let target = Target::State(self.logic.states.len() as u16);
            self.name(&path, target, &at);
            first.get_or_insert(target);
            let compiled = self.state(state, name, path, at);
            self.logic.states.push(State { machine: index, ..compiled });
            self.described.push(state);
        }
        for (name, machine) in machines {
            let (path, at) = (join(&path, name), at.at("machines").at(name));
            if self.lineage(index).count() > MAX_DEPTH
                || machine.states.is_empty()
                    && machine.machines.is_empty()
                    && machine.start.is_none()
            {
                let message =
                    format!("a machine needs a state, and machines may nest {MAX_DEPTH} deep");
                self.diagnostics.error(
                    "invalid-machine",
                    &at,
                    message,
                    "give it a state or a `start`, or remove it",
                );
                continue;
            }
            let target = Target::Entry(self.logic.machines.len() as u16);
            self.name(&path, target, &at);
            first.get_or_insert(target);
            let scope = Scope {
                contents: (&machine.states, &machine.machines),
                start: machine.start.as_deref(),
                entry: &machine.entry,
                exit: &machine.exit,
                behaviours: &machine.behaviours,
            };
            self.declare(scope, path, Some(index), at);
        }
        self.logic.machines[usize::from(index)].start = first.unwrap_or_default();
    }

    fn name(&mut self, path: &str, target: Target, at: &Location) {
        if self.by_path.insert(path.to_owned(), target).is_some() {
            self.diagnostics.error(
                "duplicate-name",
                at,
                format!("`{path}` names two things in this layer"),
                "rename one of them",
            );
        }
    }

    fn state(&mut self, desc: &StateDesc, name: &str, path: String, at: Location) -> State {
        let speed = self.diagnostics.number(&at.at("speed"), desc.speed.unwrap_or(1.0), -1e6..=1e6);
        let mut float = |key: &str, name: &Option<String>| {
            self.parameters.float(name.as_ref()?, &at.at(key), self.diagnostics)
        };
        let full_path = format!(
            "{}.{}{name}",
            self.layer.name,
            path[..path.len() - name.len()].replace('/', ".")
        );
        State {
            name: name.to_owned(),
            hashes: [name, &full_path, desc.tag.as_deref().unwrap_or_default()].map(name_hash),
            path: path.into(),
            tag: desc.tag.clone(),
            speed: speed.abs(),
            is_reversed: speed < 0.0 && desc.time_by.is_none(),
            speed_by: float("speed_by", &desc.speed_by),
            time_by: float("time_by", &desc.time_by),
            cycle_offset_by: float("cycle_offset_by", &desc.cycle_offset_by),
            cycle_offset: Cycles::new(self.diagnostics.number(
                &at.at("cycle_offset"),
                desc.cycle_offset,
                -1e3..=1e3,
            )),
            holds: !desc.write_defaults.unwrap_or(self.write_defaults),
            foot_ik: desc.foot_ik,
            at,
            ..State::default()
        }
    }

    fn connect(&mut self, at: &Location) {
        self.logic.any_state = self.transitions(&self.layer.any_state, None, &at.at("any_state"));
        for (index, state) in (0..).zip(self.described.clone()) {
            let at = self.logic.state(index).at.at("transitions");
            self.logic.states[usize::from(index)].transitions =
                self.transitions(&state.transitions, Some(index), &at);
        }
        for (index, scope) in (0..).zip(self.scopes.clone()) {
            let Machine { at, parent, .. } = &self.logic.machines[usize::from(index)];
            let (at, parent) = (at.clone(), parent.unwrap_or(0));
            let start =
                scope.start.and_then(|name| self.inward_target(name, index, &at.at("start")));
            let entry = self.branches(scope.entry, &at.at("entry"), |this, name, at| {
                this.inward_target(name, index, at)
            });
            let exit = self.branches(scope.exit, &at.at("exit"), |this, name, at| {
                this.target(name, parent, at)
            });
            let machine = &mut self.logic.machines[usize::from(index)];
            machine.start = start.unwrap_or(machine.start);
            (machine.entry, machine.exit) = (entry, exit);
        }
        let mut start = Target::Entry(0);
        while let Target::Entry(machine) = start {
            start = self.logic.machines[usize::from(machine)].start;
        }
        if let Target::State(state) = start {
            self.logic.start = state;
        }
    }

    fn branches(
        &mut self,
        descs: &[BranchDesc],
        at: &Location,
        find: impl Fn(&mut Self, &str, &Location) -> Option<Target>,
    ) -> Vec<Branch> {
        let compile = |(index, desc): (usize, &BranchDesc)| {
            let condition = Condition::parse(
                desc.when.as_deref(),
                self.parameters,
                &at.at(index).at("when"),
                self.diagnostics,
            );
            Some(Branch { target: find(self, &desc.to, &at.at(index).at("to"))?, condition })
        };
        descs.iter().enumerate().filter_map(compile).collect()
    }

    fn transitions(
        &mut self,
        descs: &[TransitionDesc],
        source: Option<u16>,
        at: &Location,
    ) -> Range<usize> {
        let first = self.logic.transitions.len();
        let has_solo = descs.iter().any(|desc| desc.solo);
        for (index, desc) in descs.iter().enumerate() {
            let transition = self.transition(desc, source, has_solo, at.at(index));
            self.logic.transitions.extend(transition);
        }
        first..self.logic.transitions.len()
    }

    fn transition(
        &mut self,
        desc: &TransitionDesc,
        source: Option<u16>,
        has_solo: bool,
        at: Location,
    ) -> Option<Transition> {
        let condition = Condition::parse(
            desc.when.as_deref(),
            self.parameters,
            &at.at("when"),
            self.diagnostics,
        );
        if desc.fade.is_some() && desc.fade_normalized.is_some() {
            self.diagnostics.error(
                "conflicting-keys",
                &at.at("fade_normalized"),
                "the fade has two lengths",
                "keep `fade` or `fade_normalized`",
            );
        }
        let mut number =
            |key: &str, value: f32| self.diagnostics.number(&at.at(key), value, 0.0..=1e6);
        let fade = match desc.fade_normalized {
            Some(fraction) => {
                Length { amount: number("fade_normalized", fraction), is_normalized: true }
            }
            None => {
                Length { amount: number("fade", desc.fade.unwrap_or(0.0)), is_normalized: false }
            }
        };
        let (exit_time, offset) = (
            desc.exit_time.map(|time| Cycles::new(number("exit_time", time))),
            number("offset", desc.offset),
        );
        let disabled = if desc.mute {
            Some("it is muted")
        } else if has_solo && !desc.solo {
            Some("another transition in its list is solo")
        } else if condition.text.is_empty() && exit_time.is_none() && desc.window.is_none() {
            let remedy = "give it `when` or `exit_time`; `when = \"true\"` leaves at once";
            self.diagnostics.warn(
                "empty-transition",
                &at,
                "a transition with no condition and no exit time is ignored",
                remedy,
            );
            Some("it has no condition and no exit time")
        } else {
            None
        };
        Some(Transition {
            target: self.target(
                &desc.to,
                source.map_or(0, |state| self.logic.state(state).machine),
                &at.at("to"),
            )?,
            condition,
            exit_time,
            window: desc.window.as_ref().map(|name| (name.clone(), name_hash(name))),
            fade,
            is_inertial: desc.inertial,
            offset,
            is_synced: desc.sync,
            interrupted_by: desc.interrupted_by,
            is_ordered: desc.ordered.unwrap_or(true),
            to_self: source.is_some() || desc.to_self.unwrap_or(true),
            disabled,
            source,
            at,
        })
    }

    /// `machine`, then the machines around it.
    fn lineage(&self, machine: u16) -> impl Iterator<Item = u16> {
        std::iter::successors(Some(machine), |&machine| {
            self.logic.machines[usize::from(machine)].parent
        })
    }

    /// Looks in `machine`, then in those around it, then for the only thing of that name.
    fn target(&mut self, name: &str, machine: u16, at: &Location) -> Option<Target> {
        let scopes =
            self.lineage(machine).map(|scope| &self.logic.machines[usize::from(scope)].path[..]);
        let found = look_up(&self.by_path, name, scopes);
        match found {
            Lookup::Found(&target) => return Some(target),
            Lookup::Exit => return Some(Target::Exit(machine)),
            Lookup::Ambiguous(first, second) => {
                self.diagnostics.error(
                    "ambiguous-name",
                    at,
                    format!("`{name}` could be `{first}` or `{second}`"),
                    "give the whole path",
                );
            }
            Lookup::Unknown => {
                let known = self.by_path.keys().map(String::as_str).chain(["Exit"]);
                self.diagnostics.unknown(at, &UnknownName::new("state", name, known));
            }
        }
        None
    }

    /// A target for `machine`'s Entry: any state, or a machine inside it.
    fn inward_target(&mut self, name: &str, machine: u16, at: &Location) -> Option<Target> {
        match self.target(name, machine, at)? {
            state @ Target::State(_) => Some(state),
            entry @ Target::Entry(inner)
                if self.lineage(inner).skip(1).any(|outer| outer == machine) =>
            {
                Some(entry)
            }
            _ => {
                let message =
                    format!("going from this Entry to `{name}` could lead round in a circle");
                self.diagnostics.error(
                    "cycle",
                    at,
                    message,
                    "name a state, or a machine inside this one",
                );
                None
            }
        }
    }
}
