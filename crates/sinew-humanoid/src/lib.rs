//! Any humanoid clip on any humanoid.
//!
//! An [`Avatar`] knows which of a rig's joints play which [`Bone`]s. All but [`ik`] runs when
//! assets are built and yields ordinary clips, so a humanoid costs no more per frame than any rig.
//!
//! ```
//! use sinew_humanoid::{Avatar, Error, Retargeter};
//! use sinew_pose::{Model, RawClip};
//!
//! fn borrow_clips(library: &Model, hero: &Model) -> Result<Vec<RawClip>, Error> {
//!     let source = Avatar::detect(&library.rig, &library.clips)?;
//!     let target = Avatar::detect(&hero.rig, &hero.clips)?;
//!     let retargeter = Retargeter::new(&source, &target).foot_correction(true);
//!     library.clips.iter().map(|clip| retargeter.clip(clip)).collect()
//! }
//! ```

mod avatar;
mod bake;
mod body;
mod bone;
mod detect;
mod error;
mod geometry;
pub mod ik;
mod linkage;
mod map;
mod mirror;
mod muscles;
mod parts;
mod retarget;
mod sampling;
mod stance;
mod timeline;

pub use avatar::Avatar;
pub use body::Body;
pub use bone::Bone;
pub use error::Error;
pub use muscles::{HumanPose, Muscle, MuscleRig, TwistShares};
pub use parts::BodyPart;
pub use retarget::Retargeter;
