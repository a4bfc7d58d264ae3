use super::{assert_edit_finds, assert_finds, check};

const TO_JUMP: &str = r#"{ to = "Jump", when = "jump and grounded", fade = 0.1 }"#;
const TO_MOVE: &str = r#"{ to = "Move", exit_time = 0.9, fade = 0.2 }"#;
const FIRST: &str = "layers[0].states.Move.transitions[0]";

/// Asserts the codes found for transitions out of one state, and from Any State.
#[track_caller]
fn assert_codes(any_state: &str, transitions: &str, expected: &[&str]) {
    let found = check(&format!(
        r#"allow = ["unused-parameter", "unreachable-state", "dead-end"]
        parameters = {{ x = 0.0, y = 0.0, n = 0, on = false, go = "trigger" }}
        [[layers]]
        name = "Base"
        any_state = [{any_state}]
        states = {{ A.transitions = [{transitions}], B = {{}} }}"#
    ));
    assert_eq!(found.iter().map(|one| one.code).collect::<Vec<_>>(), expected, "\n{found}");
}

fn to_b(conditions: &[&str]) -> String {
    conditions.iter().map(|when| format!("{{ to = \"B\", when = \"{when}\" }},")).collect()
}

#[test]
fn a_group_that_is_cut_off_is_reported_once_by_its_first_state() {
    let group = "states.Rest = {}\nstates.Down = {}\nstates.Fall.transitions = [{ to = \"Down\", exit_time = 1 }]";
    assert_edit_finds(&[("states.Rest = {}", group)], &["unreachable-state layers[1].states.Fall"]);
    let muted = ("fade = 0.1 }", "mute = true }");
    assert_edit_finds(&[muted], &["unreachable-state layers[0].states.Jump"]);
}

/// A layer in which nothing leaves `Idle`, and these other states.
fn beside_idle(states: &str) -> String {
    format!("[[layers]]\nname = \"Base\"\nstates.Idle = {{}}\n{states}")
}

#[test]
fn a_group_is_one_group_through_a_circle_or_an_entry() {
    let circle = r#"
        states.Down = {}
        states.Fall.transitions = [{ to = "Spin", exit_time = 1 }]
        states.Spin.transitions = [{ to = "Fall", exit_time = 1 }, { to = "Down", exit_time = 1 }]"#;
    let found = check(&beside_idle(circle));
    let cut_off = found.iter().filter(|one| one.code == "unreachable-state");
    let places: Vec<String> = cut_off.map(|one| one.location.to_string()).collect();
    assert_eq!(places, ["layers[0].states.Fall"]);
    let entry = r#"
        machines.Air.states.Up = {}
        machines.Ground.states.Crouch.transitions = [{ to = "Air", exit_time = 1 }]"#;
    assert_finds(
        &beside_idle(entry),
        &["unreachable-state layers[0].machines.Ground.states.Crouch"],
    );
}

#[test]
fn what_follows_from_a_state_that_the_game_plays_is_in_use() {
    let states = r#"
        entry = [{ to = "Sore" }]
        states.Sore.transitions = [{ to = "Fall", exit_time = 1 }]
        states.Fall = { allow = ["unreachable-state"], transitions = [{ to = "Exit", exit_time = 1 }] }"#;
    assert_finds(&beside_idle(states), &[]);
}

#[test]
fn an_offset_through_an_entry_can_skip_the_first_exit() {
    let layer = |offset: f32| {
        format!(
            r#"[[layers]]
            name = "Base"
            states.Idle.transitions = [{{ to = "Air", exit_time = 1, offset = {offset} }}]
            machines.Air.states.Up.transitions = [
                {{ to = "Idle", exit_time = 0.5 }}, {{ to = "Idle", exit_time = 0.8 }},
            ]"#
        )
    };
    assert_finds(
        &layer(0.0),
        &["shadowed-transition layers[0].machines.Air.states.Up.transitions[1]"],
    );
    assert_finds(&layer(0.6), &[]);
}

#[test]
fn entry_branches_count_only_once_something_passes_them() {
    let layer = |way_out: &str| {
        format!(
            r#"parameters.on = false
            [[layers]]
            name = "Base"
            entry = [{{ to = "Fight", when = "on" }}]
            states.Idle.transitions = [{{ to = "{way_out}", exit_time = 1 }}]
            machines.Fight.states.Slash.transitions = [{{ to = "Exit", exit_time = 1 }}]"#
        )
    };
    assert_finds(&layer("Exit"), &[]);
    assert_finds(
        &layer("Idle"),
        &[
            "unused-entry layers[0].entry",
            "unreachable-state layers[0].machines.Fight.states.Slash",
        ],
    );
}

