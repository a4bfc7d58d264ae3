//! Starting, fading and stopping clips. Every command takes effect at once.

use super::beat::align;
use super::state::{ClipState, StateKey, Status};
use super::{ClipHandle, ClipKey, Player};
use crate::Error;
use crate::error::finite;

/// How a clip starts, for [`Player::start`]. The default is a cut, now, within the clip's layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cue {
    fade: f32,
    all_layers: bool,
    is_copy: bool,
    is_queued: bool,
}

impl Cue {
    /// Takes over at once.
    pub fn cut() -> Self {
        Self::default()
    }

    /// Takes over in that many seconds.
    pub fn fade(seconds: f32) -> Self {
        Self { fade: seconds, ..Self::default() }
    }

    /// Takes over from, and waits for, the clips of every layer.
    #[must_use]
    pub fn all_layers(self) -> Self {
        Self { all_layers: true, ..self }
    }

    /// Plays a copy from its start, so that a clip can fade into itself. The copy has the clip's
    /// settings, and is gone once it stops.
    #[must_use]
    pub fn as_copy(self) -> Self {
        Self { is_copy: true, ..self }
    }

    /// Plays a copy when the clips that it takes over from have only the fade left to play.
    #[must_use]
    pub fn queued(self) -> Self {
        Self { is_copy: true, is_queued: true, ..self }
    }
}

impl Player {
    /// Plays a clip at weight 1 and stops the others in its layer. If it is playing, it continues.
    pub fn play(&mut self, clip: impl ClipKey) -> Result<(), Error> {
        self.start(clip, Cue::cut()).map(drop)
    }

    /// Fades a clip in over `seconds`, and the others in its layer out. Calling it every frame
    /// does no harm. A clip that plays once also fades out over its last `seconds`.
    pub fn cross_fade(&mut self, clip: impl ClipKey, seconds: f32) -> Result<(), Error> {
        self.start(clip, Cue::fade(seconds)).map(drop)
    }

    /// Plays a copy of a clip when the others in its layer have ended, and returns its handle.
    pub fn play_queued(&mut self, clip: impl ClipKey) -> Result<ClipHandle, Error> {
        self.start(clip, Cue::cut().queued())
    }

    /// Like [`Player::play_queued`], fading over the last `seconds` of the others.
    pub fn cross_fade_queued(
        &mut self,
        clip: impl ClipKey,
        seconds: f32,
    ) -> Result<ClipHandle, Error> {
        self.start(clip, Cue::fade(seconds).queued())
    }

    /// Starts a clip as `cue` says, and returns its handle or its copy's. Unless it is queued
    /// itself, it empties the queue of the layers that it takes over.
    pub fn start(&mut self, clip: impl ClipKey, cue: Cue) -> Result<ClipHandle, Error> {
        let (fade, all_layers) = (fade_seconds(cue.fade)?, cue.all_layers);
        let found = self.find(clip)?;
        let index = if cue.is_copy { self.copy(found) } else { found };
        let ClipState { id, layer, .. } = self.states[index];
        if cue.is_queued {
            self.states[index].status = Status::Waiting { fade, all_layers };
            self.arrange();
            self.start_those_due();
        } else {
            let queue = self.states[self.shown..][..self.waiting].iter_mut();
            queue
                .filter(|other| other.id != id && (all_layers || other.layer == layer))
                .for_each(|other| other.stop(0.0));
            self.take_over(index, fade, all_layers);
        }
        Ok(self.controller.graph().repertoire.handle(id))
    }

    /// Plays a clip and fades it to `weight` over `seconds`, leaving the others alone.
    /// At weight 0 it goes on playing.
    pub fn blend(&mut self, clip: impl ClipKey, weight: f32, seconds: f32) -> Result<(), Error> {
        let (weight, seconds) = (usable_weight(weight)?, fade_seconds(seconds)?);
        let index = self.find(clip)?;
        self.states[index].fade_in(weight, seconds);
        self.shape = None;
        if index >= self.shown {
            self.arrange();
        }
        Ok(())
    }

    /// Stops and rewinds a clip, and drops its copies. Its weight stays as it is.
    pub fn stop(&mut self, clip: impl ClipKey) -> Result<(), Error> {
        let handle = self.handle(clip)?;
        self.stop_where(|state| handle.includes(state));
        Ok(())
    }

    /// Stops and rewinds every clip of one layer.
    pub fn stop_layer(&mut self, layer: u8) {
        self.stop_where(|state| state.layer == layer);
    }

    /// Stops and rewinds every clip.
    pub fn stop_all(&mut self) {
        self.stop_where(|_| true);
    }

    /// Takes a clip back to its start, playing or not.
    pub fn rewind(&mut self, clip: impl ClipKey) -> Result<(), Error> {
        let index = self.find(clip)?;
        self.rewind_within(index..index + 1);
        Ok(())
    }

    /// Takes every clip back to its start.
    pub fn rewind_all(&mut self) {
        self.rewind_within(0..self.states.len());
    }

    fn rewind_within(&mut self, states: std::ops::Range<usize>) {
        let states = self.states[states].iter_mut();
        states.filter(|state| state.status != Status::Ended).for_each(ClipState::rewind);
    }

    fn stop_where(&mut self, is_meant: impl Fn(&ClipState) -> bool) {
        for state in self.states.iter_mut().filter(|state| is_meant(state)) {
            state.stop(state.weight());
        }
        self.arrange();
    }

    /// Adds a stopped copy of a state, and returns its index.
    fn copy(&mut self, index: usize) -> usize {
        self.settings.copies = self.settings.copies.wrapping_add(1).max(1);
        let id = StateKey { copy: self.settings.copies, ..self.states[index].id };
        let mut copy = ClipState { id, windows: 0, ..self.states[index] };
        copy.stop(0.0);
        self.states.push(copy);
        self.states.len() - 1
    }

    /// Brings a state to weight 1, and those that it takes over from to a stop.
    pub(super) fn take_over(&mut self, index: usize, fade: f32, all_layers: bool) {
        self.states[index].fade_in(1.0, fade);
        self.shape = None;
        let ClipState { id, layer, .. } = self.states[index];
        if self.settings.is_synced(layer) {
            align(&mut self.states, layer);
        }
        let mut needs_arranging = index >= self.shown || self.waiting > 0;
        for other in &mut self.states[..self.shown] {
            if other.id == id || !all_layers && other.layer != layer {
                continue;
            }
            if fade > 0.0 {
                other.fade_out(fade);
            } else {
                other.stop(0.0);
                needs_arranging = true;
            }
        }
        if needs_arranging {
            self.arrange();
        }
    }
}

/// A fade too short to measure is a cut.
pub(super) fn fade_seconds(seconds: f32) -> Result<f32, Error> {
    Ok(if finite(seconds, "a fade's length")? < 1e-6 { 0.0 } else { seconds })
}

pub(super) fn usable_weight(weight: f32) -> Result<f32, Error> {
    Ok(finite(weight, "a clip's weight")?.clamp(0.0, 1e3))
}
