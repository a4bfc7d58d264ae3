//! Playing one side of a layer: its blend weights, its events and its root motion.

use super::layer::FROM;
use super::update::Update;
use crate::animation::{Origin, WeightedMotion};
use crate::graph::{Graph, Layer, Leaf, State, Voice};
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
pub(super) struct Playhead<'a> {
    pub state: &'a State,
    pub offset: Cycles,
    pub span: Span,
    pub is_entering: bool,
}

impl Playhead<'_> {
    #[inline(always)]
    fn clip_time(&self, leaf: &Leaf, time: Cycles) -> Cycles {
        leaf.clip_time(time, self.state.is_reversed, self.offset)
    }

    #[inline(always)]
    fn clip_span(&self, leaf: &Leaf) -> Span {
        Span { from: self.clip_time(leaf, self.span.from), to: self.clip_time(leaf, self.span.to) }
    }

    #[inline]
    fn through(&self, leaf: &Leaf) -> (Span, Playback) {
        let span = self.clip_span(leaf);
        let backwards = if span.to == span.from {
            leaf.is_reversed != self.state.is_reversed
        } else {
            span.to < span.from
        };
        (span, Playback { looping: leaf.is_looping, entering: self.is_entering, backwards })
    }

    /// Sets each voice's phase. Returns the sum of their root motion, and whether any may fire.
    #[inline(always)]
    pub(super) fn place(
        &self,
        voices: &mut [Voice],
        graph: &Graph,
        layer: &Layer,
        travel_from: Option<Cycles>,
    ) -> (WeightedMotion, bool) {
        let (mut motion, mut may_fire) = (WeightedMotion::default(), false);
        for voice in voices {
            let Some(leaf) = graph.leaves.get(voice.leaf as usize) else { continue };
            let (animation, span) = (&*leaf.animation, self.clip_span(leaf));
            voice.phase = span.to.phase(leaf.is_looping);
            may_fire |= animation.may_fire(span);
            if let Some(root) = animation.root.as_ref().filter(|_| layer.root_weight > 0.0) {
                let from = match travel_from {
                    Some(from) if from == self.span.from => span.from,
                    Some(from) => self.clip_time(leaf, from),
                    None => span.to,
                };
                let own = WeightedMotion::of(root, Span { from, ..span }, leaf.is_looping);
                motion = motion.plus(own, voice.weight);
            }
        }
        (motion, may_fire)
    }
}

impl<'a> Update<'a> {
    /// Works out which clips a side blends, in every layer that shows it, and so its duration.
    pub(super) fn weigh(&mut self, machine: usize, side: usize) {
        let (state, mut duration) = (self.layers[machine].sides[side].state, 0.0);
        for &index in &self.graph.layers[machine].views {
            let layer = &self.graph.layers[index];
            let voices = &mut self.voices[layer.voices[side].clone()];
            let (count, own) = self.graph.weigh(index, state, self.numbers, voices);
            self.layers[index].counts[side] = count;
            match own {
                Some(own) if index == machine => duration = own,
                Some(own) if layer.affects_timing => {
                    duration += self.layers[index].weight.clamp(0.0, 1.0) * (own - duration)
                }
                _ => {}
            }
        }
        self.layers[machine].sides[side].set_duration(duration);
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

    pub(super) fn play(&mut self, machine: usize, side: usize, stride: Stride) {
        let playhead = self.playhead(machine, side, stride.span);
        let playing = &mut self.layers[machine].sides[side];
        playing.is_entering &= !stride.fires;
        if let Some(by) = playhead.state.time_by {
            playing.shown = self.numbers[usize::from(by)] as f32;
        }
        let travel_from = playhead.state.time_by.is_none().then_some(stride.travel_from);
        for &index in &self.graph.layers[machine].views {
            let layer = &self.graph.layers[index];
            let voices = &mut self.voices[layer.voices[side].start..];
            let voices = &mut voices[..self.layers[index].counts[side].into()];
            let (motion, may_fire) = playhead.place(voices, self.graph, layer, travel_from);
            self.step.scratch.motions[index][side] = motion;
            if stride.fires && (may_fire || self.layers[index].sides[side].windows != 0) {
                self.fire(index, side, playhead);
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

    #[inline(never)]
    pub(super) fn fire(&mut self, index: usize, side: usize, playhead: Playhead) {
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
                leaf.animation.fire(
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
                (&*leaf.animation, self.playhead(machine, side, span).through(leaf));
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
