//! Pictures without a GPU: characters in motion, as a GIF, an APNG or a contact sheet, and
//! state machines as a [`diagram`].
//!
//! Record a [`Film`] at [`Film::FPS`] frames a second, then render it. Nothing here touches files.
//!
//! ```
//! use sinew_pose::{Joint, Model, Rig, Transform};
//! use sinew_preview::{Actor, Film, Format, Frame, Options};
//!
//! let model = Model::new(Rig::new([
//!     Joint::new("base", None, Transform::IDENTITY),
//!     Joint::new("tip", Some(0), Transform::from_xyz(0.0, 1.0, 0.0)),
//! ])?);
//! let mut film = Film::new();
//! let stick = film.add_model(&model)?;
//! for frame in 0..5 {
//!     let root = Transform::from_xyz(0.0, 0.0, frame as f32 / Film::FPS as f32);
//!     let actor = Actor::new(stick, model.rig.rest_matrices()).at(root);
//!     film.push(Frame::new([actor]).with_caption("Glide"))?;
//! }
//! let gif = film.render(Format::Gif, &Options::default(), |_done, _total| {})?;
//! assert!(gif.starts_with(b"GIF89a"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod caption;
pub mod diagram;
mod encode;
mod error;
mod film;
mod flat;
mod font;
mod options;
mod scene;
mod take;

pub use error::Error;
pub use film::{Actor, Film, Frame, ModelId};
pub use options::{Format, Options};
