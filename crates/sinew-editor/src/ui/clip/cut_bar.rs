//! The whole of a clip's source, with handles for the stretch that is used.

use eframe::egui::{CursorIcon, FontId, Key, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::axis::{self, Axis};
use super::notes::Grip;
use super::source::Source;
use crate::ui::theme;

#[derive(Default)]
pub(super) struct CutBar {
    /// While a handle is held: the span so far, and the source's time at that handle.
    pub held: Option<([f32; 2], f32)>,
    /// Whether the pointer is near, so that the uncut clip may soon be wanted.
    pub is_near: bool,
}

impl CutBar {
    /// Gives the new span when a handle is let go.
    pub(super) fn show(&mut self, ui: &mut Ui, source: Source, span: [f32; 2]) -> Option<[f32; 2]> {
        let (gutter, lane) = axis::row(ui, 26.0);
        axis::title(ui, gutter, "Range");
        let axis = Axis::new(gutter.union(lane).x_range(), Rangef::new(0.0, source.duration()));
        let (shown, painter) = (self.held.map_or(span, |(span, _)| span), ui.painter_at(lane));
        let [left, right] = shown.map(|time| axis.x(time));
        let bar = Rect::from_x_y_ranges(left..=right, lane.y_range().shrink(3.0));
        painter.rect_filled(bar, 0.0, theme::SELECTED);
        let ([first, last], font) = (source.frames(shown), FontId::proportional(11.5));
        let [start, end] = shown;
        let text = format!(
            "frames {first} to {last}  ·  {start:.2} to {end:.2} of {:.2} s",
            source.duration()
        );
        let text = painter.layout_no_wrap(text, font, theme::TEXT);
        let rooms = [bar, lane.with_min_x(right), lane.with_max_x(left)];
        let room = rooms.into_iter().find(|room| room.width() > text.size().x + 16.0);
        painter.galley(room.unwrap_or(lane).center() - text.size() / 2.0, text, theme::TEXT);

        self.is_near = self.held.is_some() || ui.rect_contains_pointer(lane);
        let (held, mut finished) = (self.held.take(), None);
        let edge = |x| Rect::from_center_size(pos2(x, lane.center().y), vec2(10.0, lane.height()));
        for (grip, rect, name) in [
            (Grip::Whole, bar, "Range"),
            (Grip::Start, edge(left - 3.0), "Range start"),
            (Grip::End, edge(right + 3.0), "Range end"),
        ] {
            let cursor =
                if grip == Grip::Whole { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
            let response =
                axis::touch(ui, rect, name, Sense::drag()).on_hover_and_drag_cursor(cursor);
            if grip != Grip::Whole {
                let color = if response.hovered() { theme::TEXT } else { theme::ACCENT };
                painter.rect_filled(rect.shrink(2.0), 2.0, color);
            }
            if let Some(drag) = response.total_drag_delta() {
                let moved = grip.moved(span, drag.x / axis.scale(), source.duration(), |time| time);
                let moved = match grip {
                    Grip::Start => [source.snap(moved[0]), span[1]],
                    Grip::End => [span[0], source.snap(moved[1])],
                    Grip::Whole => moved.map(|time| source.snap(time)),
                };
                let moved = if moved[0] < moved[1] { moved } else { shown };
                self.held = Some((moved, moved[usize::from(grip == Grip::End)]));
            } else if response.drag_stopped() && !ui.input(|input| input.key_pressed(Key::Escape)) {
                finished = held.map(|(moved, _)| moved).filter(|&moved| moved != span);
            }
        }
        finished
    }
}
