use std::fs;

use serde_json::json;

use crate::support::Project;

/// Has the example's image, and `four.json`, which names its rows for the way that each faces.
fn project() -> Project {
    let project = Project::new();
    let image = concat!(env!("CARGO_MANIFEST_DIR"), "/../sinew/examples/sprout/sprout.png");
    project.write("sprout.png", fs::read(image).unwrap());
    let frames = (0..16).map(|index| {
        let way = ["down", "up", "right", "left"][index / 4];
        let frame = json!({ "x": index % 4 * 16, "y": index / 4 * 20, "w": 16, "h": 20 });
        json!({ "filename": format!("walk_{way}_{}", index % 4), "frame": frame })
    });
    let sheet = json!({ "frames": frames.collect::<Vec<_>>(), "meta": { "image": "sprout.png" } });
    project.write("four.json", sheet.to_string());
    project
}

#[test]
fn a_grid_is_inspected_played_and_given_a_controller() {
    let (project, grid) = (project(), "sprout.png --grid 4x4 --grid-count 8 --grid-speed 4");
    let contents = project.json(&format!("inspect {grid} --json"));
    assert_eq!(contents["clips"], json!([{ "name": "sprout", "duration": 2.0 }]));
    assert_eq!(
        contents["sheets"],
        json!([{ "name": "sprout", "size": [64, 80], "frames": 8, "slices": [] }])
    );

    project.ok(&format!("play {grid} --size 64 --out walk.gif"));
    assert_eq!(project.gif_length("walk.gif"), 200);

    project.ok(&format!("init {grid} --out sprout.toml"));
    let trace = project.json_lines("run sprout.toml --seconds 2 --trace -");
    let shown = [13, 14, 118, 119].map(|line| trace[line]["sprites"].clone());
    assert_eq!(shown, [0, 1, 7, 0].map(|frame| json!({ "Body": format!("sprout_{frame}") })));
}

#[test]
fn four_directions_get_a_tree_and_a_run_draws_what_play_does() {
    let project = project();
    project.ok("init four.json --out hero.toml");
    project.write("turn.toml", "steps = [{ at = 0.1, set = { x = -1.0, y = 0.0 } }]");
    let trace = project.json_lines("run hero.toml --script turn.toml --trace -");
    assert_eq!(
        [&trace[0], &trace[10]].map(|tick| &tick["sprites"]["Body"]),
        ["walk_down_0", "walk_left_2"]
    );

    project.ok("run hero.toml --seconds 0.04 --size 256 --out run.gif");
    project.ok("play four.json --clip walk_down --size 256 --out play.gif");
    let [run, play] = ["run.gif", "play.gif"].map(|name| {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut gif = options.read_info(fs::File::open(project.path(name)).unwrap()).unwrap();
        // Below the caption.
        gif.read_next_frame().unwrap().unwrap().buffer[4 * 256 * 64..].to_vec()
    });
    assert!(run == play && run.as_chunks().0.contains(&[214, 72, 60, 255]));
}

#[test]
fn faults_in_sheets_are_named() {
    let project = project();
    project.refuses("inspect sprout.png --grid 0x4", 1, &["sprout.png", "0 columns"]);
    project.refuses(
        "play four.json --clip walk_lef --out a.gif",
        1,
        &["`walk_lef`", "`walk_left`"],
    );
    project.refuses("play four.json --out a.glb", 1, &["sprites", ".gif"]);
    fs::remove_file(project.path("sprout.png")).unwrap();
    project.refuses("inspect four.json", 1, &["four.json", "`sprout.png`"]);
}
