//! A transition as two overlapping bars, whose exit time, fade and offset can be dragged.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rangef, Rect, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};
use sinew::Animator;
use sinew::animator::Location;
use sinew::animator::desc::{ControllerDesc, OneOrTwo, TransitionDesc};

use crate::Workspace;
use crate::document::{Outline, Target, place};
use crate::ui::theme;

const RULER: f32 = 16.0;
const BAR: f32 = 22.0;
/// The normalised time at which a transition with no exit time is drawn.
const ANY_TIME: f32 = 0.6;
/// Trees that nest deeper than this count as a second long.
const MAX_DEPTH: usize = 4;

pub(super) struct Timing {
    names: [String; 2],
    /// The seconds that the source and the destination last. A tree's is for today's parameters.
    pub durations: [f32; 2],
    /// How far the transition has got, if it is running.
    progress: Option<f32>,
}

/// Seconds to points.
#[derive(Clone, Copy)]
struct Scale {
    left: f32,
    points_per_second: f32,
}

impl Scale {
    fn x(self, seconds: f32) -> f32 {
        self.left + seconds * self.points_per_second
    }
}

impl Timing {
    pub(super) fn new(
        ui: &Ui,
        workspace: &Workspace,
        desc: &ControllerDesc,
        at: &Location,
        names: [String; 2],
    ) -> Self {
        let animator = workspace.run.as_ref().map(|run| run.animator());
        let to = destination(ui, workspace, at, &names[1]);
        let durations = [Some(place::holder(at)), to].map(|at| {
            let state = at.and_then(|at| place::state(desc, &at))?;
            let seconds =
                duration(animator?, state.play.as_ref()?, 0)? / state.speed.unwrap_or(1.0).abs();
            Some(seconds).filter(|seconds| (1e-3..1e6).contains(seconds))
        });
        let fades = animator
            .into_iter()
            .flat_map(|animator| animator.layers())
            .filter_map(|layer| layer.transition());
        let progress =
            fades.into_iter().find(|fade| fade.location == Some(at)).map(|fade| fade.progress);
        Self { names, durations: durations.map(|seconds| seconds.unwrap_or(1.0)), progress }
    }

    /// Whether a drag changed `own`.
    pub(super) fn show(&self, ui: &mut Ui, own: &mut TransitionDesc, can_edit: bool) -> bool {
        let [source, destination] = self.durations;
        let sane = |value: f32| if value.is_finite() { value.clamp(0.0, 1e6) } else { 0.0 };
        let start = sane(own.exit_time.unwrap_or(ANY_TIME)) * source;
        let fade = sane(own.fade_normalized.map_or(own.fade.unwrap_or(0.0), |part| part * source));
        let begins = start - sane(own.offset) * destination;

        let (id, area) = ui.allocate_space(vec2(ui.available_width(), RULER + 2.0 * BAR + 14.0));
        let inner = area.shrink2(vec2(6.0, 0.0));
        // The scale holds still during a drag, so that the handle stays under the pointer.
        let fitting = 1.05 * source.max(start + fade).max(begins + destination);
        let held = ui
            .data(|data| data.get_temp::<f32>(id))
            .filter(|_| ui.input(|input| input.pointer.any_down()));
        let length = held.unwrap_or(fitting);
        ui.data_mut(|data| data.insert_temp(id, length));
        let scale = Scale { left: inner.left(), points_per_second: inner.width() / length };

        let painter = ui.painter_at(area);
        painter.rect_filled(area, 4, theme::CANVAS);
        ruler(&painter, area, scale, length);
        let rows = [0.0, BAR + 4.0]
            .map(|down| area.top() + RULER + 4.0 + down)
            .map(|top| Rangef::new(top, top + BAR));
        let blend = Rangef::new(scale.x(start), scale.x(start + fade));
        let whole =
            [0.0..=source.max(start + fade), begins..=(begins + destination).max(start + fade)];
        for (side, (row, whole)) in rows.into_iter().zip(whole).enumerate() {
            let bar = Rect::from_x_y_ranges(scale.x(*whole.start())..=scale.x(*whole.end()), row);
            self.bar(&painter, side, bar, blend, self.durations[side] * scale.points_per_second);
        }
        if let Some(progress) = self.progress {
            painter.vline(
                blend.min + progress * blend.span(),
                area.y_range(),
                (2.0, theme::ACTIVE),
            );
        }

        // Each gives the seconds that the pointer is from where the drag began, and the value then.
        let drag = |name: &str, rect: Rect, value: f32| {
            let sense = if can_edit { Sense::drag() } else { Sense::hover() };
            let handle = ui.interact(rect.intersect(area), id.with(name), sense);
            handle.widget_info(|| WidgetInfo::labeled(Role::Splitter, can_edit, name));
            if handle.drag_started() {
                ui.data_mut(|data| data.insert_temp(handle.id, value));
            }
            let moved =
                handle.total_drag_delta().filter(|delta| handle.dragged() && delta.x != 0.0);
            let first = ui.data(|data| data.get_temp::<f32>(handle.id));
            if can_edit {
                handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            }
            first.zip(moved.map(|delta| delta.x / scale.points_per_second))
        };
        let grip = |x: f32, row: Rangef| {
            painter.vline(x, area.top() + RULER..=area.bottom(), (1.0, theme::TEXT));
            painter.rect_filled(
                Rect::from_center_size(pos2(x, row.center()), vec2(5.0, 14.0)),
                2,
                theme::TEXT,
            );
            Rect::from_x_y_ranges(x - 6.0..=x + 6.0, row)
        };
        let before = own.clone();
        let lower = Rect::from_x_y_ranges(scale.x(begins)..=scale.x(begins + destination), rows[1]);
        if let Some((first, moved)) = drag("Offset handle", lower, own.offset) {
            own.offset = rounded(first - moved / destination);
        }
        if let Some(time) = own.exit_time
            && let Some((first, moved)) = drag("Exit time handle", grip(blend.min, rows[0]), time)
        {
            own.exit_time = Some(rounded(first + moved / source));
        }
        if let Some((first, moved)) = drag("Fade handle", grip(blend.max, rows[1]), fade) {
            match &mut own.fade_normalized {
                Some(part) => *part = rounded((first + moved) / source),
                None => own.fade = Some(rounded(first + moved)),
            }
        }
        ui.ctx().dragged_id().is_some() && *own != before
    }

