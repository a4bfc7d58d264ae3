//! Transitions between states, and branches through Entries and Exits.

use sinew_animator::Location;
use sinew_animator::desc::{BranchDesc, Interruption, TransitionDesc};

use super::outline::{Outline, Place};
use super::parameters::{EXIT_TIME, Parameters};
use crate::unity::class;
use crate::unity::convert::Origins;
use crate::unity::project::Project;
use crate::unity::yaml::Node;

/// Describes the ways out of things in one layer.
pub(super) struct Ways<'a, 'p> {
    pub project: &'p Project<'p>,
    pub outline: &'a Outline<'p>,
    pub parameters: &'a Parameters<'p>,
    pub origins: &'a Origins<'p>,
}

impl<'p> Ways<'_, 'p> {
    /// Those of a state in `machine`, or with none, those from Any State.
    pub(super) fn transitions(
        &self,
        references: impl Iterator<Item = Node<'p>>,
        machine: Option<usize>,
        at: &Location,
    ) -> Vec<TransitionDesc> {
        let found =
            self.with_targets(references, at, |fields| self.target(fields, machine.unwrap_or(0)));
        let describe = |(fields, to): (Node, String)| {
            let mut desc = TransitionDesc::default();
            (desc.to, desc.when) = (to, self.parameters.when(fields));
            desc.exit_time = exit_time(fields);
            let length =
                Some(fields.get("m_TransitionDuration").number()).filter(|&length| length > 0.0);
            let is_fixed = fields.get("m_HasFixedDuration").flag();
            *(if is_fixed { &mut desc.fade } else { &mut desc.fade_normalized }) = length;
            desc.offset = fields.get("m_TransitionOffset").number().max(0.0);
            desc.interrupted_by = interruption(fields);
            let has_order = machine.is_none() || desc.interrupted_by != Interruption::None;
            let is_off = |key| !fields.get(key).flag_or(true);
            desc.ordered = (has_order && is_off("m_OrderedInterruption")).then_some(false);
            desc.to_self = (machine.is_none() && is_off("m_CanTransitionToSelf")).then_some(false);
            (desc.solo, desc.mute) = (fields.get("m_Solo").flag(), fields.get("m_Mute").flag());
            desc
        };
        found.into_iter().map(describe).collect()
    }

    /// Those of `machine`'s Entry, which can only lead to a state or further in.
    pub(super) fn entry(&self, machine: usize, at: &Location) -> Vec<BranchDesc> {
        let target = |fields| {
            let place = match self.destination(fields)? {
                Place::Machine(other)
                    if !self.outline.lineage(other).skip(1).any(|m| m == machine) =>
                {
                    self.start(other)?
                }
                place => place,
            };
            Some(self.outline.name_from(machine, place))
        };
        let references = self.outline.machines[machine].fields.get("m_EntryTransitions").children();
        self.branches(self.with_targets(references, at, target))
    }

    /// Those of `machine`'s Exit, which a machine around it holds.
    pub(super) fn exit(&self, machine: usize, at: &Location) -> Vec<BranchDesc> {
        let (outline, parent) = (self.outline, self.outline.machines[machine].parent.unwrap_or(0));
        let references = (outline.lineage(parent))
            .flat_map(|holder| {
                outline.machines[holder].fields.get("m_StateMachineTransitions").pairs()
            })
            .filter(|&(source, _)| {
                outline.find(self.project, source) == Some(Place::Machine(machine))
            })
            .flat_map(|(_, list)| list.children());
        self.branches(self.with_targets(references, at, |fields| self.target(fields, parent)))
    }

    /// The default state of `machine`, or else of the nearest around it that has one.
    pub(super) fn start(&self, machine: usize) -> Option<Place> {
        let outline = self.outline;
        let own = |machine: usize| {
            let stated =
                outline.find(self.project, outline.machines[machine].fields.get("m_DefaultState"));
            let first = || {
                outline
                    .states
                    .iter()
                    .position(|state| state.parent == Some(machine))
                    .map(Place::State)
            };
            stated.filter(|place| matches!(place, Place::State(_))).or_else(first)
        };
        outline.lineage(machine).find_map(own).or(outline.states.first().map(|_| Place::State(0)))
    }

    /// A branch cannot be muted, so one that is gets a condition which never holds.
    fn branches(&self, found: Vec<(Node, String)>) -> Vec<BranchDesc> {
        let has_solo = found.iter().any(|(fields, _)| fields.get("m_Solo").flag());
        let describe = |(fields, to): (Node, String)| {
            let mut desc = BranchDesc::default();
            (desc.to, desc.when) = (to, self.parameters.when(fields));
            if fields.get("m_Mute").flag() || has_solo && !fields.get("m_Solo").flag() {
                desc.when =
                    Some(desc.when.map_or("false".into(), |when| format!("false and {when}")));
            }
            desc
        };
        found.into_iter().map(describe).collect()
    }

    /// The fields of each transition that leads somewhere, and the name of where.
    fn with_targets(
        &self,
        references: impl Iterator<Item = Node<'p>>,
        at: &Location,
        target: impl Fn(Node<'p>) -> Option<String>,
    ) -> Vec<(Node<'p>, String)> {
        let mut found = Vec::new();
        let objects = references
            .filter_map(|node| self.project.object(node, &class::TRANSITIONS, "a transition"));
        for fields in objects.map(|object| object.fields) {
            let Some(to) = target(fields) else {
                let message = format!("a transition in `{at}` leads to no state of its layer");
                self.project.not_carried(fields, message, "it is left out; delete it in Unity");
                continue;
            };
            self.origins.add(at.at(found.len()), fields);
            found.push((fields, to));
        }
        found
    }

    fn target(&self, fields: Node, machine: usize) -> Option<String> {
        match self.destination(fields) {
            // The layer's own machine has no name, and only its Exit leads back in through its Entry.
            Some(Place::Machine(0)) if machine == 0 => Some("Exit".to_owned()),
            Some(Place::Machine(0)) => {
                if self.outline.machines[0]
                    .fields
                    .get("m_EntryTransitions")
                    .children()
                    .next()
                    .is_some()
                {
                    let message =
                        "a transition to the layer's own machine skips its Entry branches";
                    self.project.not_carried(fields, message, "lead it through Exit instead");
                }
                Some(self.outline.name_from(machine, self.start(0)?))
            }
            Some(place) => Some(self.outline.name_from(machine, place)),
            None => fields.get("m_IsExit").flag().then(|| "Exit".to_owned()),
        }
    }

    fn destination(&self, fields: Node) -> Option<Place> {
        let keys = ["m_DstState", "m_DstStateMachine"].into_iter();
        keys.filter_map(|key| self.outline.find(self.project, fields.get(key))).next()
    }
}

fn exit_time(fields: Node) -> Option<f32> {
    let mut conditions = fields.get("m_Conditions").children();
    let old = conditions.find(|condition| condition.get("m_ConditionMode").int() == EXIT_TIME);
    let holder = old.or(fields.get("m_HasExitTime").flag().then_some(fields))?;
    Some(holder.get("m_ExitTime").number().max(0.0))
}

fn interruption(fields: Node) -> Interruption {
    match fields.get("m_InterruptionSource").int_or((!fields.get("m_Atomic").flag_or(true)).into())
    {
        1 => Interruption::Source,
        2 => Interruption::Destination,
        3 => Interruption::SourceThenDestination,
        4 => Interruption::DestinationThenSource,
        _ => Interruption::None,
    }
}
