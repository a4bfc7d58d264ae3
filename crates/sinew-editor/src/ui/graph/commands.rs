//! What menus, buttons and keys do to the machine on show.

use eframe::egui::{Key, Modifiers, Pos2, Rect, Ui};
use sinew::animator::Location;
use sinew::animator::desc::{MachineDesc, StateDesc};

use super::chart::Role;
use super::marks::Item;
use super::{Board, places};
use crate::document::place::{self, Kind};
use crate::run::Input;
use crate::ui::widgets;
use crate::{Edit, Workspace};

impl Board {
    pub(super) fn subject(&self, item: Item) -> &Location {
        match item {
            Item::Node(node) => self.chart.nodes[node].subject(),
            Item::Arrow(arrow) => &self.chart.arrows[arrow].at,
        }
    }

    pub(super) fn selected_nodes(&self) -> impl Iterator<Item = usize> {
        self.selected.iter().filter_map(|item| match item {
            Item::Node(node) => Some(*node),
            Item::Arrow(_) => None,
        })
    }

    pub(super) fn handle_keys(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let pressed = |keys, key| widgets::take_key(ui, keys, key);
        if pressed(Modifiers::COMMAND, Key::A) {
            workspace.selection.select_all(self.chart.nodes.iter().map(|n| n.subject().clone()));
        }
        if pressed(Modifiers::NONE, Key::A) {
            self.frame_all();
        }
        if pressed(Modifiers::NONE, Key::F) {
            self.frame_selected();
        }
        if pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::NONE, Key::Backspace) {
            self.delete(workspace);
        }
        if let [Item::Node(node)] = self.selected[..]
            && pressed(Modifiers::NONE, Key::F2)
        {
            self.start_renaming(node);
        }
    }

    pub(super) fn frame_all(&mut self) {
        self.sheet.camera.frame_all(self.chart.bounds());
    }

    /// Or everything, if nothing is selected.
    pub(super) fn frame_selected(&mut self) {
        match self.selected_area() {
            Some(area) => self.sheet.camera.frame(area),
            None => self.frame_all(),
        }
    }

    /// With both ends of each arrow.
    pub(super) fn selected_area(&self) -> Option<Rect> {
        let ends = |item: &Item| match *item {
            Item::Node(node) => [node; 2],
            Item::Arrow(arrow) => self.chart.arrows[arrow].ends,
        };
        let nodes = self.selected.iter().flat_map(ends);
        nodes.map(|node| self.chart.nodes[node].rect).reduce(Rect::union)
    }

    /// Takes the positions out of the file, so that the layout is automatic again.
    pub(super) fn arrange(&mut self, workspace: &mut Workspace) {
        let placed = self.chart.nodes.iter().filter(|node| node.given.is_some());
        for node in placed.filter(|_| self.lock.is_none()) {
            workspace.edit(Edit::Remove { at: node.at.at("position") });
        }
        self.sheet.places.forget(self.lock.is_some());
        self.is_stale = true;
    }

    /// Goes into a machine or a blend tree, or to where a node really is. Any other state is renamed.
    pub(super) fn open(&mut self, index: usize, workspace: &mut Workspace) {
        let node = &self.chart.nodes[index];
        match node.role {
            Role::Machine => self.destination = Some((node.at.clone(), None)),
            Role::Elsewhere if place::kind(&node.at) == Some(Kind::State) => {
                self.destination = Some((place::holder(&node.at), Some(node.at.clone())));
            }
            Role::Elsewhere => self.destination = Some((node.at.clone(), None)),
            Role::State if workspace.project.desc().trees.contains_key(&node.detail) => {
                workspace.selection.select(Location::of("trees").at(&node.detail));
            }
            _ => self.start_renaming(index),
        }
    }

    pub(super) fn start_renaming(&mut self, node: usize) {
        let own = &self.chart.nodes[node];
        if own.role.is_member() && self.lock.is_none() {
            self.renaming = Some(super::overlays::Renaming::new(node, &own.name));
        }
    }

    /// It is named for what it plays.
    pub(super) fn add_state(&self, play: Option<&str>, near: Pos2, workspace: &mut Workspace) {
        let mut state = StateDesc::default();
        (state.play, state.position) = (play.map(str::to_owned), Some(self.vacancy(near)));
        let name = play.unwrap_or("State").replace('/', " ");
        self.edit(Edit::add(self.chart.machine.at("states").at(&name), state), workspace);
    }

    /// With one state, as a machine may not be empty.
    pub(super) fn add_machine(&self, near: Pos2, workspace: &mut Workspace) {
        let mut machine = MachineDesc::default();
        machine.position = Some(self.vacancy(near));
        machine.states.insert("State".into(), StateDesc::default());
        self.edit(Edit::add(self.chart.machine.at("machines").at("Machine"), machine), workspace);
    }

    /// The selected states, machines, transitions and branches of this machine.
    pub(super) fn delete(&self, workspace: &mut Workspace) {
        let is_deletable = |item: &&Item| match **item {
            Item::Node(node) => self.chart.nodes[node].role.is_member(),
            Item::Arrow(arrow) => !self.chart.arrows[arrow].is_start,
        };
        let items = self.selected.iter().filter(is_deletable);
        let all: Vec<Location> = items.map(|&item| self.subject(item).clone()).collect();
        if !all.is_empty() {
            self.edit(Edit::Delete { all }, workspace);
        }
    }

    /// Switches the running character to a state.
    pub(super) fn play(&self, state: &Location, workspace: &mut Workspace) {
        let layer = place::layer(workspace.project.desc(), state).map(|layer| layer.name.clone());
        let (layer, state) = (layer.unwrap_or_default(), place::path(state));
        workspace.give(Input::Play { layer, state, offset: 0.0 });
    }

    fn vacancy(&self, near: Pos2) -> [f32; 2] {
        places::vacancy(&self.chart, near).into()
    }

    fn edit(&self, edit: Edit, workspace: &mut Workspace) {
        match self.lock {
            Some(why) => workspace.notify(why),
            None => workspace.edit(edit),
        }
    }
}
