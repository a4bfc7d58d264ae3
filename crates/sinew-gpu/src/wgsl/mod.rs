//! The shaders, for pipelines of your own. They are plain WGSL, with no extension or preprocessor.

/// Declares `Affine`, `affine_point`, `affine_normal`, `affine_product` and `skin_matrix`. Put it
/// before a shader that declares `var<storage> palettes: array<Affine>`.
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
/// Dispatch [`PackedModel::workgroups`](crate::PackedModel::workgroups) along X.
pub const POSE: &str = concat!(
    include_str!("affine.wgsl"),
    include_str!("sample.wgsl"),
    include_str!("blend.wgsl"),
    include_str!("pose.wgsl"),
);

/// The threads in a workgroup of [`POSE`].
pub(crate) const THREADS: usize = 256;
