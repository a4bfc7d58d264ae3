//! Drawing one image's flipbook or sprites many times over.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sinew_pose::{Affine, Flipbook, Sprite};
use wgpu::{BindGroup, Buffer, BufferUsages};

use super::instances::InstanceBuffer;
use super::target::{Pipeline, UNIFORM, bind_layout};
use super::{Camera, Target, Texture};
use crate::gpu::shader;
use crate::{Error, Gpu};

const FACES_CAMERA: u32 = 1;
const STILL: u32 = 2;
const ROTATED: u32 = 4;

/// One quad that plays a flipbook, or shows one frame of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteInstance {
    to_world: Affine,
    tint: [f32; 4],
    start: f32,
    flags: u32,
    /// Left, top, right and bottom, in its own space.
    edges: [f32; 4],
    /// For a still frame: the same in the image, from 0 to 1.
    cell: [f32; 4],
}

impl SpriteInstance {
    const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32, 5 => Uint32,
            6 => Float32x4, 7 => Float32x4,
        ],
    };

    /// Places a square of side 1, which is centred on its origin and faces +Z. It shows the
    /// flipbook as it is at the renderer's time less `start`, in seconds.
    pub fn new(to_world: impl Into<Affine>, start: f32) -> Self {
        let (to_world, edges) = (to_world.into(), [-0.5, 0.5, 0.5, -0.5]);
        Self { to_world, tint: [1.0; 4], start, edges, ..Self::zeroed() }
    }

    /// Places a sprite of the renderer's image, such as an animator's, with its trimming and
    /// rotation undone. Its pivot is its origin, and each of its pixels has a side of 1.
    pub fn showing(sprite: &Sprite, to_world: impl Into<Affine>) -> Self {
        let [([left, bottom], _), _, ([right, top], _), _] = sprite.quad(0.0);
        Self {
            flags: if sprite.frame().is_rotated { STILL | ROTATED } else { STILL },
            edges: [left, top, right, bottom],
            cell: sprite.uv_inset(0.0),
            ..Self::new(to_world, 0.0)
        }
    }

    /// Multiplies it by a linear colour and an alpha.
    #[must_use]
    pub fn tinted(self, tint: [f32; 4]) -> Self {
        Self { tint, ..self }
    }

    /// Makes it a billboard: its scale and its turn about Z then apply in the camera's axes.
    #[must_use]
    pub fn facing_camera(self) -> Self {
        Self { flags: self.flags | FACES_CAMERA, ..self }
    }
}

/// Draws instances from one image in one call, unlit and alpha-blended in the order given.
/// The shader picks a [`Flipbook`]'s frames, so instances that stay put cost the CPU nothing.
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

    /// For instances that are each [`showing`](SpriteInstance::showing) a sprite of `texture`.
    pub fn for_sheet(
        gpu: &Gpu,
        target: &Target,
        texture: &Texture,
        filter: wgpu::FilterMode,
    ) -> Self {
        let unused = Flipbook::new([1, 1], [1, 1], 0.0).expect("one pixel is one cell");
        Self::new(gpu, target, &unused, texture, filter)
    }

    /// Changes its image for later draws, even within a pass.
    pub fn set_texture(&mut self, texture: &Texture, filter: wgpu::FilterMode) {
        self.texture = texture.bind(&self.gpu, filter);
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
        self.draw_range(pass, camera, 0..self.len);
    }

    /// Draws only those of the instances whose index is in `range`.
    pub fn draw_range(&self, pass: &mut wgpu::RenderPass, camera: &Camera, range: Range<u32>) {
        let end = range.end.min(self.len);
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip([&camera.bindings, &self.bindings, &self.texture]) {
            pass.set_bind_group(index, group, &[]);
        }
        self.instances.bind(pass);
        pass.draw(0..4, range.start.min(end)..end);
    }
}
