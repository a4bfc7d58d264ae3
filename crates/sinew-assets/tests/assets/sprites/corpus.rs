use std::path::Path;

use sinew_assets::load_model;

use super::*;
use crate::support::settings;

fn load(name: &str) -> Model {
    let corpus = std::env::var_os("SINEW_CORPUS").expect("set SINEW_CORPUS");
    load_model(Path::new(&corpus).join("sprites").join(name), &settings(|_| ())).unwrap().model
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn aseprite_files_match_what_aseprite_exported_from_them() {
    let visible = |sprite| pixels(sprite).into_iter().map(|pixel| (pixel[3] > 0).then_some(pixel));
    let pairs = ["beetle", "countAndColours", "man"]
        .map(|name| ["aseprite", "json"].map(|end| load(&format!("aseprite/{name}.{end}"))));
    for [ours, theirs] in &pairs {
        assert_eq!(ours.clips.len(), theirs.clips.len());
        for name in theirs.clips.iter().map(|clip| &clip.name) {
            assert_eq!(order(ours, name), order(theirs, name), "{name}");
            assert_eq!(timing(ours, name), timing(theirs, name), "{name}");
            for ((_, ours), (_, theirs)) in keys(ours, name).iter().zip(keys(theirs, name)) {
                assert!(visible(ours).eq(visible(theirs)), "{}", ours.name());
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn repeats_slices_and_numbering_are_read_from_real_files() {
    assert_eq!(order(&load("aseprite/tags3x123reps.aseprite"), "pingpong"), [6, 7, 8, 7, 6]);
    let moving = load("aseprite/slices-moving.aseprite");
    assert!(moving.sheets[0].frames().windows(2).all(|pair| pair[0].slices != pair[1].slices));
    let tiles = load("texturepacker/anim-trim.json");
    let names = keys(&tiles, "tiles").iter().map(|(_, sprite)| sprite.name().to_owned());
    assert!(names.eq((0..20).map(|number| format!("tiles-{number}.png"))));
}
