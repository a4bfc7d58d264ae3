//! Pictures of characters, judged by their pixels.

use std::sync::Arc;

use glam::camera::rh::proj::directx;
use image::RgbaImage;
use sinew::pose::{
    AlphaMode, Deformed, Image, Influence, Joint, Library, Material, Mesh, Morph, MorphTarget,
    Part, Skin,
};
use sinew::{Affine, Model, Pose, Rig, Transform, Vec3};
use sinew_gpu::draw::{Camera, CrowdRenderer, Instance, Target, Texture, View};
use sinew_gpu::wgpu::{self, TextureFormat};
use sinew_gpu::{Error, Gpu, GpuCrowd, PackedModel};

use crate::offscreen::render;
use crate::support::{GPU, HERO, crowd_of, limited, people, poses_of};

const SIDE: u32 = 128;

fn target() -> Target {
    Target::new(TextureFormat::Rgba8UnormSrgb, Some(TextureFormat::Depth32Float))
}

/// Looks along -Z at the square from the origin to (2, 2).
fn view() -> View {
    let lens = directx::orthographic(0.0, 2.0, 0.0, 2.0, -5.0, 5.0);
    View::new(glam::Mat4::IDENTITY.to_cols_array(), lens.to_cols_array())
}

/// Surfaces that face the camera show their own colour, and those that face away are black.
fn head_on() -> View {
    let mut view = view();
    (view.to_sun, view.sun, view.sky, view.ground) = (Vec3::Z, [1.0; 3], [0.0; 3], [0.0; 3]);
    view
}

fn picture(
    gpu: &Gpu,
    crowd: &GpuCrowd,
    target: &Target,
    view: &View,
    of: &[Instance],
) -> RgbaImage {
    let (mut renderer, camera) =
        (CrowdRenderer::new(crowd, target).unwrap(), Camera::new(gpu, view));
    renderer.set_instances(of).unwrap();
    render(gpu, target, [SIDE; 2], wgpu::Color::TRANSPARENT, |pass| renderer.draw(pass, &camera))
}

fn at(picture: &RgbaImage, x: f32, y: f32) -> [u8; 4] {
    picture.get_pixel((x * 64.0) as u32, ((2.0 - y) * 64.0) as u32).0
}

fn one_at_rest(model: &Model) -> GpuCrowd {
    let packed = PackedModel::new(model, &Library::new(&model.rig)).unwrap();
    GpuCrowd::new(&GPU, &packed, 1).unwrap()
}

/// A rigid square from the origin to (1, 1), with no normals, on a rig of six roots.
fn square(edit: impl FnOnce(&mut Mesh)) -> Model {
    let mut mesh = Mesh::new(
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[x, y]| Vec3::new(x, y, 0.0)).into(),
        vec![[0, 1, 2], [0, 2, 3]],
    );
    mesh.uvs = vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    edit(&mut mesh);
    let morphs = vec![Morph::new("", 0, 0.0); 2];
    let rig = Rig::with_morphs(vec![Joint::new("", None, Transform::IDENTITY); 6], morphs);
    let part = Part::new(0, mesh).with_first_morph(1);
    let mut model = Model::new(rig.unwrap());
    model.parts.push(part);
    model
}

fn painted(mut model: Model, base_color: [f32; 4], bytes: Option<Vec<u8>>) -> Model {
    let texture = bytes.map(|bytes| Arc::new(Image::new("paint", bytes)));
    let material = Material::new("", base_color).with_texture(texture);
    model.materials.push(material.with_alpha_mode(AlphaMode::Blend));
    model.parts[0].material = Some(0);
    model
}

#[test]
fn the_mannequin_looks_as_it_does_when_the_cpu_skins_it() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 4), people(&HERO, 4));
    crowd.set_all(&mut people).unwrap();
    crowd.submit();
    let place = Transform::from_xyz(1.0, 0.0, 0.0);
    let drawn = picture(&GPU, &crowd, &target(), &view(), &[Instance::new(3, place)]);

    let pose = poses_of(&mut people).remove(3);
    let mut statue = Model::new(square(|_| ()).rig);
    statue.materials = HERO.model().materials.clone();
    for part in &HERO.model().parts {
        let mut deformed = Deformed::default();
        HERO.model().deform(part, &pose.model_matrices(), pose.morph_weights(), &mut deformed);
        let mut mesh = Mesh::clone(&part.mesh);
        (mesh.positions, mesh.normals) = (deformed.positions, deformed.normals);
        mesh.morph_targets.clear();
        statue.parts.push(Part::new(0, mesh).with_material(part.material));
    }
    let expected =
        picture(&GPU, &one_at_rest(&statue), &target(), &view(), &[Instance::new(0, place)]);

    let covered = drawn.pixels().filter(|pixel| pixel[3] > 0).count();
    let pairs = drawn.pixels().zip(expected.pixels());
    let differing = pairs.filter(|(a, b)| (0..4).any(|c| a[c].abs_diff(b[c]) > 2)).count();
    assert!(covered > 1_500 && differing < 8, "{differing} of {covered} pixels differ");
}

