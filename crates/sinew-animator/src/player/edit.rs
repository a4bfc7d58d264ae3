//! Changing one clip's state by hand.

use std::ops::Deref;

use super::commands::usable_weight;
use super::state::Status;
use super::{ClipState, Player, Wrap};
use crate::Error;
use crate::error::finite;
use crate::time::Cycles;

/// One clip of a [`Player`], to change. The setters chain.
#[derive(Debug)]
pub struct ClipStateMut<'a> {
    player: &'a mut Player,
    index: usize,
}

impl<'a> ClipStateMut<'a> {
    pub(super) fn new(player: &'a mut Player, index: usize) -> Self {
        player.shape = None;
        Self { player, index }
    }

    /// Pauses or resumes the clip, at its present time and weight. A copy that is paused is gone.
    pub fn set_enabled(&mut self, is_enabled: bool) -> &mut Self {
        if is_enabled != self.is_enabled() || self.is_waiting() {
            self.state().status = if is_enabled { Status::Playing } else { Status::Stopped };
            self.rearrange();
        }
        self
    }

    /// Sets its weight, and ends any fade. Below 0 counts as 0.
    #[inline]
    pub fn set_weight(&mut self, weight: f32) -> Result<&mut Self, Error> {
        let weight = usable_weight(weight)?;
        self.state().hold(weight);
        Ok(self)
    }

    /// Sets how fast its time runs. To play a clip backwards once, also set its time to its end.
    pub fn set_speed(&mut self, speed: f32) -> Result<&mut Self, Error> {
        let speed = usable_speed(speed)?;
        self.state().speed = speed;
        Ok(self)
    }

    /// Jumps to a time in seconds, with no events or root motion on the way.
    pub fn set_time(&mut self, seconds: f32) -> Result<&mut Self, Error> {
        let seconds = f64::from(finite(seconds, "a clip's time")?);
        self.state().time = Cycles::new(seconds / f64::from(self.length));
        Ok(self)
    }

    /// Like [`ClipStateMut::set_time`], in lengths of the clip.
    pub fn set_normalized_time(&mut self, time: f32) -> Result<&mut Self, Error> {
        let time = finite(time, "a clip's time")?;
        self.state().time = Cycles::new(time);
        Ok(self)
    }

    /// Moves it to another layer. All start on layer 0, the lowest.
    pub fn set_layer(&mut self, layer: u8) -> &mut Self {
        if layer != self.layer {
            self.state().layer = layer;
            self.rearrange();
        }
        self
    }

    /// Sets what it does at its ends.
    pub fn set_wrap(&mut self, wrap: Wrap) -> &mut Self {
        self.state().choose_wrap(wrap);
        self
    }

    /// Adds its difference from its reference pose on top of the other clips, by its weight.
    /// A controller's clip needs `additive = {}` for that.
    pub fn set_additive(&mut self, is_additive: bool) -> Result<&mut Self, Error> {
        if is_additive {
            self.player.controller.graph().clips[self.clip()].check_additive()?;
        }
        self.state().is_additive = is_additive;
        Ok(self)
    }

    /// Restricts it to these joints and all below them; none lifts the restriction.
    /// A mask that the player does not have yet allocates.
    pub fn set_mask(&mut self, joints: &[&str]) -> Result<&mut Self, Error> {
        self.player.set_mask(self.index, joints.iter().map(|&joint| (joint, 1.0)))?;
        Ok(self)
    }

    /// Like [`ClipStateMut::set_mask`], with weights from 0 to 1. The nearest listed joint at or
    /// above each joint decides, so 0 cuts a branch off.
    pub fn set_mask_weights(&mut self, joints: &[(&str, f32)]) -> Result<&mut Self, Error> {
        self.player.set_mask(self.index, joints.iter().copied())?;
        Ok(self)
    }

    #[inline]
    fn state(&mut self) -> &mut ClipState {
        if self.status == Status::Ended {
            self.player.states[self.index].settle();
            self.rearrange();
        }
        &mut self.player.states[self.index]
    }

    fn rearrange(&mut self) {
        let id = self.id;
        self.player.arrange();
        self.index = self.player.states.iter().take_while(|state| state.id != id).count();
    }
}

impl Deref for ClipStateMut<'_> {
    type Target = ClipState;
    #[inline]
    fn deref(&self) -> &ClipState {
        &self.player.states[self.index]
    }
}

pub(super) fn usable_speed(speed: f32) -> Result<f32, Error> {
    Ok(finite(speed, "a clip's speed")?.clamp(-1e6, 1e6))
}
