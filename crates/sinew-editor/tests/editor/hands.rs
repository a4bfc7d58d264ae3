//! What a user does with the mouse and the keyboard.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, Shape};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::{Window, settle};

pub(crate) fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    settle(window);
}

pub(crate) fn click_at(window: &mut Window, place: Pos2) {
    window.hover_at(place);
    window.step();
    // Within one frame, as a tap on a touchpad is.
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        window.input_mut().events.push(Event::PointerButton {
            pos: place,
            button,
            pressed,
            modifiers,
        });
    }
    settle(window);
}

/// Presses at `from` and moves to `to`, without letting go.
pub(crate) fn hold(window: &mut Window, from: Pos2, to: Pos2) {
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(from.lerp(to, 0.5));
    window.hover_at(to);
    window.run_steps(3);
}

pub(crate) fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    hold(window, from, to);
    window.drop_at(to);
    settle(window);
}

pub(crate) fn rect(window: &Window, label: &str) -> Rect {
    window.get_by_label(label).rect()
}

/// The middle of what is called `label`.
pub(crate) fn center(window: &Window, label: &str) -> Pos2 {
    rect(window, label).center()
}

/// After long enough for the run to move on, and for this not to be a double click.
pub(crate) fn click_later(window: &mut Window, label: &str) {
    window.run_steps(25);
    click(window, label);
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

pub(crate) fn drag_with(window: &mut Window, button: PointerButton, [from, to]: [Pos2; 2]) {
    let press =
        |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
    window.hover_at(from);
    window.event(press(from, true));
    (1..=4).for_each(|step| window.hover_at(from.lerp(to, step as f32 / 4.0)));
    window.event(press(to, false));
    settle(window);
}

/// Replaces the text of a field.
pub(crate) fn fill_in(window: &mut Window, label: &str, text: &str) {
    click(window, label);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    enter(window, text);
}

/// Chooses from a list by searching it.
pub(crate) fn pick(window: &mut Window, list: &str, search: &str) {
    click(window, list);
    enter(window, search);
}

/// Replaces the text of a field that has a label of the same name beside it.
pub(crate) fn set_field(window: &mut Window, role: Role, label: &str, text: &str) {
    window.get_by_role_and_label(role, label).focus();
    settle(window);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    enter(window, text);
}

/// Searches a list that has a label of the same name beside it.
pub(crate) fn pick_field(window: &mut Window, label: &str, search: &str) {
    window.get_by_role_and_label(Role::ComboBox, label).click();
    settle(window);
    enter(window, search);
}

fn enter(window: &mut Window, text: &str) {
    window.event(Event::Text(text.into()));
    window.key_press(Key::Enter);
    settle(window);
}

/// What the viewport says that it shows.
pub(crate) fn caption(window: &Window) -> String {
    let label = window.get_by_label_contains("Viewport: ").accesskit_node().label().unwrap();
    label["Viewport: ".len()..].to_owned()
}

pub(crate) fn viewport(window: &Window) -> Rect {
    window.get_by_label_contains("Viewport: ").rect()
}

/// Shows frames until a panel's work in the background has led to `is_done`.
pub(crate) fn until(window: &mut Window, mut is_done: impl FnMut(&mut Window) -> bool) {
    for _ in 0..400 {
        if is_done(window) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(150));
        window.step();
    }
    panic!("it never came about; the viewport shows {}", caption(window));
}

/// The middle of each joint's dot in the viewport, in the rig's order.
pub(crate) fn joint_dots(window: &Window) -> Vec<Pos2> {
    let view = viewport(window);
    let shapes = window
        .output()
        .shapes
        .iter()
        .filter(|shape| view.expand(1.0).contains_rect(shape.clip_rect));
    let dots = shapes.filter_map(|clipped| match &clipped.shape {
        Shape::Circle(circle) if circle.radius < 3.0 => Some(circle.center),
        _ => None,
    });
    dots.collect()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(crate) fn drop_file(window: &mut Window, path: PathBuf) {
    window.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    settle(window);
    settle(window);
}
