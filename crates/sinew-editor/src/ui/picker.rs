//! A drop-down list that can be searched, for when there may be hundreds to choose from.

use eframe::egui::{ComboBox, Key, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui};

/// A list called `name` that shows `current`. `options` is only called while it is open. Gives the
/// one that was chosen; Enter chooses the first that matches.
pub(crate) fn picker<T>(
    ui: &mut Ui,
    name: &str,
    current: impl Into<RichText>,
    width: f32,
    options: impl FnOnce() -> Vec<(T, String)>,
) -> Option<T> {
    let id = ui.make_persistent_id(name);
    let list = ComboBox::from_id_salt(name).selected_text(current.into()).width(width).truncate();
    let list = list.height(f32::INFINITY).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = ui.allocate_ui([width, ui.spacing().interact_size.y].into(), |ui| {
        list.show_ui(ui, |ui| {
            let mut search = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
            let field =
                ui.add(TextEdit::singleline(&mut search).hint_text("Search").desired_width(220.0));
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            field.request_focus();
            ui.data_mut(|data| data.insert_temp(id, search.clone()));

            let (search, mut options) = (search.to_lowercase(), options());
            options.retain(|(_, label)| label.to_lowercase().contains(&search));
            let mut chosen = (is_entered && !options.is_empty()).then_some(0);
            let (rows, height) =
                (ScrollArea::vertical().max_height(300.0), ui.spacing().interact_size.y);
            rows.show_rows(ui, height, options.len(), |ui, visible| {
                for index in visible {
                    if ui.selectable_label(false, &options[index].1).clicked() {
                        chosen = Some(index);
                    }
                }
            });
            chosen.inspect(|_| ui.close()).map(|index| options.swap_remove(index).0)
        })
    });
    shown.inner.response.accessible_name(name);
    if shown.inner.inner.is_none() {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    shown.inner.inner.flatten()
}
