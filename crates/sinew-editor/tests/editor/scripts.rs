//! Scripts, which play here as they do in `sinew run`.

use std::fs;
use std::path::{Path, PathBuf};

use egui_kittest::kittest::Queryable;
use sinew::animator::ParameterValue;
use sinew::assets::script::{Runner, Script};
use sinew::ik::{Goal, Limb};
use sinew::outfit::Outfit;
use sinew::{Affine, Character, Pose, Problem, Step, Transform, Vec3};
use sinew_editor::run::{Input, Scripted};
use sinew_editor::{Edit, Editor, Project, Run};

use crate::document::at;
use crate::hands::{click, drop_file};
use crate::support::{Window, folder, settle, window};

/// Every key that Sinew's own scripts lack, and a path as it is written on Windows.
const REST: &str = r#"
slots = ["weapon"]
import."gear.glb".scale = 1.0
steps = [
  { at = 0.2, cross_fade = "Jump", fade = 0.15, offset = 0.1 },
  { at = 0.4, match = { part = "root", position = [0.5, 0, 1], window = [0.3, 0.9] } },
  { at = 0.6, complete_match = true, attach.weapon = { from = ".\gear.glb#Sword", joint = "Head" } },
  { at = 0.7, play = "Wave", layer = "Arm", weight = 0.5, hide = ["weapon"] },
  { at = 0.9, show = ["weapon"], expect = { layer = "Arm", state = "Wave", next = "" } },
]
"#;

const FAILING: &str = r#"steps = [
  { at = 0.5, set = { speed = 1.4 } },
  { at = 1.0, expect = { state = "Jump" } },
  { at = 1.5, expect = { parameters = { speed = 9 } } },
]"#;

fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../sinew/assets/{name}.toml"))
}

fn scripted(path: &Path, character: &Character) -> Run {
    let mut run = Run::new(character);
    run.play_script(Scripted::load(path, character).unwrap());
    run
}

/// All that shows of a tick.
#[derive(Debug, PartialEq)]
struct Sight {
    root: Transform,
    joints: Vec<Affine>,
    events: Vec<String>,
    worn: Vec<String>,
}

fn sight(root: Transform, pose: &Pose, step: &Step, outfit: Option<&Outfit>) -> Sight {
    let worn = outfit.iter().flat_map(|outfit| outfit.shown());
    Sight {
        root,
        joints: pose.model_matrices(),
        events: step.events().iter().map(|event| event.name().to_owned()).collect(),
        worn: worn.map(|(slot, piece)| format!("{slot} {}", piece.name())).collect(),
    }
}

/// Compares each recorded tick with the runner's, going forwards and then back.
fn assert_agrees(run: &mut Run, path: &Path, seconds: Option<f64>) {
    let character = run.character().clone();
    let script = Script::load(path, &character).unwrap();
    let mut runner = Runner::new(&character, &script, Run::FPS, seconds).unwrap();
    assert_eq!(run.ticks(), 0..=runner.total_ticks());
    let (mut pose, mut sights) = (Pose::new(character.rig()), Vec::new());
    while runner.tick().unwrap() {
        runner.evaluate(&mut pose);
        sights.push((runner.ticks(), sight(runner.root(), &pose, runner.step(), runner.outfit())));
    }
    // The editor shows a weight or a goal at once, where the runner shows it in the next tick.
    let steps = Scripted::load(path, &character).unwrap();
    sights.retain(|(tick, _)| steps.steps().iter().all(|(own, _)| own != tick));
    assert!(sights.len() > 100);
    for (tick, expected) in sights.iter().chain(sights.iter().rev().step_by(7)) {
        run.seek(*tick);
        let found = sight(run.root(), run.pose(), run.step(), run.outfit());
        assert!(found == *expected, "{} differs in tick {tick}", path.display());
    }
    assert_eq!(run.scripted().unwrap().faults().count(), 0);
}

#[test]
fn every_kind_of_step_plays_to_the_bit_as_the_runner_plays_it() {
    let (hero, folder) = (sinew::builtin::character(), folder());
    let rest = folder.path().join("rest.toml");
    fs::write(&rest, format!("\u{feff}{}", REST.replace('\n', "\r\n"))).unwrap();
    let examples = ["demo", "ledge", "outfits", "reach", "stairs", "downstairs"].map(example);
    for path in examples.iter().chain([&rest]) {
        assert_agrees(&mut scripted(path, &hero), path, None);
    }
}

