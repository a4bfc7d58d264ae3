//! The widgets that lie over the picture: the field that renames, tooltips, and names for
//! screen readers.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Key, Pos2, Rect, Response, Sense, TextEdit, Ui, Vec2, WidgetInfo, vec2};

use super::Board;
use super::chart::Role;
use super::gestures::Handle;
use super::marks::{Activity, Item};
use super::paint::DETAIL_ZOOM;
use crate::ui::theme;
use crate::{Edit, Workspace};

/// The most problems that one tooltip lists.
const MAX_PROBLEMS: usize = 5;
/// The bytes of a name that is sure to fit in a node.
const SHORT_NAME: usize = 14;

pub(super) struct Renaming {
    node: usize,
    draft: String,
    has_begun: bool,
}

impl Renaming {
    pub(super) fn new(node: usize, name: &str) -> Self {
        Self { node, draft: name.to_owned(), has_begun: false }
    }
}

impl Board {
    pub(super) fn rename_field(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(Renaming { node, draft, has_begun }) = &mut self.renaming else { return };
        let node = &self.chart.nodes[*node];
        let over = self.sheet.camera.rect_to_screen(node.rect);
        let rect = Rect::from_center_size(over.center(), vec2(over.width().max(150.0) - 8.0, 22.0));
        let id = ui.make_persistent_id("new name");
        if !std::mem::replace(has_begun, true) {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(draft.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui.place(rect, TextEdit::singleline(draft).id(id)).accessible_name("New name");
        if !field.has_focus() {
            let name = draft.trim().to_owned();
            if !ui.input(|input| input.key_pressed(Key::Escape)) && name != node.name {
                workspace.edit(Edit::Rename { at: node.at.clone(), name });
            }
            self.renaming = None;
        }
    }

    /// All that the picture may have cut short or left out.
    pub(super) fn tooltip(&self, canvas: &Response, item: Item) {
        let detail = match item {
            Item::Node(node) => &self.chart.nodes[node].detail,
            Item::Arrow(arrow) => &self.chart.arrows[arrow].label,
        };
        let is_legible = matches!(item, Item::Node(_))
            && self.sheet.camera.zoom >= DETAIL_ZOOM
            && self.title(item).len().max(detail.len()) <= SHORT_NAME;
        if is_legible && self.faults.worst(item).is_none() {
            return;
        }
        canvas.clone().on_hover_ui_at_pointer(|ui| {
            ui.set_max_width(360.0);
            ui.strong(self.title(item));
            if !detail.is_empty() {
                ui.weak(detail);
            }
            for problem in self.faults.of(item).take(MAX_PROBLEMS) {
                ui.colored_label(theme::severity(problem.severity), &problem.message);
                ui.weak(&problem.remedy);
            }
        });
    }

    /// Names what is in view, if anything is listening.
    pub(super) fn describe(&self, ui: &Ui, canvas: &Response, activity: &Activity) {
        canvas.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "State graph"));
        if ui.ctx().accesskit_node_builder(canvas.id, |_| ()).is_none() {
            return;
        }
        let (camera, mut count) = (self.sheet.camera, 0_usize);
        let mut name = |rect: Rect, is_selected: bool, label: String| {
            count += 1;
            if rect.intersects(camera.view) {
                let info = || WidgetInfo::selected(egui::Role::Button, true, is_selected, &label);
                ui.interact(rect, canvas.id.with(count), Sense::hover()).widget_info(info);
            }
        };
        let spot = |center: Pos2| Rect::from_center_size(center, Vec2::splat(8.0));
        let is_selected = |item| self.selected.binary_search(&item).is_ok();
        for (index, node) in self.chart.nodes.iter().enumerate() {
            let (item, rect) = (Item::Node(index), camera.rect_to_screen(node.rect));
            let label = match node.role {
                Role::State => format!("State {}", node.name),
                Role::Machine => format!("Machine {}", node.name),
                Role::Elsewhere => format!("{}, {}", node.name, node.detail),
                _ => node.name.clone(),
            };
            name(rect, is_selected(item), label);
            if let Some(port) = self.handle_place(Handle::Port(index)) {
                name(spot(port), false, format!("Connect from {}", node.name));
            }
            for problem in self.faults.of(item).take(MAX_PROBLEMS) {
                let corner = spot(rect.right_top() + vec2(-4.0, 4.0));
                name(corner, false, format!("Problem of {}: {}", node.name, problem.message));
            }
        }
        let states = activity.states.iter().map(|own| (Item::Node(own.node), own.progress));
        let fade = activity.fade.map(|(arrow, progress)| (Item::Arrow(arrow), progress));
        for (item, progress) in states.chain(fade) {
            let label = format!("Playing {}, {:.0}%", self.title(item), 100.0 * progress);
            name(spot(camera.view.left_top()), false, label);
        }
        for (index, arrow) in self.chart.arrows_in(camera.visible()) {
            let item = Item::Arrow(index);
            if let Some((middle, _)) = arrow.route.at(0.5) {
                name(spot(camera.to_screen(middle)), is_selected(item), self.title(item));
            }
            if let Some(tip) = self.handle_place(Handle::Tip(index)).filter(|_| is_selected(item)) {
                name(spot(tip), false, format!("End of {}", self.title(item)));
            }
        }
    }

    fn title(&self, item: Item) -> String {
        match item {
            Item::Node(node) => self.chart.nodes[node].name.clone(),
            Item::Arrow(arrow) => {
                let [from, to] =
                    self.chart.arrows[arrow].ends.map(|end| &self.chart.nodes[end].name);
                format!("{from} to {to}")
            }
        }
    }
}
