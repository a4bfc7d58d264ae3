//! Which part of the graph is on the screen.

use eframe::egui::{Pos2, Rect, Vec2};

const MIN_ZOOM: f32 = 0.01;
const MAX_ZOOM: f32 = 2.0;
/// The points left free round what is framed.
const MARGIN: f32 = 22.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    /// The place in the graph that is in the middle of the view.
    center: Pos2,
    /// Points to the graph's unit.
    pub zoom: f32,
    /// The canvas, on the screen.
    pub view: Rect,
    /// Whether the user has left it as it framed everything, so that it may do so again.
    is_framing: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { center: Pos2::ZERO, zoom: 1.0, view: Rect::NOTHING, is_framing: true }
    }
}

impl Camera {
    pub(super) fn set_view(&mut self, view: Rect, all: impl FnOnce() -> Rect) {
        if std::mem::replace(&mut self.view, view) != view && self.is_framing {
            self.frame_all(all());
        }
    }

    pub(super) fn frame_all(&mut self, all: Rect) {
        self.frame(all);
        self.is_framing = true;
    }

    /// Fits `area` into the view, but does not enlarge it.
    pub(super) fn frame(&mut self, area: Rect) {
        if area.is_finite() && self.view.is_finite() {
            let room = self.view.size() - Vec2::splat(2.0 * MARGIN);
            let zoom = (room / area.size().max(Vec2::splat(1.0))).min_elem();
            (self.center, self.zoom) = (area.center(), zoom.clamp(MIN_ZOOM, 1.0));
            self.is_framing = false;
        }
    }

    /// Moves by points on the screen.
    pub(super) fn pan(&mut self, by: Vec2) {
        self.center -= by / self.zoom;
        self.is_framing = false;
    }

    /// Leaves what is under `point` of the screen where it is.
    pub(super) fn zoom_at(&mut self, point: Pos2, factor: f32) {
        let held = self.to_graph(point);
        self.zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.pan(point - self.to_screen(held));
    }

    pub(super) fn to_screen(self, point: Pos2) -> Pos2 {
        self.view.center() + (point - self.center) * self.zoom
    }

    pub(super) fn to_graph(self, point: Pos2) -> Pos2 {
        self.center + (point - self.view.center()) / self.zoom
    }

    pub(super) fn rect_to_screen(self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }

    /// The part of the graph that is in view.
    pub(super) fn visible(self) -> Rect {
        Rect::from_center_size(self.center, self.view.size() / self.zoom)
    }
}
