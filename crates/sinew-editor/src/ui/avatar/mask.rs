//! What a layer's or a clip's mask lets through, by body part and by joint.

use eframe::egui::{Align, Button, Checkbox, DragValue, Label, Layout, ScrollArea, Ui};
use sinew::Rig;
use sinew::animator::Location;
use sinew::animator::desc::{ControllerDesc, MaskDesc};
use sinew::humanoid::BodyPart;

use super::doll::{Doll, spelled};
use super::weights::Weights;
use crate::document::place::{self, Kind};
use crate::ui::picker::picker;
use crate::ui::viewport::{Marks, Shot};
use crate::ui::{theme, widgets};
use crate::{Edit, Workspace};

#[derive(Default)]
pub(super) struct MaskPage {
    /// The joint last touched.
    chosen: Option<usize>,
}

/// The selected clip, or else the open layer.
fn owner(workspace: &Workspace) -> Location {
    let selected = workspace.selection.current().map(place::owner);
    let clip = selected.filter(|(kind, _)| *kind == Kind::Clip).map(|(_, at)| at);
    clip.unwrap_or_else(|| place::of_layer(workspace.selection.layer()))
}

/// What it is called, and its mask.
fn described<'a>(
    desc: &'a ControllerDesc,
    at: &Location,
) -> Option<(String, Option<&'a MaskDesc>)> {
    match place::layer(desc, at) {
        Some(layer) => Some((format!("layer {}", layer.name), layer.mask.as_ref())),
        None => desc
            .clips
            .get(place::name(at))
            .map(|clip| (format!("clip {}", place::name(at)), clip.mask.as_ref())),
    }
}

impl MaskPage {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (desc, at) = (workspace.project.desc().clone(), owner(workspace));
        let Some((name, mask)) = described(&desc, &at) else { return };
        let options = || {
            let clips = desc.clips.keys().map(|name| Location::of("clips").at(name));
            let all = (0..desc.layers.len()).map(place::of_layer).chain(clips);
            all.filter_map(|at| Some((at.clone(), described(&desc, &at)?.0))).collect()
        };
        if let Some(picked) = picker(ui, "Whose mask", name, 180.0, options) {
            if place::layer_index(&picked).is_some() {
                workspace.selection.open(picked.clone());
            }
            workspace.selection.select(picked);
        }
        let at = at.at("mask");
        let can_edit = workspace.project.lock(&at).is_none();
        let all = ui.add_enabled(can_edit && mask.is_some(), Button::new("All"));
        if all.on_hover_text("Remove the mask").clicked() {
            workspace.edit(Edit::Remove { at: at.clone() });
        }
        if ui
            .add_enabled(can_edit, Button::new("None"))
            .on_hover_text("Block every joint")
            .clicked()
        {
            workspace.edit(Edit::set(at, MaskDesc::Joints(Vec::new())));
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        picked: Option<usize>,
    ) -> Option<Shot> {
        let (desc, at) = (workspace.project.desc().clone(), owner(workspace));
        let ((name, mask), at) = (described(&desc, &at)?, at.at("mask"));
        if workspace.project.character().is_none() {
            widgets::placeholder(ui, "Masks show once the controller has no errors");
        }
        let (character, lock) =
            (workspace.project.character()?.clone(), workspace.project.lock(&at));
        let weights = Weights::new(&character, mask);
        let passing = weights.by_joint.iter().filter(|&&weight| weight > 0.0).count();
        let advice = lock.unwrap_or("A tick applies to a joint and all below it.");
        ui.weak(format!("{passing} of {} joints pass. {advice}", weights.by_joint.len()));

        let picked = picked.filter(|&joint| joint < weights.by_joint.len());
        self.chosen = picked.or(self.chosen);
        let page = ui.horizontal_top(|ui| {
            let by_part =
                weights.is_humanoid().then(|| parts(ui, &weights, lock.is_none())).flatten();
            let by_joint = ui
                .vertical(|ui| self.joints(ui, character.rig(), &weights, picked, lock.is_none()));
            by_part.or(by_joint.inner)
        });
        if let Some(new) = page.inner {
            let is_alike = mask.map(std::mem::discriminant) == Some(std::mem::discriminant(&new));
            workspace.edit(if is_alike {
                Edit::change(&at, &mask, &Some(&new))
            } else {
                Edit::set(at, new)
            });
        }
        let weights = Some(weights.by_joint.into());
        let marks = Marks { weights, paints_mesh: true, chosen: self.chosen, picks_joints: true };
        Some(super::standing(
            character.model(),
            character.avatar().as_ref(),
            marks,
            format!("Mask of {name}"),
        ))
    }

