//! The caller's device, and what all crowds on it share.

use wgpu::util::DeviceExt;
use wgpu::{BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages};

use crate::error::{Limit, limit};
use crate::{Error, wgsl};

/// A device and its queue, with the compute shader compiled. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(crate) pose: wgpu::ComputePipeline,
}

impl Gpu {
    /// Works on your device, which needs no feature and no more than WebGPU's default limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let (limits, threads) = (device.limits(), wgsl::THREADS as u64);
        for (limit, needed) in [
            (limit!(limits, max_compute_invocations_per_workgroup), threads),
            (limit!(limits, max_compute_workgroup_size_x), threads),
            (limit!(limits, max_compute_workgroup_storage_size), threads * 52),
            (limit!(limits, max_compute_workgroups_per_dimension), 1),
            (limit!(limits, max_storage_buffers_per_shader_stage), 7),
        ] {
            limit.admit(needed, "the posing shader")?;
        }
        let pose = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("sinew pose"),
            layout: None,
            module: &shader(device, "sinew pose", wgsl::POSE),
            entry_point: Some("pose"),
            // The shader writes all the workgroup memory that it reads.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Ok(Self { device: device.clone(), queue: queue.clone(), limits, pose })
    }

    /// For a program with no device yet: takes the fastest adapter, with all its limits, and with
    /// timestamp queries if it has them.
    pub async fn request(instance: &wgpu::Instance) -> Result<Self, Error> {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|error| Error::NoAdapter(error.to_string()))?;
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let found = adapter.request_device(&wanted).await;
        let (device, queue) = found.map_err(|error| Error::NoAdapter(error.to_string()))?;
        Self::new(&device, &queue)
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The limit on the bytes in a buffer that is used so.
    pub(crate) fn size_limit(&self, usage: BufferUsages) -> Limit {
        let whole = limit!(self.limits, max_buffer_size);
        let bound = limit!(self.limits, max_storage_buffer_binding_size);
        let is_tighter = usage.contains(BufferUsages::STORAGE) && bound.allowed <= whole.allowed;
        if is_tighter { bound } else { whole }
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Buffer {
        let (label, size) = (Some(label), size.max(LEAST_BYTES as u64));
        let wanted = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&wanted)
    }

    /// `what` names the contents, for errors and debuggers.
    pub(crate) fn filled(
        &self,
        what: &str,
        contents: &[u8],
        usage: BufferUsages,
    ) -> Result<Buffer, Error> {
        self.size_limit(usage).admit(contents.len() as u64, what)?;
        let (label, contents) = (Some(what), never_empty(contents));
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label,
            contents,
            usage,
        }))
    }

    /// Replaces a buffer of under `size` bytes with an empty one that has room to spare.
    pub(crate) fn grow(&self, buffer: &mut Buffer, label: &str, size: u64) -> bool {
        let (is_short, usage) = (buffer.size() < size, buffer.usage());
        if is_short {
            let most = self.size_limit(usage).allowed / 4 * 4;
            *buffer = self.buffer(label, size.next_power_of_two().min(most), usage);
        }
        is_short
    }

    /// Binds the resources in order, from binding 0.
    pub(crate) fn bind<const N: usize>(
        &self,
        layout: &BindGroupLayout,
        resources: [BindingResource; N],
    ) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let wanted = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&wanted)
    }
}

/// A bound array needs an element, and none of ours is larger than this.
const LEAST_BYTES: usize = 64;

pub(crate) fn never_empty(bytes: &[u8]) -> &[u8] {
    if bytes.is_empty() { &[0; LEAST_BYTES] } else { bytes }
}

pub(crate) fn shader(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}
