//! `inspect`, `pose` and `play`.

use serde_json::json;

use crate::support::{Project, assert_close};

/// A stick whose base slides from 0 to 10 along X, in 1 s.
const STICK: &str = "HIERARCHY
ROOT Base
{
  OFFSET 0 0 0
  CHANNELS 3 Xposition Yposition Zposition
  JOINT Tip
  {
    OFFSET 0 100 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 10 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 1
0 0 0 0 0 0
10 0 0 0 0 0
";

#[test]
fn inspect_describes_models_controllers_and_scripts() {
    let project = Project::new();
    let model = project.json("inspect mannequin.glb --json");
    assert_eq!([&model["kind"], &model["humanoid"]["leftUpperArm"]], ["model", "LeftUpperArm"]);
    assert!(
        model["clips"].as_array().unwrap().contains(&json!({ "name": "Walk", "duration": 1.0 }))
    );
    assert_eq!((&model["warnings"], model.get("layers")), (&json!([]), None));

    let controller = project.json("inspect mannequin.toml --json");
    assert_eq!(controller["layers"][0], json!({ "name": "Base", "states": 3, "transitions": 4 }));
    assert_eq!(controller["parameters"], json!(["speed", "jump", "wave"]));
    assert_eq!(project.json("inspect demo.toml --json")["kind"], "script");

    project.write("stick.bvh", STICK);
    assert_eq!(project.json("inspect stick.bvh --json").get("humanoid"), Some(&json!(null)));
    assert!(project.ok("inspect stick.bvh --nodes").out.contains("\n  Base\n    Tip\n"));
}

#[test]
fn a_glb_of_a_vrm_says_what_it_leaves_out() {
    let project = Project::new();
    let vrm = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "Hips" }],
        "extensions": { "VRMC_vrm": {
            "humanoid": { "humanBones": { "hips": { "node": 0 } } },
            "expressions": { "preset": { "happy": {} } },
        } },
    });
    project.write("doll.vrm", vrm.to_string());
    let said = project.ok("play doll.vrm --out doll.glb").err;
    assert!(said.contains("humanoid bones is left out") && said.contains("`happy`"), "{said}");
    assert!(!project.ok("play mannequin.glb --out plain.glb").err.contains("left out"));
}

#[test]
fn inspect_says_how_a_model_stands_and_what_to_change() {
    let project = Project::new();
    let rest = &project.json("inspect mannequin.glb --json")["rest"];
    assert_close(rest, &json!({ "up": [0, 1, 0], "forward": [0, 0, 1], "influences": 4 }), 0.0);
    assert_close(&rest["bounds"][1], &json!(0), 0.01);
    assert_close(&rest["bounds"][4], &json!(1.8), 0.05);

    let says = |flags: &str, words: &str| {
        project.ok(&format!("inspect mannequin.glb {flags}")).out.contains(words)
    };
    assert!(!says("", "; "));
    assert!(says("--scale 100", "`scale`"));
    for turned in ["--up-axis x", "--up-axis z"] {
        assert!(says(turned, "`up_axis`") && says(turned, "lowest point  0.000 m\n"));
    }
}

#[test]
fn inspect_says_why_a_rig_is_no_humanoid_and_shows_a_controllers_corrections() {
    let project = Project::new();
    project.write("stick.bvh", STICK);
    let said = project.ok("inspect stick.bvh").out;
    assert!(said.ends_with("Not a humanoid\n  no joint was found for `leftUpperLeg`\n"), "{said}");

    let corrections = "\n[avatars.'mannequin.glb'.bones]\nleftToes = ''";
    project.write("fixed.toml", project.text("mannequin.toml") + corrections);
    let bones = &project.json("inspect fixed.toml --json")["humanoid"];
    assert!(bones.get("leftToes").is_none() && bones.get("rightToes").is_some());
}

#[test]
fn inspect_gives_the_speeds_that_a_tree_measured() {
    let project = Project::new();
    project.ok("init mannequin.glb --out hero.toml");
    let said = project.ok("inspect hero.toml").out;
    assert!(said.contains("walk at 1.40, run at 4.00"), "{said}");
}

