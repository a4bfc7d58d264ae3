//! Each warning beside the nearest controller that is sound, which must have none.

mod machines;
mod motions;

use sinew_pose::{Joint, Model, RawClip, Rig, Track, Transform, Vec3};

use crate::desc::ControllerDesc;
use crate::{Binder, Diagnostics};

/// A chain of three joints, and clips that are named as the sample controller expects.
fn model() -> Model {
    let joint =
        |(index, name): (usize, &str)| Joint::new(name, index.checked_sub(1), Transform::IDENTITY);
    let joints: Vec<Joint> = ["Root", "Spine", "Hand"].into_iter().enumerate().map(joint).collect();
    let clip = |name: &str, [start, end]: [f32; 2], reach: f32, joints: &[usize]| {
        let mut clip = RawClip::new(name, end);
        for &joint in joints {
            let keys = [(start, Vec3::Y), (end, Vec3::new(0.0, 1.0, reach))];
            clip.joint_mut(joint).translation = Some(Track::linear(keys));
        }
        clip
    };
    let mut model = Model::new(Rig::new(joints).unwrap());
    model.clips = vec![
        clip("Idle", [0.0, 3.0], 0.01, &[0, 1, 2]),
        clip("Walk", [0.0, 1.0], 1.4, &[0, 1, 2]),
        clip("Run", [0.0, 0.7], 2.8, &[0, 1, 2]),
        clip("Jump", [0.0, 1.0], 0.1, &[0, 1, 2]),
        clip("Wave", [0.0, 2.0], 0.1, &[1]),
        clip("Late", [5.0 / 24.0, 25.0 / 24.0], 0.1, &[1]),
        clip("Lean", [0.0, 1.0], 0.0, &[1]),
        clip("Twin", [0.0, 1.0], 0.1, &[1]),
        clip("Twin", [0.0, 2.0], 0.1, &[1]),
    ];
    model
}

fn check(text: &str) -> Diagnostics {
    let desc: ControllerDesc = toml::from_str(&format!("format = 1\n{text}")).unwrap();
    Binder::new(&model()).bind(&desc).map_or_else(|all| all, |bound| bound.warnings().clone())
}

/// Asserts each finding, as its code and its place.
#[track_caller]
fn assert_finds(text: &str, expected: &[&str]) {
    let all = check(text);
    let found: Vec<String> =
        all.iter().map(|one| format!("{} {}", one.code, one.location)).collect();
    assert_eq!(found, expected, "\n{all}");
}

const HERO: &str = r##"
root_motion = "Root"
parameters = { speed = 0.0, grounded = true, jump = "trigger", wave = "trigger" }
clips.idle = { from = "#Idle", loop = true }
clips.walk = { from = "#Walk", loop = true, events = [{ name = "step", at = 0.25 }] }
clips.run = { from = "#Run", loop = true }

[trees.locomotion]
blend = "1d"
by = "speed"
children = [{ play = "idle", at = 0 }, { play = "walk", at = 1.4 }, { play = "run", at = 4 }]

[[layers]]
name = "Base"
start = "Move"
states.Move = { play = "locomotion", transitions = [{ to = "Jump", when = "jump and grounded", fade = 0.1 }] }
states.Jump = { play = "Jump", transitions = [{ to = "Move", exit_time = 0.9, fade = 0.2 }] }

[[layers]]
name = "Arms"
mask = ["Spine"]
start = "Rest"
any_state = [{ to = "Wave", when = "wave", fade = 0.15 }]
states.Rest = {}
states.Wave = { play = "Wave", transitions = [{ to = "Rest", exit_time = 1.0, fade = 0.2 }] }
"##;

/// Asserts the findings in [`HERO`] with some text replaced.
#[track_caller]
fn assert_edit_finds(edits: &[(&str, &str)], expected: &[&str]) {
    let text = edits.iter().fold(HERO.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no `{old}` to replace");
        text.replacen(old, new, 1)
    });
    assert_finds(&text, expected);
}

#[test]
fn a_usual_controller_has_no_warning() {
    assert_finds(HERO, &[]);
}

#[test]
fn an_error_causes_no_warning_of_its_own() {
    let unknown = |at: &str| format!("unknown-name {at}");
    let jump = "layers[0].states.Move.transitions[0]";
    assert_edit_finds(&[("to = \"Jump\"", "to = \"Jmup\"")], &[&unknown(&format!("{jump}.to"))]);
    assert_edit_finds(&[("and grounded", "and groundd")], &[&unknown(&format!("{jump}.when"))]);
    assert_edit_finds(&[("jump and", "jump & ")], &[&format!("invalid-condition {jump}.when")]);
    assert_edit_finds(&[("#Walk", "#Wlak")], &[&unknown("clips.walk.from")]);
    assert_edit_finds(
        &[("play = \"run\"", "play = \"rnu\"")],
        &[&unknown("trees.locomotion.children[2].play")],
    );
    assert_edit_finds(&[("[\"Spine\"]", "[\"Spin\"]")], &[&unknown("layers[1].mask[0]")]);
    assert_edit_finds(
        &[("name = \"Arms\"", "name = \"Arms\"\nweight = nan")],
        &["invalid-value layers[1].weight"],
    );
}

#[test]
fn warnings_show_beside_errors() {
    assert_edit_finds(
        &[
            ("#Walk", "#Wlak"),
            ("speed = 0.0", "speed = 0.0, ammo = 3"),
            ("exit_time = 0.9", "exit_time = 0"),
        ],
        &[
            "unknown-name clips.walk.from",
            "unused-parameter parameters.ammo",
            "zero-exit-time layers[0].states.Jump.transitions[0].exit_time",
        ],
    );
}

#[test]
fn allow_silences_warnings_and_never_errors() {
    let extra = (
        "states.Rest = {}",
        "states.Rest = {}\nstates.A = { allow = [\"unreachable-state\"] }\nstates.B = {}",
    );
    assert_edit_finds(&[extra], &["unreachable-state layers[1].states.B"]);
    let everywhere =
        ("root_motion", "allow = [\"unreachable-state\", \"unknown-name\"]\nroot_motion");
    assert_edit_finds(&[extra, everywhere, ("#Run", "#Rnu")], &["unknown-name clips.run.from"]);
}

#[test]
fn thousands_of_states_are_all_checked() {
    use std::fmt::Write;
    let mut text = "parameters.n = 0\n[[layers]]\nname = \"Base\"\n".to_owned();
    for state in 0..5000 {
        let way = format!("{{ to = \"S{}\", when = \"n == {state}\" }}", (state + 1) % 5000);
        writeln!(text, "states.S{state}.transitions = [{way}, {way}]").unwrap();
    }
    let found = check(&text);
    assert_eq!(found.len(), 5000);
    assert!(found.iter().all(|one| one.code == "shadowed-transition"));
}
