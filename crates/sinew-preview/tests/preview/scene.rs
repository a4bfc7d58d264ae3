use std::sync::Arc;

use sinew_pose::{
    Affine, AlphaMode, Image, Influence, Joint, Material, Mesh, Model, Morph, MorphTarget, Quat,
    Rig, Skin, Transform, Vec3,
};
use sinew_preview::{Actor, Film, Format, Frame};

use crate::support::*;

fn textured(bytes: Vec<u8>, color: [f32; 4]) -> Model {
    let mut model = model(square(), color);
    model.materials[0].texture = Some(Arc::new(Image::new("skin", bytes)));
    model
}

fn png(side: u32, color: png::ColorType, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

/// 32 × 32 texels: red and green above, blue and clear red below.
fn quarters() -> Vec<u8> {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 0, 0]];
    (0..32 * 32).flat_map(|index| colors[index % 32 / 16 + index / 512 * 2]).collect()
}

#[test]
fn png_and_jpeg_textures_appear_the_right_way_up() {
    let mut jpeg = Vec::new();
    jpeg_encoder::Encoder::new(&mut jpeg, 95)
        .encode(&quarters(), 32, 32, jpeg_encoder::ColorType::Rgba)
        .unwrap();
    for bytes in [png(32, png::ColorType::Rgba, &quarters()), jpeg] {
        let picture = still(&textured(bytes, [1.0; 4]), &head_on());
        for (channel, (x, y)) in [(40, 40), (88, 40), (40, 88)].into_iter().enumerate() {
            assert!(is_mostly(channel)(picture.at(x, y)), "{:?}", picture.at(x, y));
        }
    }
}

#[test]
fn clear_texels_show_what_is_behind() {
    let mut model = textured(png(32, png::ColorType::Rgba, &quarters()), [1.0; 4]);
    model.materials[0].alpha_mode = AlphaMode::Blend;
    let mut film = film(&model, 1, |_, actor| Frame::new([actor]));
    model.materials[0] = Material::new("wall", [0.0, 1.0, 0.0, 1.0]);
    let wall = film.add_model(&model).unwrap();
    film.add_scenery(Actor::new(wall, [shift(0.0, 0.0, -0.1)])).unwrap();
    let picture = &watch(&film, &head_on())[0];
    assert!(is_red(picture.at(40, 40)));
    assert!(is_mostly(1)(picture.at(88, 88)));
}

#[test]
fn fine_checks_average_in_linear_light() {
    let checks: Vec<u8> =
        (0..512 * 512).map(|index| if (index + index / 512) % 2 == 0 { 255 } else { 0 }).collect();
    let checked =
        still(&textured(png(512, png::ColorType::Grayscale, &checks), [1.0; 4]), &head_on());
    let half = still(&model(square(), [0.5, 0.5, 0.5, 1.0]), &head_on());
    assert!(checked.errors(&half).max().unwrap() <= 1);
}