    /// The bright part's height is the side's weight. `period` is the points in one of its loops.
    fn bar(&self, painter: &Painter, side: usize, bar: Rect, blend: Rangef, period: f32) {
        let color = theme::series(side);
        painter.rect_filled(bar, 3, color.gamma_multiply(0.16));
        let (top, bottom) = (bar.top(), bar.bottom());
        let weight = match side {
            0 => [
                pos2(bar.left(), top),
                pos2(blend.min, top),
                pos2(blend.max, bottom),
                pos2(bar.left(), bottom),
            ],
            _ => [
                pos2(blend.max, top),
                pos2(bar.right(), top),
                pos2(bar.right(), bottom),
                pos2(blend.min, bottom),
            ],
        };
        painter.add(Shape::convex_polygon(
            weight.to_vec(),
            color.gamma_multiply(0.6),
            Stroke::NONE,
        ));
        let seams = (1..64)
            .map(|count| bar.left() + count as f32 * period)
            .take_while(|&x| x < bar.right() - 1.0);
        seams.for_each(|x| _ = painter.vline(x, bar.y_range(), (1.0, theme::CANVAS)));
        let (anchor, corner) = match side {
            0 => (bar.left_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER),
            _ => (
                pos2(bar.right().min(painter.clip_rect().right()) - 6.0, bar.center().y),
                Align2::RIGHT_CENTER,
            ),
        };
        painter.text(anchor, corner, &self.names[side], FontId::proportional(12.0), Color32::WHITE);
    }
}

/// The state or machine that `name` leads to. It is remembered, as finding it reads the whole layer.
fn destination(ui: &Ui, workspace: &Workspace, at: &Location, name: &str) -> Option<Location> {
    let (id, project) = (ui.make_persistent_id("destination"), &workspace.project);
    let known = ui.data(|data| data.get_temp::<(u64, Option<Location>)>(id));
    if let Some((_, node)) = known.filter(|(revision, _)| *revision == project.revision()) {
        return node;
    }
    let node = match Outline::new(project.desc(), place::layer_index(at)?).resolve(name, at) {
        Some(Target::Node(node)) => Some(node),
        _ => None,
    };
    ui.data_mut(|data| data.insert_temp(id, (project.revision(), node.clone())));
    node
}

fn ruler(painter: &Painter, area: Rect, scale: Scale, length: f32) {
    let steps = (-3..7).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f32.powi(power)));
    let step =
        steps.into_iter().find(|step| step * scale.points_per_second >= 44.0).unwrap_or(length);
    for seconds in (0..40).map(|count| count as f32 * step).take_while(|&seconds| seconds < length)
    {
        let x = scale.x(seconds);
        painter.vline(x, area.y_range(), (1.0, theme::GRID));
        let text = format!("{} s", (seconds * 1e3).round() / 1e3);
        painter.text(
            pos2(x + 3.0, area.top() + 3.0),
            Align2::LEFT_TOP,
            text,
            FontId::proportional(10.0),
            theme::WEAK,
        );
    }
}

/// To hundredths, and not below 0.
pub(super) fn rounded(value: f32) -> f32 {
    (value.max(0.0) * 100.0).round() / 100.0
}

/// The seconds that a clip or a tree lasts.
fn duration(animator: &Animator, motion: &str, depth: usize) -> Option<f32> {
    let controller = animator.controller();
    let Some(tree) = controller.desc().trees.get(motion).filter(|_| depth < MAX_DEPTH) else {
        return Some(controller.clip(motion).ok()?.duration());
    };
    let by: Vec<Option<&String>> = match &tree.by {
        Some(OneOrTwo::One(by)) => vec![Some(by)],
        Some(OneOrTwo::Two(by)) => by.iter().map(Some).collect(),
        _ => tree.children.iter().map(|child| child.by.as_ref()).collect(),
    };
    let value = |name: Option<&String>| animator.get(controller.float(name?).ok()?).ok();
    let values: Vec<f32> = by.into_iter().map(|name| value(name).unwrap_or(0.0)).collect();
    let weighed = tree.children.iter().zip(controller.tree(motion).ok()?.weights(&values));
    let shares = weighed.filter(|(_, weight)| *weight > 0.0).map(|(child, weight)| {
        let seconds = child.play.as_ref().and_then(|play| duration(animator, play, depth + 1));
        weight * seconds.unwrap_or(1.0) / child.speed.unwrap_or(1.0).abs()
    });
    Some(shares.sum())
}
