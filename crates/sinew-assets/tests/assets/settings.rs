use serde_json::json;
use sinew_assets::{Attribute, Axis, ErrorKind, ImportSettings};
use sinew_pose::Vec3;

use crate::support::*;

#[test]
fn scale_and_up_axis_move_every_vertex_alike_and_leave_no_scale() {
    let plain = Posed::of(&read(fixture("arm.gltf")).unwrap().model, 0.5);
    type Turn = fn(Vec3) -> [f32; 3];
    let turns: [(Axis, Turn); 2] =
        [(Axis::Z, |v| [v.x, v.z, -v.y]), (Axis::X, |v| [-v.y, v.x, v.z])];
    for (axis, turn) in turns {
        let changed = read_with(fixture("arm.gltf"), |s| (s.scale, s.up_axis) = (0.5, Some(axis)));
        let model = changed.unwrap().model;
        assert!(model.rig.joints().iter().all(|joint| joint.rest.scale == Vec3::ONE));
        for (&found, &plain) in Posed::of(&model, 0.5).vertices[0].iter().zip(&plain.vertices[0]) {
            assert_near(found, turn(plain * 0.5));
        }
    }
}

#[test]
fn scale_and_up_axis_reach_an_animated_root() {
    let imported = read_with(fixture("arm.bvh"), |s| (s.scale, s.up_axis) = (0.1, Some(Axis::Z)));
    assert_near(Posed::of(&imported.unwrap().model, 0.5).joints[1], [0.15, 0.2, -1.0]);
}

#[test]
fn an_up_axis_overrules_the_files_own() {
    for (axis, elbow) in [(Axis::Y, [0.0, 0.0, 1.0]), (Axis::Z, [0.0, 1.0, 0.0])] {
        let model = read_with(fixture("arm.fbx"), |s| s.up_axis = Some(axis)).unwrap().model;
        assert_near(Posed::of(&model, 0.0).joints[1], elbow);
    }
}

#[test]
fn a_frame_range_starts_at_zero_and_keeps_the_motion() {
    let whole = read(fixture("arm.fbx")).unwrap().model;
    let imported = read_with(fixture("arm.fbx"), |s| s.frames = Some([6.0, 18.0])).unwrap();
    let clip = &imported.model.clips[0];
    assert_eq!((clip.duration, imported.clip_starts[0]), (0.5, 1.25));
    assert!((clip.curves["Elbow.grip"].sample(0.0) - 1.0).abs() < 1e-5);
    for time in [0.0, 0.11, 0.5] {
        let (cut, uncut) = (Posed::of(&imported.model, time), Posed::of(&whole, time + 0.25));
        assert!(gap(&cut.vertices[0], &uncut.vertices[0]) < 1e-3);
    }
}

#[test]
fn frames_need_a_rate_where_the_file_has_none() {
    let read = |rate| {
        read_with(fixture("arm.gltf"), |s| (s.frames, s.frame_rate) = (Some([15.0, 99.0]), rate))
    };
    assert!(read(None).unwrap_err().remedy.contains("`frame_rate`"));
    assert_eq!(read(Some(30.0)).unwrap().model.clips[0].duration, 0.5);
}

#[test]
fn senseless_settings_are_refused() {
    let changes: [fn(&mut ImportSettings); 5] = [
        |s| s.scale = 0.0,
        |s| s.frame_rate = Some(f32::NAN),
        |s| s.range = Some([1.0, 0.5]),
        |s| s.range = Some([5.0, 6.0]),
        |s| (s.range, s.frames) = (Some([0.0, 1.0]), Some([0.0, 1.0])),
    ];
    for change in changes {
        assert_eq!(read_with(fixture("arm.bvh"), change).unwrap_err().kind, ErrorKind::Settings);
    }
}

#[test]
fn a_file_of_settings_cannot_lift_the_guards() {
    let parse = serde_json::from_value::<ImportSettings>;
    assert_eq!(parse(json!({ "up_axis": "z" })).unwrap(), settings(|s| s.up_axis = Some(Axis::Z)));
    assert!(parse(json!({ "allow_outside_paths": true })).is_err());
    assert!(parse(json!({ "limits": {} })).is_err());
}

#[test]
fn without_meshes_the_rig_and_clips_are_the_same() {
    for name in ARMS {
        let whole = read(fixture(name)).unwrap().model;
        let bare = read_with(fixture(name), |s| s.meshes = false).unwrap().model;
        assert!(bare.parts.is_empty() && bare.materials.is_empty());
        assert_eq!(
            (bare.rig.joints(), bare.rig.morphs()),
            (whole.rig.joints(), whole.rig.morphs())
        );
        assert_eq!((bare.clips, bare.skins), (whole.clips, whole.skins));
    }
}

#[test]
fn normals_and_tangents_are_computed_or_dropped() {
    let mesh = |source| {
        let imported =
            read_with(fixture("arm.gltf"), |s| (s.normals, s.tangents) = (source, source));
        imported.unwrap().model.parts.remove(0).mesh
    };
    let (computed, dropped) = (mesh(Attribute::Compute), mesh(Attribute::Drop));
    assert_eq!(computed.normals, [Vec3::Z; 4]);
    assert_eq!(computed.tangents, [[1.0, 0.0, 0.0, 1.0]; 4]);
    assert!(dropped.normals.is_empty() && dropped.tangents.is_empty());
}

#[test]
fn computed_normals_cross_a_seam_but_not_a_crease() {
    let normal_at_ridge = |drop: f32| {
        let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
        let (near, far) = ([0.0, 0.0, 1.0], [0.0; 3]);
        let roof = gltf.floats(&[far, near, [1.0, -drop, 0.0], near, far, [-1.0, -drop, 0.0]]);
        gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": roof } }] }));
        let imported = gltf.read_with(&settings(|s| s.normals = Attribute::Compute));
        imported.unwrap().model.parts[0].mesh.normals[0]
    };
    assert_near(normal_at_ridge(0.25), [0.0, 1.0, 0.0]);
    assert_near(normal_at_ridge(0.75), [0.6, 0.8, 0.0]);
}
