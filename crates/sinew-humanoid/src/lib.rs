//! Any humanoid clip on any humanoid.
//!
//! An [`Avatar`] knows which of a rig's joints play which [`Bone`]s. Everything here runs when
//! assets are built and yields ordinary clips, so a humanoid costs no more per frame than any rig.

mod avatar;
mod body;
mod bone;
mod detect;
mod error;
mod geometry;
mod linkage;
mod map;
mod parts;
mod sampling;
mod stance;

pub use avatar::Avatar;
pub use body::Body;
pub use bone::Bone;
pub use error::Error;
pub use parts::BodyPart;
