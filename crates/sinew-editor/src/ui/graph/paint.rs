//! Draws what is in view, with less detail as it gets smaller.

use eframe::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2,
};

use super::camera::Camera;
use super::chart::{Arrow, Chart, Node, Role};
use super::marks::{Activity, Faults, Item, Playing};
use super::routes::{LABEL_SIZE, MAX_LABEL_WIDTH};
use crate::ui::{text, theme};

/// The least zooms at which names, second lines and arrows' labels are written.
pub(super) const NAME_ZOOM: f32 = 0.24;
pub(super) const DETAIL_ZOOM: f32 = 0.7;
const LABEL_ZOOM: f32 = 0.62;
/// In points. Smaller text is unreadable.
const MIN_TEXT_SIZE: f32 = 9.0;
pub(super) const PORT_RADIUS: f32 = 6.0;

/// One frame's picture of a chart.
pub(super) struct Picture<'a> {
    pub painter: Painter,
    pub camera: Camera,
    pub chart: &'a Chart,
    pub faults: &'a Faults,
    pub activity: Activity,
    /// In order.
    pub selected: &'a [Item],
    pub hovered: Option<Item>,
}

impl Picture<'_> {
    pub(super) fn paint(&self) {
        self.grid();
        let area = self.camera.visible().expand(12.0 / self.camera.zoom);
        let (focused, plain): (Vec<_>, Vec<_>) =
            self.chart.arrows_in(area).partition(|&(index, arrow)| self.is_in_focus(index, arrow));
        // The more there are, the more they recede, and further still behind those in focus.
        let strength = (60.0 / plain.len() as f32).sqrt().clamp(0.3, 0.85);
        let strength =
            if focused.is_empty() || plain.len() < 12 { strength } else { 0.6 * strength };
        for &(_, arrow) in &plain {
            let colour = theme::CANVAS.lerp_to_gamma(self.arrow_colour(arrow), strength);
            self.arrow(arrow, Stroke::new(self.scaled(1.4), colour));
        }
        focused.iter().for_each(|&(index, arrow)| self.focused_arrow(index, arrow));
        for &(index, arrow) in
            plain.iter().chain(&focused).filter(|_| self.camera.zoom >= NAME_ZOOM)
        {
            let severity = self.faults.worst(Item::Arrow(index));
            if let Some((severity, (point, _))) =
                severity.and_then(|own| Some((own, arrow.route.at(0.2)?)))
            {
                self.badge(self.camera.to_screen(point), 5.5, theme::severity(severity));
            }
        }
        for &(_, arrow) in plain.iter().filter(|_| self.camera.zoom >= LABEL_ZOOM) {
            arrow.route.label.inspect(|&center| self.label(arrow, center, theme::WEAK));
        }
        let nodes = self.chart.nodes.iter().enumerate();
        nodes
            .filter(|(_, node)| node.rect.intersects(area))
            .for_each(|(i, node)| self.node(i, node));
        focused.iter().for_each(|&(index, arrow)| self.focused_label(index, arrow));
    }

    /// The handle that new arrows are dragged from.
    pub(super) fn port(&self, center: Pos2, is_hot: bool) {
        let fill = if is_hot { theme::ACCENT } else { theme::CANVAS };
        self.painter.circle(center, PORT_RADIUS - 1.0, fill, Stroke::new(1.5, theme::ACCENT));
    }

    /// The handle round an arrow's head.
    pub(super) fn tip(&self, center: Pos2, is_hot: bool) {
        let fill = theme::ACCENT.gamma_multiply(if is_hot { 0.5 } else { 0.15 });
        self.painter.circle(center, PORT_RADIUS + 2.0, fill, Stroke::new(1.0, theme::ACCENT));
    }

    /// An arrow that is not attached yet, between two points of the screen.
    pub(super) fn loose_arrow(&self, from: Pos2, to: Pos2) {
        self.painter.line_segment([from, to], Stroke::new(2.0, theme::ACCENT));
        self.arrowhead(to, to - from, theme::ACCENT);
    }

    fn is_selected(&self, item: Item) -> bool {
        self.selected.binary_search(&item).is_ok()
    }

    fn is_singled_out(&self, item: Item) -> bool {
        self.hovered == Some(item) || self.is_selected(item)
    }

    fn is_in_focus(&self, index: usize, arrow: &Arrow) -> bool {
        let is_focus =
            |node| self.hovered == Some(Item::Node(node)) || self.selected == [Item::Node(node)];
        is_focus(arrow.ends[0])
            || is_focus(arrow.ends[1])
            || self.progress(index).is_some()
            || self.is_singled_out(Item::Arrow(index))
    }

    fn progress(&self, arrow: usize) -> Option<f32> {
        self.activity.fade.filter(|(running, _)| *running == arrow).map(|(_, progress)| progress)
    }

    fn scaled(&self, length: f32) -> f32 {
        length * self.camera.zoom.clamp(0.7, 1.5)
    }

    /// In half points, so that zooming does not fill the font atlas.
    fn font(&self, size: f32) -> FontId {
        FontId::proportional(((size * self.camera.zoom * 2.0).round() / 2.0).max(MIN_TEXT_SIZE))
    }

    fn grid(&self) {
        let Camera { view, zoom, .. } = self.camera;
        self.painter.rect_filled(view, 0.0, theme::CANVAS);
        let pitch = 50.0 * zoom * (4.0_f32).powf((0.5 / zoom).log(4.0).ceil().max(0.0));
        let origin = self.camera.to_screen(Pos2::ZERO);
        let lines = |from: f32, to: f32, origin: f32| {
            let first = from + (origin - from).rem_euclid(pitch);
            (0..((to - first) / pitch).ceil() as usize).map(move |line| first + line as f32 * pitch)
        };
        let stroke = Stroke::new(1.0, theme::GRID.gamma_multiply(0.7));
        for x in lines(view.left(), view.right(), origin.x) {
            self.painter.vline(x, view.y_range(), stroke);
        }
        for y in lines(view.top(), view.bottom(), origin.y) {
            self.painter.hline(view.x_range(), y, stroke);
        }
    }

    fn arrow_colour(&self, arrow: &Arrow) -> Color32 {
        match self.chart.nodes[arrow.ends[0]].role {
            _ if arrow.is_start => theme::START,
            Role::AnyState => theme::ANY_STATE,
            _ => theme::WEAK,
        }
    }

    fn arrow(&self, arrow: &Arrow, stroke: Stroke) {
        let is_coarse = self.camera.zoom < NAME_ZOOM && arrow.route.points.len() > 16;
        let last = arrow.route.points.len().saturating_sub(1);
        let mut points: Vec<Pos2> = (arrow.route.points.iter().enumerate())
            .filter(|&(index, _)| !is_coarse || index % 4 == 0 || index == last)
            .map(|(_, &point)| self.camera.to_screen(point))
            .collect();
        let [.., before, tip] = points[..] else { return };
        if self.camera.zoom >= NAME_ZOOM / 2.0 {
            self.arrowhead(tip, tip - before, stroke.color);
            // The line would blunt the tip.
            *points.last_mut().expect("it has a tip") -= (tip - before).normalized() * 2.0;
        }
        // Dashes cost by their length, in view or not.
        if arrow.is_muted && arrow.route.bounds.size().max_elem() * self.camera.zoom < 4000.0 {
            self.painter.extend(Shape::dashed_line(&points, stroke, 5.0, 4.0));
        } else {
            self.painter.line(points, stroke);
        }
    }

    fn arrowhead(&self, tip: Pos2, direction: Vec2, colour: Color32) {
        let back = direction.normalized() * 10.0 * self.camera.zoom.clamp(0.55, 1.5);
        let corners = vec![tip, tip - back - back.rot90() * 0.42, tip - back + back.rot90() * 0.42];
        self.painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }

    fn focused_arrow(&self, index: usize, arrow: &Arrow) {
        let item = Item::Arrow(index);
        let colour = match self.progress(index) {
            _ if self.is_selected(item) => theme::ACCENT,
            Some(_) => theme::ACTIVE,
            None => self.arrow_colour(arrow).lerp_to_gamma(theme::TEXT, 0.45),
        };
        let is_bold = self.is_singled_out(item) || self.progress(index).is_some();
        self.arrow(arrow, Stroke::new(self.scaled(if is_bold { 2.4 } else { 1.5 }), colour));
        if let Some((point, _)) = self.progress(index).and_then(|share| arrow.route.at(share)) {
            let rim = Stroke::new(2.0, theme::CANVAS);
            self.painter.circle(self.camera.to_screen(point), self.scaled(5.5), theme::ACTIVE, rim);
        }
    }

    /// One that had no room of its own covers what it must.
    fn focused_label(&self, index: usize, arrow: &Arrow) {
        let is_selected = self.is_selected(Item::Arrow(index));
        let is_legible = self.camera.zoom >= LABEL_ZOOM;
        let is_only = self.selected == [Item::Arrow(index)];
        let middle = || arrow.route.at(0.5).filter(|_| is_only).map(|(point, _)| point);
        if let Some(center) = arrow.route.label.filter(|_| is_legible).or_else(middle) {
            self.label(arrow, center, if is_selected { theme::ACCENT } else { theme::TEXT });
        }
    }

    fn label(&self, arrow: &Arrow, center: Pos2, colour: Color32) {
        let (font, width) = (self.font(LABEL_SIZE), MAX_LABEL_WIDTH * self.camera.zoom.max(0.8));
        let fit = |line| text::fitted(&self.painter, line, font.clone(), width, 1);
        let lines: Vec<_> = arrow.label.lines().map(fit).collect();
        let height: f32 = lines.iter().map(|line| line.size().y).sum();
        let mut top = self.camera.to_screen(center) - Vec2::Y * height / 2.0;
        for line in lines {
            let rect = Align2::CENTER_TOP.anchor_size(top, line.size());
            self.painter.rect_filled(rect.expand2(vec2(3.0, 0.5)), 3.0, theme::CANVAS);
            self.painter.galley(rect.min, line, colour);
            top.y += rect.height();
        }
    }

    fn node(&self, index: usize, node: &Node) {
        let (item, zoom) = (Item::Node(index), self.camera.zoom);
        let rect = self.camera.rect_to_screen(node.rect);
        let playing = self.activity.states.iter().find(|playing| playing.node == index);
        let tint = match node.role {
            Role::Entry => Some(theme::START),
            Role::Exit => Some(theme::EXIT),
            Role::AnyState => Some(theme::ANY_STATE),
            _ => node.is_start.then_some(theme::START),
        };
        let base = if node.role == Role::Elsewhere { theme::PANEL } else { theme::RAISED };
        let mut fill = tint.map_or(base, |tint| base.lerp_to_gamma(tint, 0.2));
        let mut rim = tint.map_or(theme::HOVERED, |tint| base.lerp_to_gamma(tint, 0.6));
        if let Some(playing) = playing {
            let weight = if node.role == Role::Machine { 1.0 } else { playing.weight };
            fill = fill.lerp_to_gamma(base.lerp_to_gamma(theme::ACTIVE, 0.22), weight);
            rim = rim.lerp_to_gamma(theme::ACTIVE, weight.max(0.5));
        }
        if self.hovered == Some(item) {
            fill = fill.lerp_to_gamma(theme::TEXT, 0.08);
        }
        let is_selected = self.is_selected(item);
        let severity = self.faults.worst(item).map(theme::severity);
        if zoom < NAME_ZOOM {
            let colour = (is_selected.then_some(theme::ACCENT))
                .or(playing.map(|_| theme::ACTIVE))
                .or(severity.or(tint));
            let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(2.0)));
            self.painter.rect_filled(rect, 0.0, colour.unwrap_or(theme::WEAK.gamma_multiply(0.8)));
            return;
        }
        let radius = if node.role.is_terminal() { rect.height() / 2.0 } else { 6.0 * zoom };
        let rim = if is_selected { Stroke::new(2.0, theme::ACCENT) } else { Stroke::new(1.0, rim) };
        if node.role == Role::Machine {
            let behind = rect.translate(Vec2::splat(4.0 * zoom));
            self.painter.rect(behind, radius, theme::PANEL, rim, StrokeKind::Inside);
        }
        self.painter.rect(rect, radius, fill, rim, StrokeKind::Inside);
        if let Some(playing) = playing {
            let track = rect.shrink2(vec2(7.0 * zoom, 0.0));
            let bar = Rect::from_min_size(
                pos2(track.left(), rect.bottom() - self.scaled(5.0)),
                vec2(track.width() * playing.progress, self.scaled(2.5)),
            );
            self.painter.rect_filled(bar, 1.0, theme::ACTIVE);
        }
        self.caption(node, rect, playing);
        if let Some(colour) = severity {
            self.badge(rect.right_top() + vec2(-4.0, 2.0) * zoom, 7.0, colour);
        }
    }

    /// A name that needs two lines takes the place of the detail.
    fn caption(&self, node: &Node, rect: Rect, playing: Option<&Playing>) {
        let zoom = self.camera.zoom;
        let width = rect.width() - 12.0 * zoom;
        // A name shrinks less than its node while there is room.
        let large = self.font(13.0 / zoom.min(1.0).sqrt());
        let mut name = text::fitted(&self.painter, &node.name, large, width, 1);
        if name.elided && node.role.is_terminal() {
            let short = node.name.split(' ').next().unwrap_or_default();
            name = text::fitted(&self.painter, short, self.font(13.0), rect.width(), 1);
        } else if name.elided {
            let font = self.font(12.0);
            let rows = if rect.height() > 2.3 * font.size { 2 } else { 1 };
            name = text::fitted(&self.painter, &node.name, font, width, rows);
        }
        let inner = playing.and_then(|playing| playing.inner.as_deref());
        let detail = Some(inner.unwrap_or(&node.detail))
            .filter(|detail| !detail.is_empty() && zoom >= DETAIL_ZOOM && name.rows.len() == 1)
            .map(|detail| text::fitted(&self.painter, detail, self.font(10.5), width, 1));
        let height = name.size().y + detail.as_ref().map_or(0.0, |detail| detail.size().y);
        let mut top = rect.center() - Vec2::Y * (height / 2.0 + f32::from(detail.is_some()) * zoom);
        let colour = if node.role == Role::Elsewhere { theme::WEAK } else { theme::TEXT };
        let second = if inner.is_some() { theme::ACTIVE } else { theme::WEAK };
        for (line, colour) in [(name, colour)].into_iter().chain(detail.map(|line| (line, second)))
        {
            let size = line.size();
            self.painter.galley(top - Vec2::X * line.rect.center().x, line, colour);
            top.y += size.y;
        }
    }

    fn badge(&self, center: Pos2, radius: f32, colour: Color32) {
        let radius = self.scaled(radius);
        self.painter.circle(center, radius, colour, Stroke::new(1.5, theme::CANVAS));
        let down = |share: f32| center + Vec2::Y * share * radius;
        self.painter.line_segment([down(-0.58), down(0.15)], (0.26 * radius, theme::CANVAS));
        self.painter.circle_filled(down(0.48), 0.16 * radius, theme::CANVAS);
    }
}
