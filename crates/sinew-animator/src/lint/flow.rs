//! Where a layer can get to from its start, and where it can get stuck.

use super::Subject;
use crate::graph::{Logic, Target};
use crate::{Diagnostics, Location};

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
    skipped_entries(&map, out);
    dead_ends(subject, layer, &map, out);
    unreachable(map, out);
}

/// Which states, Entries and Exits have been reached.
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

/// Reports one state of each group that is cut off, and where there is one, the group's first.
fn unreachable(mut map: Map, out: &mut Diagnostics) {
    let logic = map.logic;
    let mut has_way_in = vec![false; map.reached.len()];
    for transition in logic.transitions.iter().filter(|way| way.disabled.is_none()) {
        has_way_in[map.place(transition.target)] = true;
    }
    let mut states: Vec<u16> = (0..).take(logic.states.len()).collect();
    states.sort_by_key(|&state| has_way_in[usize::from(state)]);
    for index in states {
        if !map.has(Target::State(index)) {
            let state = logic.state(index);
            out.warn(
                "unreachable-state",
                &state.at,
                format!(
                    "`{}` is unreachable by transitions, so only `play` or `cross_fade` can start it",
                    state.path
                ),
                "if that is the plan, give it `allow = [\"unreachable-state\"]`; otherwise add a transition to it",
            );
            map.flood(Target::State(index));
        }
    }
}
