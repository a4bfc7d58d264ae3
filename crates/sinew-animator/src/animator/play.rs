//! Playing one side of a layer: its blend weights, its events and its root motion.

use super::layer::FROM;
use super::update::Update;
use crate::animation::{Origin, WeightedMotion};
use crate::graph::{Leaf, State, Voice};
use crate::time::{Cycles, Playback, Span};

/// What a side does in one update.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    /// The stretch of its state's time that it plays.
    pub span: Span,
    /// Where its root motion starts from.
    pub travel_from: Cycles,
    /// False while it waits at weight 0, with its starting events still to come.
    pub fires: bool,
}

/// How a state's time maps to its clips'.
#[derive(Clone, Copy)]
struct Playhead<'a> {
    state: &'a State,
    offset: Cycles,
    span: Span,
    is_entering: bool,
}

impl Playhead<'_> {
    #[inline]
    fn clip_time(&self, leaf: &Leaf, time: Cycles) -> Cycles {
        leaf.clip_time(time, self.state.is_reversed, self.offset)
    }

    #[inline]
    fn through(&self, leaf: &Leaf) -> (Span, Playback) {
        let span = Span {
            from: self.clip_time(leaf, self.span.from),
            to: self.clip_time(leaf, self.span.to),
        };
        let backwards = if span.to == span.from {
            leaf.is_reversed != self.state.is_reversed
        } else {
            span.to < span.from
        };
        (span, Playback { looping: leaf.is_looping, entering: self.is_entering, backwards })
    }
}

impl<'a> Update<'a> {
    /// Works out which clips a side blends, in every layer that shows it, and so its duration.
    #[inline(always)]
    pub(super) fn weigh(&mut self, machine: usize, side: usize) {
        let state = self.layers[machine].sides[side].state;
        let mut duration = 0.0;
        for &index in &self.graph.layers[machine].views {
            match self.weigh_view(index, side, state) {
                Some(own) if index == machine => duration = own,
                Some(own) if self.graph.layers[index].affects_timing => {
                    duration += self.layers[index].weight.clamp(0.0, 1.0) * (own - duration)
                }
                _ => {}
            }
        }
        self.layers[machine].sides[side].duration =
            if duration > 0.0 { duration.max(1e-6) } else { 1.0 };
    }

    /// Returns the duration of the layer's own blend, unless it plays nothing.
    #[inline(always)]
    fn weigh_view(&mut self, index: usize, side: usize, state: u16) -> Option<f32> {
        let layer = &self.graph.layers[index];
        let voices = &mut self.voices[layer.voices[side].clone()];
        let Some(motion) = layer.role(state).playing(self.numbers) else {
            let repeats = index > 0 && layer.logic.state(state).holds;
            voices[0] = Voice { leaf: Voice::PREVIOUS, weight: 1.0, phase: 0.0 };
            self.layers[index].counts[side] = repeats.into();
            return None;
        };
        let count = self.graph.motions[motion].weigh(self.numbers, voices);
        self.layers[index].counts[side] = count as u16;
        let (mut length, mut weight) = (0.0, 0.0);
        for voice in &voices[..count] {
            length += voice.weight * self.graph.leaves[voice.leaf as usize].length;
            weight += voice.weight;
        }
        (weight > 0.0).then(|| length / f32::min(weight, 1.0))
    }

    /// Places a side's voices at its present time, with no events.
    pub(super) fn show(&mut self, machine: usize, side: usize) {
        let time = self.layers[machine].sides[side].time;
        self.play(
            machine,
            side,
            Stride { span: Span { from: time, to: time }, travel_from: time, fires: false },
        );
    }

    #[inline(always)]
    pub(super) fn play(&mut self, machine: usize, side: usize, stride: Stride) {
        let playhead = self.playhead(machine, side, stride.span);
        let playing = &mut self.layers[machine].sides[side];
        playing.is_entering &= !stride.fires;
        if let Some(by) = playhead.state.time_by {
            playing.shown = self.numbers[usize::from(by)] as f32;
        }
        let travel_from = playhead.state.time_by.is_none().then_some(stride.travel_from);
        for &index in &self.graph.layers[machine].views {
            let may_fire = self.place_voices(index, side, &playhead, travel_from);
            if stride.fires && (may_fire || self.layers[index].sides[side].windows != 0) {
                self.fire(index, side, &playhead);
            }
        }
    }

