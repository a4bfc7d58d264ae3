//! Inverse kinematics for any rig: [`TwoBone`] for limbs, [`Chain`] for tails and tentacles, and
//! [`Aim`] for heads, guns and turrets.
//!
//! Make a solver once and share it. It turns joints of a [`Pose`](crate::Pose) in place, keeps no
//! state and allocates nothing. Goals are in model space.
//!
//! ```
//! use sinew_pose::ik::{Goal, TwoBone};
//! use sinew_pose::{Joint, Pose, Rig, Transform, Vec3};
//!
//! let rig = Rig::new([
//!     Joint::new("Hip", None, Transform::from_xyz(0.0, 1.0, 0.0)),
//!     Joint::new("Knee", Some(0), Transform::from_xyz(0.0, -0.5, 0.0)),
//!     Joint::new("Ankle", Some(1), Transform::from_xyz(0.0, -0.5, 0.0)),
//! ])?;
//! let (leg, mut pose) = (TwoBone::new(&rig, ["Hip", "Knee", "Ankle"])?, Pose::new(&rig));
//! let step = Vec3::new(0.0, 0.3, 0.2);
//! leg.solve(&mut pose, &Goal::at(step))?;
//! assert!(pose.model_transform(2).translation.distance(step) < 1e-4);
//! # Ok::<(), sinew_pose::Error>(())
//! ```

mod aim;
mod chain;
mod goal;
mod link;
mod path;
mod two_bone;

pub use aim::Aim;
pub use chain::Chain;
pub use goal::Goal;
pub use path::JointKey;
pub use two_bone::TwoBone;
