use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::{Error, Gpu};

const LABEL: &str = "sinew instances";

/// A vertex buffer that grows to hold the latest list of instances.
#[derive(Debug)]
pub(super) struct InstanceBuffer(wgpu::Buffer);

impl InstanceBuffer {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self(gpu.buffer(LABEL, 0, BufferUsages::VERTEX | BufferUsages::COPY_DST))
    }

    pub(super) fn write(&mut self, gpu: &Gpu, instances: &[impl Pod]) -> Result<(), Error> {
        let size = size_of_val(instances) as u64;
        gpu.size_limit(BufferUsages::VERTEX).admit(size, "these instances")?;
        gpu.grow(&mut self.0, LABEL, size);
        gpu.queue().write_buffer(&self.0, 0, bytemuck::cast_slice(instances));
        Ok(())
    }

    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.0.slice(..));
    }
}
