use std::array::from_fn;

use sinew_pose::Vec3;
use wgpu::{BindGroup, BindGroupLayout, BufferUsages};

use super::target::{UNIFORM, bind_layout};
use crate::Gpu;

/// Where a scene is seen from, and how it is lit. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Column-major, as glam's `to_cols_array` gives. The camera looks along its own -Z.
    pub world_to_camera: [f32; 16],
    /// Column-major, into wgpu's clip space: Y up, and depth from 0 to 1.
    pub projection: [f32; 16],
    /// The direction towards the sun, of any length.
    pub to_sun: Vec3,
    /// The light on a surface that faces the sun.
    pub sun: [f32; 3],
    /// The ambient light on a surface that faces up.
    pub sky: [f32; 3],
    /// The ambient light on a surface that faces down.
    pub ground: [f32; 3],
}

impl View {
    /// In daylight, with the sun high and towards +Z.
    pub fn new(world_to_camera: [f32; 16], projection: [f32; 16]) -> Self {
        Self {
            world_to_camera,
            projection,
            to_sun: Vec3::new(-0.5, 0.8, 0.6),
            sun: [0.8, 0.75, 0.66],
            sky: [0.32, 0.35, 0.4],
            ground: [0.16, 0.15, 0.14],
        }
    }

    /// The shader's `View`.
    fn to_uniform(self) -> Uniform {
        let Self { world_to_camera: view, projection, .. } = self;
        let product = |column: usize, row: usize| {
            (0..4).map(|term| projection[term * 4 + row] * view[column * 4 + term]).sum()
        };
        let [a, b, c, d] = from_fn(|column| from_fn(|row| product(column, row)));
        let axis = |row: usize| Vec3::from(from_fn(|column| view[column * 4 + row]));
        let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
        let [right, up, to_sun] =
            [axis(0), axis(1), self.to_sun].map(|v| padded(v.normalize_or_zero().to_array()));
        [a, b, c, d, right, up, to_sun, padded(self.sun), padded(self.sky), padded(self.ground)]
    }
}

type Uniform = [[f32; 4]; 10];

/// A [`View`] on the GPU, which any number of renderers can draw from.
#[derive(Debug)]
pub struct Camera {
    queue: wgpu::Queue,
    uniform: wgpu::Buffer,
    pub(super) bindings: BindGroup,
}

impl Camera {
    /// A camera that starts with `view`.
    pub fn new(gpu: &Gpu, view: &View) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let uniform = gpu.buffer("sinew view", size_of::<Uniform>() as u64, usage);
        let bindings = gpu.bind(&Self::layout(gpu), [uniform.as_entire_binding()]);
        let camera = Self { queue: gpu.queue().clone(), uniform, bindings };
        camera.set(view);
        camera
    }

    /// Applies to all of the next submission, so give each view within one a camera of its own.
    pub fn set(&self, view: &View) {
        self.queue.write_buffer(&self.uniform, 0, bytemuck::cast_slice(&view.to_uniform()));
    }

    pub(super) fn layout(gpu: &Gpu) -> BindGroupLayout {
        bind_layout(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM])
    }
}