#[test]
fn inspect_says_which_joints_a_clip_leaves_untouched() {
    let project = Project::new();
    for file in ["mannequin.glb", "mannequin.toml"] {
        let untouched = &project.json(&format!("inspect {file} --json"))["untouched"];
        let joints = untouched["Wave"].as_array().unwrap();
        assert!(joints.contains(&json!("LeftUpperLeg")) && !joints.contains(&json!("Spine")));
    }
    assert!(project.ok("inspect mannequin.glb").out.contains(" joints: Root, Hips, "));
}

#[test]
fn pose_clamps_time_and_takes_import_settings() {
    let project = Project::new();
    project.write("stick.bvh", STICK);
    for (arguments, tip) in [
        ("--time 0.25", [2.5, 100.0, 0.0]),
        ("--time -3", [0.0, 100.0, 0.0]),
        ("--time 1e300", [10.0, 100.0, 0.0]),
        ("--time 0.5 --scale 0.01", [0.05, 1.0, 0.0]),
        ("--time 0 --range 0.5..1", [5.0, 100.0, 0.0]),
    ] {
        let posed = project.json(&format!("pose stick.bvh --clip 0 --json {arguments}"));
        assert_close(&posed["nodes"]["Tip"], &json!(tip), 1e-3);
    }
}

#[test]
fn pose_gives_morphs_and_bounds_and_retargets() {
    let project = Project::new();
    let waving = project.json("pose mannequin.glb --clip Wave --time 1 --json");
    assert!(waving["morphs"]["Face"][0].as_f64().unwrap() > 0.3);
    assert_close(&waving["skinned_bounds"][1], &json!(0), 0.01);

    let brute = project.json("pose mannequin.glb --clip Wave --time 1 --onto brute.glb --json");
    let height = |node: &str| brute["nodes"][node][1].as_f64().unwrap();
    assert!(height("hand_r") > height("upperarm_r") && height("hand_l") < height("upperarm_l"));
}

/// Stands in for `--onto`, as the manual says.
const ONE_CLIP: &str = r#"format = 1
model = "brute.glb"
clips.walk = { from = "mannequin.glb#Walk", rig = "humanoid" }
layers = [{ name = "Base", states.Walk.play = "walk" }]
"#;

#[test]
fn a_controller_of_one_clip_poses_as_onto_does_and_takes_corrections() {
    let project = Project::new();
    let nodes = |corrections: &str| {
        project.write("one.toml", format!("{ONE_CLIP}{corrections}"));
        let ticks = project.json_lines("run one.toml --seconds 0.5 --trace - --nodes");
        ticks.last().unwrap()["nodes"].clone()
    };
    let onto = project.json("pose mannequin.glb --clip Walk --time 0.5 --onto brute.glb --json");
    assert_close(&nodes(""), &onto["nodes"], 1e-3);
    assert_ne!(nodes("avatars.'brute.glb'.bones.leftShoulder = ''"), nodes(""));
}

#[test]
fn a_model_given_by_its_flag_is_told_where_its_bones_can_be_named() {
    let project = Project::new();
    project.write("one.toml", ONE_CLIP);
    project.write("stick.bvh", STICK);
    let remedy = ["the controller's `model`", "`[avatars.\"FILE\".bones]`"];
    project.refuses("run one.toml --model stick.bvh", 1, &remedy);
}

#[test]
fn play_writes_each_kind_of_file() {
    let project = Project::new();
    for out in ["walk.gif", "walk.APNG", "walk.png", "walk.glb"] {
        project.ok(&format!("play mannequin.glb --clip Walk --size 32 --out {out}"));
    }
    assert_eq!(project.gif_length("walk.gif"), 100);
    let is_animated = |name| project.read(name).windows(4).any(|chunk| chunk == b"acTL");
    assert!(is_animated("walk.APNG") && !is_animated("walk.png"));
    assert_eq!(
        project.json("inspect walk.glb --json")["clips"],
        json!([{ "name": "Walk", "duration": 1.0 }])
    );
    let [copy, original] = ["walk.glb", "mannequin.glb"]
        .map(|file| project.json(&format!("pose {file} --clip Walk --time 0.3 --json")));
    assert_close(&copy, &original, 1e-4);
}
