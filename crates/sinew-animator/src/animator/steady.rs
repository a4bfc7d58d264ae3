//! A short cut for the commonest update, in which one state plays on.

use super::layer::FROM;
use super::play::Playhead;
use super::update::Update;
use crate::graph::Layer;
use crate::time::{Cycles, Span};

impl<'a> Update<'a> {
    /// Does what [`Update::run_machine`] would; or, if anything more than playing on is due, lets
    /// no time pass and returns false.
    #[inline(always)]
    pub(super) fn carry_on(&mut self, index: usize, layer: &'a Layer) -> bool {
        let (own, logic) = (&mut self.layers[index], &*layer.logic);
        let side = &mut own.sides[FROM];
        // One-shots have states that are not in this list.
        let Some(state) = logic.states.get(usize::from(side.state)) else { return false };
        let is_changing = own.fade.is_some() || own.request.is_some();
        if is_changing || layer.views.len() > 1 || state.time_by.is_some() {
            return false;
        }
        let voices = &mut self.voices[layer.voices[FROM].start..];
        let (count, duration) = self.graph.weigh(index, side.state, self.numbers, voices);
        own.counts[FROM] = count;
        side.set_duration(duration.unwrap_or(0.0));
        let from = side.time.rebased();
        let stride = side.pace(state.rate(self.numbers)) * f64::from(self.dt);
        let span = Span { from, to: from + Cycles::new(stride) };
        let offset = state.offset(self.numbers);
        let playhead = Playhead { state, offset, span, is_entering: side.is_entering };
        let voices = &mut voices[..count.into()];
        let (motion, may_fire) = playhead.place(voices, self.graph, layer, Some(from));

        if !(logic.any_state.is_empty() && state.transitions.is_empty()) {
            for list in [&logic.any_state, &state.transitions] {
                for transition in &logic.transitions[list.clone()] {
                    if self.test(index, transition, FROM, span).is_ok() {
                        return false;
                    }
                }
            }
        }
        self.step.scratch.motions[index][FROM] = motion;
        let side = &mut self.layers[index].sides[FROM];
        (side.time, side.is_entering) = (span.to, false);
        if may_fire || side.windows != 0 {
            self.fire(index, FROM, playhead);
        }
        true
    }
}
