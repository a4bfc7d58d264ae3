//! Instanced characters and sprites, drawn into a render pass that you own.
//!
//! Make a renderer for your pass's [`Target`] and a [`Camera`] for each view. Each frame, set the
//! camera and the instances, then call `draw` inside the pass. It sets its own pipeline, bind groups
//! and vertex buffers, and leaves the viewport and scissor alone.

mod camera;
mod characters;
mod instances;
mod meshes;
mod sprites;
mod target;
mod texture;

pub use camera::{Camera, View};
pub use characters::{CrowdRenderer, Instance};
pub use sprites::{SpriteInstance, SpriteRenderer};
pub use target::Target;
pub use texture::Texture;
