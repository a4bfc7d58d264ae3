use crate::support::Project;

/// Its name says nothing of what it is.
fn cooked() -> Project {
    let project = Project::new();
    project.ok("cook mannequin.toml --out hero.bin");
    project
}

#[test]
fn cook_reports_each_clip_and_gives_the_same_bytes_every_time() {
    let project = cooked();
    let costs = project.json("cook mannequin.toml --out again.sinew --json");
    assert_eq!(project.read("again.sinew"), project.read("hero.bin"));
    assert_eq!(costs["bytes"], project.read("hero.bin").len());
    let (clips, table) =
        (costs["clips"].as_array().unwrap(), project.ok("cook hero.bin --out b").out);
    assert_eq!(
        clips.len(),
        project.json("inspect hero.bin --json")["clips"].as_array().unwrap().len()
    );
    for clip in clips {
        assert!(clip["bytes"].as_u64() > Some(0) && clip["max_error"].as_f64().unwrap() < 2e-4);
        assert!(table.contains(clip["name"].as_str().unwrap()), "{table}");
    }
}

#[test]
fn a_cooked_file_runs_and_draws_as_its_source_with_no_other_file() {
    let project = cooked();
    project.ok("cook mannequin.toml --out server.bin --no-meshes");
    assert!(project.read("server.bin").len() < project.read("hero.bin").len());
    let trace =
        |file| project.ok(&format!("run {file} --script demo.toml --fps 10 --trace - --nodes")).out;
    let wanted = trace("mannequin.toml");
    project.ok("graph mannequin.toml --out source.svg");
    project.write("mannequin.glb", "");
    assert!(trace("hero.bin") == wanted && trace("server.bin") == wanted);
    project.ok("graph hero.bin --out cooked.svg");
    assert_eq!(project.text("cooked.svg"), project.text("source.svg"));
}

#[test]
fn the_other_commands_know_a_cooked_file_by_its_content() {
    let project = cooked();
    let [source, copy] =
        ["mannequin.toml", "hero.bin"].map(|f| project.json(&format!("inspect {f} --json")));
    assert_eq!(copy["kind"], "cooked");
    for key in ["joints", "vertices", "clips", "humanoid", "layers", "parameters"] {
        assert_eq!(copy[key], source[key], "{key}");
    }
    assert_eq!(project.json("check hero.bin --script demo.toml --json")["ok"], true);
    assert_eq!(project.json("bench hero.bin --characters 8 --seconds 0 --json")["characters"], 8);
}

#[test]
fn what_cannot_be_done_with_a_cooked_file_is_refused() {
    let project = cooked();
    project.refuses("run hero.bin --model brute.glb", 1, &["hero.bin", "cook"]);
    assert!(project.ok("run hero.bin --scale 2 --seconds 0").err.contains("import settings"));
    project.refuses("cook mannequin.toml --out mannequin.glb", 1, &["reads it"]);
    project.refuses("cook mannequin.toml --out brute.GLB", 2, &["brute.GLB", ".sinew"]);
    project.write("cut.bin", &project.read("hero.bin")[..5000]);
    project.refuses("run cut.bin", 1, &["cut.bin", "cut short"]);
}
