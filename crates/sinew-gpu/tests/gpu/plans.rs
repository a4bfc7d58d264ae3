//! The compute shader against `Pose::evaluate`.

use fastrand::Rng;
use sinew::pose::internal::{Offsets, Rotations};
use sinew::pose::{Library, Mask, Plan, Sample};
use sinew::{Model, Pose, Rig};
use sinew_gpu::{Chunk, GpuCrowd, PackedModel};

use crate::random::{self, Scene};
use crate::support::{GPU, HERO, Output, TOLERANCE, assert_shows, distance};

/// Every fifth character goes by way of the CPU.
fn assert_random_plans_agree(random: &mut Rng, scene: &Scene, len: usize) {
    let packed = PackedModel::new(&scene.model, &scene.library).unwrap();
    let mut crowd = GpuCrowd::new(&GPU, &packed, len).unwrap();
    let mut poses = vec![Pose::new(scene.library.rig()); len];
    for (index, pose) in poses.iter_mut().enumerate() {
        let plan = scene.plan(random);
        pose.evaluate(&scene.library, &plan);
        match index % 5 {
            4 => crowd.set_pose(index, pose).unwrap(),
            _ => crowd.set_plan(index, &scene.library, &plan).unwrap(),
        }
    }
    let uploaded = crowd.submit();
    assert_eq!((uploaded.plans, uploaded.poses), (len - len / 5, len / 5));
    let worst = assert_shows(&GPU, &crowd, &scene.model, &poses);
    println!("{} joints: {:.3} mm", scene.model.rig.joints().len(), worst * 1e3);
}

fn scene(random: &mut Rng, parents: &[Option<usize>], morphs: usize, moving: usize) -> Scene {
    let model = random::model(random, parents, morphs);
    Scene::new(random, model, moving, 0.8)
}

#[test]
fn every_kind_of_layer_and_track_gives_the_pose_that_the_cpu_does() {
    let random = &mut Rng::with_seed(1);
    let parents = random::tree(random, 40);
    let scene = scene(random, &parents, 11, 40);

    let parts: Vec<_> = scene.library.clips().iter().map(|clip| clip.to_parts()).collect();
    let joints = || parts.iter().flat_map(|clip| &clip.joints);
    assert!(joints().any(|joint| matches!(joint.rotation, Rotations::Packed(_))));
    assert!(joints().any(|joint| matches!(joint.rotation, Rotations::Exact(_))));
    assert!(joints().any(|joint| matches!(joint.offsets[0], Offsets::Packed(..))));
    assert!(joints().any(|joint| matches!(joint.offsets[0], Offsets::Exact(_))));
    assert_random_plans_agree(random, &scene, 1_100);
}

#[test]
fn rotations_far_apart_blend_the_same_way_round() {
    let random = &mut Rng::with_seed(2);
    let model = random::model(random, &[None; 24], 0);
    let scene = Scene::new(random, model, 24, 6.0);
    let packed = PackedModel::new(&scene.model, &scene.library).unwrap();
    let mut crowd = GpuCrowd::new(&GPU, &packed, 30).unwrap();
    let mut poses = vec![Pose::new(scene.library.rig()); 30];
    for (index, pose) in poses.iter_mut().enumerate() {
        let mut plan = Plan::new();
        for &clip in &scene.clips {
            plan.sample(Sample::new(clip, random.f32(), random.f32() * 0.4));
        }
        pose.evaluate(&scene.library, &plan);
        crowd.set_plan(index, &scene.library, &plan).unwrap();
    }
    crowd.submit();
    assert_shows(&GPU, &crowd, &scene.model, &poses);
}

#[test]
fn rigs_on_either_side_of_a_workgroup_are_posed() {
    let random = &mut Rng::with_seed(3);
    for (joints, morphs) in [(1, 0), (2, 300), (128, 0), (256, 0), (257, 1), (900, 5)] {
        let parents = random::tree(random, joints);
        let scene = scene(random, &parents, morphs, 12);
        assert_random_plans_agree(random, &scene, 11);
    }
}

#[test]
fn a_chain_through_several_tiles_is_posed() {
    let random = &mut Rng::with_seed(4);
    let parents: Vec<_> = (0..600_usize).map(|joint| joint.checked_sub(1)).collect();
    let scene = scene(random, &parents, 0, 4);
    assert_random_plans_agree(random, &scene, 10);
}

#[test]
fn the_largest_rig_starts_at_rest() {
    let random = &mut Rng::with_seed(5);
    let parents = random::tree(random, Rig::MAX_JOINTS);
    let model = random::model(random, &parents, 0);
    let packed = PackedModel::new(&model, &Library::new(&model.rig)).unwrap();
    let crowd = GpuCrowd::new(&GPU, &packed, 2).unwrap();
    assert_shows(&GPU, &crowd, &model, &vec![Pose::new(&model.rig); 2]);
}

