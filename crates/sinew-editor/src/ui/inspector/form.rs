//! Rows of a label and a field. They change a copy of a part of the description, and the difference
//! becomes an edit.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align, Button, Checkbox, CollapsingHeader, ComboBox, DragValue, Label, Layout, RichText, Ui,
    vec2,
};
use serde::Serialize;
use sinew::animator::Location;

use crate::ui::picker::picker;
use crate::ui::{theme, widgets};
use crate::{Edit, Project, Workspace};

const LABEL_WIDTH: f32 = 104.0;

/// A field's label, then after `: ` what its tooltip says.
pub(super) type Caption<'a> = &'a str;

/// How a number is dragged and shown.
#[derive(Clone)]
pub(super) struct Unit {
    step: f64,
    range: RangeInclusive<f32>,
    suffix: &'static str,
}

pub(super) const PLAIN: Unit =
    Unit { step: 0.01, range: f32::NEG_INFINITY..=f32::INFINITY, suffix: "" };
pub(super) const POSITIVE: Unit = Unit { step: 0.005, range: 0.0..=1e6, suffix: "" };
pub(super) const FRACTION: Unit = Unit { step: 0.005, range: 0.0..=1.0, suffix: "" };
pub(super) const SECONDS: Unit = Unit { step: 0.005, range: 0.0..=1e6, suffix: " s" };
pub(super) const WHOLE: Unit = Unit { step: 0.2, range: 0.0..=1e6, suffix: "" };
pub(super) const DEGREES: Unit = Unit { step: 0.5, range: -360.0..=360.0, suffix: "°" };
pub(super) const TINY: Unit = Unit { step: 1e-5, range: 0.0..=1e6, suffix: "" };

impl Unit {
    /// With every digit that it has, and two decimals unless it is dragged in whole steps.
    fn show(&self, number: f32) -> String {
        let short = format!("{number:.2}");
        if self.step < 0.1 && short.parse() == Ok(number) { short } else { number.to_string() }
    }

    pub(super) fn signed(self) -> Self {
        Self { range: -self.range.end()..=*self.range.end(), ..self }
    }
}

pub(super) struct Form<'a> {
    pub ui: &'a mut Ui,
    pub workspace: &'a mut Workspace,
    /// Whether a field has changed its copy.
    pub is_changed: bool,
    /// Folds still open, but fields are disabled.
    pub is_locked: bool,
}

