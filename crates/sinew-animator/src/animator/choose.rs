//! Which transition starts, and where its Entry and Exit legs lead.

use std::ops::Range;

use super::layer::{FROM, TO};
use super::update::Update;
use crate::Hook;
use crate::desc::{Interruption, ParameterKind};
use crate::graph::{Branch, Condition, Target, Transition};
use crate::time::{Cycles, Span};

/// The side whose exit time was crossed, and the time at which it was.
pub(super) type Crossing = Option<(usize, Cycles)>;

/// A transition that is to start.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub transition: usize,
    pub crossing: Crossing,
}

/// Why a transition that was tried does not start.
#[derive(Clone, Copy)]
pub(super) enum Miss {
    Disabled(&'static str),
    Condition,
    ExitTime,
    Window,
    ToSelf,
}

/// Transitions to try in order, and the side that their exit times and windows refer to.
pub(super) struct Candidates {
    pub transitions: Range<usize>,
    pub side: usize,
}

impl Update<'_> {
    /// The first transition that may start and whose tests all pass.
    #[inline]
    pub(super) fn choose(&self, machine: usize, spans: &[Span; 2]) -> Option<Choice> {
        let transitions = &self.graph.layers[machine].logic.transitions;
        for Candidates { transitions: list, side } in self.candidates(machine) {
            for transition in list.filter(|&index| !self.is_running(machine, index)) {
                if let Ok(crossing) =
                    self.test(machine, &transitions[transition], side, spans[side])
                {
                    return Some(Choice { transition, crossing });
                }
            }
        }
        None
    }

    /// Any State's list; then the current state's, or during a fade those that may interrupt it.
    #[inline]
    pub(super) fn candidates(&self, machine: usize) -> [Candidates; 3] {
        let (logic, layer) = (&*self.graph.layers[machine].logic, &self.layers[machine]);
        let running = layer.fade.and_then(|fade| {
            Some((fade.transition as usize, logic.transitions.get(fade.transition as usize)?))
        });
        let up_to_running = |list: &Range<usize>| match running {
            Some((index, running)) if running.is_ordered && list.contains(&index) => {
                list.start..index + 1
            }
            _ => list.clone(),
        };
        let sides = match (layer.fade, running.map(|(_, running)| running.interrupted_by)) {
            (None, _) | (_, Some(Interruption::Source)) => [Some(FROM), None],
            (_, None | Some(Interruption::None)) => [None, None],
            (_, Some(Interruption::Destination)) => [Some(TO), None],
            (_, Some(Interruption::SourceThenDestination)) => [Some(FROM), Some(TO)],
            (_, Some(Interruption::DestinationThenSource)) => [Some(TO), Some(FROM)],
        };
        let of = |side: Option<usize>| Candidates {
            transitions: side.map_or(0..0, |side| {
                up_to_running(&logic.state(layer.sides[side].state).transitions)
            }),
            side: side.unwrap_or(FROM),
        };
        [
            Candidates { transitions: up_to_running(&logic.any_state), side: FROM },
            of(sides[0]),
            of(sides[1]),
        ]
    }

    /// Only a transition from Any State can interrupt itself.
    #[inline]
    pub(super) fn is_running(&self, machine: usize, transition: usize) -> bool {
        let is_it =
            self.layers[machine].fade.is_some_and(|fade| fade.transition as usize == transition);
        is_it && !self.graph.layers[machine].logic.any_state.contains(&transition)
    }

    #[inline(always)]
    pub(super) fn test(
        &self,
        machine: usize,
        transition: &Transition,
        side: usize,
        span: Span,
    ) -> Result<Crossing, Miss> {
        if let Some(reason) = transition.disabled {
            return Err(Miss::Disabled(reason));
        }
        if !transition.condition.holds(self.numbers) {
            return Err(Miss::Condition);
        }
        let crossing = transition
            .exit_time
            .map(|time| span.crossing(time).ok_or(Miss::ExitTime))
            .transpose()?;
        if transition
            .window
            .as_ref()
            .is_some_and(|(_, hash)| !self.is_in_window(machine, side, span, *hash))
        {
            return Err(Miss::Window);
        }
        if !transition.to_self && self.is_playing(machine, transition.target) {
            return Err(Miss::ToSelf);
        }
        Ok(crossing.map(|moment| (side, moment)))
    }

    /// Whether `target` would lead to the current or the next state, as parameters stand.
    fn is_playing(&self, machine: usize, mut target: Target) -> bool {
        let layer = &self.layers[machine];
        loop {
            match target {
                Target::State(state) => {
                    return layer.sides[FROM].state == state
                        || layer.fade.is_some() && layer.sides[TO].state == state;
                }
                _ => target = self.next_leg(machine, target).0,
            }
        }
    }

    /// Goes through Entry and Exit nodes to a state, letting the machines' behaviours steer.
    pub(super) fn follow(&mut self, machine: usize, mut target: Target) -> u16 {
        loop {
            match target {
                Target::State(state) => return state,
                Target::Entry(inner) => self.call_machine(machine, inner, Hook::MachineEnter),
                Target::Exit(inner) => self.call_machine(machine, inner, Hook::MachineExit),
            }
            let (next, branch) = self.next_leg(machine, target);
            branch.into_iter().for_each(|branch| self.use_triggers(&branch.condition));
            target = next;
        }
    }

    /// Notes the triggers that `condition` names, to be cleared after all layers have run.
    pub(super) fn use_triggers(&mut self, condition: &Condition) {
        let used = &mut self.step.scratch.used_triggers;
        for &parameter in &condition.parameters {
            if self.graph.parameters.slots[usize::from(parameter)].kind == ParameterKind::Trigger
                && !used.contains(&parameter)
            {
                used.push(parameter);
            }
        }
    }
}

impl<'a> Update<'a> {
    /// Where an Entry or Exit leads, and the branch taken unless it is the fallback.
    fn next_leg(&self, machine: usize, node: Target) -> (Target, Option<&'a Branch>) {
        let inner = |index: u16| &self.graph.layers[machine].logic.machines[usize::from(index)];
        let (branches, fallback) = match node {
            Target::State(_) => return (node, None),
            Target::Entry(index) => (&inner(index).entry, inner(index).start),
            Target::Exit(index) => {
                (&inner(index).exit, Target::Entry(inner(index).parent.unwrap_or(index)))
            }
        };
        let branch = branches.iter().find(|branch| branch.condition.holds(self.numbers));
        (branch.map_or(fallback, |branch| branch.target), branch)
    }
}