#[test]
fn instances_in_any_order_find_their_characters_across_pages() {
    let limits = wgpu::Limits { max_compute_workgroups_per_dimension: 1, ..Default::default() };
    let split = limited(limits).unwrap();
    let instances = [6, 0, 4, 6, 2].into_iter().zip([0.2, 0.6, 1.0, 1.4, 1.8]);
    let instances: Vec<_> = instances
        .map(|(character, x)| Instance::new(character, Transform::from_xyz(x, 0.0, x)))
        .collect();
    let [(1, whole), (3, paged)] = [&*GPU, &split].map(|gpu| {
        let mut crowd = crowd_of(gpu, &HERO, 7);
        crowd.set_all(&mut people(&HERO, 7)).unwrap();
        crowd.submit();
        (crowd.pages().len(), picture(gpu, &crowd, &target(), &view(), &instances))
    }) else {
        panic!("only the second should be split");
    };
    assert!(whole.pixels().filter(|pixel| pixel[3] > 0).count() > 5_000);
    assert!(whole == paged);
}

#[test]
fn morphs_and_every_influence_move_a_vertex() {
    let mut model = square(|mesh| {
        let six =
            (0..6).map(|joint| Influence { joint, weight: [0.1, 0.5][usize::from(joint / 5)] });
        mesh.influences = six.collect::<Vec<_>>().repeat(4);
        mesh.morph_targets = vec![MorphTarget::new(vec![Vec3::Y; 4], Vec::new())];
    });
    model.skins.push(Skin::new((0..6).collect(), vec![Affine::IDENTITY; 6]));
    model.parts[0].skin = Some(0);
    let packed = PackedModel::new(&model, &Library::new(&model.rig)).unwrap();
    let (mut crowd, mut pose) = (GpuCrowd::new(&GPU, &packed, 2).unwrap(), Pose::new(&model.rig));
    pose.set_translation(5, Vec3::X);
    pose.morph_weights_mut()[1] = 0.75;
    crowd.set_pose(1, &pose).unwrap();
    crowd.submit();

    let drawn = picture(&GPU, &crowd, &target(), &head_on(), &[Instance::new(1, Affine::IDENTITY)]);
    for (x, y, pixel) in drawn.enumerate_pixels() {
        let is_inside = (32..96).contains(&x) && (16..80).contains(&y);
        assert_eq!(pixel.0, [if is_inside { 255 } else { 0 }; 4], "at {x}, {y}");
    }
}

#[test]
fn textures_are_upright_and_their_holes_are_cut_out() {
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let image = RgbaImage::from_fn(16, 16, |x, y| quarters[(y / 8 * 2 + x / 8) as usize].into());
    let mut png = std::io::Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let crowd = one_at_rest(&painted(square(|_| ()), [1.0; 4], Some(png.into_inner())));

    let drawn = picture(&GPU, &crowd, &target(), &head_on(), &[Instance::new(0, Affine::IDENTITY)]);
    let found =
        [[0.25, 0.75], [0.75, 0.75], [0.25, 0.25], [0.75, 0.25]].map(|[x, y]| at(&drawn, x, y));
    assert_eq!(found, [quarters[0], quarters[1], quarters[2], [0; 4]]);
}

#[test]
fn a_clear_material_is_not_drawn_and_a_mesh_without_uvs_has_no_texture() {
    let middle = |model: Model| {
        let instances = [Instance::new(0, Affine::IDENTITY)];
        at(&picture(&GPU, &one_at_rest(&model), &target(), &head_on(), &instances), 0.5, 0.5)
    };
    assert_eq!(middle(painted(square(|_| ()), [1.0, 1.0, 1.0, 0.0], None)), [0; 4]);

    let mut hole = std::io::Cursor::new(Vec::new());
    RgbaImage::new(1, 1).write_to(&mut hole, image::ImageFormat::Png).unwrap();
    let bare = square(|mesh| mesh.uvs.clear());
    assert_eq!(middle(painted(bare, [1.0; 4], Some(hole.into_inner()))), [255; 4]);
}

#[test]
fn the_alpha_mode_decides_whether_a_surface_shows() {
    use AlphaMode::*;
    for (mode, alpha, texel, shows) in [
        (Opaque, 0.0, 0, true),
        (Mask(0.2), 1.0, 64, true),
        (Mask(0.2), 0.5, 64, false),
        (Mask(0.8), 1.0, 192, false),
        (Blend, 0.3, 192, true),
    ] {
        let mut png = std::io::Cursor::new(Vec::new());
        let image = RgbaImage::from_pixel(1, 1, [255, 255, 255, texel].into());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let mut model = painted(square(|_| ()), [1.0, 1.0, 1.0, alpha], Some(png.into_inner()));
        model.materials[0].alpha_mode = mode;
        let instances = [Instance::new(0, Affine::IDENTITY)];
        let drawn = picture(&GPU, &one_at_rest(&model), &target(), &head_on(), &instances);
        assert_eq!(at(&drawn, 0.5, 0.5) == [255; 4], shows, "{mode:?}, {alpha}, {texel}");
    }
}

