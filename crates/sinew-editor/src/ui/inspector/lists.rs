//! Lists and tables whose members can be added, removed and reordered.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, Frame, Layout, RichText, Ui};
use serde::Deserialize;
use sinew::animator::Location;
use sinew::animator::desc::{BehaviourDesc, IndexMap, Value};

use super::form::Form;
use crate::Edit;
use crate::document::place;
use crate::ui::theme;
use crate::ui::widgets::{self, Tool};

impl Form<'_> {
    /// A line with buttons at its end that delete the member at `at`, and move it among `count`.
    /// `contents` have the rest.
    pub(super) fn member(
        &mut self,
        at: &Location,
        noun: &str,
        count: usize,
        contents: impl FnOnce(&mut Form),
    ) {
        let layout = |ui: &mut Ui, body: &mut dyn FnMut(&mut Ui)| {
            ui.push_id(at, |ui| {
                ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), body))
            });
        };
        self.nested(layout, |form| {
            let own = place::index(at)
                .map_or(place::name(at).to_owned(), |index| (index + 1).to_string());
            let gap = std::mem::replace(&mut form.ui.spacing_mut().item_spacing.x, 0.0);
            let mut button = |tool: Tool, verb: &str, edit: Option<Edit>| {
                let is_enabled = edit.is_some() && !form.is_locked;
                let name = verb.replace("{}", &format!("{noun} {own}"));
                let button =
                    form.ui.add_enabled_ui(is_enabled, |ui| widgets::tool_button(ui, tool, &name));
                edit.into_iter()
                    .filter(|_| button.inner.clicked())
                    .for_each(|edit| form.workspace.edit(edit));
            };
            button(Tool::Delete, "Delete {}", Some(Edit::Delete { all: vec![at.clone()] }));
            if let Some(index) = place::index(at).filter(|_| count > 1) {
                let to = |to| Edit::Move { at: at.clone(), to };
                button(Tool::Down, "Move {} down", (index + 1 < count).then(|| to(index + 1)));
                button(Tool::Up, "Move {} up", index.checked_sub(1).map(to));
            }
            form.ui.spacing_mut().item_spacing.x = gap;
            form.ui.add_space(2.0);
            form.nested(
                |ui, body| drop(ui.with_layout(Layout::left_to_right(Align::Center), body)),
                contents,
            );
        });
    }

    /// A box round the rows of one member, which stands out if it is selected.
    pub(super) fn card(&mut self, at: &Location, contents: impl FnOnce(&mut Form)) {
        let is_selected =
            self.workspace.selection.current().is_some_and(|own| place::is_within(own, at));
        let outline = if is_selected { theme::ACCENT } else { theme::BORDER };
        let frame = Frame::new().stroke((1.0, outline)).corner_radius(4).inner_margin(5);
        let boxed = |ui: &mut Ui, body: &mut dyn FnMut(&mut Ui)| {
            let card = ui.push_id(at, |ui| frame.show(ui, body)).response;
            let id = ui.make_persistent_id(at);
            let was_selected = ui
                .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), is_selected));
            if is_selected && !was_selected {
                card.scroll_to_me(None);
            }
        };
        self.nested(boxed, contents);
    }

    /// A [`member`](Self::member) whose line is a field that renames it.
    pub(super) fn named_member(&mut self, at: &Location, noun: &str, count: usize, name: &str) {
        self.member(at, noun, count, |form| {
            form.line(|form| form.rename(&format!("Name of {noun}"), at, name, form.share(1)));
        });
    }

    /// Transitions or branches in order of priority, each as where it leads and when.
    pub(super) fn links(&mut self, list: &Location, noun: &str, links: &[(&str, String)]) {
        for (index, (to, when)) in links.iter().enumerate() {
            let at = list.at(index);
            self.member(&at, noun, links.len(), |form| {
                let mut text = LayoutJob::default();
                for (part, color) in [(format!("{to}  "), theme::TEXT), (when.clone(), theme::WEAK)]
                {
                    RichText::new(part).color(color).append_to(
                        &mut text,
                        form.ui.style(),
                        Default::default(),
                        Align::Center,
                    );
                }
                let row = Button::new(text)
                    .right_text("")
                    .truncate()
                    .min_size([form.share(1), 0.0].into());
                if form
                    .ui
                    .add(row)
                    .accessible_name(format!("Edit {noun} {} to {to}", index + 1))
                    .clicked()
                {
                    form.workspace.selection.select(at.clone());
                }
            });
        }
    }

    pub(super) fn behaviours(&mut self, holder: &Location, behaviours: &mut Vec<BehaviourDesc>) {
        self.fold("Behaviours", !behaviours.is_empty(), |form| {
            let count = behaviours.len();
            for (index, behaviour) in behaviours.iter_mut().enumerate() {
                let at = holder.at("behaviours").at(index);
                form.card(&at, |form| {
                    form.named_member(&at, "behaviour", count, &behaviour.name);
                    form.values(&at.at("fields"), "field", &mut behaviour.fields);
                });
            }
            if form.button("Add a behaviour") {
                behaviours.push(BehaviourDesc::default());
                (behaviours[count].name, form.is_changed) = ("Behaviour".into(), true);
            }
        });
    }

    /// A table of anything.
    pub(super) fn values(
        &mut self,
        table: &Location,
        noun: &str,
        values: &mut IndexMap<String, Value>,
    ) {
        self.table(table, noun, values, Value::Int(0), |form, name, value| form.value(name, value));
    }

    /// A line for each key, with a `field` for its value, and a button that adds one with `first`.
    pub(super) fn table<T>(
        &mut self,
        table: &Location,
        noun: &str,
        values: &mut IndexMap<String, T>,
        first: T,
        field: impl Fn(&mut Form, &str, &mut T),
    ) {
        for (key, value) in values.iter_mut() {
            let at = table.at(key);
            self.member(&at, noun, 1, |form| {
                form.line(|form| {
                    form.rename(&format!("Name of {noun} {key}"), &at, key, form.share(2));
                    field(form, &format!("Value of {key}"), value);
                });
            });
        }
        if self.button(&format!("Add a {noun}")) {
            values.insert(crate::document::numbered(noun, |name| values.contains_key(name)), first);
            self.is_changed = true;
        }
    }

    /// A bare field that reads a number, `true`, `false`, a list or a table as TOML does. Anything
    /// else is text, as is what is in quotes.
    pub(super) fn value(&mut self, name: &str, value: &mut Value) {
        let read = |text: &str| text.parse::<toml::Value>().ok().filter(|own| !own.is_datetime());
        let shown = match &*value {
            Value::Text(text) if read(text).is_none() => text.clone(),
            other => toml::Value::try_from(other).map(|own| own.to_string()).unwrap_or_default(),
        };
        let typed = self.typed(name, &shown, "", self.share(1)).map(|text| {
            read(&text).and_then(|own| Value::deserialize(own).ok()).unwrap_or(Value::Text(text))
        });
        self.put(value, typed);
    }
}
