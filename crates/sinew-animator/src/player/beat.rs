//! Keeping the loops of a synced layer together.

use super::ClipState;
use crate::time::Cycles;

/// The time and the pace that some loops share.
#[derive(Default)]
pub(super) struct Beat {
    /// Those of the leader: the heaviest among the loops that were already under way.
    time: Cycles,
    is_under_way: bool,
    weight: Option<f32>,
    /// Of the paces by weight, and of the weights.
    sums: (f64, f64),
}

impl Beat {
    #[inline(always)]
    pub(super) fn include(&mut self, state: &ClipState) {
        let is_under_way = !state.is_entering;
        if (is_under_way, Some(state.weight)) > (self.is_under_way, self.weight) {
            (self.time, self.is_under_way) = (state.time, is_under_way);
            self.weight = Some(state.weight);
        }
        // If no clip has weight, all count alike.
        let weight = f64::from(state.weight) + 1e-30;
        self.sums = (self.sums.0 + weight * state.pace(), self.sums.1 + weight);
    }

    /// Loops per second.
    #[inline(always)]
    pub(super) fn pace(&self) -> f64 {
        if self.sums.1 > 0.0 { self.sums.0 / self.sums.1 } else { 0.0 }
    }

    /// Gives a loop the leader's time.
    #[inline(always)]
    pub(super) fn align<'a>(&self, state: &'a mut ClipState) -> &'a mut ClipState {
        (state.time, state.is_entering) = (self.time, !self.is_under_way);
        state
    }
}

/// Gives the loops of `layer` their leader's time.
pub(super) fn align(states: &mut [ClipState], layer: u8) {
    let takes_part = |state: &&mut ClipState| state.layer == layer && state.is_looping();
    let mut beat = Beat::default();
    states.iter_mut().filter(takes_part).for_each(|state| beat.include(state));
    states.iter_mut().filter(takes_part).for_each(|state| _ = beat.align(state));
}
