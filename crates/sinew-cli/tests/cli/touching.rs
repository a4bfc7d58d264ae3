//! Scripts that set IK goals, place feet and match targets.

use serde_json::{Value, json};

use crate::support::{Project, assert_close};

const RUN: &str = "run mannequin.toml --script test.toml";

fn with_script(text: &str) -> Project {
    let project = Project::new();
    project.write("test.toml", text);
    project
}

fn trace(text: &str) -> Vec<Value> {
    with_script(text).json_lines(&format!("{RUN} --fps 20 --seconds 3.2 --trace - --nodes"))
}

#[test]
fn the_manuals_scripts_meet_their_expectations_on_a_cooked_controller_too() {
    for text in [
        include_str!("../../../sinew/assets/reach.toml"),
        include_str!("../../../sinew/assets/ledge.toml"),
    ] {
        let project = with_script(text);
        project.ok(RUN);
        project.ok("cook mannequin.toml --out hero.sinew");
        project.ok("run hero.sinew --script test.toml");
    }
}

#[test]
fn a_goal_fades_in_moves_and_lets_go() {
    let [plain, reaching] = [
        "",
        "{ at = 0, ik = { leftHand = { position = [0.3, 1.3, 0.3] }, over = 1 } },
        { at = 1, ik = { leftHand = { position = [0.1, 1.5, 0.3] }, over = 1 } },
        { at = 2, ik = { leftHand = {}, over = 1 } }",
    ]
    .map(|steps| trace(&format!("steps = [{steps}]")));
    let hand = |trace: &[Value], tick: usize| trace[tick - 1]["nodes"]["LeftHand"].clone();
    let half_way = |tick, to: [f64; 3]| {
        json!([0, 1, 2].map(|axis| (hand(&plain, tick)[axis].as_f64().unwrap() + to[axis]) / 2.0))
    };
    assert_close(&hand(&reaching, 10), &half_way(10, [0.3, 1.3, 0.3]), 1e-4);
    assert_close(&hand(&reaching, 30), &json!([0.2, 1.4, 0.3]), 1e-4);
    assert_close(&hand(&reaching, 50), &half_way(50, [0.1, 1.5, 0.3]), 1e-4);
    assert_eq!(hand(&reaching, 61), hand(&plain, 61));
}

#[test]
fn a_character_that_places_its_feet_follows_the_ground() {
    let stairs = trace(include_str!("../../../sinew/assets/stairs.toml"));
    assert_close(&stairs[63]["root"]["position"][1], &json!(1.2), 1e-5);
    let slope = trace(include_str!("../../../sinew/assets/slope.toml"));
    let gap = |line: &Value| {
        let [x, y] = [0, 1].map(|axis| line["nodes"]["LeftHeel"][axis].as_f64().unwrap());
        y - (0.7 - x) * 0.808 / 1.4
    };
    assert!(slope[30..55].iter().map(gap).fold(f64::MAX, f64::min).abs() < 0.005);
}

#[test]
fn a_match_is_interrupted_or_completed() {
    for (key, place) in [("interrupt_match", [0, 0, 0]), ("complete_match", [1, 2, 3])] {
        let target = "match = { part = 'root', position = [1, 2, 3], window = [0.5, 0.9] }";
        let trace =
            trace(&format!("steps = [{{ at = 0, {target} }}, {{ at = 0.5, {key} = true }}]"));
        assert_close(&trace[9]["root"]["position"], &json!([0, 0, 0]), 1e-5);
        assert_close(&trace[10]["root"]["position"], &json!(place), 1e-5);
        assert_close(&trace[trace.len() - 1]["root"]["position"], &json!(place), 1e-5);
    }
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    let target = "match = { part = 'root', position = [0, 0, 1], window = [0, 1] }";
    for (step, words) in [
        ("ik = { leftHnd = {} }", "`leftHand`"),
        ("ik = { over = 1 }", "changes no goal"),
        ("ik = { leftHand = { position = [nan, 0, 0] } }", "finite"),
        ("ik = { leftHand = { hint = [0, 0, 0] } }", "it needs `position`"),
        ("ik = { look = { position = [0, 0, 0], clamp = 2 } }", "from 0 to 1"),
        ("layer = 'Arm', ik = { look = {} }", "`ik_pass = true`"),
        ("match = { part = 'leftfot', position = [0, 0, 1], window = [0, 1] }", "`leftFoot`"),
        ("match = { part = 'root', window = [0, 1] }", "no target"),
        (
            "match = { part = 'root', position = [0, 0, 1], window = [1, 0] }",
            "a start and then an end",
        ),
        (&format!("play = 'Jump', {target}"), "a later step"),
        ("interrupt_match = true, complete_match = true", "without `interrupt_match`"),
        (&format!("{target} }}, {{ at = 0.1, {target}"), "at 0.1 s, a target is being matched"),
        ("expect = { joints = { Head = [0, 0, 0] } }", "`Head` is at"),
        ("expect = { joints = { Hed = [0, 0, 0] } }", "`Head`"),
    ] {
        let ran = with_script(&format!("steps = [\n{{ at = 0, {step} }},\n]")).run(RUN);
        assert!(
            ran.status == Some(1) && ran.err.contains(words) && ran.err.contains("test.toml:2"),
            "{}",
            ran.err
        );
    }
    for (block, words) in [
        ("x = [1, 0], z = [0, 1], height = 1", "a lower and a higher"),
        ("x = [0, 1], z = [0, 1], height = 1, stairs = 3", "`rises`"),
        ("x = [0, 1], z = [0, 1], height = 1, stairs = 3000, rises = '+x'", "over 1000"),
    ] {
        with_script(&format!("steps = []\nground = [{{ {block} }}]")).refuses(RUN, 1, &[words]);
    }
}