    #[inline(always)]
    fn playhead(&self, machine: usize, side: usize, span: Span) -> Playhead<'a> {
        let playing = &self.layers[machine].sides[side];
        let state = self.graph.layers[machine].logic.state(playing.state);
        let span = state.time_by.map_or(span, |by| {
            let to = Cycles::new(self.numbers[usize::from(by)]);
            Span { from: if playing.is_entering { to } else { Cycles::new(playing.shown) }, to }
        });
        Playhead {
            state,
            offset: state.offset(self.numbers),
            span,
            is_entering: playing.is_entering,
        }
    }

    /// Sets each voice's phase and sums their root motion. Returns whether any may fire.
    #[inline(always)]
    fn place_voices(
        &mut self,
        index: usize,
        side: usize,
        playhead: &Playhead,
        travel_from: Option<Cycles>,
    ) -> bool {
        let layer = &self.graph.layers[index];
        let (mut motion, mut may_fire) = (WeightedMotion::default(), false);
        for voice in
            &mut self.voices[layer.voices[side].start..][..self.layers[index].counts[side].into()]
        {
            let Some(leaf) = self.graph.leaves.get(voice.leaf as usize) else { continue };
            let (animation, to) =
                (self.graph.animation(leaf), playhead.clip_time(leaf, playhead.span.to));
            voice.phase = to.phase(leaf.is_looping);
            if !animation.marks.is_empty() {
                let span = Span { from: playhead.clip_time(leaf, playhead.span.from), to };
                may_fire |= !animation.windows.is_empty() || span.may_pass(&animation.marks);
            }
            if let Some(root) = animation.root.as_ref().filter(|_| layer.root_weight > 0.0) {
                let from = travel_from.map_or(to, |from| playhead.clip_time(leaf, from));
                motion = motion.plus(
                    WeightedMotion::of(root, Span { from, to }, leaf.is_looping),
                    voice.weight,
                );
            }
        }
        self.step.scratch.motions[index][side] = motion;
        may_fire
    }

    #[inline(never)]
    fn fire(&mut self, index: usize, side: usize, playhead: &Playhead) {
        let (graph, view) = (self.graph, self.view(index));
        let (share, mut own) = (view.shares()[side], view.own.sides[side]);
        let is_audible = self.fires_events && view.own.weight > 0.0;
        let fires_all = graph
            .motion(index, view.machine.sides[side].state)
            .is_some_and(|motion| motion.fires_all_events);
        let heaviest = heaviest(view.voices(side)).filter(|_| is_audible);
        let windowed = self
            .window_voice(index, side)
            .filter(|_| is_audible && !self.is_cancelled(view.layer.source, side));

        let voices = &self.voices[graph.layers[index].voices[side].start..]
            [..self.layers[index].counts[side].into()];
        let origin = |weight: f32| Origin {
            state: &playhead.state.path,
            layer: index,
            weight: weight * share,
        };
        let window_clip = windowed.map(|place| graph.leaves[voices[place].leaf as usize].clip);
        if own.windows != 0 && window_clip != Some(own.window_clip) {
            let animation = &graph.clips[usize::from(own.window_clip)].animation.0;
            animation.interrupt_windows(&mut own.windows, origin(0.0), &mut self.step.events);
        }
        own.window_clip = window_clip.unwrap_or_default();
        for (place, voice) in voices.iter().enumerate() {
            let moments = is_audible && (fires_all || heaviest == Some(place));
            let windows = (windowed == Some(place)).then_some(&mut own.windows);
            if let Some(leaf) =
                graph.leaves.get(voice.leaf as usize).filter(|_| moments || windows.is_some())
            {
                graph.animation(leaf).fire(
                    playhead.through(leaf),
                    moments,
                    windows,
                    origin(voice.weight),
                    &mut self.step.events,
                );
            }
        }
        self.layers[index].sides[side] = own;
    }

    /// The voice whose windows count: the one that has some open, or else the heaviest.
    fn window_voice(&self, index: usize, side: usize) -> Option<usize> {
        let view = self.view(index);
        let (own, voices) = (&view.own.sides[side], view.voices(side));
        let clip = |voice: &Voice| self.graph.leaves.get(voice.leaf as usize).map(|leaf| leaf.clip);
        let open = (own.windows != 0)
            .then(|| voices.iter().position(|voice| clip(voice) == Some(own.window_clip)));
        open.flatten().or_else(|| heaviest(voices)).filter(|&place| clip(&voices[place]).is_some())
    }

    /// Whether a side is being left early, by anything but an exit time.
    fn is_cancelled(&self, machine: usize, side: usize) -> bool {
        let transitions = &self.graph.layers[machine].logic.transitions;
        let is_early = |index: u32| {
            transitions.get(index as usize).is_none_or(|transition| transition.exit_time.is_none())
        };
        side == FROM && self.layers[machine].fade.is_some_and(|fade| is_early(fade.transition))
    }

    /// Whether the side's clip has reached a window with this name hash by the end of `span`.
    pub(super) fn is_in_window(&self, machine: usize, side: usize, span: Span, hash: i32) -> bool {
        let is_still = side == FROM && self.layers[machine].is_frozen();
        self.window_voice(machine, side).filter(|_| !is_still).is_some_and(|place| {
            let leaf = &self.graph.leaves[self.view(machine).voices(side)[place].leaf as usize];
            let (animation, (span, playback)) =
                (self.graph.animation(leaf), self.playhead(machine, side, span).through(leaf));
            animation.reaches_window(span, playback, hash)
        })
    }

    /// Closes the side's open windows early, in every layer that shows it.
    pub(super) fn interrupt_windows(&mut self, machine: usize, side: usize) {
        let state =
            &self.graph.layers[machine].logic.state(self.layers[machine].sides[side].state).path;
        for &layer in &self.graph.layers[machine].views {
            let own = &mut self.layers[layer].sides[side];
            if own.windows != 0 {
                let animation = &self.graph.clips[usize::from(own.window_clip)].animation.0;
                animation.interrupt_windows(
                    &mut own.windows,
                    Origin { state, layer, weight: 0.0 },
                    &mut self.step.events,
                );
            }
        }
    }
}

/// The first of the heaviest.
#[inline]
fn heaviest(voices: &[Voice]) -> Option<usize> {
    (0..voices.len())
        .reduce(|best, place| if voices[place].weight > voices[best].weight { place } else { best })
}
