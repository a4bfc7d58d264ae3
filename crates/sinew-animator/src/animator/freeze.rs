//! Keeping an interrupted fade as a still blend.

use super::layer::{FROM, TO};
use super::plan;
use super::update::Update;
use crate::graph::Voice;

/// Frozen voices lighter than this are dropped.
const INAUDIBLE: f32 = 1e-6;

impl Update<'_> {
    /// Turns what each layer shows into a still first side, for another fade to start from.
    pub(super) fn freeze(&mut self, machine: usize) {
        for &index in &self.graph.layers[machine].views {
            let (layer, shares, motion) =
                (&self.graph.layers[index], self.view(index).shares(), self.layer_motion(index));
            self.step.scratch.motions[index][FROM] = motion;
            self.layers[index].frozen_velocity =
                motion.stretched(if self.dt.abs() > 1e-9 { 1.0 / self.dt } else { 0.0 });

            let (first, mut count) = (layer.voices[FROM].start, 0);
            for side in [FROM, TO] {
                for place in layer.voices[side].clone().take(self.layers[index].counts[side].into())
                {
                    let voice = Voice {
                        weight: self.voices[place].weight * shares[side],
                        ..self.voices[place]
                    };
                    self.voices[first + count] = voice;
                    count += usize::from(voice.weight > INAUDIBLE);
                }
            }
            if count > layer.voices[FROM].len() {
                self.collapse(index, first..first + count);
                count = 1;
            }
            self.layers[index].counts = [count as u16, 0];
        }
    }

    /// Sums frozen voices that have outgrown their room into one stored pose.
    #[cold]
    fn collapse(&mut self, index: usize, voices: std::ops::Range<usize>) {
        let (graph, samples) = (self.graph, &mut self.step.scratch.samples);
        samples.clear();
        samples.extend(
            self.voices[voices.clone()]
                .iter()
                .map(|&voice| plan::sample(graph, graph.layers[index].mode, voice)),
        );
        self.history.freeze(&graph.library, index, samples);
        self.collapse_curves(index, voices.clone());
        self.voices[voices.start] = Voice { leaf: Voice::COLLAPSED, weight: 1.0, phase: 0.0 };
    }
}