impl Form<'_> {
    pub(super) fn project(&self) -> &Project {
        &self.workspace.project
    }

    /// Lets `fields` change a copy of `old`, which is at `at`.
    pub(super) fn edit<T: Clone + Serialize>(
        &mut self,
        at: &Location,
        old: &T,
        fields: impl FnOnce(&mut Self, &mut T),
    ) {
        let (mut new, outer) = (old.clone(), std::mem::take(&mut self.is_changed));
        fields(self, &mut new);
        if std::mem::replace(&mut self.is_changed, outer) {
            self.workspace.edit(Edit::change(at, old, &new));
        }
    }

    /// Changes a copy's field, if there is a `new` value.
    pub(super) fn put<T>(&mut self, field: &mut T, new: Option<T>) {
        if let Some(new) = new {
            (*field, self.is_changed) = (new, true);
        }
    }

    /// Carries on inside whatever `container` makes.
    pub(super) fn nested(
        &mut self,
        container: impl FnOnce(&mut Ui, &mut dyn FnMut(&mut Ui)),
        contents: impl FnOnce(&mut Form),
    ) {
        let (mut contents, Self { ui, workspace, is_changed, is_locked }) = (Some(contents), self);
        container(ui, &mut |ui| {
            let mut inner = Form { ui, workspace, is_changed: false, is_locked: *is_locked };
            contents.take().into_iter().for_each(|contents| contents(&mut inner));
            *is_changed |= inner.is_changed;
        });
    }

    /// A section that folds away. It starts open if it `has_content`.
    pub(super) fn fold(
        &mut self,
        title: &str,
        has_content: bool,
        contents: impl FnOnce(&mut Form),
    ) {
        self.ui.add_space(4.0);
        let header = CollapsingHeader::new(RichText::new(title).strong())
            .id_salt(title)
            .default_open(has_content);
        self.nested(|ui, body| drop(header.show_unindented(ui, body)), contents);
    }

    /// A line of widgets, disabled if the form is locked.
    pub(super) fn line(&mut self, contents: impl FnOnce(&mut Form)) {
        self.nested(
            |ui, body| drop(ui.horizontal(body)),
            |form| {
                if form.is_locked {
                    form.ui.disable();
                }
                contents(form);
            },
        );
    }

    /// A label, and then `contents`, which are given the label's text to call their fields by.
    pub(super) fn row(&mut self, caption: Caption, contents: impl FnOnce(&mut Form, &str)) {
        let (label, help) = caption.split_once(": ").unwrap_or((caption, ""));
        self.nested(
            |ui, body| drop(ui.push_id(label, |ui| ui.horizontal(body))),
            |form| {
                let size = vec2(LABEL_WIDTH, form.ui.spacing().interact_size.y);
                form.ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(size);
                    let label =
                        ui.add(Label::new(RichText::new(label).color(theme::WEAK)).truncate());
                    if !help.is_empty() {
                        label.on_hover_text(help);
                    }
                });
                if form.is_locked {
                    form.ui.disable();
                }
                contents(form, label);
            },
        );
    }

    /// The width of each of `count` fields that share the rest of the line.
    pub(super) fn share(&self, count: usize) -> f32 {
        let gap = self.ui.spacing().item_spacing.x;
        ((self.ui.available_width() + gap) / count as f32 - gap).floor().max(24.0)
    }

    /// A bare field, with no label.
    pub(super) fn drag(&mut self, name: &str, value: &mut f32, unit: &Unit, width: f32) {
        let (old, mut new) = (*value, *value);
        let field =
            DragValue::new(&mut new).speed(unit.step).suffix(unit.suffix).range(unit.range.clone());
        let field =
            field.clamp_existing_to_range(false).update_while_editing(false).clip_text(true);
        // Passing through a field must neither round its number nor bring it into range.
        let field = field.custom_formatter(|number, _| unit.show(number as f32)).custom_parser(
            move |text| {
                let typed: f32 =
                    text.trim().trim_end_matches(unit.suffix).replace('−', "-").parse().ok()?;
                (typed != old && !typed.is_nan()).then_some(typed.into())
            },
        );
        let field = self.ui.add_sized([width, self.ui.spacing().interact_size.y], field);
        let is_changed = field.accessible_name(name).changed() && !new.is_nan() && new != *value;
        self.put(value, is_changed.then_some(new));
    }

    pub(super) fn drags(&mut self, name: &str, values: &mut [f32], unit: &Unit) {
        let (count, width) = (values.len(), self.share(values.len()));
        for (number, value) in (1..).zip(values) {
            let name = if count == 1 { name.to_owned() } else { format!("{name} {number}") };
            self.drag(&name, value, unit, width);
        }
    }

    fn tick(&mut self, name: &str, value: &mut bool) {
        self.is_changed |=
            self.ui.add(Checkbox::without_text(value)).accessible_name(name).changed();
    }

    pub(super) fn number(&mut self, caption: Caption, value: &mut f32, unit: &Unit) {
        self.row(caption, |form, name| form.drag(name, value, unit, form.share(1)));
    }

    pub(super) fn integer(&mut self, caption: Caption, value: &mut i32) {
        self.row(caption, |form, name| form.drag_integer(name, value));
    }

    pub(super) fn drag_integer(&mut self, name: &str, value: &mut i32) {
        let size = [self.share(1), self.ui.spacing().interact_size.y];
        let field =
            self.ui.add_sized(size, DragValue::new(value).speed(0.1).update_while_editing(false));
        self.is_changed |= field.accessible_name(name).changed();
    }

    pub(super) fn flag(&mut self, caption: Caption, value: &mut bool) {
        self.row(caption, |form, name| form.tick(name, value));
    }

    /// For a key that means `usual` when it is left out, and so is left out when it is that.
    pub(super) fn or<T: Clone + PartialEq>(
        &mut self,
        value: &mut Option<T>,
        usual: T,
        field: impl FnOnce(&mut Self, &mut T),
    ) {
        let (mut shown, outer) =
            (value.clone().unwrap_or(usual.clone()), std::mem::take(&mut self.is_changed));
        field(self, &mut shown);
        if self.is_changed {
            *value = Some(shown).filter(|shown| *shown != usual);
        }
        self.is_changed |= outer;
    }

    pub(super) fn number_or(
        &mut self,
        caption: Caption,
        value: &mut Option<f32>,
        usual: f32,
        unit: &Unit,
    ) {
        self.or(value, usual, |form, value| form.number(caption, value, unit));
    }

    pub(super) fn flag_or(&mut self, caption: Caption, value: &mut Option<bool>, usual: bool) {
        self.or(value, usual, |form, value| form.flag(caption, value));
    }

    /// For a key that can be absent: a tick that gives it its `first` value, and then `field`.
    pub(super) fn maybe<T>(
        &mut self,
        caption: Caption,
        value: &mut Option<T>,
        first: T,
        field: impl FnOnce(&mut Form, &str, &mut T),
    ) {
        self.row(caption, |form, name| {
            let mut is_given = value.is_some();
            form.tick(&format!("Has {}", name.to_lowercase()), &mut is_given);
            if is_given != value.is_some() {
                *value = is_given.then_some(first);
            }
            if let Some(value) = value {
                field(form, name, value);
            }
        });
    }

    pub(super) fn maybe_number(
        &mut self,
        caption: Caption,
        value: &mut Option<f32>,
        first: f32,
        unit: &Unit,
    ) {
        self.maybe(caption, value, first, |form, name, value| {
            form.drag(name, value, unit, form.share(1))
        });
    }

    pub(super) fn maybe_numbers<const N: usize>(
        &mut self,
        caption: Caption,
        values: &mut Option<[f32; N]>,
        first: [f32; N],
        unit: &Unit,
    ) {
        self.maybe(caption, values, first, |form, name, values| form.drags(name, values, unit));
    }

    /// A bare drop-down list.
    pub(super) fn combo<T: Clone + PartialEq>(
        &mut self,
        name: &str,
        value: &mut T,
        options: &[(T, &str)],
        width: f32,
    ) {
        let current =
            options.iter().find(|(option, _)| option == value).map_or("", |(_, title)| title);
        let list = ComboBox::from_id_salt(name).selected_text(current).width(width).truncate();
        let mut chosen = None;
        self.ui.allocate_ui(vec2(width, self.ui.spacing().interact_size.y), |ui| {
            let list = list.show_ui(ui, |ui| {
                for (option, title) in options {
                    if ui.selectable_label(option == value, *title).clicked() && option != value {
                        chosen = Some(option.clone());
                    }
                }
            });
            list.response.accessible_name(name);
        });
        self.put(value, chosen);
    }

    pub(super) fn choice<T: Clone + PartialEq>(
        &mut self,
        caption: Caption,
        value: &mut T,
        options: &[(T, &str)],
    ) {
        self.row(caption, |form, name| form.combo(name, value, options, form.share(1)));
    }

    /// On, off, or left to be decided as `unset` says.
    pub(super) fn switch(&mut self, caption: Caption, value: &mut Option<bool>, unset: &str) {
        self.choice(caption, value, &[(None, unset), (Some(true), "On"), (Some(false), "Off")]);
    }

    /// A bare list of names, which can be searched. Given an `unset`, it can also be left out.
    pub(super) fn pick(
        &mut self,
        name: &str,
        value: &mut Option<String>,
        (unset, width): (&str, f32),
        names: impl FnOnce(&Project) -> Vec<String>,
    ) {
        let current = value.as_ref().map_or(RichText::new(unset).color(theme::WEAK), RichText::new);
        let options = || {
            let names =
                names(&self.workspace.project).into_iter().map(|name| (Some(name.clone()), name));
            (!unset.is_empty()).then(|| (None, unset.to_owned())).into_iter().chain(names).collect()
        };
        let chosen = picker(self.ui, name, current, width, options);
        self.put(value, chosen);
    }

    pub(super) fn name(
        &mut self,
        caption: Caption,
        value: &mut Option<String>,
        unset: &str,
        names: impl FnOnce(&Project) -> Vec<String>,
    ) {
        self.row(caption, |form, name| form.pick(name, value, (unset, form.share(1)), names));
    }

    /// A bare line of text. Gives the new text once it is finished.
    pub(super) fn typed(
        &mut self,
        name: &str,
        text: &str,
        hint: &str,
        width: f32,
    ) -> Option<String> {
        let size = vec2(width, self.ui.spacing().interact_size.y);
        self.ui.allocate_ui(size, |ui| widgets::text_field(ui, name, text, hint)).inner
    }

    /// Empty text leaves the key out.
    pub(super) fn text(&mut self, caption: Caption, value: &mut Option<String>, hint: &str) {
        self.row(caption, |form, name| {
            let typed = form.typed(name, value.as_deref().unwrap_or_default(), hint, form.share(1));
            form.put(value, typed.map(|text| Some(text).filter(|text| !text.is_empty())));
        });
    }

    /// With commas between.
    pub(super) fn words(&mut self, caption: Caption, words: &mut Vec<String>) {
        self.row(caption, |form, name| {
            let typed = form.typed(name, &words.join(", "), "", form.share(1));
            let split = |text: String| {
                text.split([',', ' ']).filter(|word| !word.is_empty()).map(Into::into).collect()
            };
            form.put(words, typed.map(split));
        });
    }

    /// A bare field that renames what is at `at`.
    pub(super) fn rename(&mut self, label: &str, at: &Location, name: &str, width: f32) {
        if let Some(name) = self.typed(label, name, "", width) {
            self.workspace.edit(Edit::Rename { at: at.clone(), name: name.trim().to_owned() });
        }
    }

    /// Whether it was clicked.
    pub(super) fn button(&mut self, title: &str) -> bool {
        self.ui.add_enabled(!self.is_locked, Button::new(title)).clicked()
    }
}