#[test]
fn colours_multiply_and_come_out_alike_in_either_kind_of_target() {
    let model = square(|mesh| mesh.colors = vec![[0.5, 1.0, 1.0, 1.0]; 4]);
    let crowd = one_at_rest(&painted(model, [1.0, 0.2, 1.0, 1.0], None));
    let instance = Instance::new(0, Affine::IDENTITY).tinted([1.0, 1.0, 0.002]);
    for target in [target(), target().with_samples(4), Target::new(TextureFormat::Rgba8Unorm, None)]
    {
        let found = at(&picture(&GPU, &crowd, &target, &head_on(), &[instance]), 0.3, 0.6);
        let is_close = found.iter().zip([188, 124, 7, 255]).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(is_close, "{found:?} in {target:?}");
    }
}

#[test]
fn the_side_that_is_seen_is_lit_however_it_is_placed() {
    let crowd = one_at_rest(&square(|mesh| mesh.normals = vec![Vec3::Z; 4]));
    for scale in [[-1.0, 1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, 1.0, -1.0]] {
        let place = Transform { scale: scale.into(), ..Transform::from_xyz(1.0, 0.0, 0.0) };
        let drawn = picture(&GPU, &crowd, &target(), &head_on(), &[Instance::new(0, place)]);
        assert_eq!(at(&drawn, 1.0 + 0.5 * scale[0], 0.5), [255; 4], "{scale:?}");
    }
}

#[test]
fn the_nearer_instance_shows_with_either_direction_of_depth() {
    let crowd = one_at_rest(&square(|_| ()));
    let instances = [(0.0, [0.0; 3]), (1.0, [1.0, 0.0, 0.0]), (-1.0, [1.0; 3])]
        .map(|(z, tint)| Instance::new(0, Transform::from_xyz(0.0, 0.0, z)).tinted(tint));
    let (mut reversed, mut reversed_view) = (target(), head_on());
    reversed.depth_compare = wgpu::CompareFunction::GreaterEqual;
    reversed_view.projection = directx::orthographic(0.0, 2.0, 0.0, 2.0, 5.0, -5.0).to_cols_array();
    for (target, view) in [(target(), head_on()), (reversed, reversed_view)] {
        assert_eq!(
            at(&picture(&GPU, &crowd, &target, &view, &instances), 0.5, 0.5),
            [255, 0, 0, 255]
        );
    }
}

#[test]
fn hidden_parts_are_not_drawn() {
    let mut model = square(|_| ());
    model.parts.push(Part::new(1, model.parts[0].mesh.clone()));
    let (mut crowd, mut pose) = (one_at_rest(&model), Pose::new(&model.rig));
    pose.set_translation(1, Vec3::X);
    crowd.set_pose(0, &pose).unwrap();
    crowd.submit();
    let mut renderer = CrowdRenderer::new(&crowd, &target()).unwrap();
    renderer.set_instances(&[Instance::new(0, Affine::IDENTITY)]).unwrap();
    let camera = Camera::new(&GPU, &head_on());
    let drawn = render(&GPU, &target(), [SIDE; 2], wgpu::Color::TRANSPARENT, |pass| {
        renderer.draw_parts(pass, &camera, |part| part == 1);
    });
    assert_eq!([at(&drawn, 0.5, 0.5), at(&drawn, 1.5, 0.5)], [[0; 4], [255; 4]]);
}

#[test]
fn bad_images_and_instances_are_refused() {
    let crowd = one_at_rest(&painted(square(|_| ()), [1.0; 4], Some(b"RIFF....WEBP".to_vec())));
    let message = CrowdRenderer::new(&crowd, &target()).unwrap_err().to_string();
    assert!(
        message.starts_with("image `paint`: it cannot be read as a PNG or a JPEG"),
        "{message}"
    );
    assert!(matches!(Texture::from_rgba(&GPU, "", [2, 2], &[0; 15]), Err(Error::Image { .. })));
    let wide = Texture::from_rgba(&GPU, "", [9_000, 1], &[0; 36_000]);
    assert!(matches!(wide, Err(Error::DeviceLimit { limit: "max_texture_dimension_2d", .. })));

    let plain = |_: &Image| Texture::from_rgba(&GPU, "", [3, 1], &[255; 12]);
    let mut renderer = CrowdRenderer::with_textures(&crowd, &target(), plain).unwrap();
    let stranger = renderer.set_instances(&[Instance::new(1, Affine::IDENTITY)]);
    assert!(matches!(stranger, Err(Error::NoSuch { what: "character", index: 1, len: 1, .. })));
    assert_eq!(renderer.set_instances(&[]), Ok(()));
}
