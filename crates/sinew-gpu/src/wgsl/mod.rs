//! The shaders, for pipelines of your own. They are plain WGSL, with no extension or preprocessor.

/// Skinning. Put it before a shader that declares `var<storage> palettes: array<Affine>`.
///
/// | It declares | Which is |
/// |---|---|
/// | `Affine` | A matrix of a palette: three rows of four floats |
/// | `skin_matrix(first, slots, weights)` | The weighted sum of four slots of the palette that starts at `first` |
/// | `affine_point(m, point)`, `affine_vector(m, vector)` | A position or a tangent, moved by `m` |
/// | `affine_normal(m, normal)` | A normal that stays upright and outward, at any length |
/// | `affine_handedness(m)` | -1 for a mirror, and otherwise 1: the factor on a tangent's sign |
/// | `affine_product(a, b)` | `b`, then `a` |
///
/// Later versions may add names that start with `affine_` or `skin_`.
pub const SKIN: &str = concat!(include_str!("affine.wgsl"), include_str!("skin.wgsl"));

/// The whole compute shader, whose entry point is `pose`. Its bindings are all in group 0:
///
/// | Binding | Kind | Holds |
/// |---|---|---|
/// | 0 | uniform | [`PackedModel::shape`](crate::PackedModel::shape) |
/// | 1 to 4 | storage | [`PackedModel::tables`](crate::PackedModel::tables) |
/// | 5 | storage | [`Chunk::take_bytes`](crate::Chunk::take_bytes) |
/// | 6 | storage, written | Each character's palette, 48 bytes a slot |
/// | 7 | storage, written | Each character's morph weights, 4 bytes each |
///
/// Keep the last two from frame to frame, since a character that was not set is not written. Neither
/// may be under 48 bytes, even with nothing to hold.
///
/// Dispatch [`PackedModel::workgroups`](crate::PackedModel::workgroups) along X.
pub const POSE: &str = concat!(
    include_str!("affine.wgsl"),
    include_str!("sample.wgsl"),
    include_str!("blend.wgsl"),
    include_str!("pose.wgsl"),
);

/// The threads in a workgroup of [`POSE`].
pub(crate) const THREADS: usize = 256;
