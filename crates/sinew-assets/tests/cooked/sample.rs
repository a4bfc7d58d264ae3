//! A small character with one of everything that a cooked file can hold, and a run of it.

use std::sync::Arc;

use serde_json::json;
use sinew_animator::desc::ControllerDesc;
use sinew_animator::{Binder, Controller, Step};
use sinew_assets::cooked::{self, Contents, Cooked};
use sinew_assets::{Error, Expression, Format, Imported, Limits};
use sinew_pose::*;

/// The sample as the first release cooked it. It must never be replaced.
pub(crate) const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.sinew");

pub(crate) fn cook(contents: Contents) -> Vec<u8> {
    let model = model();
    cooked::write(&controller(&model), &model, contents).unwrap().bytes
}

pub(crate) fn read(bytes: &[u8]) -> Result<Cooked, Error> {
    cooked::read(bytes, "tail.sinew", &Limits::default())
}

pub(crate) fn model() -> Imported {
    let rest = Transform::new(Vec3::new(0.0, 0.2, 0.0), Quat::IDENTITY);
    let joint = |joint: usize| Joint::new(format!("j{joint}"), joint.checked_sub(1), rest);
    let morphs = vec![Morph::new("puff", 0, 0.25)];
    let mut model = Model::new(Rig::with_morphs((0..10).map(joint).collect(), morphs).unwrap());
    let image = Arc::new(Image::new("fur", b"not decoded".to_vec()));
    let (base_color, texture) = ([1.0, 0.5, 0.25, 1.0], Some(image.clone()));
    let fur = Material::new("fur", base_color).with_texture(texture);
    model.materials.push(fur.with_alpha_mode(AlphaMode::Mask(0.25)));
    model
        .materials
        .extend([Material::default(), Material::default().with_alpha_mode(AlphaMode::Blend)]);
    model.skins.push(Skin::new(vec![2, 9], vec![Affine::IDENTITY; 2]));
    let part = Part::new(0, mesh()).with_skin(0).with_material(0);
    model.parts = vec![part.clone(), part.with_material(None)];
    model.sheets.push(sheet(image));
    model.clips = vec![clip("walk", 1.0, &model), clip("run", 2.5, &model)];

    let mut imported = Imported::new(model, Format::Gltf);
    imported.humanoid = Some([("hips".to_owned(), 1)].into());
    let mut happy = Expression::default();
    (happy.name, happy.morphs, happy.binary) = ("happy".into(), vec![(0, 0.5)], true);
    imported.expressions.push(happy);
    imported
}

fn mesh() -> Mesh {
    let corners = vec![Vec3::X, Vec3::Y * 2.0, Vec3::Z];
    let mut mesh = Mesh::new(corners.clone(), vec![[0, 1, 2]]);
    mesh.normals = vec![Vec3::Z; 3];
    mesh.tangents = vec![[1.0, 0.0, 0.0, -1.0]; 3];
    mesh.uvs = vec![[0.0, 0.0], [0.5, 1.0], [1.0, 0.0]];
    mesh.colors = vec![[0.1, 0.2, 0.3, 1.0]; 3];
    mesh.influences = [0, 1, 0].map(|joint| Influence { joint, weight: 1.0 }).to_vec();
    mesh.morph_targets = vec![MorphTarget::new(corners, vec![])];
    mesh
}

fn sheet(image: Arc<Image>) -> SpriteSheet {
    let frame = |x| SpriteFrame::new(format!("eye{x}"), PixelRect::new(x, 0, 8, 8));
    let bounds = PixelRect::new(1, 2, 3, 4);
    let (mut slice, mut turned) = (Slice::new("pupil", bounds), frame(8));
    (slice.center, slice.pivot) = (Some(bounds), Some([1, -1]));
    (turned.slices, turned.is_rotated) = (vec![slice], true);
    let frames = vec![frame(0), turned];
    SpriteSheet::new("eyes", [16, 8], Some(image), frames).unwrap()
}

fn clip(name: &str, pace: f32, model: &Model) -> RawClip {
    let mut clip = RawClip::new(name, 1.0);
    let times = || (0..=6).map(|frame| frame as f32 / 6.0);
    for joint in [3, 9] {
        let turn = |time: f32| Quat::from_axis_angle(Vec3::X, 0.2 * pace * time * (1.0 - time));
        clip.joint_mut(joint).rotation = Some(Track::linear(times().map(|t| (t, turn(t)))));
    }
    clip.joint_mut(0).translation = Some(Track::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z * pace)]));
    clip.joint_mut(5).translation = Some(Track::linear(times().map(|t| (t, Vec3::Y * 0.2 * t))));
    clip.joint_mut(7).scale = Some(Track::constant(Vec3::splat(1.5)));
    clip.morphs.insert(0, Track::linear([(0.0, 0.0), (1.0, 1.0)]));
    let keys = [0, 1].map(|frame| (frame as f32 / 2.0, model.sheets[0].sprite(frame).unwrap()));
    clip.sprites.insert("Face".into(), SpriteTrack::new(keys.to_vec()).unwrap());
    clip
}

