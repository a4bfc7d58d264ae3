//! Play, pause and step.

use eframe::egui::{
    Button, ComboBox, Key, Label, Modifiers, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2,
};

use crate::ui::{theme, widgets};
use crate::{Run, Tab, Workspace};

const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    First,
    Back,
    Play,
    Pause,
    Forward,
    Last,
}

/// A part of a button's symbol, at so many points right of its middle.
enum Mark {
    Bar(f32),
    /// With its length, which is negative to point left.
    Point(f32, f32),
}

impl Action {
    fn toggle(run: &Run) -> Self {
        if run.is_playing() { Self::Pause } else { Self::Play }
    }

    /// Its name, its key and its symbol.
    fn describe(self) -> (&'static str, Key, &'static [Mark]) {
        use Mark::{Bar, Point};
        match self {
            Self::First => (
                "Go to the oldest tick",
                Key::Home,
                &[Bar(-6.0), Point(1.0, -6.0), Point(7.0, -6.0)],
            ),
            Self::Back => ("Step back", Key::Comma, &[Point(1.0, -7.0), Bar(4.0)]),
            Self::Play => ("Play", Key::Space, &[Point(-4.0, 9.0)]),
            Self::Pause => ("Pause", Key::Space, &[Bar(-2.5), Bar(2.5)]),
            Self::Forward => ("Step forward", Key::Period, &[Bar(-4.0), Point(-1.0, 7.0)]),
            Self::Last => {
                ("Go to the newest tick", Key::End, &[Point(-7.0, 6.0), Point(-1.0, 6.0), Bar(6.0)])
            }
        }
    }

    /// Its button, called `name`. Returns whether that was clicked.
    pub(crate) fn button(self, ui: &mut Ui, name: &str) -> bool {
        let (_, key, marks) = self.describe();
        let button = ui.add(Button::new("").min_size(vec2(28.0, 20.0)));
        ui.painter().extend(marks.iter().map(|mark| mark.shape(button.rect.center())));
        ui.add_space(-4.0);
        let hint = format!("{name} ({})", key.symbol_or_name());
        button.accessible_name(name).on_hover_text(hint).clicked()
    }

    /// Takes a press of its key, unless a widget has the keyboard.
    pub(crate) fn is_pressed(self, ui: &Ui) -> bool {
        !ui.ctx().egui_wants_keyboard_input()
            && widgets::take_key(ui, Modifiers::NONE, self.describe().1)
    }

    fn all(run: &Run) -> [Self; 5] {
        [Self::First, Self::Back, Self::toggle(run), Self::Forward, Self::Last]
    }

    fn apply(self, run: &mut Run) {
        run.set_playing(self == Self::Play);
        match self {
            Self::First => run.seek(0),
            Self::Back => run.seek(run.tick().saturating_sub(1)),
            Self::Play | Self::Pause => {}
            Self::Forward => run.advance(1),
            Self::Last => run.seek(u64::MAX),
        }
    }
}

pub(super) fn show(ui: &mut Ui, run: &mut Run) {
    for action in Action::all(run) {
        if action.button(ui, action.describe().0) {
            action.apply(run);
        }
    }
    ui.add_space(6.0);
    let mut speed = run.speed();
    let speeds = ComboBox::from_id_salt("pace").width(56.0).selected_text(format!("{speed}×"));
    let speeds = speeds.show_ui(ui, |ui| {
        SPEEDS
            .into_iter()
            .for_each(|own| _ = ui.selectable_value(&mut speed, own, format!("{own}×")));
    });
    speeds.response.accessible_name("Pace of the run").on_hover_text("Pace of the run");
    run.set_speed(speed);
    if ui
        .button("Restart")
        .on_hover_text("Start again, with an empty recording and no script")
        .clicked()
    {
        run.restart();
    }
    let (tick, ahead) = (run.tick(), run.ticks().end() - run.tick());
    let mut text = format!("Tick {tick}, {:.2} s", tick as f64 / Run::FPS);
    if ahead > 0 {
        text += &format!("; an input now drops the {:.2} s after it", ahead as f64 / Run::FPS);
    }
    ui.add(Label::new(text).truncate());
}

/// The transport's keys, unless a dialog is open or the clip timeline has them for its own.
pub(crate) fn handle_keys(ui: &Ui, workspace: &mut Workspace) {
    let is_free = workspace.selection.tab != Tab::Clip;
    let Some(run) = workspace.run.as_mut().filter(|_| is_free) else { return };
    for action in Action::all(run) {
        if action.is_pressed(ui) {
            action.apply(run);
        }
    }
}

impl Mark {
    fn shape(&self, center: Pos2) -> Shape {
        match *self {
            Self::Bar(x) => {
                let rect = Rect::from_center_size(center + Vec2::X * x, vec2(2.5, 10.0));
                Shape::rect_filled(rect, 0.0, theme::TEXT)
            }
            Self::Point(x, length) => {
                let half = 5.0 * length.signum();
                let corners = [vec2(x, -half), vec2(x + length, 0.0), vec2(x, half)];
                Shape::convex_polygon(
                    corners.map(|at| center + at).into(),
                    theme::TEXT,
                    Stroke::NONE,
                )
            }
        }
    }
}