#[test]
fn a_plan_too_long_for_the_gpu_is_posed_on_the_cpu() {
    let random = &mut Rng::with_seed(6);
    let scene = scene(random, &[None, Some(0), Some(1)], 2, 3);
    let packed = PackedModel::new(&scene.model, &scene.library).unwrap();
    let mut crowd = GpuCrowd::new(&GPU, &packed, 1).unwrap();
    for (samples, on_cpu) in [(Chunk::MAX_PLAN - 1, 0), (Chunk::MAX_PLAN, 1)] {
        let (mut plan, mut pose) = (Plan::new(), Pose::new(&scene.model.rig));
        for index in 0..samples {
            plan.sample(Sample::new(scene.clips[index % 3], random.f32(), 0.007));
        }
        pose.evaluate(&scene.library, &plan);
        crowd.set_plan(0, &scene.library, &plan).unwrap();
        assert_eq!(crowd.submit().poses, on_cpu);
        assert_shows(&GPU, &crowd, &scene.model, &[pose]);
    }
}

#[test]
#[should_panic(expected = "out of bounds")]
fn a_mask_from_a_larger_library_is_never_uploaded() {
    let Scene { model, library: mut larger, .. } = scene(&mut Rng::with_seed(8), &[None], 0, 1);
    let mut library = Library::new(larger.rig());
    let clip = library.add_clip(larger.clips()[0].clone()).unwrap();
    let mask = larger.add_mask(Mask::below(library.rig(), &[0])).unwrap();
    let mut chunk = Chunk::new(&PackedModel::new(&model, &library).unwrap(), 1);
    _ = chunk.set_plan(0, &library, Plan::new().sample(Sample::new(clip, 0.0, 1.0).masked(mask)));
}

#[test]
fn a_character_set_many_times_takes_the_last_and_uploads_only_that() {
    let random = &mut Rng::with_seed(7);
    let scene = scene(random, &[None, Some(0), Some(0), Some(2)], 1, 4);
    let packed = PackedModel::new(&scene.model, &scene.library).unwrap();
    let [mut crowd, mut once] = [(); 2].map(|()| GpuCrowd::new(&GPU, &packed, 9).unwrap());
    let mut plans = vec![Plan::new(); 9];
    for index in (0..9).chain((0..200).map(|turn| turn * turn % 11 % 9)) {
        plans[index] = scene.plan(random);
        crowd.set_pose(index, &Pose::new(&scene.model.rig)).unwrap();
        crowd.set_plan(index, &scene.library, &Plan::new()).unwrap();
        (0..2).for_each(|_| crowd.set_plan(index, &scene.library, &plans[index]).unwrap());
    }
    for (index, plan) in plans.iter().enumerate() {
        once.set_plan(index, &scene.library, plan).unwrap();
    }
    assert_eq!(crowd.submit(), once.submit());
    assert_eq!(Output::of(&GPU, &crowd), Output::of(&GPU, &once));
}

#[test]
fn sockets_hold_model_matrices_even_with_no_mesh() {
    let hands = ["RightHandSocket", "LeftHandSocket"].map(|name| HERO.rig().joint(name).unwrap());
    let bare = Model::new(HERO.rig().clone());
    let packed = PackedModel::with_sockets(&bare, HERO.library(), &hands).unwrap();
    assert_eq!(packed.palette_len(), 2);

    let mut people = crate::support::people(&HERO, 1);
    let mut crowd = GpuCrowd::new(&GPU, &packed, 1).unwrap();
    crowd.set_all(&mut people).unwrap();
    crowd.submit();
    let expected = crate::support::poses_of(&mut people)[0].model_matrices();
    let found = Output::of(&GPU, &crowd).palettes;
    for (&joint, &slot) in hands.iter().zip(packed.socket_slots()) {
        assert!(distance(&expected[joint], &found[slot as usize]) < TOLERANCE);
    }
}

#[test]
fn skins_that_repeat_each_other_share_their_slots() {
    let mut model = Model::clone(HERO.model());
    let alone = PackedModel::new(&model, HERO.library()).unwrap().palette_len();
    let mut twin = model.skins[0].clone();
    twin.inverse_binds[3] = sinew::Transform::from_xyz(1.0, 2.0, 3.0).into();
    let part = model.parts.iter().find(|part| part.skin == Some(0)).unwrap().clone();
    model.parts.push(part.with_skin(model.skins.len()));
    model.skins.push(twin);

    let packed = PackedModel::new(&model, HERO.library()).unwrap();
    assert_eq!(packed.palette_len(), alone + 1);
    assert_shows(&GPU, &GpuCrowd::new(&GPU, &packed, 1).unwrap(), &model, &[Pose::new(HERO.rig())]);
}
