//! The run's transport, its recording as tracks, and why a transition did not fire.

mod save;
mod tracks;
pub(super) mod transport;

use eframe::egui::{
    Align2, ComboBox, FontId, Label, PointerButton, Rangef, Rect, Response, RichText, Role,
    ScrollArea, Sense, Sides, Ui, WidgetInfo, pos2, vec2,
};
use sinew::animator::Reason;

use self::save::SaveDialog;
use self::tracks::{Palette, Strip, Track};
pub(super) use self::transport::handle_keys;
use super::{theme, widgets};
use crate::document::place::{self, Kind};
use crate::{Run, Selection, Workspace};

/// The seconds that the tracks can span.
const SPANS: [u64; 5] = [2, 5, 10, 30, Run::MAX_TICKS / Run::FPS as u64];
const RULER_HEIGHT: f32 = 18.0;
const TITLE_WIDTH: f32 = 170.0;

pub(crate) struct TimeTravelPanel {
    /// The tick at the tracks' left end.
    left: f64,
    /// In seconds.
    span: u64,
    /// The tick that was on show in the last frame.
    shown: u64,
    palette: Palette,
    saving: Option<SaveDialog>,
}

impl Default for TimeTravelPanel {
    fn default() -> Self {
        Self { left: 0.0, span: 10, shown: 0, palette: Palette::default(), saving: None }
    }
}

impl TimeTravelPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Workspace { run: Some(run), project, selection, .. } = workspace else {
            return widgets::placeholder(ui, "Nothing runs until the controller has no errors");
        };
        let (span, was) = (self.span, (run.tick(), run.is_playing()));
        let tools = |ui: &mut Ui| {
            if ui.button("Save as script…").clicked() {
                self.saving = Some(SaveDialog::new(project));
            }
            let spans =
                ComboBox::from_id_salt("span").width(56.0).selected_text(format!("{span} s"));
            let spans = spans.show_ui(ui, |ui| {
                SPANS.into_iter().for_each(|own| {
                    _ = ui.selectable_value(&mut self.span, own, format!("{own} s"))
                });
            });
            spans.response.accessible_name("Time in view").on_hover_text("Time in view");
        };
        Sides::new().shrink_left().show(ui, |ui| transport::show(ui, run), tools);
        if std::mem::replace(&mut self.shown, run.tick()) != run.tick() || span != self.span {
            self.keep_in_view(run.tick());
        }
        why(ui, run, selection);
        self.tracks(ui, run);
        if was != (run.tick(), run.is_playing()) {
            ui.ctx().request_repaint();
        }
        self.saving.take_if(|dialog| dialog.show(ui, workspace));
    }

    fn ticks_in_view(&self) -> f64 {
        self.span as f64 * Run::FPS
    }

    fn keep_in_view(&mut self, tick: u64) {
        let (tick, span) = (tick as f64, self.ticks_in_view());
        self.left = self.left.clamp(tick - 0.95 * span, tick - 0.02 * span);
    }

    fn tracks(&mut self, ui: &mut Ui, run: &mut Run) {
        let room = ui.available_rect_before_wrap();
        let (titles, lanes) =
            room.split_left_right_at_x(room.left() + TITLE_WIDTH.min(room.width() / 4.0));
        let (first, last) = run.ticks().into_inner();
        self.left = self.left.min(last as f64 - 0.95 * self.ticks_in_view()).max(first as f64);
        // The scroll bar floats over the lanes' right end.
        let xs = Rangef::new(lanes.left(), lanes.right() - 12.0);
        let strip = Strip::new(run, self.left, self.ticks_in_view(), xs);

        let (ruler, _) = ui.allocate_exact_size(vec2(room.width(), RULER_HEIGHT), Sense::hover());
        let ruler = Rect::from_x_y_ranges(xs, ruler.y_range());
        let id = ui.make_persistent_id("recording");
        let on_ruler = ui.interact(ruler, id, Sense::CLICK | Sense::DRAG);
        on_ruler.widget_info(|| WidgetInfo::slider(true, run.tick() as f64, "Recording"));
        paint_ruler(ui, ruler, &strip);

        let all = Track::all(run);
        ui.spacing_mut().item_spacing.y = 1.0;
        let scroll =
            ScrollArea::vertical().id_salt("tracks").auto_shrink(false).min_scrolled_height(0.0);
        let rows = scroll.show_rows(ui, tracks::HEIGHT, all.len(), |ui, rows| {
            let area = Rect::from_x_y_ranges(xs, ui.clip_rect().y_range());
            let response = ui.interact(area, id.with("tracks"), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Tracks"));
            for track in &all[rows] {
                let (_, row) = ui.allocate_space(vec2(room.width(), tracks::HEIGHT));
                let lane = Rect::from_x_y_ranges(xs, row.y_range());
                track.paint_title(ui, row.with_max_x(titles.right() - 8.0), run);
                track.paint(&ui.painter_at(lane), lane, &strip, &mut self.palette);
                let pointer =
                    response.hover_pos().filter(|&at| lane.contains(at) && !response.dragged());
                if let Some(text) = pointer.and_then(|at| track.describe(&strip, at.x)) {
                    response.clone().on_hover_text_at_pointer(text);
                }
            }
            response
        });
        let (x, painter) = (
            strip.x(run.tick() as f64),
            ui.painter_at(Rect::from_x_y_ranges(xs.expand(5.0), room.y_range())),
        );
        painter.vline(x, room.y_range(), (1.5, theme::TEXT));
        painter.rect_filled(
            Rect::from_center_size(pos2(x, room.top() + 3.0), vec2(9.0, 6.0)),
            2.0,
            theme::TEXT,
        );

        let wanted =
            [on_ruler, rows.inner].iter().filter_map(|own| self.scrub(ui, own, &strip)).next();
        if let Some(tick) = wanted {
            run.set_playing(false);
            run.seek(tick);
            // Beyond the ends the tracks scroll; within them they stay under the pointer.
            if (self.left..self.left + self.ticks_in_view()).contains(&(run.tick() as f64)) {
                self.shown = run.tick();
            }
        }
    }

    /// Pans, and returns the tick that the pointer asks for.
    fn scrub(&mut self, ui: &Ui, response: &Response, strip: &Strip) -> Option<u64> {
        let (wheel, is_held) =
            ui.input(|input| (input.smooth_scroll_delta().x, input.pointer.primary_down()));
        let dragged =
            response.drag_delta().x * f32::from(response.dragged_by(PointerButton::Middle));
        self.left -= f64::from((dragged + wheel * f32::from(response.hovered())) / strip.pitch);
        let pointer = response.interact_pointer_pos().filter(|_| is_held || response.clicked())?;
        Some(strip.tick_at(pointer.x))
    }
}

