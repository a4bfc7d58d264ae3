//! Playing a clip once on a layer that has no state for it, and coming back.

use sinew_pose::BlendMode;

use super::Animator;
use super::layer::{LayerState, Request};
use super::update::Update;
use crate::error::finite;
use crate::{ClipKey, Error, LayerId, StateId};

/// Where a layer goes when its one-shot ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Comeback {
    pub state: u16,
    /// Whole milliseconds, which keeps a layer's state small.
    pub fade_ms: u16,
}

impl Comeback {
    /// Seconds.
    fn fade(self) -> f32 {
        f32::from(self.fade_ms) / 1e3
    }
}

impl Animator {
    /// Plays any of the controller's clips once on `layer`, from the next update, and then starts
    /// the state that the layer was in afresh. Both fades take `fade` seconds, or at most half the clip.
    ///
    /// Meanwhile the layer is in a state called `Clip (once)`. Any State transitions and the
    /// game's own switches can cut it short.
    pub fn play_once(
        &mut self,
        layer: LayerId,
        clip: impl ClipKey,
        fade: f32,
    ) -> Result<(), Error> {
        let index = self.controller.layer_index(layer)?;
        let own = &self.layers[index];
        let left = own.request.map_or(own.sides[own.active_side()].state, |request| request.state);
        let is_one_shot = self.controller.graph().layers[index].logic.is_one_shot(left);
        self.request_one_shot(
            index,
            clip,
            fade,
            if is_one_shot { own.comeback.state } else { left },
        )
    }

    /// Like [`Animator::play_once`] on the layer of `next`, and goes on to that state.
    pub fn play_once_then(
        &mut self,
        clip: impl ClipKey,
        fade: f32,
        next: StateId,
    ) -> Result<(), Error> {
        self.request_one_shot(self.controller.layer_of(next)?, clip, fade, next.index)
    }

    fn request_one_shot(
        &mut self,
        index: usize,
        clip: impl ClipKey,
        fade: f32,
        next: u16,
    ) -> Result<(), Error> {
        let (graph, clip) = (self.controller.graph(), clip.handle_in(&self.controller)?.clip());
        let layer = &graph.layers[index];
        if layer.source != index {
            return Err(Error::SyncedLayer(layer.name.clone()));
        }
        if layer.mode == BlendMode::Additive {
            graph.clips[clip].check_additive()?;
        }
        let state = u16::try_from(layer.logic.states.len() + clip)
            .map_err(|_| Error::TooManyStates(layer.name.clone()))?;
        let longest = graph.clips[clip].animation.0.length() / 2.0;
        let fade = finite(fade, "a fade's length")?.clamp(0.0, longest);
        self.layers[index].request = Some(from_the_start(state, fade));
        self.layers[index].comeback = Comeback { state: next, fade_ms: (fade * 1e3 + 0.5) as u16 };
        Ok(())
    }
}

impl LayerState {
    /// The side that the layer is heading for, or is in.
    #[inline]
    fn active_side(&self) -> usize {
        self.fade.is_some().into()
    }
}

impl Update<'_> {
    /// The switch that ends a one-shot, once it has only its fade left to play.
    #[inline]
    pub(super) fn comeback(&self, machine: usize) -> Option<Request> {
        let layer = &self.layers[machine];
        let (side, comeback) = (&layer.sides[layer.active_side()], layer.comeback);
        let is_due = || {
            (1.0 - side.time.to_f64()) * f64::from(side.duration)
                <= f64::from(comeback.fade()) + 1e-6
        };
        (self.graph.layers[machine].logic.is_one_shot(side.state) && is_due())
            .then(|| from_the_start(comeback.state, comeback.fade()))
    }
}

fn from_the_start(state: u16, fade: f32) -> Request {
    Request {
        state,
        fade,
        is_fade_normalized: false,
        start: 0.0,
        is_start_normalized: Some(true),
        progress: 0.0,
    }
}
