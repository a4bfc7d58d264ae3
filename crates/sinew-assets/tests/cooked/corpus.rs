//! Real motion, cooked.

use std::path::PathBuf;

use serde_json::json;
use sinew_animator::Binder;
use sinew_assets::cooked::{self, Contents};
use sinew_assets::{ImportSettings, load_model};

use crate::sample::read;

/// Cooks every clip of a file, and returns the KB for each second and the worst error in mm.
fn cost(path: &str, scale: f32) -> (f32, f32) {
    let corpus = PathBuf::from(std::env::var_os("SINEW_CORPUS").expect("set SINEW_CORPUS"));
    let mut settings = ImportSettings::default();
    settings.scale = scale;
    let model = load_model(corpus.join(path), &settings).unwrap();
    let clips: serde_json::Map<_, _> = (0..model.model.clips.len())
        .map(|index| (format!("c{index}"), json!({ "from": format!("#{index}") })))
        .collect();
    let layer = json!({ "name": "Base", "start": "S", "states": { "S": { "play": "c0" } } });
    let desc = serde_json::from_value(json!({ "format": 1, "clips": clips, "layers": [layer] }));
    let source = Binder::new(&model.model).bind(&desc.unwrap()).unwrap();
    let written = cooked::write(&source, &model, Contents::Everything).unwrap();

    let copy = read(&written.bytes).unwrap();
    for ((_, a), (_, b)) in copy.controller.clips().zip(source.clips()) {
        assert!(a.clip().to_parts() == b.clip().to_parts(), "{}", a.name());
    }
    assert!(
        copy.model.model.parts.iter().map(|p| &p.mesh).eq(model
            .model
            .parts
            .iter()
            .map(|p| &p.mesh))
    );
    let seconds: f32 = written.clips.iter().map(|clip| clip.duration).sum();
    let bytes: usize = written.clips.iter().map(|clip| clip.bytes).sum();
    let error = written.clips.iter().map(|clip| clip.max_error).fold(0.0, f32::max);
    let cost = (bytes as f32 / 1000.0 / seconds, error * 1000.0);
    println!("{path}: {:.1} KB a second, within {:.3} mm", cost.0, cost.1);
    cost
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn the_mixamo_pack_takes_at_most_15_kb_a_second_within_a_fifth_of_a_millimetre() {
    let (size, error) = cost("gltf/mixamo/character-animations-pack.glb", 1.0);
    assert!(size <= 15.0 && error <= 0.2, "{size} KB, {error} mm");
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn motion_capture_and_real_meshes_come_back_exactly() {
    // CMU's unit is an inch over 0.45.
    for path in ["bvh/cmu/02_01.bvh", "bvh/cmu/jumping_jacks.bvh"] {
        assert!(cost(path, 0.0254 / 0.45).1 <= 0.2);
    }
    assert!(cost("gltf/mixamo/Soldier.glb", 1.0).1 <= 0.2);
}
