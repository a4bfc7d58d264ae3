use std::sync::Arc;

use sinew_animator::Step;
use sinew_assets::cooked::{self, Contents};
use sinew_assets::{ErrorKind, Format, Imported};
use sinew_pose::{Model, Pose, Quat, Rig, Vec3};

use crate::layout;
use crate::sample::*;

fn bits(run: Run) -> (Vec<String>, Vec<u32>) {
    (run.reports, run.numbers.into_iter().map(f32::to_bits).collect())
}

#[test]
fn a_cooked_controller_runs_bit_for_bit_as_its_source() {
    let source = controller(&model());
    for wanted in ["\"thud\"", "Some(3)", "Begin", "Face eye8"] {
        assert!(run(&source, 90).reports.iter().any(|report| report.contains(wanted)), "{wanted}");
    }
    for contents in [Contents::Everything, Contents::NoMeshes] {
        let copy = read(&cook(contents)).unwrap().controller;
        assert_eq!(bits(run(&copy, 90)), bits(run(&source, 90)));
        assert_eq!((copy.desc(), copy.rig()), (source.desc(), source.rig()));
    }
}

#[test]
fn taking_a_controller_apart_loses_nothing() {
    let model = model();
    let desc = controller(&model).desc().clone();
    let mut unmirrored = desc;
    unmirrored.layers[0].states["Walk"].mirror_by = None;
    let bound = sinew_animator::Binder::new(&model.model).bind(&unmirrored).unwrap();
    let swapped = bound.with_clips([("run", bound.clip("walk").unwrap())]).unwrap();
    for source in [bound, swapped] {
        let bytes = cooked::write(&source, &model, Contents::NoMeshes).unwrap().bytes;
        assert_eq!(bits(run(&read(&bytes).unwrap().controller, 90)), bits(run(&source, 90)));
    }
}

#[test]
fn the_same_input_gives_the_same_bytes_and_so_does_its_copy() {
    let bytes = cook(Contents::Everything);
    assert_eq!(bytes, cook(Contents::Everything));
    let copy = read(&bytes).unwrap();
    assert_eq!(
        cooked::write(&copy.controller, &copy.model, Contents::Everything).unwrap().bytes,
        bytes
    );
    assert_eq!(Format::detect(&bytes), Some(Format::Cooked));
}

#[track_caller]
fn assert_is_the_sample(copy: &Imported) {
    let source = model();
    assert_eq!((&copy.humanoid, &copy.expressions), (&source.humanoid, &source.expressions));
    let (copy, source) = (&copy.model, &source.model);
    assert_eq!((&copy.skins, &copy.materials), (&source.skins, &source.materials));
    assert_eq!(format!("{:?}", copy.parts), format!("{:?}", source.parts));
    assert_eq!(copy.sheets[0].frames(), source.sheets[0].frames());
    assert!(Arc::ptr_eq(&copy.parts[0].mesh, &copy.parts[1].mesh));
    let texture = copy.materials[0].texture.as_ref().unwrap();
    assert!(Arc::ptr_eq(texture, copy.sheets[0].image().unwrap()));
}

#[test]
fn the_model_comes_back_whole_and_still_shares_what_it_shared() {
    let copy = read(&cook(Contents::Everything)).unwrap();
    assert_is_the_sample(&copy.model);
    let walk = copy.controller.clip("walk").unwrap();
    let (_, track) = walk.sprite_tracks().next().unwrap();
    assert_eq!(track.sample(0.0).sheet(), &copy.model.model.sheets[0]);
}

#[test]
fn a_server_gets_no_meshes_materials_or_images() {
    let model = read(&cook(Contents::NoMeshes)).unwrap().model.model;
    assert_eq!((model.parts.len(), model.materials.len(), model.skins.len()), (0, 0, 1));
    assert_eq!((model.sheets[0].image(), model.sheets[0].frames().len()), (None, 2));
}

#[test]
fn each_clip_is_reported_with_its_bytes_and_error() {
    let model = model();
    let controller = controller(&model);
    let written = cooked::write(&controller, &model, Contents::Everything).unwrap();
    let names = written.clips.iter().map(|clip| clip.name.as_str());
    assert!(names.eq(controller.clips().map(|(name, _)| name)));
    let last = written.clips.last().unwrap();
    let body = layout::body(&written.bytes);
    let without_last = layout::sealed(&body[..body.len() - last.bytes]);
    assert_eq!(layout::streams(&without_last).len(), 6 * (2 + written.clips.len() - 1));
    assert!(last.max_error >= controller.clip(&last.name).unwrap().clip().max_error());
    assert!(last.max_error > 0.0);
}

#[test]
fn another_model_is_refused() {
    let other = Imported::new(Model::new(Rig::new([]).unwrap()), Format::Gltf);
    let error = cooked::write(&controller(&model()), &other, Contents::Everything).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Settings);
}

/// Later encoders may round differently, so the numbers agree to the error bound and not to the bit.
#[test]
fn a_version_1_file_still_loads_and_plays() {
    let old = read(VERSION_1).unwrap();
    assert_is_the_sample(&old.model);
    let (found, wanted) = (run(&old.controller, 90), run(&controller(&model()), 90));
    assert_eq!((found.reports, found.numbers.len()), (wanted.reports, wanted.numbers.len()));
    assert!(found.numbers.iter().zip(wanted.numbers).all(|(a, b)| (a - b).abs() < 1e-3));
}

/// Fifteen bones that glide 20 m in a second, stored as floats. A second layer turns the head by 30°
/// and both arms by 90°, through a mask of `leftArm` and of another rig's name for the head. It must
/// never be replaced.
const HUMANOID_1: &[u8] = include_bytes!("../fixtures/version-1-humanoid.sinew");

#[test]
fn a_version_1_humanoid_still_loads_and_keeps_its_mask() {
    let controller = read(HUMANOID_1).unwrap().controller;
    let (mut animator, mut pose) = (controller.spawn(), Pose::new(controller.rig()));
    animator.advance(0.5, &mut Step::new()).unwrap();
    animator.evaluate(&mut pose);
    let joint = |name| controller.rig().joint(name).unwrap();
    let turn = pose.local(joint("Head")).rotation.angle_to(Quat::IDENTITY);
    assert!((turn.to_degrees() - 30.0).abs() < 0.01, "{turn}");
    for (name, x, y) in [("LeftHand", 0.2, 2.05), ("RightHand", -0.75, 1.5)] {
        let found = pose.model_matrices()[joint(name)].translation();
        assert!(found.distance(Vec3::new(x, y, 10.0)) < 1e-4, "{name} is at {found:?}");
    }
}

#[test]
fn version_1_is_still_written_as_it_was() {
    for file in [VERSION_1, HUMANOID_1] {
        let old = read(file).unwrap();
        let again = cooked::write(&old.controller, &old.model, Contents::Everything).unwrap();
        assert_eq!(layout::streams(&again.bytes), layout::streams(file));
    }
}
