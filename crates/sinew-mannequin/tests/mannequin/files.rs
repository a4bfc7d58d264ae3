use sinew_assets::{ImportSettings, load_model, write_glb};

use crate::{MANNEQUIN, matrices};

fn committed(name: &str) -> String {
    format!("{}/../sinew/assets/{name}.glb", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_committed_files_are_what_the_generator_writes() {
    let (brute, gear) = (sinew_mannequin::brute(), sinew_mannequin::gear());
    for (name, model) in [("mannequin", &*MANNEQUIN), ("brute", &brute), ("gear", &gear)] {
        let is_current = std::fs::read(committed(name)).unwrap() == write_glb(model).unwrap();
        assert!(is_current, "{name}.glb is out of date; run `cargo run -p sinew-mannequin`");
    }
}

#[test]
fn the_committed_mannequin_loads_whole_and_without_warnings() {
    let loaded = load_model(committed("mannequin"), &ImportSettings::default()).unwrap();
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    let rig = &loaded.model.rig;
    assert_eq!((rig.joints().len(), rig.morphs().len()), (67, 3));
    for clip in &MANNEQUIN.clips {
        let read = loaded.model.clip(&clip.name).unwrap();
        assert_eq!(read.duration, clip.duration, "{}", clip.name);
        let time = 0.4 * clip.duration;
        let posed = rig.model_matrices(read.sample(rig, time));
        for (joint, expected) in MANNEQUIN.rig.joints().iter().zip(matrices(clip, time)) {
            let found = posed[rig.joint(&joint.name).unwrap()].translation();
            assert!(found.distance(expected.translation()) < 1e-5, "{} {}", clip.name, joint.name);
        }
    }
}
