//! The plain data that an animator keeps for each layer.

use super::one_shot::Comeback;
use crate::animation::{WeightedMotion, WindowSet};
use crate::graph::{Graph, Layer, Length, State, Voice};
use crate::time::Cycles;

/// The side that is current, or the source of a fade.
pub(super) const FROM: usize = 0;
/// The side that is the destination of a fade.
pub(super) const TO: usize = 1;

/// A synced layer uses its source's times, fade and request, and keeps the rest for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LayerState {
    /// The second is in use only during a fade.
    pub sides: [Side; 2],
    pub fade: Option<Fade>,
    pub request: Option<Request>,
    pub comeback: Comeback,
    /// How many voices each side has.
    pub counts: [u16; 2],
    pub weight: f32,
    /// The root motion per second of a frozen first side.
    pub frozen_velocity: WeightedMotion,
    /// When the latest inertial switch was made, and how many seconds it lasts.
    pub inertia_started: f64,
    pub inertia_seconds: f32,
}

/// A state that is playing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Side {
    pub time: Cycles,
    /// The seconds that one loop takes at speed 1, under the present blend.
    pub duration: f32,
    /// The value of its `time_by` parameter that is on show.
    pub shown: f32,
    pub state: u16,
    /// The clip that `windows` refers to.
    pub window_clip: u16,
    pub windows: WindowSet,
    /// It has not yet fired the events at its starting time.
    pub is_entering: bool,
    /// Its behaviours have had their `Enter`.
    pub is_announced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fade {
    pub progress: f32,
    pub length: f32,
    pub is_normalized: bool,
    /// An index into the layer's transitions, or [`Fade::REQUESTED`].
    pub transition: u32,
    /// The first side is a still blend, left by a fade that this one interrupted.
    pub is_frozen: bool,
    /// The destination of that fade.
    pub interrupted: u16,
}

impl Fade {
    /// The game asked for it.
    pub(super) const REQUESTED: u32 = u32::MAX;

    pub(super) fn length(&self) -> Length {
        Length { amount: self.length, is_normalized: self.is_normalized }
    }
}

/// A [`Switch`](crate::Switch), checked and packed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Request {
    pub state: u16,
    pub fade: f32,
    pub is_fade_normalized: bool,
    pub start: f32,
    /// `None` if no starting time was given.
    pub is_start_normalized: Option<bool>,
    pub progress: f32,
}

impl Side {
    pub(super) fn new(state: u16) -> Self {
        Self { state, duration: 1.0, is_entering: true, ..Self::default() }
    }

    /// A state with nothing to play lasts 1 s.
    #[inline]
    pub(super) fn set_duration(&mut self, seconds: f32) {
        self.duration = if seconds > 1e-6 {
            seconds
        } else if seconds > 0.0 {
            1e-6
        } else {
            1.0
        };
    }

    /// Loops per second at `speed`.
    #[inline]
    pub(super) fn pace(&self, speed: f32) -> f64 {
        f64::from(speed) / f64::from(self.duration)
    }

    /// The seconds that one loop takes at `speed`; at speed 1 if it stands still.
    #[inline]
    pub(super) fn length(&self, speed: f32) -> f32 {
        if speed == 0.0 { self.duration } else { (self.duration / speed.abs()).min(1e30) }
    }
}

impl State {
    /// How fast its time runs; negative is backwards.
    #[inline]
    pub(super) fn rate(&self, numbers: &[f64]) -> f32 {
        self.speed_by
            .map_or(self.speed, |by| self.speed * numbers[usize::from(by)].clamp(-1e6, 1e6) as f32)
    }

    #[inline]
    pub(super) fn offset(&self, numbers: &[f64]) -> Cycles {
        let by = self.cycle_offset_by.map(|by| Cycles::new(numbers[usize::from(by)]));
        self.cycle_offset + by.unwrap_or_default()
    }
}

impl LayerState {
    pub(super) fn new(layer: &Layer) -> Self {
        Self {
            sides: [Side::new(layer.logic.start), Side::default()],
            fade: None,
            request: None,
            comeback: Comeback { state: layer.logic.start, fade_ms: 0 },
            counts: [0; 2],
            weight: layer.weight,
            frozen_velocity: WeightedMotion::default(),
            inertia_started: 0.0,
            inertia_seconds: 0.0,
        }
    }

    #[inline]
    pub(super) fn is_frozen(&self) -> bool {
        self.fade.is_some_and(|fade| fade.is_frozen)
    }

    /// The sides whose clips are moving.
    #[inline]
    pub(super) fn live_sides(&self) -> std::ops::Range<usize> {
        usize::from(self.is_frozen())..1 + usize::from(self.fade.is_some())
    }
}

/// What one layer of an animator is showing.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub graph: &'a Graph,
    pub index: usize,
    pub layer: &'a Layer,
    pub own: &'a LayerState,
    /// The state of the layer whose machine it shows.
    pub machine: &'a LayerState,
    voices: &'a [Voice],
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(
        graph: &'a Graph,
        layers: &'a [LayerState],
        voices: &'a [Voice],
        index: usize,
    ) -> Self {
        let layer = &graph.layers[index];
        Self { graph, index, layer, own: &layers[index], machine: &layers[layer.source], voices }
    }

    #[inline]
    pub(super) fn voices(&self, side: usize) -> &'a [Voice] {
        &self.voices[self.layer.voices[side].start..][..self.own.counts[side].into()]
    }

    #[inline]
    pub(super) fn state(&self, side: usize) -> &'a State {
        self.layer.logic.state(self.machine.sides[side].state)
    }

    /// Whether a side's state has Write Defaults off.
    #[inline]
    pub(super) fn holds(&self, side: usize) -> bool {
        self.layer.may_hold && self.state(side).holds
    }

    /// Each side's share of the layer.
    #[inline]
    pub(super) fn shares(&self) -> [f32; 2] {
        self.machine.fade.map_or([1.0, 0.0], |fade| self.shares_at(fade.progress))
    }

    fn shares_at(self, progress: f32) -> [f32; 2] {
        match [self.yields(FROM), self.yields(TO)] {
            [false, true] => [1.0, 0.0],
            [true, false] => [0.0, 1.0],
            _ => [1.0 - progress, progress],
        }
    }

    /// On the first layer an empty state has nothing to blend with, and leaves a fade to the other side.
    pub(super) fn yields(&self, side: usize) -> bool {
        let is_empty = match side {
            FROM if self.machine.is_frozen() => self.own.counts[FROM] == 0,
            _ => self.graph.motion(self.index, self.machine.sides[side].state).is_none(),
        };
        self.index == 0 && is_empty && !self.holds(side)
    }

    /// Every voice that has weight, with its weight in the layer, and its side.
    #[inline]
    pub(super) fn mix(self) -> impl Iterator<Item = (Voice, usize)> + 'a {
        let shares = self.shares();
        let side = move |side: usize| {
            let voices = if shares[side] > 0.0 { self.voices(side) } else { &[] };
            voices
                .iter()
                .map(move |voice| (Voice { weight: voice.weight * shares[side], ..*voice }, side))
        };
        side(FROM).chain(side(TO))
    }

    /// The share of the layer whose states keep the last values.
    #[inline]
    pub(super) fn held_share(&self) -> f32 {
        let [from, to] = self.shares();
        let held = |side, share| if share > 0.0 && self.holds(side) { share } else { 0.0 };
        held(FROM, from) + held(TO, to)
    }
}
