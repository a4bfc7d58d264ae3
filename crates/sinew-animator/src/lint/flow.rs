//! Where a layer can get to from its start, and where it can get stuck.

use super::{Subject, state_at};
use crate::graph::{Logic, State, Target};
use crate::{Diagnostics, Location};

const UNREACHABLE: &str = "unreachable-state";

pub(super) fn check(subject: &Subject, layer: usize, out: &mut Diagnostics) {
    // A transition with a faulty destination is missing from the graph.
    let breaks_a_link = |at: &Location| {
        at.0.starts_with(&Location::of("layers").at(layer).0)
            && !["play", "when"].iter().any(|&key| at.0.last() == Some(&key.into()))
    };
    if subject.errors.iter().any(|error| breaks_a_link(&error.location)) {
        return;
    }
    let logic = &*subject.graph.layers[layer].logic;
    let mut map =
        Map { logic, reached: vec![false; logic.states.len() + 2 * logic.machines.len()] };
    map.flood(Target::State(logic.start));
    logic.enabled(None).for_each(|transition| map.flood(transition.target));
    dead_ends(subject, layer, &map, out);
    // A state that allows it is one that the game plays, so what follows from it is in use too.
    let is_played = |state: &State| {
        let desc = state_at(subject.desc, &state.at);
        desc.is_some_and(|desc| desc.allow.iter().any(|code| code == UNREACHABLE))
    };
    for (index, _) in (0..).zip(&logic.states).filter(|(_, state)| is_played(state)) {
        map.flood(Target::State(index));
    }
    skipped_entries(&map, out);
    unreachable(map, out);
}

/// Which states, Entries and Exits have been reached.
#[derive(Clone)]
struct Map<'a> {
    logic: &'a Logic,
    reached: Vec<bool>,
}

impl Map<'_> {
    fn place(&self, node: Target) -> usize {
        match node {
            Target::State(state) => state.into(),
            Target::Entry(machine) => self.logic.states.len() + 2 * usize::from(machine),
            Target::Exit(machine) => self.logic.states.len() + 2 * usize::from(machine) + 1,
        }
    }

    fn has(&self, node: Target) -> bool {
        self.reached[self.place(node)]
    }

    /// Floods from each of `states` in turn, and returns those that had not been reached by then.
    fn flood_each(mut self, mut states: Vec<u16>) -> Vec<u16> {
        states.retain(|&state| {
            let is_new = !self.has(Target::State(state));
            self.flood(Target::State(state));
            is_new
        });
        states
    }

    fn flood(&mut self, from: Target) {
        let mut pending = vec![from];
        while let Some(node) = pending.pop() {
            let place = self.place(node);
            if !std::mem::replace(&mut self.reached[place], true) {
                pending.extend(successors(self.logic, node));
            }
        }
    }
}

fn successors(logic: &Logic, node: Target) -> Vec<Target> {
    let machine = |index: u16| &logic.machines[usize::from(index)];
    let (branches, fallback) = match node {
        Target::State(state) => {
            return logic.enabled(Some(logic.state(state))).map(|way| way.target).collect();
        }
        Target::Entry(index) => (&machine(index).entry, machine(index).start),
        Target::Exit(index) => {
            (&machine(index).exit, Target::Entry(machine(index).parent.unwrap_or(index)))
        }
    };
    branches.iter().map(|branch| branch.target).chain([fallback]).collect()
}

/// Entry branches that only the start of the layer would pass, and it passes none.
fn skipped_entries(map: &Map, out: &mut Diagnostics) {
    let mut node = Target::Entry(0);
    while let Target::Entry(index) = node {
        let machine = &map.logic.machines[usize::from(index)];
        if !machine.entry.is_empty() && !map.has(node) {
            out.warn(
                "unused-entry",
                &machine.at.at("entry"),
                "these branches are never tried: a layer begins in its `start`, whatever they say",
                "begin in an empty state with a transition to `Exit`, or `play` the state wanted",
            );
        }
        node = machine.start;
    }
}

fn dead_ends(subject: &Subject, layer: usize, map: &Map, out: &mut Diagnostics) {
    let logic = map.logic;
    // A loop that only follows on from other states, as after an intro, is meant to last.
    let mut is_chosen = vec![false; logic.states.len()];
    let transitions = logic.transitions.iter().map(|way| (way.target, &way.condition));
    let branches =
        logic.machines.iter().flat_map(|machine| machine.entry.iter().chain(&machine.exit));
    for (target, condition) in transitions.chain(branches.map(|way| (way.target, &way.condition))) {
        if let Target::State(state) = target {
            is_chosen[usize::from(state)] |= !condition.parameters.is_empty();
        }
    }
    for (index, state) in (0..).zip(&logic.states) {
        let node = Target::State(index);
        let has_way_out = logic.enabled(Some(state)).next().is_some()
            || logic.enabled(None).any(|way| way.target != node);
        let is_lasting = !is_chosen[usize::from(index)]
            && subject.graph.motion(layer, index).is_none_or(|motion| motion.is_looping);
        if map.has(node) && index != logic.start && !has_way_out && !is_lasting {
            out.warn(
                "dead-end",
                &state.at,
                format!("no transition leads out of `{}`", state.path),
                "add one; if it is meant to be final, give it `allow = [\"dead-end\"]`",
            );
        }
    }
}

/// Reports the fewest states from which all that are cut off can be reached.
fn unreachable(map: Map, out: &mut Diagnostics) {
    let logic = map.logic;
    // Going forwards drops those that an earlier state leads to, and going back a later one.
    let mut states = map.clone().flood_each((0..).take(logic.states.len()).collect());
    states.reverse();
    for state in map.flood_each(states).into_iter().rev().map(|index| logic.state(index)) {
        out.warn(
            UNREACHABLE,
            &state.at,
            format!(
                "`{}` is unreachable by transitions, so only `play` or `cross_fade` can start it",
                state.path
            ),
            "if that is the plan, give it `allow = [\"unreachable-state\"]`; otherwise add a transition to it",
        );
    }
}
