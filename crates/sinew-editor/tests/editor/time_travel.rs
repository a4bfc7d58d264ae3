//! The live parameters, and going back through the run.

use eframe::egui::{Key, Modifiers, Shape, vec2};
use egui_kittest::kittest::Queryable;
use sinew::animator::ParameterValue::{Bool, Float};
use sinew::assets::script::{Runner, Script};
use sinew_editor::Run;

use crate::hands::{center, click, click_later, drag};
use crate::support::{Window, open, settle, text};

const HERO: &str = r##"format = 1
model = "mannequin.glb"
parameters = { speed = 0.0, grounded = false, jump = "trigger" }

[[layers]]
name = "Base"
states.Idle = { play = "Idle", transitions = [{ to = "Jump", when = "jump and grounded and speed < 2", fade = 0.1 }] }
states.Jump = { play = "Jump", transitions = [{ to = "Idle", exit_time = 0.9 }] }

[[layers]]
name = "Arm"
mask = ["RightShoulder"]
states.Wave.play = "Wave"
"##;

fn run(window: &Window) -> &Run {
    window.state().workspace.run.as_ref().unwrap()
}

fn state(window: &Window) -> &str {
    run(window).animator().layers().next().unwrap().current().path()
}

/// Paused in the jump.
fn jumped() -> (Window, tempfile::TempDir) {
    let (mut window, folder) = open(HERO);
    for label in ["Fire jump", "Set grounded", "Pause"] {
        click_later(&mut window, label);
    }
    assert_eq!(state(&window), "Jump");
    (window, folder)
}

#[test]
fn controls_act_on_the_run_and_leave_the_file_alone() {
    let (mut window, _folder) = open(HERO);
    click_later(&mut window, "Set grounded");
    let speed = center(&window, "Slide speed");
    drag(&mut window, speed, speed + vec2(400.0, 0.0));
    let weight = center(&window, "Slide the weight of Arm");
    drag(&mut window, weight, weight - vec2(100.0, 0.0));
    let animator = run(&window).animator();
    let values: Vec<_> = animator.parameters().map(|(_, value)| value).collect();
    assert_eq!(values[..2], [Float(3.0), Bool(true)]);
    assert_eq!((animator.layers().last().unwrap().weight(), text(&window)), (0.0, HERO.to_owned()));
}

#[test]
fn stepping_back_tells_why_a_transition_did_not_fire() {
    let (mut window, _folder) = jumped();
    click_later(&mut window, "Idle to Jump");
    window.get_by_label_contains("did not fire: its source is not playing");
    let has_begun = |&tick: &u64| run(&window).moment(tick).unwrap().layers[0].next.is_some();
    let fired = run(&window).ticks().find(has_begun).unwrap();
    while run(&window).tick() > fired {
        window.key_press(Key::Comma);
        window.step();
    }
    settle(&mut window);
    window.get_by_label("Idle to Jump fired in this tick");
    click_later(&mut window, "Step back");
    window.get_by_label_contains("does not hold: jump is set, grounded is false");
}

#[test]
fn a_run_that_was_scrubbed_and_changed_is_saved_as_it_now_is() {
    let (mut window, folder) = jumped();
    click_later(&mut window, "Play");
    let ruler = window.get_by_label("Recording").rect();
    let at = |seconds: f32| ruler.left_center() + vec2(ruler.width() * seconds / 10.0, 0.0);
    drag(&mut window, at(1.0), at(0.2));
    assert_eq!(
        (run(&window).tick(), run(&window).is_playing(), state(&window)),
        (12, false, "Idle")
    );
    for label in
        ["Set grounded", "Fire jump", "Play", "Pause", "Save as script…", "Save the script"]
    {
        click_later(&mut window, label);
    }

    let hero = sinew::load(folder.path().join("hero.toml")).unwrap();
    let script = Script::load(folder.path().join("hero.run.toml"), &hero).unwrap();
    let seconds = run(&window).tick() as f64 / Run::FPS;
    let mut runner = Runner::new(&hero, &script, Run::FPS, Some(seconds)).unwrap();
    while runner.tick().unwrap() {
        let layer = runner.animator().layers().next().unwrap();
        assert_eq!(
            layer.current().path(),
            &*run(&window).moment(runner.ticks()).unwrap().layers[0].state
        );
        assert_eq!(
            layer.next().is_some(),
            (13..19).contains(&runner.ticks()),
            "{}",
            runner.ticks()
        );
    }
    assert_eq!(state(&window), "Jump");
}

#[test]
fn a_script_replaces_only_another_script_and_asks_first() {
    let (mut window, folder) = jumped();
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    std::fs::write(folder.path().join("old.toml"), "steps = []").unwrap();
    for label in ["Save as script…", "hero.toml", "Save the script", "Save the script"] {
        window.query_all_by_label(label).last().unwrap().click();
        settle(&mut window);
    }
    window.get_by_label_contains("That file is not a script");
    click_later(&mut window, "old.toml");
    click_later(&mut window, "Save the script");
    assert_eq!([read("hero.toml"), read("old.toml")], [HERO, "steps = []"]);
    click_later(&mut window, "Save the script");
    assert!(read("old.toml").contains(r#"trigger = "jump""#));
}

#[test]
fn the_recording_outlives_an_edit() {
    let (mut window, _folder) = jumped();
    let (tick, ticks) = (run(&window).tick(), run(&window).ticks());
    click_later(&mut window, "Idle to Jump");
    window.key_press(Key::Delete);
    settle(&mut window);
    assert_eq!((run(&window).tick(), run(&window).ticks(), state(&window)), (tick, ticks, "Idle"));
    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    settle(&mut window);
    assert_eq!((run(&window).tick(), state(&window)), (tick, "Jump"));
}

#[test]
fn each_events_name_ends_before_the_next_event_or_the_playhead() {
    const NAME: &str = "a name that is much too long for the room that it has";
    let (mut window, _folder) = open(&format!(
        "format = 1\nmodel = 'mannequin.glb'\n\
         clips.walk = {{ from = '#Walk', loop = true, events = [{{ name = '{NAME}', at = 0.25 }}] }}\n\
         layers = [{{ name = 'Base', states.Walk.play = 'walk' }}]"
    ));
    window.run_steps(110);
    click(&mut window, "Pause");

    let (ruler, run) = (window.get_by_label("Recording").rect(), run(&window));
    let x = |tick: u64| ruler.left() + ruler.width() * tick as f32 / 600.0;
    let events = run.ticks().filter(|&tick| !run.moment(tick).unwrap().events.is_empty());
    let marks: Vec<f32> = events.chain([run.tick()]).map(x).collect();
    let names = window.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) if text.galley.text() == NAME => Some(text.visual_bounding_rect()),
        _ => None,
    });
    let names: Vec<_> = names.collect();
    assert_eq!(names.len(), 2);
    for name in names {
        assert!(marks.iter().all(|&mark| !name.x_range().contains(mark)), "{name:?}, {marks:?}");
    }
}
