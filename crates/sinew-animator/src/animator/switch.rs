use super::layer::Request;
use crate::error::finite;
use crate::graph::Length;
use crate::{Error, StateId};

/// A change of state that the game asks for: Unity's `Play` and `CrossFade` in all their forms.
///
/// With no starting time, a state that is already playing continues and any other starts at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    pub(super) state: StateId,
    fade: Length,
    start: Option<Length>,
    progress: f32,
}

impl Switch {
    /// An instant switch to `state`.
    pub fn to(state: StateId) -> Self {
        Self { state, fade: Length::default(), start: None, progress: 0.0 }
    }

    /// Fades over that many seconds.
    #[must_use]
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade: Length { amount: seconds, is_normalized: false }, ..self }
    }

    /// Fades over that fraction of the current state's duration.
    #[must_use]
    pub fn fade_normalized(self, fraction: f32) -> Self {
        Self { fade: Length { amount: fraction, is_normalized: true }, ..self }
    }

    /// Starts the state that many seconds in.
    #[must_use]
    pub fn at(self, seconds: f32) -> Self {
        Self { start: Some(Length { amount: seconds, is_normalized: false }), ..self }
    }

    /// Starts the state at that normalised time.
    #[must_use]
    pub fn at_normalized(self, time: f32) -> Self {
        Self { start: Some(Length { amount: time, is_normalized: true }), ..self }
    }

    /// Starts the fade that far along, from 0 to 1.
    #[must_use]
    pub fn progress(self, progress: f32) -> Self {
        Self { progress, ..self }
    }

    pub(super) fn request(self) -> Result<Request, Error> {
        let start = self.start.unwrap_or_default();
        Ok(Request {
            state: self.state.index,
            fade: finite(self.fade.amount, "a fade's length")?.max(0.0),
            is_fade_normalized: self.fade.is_normalized,
            start: finite(start.amount, "a starting time")?,
            is_start_normalized: self.start.map(|start| start.is_normalized),
            progress: finite(self.progress, "a fade's progress")?.clamp(0.0, 1.0),
        })
    }
}