#[test]
fn an_input_takes_over_from_a_script_and_both_are_saved() {
    let (hero, folder) = (sinew::builtin::character(), folder());
    let (rest, saved) = (folder.path().join("rest.toml"), folder.path().join("saved.toml"));
    fs::write(&rest, REST).unwrap();
    let goal = Goal::at(Vec3::new(-0.3, 1.0, 0.4));
    for (path, tick, kept) in [
        (example("reach"), 20, 1),
        (example("stairs"), 90, 1),
        (example("outfits"), 100, 3),
        (rest.clone(), 30, 2),
        (rest, 45, 4),
    ] {
        let mut run = scripted(&path, &hero);
        run.seek(tick);
        run.give(Input::Reach { layer: "Base".into(), limb: Limb::RightHand, goal }).unwrap();
        let value = ParameterValue::Float(0.7);
        run.give(Input::Set { parameter: "speed".into(), value }).unwrap();
        run.advance(180 - tick);
        run.follow(&hero);
        assert_eq!(run.scripted().unwrap().steps().len(), kept);
        fs::write(&saved, run.script(true)).unwrap();
        assert_agrees(&mut run, &saved, Some(3.0));
    }
}

#[test]
fn a_script_longer_than_the_recording_plays_on_and_pauses_at_its_end() {
    let (hero, folder) = (sinew::builtin::character(), folder());
    let path = folder.path().join("long.toml");
    let late = "{ at = 125, expect.parameters.speed = 1 }, { at = 126, expect.state = 'Jump' }";
    fs::write(&path, format!("steps = [{{ at = 0, set.speed = 1 }}, {late}]")).unwrap();
    let mut run = scripted(&path, &hero);
    run.seek(u64::MAX);
    (0..100).for_each(|_| run.update(0.23));
    run.follow(&hero);
    let failed: Vec<_> = run.scripted().unwrap().faults().map(|(tick, _)| tick).collect();
    assert_eq!((run.tick(), run.is_playing(), failed), (128 * 60, false, vec![Some(126 * 60)]));
}

fn run(window: &Window) -> &Run {
    window.state().workspace.run.as_ref().unwrap()
}

fn failures(window: &Window) -> Vec<Problem> {
    run(window).scripted().unwrap().faults().map(|(_, problem)| problem.clone()).collect()
}

#[test]
fn failures_are_the_runners_and_lead_to_their_ticks_and_follow_edits() {
    let (mut window, folder) = (window(Project::builtin()), folder());
    let path = folder.path().join("test.toml");
    fs::write(&path, FAILING).unwrap();
    drop_file(&mut window, path.clone());
    let hero = run(&window).character().clone();
    let script = Script::load(&path, &hero).unwrap();
    let mut runner = Runner::new(&hero, &script, Run::FPS, None).unwrap();
    let report = std::iter::repeat_with(|| runner.tick()).take(200).find_map(Result::err).unwrap();
    assert_eq!(failures(&window)[..1], report[..]);
    window.get_by_label("test.toml fails at 1 s, `Base` is in `Move`, not `Jump`");
    click(&mut window, "Problems (2)");
    let second = failures(&window).remove(1).message;
    click(&mut window, &second);
    assert_eq!((run(&window).tick(), run(&window).is_playing()), (90, false));

    let edit = |window: &mut Window, edit| {
        window.state_mut().workspace.edit(edit);
        settle(window);
    };
    edit(&mut window, Edit::set(at("layers.0.start"), "Jump"));
    assert_eq!(failures(&window).iter().map(|own| own.line).collect::<Vec<_>>(), [Some(4)]);
    edit(&mut window, Edit::Rename { at: at("parameters.speed"), name: "pace".into() });
    window.get_by_label_contains("test.toml cannot play");
}

#[test]
fn a_dropped_script_asks_before_it_replaces_inputs() {
    let (mut window, folder) = (window(Project::builtin()), folder());
    let (wrong, demo) = (folder.path().join("wrong.toml"), folder.path().join("demo.toml"));
    click(&mut window, "Fire jump");
    fs::write(&wrong, "steps = [{ at = 1, trigger = 'jumpp' }]").unwrap();
    drop_file(&mut window, wrong);
    window.get_by_label_contains("no parameter named `jumpp`");
    click(&mut window, "Close");
    for (answer, is_kept) in [("Cancel", true), ("Replace", false)] {
        drop_file(&mut window, demo.clone());
        click(&mut window, answer);
        let run = run(&window);
        assert_eq!((run.has_inputs(), run.scripted().is_none()), (is_kept, is_kept));
    }
    window.get_by_label("Nothing in demo.toml has failed");
}

#[test]
fn a_script_is_given_beside_its_controller_and_alone_says_so() {
    let folder = folder();
    let (hero, demo) = (folder.path().join("mannequin.toml"), folder.path().join("demo.toml"));
    let mut window = window(Project::open(&demo));
    window.get_by_label_contains("open its controller and drop this on the window");

    *window.state_mut() = Editor::new(Project::open(&hero), None).with_script(Some(demo.clone()));
    settle(&mut window);
    assert_eq!(run(&window).scripted().unwrap().name(), "demo.toml");

    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_sinew-editor"));
    let output = program.args([hero, demo]).env_remove("DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("give a script with --script"));
}
