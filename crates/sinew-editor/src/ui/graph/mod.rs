//! States and transitions.
//!
//! A [`Chart`] is made from the description, placed and routed once for each edit. A frame only
//! marks it with the selection and the run, and paints what is in view.

mod camera;
mod chart;
mod commands;
mod gestures;
mod marks;
mod menus;
mod overlays;
mod paint;
mod paths;
mod places;
mod routes;
mod space;
#[cfg(test)]
mod tests;
mod toolbar;

use std::collections::HashMap;

use eframe::egui::{Frame, Margin, Popup, Pos2, Sense, Ui};
use sinew::animator::Location;
use sinew::animator::desc::ControllerDesc;

use self::camera::Camera;
use self::chart::{Chart, logic_of, title};
use self::gestures::Gesture;
use self::marks::{Activity, Faults, Item};
use self::overlays::Renaming;
use self::paint::Picture;
use self::places::Places;
pub(super) use self::toolbar::breadcrumbs;
use super::tree::TreeView;
use super::widgets;
use crate::Workspace;
use crate::document::place::{self, Kind};

#[derive(Default)]
pub(crate) struct GraphPanel {
    board: Board,
    /// The project's revision that the board shows.
    revision: Option<u64>,
    /// The names of the board's layer and machine.
    key: (String, String),
    /// Those of the machines that were shown before, by such keys.
    sheets: HashMap<(String, String), Sheet>,
    /// What was last selected, to notice when something else selects.
    current: Option<Location>,
    /// Whether the canvas was the last thing pressed, so that keys are meant for it.
    has_keys: bool,
    search: String,
    tree: TreeView,
}

/// What is remembered of a machine while another is shown.
#[derive(Default)]
struct Sheet {
    camera: Camera,
    places: Places,
}

/// The machine on show, and all that refers to its nodes by index.
#[derive(Default)]
struct Board {
    chart: Chart,
    sheet: Sheet,
    faults: Faults,
    /// Why it cannot be edited.
    lock: Option<&'static str>,
    /// In order.
    selected: Vec<Item>,
    gesture: Gesture,
    renaming: Option<Renaming>,
    /// What the context menu is for, and where in the graph it was opened.
    menu: (Option<Item>, Pos2),
    /// A machine to show next, and what to select in it.
    destination: Option<(Location, Option<Location>)>,
    /// Whether to make it again though the description is the same.
    is_stale: bool,
}

