//! Small widgets that several panels use.

use eframe::egui::{self, Key, Modifiers, Response, RichText, Sides, TextEdit, Ui};

use super::theme;

/// A panel's or a section's title, with `tools` laid out from its right end.
pub(crate) fn header<R>(ui: &mut Ui, title: &str, tools: impl FnOnce(&mut Ui) -> R) -> R {
    let title = RichText::new(title.to_uppercase()).size(11.0).color(theme::WEAK);
    Sides::new().show(ui, |ui| ui.label(title.extra_letter_spacing(0.8)), tools).1
}

/// A frameless button that shows `symbol`, and is called `name`.
pub(crate) fn icon_button(ui: &mut Ui, symbol: &str, name: &str) -> Response {
    let button = egui::Button::new(symbol).frame_when_inactive(false);
    ui.add(button).accessible_name(name).on_hover_text(name)
}

/// What a [`tool_button`] shows. The bundled fonts have none of these.
#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Delete,
    Up,
    Down,
}

/// A small square button that is called `name`.
pub(crate) fn tool_button(ui: &mut Ui, tool: Tool, name: &str) -> Response {
    let size = egui::Vec2::splat(ui.spacing().interact_size.y);
    let button = ui.add(egui::Button::new("").frame_when_inactive(false).min_size(size));
    let lines: [[[f32; 2]; 2]; 2] = match tool {
        Tool::Delete => [[[-3.5, -3.5], [3.5, 3.5]], [[-3.5, 3.5], [3.5, -3.5]]],
        Tool::Up => [[[-4.0, 2.0], [0.0, -2.0]], [[0.0, -2.0], [4.0, 2.0]]],
        Tool::Down => [[[-4.0, -2.0], [0.0, 2.0]], [[0.0, 2.0], [4.0, -2.0]]],
    };
    let color = if button.hovered() { theme::TEXT } else { theme::WEAK };
    for ends in lines {
        let ends = ends.map(|end| button.rect.center() + end.into());
        ui.painter().line_segment(ends, (1.5, color));
    }
    button.accessible_name(name).on_hover_text(name)
}

/// A button that leads to another view.
pub(crate) fn link_button(title: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(title).color(theme::ACCENT))
}

/// A line of text called `name`, which fills the width. Gives the new text when the user has
/// finished changing it; Escape abandons the change.
pub(crate) fn text_field(ui: &mut Ui, name: &str, text: &str, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let is_typing = ui.memory(|memory| memory.had_focus_last_frame(id));
    let draft = ui.data(|data| data.get_temp::<String>(id)).filter(|_| is_typing);
    let mut draft = draft.unwrap_or_else(|| text.to_owned());
    let field = TextEdit::singleline(&mut draft).id(id).hint_text(hint.to_owned());
    let response = ui.add(field.desired_width(ui.available_width())).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let is_abandoned = ui.input(|input| input.key_pressed(Key::Escape));
    (response.lost_focus() && !is_abandoned && draft != text).then_some(draft)
}

/// Takes a press of a panel's shortcut, unless a dialog is open or the panel is disabled.
pub(crate) fn take_key(ui: &Ui, held: Modifiers, key: Key) -> bool {
    ui.is_enabled()
        && ui.memory(|memory| memory.top_modal_layer().is_none())
        && ui.input_mut(|input| input.consume_key(held, key))
}

/// What an empty panel says.
pub(crate) fn placeholder(ui: &mut Ui, text: &str) {
    ui.centered_and_justified(|ui| ui.weak(text));
}
