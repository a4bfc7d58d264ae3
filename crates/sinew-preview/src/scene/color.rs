//! Between linear light, in which everything is mixed, and the sRGB of files.

use std::sync::LazyLock;

use glam::Vec3A;

use crate::canvas::Rgb;

/// Enough that every sRGB value survives the trip there and back.
const STEPS: usize = 8192;

static TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

static TO_SRGB: LazyLock<[u8; STEPS]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let value = match step as f32 / (STEPS - 1) as f32 {
            linear @ ..=0.003_130_8 => linear * 12.92,
            linear => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        };
        (value * 255.0).round() as u8
    })
});

pub(super) fn to_linear(color: Rgb) -> Vec3A {
    let table = &*TO_LINEAR;
    color.map(|byte| table[usize::from(byte)]).into()
}

/// Clamps to the range that a screen shows; NaN becomes black.
pub(super) fn to_srgb(color: Vec3A) -> Rgb {
    let table = &*TO_SRGB;
    let steps = (color * (STEPS - 1) as f32 + 0.5).as_uvec3();
    steps.to_array().map(|step| table[(step as usize).min(STEPS - 1)])
}
