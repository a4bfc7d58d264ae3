//! One `advance`: fades, time, events, and the clips that end or start on the way.

use super::state::{ClipState, bounced};
use super::{Player, Wrap};
use crate::animation::Origin;
use crate::error::finite;
use crate::graph::Graph;
use crate::time::{Cycles, Playback, Span};
use crate::{Culling, Error, Event, Step};

/// Longer steps are cut to this many seconds, which keeps all sums finite.
const MAX_DT: f32 = 1e7;

/// The most passes of a ping-pong clip in one step whose events all fire.
const MAX_PASSES: i64 = 4096;

impl Player {
    /// Lets `dt` seconds pass, and fills `step` with the events, curves and root motion. It
    /// computes no pose. A negative `dt` runs the clips backwards, while fades go on.
    pub fn advance(&mut self, dt: f32, step: &mut Step) -> Result<(), Error> {
        step.begin(&self.controller.graph().curves.names);
        let dt = finite(dt, "`dt`")?.clamp(-MAX_DT, MAX_DT);
        if !(self.settings.is_hidden && self.settings.culling == Culling::Completely) {
            self.run(dt.into(), step);
        }
        self.blend_curves(step);
        self.pick_sprites(step);
        Ok(())
    }

    /// The update is cut where a queued clip starts, so that the frame rate does not move it.
    #[inline]
    fn run(&mut self, mut dt: f64, step: &mut Step) {
        if self.is_unsettled {
            self.settle(&mut step.events);
        }
        while let Some((id, wait)) = self.next_in_queue().filter(|(_, wait)| *wait < dt) {
            if wait > 0.0 {
                self.pass(wait, step);
            }
            self.start_queued(id);
            dt -= wait;
        }
        self.pass(dt, step);
        if self.is_unsettled {
            self.close_windows(&mut step.events);
        }
    }

    /// Clears away what has stopped since the last update began.
    fn settle(&mut self, events: &mut Vec<Event>) {
        self.close_windows(events);
        self.states.iter_mut().for_each(ClipState::settle);
        self.states.retain(|state| !state.is_spent());
        self.arrange();
        self.is_unsettled = false;
    }

    /// Closes the windows of every clip that is no longer playing.
    fn close_windows(&mut self, events: &mut Vec<Event>) {
        let graph = self.controller.graph();
        for state in
            self.states.iter_mut().filter(|state| state.windows != 0 && !state.is_enabled())
        {
            let origin = Origin { weight: 0.0, ..origin(graph, state) };
            let animation = &graph.clips[state.clip()].animation.0;
            animation.interrupt_windows(&mut state.windows, origin, events);
        }
    }

    #[inline]
    fn pass(&mut self, dt: f64, step: &mut Step) {
        let graph = self.controller.graph();
        for layer in self.states[..self.shown].chunk_by_mut(|a, b| a.layer == b.layer) {
            let playing = layer.iter_mut().filter(|state| state.is_enabled());
            playing.for_each(|state| state.run_fade(dt.abs() as f32));
            let number = layer[0].layer;
            let shared_pace = self.settings.is_synced(number).then(|| {
                align(layer, number);
                average_pace(layer)
            });
            for state in layer.iter_mut().filter(|state| state.is_enabled()) {
                let pace = shared_pace.filter(|_| is_looping(state));
                state.run_time(Cycles::new(pace.unwrap_or_else(|| state.pace()) * dt));
                fire(graph, state, &mut step.events);
            }
        }
        self.add_root_motion(step);
        let playing = self.states[..self.shown].iter_mut().filter(|state| state.is_enabled());
        if playing.fold(false, |any, state| any | state.finish()) {
            self.arrange();
        }
    }
}

#[inline]
fn is_looping(state: &ClipState) -> bool {
    state.wrap == Wrap::Loop && state.is_enabled()
}

/// Gives the loops of `layer` the time of the heaviest among those that were already under way.
#[inline]
pub(super) fn align(states: &mut [ClipState], layer: u8) {
    let takes_part = |state: &ClipState| state.layer == layer && is_looping(state);
    let rank = |state: &ClipState| (!state.is_entering, state.weight);
    let loops = states.iter().filter(|state| takes_part(state));
    let leader = loops.reduce(|best, state| if rank(state) > rank(best) { state } else { best });
    let Some(&ClipState { time, is_entering, .. }) = leader else { return };
    for state in states.iter_mut().filter(|state| takes_part(state)) {
        (state.time, state.is_entering) = (time, is_entering);
    }
}

/// Loops per second. If no clip has weight, all count alike.
#[inline]
fn average_pace(layer: &[ClipState]) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for state in layer.iter().filter(|state| is_looping(state)) {
        let weight = f64::from(state.weight).max(1e-30);
        (sum, total) = (sum + weight * state.pace(), total + weight);
    }
    if total > 0.0 { sum / total } else { 0.0 }
}

fn origin<'a>(graph: &'a Graph, state: &ClipState) -> Origin<'a> {
    let name = &graph.repertoire.of(state).name;
    Origin { state: name, layer: state.layer.into(), weight: state.weight }
}

/// Reports what a clip has just passed.
#[inline(always)]
fn fire(graph: &Graph, state: &mut ClipState, events: &mut Vec<Event>) {
    let mut entering = std::mem::take(&mut state.is_entering);
    let animation = &graph.clips[state.clip()].animation;
    if animation.0.marks.is_empty() {
        return;
    }
    let span = state.span(animation);
    let is_simple = state.wrap != Wrap::PingPong && animation.0.windows.is_empty();
    if is_simple && !span.may_pass(&animation.0.marks) {
        return;
    }
    let (origin, whole) = (origin(graph, state), Span { from: state.before, to: state.time });
    let backwards = whole.to < whole.from || whole.to == whole.from && state.speed < 0.0;
    let mut play = |span, backwards| {
        let looping = state.wrap == Wrap::Loop;
        let playback = Playback { looping, entering: std::mem::take(&mut entering), backwards };
        animation.0.fire((span, playback), true, Some(&mut state.windows), origin, events);
    };
    if state.wrap == Wrap::PingPong {
        passes(whole).for_each(|(span, is_return)| play(span, backwards != is_return));
    } else {
        play(span, backwards);
    }
}

/// Cuts a ping-pong clip's `span` at each turn, into stretches of the clip's own time, each with
/// whether it belongs to a return pass.
fn passes(Span { from, to }: Span) -> impl Iterator<Item = (Span, bool)> {
    let (low, high) = (from.min(to), from.max(to));
    let (first, last) = (low.loops(), (high - Cycles::from_parts(0, 1)).loops().max(low.loops()));
    (0..=(last - first).min(MAX_PASSES)).rev().map(move |to_come| {
        let lap = if to < from { first + to_come } else { last - to_come };
        let (start, end) = (Cycles::from_parts(lap, 0), Cycles::from_parts(lap + 1, 0));
        let within = |time: Cycles| bounced(time.clamp(start, end), lap);
        (Span { from: within(from), to: within(to) }, lap % 2 != 0)
    })
}
