//! From a bare model to a controller that `sinew run` runs, by mouse and keyboard alone.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use sinew::assets::script::{Runner, Script};
use sinew_editor::Project;

use crate::hands::{click, drag, pick, pick_field, rect, set_field};
use crate::support::{Window, settle, window};

const SCRIPT: &str = r#"steps = [
  { at = 0.5, expect = { state = "Idle" } },
  { at = 1.0, set = { speed = 0.4 } },
  { at = 1.5, expect = { state = "Idle" }, set = { speed = 1.4 } },
  { at = 3.4, expect = { state = "Walk" }, set = { speed = 0.0 } },
  { at = 4.0, expect = { state = "Idle" } },
]"#;

fn connect(window: &mut Window, from: &str, to: &str) {
    let [from, to] = [format!("Connect from {from}"), format!("State {to}")];
    let [from, to] = [from, to].map(|label| rect(window, &label).center());
    drag(window, from, to);
}

#[test]
fn a_bare_model_comes_to_idle_and_walk_with_a_condition_and_an_event() {
    let folder = tempfile::tempdir().unwrap();
    let [model, saved, script] =
        ["hero.glb", "hero.toml", "walk.toml"].map(|name| folder.path().join(name));
    std::fs::write(&model, sinew::builtin::FILES[0].1).unwrap();
    let window = &mut window(Project::open(&model));
    click(window, "Start empty");
    assert!(window.state().workspace.project.desc().layers[0].states.is_empty());

    click(window, "Add a parameter");
    click(window, "Float");
    set_field(window, Role::TextInput, "Name", "speed");

    for clip in ["Idle", "Walk"] {
        click(window, "Add state");
        click(window, "Empty state");
        set_field(window, Role::TextInput, "Name", clip);
        pick_field(window, "Plays", clip);
        click(window, "Loops");
    }

    connect(window, "Idle", "Walk");
    pick(window, "Add a test of…", "speed");
    set_field(window, Role::SpinButton, "Number of test 1", "0.5");
    connect(window, "Walk", "Idle");
    set_field(window, Role::TextInput, "When", "speed <= 0.5");

    click(window, "State Walk");
    click(window, "Open the clip");
    window.get_all_by_label("Add an event").next().unwrap().click_accesskit();
    settle(window);
    set_field(window, Role::TextInput, "Name of event", "step");
    set_field(window, Role::SpinButton, "At", "0.25");

    assert!(!saved.exists());
    window.key_press_modifiers(Modifiers::COMMAND, Key::S);
    settle(window);
    assert!(!window.state().workspace.project.is_dirty());

    // What `sinew run hero.toml --script walk.toml` does.
    std::fs::write(&script, SCRIPT).unwrap();
    let character = sinew::load(&saved).unwrap();
    assert_eq!(**character.warnings(), []);
    let script = Script::load(&script, &character).unwrap();
    let (mut runner, mut steps) =
        (Runner::new(&character, &script, 60.0, None).unwrap(), Vec::new());
    while runner.tick().unwrap() {
        let events = runner.step().events().iter().filter(|event| event.name() == "step");
        steps.extend(events.map(|_| runner.ticks()));
    }
    // The walk starts after tick 91, and loops every 60.
    assert_eq!((steps, runner.unreached_expectations()), (vec![106, 166], 0));
}
