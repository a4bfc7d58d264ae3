//! The line or plane, with the children on it and the point that blends them.

use eframe::egui::emath::RectTransform;
use eframe::egui::{
    Align2, CursorIcon, FontId, Painter, Pos2, Rect, Role, Sense, Shape, StrokeKind, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use sinew::animator::desc::{OneOrTwo, TreeKind};

use super::{Blend, axes, child_name, set, shading};
use crate::ui::{text, theme};
use crate::{Edit, Workspace};

/// The points between the lines of the grid, at least.
const GRID_PITCH: f32 = 60.0;
/// The points beside and below the plot, for its numbers.
pub(super) const MARGIN: f32 = 40.0;

#[derive(Default)]
pub(super) struct Plot {
    /// With the mapping that it was made for.
    shading: Option<(RectTransform, Shape)>,
    /// The child that is being dragged, and its new position.
    dragged: Option<(usize, Pos2)>,
}

/// How values lie on the screen. A line's second value is 0 along its bottom.
#[derive(Clone, Copy)]
struct Scale {
    to_screen: RectTransform,
    is_line: bool,
}

impl Plot {
    pub(super) fn forget_shading(&mut self) {
        self.shading = None;
    }

    pub(super) fn show(&mut self, ui: &Ui, room: Rect, blend: &Blend, workspace: &mut Workspace) {
        let mut positions = positions(blend);
        let scale = Scale::new(room, &positions, blend);
        let (area, painter) = (*scale.to_screen.to(), ui.painter_at(room));
        if !area.is_positive() {
            return;
        }
        let field =
            ui.interact(area.expand(8.0), ui.make_persistent_id("blend"), Sense::click_and_drag());
        field.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Blend space"));
        for (child, &position) in positions.iter().enumerate() {
            self.drag(ui, child, position, scale, blend, workspace);
        }
        // It comes last, so that it is grabbed rather than the child that it rests on.
        let grip = Rect::from_center_size(scale.handle_place(blend.asked), Vec2::splat(18.0));
        let grip = ui.interact(grip, ui.make_persistent_id("point"), Sense::drag());
        grip.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Blend point"));
        let grip = grip.on_hover_cursor(CursorIcon::Move);
        if let Some(pointer) = grip.interact_pointer_pos().or(field.interact_pointer_pos()) {
            let point = scale.value_at(area.clamp(pointer));
            for (axis, by) in axes(blend.desc).iter().enumerate() {
                if point[axis] != blend.asked[axis] {
                    workspace.give(set(by, point[axis]));
                }
            }
        }
        if let Some((child, to)) = self.dragged.filter(|(child, _)| *child < positions.len()) {
            positions[child] = to;
        }

        self.shading.take_if(|(made_for, _)| *made_for != scale.to_screen);
        let shade = if scale.is_line { shading::line } else { shading::plane };
        let shading = self
            .shading
            .get_or_insert_with(|| (scale.to_screen, shade(blend.info, scale.to_screen)));
        scale.paint_grid(&painter, axes(blend.desc));
        painter.with_clip_rect(area.expand(1.0)).add(shading.1.clone());

        let mut taken = Vec::new();
        for (child, &position) in positions.iter().enumerate() {
            let is_selected = workspace.selection.contains(&blend.child_place(child));
            scale.paint_child(&painter, child, position, blend.weights[child], is_selected);
            scale.paint_name(
                &painter,
                &child_name(&blend.desc.children[child]),
                position,
                &mut taken,
            );
        }
        scale.paint_point(&painter, blend);
    }

    /// The file changes once the child is dropped.
    fn drag(
        &mut self,
        ui: &Ui,
        child: usize,
        position: Pos2,
        scale: Scale,
        blend: &Blend,
        workspace: &mut Workspace,
    ) {
        let (at, rect) = (
            blend.child_place(child),
            Rect::from_center_size(scale.to_screen * position, Vec2::splat(16.0)),
        );
        let sense = if workspace.project.lock(&at).is_none() {
            Sense::click_and_drag()
        } else {
            Sense::click()
        };
        let response = ui.interact(rect, ui.make_persistent_id(("handle", child)), sense);
        let name = child_name(&blend.desc.children[child]);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Child {name}")));
        blend.respond(&response, child, workspace);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            self.dragged = Some((child, scale.value_at(pointer)));
        }
        if let Some((_, to)) = self.dragged.take_if(|_| response.drag_stopped()) {
            let to = if scale.is_line { OneOrTwo::One(to.x) } else { OneOrTwo::Two(to.into()) };
            workspace.edit(Edit::set(at.at("at"), to));
            workspace.selection.select(at);
        }
        let place = if scale.is_line {
            position.x.to_string()
        } else {
            format!("{}, {}", position.x, position.y)
        };
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(format!("{name}, at {place}"));
    }
}

