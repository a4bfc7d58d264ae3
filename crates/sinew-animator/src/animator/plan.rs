//! From what an animator has decided to the Plan that poses it.

use sinew_pose::{BlendMode, Layer, Library, Plan, Sample};

use super::Animator;
use super::layer::{FROM, LayerState, View};
use crate::graph::{Graph, Voice};

impl Animator {
    /// See [`Performer::plan`](crate::Performer::plan).
    #[inline]
    pub(crate) fn plan_alone(&self, plan: &mut Plan) -> Option<&Library> {
        if self.history.is_recording() || self.needs_ik() {
            return None;
        }
        let graph = self.controller.graph();
        describe(graph, &self.layers, &self.voices, plan);
        (!self.history.is_needed_by(plan)).then_some(&graph.library)
    }
}

#[inline]
pub(super) fn describe(graph: &Graph, layers: &[LayerState], voices: &[Voice], plan: &mut Plan) {
    plan.reserve(layers.len(), voices.len());
    for index in 0..layers.len() {
        let view = View::new(graph, layers, voices, index);
        if view.machine.fade.is_none() && !view.layer.may_hold {
            plan.layer(layer(view));
            for &voice in view.voices(FROM) {
                plan.sample(sample(graph, view.layer.mode, voice));
            }
        } else {
            describe_mix(View::new(graph, layers, voices, index), plan);
        }
    }
}

/// The way that works for any layer.
#[inline(never)]
fn describe_mix(view: View, plan: &mut Plan) {
    plan.layer(layer(view).holding(view.held_share()));
    view.mix().for_each(|(voice, side)| {
        plan.sample(sample(view.graph, view.layer.mode, voice).holding(view.holds(side)));
    });
}

#[inline(always)]
fn layer(view: View) -> Layer {
    Layer::new(view.layer.mode, view.own.weight)
        .masked(view.layer.mask)
        .inertial(view.machine.inertia_started, view.machine.inertia_seconds)
}

#[inline(always)]
pub(super) fn sample(graph: &Graph, mode: BlendMode, voice: Voice) -> Sample {
    match graph.leaves.get(voice.leaf as usize) {
        Some(leaf) => {
            let clip = leaf.forms.pick(mode == BlendMode::Additive);
            Sample::new(clip, voice.phase * leaf.animation.duration, voice.weight)
        }
        None if voice.leaf == Voice::COLLAPSED => Sample::frozen(voice.weight),
        None => Sample::previous(voice.weight),
    }
}
