//! Rigs, clips, poses and the SIMD kernels that connect them.
//!
//! A [`RawClip`] is compressed into a [`Clip`] and kept in a [`Library`]. A [`Plan`] says what to
//! sample and how to blend it; a [`Pose`] evaluates that and writes model matrices; a [`Model`]
//! skins its meshes with them. Each stage also works alone:
//!
//! ```
#![doc = include_str!("../examples/two_bones.rs")]
//! ```
//!
//! Everything is right-handed and Y up, in metres, seconds and radians, with quaternions as
//! `[x, y, z, w]`. Results have the same bits on every platform and at every SIMD width.
//!
//! The vector types are Sinew's own, and meet an engine's through arrays:
//!
//! ```
//! use sinew_pose::{Affine, Transform};
//!
//! let theirs = glam::Vec3::new(1.0, 2.0, 3.0);
//! let ours = Transform::new(theirs.to_array().into(), glam::Quat::IDENTITY.to_array().into());
//! let matrix = glam::Mat4::from_cols_array(&Affine::from(ours).to_cols_array());
//! assert_eq!(matrix, glam::Mat4::from_translation(theirs));
//! ```

mod batch;
mod channels;
mod clip;
mod curve;
mod cut;
mod error;
mod evaluate;
mod history;
pub mod ik;
#[doc(hidden)]
pub mod internal;
mod joint_set;
mod kernels;
mod layout;
mod library;
mod math;
mod model;
mod model_space;
mod names;
mod plan;
mod pose;
mod raw_clip;
mod rig;
mod sealed;
mod sprite;
#[cfg(test)]
mod tests;
mod walk;

pub use batch::PoseBatch;
pub use clip::{Clip, Tolerance};
pub use curve::{Curve, CurveKey, Extrapolation};
pub use error::Error;
pub use history::{History, SavedHistory};
pub use joint_set::JointSet;
pub use library::{ClipId, Library, Mask, MaskId};
pub use math::{Affine, Bounds, Quat, Transform, Vec3};
pub use model::{
    AlphaMode, Deformed, Image, Influence, Material, Mesh, MeshBounds, Model, MorphTarget,
    PackedMesh, Part, Skin,
};
pub use names::UnknownName;
pub use plan::{BlendMode, Layer, Plan, Sample};
pub use pose::Pose;
pub use raw_clip::{Interpolation, JointTracks, KeyValue, RawClip, Track};
pub use rig::{Joint, Morph, Rig};
pub use sprite::{Flipbook, PixelRect, Slice, Sprite, SpriteFrame, SpriteSheet, SpriteTrack};
