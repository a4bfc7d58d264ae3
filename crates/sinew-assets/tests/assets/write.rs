//! What is written reads back to the same poses. The files stay in the build's folder with those
//! poses beside them, for `.ci/full` to show to other programs.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use sinew_assets::write_glb;
use sinew_pose::*;

use crate::support::*;

/// Moments clear of any key, as fractions of a clip.
const MOMENTS: [f32; 3] = [0.137, 0.471, 0.829];
const MOST_CLIPS: usize = 4;

/// Checks that a model survives being written, and leaves it in `folder`.
pub(crate) fn round_trip(model: &Model, folder: &Path, name: &str) -> Model {
    let glb = write_glb(model).unwrap();
    let back = read(&glb).unwrap_or_else(|error| panic!("{name}: {error}")).model;
    let titles = |model: &Model| {
        model.clips.iter().map(|c| (c.name.clone(), c.duration)).collect::<Vec<_>>()
    };
    assert_eq!(titles(&back), titles(model), "{name}");

    let rest = Player::new(model, None).at(0.0);
    let size = Bounds::from_points(rest.vertices.concat().into_iter().chain(rest.joints)).size();
    let tolerance = 2e-4 * size.length();
    let mut samples = Vec::new();
    for clip in (0..model.clips.len().min(MOST_CLIPS)).map(Some).chain([None]) {
        let (original, copy) = (Player::new(model, clip), Player::new(&back, clip));
        for time in MOMENTS.map(|part| clip.map_or(0.0, |clip| model.clips[clip].duration * part)) {
            let (original, copy) = (original.at(time), copy.at(time));
            let (vertices, copied) = (original.vertices.concat(), copy.vertices.concat());
            assert_eq!(vertices.len(), copied.len(), "{name}");
            let worst =
                vertices.iter().zip(&copied).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
            assert!(worst <= tolerance, "{name}, clip {clip:?} at {time}: {worst}");
            let among_copies = |a: &Vec3| copy.joints.iter().any(|b| a.distance(*b) <= tolerance);
            assert!(original.joints.iter().all(among_copies), "{name}, clip {clip:?} at {time}");
            samples.push(sample(model, clip, time, &original));
        }
    }
    let poses = json!({ "tolerance": tolerance, "samples": samples });
    fs::write(folder.join(format!("{name}.glb")), glb).unwrap();
    fs::write(folder.join(format!("{name}.json")), poses.to_string()).unwrap();
    back
}

/// three.js skins with four influences, so a model with more is judged by its joints alone.
fn sample(model: &Model, clip: Option<usize>, time: f32, posed: &Posed) -> Value {
    let comparable = model.parts.iter().all(|part| part.mesh.influences_per_vertex() <= 4);
    let bounds = Some(Bounds::from_points(posed.vertices.concat()));
    let bounds = bounds.filter(|bounds| comparable && !bounds.is_empty()).map(|b| [b.min, b.max]);
    json!({ "clip": clip, "time": time, "joints": posed.joints, "bounds": bounds })
}

#[test]
fn every_fixture_survives_and_always_gives_the_same_bytes() {
    let folder = scratch("written/fixtures");
    for name in ARMS.into_iter().chain(["arm.bvh"]) {
        let model = || read(fixture(name)).unwrap().model;
        let back = round_trip(&model(), &folder, name);
        assert_eq!(write_glb(&model()), write_glb(&model()));
        assert_eq!(back.rig.joints(), model().rig.joints(), "{name}");
        let picture = |model: &Model| Some(model.materials.first()?.texture.clone()?.bytes.clone());
        assert_eq!(picture(&back), picture(&model()), "{name}");
    }
}

#[test]
fn a_gltf_comes_back_exactly() {
    let model = read(fixture("arm.gltf")).unwrap().model;
    let back = read(write_glb(&model).unwrap()).unwrap().model;
    assert_eq!(
        (&back.parts[0].mesh, back.rig.morphs()),
        (&model.parts[0].mesh, model.rig.morphs())
    );
    assert_eq!(
        (back.skins, back.materials, back.clips),
        (model.skins, model.materials, model.clips)
    );
}

