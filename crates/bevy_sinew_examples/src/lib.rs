//! What the examples share. To run one:
//!
//! ```sh
//! cargo run -p bevy_sinew_examples --features window --ignore-rust-version --example smallest
//! ```
#![cfg(feature = "window")]

use bevy::prelude::*;

/// Where WASD, the arrow keys and any gamepad's left stick point: Y is up, and the length at most 1.
pub fn stick(keys: &ButtonInput<KeyCode>, pads: &Query<&Gamepad>) -> Vec2 {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let x = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let y = held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]);
    (Vec2::new(x, y) + pads.iter().map(Gamepad::left_stick).sum::<Vec2>()).clamp_length_max(1.0)
}
