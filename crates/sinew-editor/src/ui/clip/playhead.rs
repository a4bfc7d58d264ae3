//! The moment of a clip that is on show.

use eframe::egui::{Response, RichText, Ui};
use sinew::RootMotion;
use sinew::animator::Animation;

use super::axis::Axis;
use crate::ui::widgets;

#[derive(Default)]
pub(super) struct Playhead {
    /// Seconds from the start of the cut.
    pub time: f32,
    pub duration: f32,
    /// Frames a second.
    pub rate: f32,
    /// Where the earlier loops have taken the character.
    pub before: RootMotion,
    is_playing: bool,
}

impl Playhead {
    /// Pauses at `time`.
    pub(super) fn seek(&mut self, time: f32) {
        (self.time, self.is_playing) = (time.min(self.duration).max(0.0), false);
    }

    /// The nearest frame, unless Shift is held.
    pub(super) fn snapped(&self, ui: &Ui, time: f32) -> f32 {
        let is_free = ui.input(|input| input.modifiers.shift) || time >= self.duration;
        if is_free { time } else { (time * self.rate).round() / self.rate }
    }

    /// Goes to the pointer, if that is pressed on `response`.
    pub(super) fn scrub(&mut self, response: &Response, axis: Axis) {
        if let Some(pointer) = response.interact_pointer_pos() {
            self.seek(axis.time(pointer.x));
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

    pub(super) fn buttons(&mut self, ui: &mut Ui) {
        let frame = (self.time * self.rate).round();
        if widgets::icon_button(ui, "◂", "Previous frame of the clip").clicked() {
            self.seek((frame - 1.0) / self.rate);
        }
        let (symbol, name) =
            if self.is_playing { ("■", "Pause the clip") } else { ("▶", "Play the clip") };
        self.is_playing ^= widgets::icon_button(ui, symbol, name).clicked();
        if widgets::icon_button(ui, "▸", "Next frame of the clip").clicked() {
            self.seek((frame + 1.0) / self.rate);
        }
        let digits = format!("{:.0}", self.duration * self.rate).len();
        ui.label(RichText::new(format!("{:.2} s  frame {frame:<digits$}", self.time)).monospace());
    }
}