/// As the file gives them, or else as they were computed.
fn positions(blend: &Blend) -> Vec<Pos2> {
    let children = blend.desc.children.iter().enumerate();
    let all = children.map(|(index, child)| match child.at {
        Some(OneOrTwo::One(x)) => pos2(x, 0.0),
        Some(OneOrTwo::Two(point)) => point.into(),
        _ => blend.info.positions().get(index).map_or(Pos2::ZERO, Pos2::from),
    });
    all.map(|point| if point.is_finite() { point } else { Pos2::ZERO }).collect()
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
fn round_step(least: f32) -> f64 {
    let power = 10.0_f64.powf(f64::from(least).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|own| own * power)
        .find(|&step| step >= f64::from(least))
        .unwrap_or(10.0 * power)
}

/// A multiple of `step`, without the digits that multiplying leaves.
fn multiple(count: f64, step: f64) -> f32 {
    (count * step) as f32 + 0.0
}

impl Scale {
    fn new(room: Rect, positions: &[Pos2], blend: &Blend) -> Self {
        let is_line = axes(blend.desc).len() == 1;
        let mut values = Rect::from_points(positions);
        let mut area =
            Rect::from_min_max(room.min + vec2(MARGIN, 22.0), room.max - Vec2::splat(MARGIN));
        if !is_line && blend.desc.blend != TreeKind::FreeformCartesian {
            // Directions keep their angles.
            let reach = values.min.to_vec2().abs().max(values.max.to_vec2().abs()).max_elem();
            values = Rect::from_center_size(Pos2::ZERO, Vec2::splat(2.0 * reach));
            area = Rect::from_center_size(area.center(), Vec2::splat(area.size().min_elem()));
        }
        let margin = |span: f32, far: f32| {
            if span > 1e-4 * far.abs().max(1e-2) { 0.12 * span } else { far.abs().max(1.0) }
        };
        let values = values.expand2(vec2(
            margin(values.width(), values.max.x),
            margin(values.height(), values.max.y),
        ));
        let (top, bottom) = if is_line { (1.0, 0.0) } else { (values.max.y, values.min.y) };
        let upright = Rect::from_min_max(pos2(values.min.x, top), pos2(values.max.x, bottom));
        Self { to_screen: RectTransform::from_to(upright, area), is_line }
    }

    /// Rounded to what the pointer can aim at.
    fn value_at(self, point: Pos2) -> Pos2 {
        let (exact, scale) = (self.to_screen.inverse() * point, self.to_screen.scale().abs());
        let [x, y] = [0, 1].map(|axis| {
            let step = round_step(2.0 / scale[axis]);
            multiple((f64::from(exact[axis]) / step).round(), step)
        });
        pos2(x, if self.is_line { 0.0 } else { y })
    }

    fn paint_grid(self, painter: &Painter, names: &[String]) {
        let (area, values) = (*self.to_screen.to(), *self.to_screen.from());
        let font = FontId::proportional(11.0);
        for (axis, name) in names.iter().enumerate() {
            let step = round_step(GRID_PITCH / self.to_screen.scale()[axis].abs());
            let ends = [values.min[axis], values.max[axis]].map(|end| f64::from(end) / step);
            let counts = ends[0].min(ends[1]).ceil() as i64..=ends[0].max(ends[1]).floor() as i64;
            for value in counts.take(200).map(|count| multiple(count as f64, step)) {
                let at = self.to_screen * pos2(value, value);
                let colour = if value == 0.0 { theme::BORDER } else { theme::GRID };
                let (line, anchor, shift) = match axis {
                    0 => (
                        [pos2(at.x, area.bottom()), pos2(at.x, area.top())],
                        Align2::CENTER_TOP,
                        vec2(0.0, 8.0),
                    ),
                    _ => (
                        [pos2(area.left(), at.y), pos2(area.right(), at.y)],
                        Align2::RIGHT_CENTER,
                        vec2(-6.0, 0.0),
                    ),
                };
                painter.line_segment(line, (1.0, colour));
                painter.text(line[0] + shift, anchor, value, font.clone(), theme::WEAK);
            }
            let (at, anchor) = match axis {
                0 => (area.center_bottom() + vec2(0.0, 22.0), Align2::CENTER_TOP),
                _ => (area.left_top() - vec2(0.0, 4.0), Align2::LEFT_BOTTOM),
            };
            painter.text(at, anchor, name, FontId::proportional(12.0), theme::TEXT);
        }
        painter.rect_stroke(area, 0.0, (1.0, theme::GRID), StrokeKind::Outside);
    }

    /// On a line, the point is half-way up, clear of the children.
    fn handle_place(self, values: Pos2) -> Pos2 {
        let values = if self.is_line { pos2(values.x, 0.5) } else { values };
        self.to_screen.to().clamp(self.to_screen * values)
    }

    /// A dot where the parameters are, and a ring where damped ones are heading.
    fn paint_point(self, painter: &Painter, blend: &Blend) {
        let [now, asked] = [blend.point, blend.asked].map(|own| self.handle_place(own));
        if self.is_line {
            painter.vline(now.x, self.to_screen.to().y_range(), (1.5, theme::TEXT));
        }
        painter.circle(now, 4.0, theme::TEXT, (1.5, theme::CANVAS));
        painter.circle_stroke(asked, 9.5, (1.5, theme::TEXT));
    }

    /// On a plane, a disc round it has the area of its weight.
    fn paint_child(
        self,
        painter: &Painter,
        child: usize,
        position: Pos2,
        weight: f32,
        is_selected: bool,
    ) {
        let (center, colour) = (self.to_screen * position, theme::series(child));
        if weight > 0.0 && !self.is_line {
            let radius = 7.0 + 26.0 * weight.sqrt();
            painter.circle(
                center,
                radius,
                colour.gamma_multiply(0.18),
                (1.0, colour.gamma_multiply(0.7)),
            );
        }
        let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| center + 7.5 * way);
        let rim = (1.5, if is_selected { theme::TEXT } else { theme::CANVAS });
        painter.add(Shape::convex_polygon(corners.into(), colour, rim));
    }

    /// Above or beside its child, where no other name is. The list has those that find no room.
    fn paint_name(self, painter: &Painter, name: &str, position: Pos2, taken: &mut Vec<Rect>) {
        let name = text::fitted(painter, name, FontId::proportional(12.0), 130.0, 1);
        let anchor = self.to_screen * if self.is_line { pos2(position.x, 1.0) } else { position };
        let spots = [
            (Align2::CENTER_BOTTOM, if self.is_line { -3.0 } else { -11.0 }),
            (Align2::CENTER_TOP, 11.0),
        ];
        let rects = spots.map(|(side, down)| {
            let rect = side.anchor_size(anchor + Vec2::Y * down, name.size());
            let room = painter.clip_rect();
            rect.translate(
                Vec2::X
                    * ((room.left() - rect.left()).max(0.0)
                        + (room.right() - rect.right()).min(0.0)),
            )
        });
        let is_free = |rect: &Rect| taken.iter().all(|other| !other.intersects(rect.expand(2.0)));
        if let Some(rect) = rects.into_iter().find(is_free) {
            painter.galley(rect.min, name, theme::TEXT);
            taken.push(rect);
        }
    }
}
