// The top three rows of a matrix that multiplies column vectors, as `sinew::Affine` stores them.
// WGSL calls them columns, so `m[0]` is the first row.
alias Affine = mat3x4<f32>;

fn affine_point(m: Affine, point: vec3<f32>) -> vec3<f32> {
    return vec4(point, 1.0) * m;
}

// Leaves out the translation, as for a tangent.
fn affine_vector(m: Affine, vector: vec3<f32>) -> vec3<f32> {
    return vec4(vector, 0.0) * m;
}

// -1 for a mirror, which reverses the winding of triangles and a tangent's sign; otherwise 1.
fn affine_handedness(m: Affine) -> f32 {
    return select(1.0, -1.0, dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)) < 0.0);
}

// Stays upright under uneven scale and outward under a mirror, as in `Mesh::deform`.
// It is not of unit length.
fn affine_normal(m: Affine, normal: vec3<f32>) -> vec3<f32> {
    let x = m[0].xyz;
    let y = m[1].xyz;
    let z = m[2].xyz;
    return (normal * mat3x3(cross(y, z), cross(z, x), cross(x, y))) * affine_handedness(m);
}

// Applies `b`, then `a`.
fn affine_product(a: Affine, b: Affine) -> Affine {
    return Affine(
        b * a[0].xyz + vec4(0.0, 0.0, 0.0, a[0].w),
        b * a[1].xyz + vec4(0.0, 0.0, 0.0, a[1].w),
        b * a[2].xyz + vec4(0.0, 0.0, 0.0, a[2].w),
    );
}
