//! Small models and controllers, loaded from memory.

use sinew_assets::controller::{Loaded, Loader};
use sinew_assets::{MemoryResolver, Report, write_glb};
use sinew_pose::{Joint, Model, RawClip, Rig, Track, Transform, Vec3};

/// A GLB whose clips each last 1 s and move `Root` so many metres along Z.
pub(crate) fn slider(clips: &[(&str, f32)]) -> Vec<u8> {
    let tip = Joint::new("Tip", Some(0), Transform::from_xyz(0.0, 1.0, 0.0));
    let mut model =
        Model::new(Rig::new([Joint::new("Root", None, Transform::IDENTITY), tip]).unwrap());
    for &(name, metres) in clips {
        let mut clip = RawClip::new(name, 1.0);
        let keys = [(0.0, Vec3::ZERO), (1.0, Vec3::Z * metres)];
        clip.joint_mut(0).translation = Some(Track::linear(keys));
        model.clips.push(clip);
    }
    write_glb(&model).unwrap()
}

pub(crate) const HERO: &str = r#"format = 1
model = "hero.glb"
root_motion = "Root"

[parameters]
speed = 0.0
jump = "trigger"

[clips.walk]
from = "hero.glb#Walk"
loop = true
events = [{ name = "step", at = 0.25, value = "left" }]

[[layers]]
name = "Base"
start = "Move"

[layers.states.Move]
play = "walk"
transitions = [{ to = "Jump", when = "jump and speed < 5", fade = 0.1 }]

[layers.states.Jump]
play = "Jump"
transitions = [{ to = "Move", exit_time = 0.9, fade = 0.2 }]
"#;

pub(crate) fn hero_files() -> MemoryResolver {
    MemoryResolver::new().with("hero.glb", slider(&[("Walk", 2.0), ("Jump", 0.5)]))
}

pub(crate) fn load(text: impl AsRef<[u8]>, files: &MemoryResolver) -> Result<Loaded, Report> {
    Loader::new().read(text.as_ref(), "game/top.toml", files)
}

/// Each problem on one line.
pub(crate) fn lines(report: &Report) -> Vec<String> {
    report.iter().map(|problem| problem.to_string().replace('\\', "/")).collect()
}

pub(crate) fn errors(text: impl AsRef<[u8]>, files: &MemoryResolver) -> Vec<String> {
    lines(&load(text, files).unwrap_err())
}

/// Metres along Z in the first half second.
pub(crate) fn travel(loaded: &Loaded) -> f32 {
    let mut step = sinew_animator::Step::new();
    loaded.controller.spawn().advance(0.5, &mut step).unwrap();
    (step.root_motion().translation.z * 1e3).round() / 1e3
}