fn description() -> ControllerDesc {
    let mut desc: ControllerDesc = serde_json::from_value(json!({
        "format": 1,
        "root_motion": "j0",
        "parameters": { "speed": 0.5, "go": "trigger", "flip": false },
        "clips": {
            "walk": {
                "from": "#walk", "loop": true, "cycle_offset": 0.1,
                "events": [
                    { "name": "step", "at": 0.5, "value": "left", "asset": "thud" },
                    { "name": "dust", "at": 0.5, "value": 3 },
                ],
                "windows": [{ "name": "hit", "from": 0.25, "to": 0.5 }],
                "markers": [{ "name": "l", "at": 0.1 }, { "name": "r", "at": 0.6 }],
                "curves": { "breath": { "after": "ping_pong", "keys": [
                    { "at": 0, "value": 1 }, { "at": 0.2, "value": 2 }, { "at": 0.4, "value": 0 },
                ] } },
            },
            "run": {
                "from": "#run", "loop": true,
                "markers": [{ "name": "l", "at": 0.2 }, { "name": "r", "at": 0.5 }],
            },
            "nod": { "from": "#run", "range": [0.45, 0.55], "max_error": 1e-5 },
        },
        "trees": { "move": { "blend": "1d", "by": "speed", "children": [
            { "play": "walk", "at": 0 }, { "play": "run", "at": 1 },
        ] } },
        "layers": [
            { "name": "Base", "start": "Move", "states": {
                "Move": { "play": "move", "transitions": [{ "to": "Walk", "when": "go", "fade": 0.2 }] },
                "Walk": { "play": "walk" },
            } },
            { "name": "Tip", "blend": "additive", "mask": ["j8"], "start": "Nod",
              "states": { "Nod": { "play": "nod" } } },
        ],
    }))
    .unwrap();
    desc.clips["walk"].curves["breath"].keys[0].slopes = Some([0.0, f32::INFINITY]);
    desc
}

/// The rig is no humanoid, so `walk` is given another clip as its mirror image.
pub(crate) fn controller(model: &Imported) -> Controller {
    let mut parts = Binder::new(&model.model).bind(&description()).unwrap().to_parts();
    let other = parts.clips.iter().find(|clip| clip.name == "run").unwrap().animation.pose.clone();
    let walk = parts.clips.iter_mut().find(|clip| clip.name == "walk").unwrap();
    walk.twin =
        Some(sinew_animator::parts::AnimationParts { pose: other, ..walk.animation.clone() });
    parts.desc.layers[0].states["Walk"].mirror_by = Some("flip".into());
    Controller::from_parts(parts).unwrap()
}

/// What the game is told in a run, and every number that it gets.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Run {
    pub reports: Vec<String>,
    pub numbers: Vec<f32>,
}

/// It sets only the parameters that `controller` has, since a damaged one may lack some.
pub(crate) fn run(controller: &Controller, ticks: usize) -> Run {
    let (mut animator, mut step, mut run) = (controller.spawn(), Step::new(), Run::default());
    let mut pose = Pose::new(controller.rig());
    for tick in 0..ticks {
        if let (Ok(go), true) = (controller.trigger("go"), tick == ticks / 3) {
            animator.trigger(go).ok();
        }
        if let Ok(flip) = controller.bool("flip") {
            animator.set(flip, tick > ticks * 2 / 3).ok();
        }
        animator.advance(3.0 / ticks as f32, &mut step).ok();
        animator.evaluate(&mut pose);
        run.reports.extend(step.events().iter().map(|e| {
            format!("{tick} {:?}", (e.name(), e.kind(), e.value(), e.float(), e.int(), e.asset()))
        }));
        run.reports.extend(step.sprites().map(|(at, sprite)| format!("{at} {}", sprite.name())));
        run.numbers.extend(step.root_motion().translation.to_array());
        run.numbers.extend(step.curves().map(|(_, value)| value));
        run.numbers.extend(pose.morph_weights());
        run.numbers.extend(pose.model_matrices().iter().flat_map(|m| m.rows.as_flattened()));
    }
    run
}
