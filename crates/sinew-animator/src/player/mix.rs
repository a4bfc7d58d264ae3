//! How layers share a property out among their clips, and the root motion, curves and sprites
//! that result.

use super::repertoire::Entry;
use super::{ClipState, Player, Wrap};
use crate::Step;
use crate::animation::WeightedMotion;
use crate::sprites::Playing;

#[inline(always)]
pub(super) fn layers(states: &[ClipState]) -> impl DoubleEndedIterator<Item = &[ClipState]> {
    states.chunk_by(|a, b| a.layer == b.layer)
}

#[inline(always)]
pub(super) fn blended(states: &[ClipState]) -> impl Iterator<Item = &ClipState> {
    states.iter().filter(|state| state.is_blended())
}

/// A layer takes as much of a property as its clips' `weight` asks for, and leaves the rest to
/// those below. These are the factors for its own sum and for theirs.
#[inline(always)]
pub(super) fn stacked(weight: f32) -> (f32, f32) {
    if weight > 1.0 { (1.0 / weight, 0.0) } else { (1.0, 1.0 - weight) }
}

/// The root motion of the layers so far.
#[derive(Default)]
pub(super) struct Travel {
    sum: WeightedMotion,
    /// What the top layer's factor has yet to make of `sum`.
    factor: f32,
}

impl Travel {
    #[inline(always)]
    pub(super) fn stack(&mut self, layer: WeightedMotion) {
        if layer.claimed > 0.0 {
            let (factor, below) = stacked(layer.claimed);
            let below = below * self.factor;
            *self =
                Self { sum: if below > 0.0 { layer.plus(self.sum, below) } else { layer }, factor };
        }
    }

    /// Adds it to what `step` has, with the shares scaled to sum to 1.
    #[inline(always)]
    pub(super) fn add_to(&self, step: &mut Step) {
        if self.sum.claimed > 1e-12 {
            let scale = 1.0 / self.sum.claimed;
            step.root_motion = step.root_motion.then(self.sum.stretched(scale).sum);
            step.lifted = self.sum.lifted / self.sum.claimed;
        }
    }
}

impl Player {
    #[inline]
    pub(super) fn blend_curves(&self, step: &mut Step) {
        for (slot, &default) in self.controller.graph().curves.defaults.iter().enumerate() {
            let weighted = |state: &ClipState| Some((state.weight, self.read_curve(state, slot)?));
            let add = |(total, sum), (weight, value)| (total + weight, sum + weight * value);
            let (total, sum) = layers(self.shown()).fold((0.0, 0.0), |(total, sum), layer| {
                let (weight, own_sum) = blended(layer).filter_map(weighted).fold((0.0, 0.0), add);
                let (own, below) = stacked(weight);
                (weight * own + total * below, own_sum * own + sum * below)
            });
            let shared = if total > 0.0 { sum / total } else { default };
            step.curve_values
                .push(self.additives().filter_map(weighted).fold((0.0, shared), add).1);
        }
    }

    /// A clip's value for one of the controller's curves, or if it is additive its difference.
    fn read_curve(&self, state: &ClipState, slot: usize) -> Option<f32> {
        let entry @ Entry { animation, .. } = self.entry(state);
        let curve = &animation.0.curves[entry.curve(slot)?];
        let value = curve.sample(state.phase(animation) * animation.duration());
        Some(if state.is_additive { value - curve.reference } else { value })
    }

    #[inline]
    pub(super) fn pick_sprites(&self, step: &mut Step) {
        let graph = self.controller.graph();
        let Some(table) = &graph.sprites else { return };
        let playing = |state: &ClipState| {
            let animation = &graph.clips[state.clip()].animation;
            Playing {
                clip: state.clip(),
                layer: state.layer.into(),
                weight: state.pose_weight(),
                seconds: state.phase(animation) * animation.duration(),
                loop_end: (state.wrap == Wrap::Loop).then_some(animation.duration()),
            }
        };
        step.sprites.pick(table, self.shown().iter().map(playing));
    }

    #[inline(always)]
    pub(super) fn additives(&self) -> impl Iterator<Item = &ClipState> {
        self.shown().iter().filter(|state| state.is_additive && state.pose_weight() > 0.0)
    }

    #[inline(always)]
    pub(super) fn entry(&self, state: &ClipState) -> &Entry {
        self.controller.graph().repertoire.of(state)
    }
}
