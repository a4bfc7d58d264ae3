//! The lists of layers, and of clips and trees.

use eframe::egui::{Align, Button, Layout, Response, RichText, ScrollArea, Ui};
use sinew::Severity;
use sinew::animator::Location;
use sinew::animator::desc::{
    ClipDesc, ControllerDesc, LayerBlend, LayerDesc, OneOrTwo, ParameterDesc, Positions, TreeDesc,
};

use super::{choices, theme};
use crate::document::place;
use crate::{Edit, Tab, Workspace};

#[derive(Default)]
pub(super) struct ContentsPanel {
    shows_clips: bool,
}

impl ContentsPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let desc = workspace.project.desc().clone();
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_clips, false, "Layers");
            ui.selectable_value(&mut self.shows_clips, true, "Clips and trees");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if workspace.project.lock(&Location::of("layers")).is_some() {
                    ui.disable();
                }
                if self.shows_clips {
                    let menu = ui.menu_button("+", |ui| add_motion(ui, workspace));
                    menu.response.accessible_name("Add a clip or a tree");
                } else if ui.button("+").accessible_name("Add a layer").clicked() {
                    add_layer(&desc, workspace);
                }
            });
        });
        ui.spacing_mut().item_spacing.y = 1.0;
        let area = ScrollArea::vertical().id_salt(self.shows_clips).auto_shrink(false);
        if self.shows_clips {
            let (count, height) =
                (desc.trees.len() + desc.clips.len(), ui.spacing().interact_size.y);
            area.show_rows(ui, height, count, |ui, visible| {
                visible.for_each(|index| motion_row(ui, &desc, index, workspace));
            });
        } else {
            area.show(ui, |ui| {
                (0..desc.layers.len()).for_each(|index| layer_row(ui, &desc, index, workspace))
            });
        }
    }
}

/// A line that is called `name`, with a note at its end and a menu that deletes it.
fn row(
    ui: &mut Ui,
    at: &Location,
    [name, text, note]: [&str; 3],
    is_selected: bool,
    workspace: &mut Workspace,
) -> Response {
    let problems = workspace.project.problems_at(at).map(|problem| problem.severity);
    let worst = problems.max_by_key(|&severity| severity == Severity::Error);
    let text = RichText::new(text).color(worst.map_or(theme::TEXT, theme::severity));
    let row = Button::selectable(is_selected, text)
        .right_text(RichText::new(note).small().color(theme::WEAK));
    let row = ui
        .add(row.truncate().min_size([ui.available_width(), ui.spacing().interact_size.y].into()));
    if workspace.project.lock(at).is_none() {
        row.context_menu(|ui| {
            let (index, count) = (place::index(at), workspace.project.desc().layers.len());
            let up = index.and_then(|index| index.checked_sub(1));
            let down = index.map(|index| index + 1).filter(|&next| next < count);
            for (title, to) in [("Move up", up), ("Move down", down)] {
                if let Some(to) = to.filter(|_| ui.button(title).clicked()) {
                    workspace.edit(Edit::Move { at: at.clone(), to });
                }
            }
            if ui.button("Delete").clicked() {
                workspace.edit(Edit::Delete { all: vec![at.clone()] });
            }
        });
    }
    row.accessible_name(name)
}

fn layer_row(ui: &mut Ui, desc: &ControllerDesc, index: usize, workspace: &mut Workspace) {
    let (layer, at) = (&desc.layers[index], place::of_layer(index));
    let notes = [
        (layer.blend == LayerBlend::Additive, "additive"),
        (layer.sync.is_some(), "synced"),
        (layer.mask.is_some(), "mask"),
        (layer.ik_pass, "IK"),
    ];
    let notes: Vec<&str> =
        notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    let (name, is_open) = (format!("Layer {}", layer.name), workspace.selection.layer() == index);
    if row(ui, &at, [&name, &layer.name, &notes.join(", ")], is_open, workspace).clicked() {
        workspace.selection.open(at.clone());
        workspace.selection.select(at);
        if workspace.selection.tab == Tab::Clip {
            workspace.selection.tab = Tab::Graph;
        }
    }
}

/// The trees come first.
fn motion_row(ui: &mut Ui, desc: &ControllerDesc, index: usize, workspace: &mut Workspace) {
    let (table, name, note) = match desc.trees.get_index(index) {
        Some((name, _)) => ("trees", name, "tree"),
        None => {
            let Some((name, clip)) = desc.clips.get_index(index - desc.trees.len()) else { return };
            ("clips", name, if clip.looping { "loop" } else { "once" })
        }
    };
    let at = Location::of(table).at(name);
    let is_selected =
        workspace.selection.current().is_some_and(|current| place::is_within(current, &at));
    let label = format!("{} {name}", if table == "trees" { "Tree" } else { "Clip" });
    if row(ui, &at, [&label, name, note], is_selected, workspace).clicked() {
        workspace.selection.reveal(&at);
    }
}

fn add_layer(desc: &ControllerDesc, workspace: &mut Workspace) {
    let mut layer = LayerDesc::default();
    layer.name = "Layer".into();
    layer.states.insert("Rest".into(), Default::default());
    workspace.edit(Edit::add(place::of_layer(desc.layers.len()), layer));
}

fn add_motion(ui: &mut Ui, workspace: &mut Workspace) {
    let desc = workspace.project.desc().clone();
    if ui.button("Blend tree").clicked() {
        let (mut tree, floats) = (TreeDesc::default(), choices::floats(&desc));
        let by = floats.first().cloned().unwrap_or_else(|| "blend".into());
        if !desc.parameters.contains_key(&by) {
            workspace
                .edit(Edit::set(Location::of("parameters").at(&by), ParameterDesc::Float(0.0)));
        }
        (tree.by, tree.positions) = (Some(OneOrTwo::One(by)), Positions::Even);
        tree.children.push(Default::default());
        workspace.edit(Edit::add(Location::of("trees").at("tree"), tree));
    }
    if ui.button("Clip of events and curves").clicked() {
        let mut clip = ClipDesc::default();
        clip.duration = Some(1.0);
        workspace.edit(Edit::add(Location::of("clips").at("clip"), clip));
    }
    ui.separator();
    ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
        for from in choices::takes(&workspace.project) {
            if ui.button(from.trim_start_matches('#')).clicked() {
                let (name, mut clip) =
                    (from.rsplit('#').next().unwrap_or_default(), ClipDesc::default());
                clip.from = Some(from.clone());
                workspace.edit(Edit::add(Location::of("clips").at(name), clip));
            }
        }
    });
}
