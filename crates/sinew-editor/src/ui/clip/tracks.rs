//! The rows of events, windows and markers, and the fields of the one that is chosen.

use eframe::egui::{
    Align2, Color32, CursorIcon, DragValue, FontId, Key, Modifiers, Painter, Rangef, Rect,
    Response, Sense, Shape, Stroke, StrokeKind, Ui, UiBuilder, pos2, vec2,
};
use sinew::animator::desc::{ClipDesc, Value};

use super::Playhead;
use super::axis::{self, Axis};
use super::notes::{Grip, List};
use crate::ui::{theme, widgets};

const LINE: f32 = 22.0;

#[derive(Default)]
pub(super) struct Tracks {
    pub chosen: Option<(List, usize)>,
    /// Where the chosen one has been dragged to. The clip changes only when it is let go.
    held: Option<[f32; 2]>,
}

/// What the rows work on.
pub(super) struct Sheet<'a> {
    pub clip: &'a mut ClipDesc,
    pub playhead: &'a mut Playhead,
    pub axis: Axis,
}

/// One note, laid out.
struct Placed {
    label: String,
    span: [f32; 2],
    /// With its label.
    across: Rangef,
    line: usize,
}

impl Tracks {
    pub(super) fn row(&mut self, ui: &mut Ui, list: List, sheet: &mut Sheet) {
        let placed = self.lay_out(ui, list, sheet);
        let lines = placed.iter().map(|note| note.line + 1).max().unwrap_or(1);
        let (gutter, lane) = axis::row(ui, lines as f32 * LINE + 4.0);
        axis::title(ui, gutter, list.title());
        let plus = Rect::from_min_size(gutter.right_top() + vec2(-27.0, 1.0), vec2(22.0, 20.0));
        let mut corner = ui.new_child(UiBuilder::new().max_rect(plus));
        let is_asked =
            widgets::icon_button(&mut corner, "+", &format!("Add {}", list.noun())).clicked();

        let mut ui = ui.new_child(UiBuilder::new().max_rect(lane));
        ui.shrink_clip_rect(lane);
        let name = format!("{} lane", list.title());
        let background = axis::touch(&ui, lane, &name, Sense::click_and_drag());
        sheet.playhead.scrub(&background, sheet.axis);
        if background.clicked() {
            self.chosen = None;
        }
        let mut removed = None;
        for (index, note) in placed.iter().enumerate() {
            let top = lane.top() + 3.0 + note.line as f32 * LINE;
            let rect = Rect::from_x_y_ranges(note.across, top..=top + LINE - 2.0);
            let response = self.note(&ui, (list, index), note, rect, sheet);
            response.context_menu(|ui| removed = ui.button("Delete").clicked().then_some(index));
        }
        if let Some(index) = removed {
            list.remove(sheet.clip, index);
            self.chosen = None;
        } else if is_asked || background.double_clicked() {
            let time = sheet.playhead.snapped(ui.ctx(), sheet.playhead.time);
            self.chosen = Some((list, list.add(sheet.clip, time, sheet.playhead.duration)));
        }
    }

    /// Puts each on the first line where it has room.
    fn lay_out(&self, ui: &Ui, list: List, sheet: &Sheet) -> Vec<Placed> {
        let (mut placed, right) = (Vec::<Placed>::new(), ui.max_rect().right());
        for (index, (name, span)) in list.notes(sheet.clip).into_iter().enumerate() {
            let span = self.held.filter(|_| self.chosen == Some((list, index))).unwrap_or(span);
            let label = match sheet.clip.events.get(index).and_then(|event| event.value.as_ref()) {
                Some(Value::Text(text)) if list == List::Events => format!("{name}: {text}"),
                _ => name.to_owned(),
            };
            let width = ui.painter().layout_no_wrap(label.clone(), font(), theme::TEXT).size().x;
            let [start, end] = span.map(|time| sheet.axis.x(time));
            let across = match list {
                List::Windows => Rangef::new(start, end.max(start + width + 14.0)),
                _ if start + width + 13.0 > right => Rangef::new(start - width - 13.0, start + 7.0),
                _ => Rangef::new(start - 7.0, start + width + 13.0),
            };
            let is_free =
                |line| !placed.iter().any(|n| n.line == line && n.across.intersects(across));
            let line = (0..placed.len()).find(|&line| is_free(line)).unwrap_or(placed.len());
            placed.push(Placed { label, span, across, line });
        }
        placed
    }