#[test]
fn a_state_with_no_way_out_is_a_dead_end() {
    assert_edit_finds(&[(TO_MOVE, "")], &["dead-end layers[0].states.Jump"]);
    let rescue = ("start = \"Move\"", "any_state = [{ to = \"Move\", when = \"wave\" }]");
    assert_edit_finds(&[(TO_MOVE, ""), rescue], &[]);
}

#[test]
fn a_loop_after_an_intro_is_no_dead_end() {
    let intro = [
        (TO_JUMP, ""),
        ("start = \"Move\"", "start = \"Jump\""),
        ("grounded = true, jump = \"trigger\",", ""),
    ];
    assert_edit_finds(&intro, &[]);
}

#[test]
fn conditions_that_contradict_themselves_are_found() {
    for when in
        ["x > 2 and x < 1", "on and not on", "n > 1 and n < 2", "n == 1 and n == 2", "false"]
    {
        assert_codes("", &to_b(&[when]), &["impossible-condition"]);
    }
    for when in [
        "x > 1 and x < 2",
        "x >= 1 and x <= 1",
        "n > 1 and n < 3",
        "x > y and y > 9",
        "x > 2 or x < 1",
    ] {
        assert_codes("", &to_b(&[when]), &[]);
    }
}

#[test]
fn a_wider_condition_shadows_a_narrower_one_after_it() {
    let shadowed: [&[&str]; 5] = [
        &["x > 1", "x > 3"],
        &["go", "go and on"],
        &["true", "on"],
        &["x > y", "x > y"],
        &["x > 1", "x <= 1", "go and x > 0"],
    ];
    shadowed.iter().for_each(|list| assert_codes("", &to_b(list), &["shadowed-transition"]));
    let sound: [&[&str]; 3] =
        [&["x > 3", "x > 1"], &["go and on", "go"], &["x > 1", "x < 1", "x >= 1"]];
    sound.iter().for_each(|list| assert_codes("", &to_b(list), &[]));
}

