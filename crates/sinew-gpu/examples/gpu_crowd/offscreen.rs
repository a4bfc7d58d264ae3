//! A render pass with no window. A game draws into its own, and reads nothing back.

use image::RgbaImage;
use sinew_gpu::Gpu;
use sinew_gpu::draw::Target;
use sinew_gpu::wgpu::{self, BufferUsages, TextureUsages};

/// Clears to `background`, lets `draw` fill the pass, and waits for the pixels. The width must be
/// a multiple of 64.
pub(crate) fn render(
    gpu: &Gpu,
    target: &Target,
    [width, height]: [u32; 2],
    background: wgpu::Color,
    draw: impl FnOnce(&mut wgpu::RenderPass),
) -> RgbaImage {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let attachment = |format, sample_count, usage| {
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    };
    let picture = attachment(target.color, 1, TextureUsages::COPY_SRC);
    let sampled = |format| attachment(format, target.samples, TextureUsages::empty());
    let (color, depth) = (sampled(target.color), target.depth.map(sampled));
    let is_resolved = target.samples > 1;
    let farthest = if target.depth_compare == wgpu::CompareFunction::LessEqual { 1.0 } else { 0.0 };

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: if is_resolved { &color } else { &picture },
            depth_slice: None,
            resolve_target: is_resolved.then_some(&picture),
            ops: cleared(background),
        })],
        depth_stencil_attachment: depth.as_ref().map(|view| {
            let depth_ops = Some(cleared(farthest));
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
        }),
        ..Default::default()
    }));
    let pixels = read_back(gpu, encoder, u64::from(4 * width * height), |encoder, buffer| {
        let bytes_per_row = Some(4 * width);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(picture.texture().as_image_copy(), to, size);
    });
    RgbaImage::from_raw(width, height, pixels).expect("there are four bytes for each pixel")
}

/// Lets `copy` fill a buffer of `size` bytes, submits the encoder, and waits for them.
pub(crate) fn read_back(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<u8> {
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let wanted = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let buffer = gpu.device().create_buffer(&wanted);
    copy(&mut encoder, &buffer);
    gpu.queue().submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("it is for mapping"));
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device is not lost");
    buffer.get_mapped_range(..).expect("it is mapped").to_vec()
}

fn cleared<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}
