//! Times one frame of a crowd, stage by stage, on the fastest adapter.
//!
//! `cargo bench -p sinew-gpu -- 20000` sets the number of characters.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use sinew::{Animator, Step};
use sinew_gpu::wgpu::{self, BufferUsages};
use sinew_gpu::{Gpu, GpuCrowd, PackedModel};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const LOCOMOTION: &str = include_str!("../../../benches/controllers/locomotion.toml");
const UPPER_LAYERS: &str = include_str!("../../../benches/controllers/upper_layers.toml");

/// The best frame is reported: other work on the machine can only add time.
const MIN_FRAMES: usize = 5;
const MIN_TIME: Duration = Duration::from_secs(2);

fn main() -> std::process::ExitCode {
    run().map_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0).into()
}

fn run() -> Result<()> {
    let count = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(count) => count.parse().ok().filter(|&count| count > 0),
        None => Some(if cfg!(debug_assertions) { 1_000 } else { 100_000 }),
    };
    let count = count.ok_or("the only argument is a number of characters, such as 20000")?;
    let gpu = pollster::block_on(Gpu::request(&wgpu::Instance::default()))?;
    let wgpu::AdapterInfo { name, device_type, backend, driver, driver_info, .. } =
        gpu.device().adapter_info();
    println!("{name}: {device_type:?}, {backend}, {driver} {driver_info}");
    if device_type == wgpu::DeviceType::Cpu {
        println!("This adapter is software. Its times say nothing of a GPU's.");
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build");
    }
    let clock = Clock::new(&gpu);
    let layers = UPPER_LAYERS.replace("format = 1", "");
    for (title, layers) in [("Locomotion", ""), ("Layered", &layers)] {
        let text = format!("model = \"mannequin.glb\"\n{LOCOMOTION}{layers}");
        report(&gpu, clock.as_ref(), title, &sinew::builtin::with_controller(&text)?, count)?;
    }
    Ok(())
}

fn report(
    gpu: &Gpu,
    clock: Option<&Clock>,
    title: &str,
    hero: &sinew::Character,
    count: usize,
) -> Result<()> {
    let packed = PackedModel::new(hero.model(), hero.library())?;
    let mut crowd = GpuCrowd::new(gpu, &packed, count)?;
    let mut people = (0..count).map(|seed| walker(hero, seed)).collect::<Result<Vec<_>>>()?;
    let mut steps = vec![Step::new(); crowd.chunks_mut().len()];

    let (start, mut frames, mut best, mut bytes) = (Instant::now(), 0, [Duration::MAX; 4], 0);
    while frames < MIN_FRAMES || start.elapsed() < MIN_TIME {
        let began = Instant::now();
        let runs = people.par_chunks_mut(crowd.chunk_len()).zip(crowd.chunks_mut());
        runs.zip(&mut steps).try_for_each(|((people, chunk), step)| {
            people.iter_mut().enumerate().try_for_each(|(index, person)| -> Result<()> {
                person.advance(1.0 / 60.0, step)?;
                Ok(chunk.set(index, person)?)
            })
        })?;
        let written = Instant::now();
        let uploaded = crowd.upload();
        let staged = Instant::now();
        let compute = dispatch(gpu, clock, &crowd)?;
        let times = [written - began, staged - written, staged.elapsed(), compute];
        best = std::array::from_fn(|stage| best[stage].min(times[stage]));
        assert_eq!(uploaded.plans, count, "the GPU should pose everyone");
        (frames, bytes) = (frames + 1, uploaded.bytes / count);
    }

    let (slots, threads) = (packed.palette_len(), rayon::current_num_threads());
    println!("\n{title}: {count} characters, {slots} matrices out and {bytes} bytes in for each");
    let stages = [
        &format!("CPU: advance and write Plans, {threads} threads"),
        "CPU: stage the upload",
        "Transfer and compute, by the CPU's clock",
        "Compute, by the device's timestamps",
    ];
    for (stage, time) in stages.iter().zip(best).take(if clock.is_some() { 4 } else { 3 }) {
        println!("  {stage:<46}{:>10.3} ms", time.as_secs_f64() * 1e3);
    }
    Ok(())
}

/// At a phase and a mix of three clips of its own.
fn walker(hero: &sinew::Character, seed: usize) -> Result<Animator> {
    let (mut random, mut animator) = (fastrand::Rng::with_seed(seed as u64), hero.spawn());
    for parameter in ["moving", "running"] {
        animator.set(hero.float(parameter)?, 0.1 + 0.8 * random.f32())?;
    }
    animator.advance(3.0 * random.f32(), &mut Step::new())?;
    Ok(animator)
}

/// Poses the crowd and waits. Returns what the `clock` measured, or zero.
fn dispatch(gpu: &Gpu, clock: Option<&Clock>, crowd: &GpuCrowd) -> Result<Duration> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let timestamp_writes = clock.map(|clock| wgpu::ComputePassTimestampWrites {
        query_set: &clock.queries,
        beginning_of_pass_write_index: Some(0),
        end_of_pass_write_index: Some(1),
    });
    let pass = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
    crowd.dispatch(&mut encoder.begin_compute_pass(&pass));
    if let Some(Clock { queries, resolved, readable }) = clock {
        encoder.resolve_query_set(queries, 0..2, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, None);
        encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., |_| ());
    }
    gpu.queue().submit([encoder.finish()]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    let Some(Clock { readable, .. }) = clock else { return Ok(Duration::ZERO) };
    let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readable.get_mapped_range(..)?);
    readable.unmap();
    let period = f64::from(gpu.queue().get_timestamp_period());
    Ok(Duration::from_secs_f64(end.wrapping_sub(start) as f64 * period * 1e-9))
}

/// Two timestamps, and the way to read them.
struct Clock {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl Clock {
    fn new(gpu: &Gpu) -> Option<Self> {
        let (device, ty) = (gpu.device(), wgpu::QueryType::Timestamp);
        let buffer = |usage| {
            let (label, mapped_at_creation) = (None, false);
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: 16,
                usage,
                mapped_at_creation,
            })
        };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty,
                count: 2,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        })
    }
}
