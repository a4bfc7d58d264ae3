//! Navigation meshes, and agents that walk them.
//!
//! Bake a [`NavMesh`] from a level, give each character an [`Agent`] with a destination, and let a
//! [`Navigator`] steer them all once a frame. Units are metres, seconds and radians.
//!
//! ```
//! use sinew_nav::{Agent, BakeSettings, NavMesh, Navigator, Status, cuboid};
//! use sinew_pose::{Transform, Vec3};
//!
//! let floor = Transform { scale: Vec3::new(20.0, 0.0, 20.0), ..Transform::IDENTITY };
//! let wall = Transform { scale: Vec3::new(1.0, 4.0, 8.0), ..Transform::IDENTITY };
//! let level = [cuboid(floor), cuboid(wall)];
//! let mut navigator = Navigator::new(&NavMesh::bake(level.as_flattened(), &BakeSettings::default())?);
//!
//! let mut agent = Agent::new(Vec3::new(-5.0, 0.0, 0.0), 0.0)?;
//! agent.set_destination(Vec3::new(5.0, 0.0, 0.0))?;
//! for _ in 0..600 {
//!     navigator.update(1.0 / 60.0, [&mut agent])?;
//! }
//! assert_eq!(agent.status(), Status::Arrived);
//! # Ok::<(), sinew_nav::Error>(())
//! ```
//!
//! Unlike the rest of Sinew, navigation is **not rollback-safe**: the same input may give other
//! results on another run. It also allocates in each update.

mod agent;
mod bake;
mod error;
mod navigator;
mod space;
mod surface;

pub use agent::{Agent, AgentSettings, Drive, Status};
pub use bake::{BakeSettings, NavMesh, cuboid};
pub use error::Error;
pub use navigator::{Navigator, Obstacle};
pub use surface::Path;
