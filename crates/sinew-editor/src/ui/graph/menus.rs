//! The canvas's context menus.

use eframe::egui::{Button, Pos2, ScrollArea, Ui};

use sinew::animator::Location;

use super::Board;
use super::chart::{Node, Role, title};
use super::marks::Item;
use crate::document::Target;
use crate::document::place::{self, Kind};
use crate::ui::choices;
use crate::{Edit, Workspace};

impl Board {
    pub(super) fn context_menu(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        match self.menu {
            (Some(Item::Node(node)), _) => self.node_menu(ui, node, workspace),
            (Some(Item::Arrow(arrow)), _) => self.arrow_menu(ui, arrow, workspace),
            (None, point) => {
                ui.add_enabled_ui(self.lock.is_none(), |ui| self.add_menu(ui, point, workspace));
                ui.separator();
                if ui.add(Button::new("Frame everything").shortcut_text("A")).clicked() {
                    self.frame_all();
                }
            }
        }
    }

    pub(super) fn add_menu(&self, ui: &mut Ui, near: Pos2, workspace: &mut Workspace) {
        if ui.button("Empty state").clicked() {
            self.add_state(None, near, workspace);
        }
        if let Some(play) = choice(ui, "State that plays", || motions(workspace)) {
            self.add_state(Some(&play), near, workspace);
        }
        if ui.button("Sub-machine").clicked() {
            self.add_machine(near, workspace);
        }
    }

    fn node_menu(&mut self, ui: &mut Ui, index: usize, workspace: &mut Workspace) {
        let node = &self.chart.nodes[index];
        let (role, at) = (node.role, node.at.clone());
        if place::kind(&at) == Some(Kind::State) && ui.button("Play now").clicked() {
            self.play(&at, workspace);
        }
        let desc = workspace.project.desc();
        let motion = [("Open its tree", "trees"), ("Open its clip", "clips")]
            .map(|(text, table)| (text, Location::of(table).at(&node.detail)))
            .into_iter()
            .find(|(_, motion)| role == Role::State && place::exists(desc, motion));
        if let Some((text, motion)) = motion
            && ui.button(text).clicked()
        {
            workspace.selection.reveal(&motion);
        }
        if matches!(role, Role::Machine | Role::Elsewhere) && ui.button("Go there").clicked() {
            self.open(index, workspace);
        }
        if !role.is_terminal() {
            ui.separator();
        }
        ui.add_enabled_ui(self.lock.is_none(), |ui| {
            let has_outlet = self.chart.nodes[index].outlet().is_some();
            if ui.add_enabled(has_outlet, Button::new("Draw a transition")).clicked() {
                self.start_connecting(index);
            }
            let edit = self.node_edit(ui, &self.chart.nodes[index], workspace);
            edit.into_iter().for_each(|edit| workspace.edit(edit));
            if role.is_member() {
                if ui.add(Button::new("Rename").shortcut_text("F2")).clicked() {
                    self.start_renaming(index);
                }
                self.delete_button(ui, workspace);
            }
        });
    }

    /// The items that come to one edit.
    fn node_edit(&self, ui: &mut Ui, node: &Node, workspace: &Workspace) -> Option<Edit> {
        let (machine, mut edit) = (&self.chart.machine, None);
        let layer = place::of_layer(place::layer_index(machine)?);
        let everywhere =
            || self.chart.outline.nodes().map(|(path, at)| (path.to_owned(), at.clone()));
        if let Some(list) = node.outlet()
            && let Some(to) = choice(ui, "Transition to", || everywhere().collect())
        {
            edit = Some(Edit::Connect { list, to: Target::Node(to) });
        }
        if !node.role.is_member() {
            return edit;
        }
        let to = Target::Node(node.at.clone());
        if ui.button("Transition from Any State").clicked() {
            edit = Some(Edit::Connect { list: layer.at("any_state"), to: to.clone() });
        }
        if ui.add_enabled(!node.is_start, Button::new("Start here")).clicked() {
            edit = Some(Edit::Retarget { at: machine.at("start"), to });
        }
        if node.role == Role::State
            && let Some(play) = choice(ui, "Plays", || motions(workspace))
        {
            let shown = place::of_layer(self.chart.layer);
            let own = shown.at("states").at(&place::path(&node.at));
            edit = Some(Edit::set(if shown == layer { &node.at } else { &own }.at("play"), play));
        }
        let top = (title(workspace.project.desc(), &layer).to_owned(), layer.clone());
        let inner = everywhere().filter(|(_, at)| place::kind(at) == Some(Kind::Machine));
        let homes: Vec<_> = ([top].into_iter().chain(inner))
            .filter(|(_, at)| at != machine && !place::is_within(at, &node.at))
            .collect();
        if !homes.is_empty()
            && let Some(machine) = choice(ui, "Move into", || homes)
        {
            let all = self.selected_nodes().map(|node| &self.chart.nodes[node]);
            let moved = all.filter(|node| node.role.is_member() && node.at != machine);
            let reparent =
                |node: &Node| Edit::Reparent { at: node.at.clone(), machine: machine.clone() };
            edit = Some(Edit::All(moved.map(reparent).collect()));
        }
        edit
    }

    fn arrow_menu(&self, ui: &mut Ui, arrow: usize, workspace: &mut Workspace) {
        let (arrow, desc) = (&self.chart.arrows[arrow], workspace.project.desc().clone());
        ui.add_enabled_ui(self.lock.is_none() && !arrow.is_start, |ui| {
            if let Some(transition) = place::transition(&desc, &arrow.at) {
                for (text, key, mut is_on) in
                    [("Mute", "mute", transition.mute), ("Solo", "solo", transition.solo)]
                {
                    if ui.checkbox(&mut is_on, text).changed() {
                        workspace.edit(Edit::set(arrow.at.at(key), is_on.then_some(true)));
                    }
                }
            }
            self.delete_button(ui, workspace);
        });
    }

    fn delete_button(&self, ui: &mut Ui, workspace: &mut Workspace) {
        if ui.add(Button::new("Delete").shortcut_text("Del")).clicked() {
            self.delete(workspace);
        }
    }
}

/// A sub-menu of named options, which are listed only once it opens.
fn choice<T>(ui: &mut Ui, title: &str, options: impl FnOnce() -> Vec<(String, T)>) -> Option<T> {
    let mut chosen = None;
    ui.menu_button(title, |ui| {
        let (mut options, row) = (options(), ui.spacing().interact_size.y);
        ui.set_min_width(180.0);
        ScrollArea::vertical().max_height(360.0).show_rows(ui, row, options.len(), |ui, rows| {
            let mut is_clicked =
                |index: usize| ui.add(Button::new(&options[index].0).truncate()).clicked();
            let clicked =
                rows.fold(None, |found, row| if is_clicked(row) { Some(row) } else { found });
            chosen = clicked.map(|index| options.swap_remove(index).1);
        });
    });
    chosen
}

/// All that a state can play.
fn motions(workspace: &Workspace) -> Vec<(String, String)> {
    choices::motions(&workspace.project).into_iter().map(|name| (name.clone(), name)).collect()
}