/// Two roots in one skin that lists a joint twice, and unlike parts on one joint.
fn awkward_model(influences: &[(u16, f32)]) -> Model {
    let joints = [("a \"b\"", None, 0.0), ("", Some(0), 1.0), ("é", None, 2.0)]
        .map(|(name, parent, x)| Joint::new(name, parent, Transform::from_xyz(x, 0.0, 0.0)));
    let morphs = [0.0, 0.25, 0.5].map(|rest| Morph::new(rest.to_string(), 2, rest));
    let mut model = Model::new(Rig::with_morphs(joints.into(), morphs.into()).unwrap());
    let target = |offset| MorphTarget::new(vec![offset; 3], vec![]);
    let influences: Vec<_> =
        influences.iter().map(|&(joint, weight)| Influence { joint, weight }).collect();
    let mut morphed = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
    morphed.normals = vec![Vec3::ZERO, Vec3::Z * 2.0, Vec3::Z];
    morphed.colors = vec![[2.0, -1.0, 0.5, 1.0]; 3];
    morphed.influences = influences.repeat(3);
    morphed.morph_targets = vec![target(Vec3::X), target(Vec3::Y), target(Vec3::Z)];
    let mut plain = morphed.clone();
    plain.morph_targets.clear();
    let plain = Arc::new(plain);
    let part = |mesh, skin, material| Part::new(2, mesh).with_skin(skin).with_material(material);
    model.parts = vec![
        part(plain.clone(), None, Some(0)),
        part(morphed.into(), Some(0), Some(1)),
        part(plain, Some(0), None),
    ];
    let inverse_binds = [0.0, 0.5, 1.0, 1.5, 2.0].map(|y| Transform::from_xyz(0.0, y, 0.0).into());
    model.skins = vec![Skin::new(vec![0, 1, 2, 1, 0], inverse_binds.into())];
    let textured = |bytes| {
        let texture = Some(Arc::new(Image::new("", bytes)));
        Material::new("", [1.5, 0.5, 0.0, 0.5]).with_texture(texture)
    };
    model.materials = vec![textured(fixture("sleeve.png")), textured(b"a TGA".into())];
    model.clips = awkward_clips();
    model
}

/// A jump, keys outside the clip, keys that end early, morphs keyed apart, and no keys at all.
fn awkward_clips() -> Vec<RawClip> {
    fn keys<T: KeyValue>(
        times: [f32; 2],
        values: [T; 2],
        interpolation: Interpolation<T>,
    ) -> Track<T> {
        Track { times: times.into(), values: values.into(), interpolation }
    }
    let swerve = || Interpolation::Cubic(vec![[Vec3::Z; 2], [Vec3::X; 2]]);
    let mut outside = RawClip::new("outside", 1.0);
    let jump = [(0.0, Vec3::ZERO), (0.3, Vec3::Y), (0.3, Vec3::Z), (1.0, Vec3::X)];
    outside.joint_mut(0).translation = Some(Track::linear(jump));
    outside.joint_mut(1).translation = Some(keys([-0.5, 1.5], [Vec3::X, Vec3::Y], swerve()));
    let turn = [Quat::IDENTITY * 2.0, Quat::from_axis_angle(Vec3::Y, 2.0)];
    outside.joint_mut(2).rotation = Some(keys([-1.0, 0.6], turn, Interpolation::Linear));
    outside.morphs.insert(0, keys([0.0, 0.4], [0.0, 1.0], Interpolation::Step));
    outside.morphs.insert(2, keys([0.2, 0.9], [1.0, 0.0], Interpolation::Linear));

    let mut early = RawClip::new("early", 2.0);
    early.joint_mut(1).translation = Some(keys([0.0, 1.0], [Vec3::X, Vec3::Y], swerve()));
    early.morphs.insert(1, keys([0.0, 1.0], [0.0, 1.0], Interpolation::Cubic(vec![[0.5; 2]; 2])));
    vec![outside, early, RawClip::new("", 0.5), RawClip::new("instant", 0.0)]
}

#[test]
fn what_gltf_forbids_is_written_another_way() {
    let folder = scratch("written/awkward");
    round_trip(&awkward_model(&[(1, 0.25), (2, 0.25), (1, 0.125), (3, 0.375)]), &folder, "four");
    let five = awkward_model(&[(0, 0.125), (1, 0.25), (2, 0.125), (3, 0.25), (4, 0.25)]);
    assert_eq!(round_trip(&five, &folder, "five").parts[1].mesh.influences_per_vertex(), 5);
    round_trip(&Model::new(Rig::new([]).unwrap()), &folder, "empty");
}

#[test]
fn an_unsound_model_is_refused() {
    let error = write_glb(&awkward_model(&[(9, 1.0)])).unwrap_err();
    assert_eq!(error.place, "part 1".into());
}
