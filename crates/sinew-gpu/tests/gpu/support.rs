use std::sync::LazyLock;

use bytemuck::Pod;
use sinew::{Affine, Character, Model, Pose};
use sinew_gpu::{Gpu, GpuCrowd, PackedModel, wgpu};

use crate::offscreen::read_back;

/// In metres, for a point up to a metre from the origin along each axis.
pub(crate) const TOLERANCE: f32 = 1e-3;

pub(crate) static HERO: LazyLock<Character> = LazyLock::new(sinew::builtin::character);

/// With WebGPU's default limits and no features.
pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| limited(Default::default()).unwrap());

pub(crate) fn limited(required_limits: wgpu::Limits) -> Result<Gpu, sinew_gpu::Error> {
    static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
        let found = wgpu::Instance::default().request_adapter(&Default::default());
        pollster::block_on(found).expect("these tests need an adapter: see docs/gpu.md")
    });
    let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(ADAPTER.request_device(&wanted)).unwrap();
    Gpu::new(&device, &queue)
}

pub(crate) fn crowd_of(gpu: &Gpu, hero: &Character, len: usize) -> GpuCrowd {
    GpuCrowd::new(gpu, &PackedModel::new(hero.model(), hero.library()).unwrap(), len).unwrap()
}

pub(crate) fn read<T: Pod>(gpu: &Gpu, buffer: &wgpu::Buffer, len: usize) -> Vec<T> {
    let encoder = gpu.device().create_command_encoder(&Default::default());
    let bytes = read_back(gpu, encoder, buffer.size(), |encoder, to| {
        encoder.copy_buffer_to_buffer(buffer, 0, to, 0, None);
    });
    bytes.chunks(size_of::<T>()).take(len).map(bytemuck::pod_read_unaligned).collect()
}

/// What the GPU holds for a crowd.
#[derive(Debug, PartialEq)]
pub(crate) struct Output {
    pub palettes: Vec<Affine>,
    pub morph_weights: Vec<f32>,
}

impl Output {
    pub(crate) fn of(gpu: &Gpu, crowd: &GpuCrowd) -> Self {
        let (slots, morphs) = (crowd.model().palette_len(), crowd.model().rig().morphs().len());
        let mut all = Self { palettes: Vec::new(), morph_weights: Vec::new() };
        for page in crowd.pages() {
            let len = page.characters().len();
            all.palettes.extend(read::<Affine>(gpu, page.palettes(), len * slots));
            all.morph_weights.extend(read::<f32>(gpu, page.morph_weights(), len * morphs));
        }
        all
    }
}

/// Checks every part's palette and every morph weight against the CPU's. Returns the largest
/// distance.
#[track_caller]
pub(crate) fn assert_shows(gpu: &Gpu, crowd: &GpuCrowd, model: &Model, poses: &[Pose]) -> f32 {
    assert_eq!(crowd.len(), poses.len());
    let (output, packed) = (Output::of(gpu, crowd), crowd.model());
    let (mut worst, mut expected) = (0_f32, Vec::new());
    for (character, pose) in poses.iter().enumerate() {
        let palette = &output.palettes[character * packed.palette_len()..];
        let matrices = pose.model_matrices();
        for (index, part) in model.parts.iter().enumerate() {
            model.palette(part, &matrices, &mut expected);
            for (expected, &slot) in expected.iter().zip(packed.part_slots(index)) {
                let apart = distance(expected, &palette[slot as usize]);
                assert!(apart < TOLERANCE, "character {character}, slot {slot}: {apart} m apart");
                worst = worst.max(apart);
            }
        }
        let weights = &output.morph_weights[character * pose.morph_weights().len()..];
        for (expected, found) in pose.morph_weights().iter().zip(weights) {
            assert!((expected - found).abs() < 1e-4, "character {character}: {expected}, {found}");
        }
    }
    worst
}

/// A bound on how far apart they put any point within a metre of the origin along each axis.
pub(crate) fn distance(a: &Affine, b: &Affine) -> f32 {
    let along = |row: usize| (0..4).map(|at| (a.rows[row][at] - b.rows[row][at]).abs()).sum();
    sinew::Vec3::from([0, 1, 2].map(along)).length()
}

/// The hero at speeds from standing to running, some waving and some jumping.
pub(crate) fn people(hero: &Character, len: usize) -> Vec<sinew::Animator> {
    let person = |index: usize| {
        let (mut animator, mut step) = (hero.spawn(), sinew::Step::new());
        let speed = 4.5 * index as f32 / len as f32;
        animator.set_damped(hero.float("speed").unwrap(), speed, 0.0, 0.0).unwrap();
        animator.advance(0.137 * index as f32, &mut step).unwrap();
        if let Some(action) = ["wave", "jump"].get(index % 3) {
            animator.trigger(hero.trigger(action).unwrap()).unwrap();
        }
        (0..3).for_each(|_| animator.advance(0.07, &mut step).unwrap());
        animator
    };
    (0..len).map(person).collect()
}

pub(crate) fn poses_of(performers: &mut [impl sinew::animator::Performer]) -> Vec<Pose> {
    let mut poses = Vec::new();
    for performer in performers {
        let mut pose = Pose::new(performer.rig());
        performer.evaluate(&mut pose);
        poses.push(pose);
    }
    poses
}
