//! Drawing one flipbook many times over.

use bytemuck::{Pod, Zeroable};
use sinew_pose::{Affine, Flipbook};
use wgpu::{BindGroup, Buffer, BufferUsages};

use super::instances::InstanceBuffer;
use super::target::{Pipeline, UNIFORM, bind_layout};
use super::{Camera, Target, Texture};
use crate::gpu::shader;
use crate::{Error, Gpu};

/// One quad that plays a flipbook.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteInstance {
    to_world: Affine,
    tint: [f32; 4],
    start: f32,
    faces_camera: u32,
}

impl SpriteInstance {
    const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32, 5 => Uint32,
        ],
    };

    /// Places a square of side 1, which is centred on its origin and faces +Z. It shows the
    /// flipbook as it is at the renderer's time less `start`, in seconds.
    pub fn new(to_world: impl Into<Affine>, start: f32) -> Self {
        Self { to_world: to_world.into(), tint: [1.0; 4], start, faces_camera: 0 }
    }

    /// Multiplies it by a linear colour and an alpha.
    #[must_use]
    pub fn tinted(self, tint: [f32; 4]) -> Self {
        Self { tint, ..self }
    }

    /// Makes it a billboard: its scale and its turn about Z then apply in the camera's axes.
    #[must_use]
    pub fn facing_camera(self) -> Self {
        Self { faces_camera: 1, ..self }
    }
}

/// Draws instances of a [`Flipbook`] in one call, unlit and alpha-blended in the order given.
/// The shader picks the frames, so instances that stay put cost the CPU nothing.
#[derive(Debug)]
pub struct SpriteRenderer {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    clock: Buffer,
    bindings: BindGroup,
    texture: BindGroup,
    instances: InstanceBuffer,
    len: u32,
}

impl SpriteRenderer {
    /// Plays `book` from `texture`; pixel art wants the `Nearest` filter. Its time starts at 0.
    pub fn new(
        gpu: &Gpu,
        target: &Target,
        book: &Flipbook,
        texture: &Texture,
        filter: wgpu::FilterMode,
    ) -> Self {
        let own_group = bind_layout(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM; 2]);
        let [uniform, clock] = ["sinew flipbook", "sinew clock"]
            .map(|label| gpu.buffer(label, 64, BufferUsages::UNIFORM | BufferUsages::COPY_DST));
        gpu.queue().write_buffer(&uniform, 0, &book.to_bytes());
        let source = [
            include_str!("../wgsl/affine.wgsl"),
            Flipbook::WGSL,
            include_str!("view.wgsl"),
            include_str!("sprites.wgsl"),
        ];
        let pipeline = Pipeline {
            module: &shader(gpu.device(), "sinew sprites", &source.concat()),
            fragment: "shade",
            own_group: &own_group,
            buffers: &[Some(SpriteInstance::LAYOUT)],
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        };
        Self {
            gpu: gpu.clone(),
            pipeline: pipeline.build(gpu, target),
            bindings: gpu.bind(&own_group, [&uniform, &clock].map(Buffer::as_entire_binding)),
            clock,
            texture: texture.bind(gpu, filter),
            instances: InstanceBuffer::new(gpu),
            len: 0,
        }
    }

    /// Sets its time in seconds, from the next submission on.
    pub fn set_time(&self, seconds: f32) {
        self.gpu.queue().write_buffer(&self.clock, 0, &seconds.to_le_bytes());
    }

    /// Replaces what it draws, from the next submission on.
    pub fn set_instances(&mut self, instances: &[SpriteInstance]) -> Result<(), Error> {
        self.instances.write(&self.gpu, instances)?;
        self.len = instances.len() as u32;
        Ok(())
    }

    /// Draws the instances. They are tested against depth, but do not write it.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, camera: &Camera) {
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip([&camera.bindings, &self.bindings, &self.texture]) {
            pass.set_bind_group(index, group, &[]);
        }
        self.instances.bind(pass);
        pass.draw(0..4, 0..self.len);
    }
}
