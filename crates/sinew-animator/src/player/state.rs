//! The plain data that a player keeps for each clip, and how time changes it.

use serde::{Deserialize, Serialize};

use crate::Animation;
use crate::time::{Cycles, Span};

/// Weights up to this count as 0.
const NEGLIGIBLE: f32 = 1e-4;

/// A fade within this much of its target has arrived: ten steps of `0.1_f32` may fall just short.
const ARRIVED: f32 = 1e-5;

/// What a clip does at its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// It stops and rewinds.
    #[default]
    Once,
    /// It starts again.
    Loop,
    /// It turns round.
    PingPong,
    /// It holds the pose, and counts as playing.
    Clamp,
}

/// Where one clip of a [`Player`](super::Player) is, and how it is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipState {
    pub(super) id: StateKey,
    pub(super) status: Status,
    pub(super) time: Cycles,
    /// Its time before the stretch of the update that is being played.
    pub(super) before: Cycles,
    /// The seconds of one loop at speed 1.
    pub(super) length: f32,
    pub(super) speed: f32,
    pub(super) weight: f32,
    pub(super) fade: Fade,
    pub(super) windows: crate::animation::WindowSet,
    /// A place in the player's masks.
    pub(super) mask: Option<u16>,
    pub(super) layer: u8,
    pub(super) wrap: Wrap,
    /// The game has set `wrap`, which then no longer follows the clip through a reload.
    pub(super) is_wrap_chosen: bool,
    pub(super) is_additive: bool,
    /// It has not yet fired the events at its starting time.
    pub(super) is_entering: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct StateKey {
    pub clip: u16,
    /// 0 for the clip's own state. Copies count up from 1.
    pub copy: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Stopped,
    /// A copy in the queue.
    Waiting {
        fade: f32,
        all_layers: bool,
    },
    Playing,
    /// It passed its end in the latest update. The game sees it as stopped, but its last pose is
    /// still shown, so that the game can start another clip with no gap.
    Ended,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fade {
    pub target: f32,
    /// Weight per second.
    pub rate: f32,
    /// The weight per second that a clip played once loses towards its end; 0 for none.
    pub tail: f32,
    /// Whether the clip stops on arrival.
    pub stops: bool,
}

impl ClipState {
    pub(super) fn new(clip: u16, animation: &Animation) -> Self {
        Self {
            id: StateKey { clip, copy: 0 },
            status: Status::Stopped,
            time: Cycles::default(),
            before: Cycles::default(),
            length: animation.0.length(),
            speed: 1.0,
            weight: 0.0,
            fade: Fade::default(),
            windows: 0,
            mask: None,
            layer: 0,
            wrap: if animation.is_looping() { Wrap::Loop } else { Wrap::Once },
            is_wrap_chosen: false,
            is_additive: false,
            is_entering: true,
        }
    }

    /// Whether its time runs and it can show.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.status == Status::Playing
    }

    /// Its weight, before it is shared with other clips.
    pub fn weight(&self) -> f32 {
        if self.status == Status::Ended { 0.0 } else { self.weight }
    }

    /// Seconds. It runs on past the clip's length, whatever the wrap mode.
    pub fn time(&self) -> f64 {
        self.normalized_time() * f64::from(self.length)
    }

    /// Its time in lengths of the clip.
    pub fn normalized_time(&self) -> f64 {
        if self.status == Status::Ended { 0.0 } else { self.time.to_f64() }
    }

    /// The seconds that one pass takes at speed 1. A single pose takes 1.
    pub fn duration(&self) -> f32 {
        self.length
    }

    /// How fast its time runs; negative is backwards.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Higher layers take their share first.
    pub fn layer(&self) -> u8 {
        self.layer
    }

    /// What it does at its ends.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Whether it is added on top of the other clips.
    pub fn is_additive(&self) -> bool {
        self.is_additive
    }

    #[inline]
    pub(super) fn clip(&self) -> usize {
        self.id.clip.into()
    }

    #[inline]
    pub(super) fn is_looping(&self) -> bool {
        self.wrap == Wrap::Loop && self.is_enabled()
    }

    pub(super) fn is_shown(&self) -> bool {
        matches!(self.status, Status::Playing | Status::Ended)
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.status, Status::Waiting { .. })
    }

    /// Whether it is a copy that has had its turn.
    pub(super) fn is_spent(&self) -> bool {
        self.id.copy != 0 && matches!(self.status, Status::Stopped | Status::Ended)
    }

    #[inline]
    pub(super) fn pose_weight(&self) -> f32 {
        if self.weight > NEGLIGIBLE { self.weight } else { 0.0 }
    }

    /// Whether it asks for a share.
    #[inline]
    pub(super) fn is_blended(&self) -> bool {
        !self.is_additive && self.weight > NEGLIGIBLE
    }

    /// Loops per second.
    #[inline]
    pub(super) fn pace(&self) -> f64 {
        f64::from(self.speed) / f64::from(self.length)
    }

    /// The clip's own normalised time at `time`, which only a loop wraps further.
    #[inline]
    fn clip_time(&self, time: Cycles, animation: &Animation) -> Cycles {
        match self.wrap {
            Wrap::Loop => time + animation.0.cycle_offset,
            Wrap::PingPong => bounced(time, time.loops()),
            Wrap::Once | Wrap::Clamp => time,
        }
    }

    /// Where the clip is read, from 0 to 1.
    #[inline]
    pub(super) fn phase(&self, animation: &Animation) -> f32 {
        self.clip_time(self.time, animation).phase(self.wrap == Wrap::Loop)
    }

    /// From where to where in the clip it has just moved.
    #[inline]
    pub(super) fn span(&self, animation: &Animation) -> Span {
        Span {
            from: self.clip_time(self.before, animation),
            to: self.clip_time(self.time, animation),
        }
    }

    pub(super) fn choose_wrap(&mut self, wrap: Wrap) {
        (self.wrap, self.is_wrap_chosen) = (wrap, true);
    }

    pub(super) fn rewind(&mut self) {
        (self.time, self.before, self.is_entering) = (Cycles::default(), Cycles::default(), true);
    }

    /// Sets the weight, and ends any fade.
    pub(super) fn hold(&mut self, weight: f32) {
        (self.weight, self.fade) = (weight, Fade { target: weight, ..Fade::default() });
    }

    pub(super) fn stop(&mut self, weight: f32) {
        self.status = Status::Stopped;
        self.rewind();
        self.hold(weight);
    }

    /// Lets go of the last pose of a clip that has ended.
    pub(super) fn settle(&mut self) {
        if self.status == Status::Ended {
            self.stop(0.0);
        }
    }

    /// Plays it and fades it to `target`, from nothing if it was not playing.
    pub(super) fn fade_in(&mut self, target: f32, seconds: f32) {
        self.settle();
        if !self.is_enabled() {
            self.status = Status::Playing;
            self.hold(0.0);
        }
        if seconds > 0.0 {
            self.fade =
                Fade { tail: target / seconds, stops: false, ..self.toward(target, seconds) };
        } else {
            self.hold(target);
        }
    }

    /// Fades it to nothing, and then stops it.
    pub(super) fn fade_out(&mut self, seconds: f32) {
        self.fade = Fade { stops: true, ..self.toward(0.0, seconds) };
    }

    /// Asking again for a fade that is running never slows it.
    fn toward(&self, target: f32, seconds: f32) -> Fade {
        let running = if self.fade.target == target { self.fade.rate } else { 0.0 };
        Fade { target, rate: running.max((target - self.weight).abs() / seconds), ..self.fade }
    }

    /// Whether time can change its weight.
    #[inline]
    pub(super) fn is_fading(&self) -> bool {
        self.weight != self.fade.target || self.wrap == Wrap::Once && self.fade.tail > 0.0
    }

    #[inline]
    pub(super) fn run_fade(&mut self, seconds: f32) {
        let (gap, step) = (self.fade.target - self.weight, self.fade.rate * seconds);
        let has_arrived = gap.abs() <= step + ARRIVED;
        self.weight = if has_arrived { self.fade.target } else { self.weight + step.copysign(gap) };
    }

    #[inline]
    pub(super) fn run_time(&mut self, stride: Cycles) {
        self.before = self.time.rebased();
        self.time = self.before + stride;
        if self.wrap == Wrap::Once && self.fade.tail > 0.0 {
            // It never quite vanishes: alone, it keeps the pose to its last frame.
            let ceiling = (self.fade.tail * self.seconds_to_end() as f32).max(2.0 * NEGLIGIBLE);
            self.weight = self.weight.min(ceiling);
        }
    }

    /// Stops it if it has just faded out or passed its end, and says whether it did.
    #[inline]
    pub(super) fn finish(&mut self) -> bool {
        let is_past_end = || match self.time.cmp(&self.before) {
            std::cmp::Ordering::Greater => self.time > Cycles::ONE,
            std::cmp::Ordering::Less => self.time < Cycles::default(),
            std::cmp::Ordering::Equal => false,
        };
        if self.fade.stops && self.weight == 0.0 {
            self.stop(0.0);
        } else if self.wrap == Wrap::Once && is_past_end() {
            (self.status, self.before) = (Status::Ended, self.time);
        }
        !self.is_enabled()
    }

    fn seconds_to_end(&self) -> f64 {
        if self.wrap != Wrap::Once || self.speed == 0.0 {
            return f64::INFINITY;
        }
        let end = if self.speed > 0.0 { 1.0 } else { 0.0 };
        ((end - self.time.to_f64()) / self.pace()).max(0.0)
    }

    /// How long it will go on playing if left alone, which may be for ever.
    pub(super) fn seconds_left(&self) -> f64 {
        let fading = match self.fade {
            Fade { stops: false, .. } => f32::INFINITY,
            _ if self.weight == 0.0 => 0.0,
            Fade { rate, .. } => self.weight / rate,
        };
        self.seconds_to_end().min(fading.into())
    }
}

/// The place in a ping-pong clip of a `time` that lies within pass number `lap`, or at its end.
#[inline]
pub(super) fn bounced(time: Cycles, lap: i64) -> Cycles {
    let within = time - Cycles::from_parts(lap, 0);
    if lap % 2 == 0 { within } else { Cycles::ONE - within }
}
