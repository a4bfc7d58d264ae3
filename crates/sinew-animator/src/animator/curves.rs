//! Blending named curves, by the rules that poses follow.

use std::ops::Range;

use sinew_pose::BlendMode;

use super::layer::View;
use super::update::Update;
use crate::graph::{Graph, Voice};

/// What each layer remembers of each curve: its last value, which on the first layer is the final
/// one and elsewhere is NaN until there is one; then the sum and weight of its collapsed voices.
pub(super) type Memory = [f64; 3];

/// One curve's weighted sum within one layer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CurveSum {
    sum: f32,
    claimed: f32,
    /// The part of `claimed` that comes from states which keep last values.
    held: f32,
}

pub(super) fn initial_memory(graph: &Graph) -> impl Iterator<Item = f64> {
    let defaults = &graph.curves.defaults;
    let layer = move |index| {
        defaults.iter().flat_map(move |&default| {
            [if index == 0 { default.into() } else { f64::NAN }, 0.0, 0.0]
        })
    };
    (0..graph.layers.len()).flat_map(layer)
}

/// Where among an animator's numbers a layer's memories lie.
pub(super) fn memory_range(graph: &Graph, layer: usize) -> Range<usize> {
    let size = graph.curves.names.len() * 3;
    let start = graph.parameters.initial.len() + layer * size;
    start..start + size
}

/// The curves' values after the last update.
pub(super) fn last_values(graph: &Graph, numbers: &[f64]) -> impl Iterator<Item = f32> {
    numbers[memory_range(graph, 0)].iter().step_by(3).map(|&last| last as f32)
}

/// Adds what one voice plays to `sums`.
fn add(
    graph: &Graph,
    mode: BlendMode,
    (voice, holds): (Voice, bool),
    memory: &[Memory],
    sums: &mut [CurveSum],
) {
    let mut add = |slot: usize, value: f32, claim: f32| {
        let total = &mut sums[slot];
        total.sum += value * voice.weight;
        total.claimed += claim * voice.weight;
        total.held += if holds { claim * voice.weight } else { 0.0 };
    };
    let remembered = memory.iter().map(|numbers| numbers.map(|number| number as f32)).enumerate();
    match voice.leaf {
        Voice::COLLAPSED => {
            remembered.for_each(|(slot, [_, sum, claimed])| add(slot, sum, claimed))
        }
        Voice::PREVIOUS => remembered
            .filter(|(_, [last, ..])| !last.is_nan())
            .for_each(|(slot, [last, ..])| add(slot, last, 1.0)),
        leaf => {
            let leaf = &graph.leaves[leaf as usize];
            let animation = &*leaf.animation;
            for (curve, &slot) in
                animation.curves.iter().zip(&graph.curves.slots[usize::from(leaf.clip)])
            {
                let reference = if mode == BlendMode::Additive { curve.reference } else { 0.0 };
                add(slot, curve.sample(voice.phase * animation.duration) - reference, 1.0);
            }
        }
    }
}

/// Keeps feedback through last values from running away to infinity.
fn bounded(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e30, 1e30) }
}

impl Update<'_> {
    /// Fills the step's curves, and sets the parameters that they drive.
    pub(super) fn blend_curves(&mut self) {
        let graph = self.graph;
        self.step.curve_values.extend_from_slice(&graph.curves.defaults);
        (0..self.layers.len()).for_each(|index| self.blend_layer_curves(index));
        let memory = self.numbers[memory_range(graph, 0)].as_chunks_mut::<3>().0;
        for ([last, ..], &value) in memory.iter_mut().zip(&self.step.curve_values) {
            *last = value.into();
        }
        for &(curve, parameter) in &graph.curves.drivers {
            self.numbers[usize::from(parameter)] = self.step.curve_values[curve].into();
        }
    }

    fn blend_layer_curves(&mut self, index: usize) {
        let (graph, view) = (self.graph, View::new(self.graph, self.layers, self.voices, index));
        let (memory, sums) = (
            self.numbers[memory_range(graph, index)].as_chunks_mut().0,
            &mut self.step.scratch.curve_sums,
        );
        sums.clear();
        sums.resize(memory.len(), CurveSum::default());
        view.mix().for_each(|(voice, side)| {
            add(graph, view.layer.mode, (voice, view.state(side).holds), memory, sums)
        });

        let (weight, held_share) = (view.own.weight.max(0.0), view.held_share());
        let is_playing = view.mix().any(|(voice, _)| voice.leaf != Voice::PREVIOUS);
        for ((value, total), [last, ..]) in self.step.curve_values.iter_mut().zip(sums).zip(memory)
        {
            let (mut own, below) = (total.sum, *value);
            if view.layer.mode == BlendMode::Additive {
                *value = bounded(below + weight * own);
            } else {
                let may_hold = !last.is_nan() && (index == 0 || total.claimed > 0.0);
                let kept = if may_hold { (held_share - total.held).max(0.0) } else { 0.0 };
                own += if kept > 0.0 { kept * *last as f32 } else { 0.0 };
                own = bounded(own + (1.0 - total.claimed - kept).max(0.0) * below);
                *value = if weight == 1.0 { own } else { bounded(below + weight * (own - below)) };
            }
            if index > 0 && (is_playing || !last.is_nan()) {
                *last = bounded(own).into();
            }
        }
    }

    /// Stores the curves of frozen voices that are being collapsed.
    pub(super) fn collapse_curves(&mut self, index: usize, voices: Range<usize>) {
        let (memory, sums) = (
            self.numbers[memory_range(self.graph, index)].as_chunks_mut().0,
            &mut self.step.scratch.curve_sums,
        );
        sums.clear();
        sums.resize(memory.len(), CurveSum::default());
        for &voice in &self.voices[voices] {
            add(self.graph, self.graph.layers[index].mode, (voice, false), memory, sums);
        }
        for ([_, sum, claimed], total) in memory.iter_mut().zip(sums) {
            (*sum, *claimed) = (bounded(total.sum).into(), total.claimed.into());
        }
    }
}
