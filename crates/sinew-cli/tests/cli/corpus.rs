//! Real characters, from the folder that `SINEW_CORPUS` names.

use std::path::Path;

use serde_json::Value;

use crate::support::{Project, assert_close};

/// Copies a file of the corpus into the project, and gives its name there.
fn fetch<'a>(project: &Project, path: &'a str) -> &'a str {
    let corpus = std::env::var_os("SINEW_CORPUS").expect("SINEW_CORPUS names the corpus");
    let name = path.rsplit('/').next().unwrap();
    project.write(name, std::fs::read(Path::new(&corpus).join(path)).unwrap());
    name
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn poses_match_the_reference_answers() {
    for path in [
        "gltf/kaykit/Knight.glb",
        "gltf/mixamo/Soldier.glb",
        "gltf/khronos/Fox.glb",
        "gltf/khronos/CesiumMan.glb",
        "gltf/khronos/AnimatedMorphCube.glb",
        "gltf/khronos/InterpolationTest.glb",
        "bvh/cmu/02_01.bvh",
    ] {
        let project = Project::new();
        let name = fetch(&project, path);
        let answers = project.read(fetch(&project, &format!("{path}.expected.json")));
        let answers: Value = serde_json::from_slice(&answers).unwrap();
        let length = 2e-4 * answers["extent"].as_f64().unwrap();
        for clip in answers["clips"].as_array().unwrap() {
            for sample in clip["samples"].as_array().unwrap() {
                let (index, time) = (&clip["index"], &sample["time"]);
                let posed =
                    project.json(&format!("pose {name} --clip {index} --time {time} --json"));
                for (key, expected) in
                    sample.as_object().unwrap().iter().filter(|(key, _)| *key != "time")
                {
                    assert_close(
                        &posed[key],
                        expected,
                        if key == "morphs" { 1e-3 } else { length },
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn init_finds_the_gaits_of_real_characters() {
    for (path, clips) in [
        ("gltf/kaykit/Knight.glb", &["Idle", "Walking_A", "Running_A", "Jump_Full_Short"][..]),
        ("gltf/mixamo/Soldier.glb", &["Idle", "Walk", "Run"]),
        (
            "gltf/mixamo/character-animations-pack.glb",
            &["Neutral Idle", "Walking", "Running Forward", "Forward Jump"],
        ),
        ("gltf/khronos/Fox.glb", &["Survey", "Walk", "Run"]),
        ("gltf/khronos/CesiumMan.glb", &["0"]),
    ] {
        let project = Project::new();
        let guesses = project.ok(&format!("init {} --out hero.toml", fetch(&project, path))).out;
        assert_eq!(
            guesses.lines().filter_map(|line| line.rsplit('#').next()).collect::<Vec<_>>(),
            clips
        );
        project.ok("check hero.toml --strict");
        project.ok("run hero.toml --seconds 1 --size 32 --out hero.gif");
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn starters_for_captured_motion_neither_sink_nor_veer() {
    let project = Project::new();
    let jumps = (1..6).map(|n| format!("{{ at = {}, trigger = 'jump' }}", 4 * n));
    let steps = jumps.collect::<Vec<_>>().join(", ");
    project.write("go.toml", format!("steps = [{{ at = 0, set = {{ speed = 1.4 }} }}, {steps}]"));
    let root = |models: &[&str], flags: &str| {
        let names: Vec<_> = models.iter().map(|path| fetch(&project, path)).collect();
        project.ok(&format!("init {} --out hero.toml", names.join(" ")));
        let trace = project.json_lines(&format!("run hero.toml --seconds 25 --trace - {flags}"));
        trace.last().unwrap()["root"].clone()
    };
    let jumper = root(&["gltf/mixamo/character-animations-pack.glb"], "--script go.toml");
    assert!(jumper["position"][1].as_f64().unwrap().abs() < 1e-3, "{jumper}");
    assert!(jumper["position"][2].as_f64().unwrap().abs() > 30.0, "{jumper}");
    let walker = root(&["gltf/modular/Farmer.glb", "bvh/cmu/02_01.bvh"], "");
    assert_close(&walker["rotation"], &serde_json::json!([0, 0, 0, 1]), 1e-3);
}
