//! The parameters' live controls, which act on the run and leave the file alone.

mod ranges;

use std::collections::HashMap;

use eframe::egui::{
    Align, Button, DragValue, Layout, Rangef, RichText, ScrollArea, Sides, Slider, SliderClamping,
    Ui, UiBuilder, vec2,
};
use sinew::animator::{Location, ParameterValue};

use self::ranges::Ranges;
use super::{theme, widgets};
use crate::run::Input;
use crate::{Edit, Run, Workspace};

const ROW_HEIGHT: f32 = 20.0;
const SLIDER_HEIGHT: f32 = 16.0;
const CONTROL_WIDTH: f32 = 56.0;

#[derive(Default)]
pub(crate) struct ParametersPanel {
    /// With the project's generation that they are for.
    ranges: Option<(u64, Ranges)>,
}

impl ParametersPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::header(ui, "Parameters", |ui| add_menu(ui, workspace));
        let (desc, generation) = (workspace.project.desc().clone(), workspace.project.generation());
        self.ranges.take_if(|(made_for, _)| *made_for != generation);
        let ranges =
            || workspace.project.character().map(|own| Ranges::new(own)).unwrap_or_default();
        let (_, ranges) = self.ranges.get_or_insert_with(|| (generation, ranges()));

        let (mut input, Workspace { run, project, selection, .. }) = (None, &mut *workspace);
        let values: HashMap<&str, ParameterValue> =
            run.iter().flat_map(|run| run.animator().parameters()).collect();
        ScrollArea::vertical().id_salt("parameters").auto_shrink(false).show(ui, |ui| {
            if desc.parameters.is_empty() {
                ui.weak("None yet");
            }
            for name in desc.parameters.keys() {
                let value = values.get(name.as_str()).copied();
                let has_slider = matches!(value, Some(ParameterValue::Float(_)));
                let height = ROW_HEIGHT + if has_slider { SLIDER_HEIGHT } else { 0.0 };
                let (_, rect) = ui.allocate_space(vec2(ui.available_width() - 4.0, height));
                if !ui.is_rect_visible(rect) {
                    continue;
                }
                let ui = &mut ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
                let at = Location::of("parameters").at(name);
                let severity = project.problems_at(&at).next().map(|problem| problem.severity);
                let text = RichText::new(name).color(severity.map_or(theme::TEXT, theme::severity));
                let title = |ui: &mut Ui| {
                    let button = Button::selectable(selection.contains(&at), text).truncate();
                    if ui.add(button).on_hover_text(name).clicked() {
                        selection.select(at.clone());
                    }
                };
                let live = run.as_ref().zip(value);
                let changed = row(ui, name, live, ranges.of(name), title);
                input = changed
                    .map(|value| Input::Set { parameter: name.clone(), value })
                    .or(input.take());
            }
            input = run.as_ref().and_then(|run| layer_weights(ui, run)).or(input.take());
        });
        input.into_iter().for_each(|input| workspace.give(input));
    }
}

fn add_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let table = Location::of("parameters");
    ui.add_enabled_ui(workspace.project.lock(&table).is_none(), |ui| {
        let menu = ui.menu_button("+", |ui| {
            let kinds: [(&str, &str, toml::Value); 4] = [
                ("Float", "number", 0.0.into()),
                ("Int", "count", 0.into()),
                ("Bool", "flag", false.into()),
                ("Trigger", "action", "trigger".into()),
            ];
            for (kind, name, value) in kinds {
                if ui.button(kind).clicked() {
                    workspace.edit(Edit::add(table.at(name), value));
                }
            }
        });
        menu.response.accessible_name("Add a parameter").on_hover_text("Add a parameter");
    });
}

