//! From what an animator has decided to the Plan that poses it.

use sinew_pose::{BlendMode, Layer, Library, Plan, Sample};

use super::Animator;
use super::layer::{FROM, LayerState, TO, View};
use crate::graph::{Forms, Graph, Voice};

impl Animator {
    /// See [`Performer::plan`](crate::Performer::plan).
    #[inline]
    pub(crate) fn plan_alone(&self, plan: &mut Plan) -> Option<&Library> {
        if self.history.is_recording() || self.needs_ik() {
            return None;
        }
        let graph = self.controller.graph();
        describe(graph, &self.layers, &self.voices, plan);
        // A collapsed fade plays from a stored pose.
        (self.history.is_empty() || !plan.uses_stored_poses()).then_some(&graph.library)
    }
}

#[inline]
pub(super) fn describe(graph: &Graph, layers: &[LayerState], voices: &[Voice], plan: &mut Plan) {
    plan.reserve(layers.len(), voices.len());
    for index in 0..layers.len() {
        let view = View::new(graph, layers, voices, index);
        let shares = view.shares();
        let holds = [FROM, TO].map(|side| shares[side] > 0.0 && view.state(side).holds);
        let held = if holds.contains(&true) { view.held_share() } else { 0.0 };
        let mut layer = Layer::new(view.layer.mode, view.own.weight).masked(view.layer.mask);
        if view.machine.inertia_seconds > 0.0 {
            layer = layer.inertial(view.machine.inertia_started, view.machine.inertia_seconds);
        }
        plan.layer(layer.holding(held));
        for side in [FROM, TO].into_iter().filter(|&side| shares[side] > 0.0) {
            for voice in view.voices(side) {
                let voice = Voice { weight: voice.weight * shares[side], ..*voice };
                plan.sample(sample(graph, view.layer.mode, voice).holding(holds[side]));
            }
        }
    }
}

#[inline(always)]
pub(super) fn sample(graph: &Graph, mode: BlendMode, voice: Voice) -> Sample {
    match voice.leaf {
        Voice::COLLAPSED => Sample::frozen(voice.weight),
        Voice::PREVIOUS => Sample::previous(voice.weight),
        leaf => {
            let leaf = &graph.leaves[leaf as usize];
            let clip = &graph.clips[usize::from(leaf.clip)];
            let Forms { pose, difference } = clip.forms[usize::from(leaf.is_mirrored)];
            let id = difference.filter(|_| mode == BlendMode::Additive).unwrap_or(pose);
            Sample::new(id, voice.phase * clip.animation.0.duration, voice.weight)
        }
    }
}
