//! A picture with depth that wgpu draws into and egui shows.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use sinew_gpu::draw::Target;
use sinew_gpu::wgpu::{self, FilterMode, TextureFormat, TextureUsages, TextureView};

const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// It is clear where nothing is drawn, so that the ground can be painted beneath it.
pub(super) struct Canvas {
    state: RenderState,
    pub size: [u32; 2],
    pub texture: TextureId,
    picture: TextureView,
    color: TextureView,
    depth: TextureView,
}

impl Canvas {
    pub(super) fn target() -> Target {
        Target::new(COLOR, Some(DEPTH)).with_samples(SAMPLES)
    }

    /// `size` is in pixels. A picture too large for the device is drawn smaller.
    pub(super) fn new(state: &RenderState, size: [u32; 2]) -> Self {
        let most = state.device.limits().max_texture_dimension_2d;
        let [width, height] = size.map(|side| side.clamp(1, most));
        let attachment = |format, sample_count, usage| {
            let texture = state.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("viewport"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let picture = attachment(COLOR, 1, TextureUsages::TEXTURE_BINDING);
        let [color, depth] =
            [COLOR, DEPTH].map(|format| attachment(format, SAMPLES, TextureUsages::empty()));
        let mut renderer = state.renderer.write();
        let texture =
            renderer.register_native_texture(&state.device, &picture, FilterMode::Nearest);
        Self { state: state.clone(), size, texture, picture, color, depth }
    }

    /// Replaces the picture with what `draw` puts in the pass.
    pub(super) fn render(&self, draw: impl FnOnce(&mut wgpu::RenderPass)) {
        fn cleared<T>(value: T) -> wgpu::Operations<T> {
            wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard }
        }
        let mut encoder = self.state.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("viewport"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: Some(&self.picture),
                ops: cleared(wgpu::Color::TRANSPARENT),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(cleared(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        self.state.queue.submit([encoder.finish()]);
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.texture);
    }
}