/// A parameter's `title` and its controls. Returns the value that it is given.
fn row(
    ui: &mut Ui,
    name: &str,
    live: Option<(&Run, ParameterValue)>,
    range: Rangef,
    title: impl FnOnce(&mut Ui),
) -> Option<ParameterValue> {
    let Some((run, value)) = live else {
        title(ui);
        return None;
    };
    let character = run.character();
    let is_driven =
        character.float(name).and_then(|own| character.is_driven_by_curve(own)) == Ok(true);
    let asked = run.asked(name).map_or(value, ParameterValue::Float);
    let mut changed = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        changed = ui.add_enabled_ui(!is_driven, |ui| control(ui, name, asked, range)).inner;
        ui.with_layout(Layout::left_to_right(Align::Center), title);
    });
    if let ParameterValue::Float(mut number) = asked {
        let has_slid =
            ui.add_enabled_ui(!is_driven, |ui| slider(ui, name, &mut number, range)).inner;
        changed = changed.or(has_slid.then_some(ParameterValue::Float(number)));
    }
    changed
}

fn control(
    ui: &mut Ui,
    name: &str,
    value: ParameterValue,
    range: Rangef,
) -> Option<ParameterValue> {
    let (size, mut new) = (vec2(CONTROL_WIDTH, ROW_HEIGHT), value);
    let (response, verb) = match &mut new {
        ParameterValue::Float(number) => {
            let field = DragValue::new(number).speed(range.span() / 200.0).min_decimals(2);
            (ui.add_sized(size, field.max_decimals(3).update_while_editing(false)), "Set")
        }
        ParameterValue::Int(number) => (
            ui.add_sized(size, DragValue::new(number).speed(0.05).update_while_editing(false)),
            "Set",
        ),
        ParameterValue::Bool(is_on) => (ui.checkbox(is_on, ""), "Set"),
        ParameterValue::Trigger(is_set) => {
            let text = if *is_set { "Set" } else { "Fire" };
            let mut response = ui.add_sized(size, Button::new(text).selected(*is_set));
            if response.clicked() {
                *is_set = !*is_set;
                response.mark_changed();
            }
            (response, "Fire")
        }
        _ => return None,
    };
    let response = response.accessible_name(format!("{verb} {name}"));
    response.on_disabled_hover_text("A curve drives it").changed().then_some(new)
}

/// One that fills the width. Returns whether the user has moved it.
pub(super) fn slider(ui: &mut Ui, name: &str, value: &mut f32, range: Rangef) -> bool {
    let (mut moved, width) = (*value, ui.available_width());
    let slider = Slider::new(&mut moved, range.min..=range.max).clamping(SliderClamping::Edits);
    let response = ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        (spacing.slider_width, spacing.slider_rail_height) = (width, 4.0);
        spacing.interact_size.y = SLIDER_HEIGHT;
        ui.add(slider.show_value(false)).accessible_name(format!("Slide {name}"))
    });
    // A value that is held still is not given again in every tick.
    response.inner.changed() && std::mem::replace(value, moved) != moved
}

fn layer_weights(ui: &mut Ui, run: &Run) -> Option<Input> {
    let mut input = None;
    for (index, layer) in run.animator().layers().skip(1).enumerate() {
        if index == 0 {
            ui.add_space(6.0);
            widgets::header(ui, "Layer weights", |_| ());
        }
        let (_, rect) =
            ui.allocate_space(vec2(ui.available_width() - 4.0, ROW_HEIGHT + SLIDER_HEIGHT));
        if ui.is_rect_visible(rect) {
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(("weight", index)).max_rect(rect));
            let (name, mut weight) = (layer.name(), layer.weight());
            ui.spacing_mut().item_spacing.y = 0.0;
            Sides::new().shrink_left().truncate().show(
                ui,
                |ui| {
                    ui.add_space(ui.spacing().button_padding.x);
                    ui.label(name)
                },
                |ui| ui.weak(format!("{weight:.2}")),
            );
            if slider(ui, &format!("the weight of {name}"), &mut weight, Rangef::new(0.0, 1.0)) {
                input = Some(Input::Weigh { layer: name.to_owned(), weight });
            }
        }
    }
    input
}
