//! Builds Sinew's own characters and their clips from tables of measurements and keys.
//!
//! The results are the same on every platform, to the bit.

mod brute;
mod motion;
mod moves;
mod shape;
mod skeleton;

use sinew_pose::{Model, Quat, Vec3};

pub use brute::brute;
pub use shape::gear;
use shape::{Palette, Shape};
use skeleton::Skeleton;

const PALETTE: Palette = [[0.88, 0.58, 0.38], [0.78, 0.17, 0.07], [0.04, 0.075, 0.14]];

/// The built-in character with all its clips: 1.75 m tall, facing +Z, and in a T-pose at rest.
pub fn mannequin() -> Model {
    let skeleton = Skeleton::new();
    let mut model = Shape::new(&skeleton).model(&skeleton, skeleton.joints.clone(), PALETTE);
    model.clips = moves::ALL.iter().map(|m| motion::bake(&skeleton, &model.rig, m)).collect();
    model
}

fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// Eases from 0 at 0 to 1 at 1, and is flat beyond.
fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
