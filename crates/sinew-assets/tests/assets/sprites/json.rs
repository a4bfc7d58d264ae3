use serde_json::{Value, json};
use sinew_assets::{Error, ErrorKind, Imported, MemoryResolver, WarningKind, read_model};
use sinew_pose::PixelRect;

use super::*;
use crate::support::{settings, warning_kinds};

/// Reads `hero.json`, with a 32×16 image called `image` beside it.
fn beside(image: &str, text: impl ToString) -> Result<Imported, Error> {
    let files = MemoryResolver::new().with(image, png(32, 16));
    read_model(text.to_string().as_bytes(), "hero.json", &files, &settings(|_| ()))
}

fn frame(name: &str) -> Value {
    json!({ "filename": name, "frame": { "x": 0, "y": 0, "w": 8, "h": 8 } })
}

#[test]
fn both_of_aseprites_forms_keep_the_order_of_the_file() {
    let timed =
        |ms| format!(r#"{{ "frame": {{ "x": 0, "y": 0, "w": 8, "h": 8 }}, "duration": {ms} }}"#);
    let [a, b, c] = [100, 50, 250].map(timed);
    let meta = json!({
        "frameTags": [{ "name": "Go", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "2" }],
        "slices": [{ "name": "hit", "keys": [{ "frame": 1, "bounds": { "x": 1, "y": 2, "w": 3, "h": 4 } }] }],
    });
    for frames in [format!("[{a}, {b}, {c}]"), format!(r#"{{ "z": {a}, "a": {b}, "a": {c} }}"#)] {
        let text = format!("\u{feff}{{ \"frames\": {frames},\r\n\"meta\": {meta} }}");
        let model = beside("hero.png", text).unwrap().model;
        assert_eq!(order(&model, "Go"), [2, 1, 0, 1, 2]);
        assert_eq!(timing(&model, "Go"), [0, 250, 300, 400, 450, 700]);
        let slices = model.sheets[0].frames().iter().map(|frame| frame.slices.len());
        assert_eq!(slices.collect::<Vec<_>>(), [0, 1, 1]);
    }
}

#[test]
fn numbered_frames_become_clips_in_numeric_order() {
    let names =
        ["run_10.png", "run_9.png", "Die (2).png", "Die (01).png", "logo.png", "7", "a/b/3"];
    let model = beside("hero.png", json!({ "frames": names.map(frame) })).unwrap().model;
    let clips = ["run", "Die", "logo", "hero", "a/b"].map(|clip| order(&model, clip));
    assert_eq!(clips, [vec![1, 0], vec![3, 2], vec![4], vec![5], vec![6]]);
}

#[test]
fn listed_animations_take_the_place_of_numbers() {
    let sheet = |last| json!({ "frames": (["a1", "a2"].map(frame)), "animations": { "wag": ["a2", last] } });
    let model = beside("hero.png", sheet("a1")).unwrap().model;
    assert_eq!((model.clips.len(), order(&model, "wag")), (1, vec![1, 0]));
    assert_says(beside("hero.png", sheet("a11")).unwrap_err(), &["clip `wag`", "`a11`", "`a1`?"]);
}

#[test]
fn a_rotated_and_trimmed_frame_keeps_its_place_on_the_canvas() {
    let sheet = json!({ "frames": { "asset": {
        "frame": { "x": 2, "y": 1, "w": 6, "h": 20 }, "rotated": true, "pivot": { "x": 0.5, "y": 1 },
        "spriteSourceSize": { "x": 3, "y": 4, "w": 6, "h": 20 }, "sourceSize": { "w": 10, "h": 30 },
    } } });
    let model = beside("hero.png", sheet).unwrap().model;
    let frame = &model.sheets[0].frames()[0];
    assert_eq!(
        [frame.rect, frame.shown()],
        [PixelRect::new(2, 1, 20, 6), PixelRect::new(3, 4, 6, 20)]
    );
    assert_eq!(frame.pivot, [5.0, 30.0]);
}

#[test]
fn the_image_is_looked_for_beside_the_sheet_too() {
    let sheet = json!({ "frames": [frame("a")], "meta": { "image": "art\\atlas.png" } });
    assert_eq!(beside("art/atlas.png", &sheet).unwrap().warnings, []);
    for moved in ["atlas.png", "hero.png"] {
        assert_eq!(warning_kinds(&beside(moved, &sheet).unwrap()), [WarningKind::Repaired]);
    }
    let missing = beside("other.png", &sheet).unwrap_err();
    assert_eq!(missing.kind, ErrorKind::NotFound);
    assert_says(missing, &["hero.json", "atlas.png"]);
}

#[test]
fn faults_are_named() {
    let error = |sheet| beside("hero.png", sheet).unwrap_err();
    let outside = json!({
        "frames": { "far": { "frame": { "x": 25, "y": 0, "w": 8, "h": 8 } } },
        "meta": { "size": { "w": 64, "h": 64 } },
    });
    assert_says(error(outside), &["frame `far`", "outside the 32×16 image"]);
    assert_says(error(json!({ "frames": [] })), &["no frames"]);
    assert_says(error(json!({ "frames": [{}] })), &["line 1", "`frame`"]);
}

#[test]
fn whole_pixels_may_be_written_with_a_point() {
    let sheet = |x| {
        format!(
            r#"{{ "frames": [{{ "frame": {{ "x": {x}, "y": 0, "w": 8.0, "h": 8 }} }}], "meta": {{}} }}"#
        )
    };
    let sheets = ["8", "8.0"].map(|x| beside("hero.png", sheet(x)).unwrap().model.sheets);
    assert_eq!(sheets[0][0].frames(), sheets[1][0].frames());
    assert!(
        beside("hero.png", sheet("8.5")).unwrap_err().problem.contains("whole number of pixels")
    );
}
