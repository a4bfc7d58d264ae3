//! Character animation for games: state machines, blend trees, layers, events and root motion,
//! in any engine.
//!
//! [`load`] a controller once, [`spawn`](Controller::spawn) an [`Animator`] for each character,
//! and each frame set its parameters, advance it and, if it is on screen, evaluate its pose.
//!
//! ```
//! # #[cfg(feature = "builtin")] {
//! let hero = sinew::builtin::character(); // or sinew::load("hero.toml")?
//! let speed = hero.float("speed")?;
//! let mut animator = hero.spawn();
//! let (mut step, mut pose) = (sinew::Step::new(), sinew::Pose::new(hero.rig()));
//!
//! animator.set(speed, 3.0)?;
//! animator.advance(1.0 / 60.0, &mut step)?;
//! let moved = step.root_motion();
//! animator.evaluate(&mut pose);
//! let matrices = pose.model_matrices();
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Play clips from code, with no controller | [`load_model`] and [`Player`] |
//! | Run many characters at once | [`Crowd`] |
//! | Reach, look, stand on slopes and land on ledges | [`ik`] |
//! | Dress a character and give it things to hold | [`outfit`] |
//! | Write a controller in code | [`desc`] |
//! | Decide what a character does | [`gameplay`] |
//! | Save and restore | [`Snapshot`] |
//!
//! Loading fails with a [`Report`] of every problem and its place; a call on a running character
//! fails with an [`Error`]. Space is glTF's: right-handed, Y up, in metres and seconds.
//!
//! The names that most games need are here at the top. The rest are in [`animator`], [`pose`],
//! [`humanoid`] and [`assets`].
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `gltf`, `draco`, `meshopt`, `bvh` | yes | Those formats |
//! | `fbx` | yes | FBX, which needs a C compiler |
//! | `cooked` | yes | Cooked files, which need no other feature |
//! | `sprites` | yes | Aseprite, TexturePacker and grid sheets |
//! | `unity` | yes | Unity's controllers, clips, prefabs and packages |
//! | `builtin` | yes | A character to try things on |
//! | `nav` | no | Navigation meshes and agents |
//! | `rayon` | no | Crowds on rayon's threads |

// `builtin` includes an example's code, which names this crate as any game does.
#[cfg(all(feature = "builtin", feature = "nav"))]
extern crate self as sinew;

#[cfg(feature = "builtin")]
pub mod builtin;
mod character;
mod model;
#[doc(hidden)]
pub mod starter;

pub use character::{Character, load, loader, read};
pub use model::{LoadedModel, load_model, read_model};
pub use sinew_animator::outfit::{self, Fitting, Outfit, Socket};
pub use sinew_animator::{
    Animator, ClipHandle, Controller, Crowd, Cue, Culling, CurveId, Detail, Error, Event,
    EventKind, LayerId, Parameter, Player, PlayerSnapshot, RootMotion, Severity, Snapshot, StateId,
    Step, Switch, Trigger, Wrap, desc, gameplay, ik,
};
pub use sinew_assets::controller::Loader;
pub use sinew_assets::{MemoryResolver, Problem, Report, Resolver};
#[cfg(feature = "nav")]
pub use sinew_nav as nav;
pub use sinew_pose::{Affine, Flipbook, JointSet, Model, Pose, Quat, Rig, Sprite, Transform, Vec3};
pub use {
    sinew_animator as animator, sinew_assets as assets, sinew_humanoid as humanoid,
    sinew_pose as pose,
};
