//! The stretch of a clip's time that is in view, and its ruler.

use eframe::egui::{
    Align2, FontId, Rangef, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use crate::ui::theme;
use crate::ui::viewport::round_step;

/// The width of the names to the left of each row.
pub(super) const GUTTER: f32 = 104.0;
/// Room at each end for what is centred there.
const INSET: f32 = 10.0;

/// Where times lie across the rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    across: Rangef,
    pub seconds: Rangef,
}

impl Axis {
    /// For rows that fill `width`.
    pub(super) fn new(width: Rangef, seconds: Rangef) -> Self {
        let left = width.min + GUTTER + INSET;
        Self { across: Rangef::new(left, (width.max - INSET).max(left + 1.0)), seconds }
    }

    pub(super) fn x(self, seconds: f32) -> f32 {
        self.across.min + (seconds - self.seconds.min) * self.scale()
    }

    pub(super) fn time(self, x: f32) -> f32 {
        self.seconds.min + (x - self.across.min) / self.scale()
    }

    /// Points for each second.
    pub(super) fn scale(self) -> f32 {
        self.across.span() / self.seconds.span().max(1e-6)
    }
}

/// A row's gutter, and its painted lane.
pub(super) fn row(ui: &mut Ui, height: f32) -> (Rect, Rect) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let (gutter, lane) = rect.split_left_right_at_x(rect.left() + GUTTER);
    ui.painter().rect_filled(lane, 3.0, theme::CANVAS);
    (gutter, lane)
}

/// A row's name.
pub(super) fn title(ui: &Ui, gutter: Rect, text: &str) {
    let (at, font) = (gutter.left_top() + vec2(0.0, 12.0), FontId::proportional(12.5));
    ui.painter_at(gutter.shrink2(vec2(0.0, 1.0))).text(
        at,
        Align2::LEFT_CENTER,
        text,
        font,
        theme::WEAK,
    );
}

/// Makes something that is painted respond, under a name.
pub(super) fn touch(ui: &Ui, rect: Rect, name: &str, sense: Sense) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(name), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response
}

/// The share of a clip that is in view, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Zoom(Rangef);

impl Default for Zoom {
    fn default() -> Self {
        Self(Rangef::new(0.0, 1.0))
    }
}

impl Zoom {
    pub(super) fn of(self, duration: f32) -> Rangef {
        let length = if duration > 0.0 { duration } else { 1.0 };
        Rangef::new(self.0.min * length, self.0.max * length)
    }

    /// Magnifies by `factor` about `pointer`, and then slides by `pan` points.
    pub(super) fn change(&mut self, axis: Axis, pointer: f32, factor: f32, pan: f32) {
        let share = ((pointer - axis.across.min) / axis.across.span()).clamp(0.0, 1.0);
        let span = (self.0.span() / factor).clamp(1e-3, 1.0);
        let start = self.0.min + share * (self.0.span() - span) - pan / axis.across.span() * span;
        let start = start.clamp(0.0, 1.0 - span);
        self.0 = Rangef::new(start, start + span);
    }
}

/// Seconds, with a tick for each frame where there is room. It can be scrubbed.
pub(super) fn ruler(ui: &mut Ui, axis: Axis, rate: f32) -> Response {
    let (gutter, lane) = row(ui, 26.0);
    title(ui, gutter, "Seconds");
    let painter = ui.painter_at(lane);
    let multiples = |step: f32| {
        let [first, last] = [axis.seconds.min, axis.seconds.max].map(|time| time / step + 1e-3);
        (first as u32..=last as u32).map(move |count| count as f32 * step)
    };
    if axis.scale() / rate > 5.0 {
        for time in multiples(1.0 / rate) {
            let down = lane.bottom() - 4.0..=lane.bottom();
            painter.vline(axis.x(time), down, Stroke::new(1.0, theme::HOVERED));
        }
    }
    let step = round_step(56.0 / axis.scale());
    let decimals = (-step.log10() - 0.01).ceil().max(0.0) as usize;
    for time in multiples(step) {
        let x = axis.x(time);
        painter.vline(x, lane.bottom() - 8.0..=lane.bottom(), Stroke::new(1.0, theme::WEAK));
        let (at, font) = (pos2(x, lane.top() + 9.0), FontId::proportional(11.0));
        painter.text(at, Align2::CENTER_CENTER, format!("{time:.decimals$}"), font, theme::WEAK);
    }
    touch(ui, lane, "Clip time", Sense::click_and_drag())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_time_under_the_pointer_and_stays_within_the_clip() {
        let (mut zoom, axis) =
            (Zoom::default(), |zoom: Zoom| Axis::new((0.0..=800.0).into(), zoom.of(4.0)));
        let before = axis(zoom).time(300.0);
        zoom.change(axis(zoom), 300.0, 4.0, 0.0);
        assert!((axis(zoom).time(300.0) - before).abs() < 1e-4);
        zoom.change(axis(zoom), 300.0, 1.0, -1e5);
        assert_eq!(zoom.of(4.0), Rangef::new(3.0, 4.0));
        zoom.change(axis(zoom), 300.0, 0.01, 0.0);
        assert_eq!(zoom, Zoom::default());
    }
}
