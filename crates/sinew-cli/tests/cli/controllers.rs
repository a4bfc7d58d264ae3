//! `check`, `graph`, `init` and `schema`.

use serde_json::{Value, json};

use crate::support::Project;

#[test]
fn check_gives_the_same_findings_as_text_and_as_data() {
    let project = Project::new();
    let clean = project.json("check mannequin.toml --script demo.toml --strict --json");
    assert_eq!(clean, json!({ "ok": true, "errors": [], "warnings": [] }));

    project.write(
        "bad.toml",
        "format = 1\n[[layers]]\nname = 'Base'\nstart = 'B'\nstates.A = { sped = 1 }",
    );
    let (text, data) = (project.run("check bad.toml"), project.run("check bad.toml --json"));
    assert_eq!((text.status, &text.out[..]), (Some(1), "bad.toml: 2 errors, 0 warnings\n"));
    assert_eq!((data.status, &data.err[..]), (Some(1), ""));
    let error = &serde_json::from_str::<Value>(&data.out).unwrap()["errors"][1];
    assert_eq!(
        (&error["code"], &error["line"], &error["column"]),
        (&json!("unknown-key"), &json!(5), &json!(14))
    );
    assert!(
        text.err.contains("bad.toml:5:14") && text.err.contains(error["remedy"].as_str().unwrap())
    );
}

#[test]
fn warnings_fail_only_a_strict_check() {
    let project = Project::new();
    project.write("odd.toml", project.text("mannequin.toml") + "[import.'other.glb']\nscale = 2");
    assert!(project.ok("check odd.toml").err.contains("warning[unused-import]"));
    assert_eq!(project.run("check odd.toml --strict").status, Some(1));
}

#[test]
fn graph_draws_machines_and_keeps_names_as_text() {
    let project = Project::new();
    let controller = r#"
        format = 1
        parameters = { hit = "trigger", health = 1.0 }
        [[layers]]
        name = "Base"
        any_state = [{ to = "<b>&", when = "health < 0.1", to_self = false }]
        states.Idle.transitions = [{ to = "Combat", when = "hit" }]
        states."<b>&" = {}
        machines.Combat.states.Slash.transitions = [{ to = "Exit", exit_time = 0.9 }]
    "#;
    project.write("fight.toml", controller);
    project.ok("graph fight.toml --out fight.svg");
    let svg = project.text("fight.svg");
    for text in ["Combat", "Slash", "Exit", "&lt;b&gt;&amp;", "health &lt; 0.1", "exit 0.9"] {
        assert!(svg.contains(&format!(">{text}<")), "{text}");
    }
    assert_eq!(svg.matches("class=\"start\"").count(), 2);
    project.ok("graph fight.toml --out fight.png");
    assert!(project.read("fight.png").starts_with(b"\x89PNG"));
}

#[test]
fn init_writes_a_controller_that_checks_cleanly_and_moves() {
    let project = Project::new();
    project.write(
        "go.toml",
        "steps = [{ at = 0, set = { speed = 4 } }, { at = 1, trigger = 'jump' }]",
    );
    project.write("game/hero.toml", "# a day's work");
    project.ok("play mannequin.glb --clip Eat --out eater.glb");
    for models in ["mannequin.glb", "eater.glb mannequin.glb"] {
        let guesses = project.ok(&format!("init {models} --out game/hero.toml")).out;
        assert!(
            ["#Idle\n", "#Walk\n", "#Run\n", "#Jump\n"].iter().all(|clip| guesses.contains(clip))
        );
        project.ok("check game/hero.toml --strict");
        let trace = project.json_lines("run game/hero.toml --script go.toml --trace -");
        assert!(trace[59]["root"]["position"][2].as_f64().unwrap() > 2.0);
        assert_eq!(trace[90]["layers"][0]["state"], "Jump");
        assert!(!project.text("game/hero.toml.bak").contains("eater"));
    }
    assert!(
        project.text("game/hero.toml").starts_with("#:schema ./sinew-controller.schema.json\n")
    );
    assert_eq!(project.text("game/sinew-controller.schema.json"), project.ok("schema").out);
}

#[test]
fn init_copes_with_no_clips_and_with_clips_named_only_by_their_files() {
    let project = Project::new();
    let still = project.ok("init brute.glb --out still.toml --no-schema");
    assert!(still.err.contains("no clips were found"), "{}", still.err);
    project.ok("run still.toml");
    assert_eq!(project.new_files(), 1);

    project.ok("play mannequin.glb --clip Eat --out Walking.glb");
    assert_eq!(
        project.ok("init brute.glb Walking.glb --out b.toml").out,
        "walk  Walking.glb#Eat\n"
    );

    project.ok("play mannequin.glb --clip Attack --out punch.glb");
    let said = project.ok("init brute.glb Walking.glb punch.glb --out b.toml").err;
    assert!(said.contains("taken from punch.glb") && !said.contains("from Walking"), "{said}");
}

#[test]
fn a_starter_with_another_rigs_clips_moves_to_other_models() {
    let project = Project::new();
    project.write("go.toml", "steps = [{ at = 0, set = { speed = 4 } }]");
    project.ok("init brute.glb mannequin.glb --out hero.toml");
    let trace =
        project.json_lines("run hero.toml --model mannequin.glb --script go.toml --trace -");
    assert!(trace[59]["root"]["position"][2].as_f64().unwrap() > 2.0);
}

#[test]
fn a_lost_texture_matters_only_in_the_model() {
    let project = Project::new();
    let floats = |kind, offset| serde_json::json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 1, "type": kind });
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "Root" }],
        "buffers": [{ "byteLength": 16, "uri": "data:;base64,AACAPwAAAAAAAAAAAACAPw==" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 16 }],
        "accessors": [floats("SCALAR", 0), floats("VEC3", 4)],
        "animations": [{
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "lost.png" }],
    });
    project.write("clip.gltf", gltf.to_string());
    for (model, warns) in [("clip.gltf", true), ("mannequin.glb", false)] {
        let rest = "clips.c.from = 'clip.gltf'\nlayers = [{ name = 'Base', states.A.play = 'c' }]";
        project.write("a.toml", format!("format = 1\nmodel = '{model}'\n{rest}"));
        assert_eq!(project.ok("check a.toml").err.contains("lost.png"), warns, "{model}");
    }
}

#[test]
fn a_controller_given_as_a_model_is_sent_to_run() {
    let project = Project::new();
    project.write("Hero.TOML", "format = 1");
    for file in ["mannequin.toml", "Hero.TOML"] {
        project.refuses(&format!("pose {file}"), 1, &[file, "`sinew run`"]);
    }
}

#[test]
fn the_committed_schemas_are_current() {
    for format in ["controller", "script"] {
        let path = format!("{}/../../docs/schema/{format}.schema.json", env!("CARGO_MANIFEST_DIR"));
        let current = Project::new().ok(&format!("schema {format}")).out;
        let remedy = format!("cargo run -- schema {format} --out docs/schema/{format}.schema.json");
        assert!(std::fs::read_to_string(path).unwrap() == current, "run `{remedy}`");
    }
}
