//! `demo`, `run` and `bench`.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Project, assert_close};

#[test]
fn the_demo_writes_a_gif_and_needs_no_files() {
    let project = Project::new();
    project.write("mannequin.toml", "not read");
    let ran = project.ok("demo --size 32");
    assert_eq!((&ran.out[..], &ran.err[..]), ("", "wrote demo.gif\n"));
    assert!(project.gif_length("demo.gif") > 1000);
}

#[test]
fn the_enemies_demo_is_a_picture_and_never_a_glb() {
    let project = Project::new();
    project.ok("demo enemies --size 64x32 --sheet-frames 2 --out enemies.png");
    assert!(project.read("enemies.png").starts_with(b"\x89PNG"));
    project.refuses("demo enemies --out enemies.glb", 2, &["one character", ".gif"]);
}

#[test]
fn the_demo_idles_walks_runs_jumps_and_waves_while_it_walks() {
    let trace = Project::new().json_lines("run mannequin.toml --script demo.toml --trace -");
    let plays = |clips: &[(usize, &str)]| {
        let is_full =
            |weight: &serde_json::Value| weight.as_f64().is_some_and(|weight| weight > 0.95);
        trace.iter().any(|line| {
            clips.iter().all(|&(layer, clip)| is_full(&line["layers"][layer]["clips"][clip]))
        })
    };
    assert!(["idle", "run", "jump", "leap"].iter().all(|clip| plays(&[(0, clip)])));
    assert!(plays(&[(0, "walk"), (1, "Wave")]));
    assert!(trace.last().unwrap()["root"]["position"][2].as_f64().unwrap() > 10.0);
}

#[test]
fn a_run_in_place_hands_over_its_root_motion_and_stays_put() {
    let run = "run mannequin.toml --script demo.toml --seconds 3 --trace -";
    let [moved, still] =
        ["", " --in-place"].map(|flag| Project::new().json_lines(&format!("{run}{flag}")));
    let handed = still.iter().map(|line| line["root_motion"]["translation"][2].as_f64().unwrap());
    assert_close(&json!(handed.sum::<f64>()), &moved[179]["root"]["position"][2], 1e-3);
    assert!(moved[179]["root"]["position"][2].as_f64().unwrap() > 1.0);
    assert_eq!(still[179]["root"]["position"], json!([0.0, 0.0, 0.0]));
}

#[test]
fn pictures_play_in_real_time_whatever_the_tick_rate() {
    let project = Project::new();
    for fps in [7, 144] {
        project.ok(&format!("run mannequin.toml --seconds 1 --fps {fps} --size 32 --out idle.gif"));
        assert_eq!(project.gif_length("idle.gif"), 100);
    }
}

#[test]
fn a_baked_run_poses_as_its_trace_says_with_root_motion() {
    let project = Project::new();
    project.ok("run mannequin.toml --script demo.toml --seconds 3 --fps 20 --nodes --trace t.jsonl --out run.glb");
    let trace = project.text("t.jsonl");
    let line: serde_json::Value = serde_json::from_str(trace.lines().nth(49).unwrap()).unwrap();
    assert_eq!((trace.lines().count(), &line["time"]), (60, &json!(2.5)));
    assert!(line["nodes"]["Hips"][2].as_f64().unwrap() > 1.0);
    assert_close(
        &project.json("pose run.glb --clip 0 --time 2.5 --json")["nodes"],
        &line["nodes"],
        1e-3,
    );
}

#[test]
fn a_failed_expectation_fails_the_run_and_leaves_files_as_they_were() {
    let project = Project::new();
    project.write("test.toml", "steps = [{ at = 1, expect = { state = 'Jump' } }]");
    project.write("t.jsonl", "old");
    let line = "run mannequin.toml --script test.toml --trace t.jsonl --out run.gif";
    project.refuses(line, 1, &["test.toml:1:39", "is in `Move`, not `Jump`"]);
    assert_eq!((project.text("t.jsonl"), project.new_files()), ("old".into(), 2));
    assert!(
        project.ok(&format!("{line} --seconds 0.5 --size 32")).err.contains("before 1 expectation")
    );
}

#[test]
fn why_not_names_the_condition_that_failed() {
    let project = Project::new();
    let line = "run mannequin.toml --script demo.toml --why-not";
    let at_tick = project.ok(&format!("{line} Move->Jump@315")).out;
    assert!(at_tick.contains("tick 315") && at_tick.contains("speed"), "{at_tick}");
    let whole_run = project.ok(&format!("{line} Move->Jump")).out;
    assert!(whole_run.contains("fired") && whole_run.lines().count() < 20, "{whole_run}");
    project.refuses(&format!("{line} Move->Jmup"), 1, &["did you mean `Jump`"]);
    project.refuses(&format!("{line} Jump->Leap"), 1, &["no transition"]);
    project.refuses(&format!("{line} Move"), 2, &["FROM->TO"]);
}

#[test]
fn a_trigger_left_set_is_warned_of_once() {
    let project = Project::new();
    project.write(
        "twice.toml",
        "steps = [{ at = 0, trigger = 'wave' }, { at = 0.4, trigger = 'wave' }]",
    );
    let warnings = project.ok("run mannequin.toml --script twice.toml").err;
    assert_eq!(warnings.matches("trigger `wave`").count(), 1, "{warnings}");
    assert_eq!(project.ok("run mannequin.toml --script demo.toml").err, "");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = Project::new();
    let mut command = project.command("run mannequin.toml --seconds 600 --nodes --trace -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn bench_reports_what_it_ran() {
    let project = Project::new();
    for (arguments, threads) in [("", 1), ("mannequin.toml --script demo.toml --threads 2", 2)] {
        let result =
            project.json(&format!("bench {arguments} --characters 9 --seconds 0.01 --json"));
        assert_close(&result, &json!({ "characters": 9, "threads": threads, "joints": 67 }), 0.0);
        assert!(result["ns_per_character"].as_f64().unwrap() > 0.0);
    }
}