fn paint_ruler(ui: &Ui, rect: Rect, strip: &Strip) {
    let painter = ui.painter_at(rect);
    let steps = [6, 15, 30, 60, 120, 300, 600];
    let step = steps.into_iter().find(|&step| step as f32 * strip.pitch >= 56.0).unwrap_or(1800);
    for tick in (strip.tick_at(rect.left()) / step * step..=strip.tick_at(rect.right()))
        .step_by(step as usize)
    {
        let (x, seconds) = (strip.x(tick as f64), tick as f64 / Run::FPS);
        painter.vline(x, rect.center().y..=rect.bottom(), (1.0, theme::HOVERED));
        let at = pos2(x + 4.0, rect.center().y + 1.0);
        painter.text(
            at,
            Align2::LEFT_CENTER,
            format!("{seconds} s"),
            FontId::proportional(11.0),
            theme::WEAK,
        );
    }
}

/// One line on the selected transition, in the tick on show.
fn why(ui: &mut Ui, run: &Run, selection: &Selection) {
    let selected = selection.current().filter(|at| place::kind(at) == Some(Kind::Transition));
    let verdict = selected.map(|at| run.verdicts().iter().find(|verdict| verdict.location == *at));
    let (text, colour) = match verdict {
        None => ("Select a transition to see why it did or did not fire".into(), theme::WEAK),
        Some(None) if run.verdicts().is_empty() => {
            ("No update before this tick is recorded".into(), theme::WEAK)
        }
        Some(None) => ("This transition is not in the controller that runs".into(), theme::WEAK),
        Some(Some(verdict)) => {
            let (from, to) = (verdict.from.as_deref().unwrap_or("Any State"), &verdict.to);
            match &verdict.reason {
                Reason::Fired => (format!("{from} to {to} fired in this tick"), theme::ACTIVE),
                Reason::Running => (format!("{from} to {to} is running"), theme::ACTIVE),
                reason => (format!("{from} to {to} did not fire: {reason}"), theme::TEXT),
            }
        }
    };
    ui.add(Label::new(RichText::new(text).color(colour)).truncate());
}
