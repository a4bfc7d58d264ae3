//! As much of a crowd as fits one set of buffers and one dispatch.

use std::ops::Range;

use sinew_pose::Affine;
use wgpu::{BindGroup, Buffer, BufferUsages};

use crate::chunk::{self, Chunk};
use crate::{Gpu, PackedModel};

const PLANS: &str = "sinew plans";

/// The buffers of a run of a crowd's characters. They last as long as the crowd, and can be bound
/// as storage or copied from.
#[derive(Debug)]
pub struct Page {
    characters: Range<usize>,
    shape: Buffer,
    plans: Buffer,
    palettes: Buffer,
    morph_weights: Buffer,
    /// Made by the first upload, and again whenever a buffer is replaced.
    bindings: Option<BindGroup>,
}

impl Page {
    /// The indices in the crowd of its characters.
    pub fn characters(&self) -> Range<usize> {
        self.characters.clone()
    }

    /// [`PackedModel::palette_len`] matrices of 48 bytes, for one character after another.
    pub fn palettes(&self) -> &Buffer {
        &self.palettes
    }

    /// An `f32` for each of the rig's morphs, for one character after another.
    pub fn morph_weights(&self) -> &Buffer {
        &self.morph_weights
    }

    pub(crate) fn new(gpu: &Gpu, model: &PackedModel, characters: Range<usize>) -> Self {
        let output = |label, each: usize| {
            let size = each as u64 * characters.len() as u64;
            gpu.buffer(label, size, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
        };
        let input = |label, usage| gpu.buffer(label, 0, usage | BufferUsages::COPY_DST);
        let shape = input("sinew shape", BufferUsages::UNIFORM);
        gpu.queue().write_buffer(&shape, 0, &model.shape(characters.len()));
        Self {
            shape,
            plans: input(PLANS, BufferUsages::STORAGE),
            palettes: output("sinew palettes", model.palette_len() * size_of::<Affine>()),
            morph_weights: output("sinew morphs", size_of::<f32>() * model.rig().morphs().len()),
            bindings: None,
            characters,
        }
    }

    /// Empties its chunks into one write, and returns how many bytes that took.
    pub(crate) fn upload(
        &mut self,
        gpu: &Gpu,
        tables: &[Buffer; 4],
        chunks: &mut [Chunk],
    ) -> usize {
        let size = chunk::size_in_bytes(chunks);
        if gpu.grow(&mut self.plans, PLANS, size as u64) || self.bindings.is_none() {
            self.bind(gpu, tables);
        }
        // There is no staging memory only if the device is lost, which wgpu reports itself.
        let mut staging = wgpu::BufferSize::new(size as u64)
            .and_then(|size| gpu.queue().write_buffer_with(&self.plans, 0, size));
        chunk::drain(chunks, |at, bytes| {
            if let Some(staging) = &mut staging {
                staging.slice(at..at + bytes.len()).copy_from_slice(bytes);
            }
        });
        size
    }

    pub(crate) fn bind(&mut self, gpu: &Gpu, [nodes, binds, tracks, values]: &[Buffer; 4]) {
        let Self { shape, plans, palettes, morph_weights, .. } = &*self;
        let buffers = [shape, nodes, binds, tracks, values, plans, palettes, morph_weights];
        let layout = gpu.pose.get_bind_group_layout(0);
        self.bindings = Some(gpu.bind(&layout, buffers.map(Buffer::as_entire_binding)));
    }

    pub(crate) fn dispatch(&self, model: &PackedModel, pass: &mut wgpu::ComputePass) {
        pass.set_bind_group(0, self.bindings.as_ref(), &[]);
        pass.dispatch_workgroups(model.workgroups(self.characters.len()), 1, 1);
    }
}
