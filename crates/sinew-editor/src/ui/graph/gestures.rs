//! What the pointer does on the canvas.

use eframe::egui::{CursorIcon, Key, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2};
use sinew::animator::Location;

use super::chart::Role;
use super::marks::Item;
use super::paint::{PORT_RADIUS, Picture};
use super::{Board, places, routes};
use crate::ui::theme;
use crate::{Edit, Workspace};

/// How near, in points, the pointer must be to an arrow.
const REACH: f32 = 6.0;
/// Below this zoom, handles would hide their nodes.
const HANDLE_ZOOM: f32 = 0.35;

/// Points are in the graph's space.
#[derive(Default)]
pub(super) enum Gesture {
    #[default]
    None,
    Pan,
    /// Nodes, with where each began.
    Move {
        nodes: Vec<(usize, Pos2)>,
        origin: Pos2,
    },
    /// With what was selected and stays so.
    Frame {
        origin: Pos2,
        kept: Vec<Location>,
    },
    /// It ends with a drag's release, or else with a click.
    Connect {
        handle: Handle,
        is_dragged: bool,
        has_left: bool,
    },
}

/// What an arrow can be drawn with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handle {
    /// A new arrow from this node.
    Port(usize),
    /// The end of this arrow.
    Tip(usize),
}

impl Board {
    /// Handles this frame's pointer, and returns what it is over.
    pub(super) fn interact(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        workspace: &mut Workspace,
    ) -> Option<Item> {
        let (pointer, pressed, keys) = ui.input(|input| {
            (input.pointer.latest_pos(), input.pointer.press_origin(), input.modifiers)
        });
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.abandon();
        }
        let pointer = pointer.or(canvas.interact_pointer_pos())?;
        if canvas.hovered() {
            let (pinch, wheel) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
            let factor = pinch * (wheel.y / 500.0).exp();
            if factor != 1.0 {
                self.sheet.camera.zoom_at(pointer, factor);
            }
        }
        let is_adding = keys.shift || keys.command;
        if canvas.drag_started() && !matches!(self.gesture, Gesture::Connect { .. }) {
            let origin = pressed.unwrap_or(pointer);
            self.gesture = if keys.alt || !canvas.dragged_by(PointerButton::Primary) {
                self.sheet.camera.pan(pointer - origin - canvas.drag_delta());
                Gesture::Pan
            } else {
                self.grab(origin, is_adding, workspace)
            };
        }
        if matches!(self.gesture, Gesture::None) {
            self.click(canvas, pointer, is_adding, workspace);
        } else {
            self.go_on(canvas, pointer, workspace);
        }
        match self.gesture {
            Gesture::None => self.item_at(pointer).filter(|_| canvas.hovered()),
            Gesture::Connect { handle, .. } => {
                ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
                let node = self.node_at(pointer)?;
                self.chart.target(self.source(handle), node).map(|_| Item::Node(node))
            }
            Gesture::Frame { .. } => None,
            Gesture::Pan | Gesture::Move { .. } => {
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                None
            }
        }
    }

    /// Starts an arrow that the next click ends.
    pub(super) fn start_connecting(&mut self, node: usize) {
        self.gesture =
            Gesture::Connect { handle: Handle::Port(node), is_dragged: false, has_left: true };
    }

    /// Nodes first, the topmost of them, and then the nearest arrow or label.
    pub(super) fn item_at(&self, pointer: Pos2) -> Option<Item> {
        if let Some(node) = self.node_at(pointer) {
            return Some(Item::Node(node));
        }
        let camera = self.sheet.camera;
        let (point, reach) = (camera.to_graph(pointer), REACH / camera.zoom);
        let near =
            (self.chart.arrows_in(camera.visible()).map(|(index, arrow)| (index, &arrow.route)))
                .filter(|(_, route)| route.bounds.expand(reach).contains(point))
                .map(|(index, route)| {
                    let is_on_label = route.label.is_some_and(|center| {
                        (center.x - point.x).abs() < 30.0 && (center.y - point.y).abs() < 9.0
                    });
                    (index, route.distance(point).min(if is_on_label { reach } else { f32::MAX }))
                });
        let nearest = near.filter(|(_, gap)| *gap <= reach).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(index, _)| Item::Arrow(index))
    }

    /// Where a handle is on the screen, if it can be used.
    pub(super) fn handle_place(&self, handle: Handle) -> Option<Pos2> {
        let point = match handle {
            _ if self.lock.is_some() || self.sheet.camera.zoom < HANDLE_ZOOM => None,
            Handle::Port(node) => Some(&self.chart.nodes[node])
                .filter(|node| !matches!(node.role, Role::Exit | Role::Elsewhere))
                .map(|node| node.rect.right_center()),
            Handle::Tip(arrow) => self.chart.arrows[arrow].route.points.last().copied(),
        };
        point.map(|point| self.sheet.camera.to_screen(point))
    }

    /// The handles that are of use just now, and the gesture under way.
    pub(super) fn paint_gesture(&self, picture: &Picture, pointer: Option<Pos2>) {
        let camera = self.sheet.camera;
        match (&self.gesture, pointer) {
            (Gesture::None, _) => {
                let hot = pointer.and_then(|pointer| self.handle_at(pointer));
                let only = Some(picture.selected).filter(|all| all.len() == 1).map(|all| all[0]);
                let hovered = picture.hovered.filter(|item| matches!(item, Item::Node(_)));
                let handles = only.into_iter().chain(hovered).map(|item| match item {
                    Item::Node(node) => Handle::Port(node),
                    Item::Arrow(arrow) => Handle::Tip(arrow),
                });
                for handle in handles.chain(hot) {
                    match (handle, self.handle_place(handle)) {
                        (Handle::Port(_), Some(center)) => {
                            picture.port(center, hot == Some(handle))
                        }
                        (Handle::Tip(_), Some(center)) => picture.tip(center, hot == Some(handle)),
                        (_, None) => {}
                    }
                }
            }
            (&Gesture::Connect { handle, .. }, Some(pointer)) => {
                let source = camera.rect_to_screen(self.chart.nodes[self.source(handle)].rect);
                picture.loose_arrow(source.clamp(pointer), pointer);
            }
            (Gesture::Frame { origin, .. }, Some(pointer)) => {
                let rect = Rect::from_two_pos(camera.to_screen(*origin), pointer);
                let fill = theme::ACCENT.gamma_multiply(0.08);
                picture.painter.rect(rect, 0.0, fill, (1.0, theme::ACCENT), StrokeKind::Inside);
            }
            _ => {}
        }
    }

    fn node_at(&self, pointer: Pos2) -> Option<usize> {
        let point = self.sheet.camera.to_graph(pointer);
        self.chart.nodes.iter().rposition(|node| node.rect.contains(point))
    }

    fn handle_at(&self, pointer: Pos2) -> Option<Handle> {
        let tip = match self.selected[..] {
            [Item::Arrow(arrow)] => Some(Handle::Tip(arrow)),
            _ => None,
        };
        let is_near = |&handle: &Handle| {
            self.handle_place(handle).is_some_and(|at| at.distance(pointer) <= PORT_RADIUS + 2.0)
        };
        tip.into_iter().chain((0..self.chart.nodes.len()).map(Handle::Port)).find(is_near)
    }

    fn source(&self, handle: Handle) -> usize {
        match handle {
            Handle::Port(node) => node,
            Handle::Tip(arrow) => self.chart.arrows[arrow].ends[0],
        }
    }

    fn click(&mut self, canvas: &Response, at: Pos2, is_adding: bool, workspace: &mut Workspace) {
        if !canvas.clicked() && !canvas.secondary_clicked() {
            return;
        }
        let (item, point) = (self.item_at(at), self.sheet.camera.to_graph(at));
        let subject = item.map(|item| self.subject(item).clone());
        if canvas.secondary_clicked() {
            self.menu = (item, point);
            if let Some(subject) = subject.filter(|own| !workspace.selection.contains(own)) {
                workspace.selection.select(subject);
            }
            return;
        }
        match (self.handle_at(at), item, subject) {
            (Some(Handle::Port(node)), ..) => self.start_connecting(node),
            (Some(Handle::Tip(_)), ..) => {}
            (_, _, Some(subject)) if is_adding => workspace.selection.toggle(subject),
            (_, Some(Item::Node(node)), _) if canvas.double_clicked() => self.open(node, workspace),
            (_, None, _) if canvas.double_clicked() => self.add_state(None, point, workspace),
            (_, None, _) if is_adding => {}
            (_, _, subject) => workspace.selection.select_all(subject),
        }
    }

    fn grab(&mut self, pointer: Pos2, is_adding: bool, workspace: &mut Workspace) -> Gesture {
        let (origin, selection) = (self.sheet.camera.to_graph(pointer), &mut workspace.selection);
        if let Some(handle) = self.handle_at(pointer) {
            return Gesture::Connect { handle, is_dragged: true, has_left: false };
        }
        let Some(grabbed) = self.node_at(pointer) else {
            let kept = if is_adding { selection.all().to_vec() } else { Vec::new() };
            return Gesture::Frame { origin, kept };
        };
        if !self.selected.contains(&Item::Node(grabbed)) {
            selection.select(self.chart.nodes[grabbed].subject().clone());
            self.selected = vec![Item::Node(grabbed)];
        }
        let nodes = self.selected_nodes().map(|node| (node, self.chart.nodes[node].rect.min));
        Gesture::Move { nodes: nodes.collect(), origin }
    }

    fn go_on(&mut self, canvas: &Response, pointer: Pos2, workspace: &mut Workspace) {
        let (point, under) = (self.sheet.camera.to_graph(pointer), self.node_at(pointer));
        let is_over = !canvas.dragged();
        match std::mem::take(&mut self.gesture) {
            Gesture::Pan if !is_over => {
                self.sheet.camera.pan(canvas.drag_delta());
                self.gesture = Gesture::Pan;
            }
            Gesture::None | Gesture::Pan => {}
            Gesture::Move { nodes, origin } => {
                let shift = places::snapped((point - origin).to_pos2()).to_vec2();
                let corners = nodes.iter().map(|&(node, corner)| (node, corner + shift));
                let moving = self.put(corners);
                if is_over {
                    self.drop_nodes(&moving, shift != Vec2::ZERO, workspace);
                } else {
                    routes::route_moving(&mut self.chart, &moving);
                    self.gesture = Gesture::Move { nodes, origin };
                }
            }
            Gesture::Frame { origin, kept } => {
                let area = Rect::from_two_pos(origin, point);
                let inside = self.chart.nodes.iter().filter(|node| node.rect.intersects(area));
                let added = inside.map(|node| node.subject()).filter(|at| !kept.contains(at));
                workspace.selection.select_all(kept.iter().chain(added).cloned());
                if !is_over {
                    self.gesture = Gesture::Frame { origin, kept };
                }
            }
            Gesture::Connect { handle, is_dragged, has_left } => {
                let source = self.source(handle);
                let near = self.sheet.camera.rect_to_screen(self.chart.nodes[source].rect);
                let has_left = has_left || !near.expand(2.0 * PORT_RADIUS).contains(pointer);
                if is_dragged && is_over || canvas.clicked() {
                    let target = under.filter(|_| has_left);
                    target.inspect(|&node| self.connect(handle, node, workspace));
                } else if !canvas.secondary_clicked() && !canvas.clicked_elsewhere() {
                    if !is_dragged && canvas.dragged() {
                        self.sheet.camera.pan(canvas.drag_delta());
                    }
                    self.gesture = Gesture::Connect { handle, is_dragged, has_left };
                }
            }
        }
    }

    /// Moves nodes to these corners, and returns the nodes.
    fn put(&mut self, corners: impl Iterator<Item = (usize, Pos2)>) -> Vec<usize> {
        let put = |(index, corner): (usize, Pos2)| {
            let rect = &mut self.chart.nodes[index].rect;
            *rect = Rect::from_min_size(corner, rect.size());
            index
        };
        corners.map(put).collect()
    }

    fn abandon(&mut self) {
        if let Gesture::Move { nodes, .. } = std::mem::take(&mut self.gesture) {
            self.put(nodes.into_iter());
            routes::route_all(&mut self.chart);
        }
    }

    fn drop_nodes(&mut self, nodes: &[usize], has_moved: bool, workspace: &mut Workspace) {
        if self.lock.is_some() {
            self.sheet.places.take_over(&self.chart);
        }
        for node in nodes.iter().map(|&node| &self.chart.nodes[node]).filter(|_| has_moved) {
            if node.role.is_member() && self.lock.is_none() {
                let corner = [node.rect.min.x, node.rect.min.y].map(|number| number.round() as i32);
                workspace.edit(Edit::set(node.at.at("position"), corner));
            } else {
                self.sheet.places.keep(node);
            }
        }
        // It is drawn from the description again, in case the edit is refused.
        self.is_stale = true;
    }

    fn connect(&self, handle: Handle, node: usize, workspace: &mut Workspace) {
        let Some(to) = self.chart.target(self.source(handle), node) else { return };
        let edit = match handle {
            Handle::Port(source) => {
                self.chart.nodes[source].outlet().map(|list| Edit::Connect { list, to })
            }
            Handle::Tip(arrow) => Some(&self.chart.arrows[arrow])
                .filter(|arrow| arrow.ends[1] != node)
                .map(|arrow| Edit::Retarget { at: arrow.at.clone(), to }),
        };
        edit.into_iter().for_each(|edit| workspace.edit(edit));
    }
}
