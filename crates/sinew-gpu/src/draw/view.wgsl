struct View {
    world_to_clip: mat4x4<f32>,
    // The camera's axes, in the world.
    right: vec3<f32>,
    up: vec3<f32>,
    to_sun: vec3<f32>,
    sun: vec3<f32>,
    sky: vec3<f32>,
    ground: vec3<f32>,
}

@group(0) @binding(0) var<uniform> view: View;

override ENCODES_SRGB: bool;

// A linear colour as the target takes it.
fn for_target(color: vec3<f32>) -> vec3<f32> {
    if !ENCODES_SRGB {
        return color;
    }
    let curved = 1.055 * pow(max(color, vec3(0.003)), vec3(1.0 / 2.4)) - 0.055;
    return select(curved, color * 12.92, color <= vec3(0.0031308));
}
