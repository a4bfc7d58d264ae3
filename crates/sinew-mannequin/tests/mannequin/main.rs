//! Measures the generated characters as a game would see them.

mod clips;
mod feet;
mod files;
mod shape;

use std::sync::LazyLock;

use sinew_pose::{Affine, Model, RawClip, Vec3};

static MANNEQUIN: LazyLock<Model> = LazyLock::new(sinew_mannequin::mannequin);

/// Eight samples to each key.
const SAMPLE_RATE: f32 = 240.0;

fn clip(name: &str) -> &'static RawClip {
    MANNEQUIN.clip(name).unwrap()
}

fn joint(name: &str) -> usize {
    MANNEQUIN.rig.joint(name).unwrap()
}

/// Every joint's model matrix, root motion included.
fn matrices(clip: &RawClip, time: f32) -> Vec<Affine> {
    MANNEQUIN.rig.model_matrices(clip.sample(&MANNEQUIN.rig, time))
}

fn position(clip: &RawClip, name: &str, time: f32) -> Vec3 {
    matrices(clip, time)[joint(name)].translation()
}

fn times(from: f32, to: f32) -> impl Iterator<Item = f32> {
    let count = ((to - from) * SAMPLE_RATE).round() as usize;
    (0..=count).map(move |sample| from + sample as f32 / SAMPLE_RATE)
}
