//! Warnings: what runs, but probably not as its author meant.
//!
//! They are looked for even when there are errors, except in the parts that those have damaged.
//! The work is near-linear in the size of the controller.

mod flow;
mod keys;
mod layers;
mod names;
mod shadows;
mod solve;
mod sources;
#[cfg(test)]
mod tests;
mod timing;
mod trees;

use std::collections::BTreeSet;

pub(crate) use sources::{late_first_key, still_additive};

use crate::desc::{ControllerDesc, LayerDesc, StateDesc};
use crate::graph::{Graph, Layer, Leaf, Logic, Motion, Node, State, Transition};
use crate::{Diagnostic, Diagnostics, Key, Location, Severity};

/// Adds every warning, then drops those that `desc` allows. `model_clips` names the model's own.
pub(crate) fn check(
    desc: &ControllerDesc,
    graph: &Graph,
    model_clips: &[String],
    out: &mut Diagnostics,
) {
    let subject = Subject::new(desc, graph, out);
    names::check(&subject, model_clips, out);
    keys::check(&subject, out);
    trees::check(&subject, out);
    layers::check(&subject, out);
    for (index, _, layer) in subject.layers().filter(|(index, _, layer)| layer.source == *index) {
        flow::check(&subject, index, out);
        shadows::check(&subject, &layer.logic, out);
        timing::check(&subject, index, out);
    }
    let found = std::mem::take(out);
    out.extend(found.iter().filter(|found| !is_allowed(desc, found)).cloned());
}

/// A controller under examination.
struct Subject<'a> {
    desc: &'a ControllerDesc,
    graph: &'a Graph,
    errors: Vec<Diagnostic>,
    /// The place of each error, and every place around one.
    damaged: BTreeSet<String>,
}

impl<'a> Subject<'a> {
    fn new(desc: &'a ControllerDesc, graph: &'a Graph, found: &[Diagnostic]) -> Self {
        let errors: Vec<Diagnostic> =
            found.iter().filter(|found| found.severity == Severity::Error).cloned().collect();
        let around = errors.iter().flat_map(|Diagnostic { location: Location(keys), .. }| {
            (1..=keys.len()).map(|depth| Location(keys[..depth].to_vec()).to_string())
        });
        Self { desc, graph, damaged: around.collect(), errors }
    }

    /// Whether there is no error at or within `at`.
    fn is_sound(&self, at: &Location) -> bool {
        self.damaged.is_empty() || !self.damaged.contains(&at.to_string())
    }

    /// Each layer in both its forms; none if errors have left some out, which shifts the others.
    fn layers(&self) -> impl Iterator<Item = (usize, &'a LayerDesc, &'a Layer)> + use<'a> {
        let (descs, layers) = (&self.desc.layers, &self.graph.layers);
        let count = if descs.len() == layers.len() { layers.len() } else { 0 };
        (0..count).map(|index| (index, &descs[index], &layers[index]))
    }

    fn leaves(&self, motion: &Motion) -> &'a [Leaf] {
        &self.graph.leaves[motion.leaves.clone()]
    }

    fn clip_name(&self, leaf: &Leaf) -> &'a str {
        &self.graph.clips[usize::from(leaf.clip)].name
    }

    /// Whether the clips of motion `index` are all there, and are what they were meant to be.
    fn is_motion_sound(&self, index: usize) -> bool {
        let Some(((name, _), motion)) = self.graph.motions.get_index(index) else { return false };
        let is_sound = |leaf| self.is_sound(&Location::of("clips").at(self.clip_name(leaf)));
        self.errors.is_empty()
            || (!self.desc.trees.contains_key(name) || self.is_sound(&Location::of("trees")))
                && self.leaves(motion).iter().all(is_sound)
    }
}

impl Logic {
    /// The transitions of `state`, or of Any State, that are not disabled.
    fn enabled(
        &self,
        state: Option<&State>,
    ) -> impl Iterator<Item = &Transition> + Clone + use<'_> {
        let list = state.map_or(&self.any_state, |state| &state.transitions);
        self.transitions[list.clone()].iter().filter(|transition| transition.disabled.is_none())
    }
}

impl Node {
    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Empty | Self::Leaf(_) => Vec::new(),
            Self::Line { children, .. } => children.iter().map(|(_, child)| child).collect(),
            Self::Plane { children, .. } => children.iter().map(|(_, child)| child).collect(),
            Self::Direct { children, .. } => children.iter().map(|(_, child)| child).collect(),
        }
    }
}

/// The description of the state that `at` is in.
fn state_at<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<&'a StateDesc> {
    let [Key::Name(top), Key::Index(layer), keys @ ..] = &at.0[..] else { return None };
    let layer = desc.layers.get(*layer).filter(|_| top == "layers")?;
    let (mut states, mut machines) = (&layer.states, &layer.machines);
    for pair in keys.as_chunks().0 {
        match pair {
            [Key::Name(key), Key::Name(name)] if key == "states" => return states.get(name),
            [Key::Name(key), Key::Name(name)] if key == "machines" => {
                let inner = machines.get(name)?;
                (states, machines) = (&inner.states, &inner.machines);
            }
            _ => break,
        }
    }
    None
}

fn is_allowed(desc: &ControllerDesc, found: &Diagnostic) -> bool {
    let by_state = state_at(desc, &found.location).into_iter().flat_map(|state| &state.allow);
    found.severity == Severity::Warning
        && desc.allow.iter().chain(by_state).any(|code| code == found.code)
}
