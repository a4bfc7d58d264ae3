//! Small vector types whose arithmetic gives the same bits on every platform.
//!
//! They use only `+ - * /`, `sqrt` and `libm`. All convert to and from arrays, which is how they
//! meet an engine's own types.

mod affine;
mod bounds;
mod compose;
mod quat;
mod vec3;

pub use affine::{Affine, Transform};
pub use bounds::Bounds;
pub use quat::Quat;
pub use vec3::Vec3;