impl GraphPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let desc = workspace.project.desc().clone();
        if let Some((Kind::Tree, tree)) = workspace.selection.current().map(place::owner) {
            let way = toolbar::lineage(workspace.selection.machine());
            let names: Vec<&str> = way.iter().map(|at| title(&desc, at)).collect();
            if let Some(back) = self.tree.show(ui, place::name(&tree), &names, workspace) {
                workspace.selection.open(way[back].clone());
            }
            return;
        }
        self.tree = TreeView::default();
        if desc.layers.is_empty() {
            let is_busy = workspace.project.is_busy();
            return widgets::placeholder(
                ui,
                if is_busy { "Loading…" } else { "There is no layer" },
            );
        }
        self.refresh(&desc, workspace);
        Frame::new().inner_margin(Margin::symmetric(6, 4)).show(ui, |ui| {
            self.board.toolbar(ui, &mut self.search, workspace);
        });
        self.canvas(ui, workspace, &desc);
        if self.board.destination.is_some() || self.board.is_stale {
            ui.ctx().request_repaint();
        }
    }

    /// Brings the board up to date with the description and the selection.
    fn refresh(&mut self, desc: &ControllerDesc, workspace: &mut Workspace) {
        let (project, selection) = (&workspace.project, &mut workspace.selection);
        let layer = selection.layer().min(desc.layers.len() - 1);
        let top = place::of_layer(logic_of(desc, layer));
        // A synced layer has no machines for the selection to name, so the board keeps its own.
        let is_synced = top != place::of_layer(layer);
        let mut machine =
            if is_synced { &self.board.chart.machine } else { selection.machine() }.clone();
        let is_in_place = place::is_within(&machine, &top) && place::exists(desc, &machine);
        if is_synced && self.board.chart.layer != layer || !is_in_place {
            machine = top;
        }
        if let Some((destination, selected)) = self.board.destination.take() {
            selection.open(if is_synced { place::of_layer(layer) } else { destination.clone() });
            selection.select_all(selected);
            (machine, self.current) = (destination, None);
        }

        let chart = &self.board.chart;
        let is_same = chart.layer == layer && chart.machine == machine;
        if !is_same || self.board.is_stale || self.revision != Some(project.revision()) {
            let previous = std::mem::take(&mut self.board);
            let key = (title(desc, &toolbar::lineage(&machine)[0]).into(), place::path(&machine));
            let mut sheet = previous.sheet;
            if !is_same {
                self.sheets.insert(self.key.clone(), sheet);
                sheet = self.sheets.remove(&key).unwrap_or_default();
            }
            if sheet.places.is_blank() {
                sheet.camera = Camera::default();
            }
            let mut chart = Chart::new(desc, layer, &machine);
            sheet.places.apply(&mut chart, is_same.then_some(&previous.chart));
            routes::route_after(&mut chart, (!previous.is_stale).then_some(previous.chart));
            let faults = Faults::new(&chart, project.problems());
            self.board = Board { chart, sheet, faults, ..Board::default() };
            (self.key, self.revision) = (key, Some(project.revision()));
        }
        let board = &mut self.board;
        if !board.faults.are_for(project.problems()) {
            board.faults = Faults::new(&board.chart, project.problems());
        }
        board.lock = project.lock(&machine);
        board.selected = marks::selected(&board.chart, selection);
    }

    fn canvas(&mut self, ui: &mut Ui, workspace: &mut Workspace, desc: &ControllerDesc) {
        let (board, view) = (&mut self.board, ui.available_rect_before_wrap());
        // It takes no focus, as Space and Enter would then click it.
        let canvas = ui.allocate_rect(view, Sense::CLICK | Sense::DRAG);
        board.sheet.camera.set_view(view, || board.chart.bounds());
        if self.current.as_ref() != workspace.selection.current() {
            board.bring_selection_into_view();
        }
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_keys = canvas.contains_pointer();
        }
        if self.has_keys && !ui.ctx().text_edit_focused() && !Popup::is_any_open(ui.ctx()) {
            board.handle_keys(ui, workspace);
        }
        let hovered = board.interact(ui, &canvas, workspace);
        canvas.context_menu(|ui| board.context_menu(ui, workspace));
        if self.current.as_ref() != workspace.selection.current() {
            self.current = workspace.selection.current().cloned();
            board.selected = marks::selected(&board.chart, &workspace.selection);
        }

        let layer = &desc.layers[board.chart.layer].name;
        let activity = workspace.run.as_ref().map(|run| Activity::new(&board.chart, layer, run));
        let picture = Picture {
            painter: ui.painter_at(view),
            camera: board.sheet.camera,
            chart: &board.chart,
            faults: &board.faults,
            activity: activity.unwrap_or_default(),
            selected: &board.selected,
            hovered,
        };
        picture.paint();
        board.paint_gesture(&picture, ui.input(|input| input.pointer.latest_pos()));
        if let (Some(item), Gesture::None, None) = (hovered, &board.gesture, &board.renaming) {
            board.tooltip(&canvas, item);
        }
        board.describe(ui, &canvas, &picture.activity);
        board.rename_field(ui, workspace);
    }
}

impl Board {
    /// Unless it can be seen and read already.
    fn bring_selection_into_view(&mut self) {
        let (area, camera) = (self.selected_area(), &mut self.sheet.camera);
        match area {
            Some(area) if camera.zoom < paint::NAME_ZOOM => camera.frame(area),
            Some(area) if !camera.visible().contains(area.center()) => {
                camera.pan(camera.view.center() - camera.to_screen(area.center()));
            }
            _ => {}
        }
    }
}
