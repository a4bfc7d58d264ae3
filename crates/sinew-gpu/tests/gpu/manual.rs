//! The snippets of gpu.md, and the shader of sprites.md.

use glam::camera::rh::proj::directx;
use rayon::prelude::*;
use sinew::pose::Image;
use sinew::{Affine, Flipbook, Transform};
use sinew_gpu::draw::{
    Camera, CrowdRenderer, Instance, SpriteInstance, SpriteRenderer, Target, Texture, View,
};
use sinew_gpu::wgpu::{self, FilterMode, TextureFormat};
use sinew_gpu::{Gpu, GpuCrowd, PackedModel, wgsl};

use crate::offscreen::render;
use crate::support::{GPU, HERO, assert_shows, crowd_of, distance, people, poses_of, read};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Sees two metres either way from the origin.
fn lens() -> ([f32; 16], [f32; 16]) {
    let projection = directx::orthographic(-2.0, 2.0, -2.0, 2.0, -5.0, 5.0);
    (glam::Mat4::IDENTITY.to_cols_array(), projection.to_cols_array())
}

fn draws_something(target: &Target, draw: impl FnOnce(&mut wgpu::RenderPass)) -> bool {
    let picture = render(&GPU, target, [64; 2], wgpu::Color::TRANSPARENT, draw);
    picture.pixels().any(|pixel| pixel[3] > 0)
}

#[test]
fn a_crowd_is_posed() -> Outcome {
    let (device, queue, hero) = (GPU.device().clone(), GPU.queue().clone(), &*HERO);
    let mut animators = vec![hero.spawn(); 1000];
    let gpu = Gpu::new(&device, &queue)?;
    let packed = PackedModel::new(hero.model(), hero.library())?;
    let mut crowd = GpuCrowd::new(&gpu, &packed, 1000)?;

    crowd.set_all(&mut animators)?;
    crowd.submit();
    let palette: Vec<Affine> = read(&gpu, crowd.pages()[0].palettes(), packed.palette_len());
    assert!(palette.iter().any(|matrix| distance(matrix, &Affine::IDENTITY) > 0.1));
    Ok(())
}

#[test]
fn chunks_are_written_on_many_threads() -> Outcome {
    let (mut crowd, mut animators) = (crowd_of(&GPU, &HERO, 5), people(&HERO, 5));
    let runs = animators.par_chunks_mut(crowd.chunk_len());
    runs.zip(crowd.chunks_mut()).try_for_each(|(animators, chunk)| chunk.set_all(animators))?;
    crowd.submit();
    assert_shows(&GPU, &crowd, HERO.model(), &poses_of(&mut animators));
    Ok(())
}

#[test]
fn a_crowd_is_drawn() -> Outcome {
    let (gpu, mut crowd) = (GPU.clone(), crowd_of(&GPU, &HERO, 1));
    crowd.submit();
    let (surface_format, (world_to_camera, projection)) = (TextureFormat::Rgba8UnormSrgb, lens());
    let (character, body, view) = (0, Transform::IDENTITY, View::new(world_to_camera, projection));
    let target = Target::new(surface_format, Some(TextureFormat::Depth32Float)).with_samples(4);
    let mut renderer = CrowdRenderer::new(&crowd, &target)?;
    let camera = Camera::new(&gpu, &View::new(world_to_camera, projection));

    camera.set(&view);
    renderer.set_instances(&[Instance::new(character, body).tinted([1.0, 0.8, 0.8])])?;
    assert!(draws_something(&target, |pass| {
        renderer.draw(pass, &camera);
    }));
    Ok(())
}

#[test]
fn flipbooks_are_drawn() -> Outcome {
    let (gpu, target) = (GPU.clone(), Target::new(TextureFormat::Rgba8UnormSrgb, None));
    let bytes = include_bytes!("../../../sinew/examples/sprout/sprout.png").into();
    let image = Image::new("sprout", bytes);
    let flipbook = Flipbook::new([64, 80], [4, 4], 8.0)?;
    let (place, lit_at, seconds) = (Transform::IDENTITY, 1.0, 1.5);
    let camera = Camera::new(&gpu, &View::new(lens().0, lens().1));
    let sheet = Texture::decode(&gpu, &image)?;
    let mut fires = SpriteRenderer::new(&gpu, &target, &flipbook, &sheet, FilterMode::Nearest);
    fires.set_instances(&[SpriteInstance::new(place, lit_at).facing_camera()])?;
    assert!(draws_something(&target, |pass| {
        fires.set_time(seconds);
        fires.draw(pass, &camera);
    }));
    Ok(())
}

/// wgpu panics at a shader that is not valid.
#[test]
fn the_shaders_are_valid() {
    let skinning = "
        @group(1) @binding(0) var<storage> palettes: array<Affine>;

        fn vertex(character_in_page: u32, palette_len: u32, slots: vec4u, weights: vec4f) {
            let bind_position = vec3f();
            let bind_normal = vec3f(0.0, 1.0, 0.0);
            let skin = skin_matrix(character_in_page * palette_len, slots, weights);
            let position = affine_point(skin, bind_position);
            let normal = normalize(affine_normal(skin, bind_normal));
        }";
    let flipping = "
        @group(0) @binding(0) var sheet: texture_2d<f32>;
        @group(0) @binding(1) var linear: sampler;
        @group(0) @binding(2) var<uniform> fire: Flipbook;

        struct Fragment { uv: vec2f }
        fn fragment(in: Fragment, time: f32) {
            let color = textureSampleLevel(sheet, linear, flipbook_uv(fire, time, in.uv), 0.0);
        }";
    for source in [[wgsl::SKIN, skinning], [Flipbook::WGSL, flipping]] {
        let source = wgpu::ShaderSource::Wgsl(source.concat().into());
        _ = GPU.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    }
}
