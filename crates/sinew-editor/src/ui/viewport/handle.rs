//! A point in the world that can be dragged: freely across the view, or along an axis.

use eframe::egui::{
    Color32, CursorIcon, Id, Painter, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2,
    WidgetInfo,
};
use sinew::Vec3;

use super::camera::Lens;
use crate::ui::theme;

const RADIUS: f32 = 7.0;
/// An axis's length on screen, in points, when it is seen from the side.
const AXIS_LENGTH: f32 = 44.0;

pub(super) struct Handle<'a> {
    pub name: &'a str,
    pub at: Vec3,
    pub color: Color32,
    /// Filled, rather than hollow.
    pub is_active: bool,
    pub has_axes: bool,
}

/// What the user did to a handle.
#[derive(Default)]
pub(super) struct Touch {
    pub moved_to: Option<Vec3>,
    pub is_clicked: bool,
    pub is_dismissed: bool,
}

impl Handle<'_> {
    pub(super) fn show(&self, ui: &Ui, painter: &Painter, lens: &Lens) -> Touch {
        let Some(center) = lens.project(self.at) else { return Touch::default() };
        let mut moved_to = None;
        let axes = [(Vec3::X, "X"), (Vec3::Y, "Y"), (Vec3::Z, "Z")].into_iter().zip(theme::AXES);
        for ((axis, letter), color) in axes.filter(|_| self.has_axes) {
            let Some(tip) = lens.project(self.at + axis * (AXIS_LENGTH / lens.scale_at(self.at)))
            else {
                continue;
            };
            let response = grip(ui, lens, tip, format!("{} along {letter}", self.name));
            painter.line_segment([center, tip], Stroke::new(2.0, color));
            painter.circle_filled(tip, if response.hovered() { 6.0 } else { 4.5 }, color);
            moved_to = moved_to.or(self.dragged(&response, lens, |start, pointer| {
                Some(axis * lens.along(start, axis, pointer)?)
            }));
        }
        let response = grip(ui, lens, center, self.name.to_owned());
        let fill = self.color.gamma_multiply(if self.is_active { 0.9 } else { 0.15 });
        let rim = if response.hovered() { theme::TEXT } else { self.color };
        painter.circle_stroke(center, RADIUS, Stroke::new(3.5, theme::OUTLINE));
        painter.circle(center, RADIUS, fill, Stroke::new(1.5, rim));
        if response.hovered() && !response.dragged() {
            super::tag(painter, center + Vec2::X * 14.0, self.name);
        }
        let freely =
            self.dragged(&response, lens, |start, pointer| Some(lens.beside(start, pointer)));
        Touch {
            moved_to: moved_to.or(freely).filter(|to| to.is_finite() && *to != self.at),
            is_clicked: response.clicked(),
            is_dismissed: response.secondary_clicked(),
        }
    }

    /// Where a drag has taken it. `under` finds the point that a place on screen stands for. The
    /// start is kept from the eye, so that the handle stays in hand while the camera travels.
    fn dragged(
        &self,
        response: &Response,
        lens: &Lens,
        under: impl Fn(Vec3, Pos2) -> Option<Vec3>,
    ) -> Option<Vec3> {
        if response.drag_started() {
            response.ctx.data_mut(|data| data.insert_temp(response.id, self.at - lens.eye));
        }
        let (drag, pointer) = (response.total_drag_delta()?, response.interact_pointer_pos()?);
        let start = lens.eye + response.ctx.data(|data| data.get_temp::<Vec3>(response.id))?;
        Some(start + (under(start, pointer)? - under(start, pointer - drag)?))
    }
}

fn grip(ui: &Ui, lens: &Lens, center: Pos2, name: String) -> Response {
    let rect = Rect::from_center_size(lens.rect.clamp(center), Vec2::splat(2.0 * RADIUS + 2.0));
    let response = ui.interact(rect, Id::unique(("handle", &name)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    response.on_hover_cursor(CursorIcon::Grab)
}
