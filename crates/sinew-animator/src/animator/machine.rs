//! One layer's state machine: time passes, then at most one change of state begins.

use super::choose::Choice;
use super::explain::Busy;
use super::layer::{FROM, Fade, Request, Side, TO};
use super::play::Stride;
use super::update::Update;
use crate::graph::{Length, matching_phase};
use crate::time::{Cycles, Span};

/// A fade within this much of its end is over: ten steps of `0.1_f32` may fall just short of 1.
const DONE: f32 = 1.0 - 1e-5;

/// How a new state comes in.
struct Arrival {
    state: u16,
    start: Start,
    fade: Length,
    is_inertial: bool,
    transition: u32,
    /// The part of this update that the state plays.
    played: f32,
    /// The part of this update that the fade runs, and the progress that it starts from.
    faded: f32,
    progress: f32,
}

#[derive(Clone, Copy)]
enum Start {
    At(Length),
    /// Carrying on from an earlier play of it.
    From(Cycles),
    /// So that it is at this time when the update ends.
    Matching(Cycles),
}

/// Whether a source that fades to an empty first layer is still shown in the update that ends the fade.
#[derive(Clone, Copy, PartialEq)]
enum Linger {
    Yes,
    No,
}

impl Update<'_> {
    /// Any update at all. [`Update::carry_on`] is a short cut for the commonest.
    #[inline(never)]
    pub(super) fn run_machine(&mut self, machine: usize) {
        let request = self.layers[machine].request.take().or_else(|| self.comeback(machine));
        let mut spans = self.pass_time(machine);
        let is_ending = self.layers[machine].fade.is_some_and(|fade| fade.progress >= 1.0);
        let busy = request.map(|_| Busy::Requested).or(is_ending.then_some(Busy::FadeEnded));
        let choice = if busy.is_none() { self.choose(machine, &spans) } else { None };
        if self.step.verdicts.is_some() {
            self.explain(machine, &spans, busy, choice);
        }

        let played = choice.map_or(0.0, |choice| self.cut_at_exit(machine, choice, &mut spans));
        // An instant switch that the game asked for takes the whole update.
        if request.is_none_or(|request| request.fade > 0.0 || self.continues(machine, &request)) {
            self.play_sides(machine, &spans, true);
        }
        if is_ending {
            self.promote(machine, Linger::Yes);
        }
        if let Some(request) = request {
            self.obey(machine, request);
        } else if let Some(choice) = choice {
            self.take(machine, choice.transition, played);
        }
    }

    /// The part of this update that lies beyond the chosen exit time. If the switch is instant,
    /// that part is taken from the source's span.
    fn cut_at_exit(&self, machine: usize, choice: Choice, spans: &mut [Span; 2]) -> f32 {
        let transition = &self.graph.layers[machine].logic.transitions[choice.transition];
        let Some((side, moment)) = choice.crossing else { return 0.0 };
        let beyond = spans[side].fraction_after(moment);
        if transition.fade.amount == 0.0 || transition.is_inertial {
            spans[side].to = moment;
        }
        beyond
    }

    /// Moves the clocks of both sides and the fade on, and returns what each side covered.
    pub(super) fn pass_time(&mut self, machine: usize) -> [Span; 2] {
        let logic = &*self.graph.layers[machine].logic;
        for side in self.layers[machine].live_sides() {
            self.weigh(machine, side);
        }
        let layer = &mut self.layers[machine];
        let rate = |side: &Side| logic.state(side.state).rate(self.numbers);
        let mut paces = [layer.sides[FROM].pace(rate(&layer.sides[FROM])), 0.0];
        if let Some(fade) = &mut layer.fade {
            paces[TO] = layer.sides[TO].pace(rate(&layer.sides[TO]));
            let is_synced = logic
                .transitions
                .get(fade.transition as usize)
                .is_some_and(|transition| transition.is_synced);
            if is_synced && !fade.is_frozen && paces[FROM] * paces[TO] > 0.0 {
                let progress = f64::from(fade.progress);
                paces = [1.0 / ((1.0 - progress) / paces[FROM] + progress / paces[TO]); 2];
            }
            let seconds = fade.length().seconds(layer.sides[FROM].length(rate(&layer.sides[FROM])));
            fade.progress = progressed(fade.progress, self.dt, seconds);
        }
        let mut spans = [Span::default(); 2];
        for side in 0..1 + usize::from(layer.fade.is_some()) {
            let from = layer.sides[side].time.rebased();
            layer.sides[side].time = from + Cycles::new(paces[side] * f64::from(self.dt));
            spans[side] = Span { from, to: layer.sides[side].time };
        }
        spans
    }

    /// Plays each side through its span, for events and root motion.
    pub(super) fn play_sides(&mut self, machine: usize, spans: &[Span; 2], fires: bool) {
        if self.layers[machine].is_frozen() {
            for &view in &self.graph.layers[machine].views {
                self.step.scratch.motions[view][FROM] =
                    self.layers[view].frozen_velocity.stretched(self.dt);
            }
        }
        for side in self.layers[machine].live_sides() {
            self.play(
                machine,
                side,
                Stride { span: spans[side], travel_from: spans[side].from, fires },
            );
        }
    }

    /// Starts a transition that began with `played` of this update still to go.
    fn take(&mut self, machine: usize, index: usize, played: f32) {
        let transition = &self.graph.layers[machine].logic.transitions[index];
        self.use_triggers(&transition.condition);
        let state = self.follow(machine, transition.target);
        let layer = &self.layers[machine];
        let source = if layer.fade.is_some() { TO } else { FROM };
        let start = match transition.is_synced {
            true => Start::Matching(self.matching_time(machine, source, state)),
            false => Start::At(Length { amount: transition.offset, is_normalized: true }),
        };
        let (fade, is_inertial) = (transition.fade, transition.is_inertial);
        self.begin(
            machine,
            Arrival {
                state,
                start,
                fade,
                is_inertial,
                transition: index as u32,
                played,
                faded: played,
                progress: 0.0,
            },
        );
    }

    /// Whether `request` only asks for what is happening anyway.
    fn continues(&self, machine: usize, request: &Request) -> bool {
        let layer = &self.layers[machine];
        let is_active = layer.sides[usize::from(layer.fade.is_some())].state == request.state;
        is_active && request.is_start_normalized.is_none()
    }

    fn obey(&mut self, machine: usize, request: Request) {
        let layer = &self.layers[machine];
        if self.continues(machine, &request) {
            if request.fade == 0.0 && layer.fade.is_some() {
                self.promote(machine, Linger::No);
            }
            return;
        }
        let is_fading_out = layer.sides[FROM].state == request.state && !layer.is_frozen();
        let start = match request.is_start_normalized {
            None if is_fading_out => Start::From(layer.sides[FROM].time),
            is_normalized => Start::At(Length {
                amount: request.start,
                is_normalized: is_normalized.unwrap_or(true),
            }),
        };
        let fade = Length { amount: request.fade, is_normalized: request.is_fade_normalized };
        let Request { state, progress, .. } = request;
        self.begin(
            machine,
            Arrival {
                state,
                start,
                fade,
                is_inertial: false,
                transition: Fade::REQUESTED,
                played: 0.0,
                faded: 1.0,
                progress,
            },
        );
    }

    fn begin(&mut self, machine: usize, arrival: Arrival) {
        let logic = &*self.graph.layers[machine].logic;
        let before = self.layers[machine];
        let source = &before.sides[FROM];
        let seconds =
            arrival.fade.seconds(source.length(logic.state(source.state).rate(self.numbers)));
        let is_instant = seconds == 0.0 || arrival.is_inertial;
        let exit = logic
            .transitions
            .get(arrival.transition as usize)
            .and_then(|transition| transition.exit_time);
        if before.fade.is_some() {
            self.retire(machine, FROM);
            self.retire(machine, TO);
            if !is_instant {
                self.freeze(machine);
            }
        } else if exit.is_none() {
            self.interrupt_windows(machine, FROM);
        }

        let progress = if is_instant {
            1.0
        } else {
            progressed(arrival.progress, self.dt.abs() * arrival.faded, seconds)
        };
        self.layers[machine].fade = Some(Fade {
            progress,
            length: arrival.fade.amount,
            is_normalized: arrival.fade.is_normalized,
            transition: arrival.transition,
            is_frozen: before.fade.is_some(),
            interrupted: before.sides[TO].state,
        });
        self.enter(machine, &arrival, is_instant && exit.is_some());
        if arrival.is_inertial {
            let layer = &mut self.layers[machine];
            (layer.inertia_started, layer.inertia_seconds) =
                (self.clock - f64::from(self.dt.abs() * arrival.played), seconds);
        }
        if progress >= 1.0 {
            self.promote(machine, if is_instant { Linger::No } else { Linger::Yes });
        }
    }

    /// Starts the destination. If it `takes_over` at an exit time, its root motion follows on from
    /// the source's; otherwise it has a whole update's worth, which ends at its new time.
    fn enter(&mut self, machine: usize, arrival: &Arrival, takes_over: bool) {
        let layer = &self.graph.layers[machine];
        for &view in &layer.views {
            self.layers[view].sides[TO] = Side::new(arrival.state);
        }
        self.weigh(machine, TO);
        let (side, rate) = (
            &mut self.layers[machine].sides[TO],
            layer.logic.state(arrival.state).rate(self.numbers),
        );
        let stride = f64::from(rate) * f64::from(self.dt) / f64::from(side.duration);
        let played = Cycles::new(stride * f64::from(arrival.played));
        let from = match arrival.start {
            Start::At(Length { amount, is_normalized }) => {
                Cycles::new(if is_normalized { amount } else { amount / side.length(rate) })
            }
            Start::From(time) => time,
            Start::Matching(time) => time - played,
        };
        let to = from + played;
        (side.time, side.is_entering) = (to, !matches!(arrival.start, Start::From(_)));
        let travel_from = if takes_over { from } else { to - Cycles::new(stride) };
        let fires = self.layers[machine].fade.is_some_and(|fade| fade.progress > 0.0);
        self.play(machine, TO, Stride { span: Span { from, to }, travel_from, fires });
        for &view in layer.views.iter().filter(|_| takes_over) {
            let motions = &mut self.step.scratch.motions[view];
            motions[TO] = motions[FROM].then(motions[TO]);
        }
    }

    /// The time at which `state` is in step with what `side` is playing.
    fn matching_time(&self, machine: usize, side: usize, state: u16) -> Cycles {
        let (graph, view) = (self.graph, self.view(machine));
        let by_markers = || {
            let lead = |state| graph.motion(machine, state)?.leader.map(|leaf| &graph.leaves[leaf]);
            let (from, to) = (lead(view.machine.sides[side].state)?, lead(state)?);
            let time = from.clip_time(
                view.machine.sides[side].time,
                view.state(side).is_reversed,
                view.state(side).offset(self.numbers),
            );
            let phase =
                matching_phase(&from.animation.markers, time.phase(true), &to.animation.markers)?;
            let state = view.layer.logic.state(state);
            let time = Cycles::new(phase) - to.cycle_offset - state.offset(self.numbers);
            Some(if to.is_reversed != state.is_reversed { Cycles::ONE - time } else { time })
        };
        Cycles::from_parts(0, by_markers().unwrap_or(view.machine.sides[side].time).fraction())
    }

    /// Makes the destination the current state.
    fn promote(&mut self, machine: usize, linger: Linger) {
        self.retire(machine, FROM);
        for &index in &self.graph.layers[machine].views {
            let view = self.view(index);
            if !(linger == Linger::Yes && view.yields(TO) && !view.machine.is_frozen()) {
                let (regions, count) = (&self.graph.layers[index].voices, view.own.counts[TO]);
                self.voices.copy_within(
                    regions[TO].start..regions[TO].start + usize::from(count),
                    regions[FROM].start,
                );
                self.layers[index].counts[FROM] = count;
                self.step.scratch.motions[index][FROM] = self.step.scratch.motions[index][TO];
            }
        }
        for &index in &self.graph.layers[machine].views {
            let layer = &mut self.layers[index];
            (layer.sides, layer.counts[TO], layer.fade) =
                ([layer.sides[TO], Side::default()], 0, None);
        }
    }

    /// A side stops counting: its windows close, and its behaviours are due their `Exit`.
    fn retire(&mut self, machine: usize, side: usize) {
        self.interrupt_windows(machine, side);
        self.notice_exit(machine, side);
    }
}

/// A fade's progress `dt` later.
fn progressed(progress: f32, dt: f32, seconds: f32) -> f32 {
    let progress = if seconds > 0.0 { progress + dt / seconds } else { 1.0 };
    if progress >= DONE { 1.0 } else { progress.max(0.0) }
}
