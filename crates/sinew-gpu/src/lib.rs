//! Crowds posed and drawn on the GPU, with wgpu.
//!
//! Every character keeps its own state machine and advances on the CPU. Its Plan, a few dozen
//! bytes, goes to a compute shader, which samples, blends and writes its palette. Nothing is read
//! back.
//!
//! ```
//! use sinew_gpu::{Gpu, GpuCrowd, PackedModel, wgpu};
//!
//! # let instance = wgpu::Instance::default();
//! # let found = pollster::block_on(Gpu::request(&instance))?;
//! # let (device, queue) = (found.device(), found.queue());
//! let hero = sinew::builtin::character();
//! let gpu = Gpu::new(device, queue)?;
//! let packed = PackedModel::new(hero.model(), hero.library())?;
//! let mut crowd = GpuCrowd::new(&gpu, &packed, 100)?;
//! let (mut animators, mut step) = (vec![hero.spawn(); 100], sinew::Step::new());
//!
//! // Each frame:
//! for animator in &mut animators {
//!     animator.advance(1.0 / 60.0, &mut step)?;
//! }
//! crowd.set_all(&mut animators)?;
//! crowd.submit();
//! let palettes: &wgpu::Buffer = crowd.pages()[0].palettes();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `draw` | yes | The `draw` module: instanced characters and sprites |
//! | `vulkan`, `metal`, `dx12` | yes | Those backends of wgpu |

mod chunk;
mod crowd;
#[cfg(feature = "draw")]
pub mod draw;
mod error;
mod gpu;
mod packed;
mod page;
pub mod wgsl;

pub use chunk::Chunk;
pub use crowd::{GpuCrowd, Uploaded};
pub use error::Error;
pub use gpu::Gpu;
pub use packed::PackedModel;
pub use page::Page;
pub use wgpu;