    fn joints(
        &mut self,
        ui: &mut Ui,
        rig: &Rig,
        weights: &Weights,
        reveal: Option<usize>,
        can_edit: bool,
    ) -> Option<MaskDesc> {
        let (rows, height, mut mask) = (depth_first(rig), ui.spacing().interact_size.y, None);
        let mut list = ScrollArea::vertical().auto_shrink(false);
        if let Some(row) = rows.iter().position(|&(joint, _)| Some(joint) == reveal) {
            let top = row as f32 * (height + ui.spacing().item_spacing.y);
            list = list.vertical_scroll_offset((top - ui.available_height() / 2.0).max(0.0));
        }
        let deepest = rows.iter().map(|&(_, depth)| depth).max().unwrap_or(0);
        let indent = ((ui.available_width() - 220.0) / deepest.max(1) as f32).clamp(1.0, 12.0);
        list.show_rows(ui, height, rows.len(), |ui, visible| {
            for &(joint, depth) in &rows[visible] {
                let (name, mut weight) = (&rig.joints()[joint].name, weights.by_joint[joint]);
                let row = |ui: &mut Ui| {
                    if self.chosen == Some(joint) {
                        ui.painter().rect_filled(ui.max_rect(), 3.0, theme::SELECTED);
                    }
                    ui.add_space((depth as f32 * indent).min(0.5 * ui.available_width()));
                    ui.add_enabled_ui(can_edit, |ui| joint_row(ui, name, &mut weight)).inner
                };
                if ui.push_id(joint, |ui| ui.horizontal(row).inner).inner {
                    (mask, self.chosen) = (Some(weights.with_joint(joint, weight)), Some(joint));
                }
            }
        });
        mask
    }
}

/// Returns whether it changed `weight`.
fn joint_row(ui: &mut Ui, name: &str, weight: &mut f32) -> bool {
    let mut passes = *weight > 0.0;
    let tick = Checkbox::without_text(&mut passes).indeterminate(0.0 < *weight && *weight < 1.0);
    let is_ticked = ui.add(tick).accessible_name(format!("Let {name} through")).changed();
    if is_ticked {
        *weight = passes.into();
    }
    let field = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add_space(10.0);
        let field = DragValue::new(weight).range(0.0..=1.0).speed(0.01).fixed_decimals(2);
        let field =
            ui.add(field.update_while_editing(false)).accessible_name(format!("Weight of {name}"));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let color = if passes { theme::TEXT } else { theme::WEAK };
            ui.add(Label::new(eframe::egui::RichText::new(name).color(color)).truncate());
        });
        field.changed()
    });
    is_ticked || field.inner
}

/// The figure, whose parts are ticked by clicking them.
fn parts(ui: &mut Ui, weights: &Weights, can_edit: bool) -> Option<MaskDesc> {
    let (doll, mut mask) = (Doll::new(ui), None);
    for part in BodyPart::ALL {
        let Some(weight) = weights.of_part(part) else {
            doll.paint_part(part, theme::GRID);
            continue;
        };
        let state = match weight {
            0.0 => "is blocked",
            1.0 => "passes",
            _ => "passes in part",
        };
        let response =
            doll.part(ui, part).on_hover_text(format!("{} {state}", spelled(part.name())));
        let glow = if response.hovered() && can_edit { 0.2 } else { 0.0 };
        doll.paint_part(part, theme::by_weight(weight).lerp_to_gamma(theme::TEXT, glow));
        if response.clicked() && can_edit {
            mask = Some(weights.with_part(part, weight < 1.0));
        }
    }
    mask
}

/// Each joint after its parent and before its next sibling, with its depth.
fn depth_first(rig: &Rig) -> Vec<(usize, usize)> {
    let (mut children, mut stack) = (vec![Vec::new(); rig.joints().len()], Vec::new());
    for (index, joint) in rig.joints().iter().enumerate().rev() {
        match joint.parent {
            Some(parent) => children[parent].push(index),
            None => stack.push((index, 0)),
        }
    }
    let next = || {
        let (joint, depth) = stack.pop()?;
        stack.extend(children[joint].iter().map(|&child| (child, depth + 1)));
        Some((joint, depth))
    };
    std::iter::from_fn(next).collect()
}
