//! The moment of a clip that is on show.

use eframe::egui::{Context, Response, RichText, Ui};
use sinew::RootMotion;
use sinew::animator::Animation;

use super::axis::Axis;
use crate::ui::time_travel::transport::Action;

#[derive(Default)]
pub(super) struct Playhead {
    /// Seconds from the start of the cut.
    pub time: f32,
    pub duration: f32,
    /// Frames a second.
    pub rate: f32,
    /// When each frame starts, in a clip of sprites. Theirs need not be of one length.
    pub starts: Vec<f32>,
    /// Where the earlier loops have taken the character.
    pub before: RootMotion,
    is_playing: bool,
}

impl Playhead {
    /// Pauses at `time`.
    pub(super) fn seek(&mut self, time: f32) {
        (self.time, self.is_playing) = (time.min(self.duration).max(0.0), false);
    }

    /// The start of a frame, unless Shift is held.
    pub(super) fn snapped(&self, ctx: &Context, time: f32) -> f32 {
        let is_free = ctx.input(|input| input.modifiers.shift) || time >= self.duration;
        if is_free { time } else { self.start_of(self.frame_at(time)) }
    }

    fn frame_at(&self, time: f32) -> usize {
        match self.starts.is_empty() {
            true => (time * self.rate).round() as usize,
            false => self.starts.partition_point(|&start| start <= time + 1e-3).saturating_sub(1),
        }
    }

    fn start_of(&self, frame: usize) -> f32 {
        self.starts
            .get(frame)
            .or(self.starts.last())
            .map_or(frame as f32 / self.rate, |start| *start)
    }

    /// Goes to the pointer, if that is pressed on `response`.
    pub(super) fn scrub(&mut self, response: &Response, axis: Axis) {
        if let Some(pointer) = response.interact_pointer_pos() {
            self.seek(self.snapped(&response.ctx, axis.time(pointer.x)));
        }
    }

    /// Lets time pass. A clip that plays once starts over from where it began.
    pub(super) fn advance(&mut self, ui: &Ui, animation: Option<&Animation>) {
        self.time = self.time.min(self.duration);
        if !(self.is_playing && self.duration > 0.0) {
            return;
        }
        ui.ctx().request_repaint();
        self.time += ui.input(|input| input.stable_dt).min(0.25);
        if self.time > self.duration {
            self.time %= self.duration;
            let lap = animation.filter(|clip| clip.is_looping()).map(Animation::root_motion);
            self.before = lap.map_or(RootMotion::NONE, |lap| self.before.then(lap));
        }
    }

    /// The transport's buttons, which take its keys while they show.
    pub(super) fn buttons(&mut self, ui: &mut Ui) {
        let frame = self.frame_at(self.time);
        let toggle = match self.is_playing {
            true => (Action::Pause, "Pause the clip"),
            false => (Action::Play, "Play the clip"),
        };
        for (action, name) in [
            (Action::Back, "Previous frame of the clip"),
            toggle,
            (Action::Forward, "Next frame of the clip"),
        ] {
            if action.button(ui, name) | action.is_pressed(ui) {
                match action {
                    Action::Back => self.seek(self.start_of(frame.saturating_sub(1))),
                    Action::Forward => self.seek(self.start_of(frame + 1)),
                    _ => self.is_playing = action == Action::Play,
                }
            }
        }
        ui.add_space(6.0);
        let digits = self.frame_at(self.duration).to_string().len();
        ui.label(RichText::new(format!("{:.2} s  frame {frame:<digits$}", self.time)).monospace());
    }
}
