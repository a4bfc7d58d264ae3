//! The caller's attachments, and pipelines that fit them.

use wgpu::{BindGroupLayout, BindingType, BufferBindingType, CompareFunction, TextureFormat};

use super::{Camera, Texture};
use crate::Gpu;

/// The attachments of the pass that a renderer will draw into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The format of its one colour attachment.
    pub color: TextureFormat,
    /// The format of its depth attachment. Characters need one to hide their own far sides.
    pub depth: Option<TextureFormat>,
    /// `LessEqual` at first; `GreaterEqual` for reversed depth.
    pub depth_compare: CompareFunction,
    /// Samples in each pixel; 1 at first.
    pub samples: u32,
    /// Whether the shader encodes its colours as sRGB. At first it does for `Rgba8Unorm` and
    /// `Bgra8Unorm`, which is what egui expects, and writes linear colours to any other format.
    pub encodes_srgb: bool,
}

impl Target {
    /// A pass with those formats.
    pub fn new(color: TextureFormat, depth: Option<TextureFormat>) -> Self {
        let encodes_srgb = matches!(color, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm);
        Self { color, depth, depth_compare: CompareFunction::LessEqual, samples: 1, encodes_srgb }
    }

    /// The same, multisampled.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }
}

/// What differs between the renderers' pipelines. Group 0 is the camera, and group 2 a texture.
pub(super) struct Pipeline<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub fragment: &'a str,
    pub own_group: &'a BindGroupLayout,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub topology: wgpu::PrimitiveTopology,
    /// What blends is tested against depth, but does not write it.
    pub blend: Option<wgpu::BlendState>,
}

impl Pipeline<'_> {
    pub(super) fn build(&self, gpu: &Gpu, target: &Target) -> wgpu::RenderPipeline {
        let Self { module, fragment, own_group, buffers, topology, blend } = *self;
        let groups = [&Camera::layout(gpu), own_group, &Texture::layout(gpu)];
        let layout = gpu.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups.map(Some),
            ..Default::default()
        });
        let constants = [("ENCODES_SRGB", target.encodes_srgb.into())];
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sinew draw"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(blend.is_none()),
                depth_compare: Some(target.depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend, ..target.color.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(super) const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
pub(super) const STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: true });

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A group with bindings of those types, from 0.
pub(super) fn bind_layout(
    gpu: &Gpu,
    visibility: wgpu::ShaderStages,
    types: &[BindingType],
) -> BindGroupLayout {
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    let wanted = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    gpu.device().create_bind_group_layout(&wanted)
}