#[test]
fn an_undecodable_texture_is_a_warning_and_the_plain_colour() {
    let whole = png(32, png::ColorType::Rgba, &quarters());
    let plain = still(&model(square(), RED), &small());
    for bytes in [
        vec![],
        b"RIFF....WEBP".to_vec(),
        whole[..whole.len() / 2].to_vec(),
        vec![0xFF, 0xD8, 0xFF],
    ] {
        let film = film(&textured(bytes, RED), 1, |_, actor| Frame::new([actor]));
        let [warning] = film.warnings() else { panic!("{:?}", film.warnings()) };
        assert!(warning.contains(r#"texture "skin" of material "paint""#), "{warning}");
        assert!(watch(&film, &small())[0] == plain);
    }
}

#[test]
fn vertex_colours_multiply_the_base_colour() {
    let mut cyan = square();
    cyan.colors = vec![[0.0, 1.0, 1.0, 1.0]; 4];
    assert!(is_mostly(1)(still(&model(cyan, [1.0, 1.0, 0.0, 1.0]), &small()).middle()));
}

#[test]
fn the_alpha_mode_decides_whether_a_surface_shows() {
    use AlphaMode::*;
    for (mode, alpha, texel, shows) in [
        (Opaque, 0.0, 0, true),
        (Mask(0.2), 1.0, 64, true),
        (Mask(0.2), 0.5, 64, false),
        (Mask(0.8), 1.0, 192, false),
        (Mask(0.5), 0.4, 255, false),
        (Blend, 0.3, 192, true),
        (Blend, 1.0, 64, false),
        (Blend, 0.0, 255, false),
    ] {
        let texture = png(1, png::ColorType::GrayscaleAlpha, &[255, texel]);
        let mut model = textured(texture, [0.8, 0.0, 0.0, alpha]);
        model.materials[0].alpha_mode = mode;
        assert_eq!(still(&model, &small()).count(is_red) > 0, shows, "{mode:?}, {alpha}, {texel}");
    }
}

#[test]
fn a_face_looks_the_same_from_behind_and_without_normals() {
    let mut mesh = square();
    mesh.normals = vec![Vec3::Z; 4];
    let with_normals = model(mesh, RED);
    let front = still(&with_normals, &head_on()).middle();
    let mut behind = head_on();
    behind.yaw = 180.0;
    assert!(is_red(front));
    assert_eq!(still(&with_normals, &behind).middle(), front);
    assert_eq!(still(&model(square(), RED), &head_on()).middle(), front);
}

#[test]
fn the_nearer_surface_wins_in_either_order() {
    for depth in [-0.01, 0.01] {
        let mut film = film(&model(square(), RED), 1, |_, actor| Frame::new([actor]));
        let other = film.add_model(&model(square(), [0.0, 0.0, 0.8, 1.0])).unwrap();
        film.add_scenery(Actor::new(other, [shift(0.0, 0.0, depth)])).unwrap();
        assert_eq!(is_red(watch(&film, &small())[0].middle()), depth < 0.0);
    }
}

#[test]
fn a_ball_is_lit_from_the_upper_left_and_has_smooth_edges_and_no_cracks() {
    let picture = still(&model(ball(), RED), &small());
    assert!(picture.at(48, 40)[0] > picture.at(80, 96)[0] + 60);
    assert_eq!(picture.crop(34, 34, 60, 60).count(|[_, green, _]| green > 100), 0);

    let black = still(&model(ball(), [0.0, 0.0, 0.0, 1.0]), &head_on()).crop(0, 0, SIDE, SIDE / 2);
    assert!(black.count(|[red, ..]| (90..215).contains(&red)) > 80, "part-covered pixels");
}

#[test]
fn a_shadow_falls_away_from_the_light_with_a_soft_edge() {
    let mut wide = small();
    (wide.width, wide.pitch) = (384, 45.0);
    let picture = still(&model(ball(), RED), &wide);
    let is_shadow = |[red, _, blue]: Rgb| blue > red && red < 185;
    let [left, right] = [0, 192].map(|x| picture.crop(x, 0, 192, SIDE));
    assert!(right.count(is_shadow) > 200 + 3 * left.count(is_shadow));

    let row = right.crop(0, SIDE / 2, 192, 1);
    let beyond = &row.pixels[row.span(is_shadow).right + 1..];
    assert!(beyond.iter().take_while(|pixel| pixel[0] < 222).count() >= 3, "{beyond:?}");
}

#[test]
fn scenery_takes_shadows_even_when_it_reaches_behind_the_camera() {
    let mut film = film(&model(ball(), RED), 1, |_, actor| Frame::new([actor]));
    let slab =
        Transform { scale: Vec3::new(500.0, 1.0, 500.0), ..Transform::from_xyz(0.0, -0.5, 0.0) };
    film.add_box(slab, [0.0, 0.6, 0.0]).unwrap();
    let mut above = small();
    above.pitch = 45.0;
    let picture = &watch(&film, &above)[0];
    let lit = picture.at(0, SIDE - 1);
    assert!(is_mostly(1)(lit) && is_mostly(1)(picture.at(0, 0)));
    assert!(picture.count(|pixel| is_mostly(1)(pixel) && pixel[1] < lit[1] - 30) > 200);
}

#[test]
fn skins_and_morphs_deform_the_mesh() {
    let widen =
        MorphTarget::new(square().positions.iter().map(|p| Vec3::X * p.x).collect(), vec![]);
    let influences = [1, 0, 0, 1].map(|joint| Influence { joint, weight: 1.0 }).into();
    let mut mesh = square();
    (mesh.influences, mesh.morph_targets) = (influences, vec![widen]);
    let mut model = model(mesh, RED);
    let joints = vec![
        Joint::new("foot", None, Transform::IDENTITY),
        Joint::new("head", Some(0), Transform::from_xyz(0.0, 1.0, 0.0)),
    ];
    model.rig = Rig::with_morphs(joints, vec![Morph::new("wide", 0, -0.5)]).unwrap();
    model.skins.push(Skin::new(vec![0, 1], vec![Affine::IDENTITY, shift(0.0, -1.0, 0.0)]));
    model.parts[0].skin = Some(0);

    let film = film(&model, 3, |frame, mut actor| {
        match frame {
            1 => actor.morph_weights = vec![0.0],
            2 => actor.model_matrices[1] = shift(0.0, 0.5, 0.0),
            _ => {}
        }
        Frame::new([actor])
    });
    let spans = watch(&film, &head_on()).into_iter().map(|picture| picture.span(is_red));
    let sizes = spans.map(|span| {
        [span.right - span.left, span.bottom - span.top].map(|side| (side as f32 / 27.0).round())
    });
    assert_eq!(sizes.collect::<Vec<_>>(), [[2.0, 4.0], [4.0, 4.0], [2.0, 2.0]]);
}

#[test]
fn a_rig_without_a_mesh_is_drawn_as_bones_that_follow_the_pose() {
    let up = Transform::from_xyz(0.0, 1.0, 0.0);
    let joints = [
        Joint::new("a", None, Transform::IDENTITY),
        Joint::new("b", Some(0), up),
        Joint::new("c", Some(1), up),
    ];
    let film = film(&Model::new(Rig::new(joints).unwrap()), 2, |frame, mut actor| {
        if frame == 1 {
            let rotation = Quat::from_arc(Vec3::Y, Vec3::X);
            actor.model_matrices[1] = Transform { rotation, ..up }.into();
            actor.model_matrices[2] = actor.model_matrices[1] * up.into();
        }
        Frame::new([actor])
    });
    let pictures = watch(&film, &head_on());
    let [straight, bent] = [0, 1].map(|frame| pictures[frame].span(|[_, green, _]| green < 190));
    assert!(
        straight.right - straight.left < 10 && straight.bottom - straight.top > 95,
        "{straight:?}"
    );
    assert!(bent.right - bent.left > 45 && bent.bottom - bent.top < 60, "{bent:?}");
}

#[test]
fn a_broken_actor_leaves_the_others_as_they_were() {
    let model = model(ball(), RED);
    let with_nan = film(&model, 1, |_, actor| {
        let broken = Actor::new(actor.model, [shift(f32::NAN, 0.0, f32::INFINITY)]);
        Frame::new([actor, broken])
    });
    assert!(watch(&with_nan, &small())[0] == still(&model, &small()));
}

#[test]
fn wild_numbers_and_empty_models_still_make_pictures() {
    let wild = [0.0, 1.0, -1.0, 1e-30, 1e-7, 1e9, 1e18, -3e38, f32::NAN, f32::INFINITY];
    let mut flat = square();
    flat.positions = vec![Vec3::ONE; 4];
    flat.uvs = vec![[f32::NAN, 1e30]; 4];
    let mut models =
        vec![textured(png(32, png::ColorType::Rgba, &quarters()), [f32::NAN, -1.0, 1e30, 1.0])];
    models.extend([flat, Mesh::default(), square()].map(|mesh| model(mesh, RED)));
    models.extend(Rig::new([]).map(Model::new));
    let mut options = small();
    (options.width, options.height) = (16, 24);
    let mut roll = dice(1);
    for round in 0..200 {
        let model = &models[round % models.len()];
        let mut film = Film::new();
        let actor = Actor::new(film.add_model(model).unwrap(), model.rig.rest_matrices());
        for _ in 0..3 {
            let mut root = Affine::IDENTITY;
            (0..roll(4)).for_each(|_| root.rows[roll(3)][roll(4)] = wild[roll(wild.len())]);
            film.push(Frame::new(vec![actor.clone().at(root); roll(3)])).unwrap();
        }
        assert_eq!(watch(&film, &options).len(), 3);
        if round < models.len() {
            assert_eq!(
                decode_gif(&film.render(Format::Gif, &options, |_, _| {}).unwrap()).len(),
                3
            );
        }
    }
}