#[test]
fn shadowing_allows_for_timing_interruption_and_any_state() {
    let after = |earlier: &str| format!("{{ to = \"B\", {earlier} }}, {}", to_b(&["on"]));
    assert_codes("", &after("when = \"on\", exit_time = 1"), &[]);
    assert_codes(
        "",
        &after("when = \"on\", fade = 1, interrupted_by = \"source\", ordered = false"),
        &[],
    );
    assert_codes(&to_b(&["go"]), &to_b(&["go"]), &["shadowed-transition"]);
    assert_codes(r#"{ to = "A", when = "go", to_self = false }"#, &to_b(&["go"]), &[]);
    assert_codes(
        "",
        r#"{ to = "B", exit_time = 0.5 }, { to = "A", exit_time = 0.8 }"#,
        &["shadowed-transition"],
    );
}

#[test]
fn a_branch_after_one_that_always_holds_is_shadowed() {
    let machine = r#"
        machines.Air.entry = [{ to = "Up" }, { to = "Up", when = "grounded" }]
        machines.Air.states.Up.transitions = [{ to = "Jump", exit_time = 1 }]"#;
    assert_edit_finds(
        &[("start = \"Move\"", machine), ("to = \"Jump\", when", "to = \"Air\", when")],
        &["shadowed-transition layers[0].machines.Air.entry[1]"],
    );
}

#[test]
fn any_state_on_a_held_condition_restarts_for_ever() {
    assert_codes(&to_b(&["on"]), "", &["endless-restart"]);
    assert_codes(&to_b(&["go or x > 1"]), "", &["endless-restart"]);
    assert_codes(&to_b(&["go and on"]), "", &[]);
    assert_codes(r#"{ to = "B", when = "on", to_self = false }"#, "", &[]);
}

#[test]
fn solo_and_keys_out_of_place_are_reported() {
    assert_edit_finds(
        &[("fade = 0.1", "solo = true")],
        &[&format!("solo-transition {FIRST}.solo")],
    );
    for (key, text) in [
        ("to_self", "to_self = false"),
        ("inertial", "inertial = true"),
        ("offset", "offset = 0.5, sync = true"),
        ("interrupted_by", "interrupted_by = \"source\""),
        ("ordered", "fade = 0.1, ordered = false"),
    ] {
        assert_edit_finds(&[("fade = 0.1", text)], &[&format!("no-effect {FIRST}.{key}")]);
    }
    assert_edit_finds(&[("start = \"Move\"", "weight = 0")], &["no-effect layers[0].weight"]);
    let offset = ("play = \"Jump\"", "play = \"Jump\", cycle_offset = 0.5");
    assert_edit_finds(&[offset], &["no-effect layers[0].states.Jump.cycle_offset"]);
}

#[test]
fn an_exit_time_makes_input_wait() {
    let timed = ("fade = 0.1", "exit_time = 0.75");
    assert_edit_finds(&[timed], &[&format!("exit-time-on-input {FIRST}.exit_time")]);
    assert_edit_finds(
        &[timed, ("jump = \"trigger\"", "jump = { type = \"trigger\", expires = 1 }")],
        &[],
    );
    assert_codes("", r#"{ to = "B", when = "on", exit_time = 1 }"#, &[]);
    assert_codes("", r#"{ to = "B", when = "on", exit_time = 3.5 }"#, &["late-exit-time"]);
    assert_codes("", r#"{ to = "B", exit_time = 3.5 }"#, &[]);
    assert_codes("", r#"{ to = "B", exit_time = 0 }"#, &["zero-exit-time"]);
    let combo = format!("{{ to = \"Jump\", when = \"jump\", exit_time = 0.6 }}, {TO_MOVE}");
    assert_edit_finds(&[(TO_MOVE, &combo)], &[]);
}

#[test]
fn an_exit_time_inside_the_fade_in_is_missed() {
    let missed = "exit-inside-fade layers[0].states.Jump.transitions[0].exit_time";
    assert_edit_finds(&[("fade = 0.1", "fade = 0.95")], &[missed]);
    assert_edit_finds(&[("fade = 0.1", "fade = 0.25, offset = 0.7")], &[missed]);
    assert_edit_finds(&[("fade = 0.1", "fade = 0.85")], &[]);
    assert_edit_finds(&[("fade = 0.1", "fade = 0.95, interrupted_by = \"destination\"")], &[]);
    assert_edit_finds(&[("fade = 0.1", "fade = 0.95, inertial = true")], &[]);
}

#[test]
fn a_direct_tree_can_outlast_any_fade_unless_it_is_normalized() {
    let tree = |normalize: bool| {
        let children = r#"[{ play = "Jump", by = "speed" }]"#;
        format!(
            "trees.sum = {{ blend = \"direct\", normalize = {normalize}, children = {children} }}\nclips.run"
        )
    };
    let (fade, play) = (("fade = 0.1", "fade = 0.95"), ("play = \"Jump\"", "play = \"sum\""));
    assert_edit_finds(&[fade, play, ("clips.run", &tree(false))], &[]);
    assert_edit_finds(
        &[fade, play, ("clips.run", &tree(true))],
        &["exit-inside-fade layers[0].states.Jump.transitions[0].exit_time"],
    );
}

#[test]
fn an_event_after_the_fade_out_is_cut_off() {
    let landing = (
        "clips.run",
        "clips.Jump = { from = \"#Jump\", events = [{ name = \"land\", at = 0.8 }] }\nclips.run",
    );
    assert_edit_finds(&[landing, ("exit_time = 0.9", "exit_time = 0.65")], &[]);
    assert_edit_finds(
        &[landing, ("exit_time = 0.9", "exit_time = 0.55")],
        &["event-cut-off layers[0].states.Jump.transitions[0].exit_time"],
    );
}

#[test]
fn a_required_window_must_be_in_the_sources_clips() {
    let (required, window) = (
        ("fade = 0.1", "window = \"planted\""),
        "windows = [{ name = \"planted\", from = 0, to = 0.5 }], events",
    );
    assert_edit_finds(&[required], &[&format!("missing-window {FIRST}.window")]);
    assert_edit_finds(&[required, ("events", window)], &[]);
    let in_another_layer = [("fade = 0.15", "window = \"planted\""), ("events", window)];
    assert_edit_finds(&in_another_layer, &["missing-window layers[1].any_state[0].window"]);
}

#[test]
fn names_that_pass_for_one_another_are_reported() {
    let names = |parameters: &str, states: &str| {
        format!(
            "allow = [\"unused-parameter\", \"unreachable-state\"]\nparameters = {{ {parameters} }}\n\
             [[layers]]\nname = \"Base\"\n{states}"
        )
    };
    assert_finds(&names("plumless = 0, buckeroo = 0", ""), &["hash-collision parameters.buckeroo"]);
    assert_finds(&names("speed = 0, Speed = 0", ""), &["confusable-name parameters.Speed"]);
    assert_finds(&names("", "states.Exit = {}"), &["confusable-name layers[0].states.Exit"]);
    assert_finds(
        &names("", "states.A.play = \"Twin\""),
        &["confusable-name layers[0].states.A.play"],
    );
    assert_finds(
        &names("", "states.\"A.B\" = {}\nmachines.A.states.B = {}"),
        &["hash-collision layers[0].machines.A.states.B"],
    );
    assert_finds(
        &names("", "machines.Bow.states.Attack = {}\nmachines.Axe.states.Attack = {}"),
        &[],
    );
}