    fn note(
        &mut self,
        ui: &Ui,
        (list, index): (List, usize),
        note: &Placed,
        rect: Rect,
        sheet: &mut Sheet,
    ) -> Response {
        let name = format!("{} {}", list.noun(), index + 1);
        let whole = axis::touch(ui, rect, &name, Sense::click_and_drag());
        let is_chosen = self.chosen == Some((list, index));
        let color = theme::series([4, 1, 5][list as usize]);
        let [start, end] = note.span.map(|time| sheet.axis.x(time));
        let rim = Stroke::new(1.5, if is_chosen || whole.hovered() { theme::TEXT } else { color });
        let mut grips = vec![(Grip::Whole, whole.clone().on_hover_cursor(CursorIcon::Grab))];
        if list == List::Windows {
            let bar = Rect::from_x_y_ranges(start..=end, rect.y_range());
            ui.painter().rect(bar, 3.0, color.gamma_multiply(0.3), rim, StrokeKind::Inside);
            for (grip, x, side) in [(Grip::Start, start, "start"), (Grip::End, end, "end")] {
                let edge = Rect::from_x_y_ranges(x - 4.0..=x + 4.0, rect.y_range());
                let edge =
                    axis::touch(ui, edge, &format!("{name} {side}"), Sense::click_and_drag());
                grips.push((grip, edge.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)));
            }
        } else {
            diamond(ui.painter(), start, rect.center().y, color, rim);
        }
        let is_flipped = rect.left() < start - 8.0;
        let left = if is_flipped { rect.left() + 3.0 } else { start + 9.0 };
        let at = pos2(left, rect.center().y);
        ui.painter().text(at, Align2::LEFT_CENTER, &note.label, font(), theme::TEXT);
        for (grip, response) in grips {
            self.drag(ui, (list, index), grip, &response, sheet);
        }
        whole
    }

    fn drag(
        &mut self,
        ui: &Ui,
        (list, index): (List, usize),
        grip: Grip,
        response: &Response,
        Sheet { clip, playhead, axis }: &mut Sheet,
    ) {
        let span = list.notes(clip)[index].1;
        if let Some(drag) = response.total_drag_delta() {
            let snap = |time| playhead.snapped(ui.ctx(), time);
            self.held = Some(grip.moved(span, drag.x / axis.scale(), playhead.duration, snap));
        }
        if response.clicked() || response.dragged() {
            self.chosen = Some((list, index));
            playhead.seek(self.held.unwrap_or(span)[usize::from(grip == Grip::End)]);
        }
        if let Some(moved) = self.held.take_if(|_| response.drag_stopped())
            && !ui.input(|input| input.key_pressed(Key::Escape))
        {
            list.place(clip, index, moved, playhead.duration);
        }
    }

    /// One line, whether or not anything is chosen, so that the rows stay where they are.
    pub(super) fn fields(&mut self, ui: &mut Ui, clip: &mut ClipDesc, duration: f32) {
        self.chosen.take_if(|&mut (list, index)| index >= list.notes(clip).len());
        ui.horizontal(|ui| {
            ui.add_space(axis::GUTTER);
            let Some((list, index)) = self.chosen else {
                ui.weak("Double-click a lane to add. Hold Shift to go between frames.");
                return;
            };
            let (name, mut span) = list.notes(clip)[index];
            let text = |ui: &mut Ui, what: &str, text: &str| {
                let name = format!("{what} of the {}", list.noun());
                let field =
                    |ui: &mut Ui| widgets::text_field(ui, &name, text, &what.to_lowercase());
                ui.allocate_ui(vec2(110.0, LINE), |ui| ui.push_id(index, field).inner).inner
            };
            if let Some(name) = text(ui, "Name", name) {
                list.rename(clip, index, name);
            }
            let times: &[&str] = if list == List::Windows { &["from", "to"] } else { &["at"] };
            for (side, what) in times.iter().enumerate() {
                let field = DragValue::new(&mut span[side]).speed(0.005).max_decimals(3);
                let field =
                    field.prefix(format!("{what} ")).suffix(" s").update_while_editing(false);
                if ui.add(field).accessible_name(format!("The {} is {what}", list.noun())).changed()
                {
                    list.place(clip, index, span, duration);
                }
            }
            if let Some(event) = clip.events.get_mut(index).filter(|_| list == List::Events) {
                let carried = match &event.value {
                    Some(Value::Text(text)) => Some(&text[..]),
                    other => other.is_none().then_some(""),
                };
                if let Some(value) = carried.and_then(|carried| text(ui, "Value", carried)) {
                    event.value = (!value.is_empty()).then_some(Value::Text(value));
                }
            }
            let is_pressed = !ui.ctx().egui_wants_keyboard_input()
                && widgets::take_key(ui, Modifiers::NONE, Key::Delete);
            let delete = ui.button("Delete").accessible_name(format!("Delete the {}", list.noun()));
            if delete.clicked() || is_pressed {
                list.remove(clip, index);
                self.chosen = None;
            }
        });
    }
}

fn font() -> FontId {
    FontId::proportional(12.0)
}

fn diamond(painter: &Painter, x: f32, y: f32, fill: Color32, rim: Stroke) {
    let corners = [(0.0, -6.5), (5.0, 0.0), (0.0, 6.5), (-5.0, 0.0)];
    painter.add(Shape::convex_polygon(
        corners.map(|(dx, dy)| pos2(x + dx, y + dy)).into(),
        fill,
        rim,
    ));
}
