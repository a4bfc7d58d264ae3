//! The bar above the canvas: where one is, and what can be done there.

use eframe::egui::{Button, Key, RichText, Sides, TextEdit, Ui};
use sinew::animator::Location;
use sinew::animator::desc::ControllerDesc;

use super::Board;
use super::chart::title;
use crate::Workspace;
use crate::document::place;
use crate::ui::theme;

/// A way of names. Returns the index of the one that is clicked.
pub(in crate::ui) fn breadcrumbs(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut clicked = None;
    for (index, name) in names.iter().enumerate() {
        let left = names.len() - index;
        let text = RichText::new(*name).color(if left == 1 { theme::TEXT } else { theme::WEAK });
        let button = Button::new(text).frame_when_inactive(false).truncate();
        let share = (ui.available_width() / left as f32 - 12.0).max(30.0);
        let response = ui.scope(|ui| {
            ui.set_max_width(share);
            ui.add(button).accessible_name(format!("Go to {name}"))
        });
        clicked = clicked.or(response.inner.clicked().then_some(index));
        if left > 1 {
            ui.weak("›");
        }
    }
    clicked
}

/// A layer and the machines in it, down to `machine`.
pub(super) fn lineage(machine: &Location) -> Vec<Location> {
    (2..=machine.0.len()).step_by(2).map(|keys| Location(machine.0[..keys].to_vec())).collect()
}

impl Board {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, search: &mut String, workspace: &mut Workspace) {
        let (desc, way) = (workspace.project.desc().clone(), lineage(&self.chart.machine));
        let names = self.names(&desc, &way);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let tools = |ui: &mut Ui| {
            if ui.button("Frame all").on_hover_text("A; or F for the selection").clicked() {
                self.frame_all();
            }
            if ui.button("Arrange").on_hover_text("Lay this machine out afresh").clicked() {
                self.arrange(workspace);
            }
            let adding = ui.add_enabled_ui(self.lock.is_none(), |ui| {
                let middle = self.sheet.camera.visible().center();
                ui.menu_button("Add state", |ui| self.add_menu(ui, middle, workspace)).response
            });
            adding.inner.on_disabled_hover_text(self.lock.unwrap_or_default());
            let field = TextEdit::singleline(search).hint_text("Find").desired_width(80.0);
            let field = ui.add(field).accessible_name("Find a state");
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                self.find(search, workspace);
                field.request_focus();
            }
        };
        let (clicked, ()) =
            Sides::new().shrink_left().show(ui, |ui| breadcrumbs(ui, &names), tools);
        if let Some(index) = clicked {
            self.destination = Some((way[index].clone(), None));
        }
    }

    fn names(&self, desc: &ControllerDesc, way: &[Location]) -> Vec<String> {
        let name = |at: &Location| match desc.layers.get(self.chart.layer) {
            Some(layer) if at.0.len() == 2 && *at != place::of_layer(self.chart.layer) => {
                format!("{}, synced to {}", layer.name, title(desc, at))
            }
            _ => title(desc, at).to_owned(),
        };
        way.iter().map(name).collect()
    }

    /// Goes to the next state or machine of the layer that has `text` in its name.
    fn find(&mut self, text: &str, workspace: &mut Workspace) {
        let wanted = text.to_lowercase();
        let all = self.chart.outline.nodes().map(|(_, at)| at);
        let found: Vec<_> =
            all.filter(|at| place::name(at).to_lowercase().contains(&wanted)).collect();
        let current = found.iter().position(|&at| Some(at) == workspace.selection.current());
        match found.get(current.map_or(0, |current| (current + 1) % found.len())) {
            Some(&at) => self.destination = Some((place::holder(at), Some(at.clone()))),
            None => workspace.notify(format!("No state of this layer is called `{text}`")),
        }
    }
}
