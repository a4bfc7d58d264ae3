//! Every field of what is selected.

mod clip;
mod condition;
mod controller;
mod form;
mod import;
mod layer;
mod lists;
mod mask;
mod notes;
mod parameter;
mod state;
mod timing;
mod transition;
mod tree;

use eframe::egui::{
    Button, Frame, Label, Margin, Panel, RichText, ScrollArea, Sides, Ui, UiBuilder,
};
use sinew::Problem;
use sinew::animator::Location;
use sinew::animator::desc::ControllerDesc;

use self::form::Form;
use super::{problems, theme};
use crate::document::place::{self, Kind};
use crate::{Edit, Project, Workspace};

/// The most problems that are shown with the fields.
const MAX_PROBLEMS: usize = 2;

/// With nothing selected, it shows the open machine, or at a layer's top, the controller.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let (desc, selection) = (workspace.project.desc().clone(), &workspace.selection);
    let open = Some(selection.machine()).filter(|at| place::kind(at) == Some(Kind::Machine));
    let (kind, at) = place::owner(selection.current().or(open).unwrap_or(&Location::default()));
    let lock = workspace.project.lock(&at);
    title(ui, &desc, (kind, &at), lock.is_none(), workspace);
    faults(ui, &workspace.project, (kind, &at));

    let area = ScrollArea::vertical().id_salt(&at).auto_shrink(false);
    area.content_margin(Margin { right: 8, bottom: 8, ..Margin::ZERO }).show(ui, |ui| {
        if let Some(lock) = lock {
            ui.add(Label::new(RichText::new(lock).color(theme::WEAK)).wrap());
        }
        // Its fields keep their ids, and so their drags and their focus, as problems come and go.
        ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(&at)), |ui| {
            let form = &mut Form { ui, workspace, is_changed: false, is_locked: lock.is_some() };
            match kind {
                Kind::Controller => controller::show(form),
                Kind::Parameter => parameter::show(form, &desc, &at),
                Kind::Clip => clip::show(form, &desc, &at),
                Kind::Tree => tree::show(form, &desc, &at),
                Kind::Layer => layer::show(form, &desc, &at),
                Kind::Machine => layer::show_machine(form, &desc, &at),
                Kind::State => state::show(form, &desc, &at),
                Kind::Transition => transition::show(form, &desc, &at),
                Kind::Branch => transition::show_branch(form, &desc, &at),
            }
        });
    });
}

/// What is wrong with the thing that is shown. It goes below the fields, so that they stay put
/// while a drag makes problems come and go.
fn faults(ui: &mut Ui, project: &Project, (kind, at): (Kind, &Location)) {
    let is_own =
        |problem: &&Problem| kind == Kind::State || place::owner(&problem.location).1 == *at;
    let faults: Vec<_> = project.problems_at(at).filter(is_own).take(MAX_PROBLEMS).collect();
    if !faults.is_empty() {
        let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
        Panel::bottom("faults").frame(frame).show(ui, |ui| {
            faults.into_iter().for_each(|fault| drop(problems::describe(ui, fault)));
        });
    }
}

fn title(
    ui: &mut Ui,
    desc: &ControllerDesc,
    (kind, at): (Kind, &Location),
    can_edit: bool,
    workspace: &mut Workspace,
) {
    let noun = format!("{kind:?}");
    let subject = match kind {
        Kind::Controller => workspace.project.name(),
        Kind::Layer => place::layer(desc, at).map(|layer| layer.name.clone()).unwrap_or_default(),
        Kind::Transition | Kind::Branch => transition::title(desc, at),
        _ => place::name(at).to_owned(),
    };
    let others = workspace.selection.all().len().saturating_sub(1);
    let heading = |ui: &mut Ui| {
        ui.label(
            RichText::new(noun.to_uppercase())
                .size(11.0)
                .color(theme::WEAK)
                .extra_letter_spacing(0.8),
        );
        let more = if others > 0 { format!(", the last of {}", others + 1) } else { String::new() };
        ui.add(Label::new(RichText::new(subject + &more).heading()).truncate());
    };
    let can_delete = can_edit && kind != Kind::Controller && others == 0;
    let delete = |ui: &mut Ui| {
        let button =
            Button::new(RichText::new("Delete").color(theme::WEAK)).frame_when_inactive(false);
        can_delete
            && ui
                .add(button)
                .accessible_name(format!("Delete the {}", noun.to_lowercase()))
                .clicked()
    };
    if Sides::new().shrink_left().show(ui, heading, delete).1 {
        workspace.edit(Edit::Delete { all: vec![at.clone()] });
    }
    ui.add_space(2.0);
}

impl Form<'_> {
    /// The row that renames the thing at `at`.
    fn own_name(&mut self, at: &Location, name: &str) {
        self.row("Name: Whatever refers to it follows", |form, label| {
            form.rename(label, at, name, form.share(1))
        });
    }

    /// Lists the keys that name something, each of which leads to its place.
    fn uses(&mut self, desc: &ControllerDesc, names: crate::document::Names, name: &str) {
        self.fold("Used by", false, |form| {
            let found = crate::document::references(desc, names, name);
            if found.is_empty() {
                form.ui.weak("Nothing");
            }
            for found in found {
                let (kind, at) = place::owner(&found.at);
                let title = match kind {
                    Kind::Transition | Kind::Branch => transition::title(desc, &at),
                    _ => place::name(&at).to_owned(),
                };
                if form.ui.link(format!("{kind:?} {title}")).clicked() {
                    form.workspace.selection.reveal(&at);
                }
            }
        });
    }
}
