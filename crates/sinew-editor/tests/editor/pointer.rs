//! What a user does with the mouse.

use eframe::egui::{Event, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;

use crate::support::{Window, settle};

/// The middle of what is called `label`.
pub(crate) fn centre(window: &Window, label: &str) -> Pos2 {
    window.get_by_label(label).rect().center()
}

pub(crate) fn click(window: &mut Window, label: &str) {
    // Time for the last click not to make this a double one.
    window.run_steps(25);
    window.get_by_label(label).click();
    settle(window);
}

pub(crate) fn double_click(window: &mut Window, at: Pos2) {
    window.run_steps(45);
    window.hover_at(at);
    for pressed in [true, false, true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        window.event(Event::PointerButton { pos: at, button, pressed, modifiers });
    }
    settle(window);
}

/// Opens the context menu of what is called `label`, and clicks each of `items` in turn.
pub(crate) fn choose(window: &mut Window, label: &str, items: &[&str]) {
    window.get_by_label(label).click_secondary();
    settle(window);
    for item in items {
        // A sub-menu's label ends in an arrow, and a shortcut follows its item's.
        let exact = window.query_all_by_label(item).last();
        exact.or_else(|| window.query_all_by_label_contains(item).last()).expect(item).click();
        settle(window);
    }
}

pub(crate) fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    drag_with(window, PointerButton::Primary, [from, to]);
}

pub(crate) fn drag_with(window: &mut Window, button: PointerButton, [from, to]: [Pos2; 2]) {
    let press =
        |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
    window.hover_at(from);
    window.event(press(from, true));
    (1..=4).for_each(|step| window.hover_at(from.lerp(to, step as f32 / 4.0)));
    window.event(press(to, false));
    settle(window);
}
