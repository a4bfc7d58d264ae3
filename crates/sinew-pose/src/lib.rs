//! Rigs, clips, poses and the SIMD kernels that connect them.
//!
//! Everything is right-handed and Y up, in metres and seconds, with quaternions as `[x, y, z, w]`.

mod curve;
mod error;
mod math;
mod model;
mod names;
mod raw_clip;
mod rig;

pub use curve::{Curve, CurveKey, Extrapolation};
pub use error::Error;
pub use math::{Affine, Bounds, Quat, Transform, Vec3};
pub use model::{Image, Influence, Material, Mesh, Model, MorphTarget, Part, Skin};
pub use names::UnknownName;
pub use raw_clip::{Interpolation, JointTracks, KeyValue, RawClip, Track};
pub use rig::{Joint, Morph, Rig};
