// A vertex's matrix, from four slots of the palette that starts at `first`.
// The shader must declare `palettes: array<Affine>`.
fn skin_matrix(first: u32, slots: vec4<u32>, weights: vec4<f32>) -> Affine {
    return palettes[first + slots.x] * weights.x
        + palettes[first + slots.y] * weights.y
        + palettes[first + slots.z] * weights.z
        + palettes[first + slots.w] * weights.w;
}
