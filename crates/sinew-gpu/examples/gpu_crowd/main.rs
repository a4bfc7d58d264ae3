//! A crowd in which everyone has a state machine of their own. Writes `crowd.png`.

mod offscreen;

use std::error::Error;
use std::process::ExitCode;

use glam::camera::rh::{proj::directx, view};
use glam::vec3;
use rayon::prelude::*;
use sinew::{Animator, Character, Quat, Step, Transform, Vec3};
use sinew_gpu::draw::{Camera, CrowdRenderer, Instance, Target, View};
use sinew_gpu::{Gpu, GpuCrowd, PackedModel, wgpu};

const COLUMNS: usize = 40;
const COUNT: usize = COLUMNS * 25;
const SIZE: [u32; 2] = [1152, 576];
const TINTS: [[f32; 3]; 4] = [[1.0; 3], [1.1, 1.2, 1.3], [0.7, 0.62, 0.5], [0.35, 0.28, 0.24]];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let gpu = pollster::block_on(Gpu::request(&wgpu::Instance::default()))?;
    let hero = sinew::builtin::character();
    let packed = PackedModel::new(hero.model(), hero.library())?;
    let mut crowd = GpuCrowd::new(&gpu, &packed, COUNT)?;
    let mut random = fastrand::Rng::with_seed(7);
    let mut people = (0..COUNT).map(|_| spawn(&hero, &mut random)).collect::<Result<Vec<_>>>()?;

    // One frame: each thread advances its characters and writes their Plans.
    let runs = people.par_chunks_mut(crowd.chunk_len());
    runs.zip(crowd.chunks_mut()).try_for_each(|(people, chunk)| {
        let mut step = Step::new();
        for (index, person) in people.iter_mut().enumerate() {
            person.advance(1.0 / 60.0, &mut step).expect("the time step is finite");
            chunk.set(index, person)?;
        }
        Ok::<_, sinew_gpu::Error>(())
    })?;
    let uploaded = crowd.submit();
    assert_eq!(uploaded.plans, COUNT);

    let depth = Some(wgpu::TextureFormat::Depth32Float);
    let target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb, depth).with_samples(4);
    let mut renderer = CrowdRenderer::new(&crowd, &target)?;
    let instances: Vec<Instance> = (0..COUNT).map(|index| place(index, &mut random)).collect();
    renderer.set_instances(&instances)?;

    let eye = view::look_at_mat4(vec3(2.0, 4.2, 6.5), vec3(0.0, 0.2, -5.0), glam::Vec3::Y);
    let lens = directx::perspective(0.62, SIZE[0] as f32 / SIZE[1] as f32, 0.5, 200.0);
    let camera = Camera::new(&gpu, &View::new(eye.to_cols_array(), lens.to_cols_array()));
    let haze = wgpu::Color { r: 0.8, g: 0.82, b: 0.85, a: 1.0 };
    offscreen::render(&gpu, &target, SIZE, haze, |pass| renderer.draw(pass, &camera))
        .save("crowd.png")?;

    let (adapter, bytes) = (gpu.device().adapter_info().name, uploaded.bytes / COUNT);
    println!("crowd.png: {COUNT} characters on {adapter}, from {bytes} bytes each a frame");
    Ok(())
}

/// Someone who stands, walks or runs, and may be waving or jumping.
fn spawn(hero: &Character, random: &mut fastrand::Rng) -> Result<Animator> {
    let (mut animator, mut step) = (hero.spawn(), Step::new());
    animator.set_damped(hero.float("speed")?, (random.f32() * 5.0 - 0.8).max(0.0), 0.0, 0.0)?;
    animator.advance(random.f32() * 3.0, &mut step)?;
    if let Some(action) = ["wave", "jump"].get(random.usize(..6)) {
        animator.trigger(hero.trigger(action)?)?;
    }
    for _ in 0..random.u32(4..10) {
        animator.advance(0.1, &mut step)?;
    }
    Ok(animator)
}

fn place(index: usize, random: &mut fastrand::Rng) -> Instance {
    let [x, z, turn] = [(); 3].map(|()| random.f32() - 0.5);
    let (column, row) = ((index % COLUMNS) as f32 - COLUMNS as f32 / 2.0, (index / COLUMNS) as f32);
    let position =
        Vec3::new(1.5 * (column + (0.38 * row).fract()) + 0.6 * x, 0.0, -1.9 * row + 0.9 * z);
    let body = Transform::new(position, Quat::from_axis_angle(Vec3::Y, 1.2 * turn - 0.3));
    Instance::new(index, body).tinted(TINTS[random.usize(..TINTS.len())])
}
