use super::fixtures::*;
use super::reference::{Exact, difference};
use crate::*;

#[test]
fn model_matrices_are_right_under_uneven_and_negative_scale() {
    for_seeds(70, |rng| {
        let count = rng.usize(1..70);
        let rig = forest(rng, count);
        let exact = Exact::of_clip(&rig, &RawClip::default(), 0.0);
        for (found, exact) in Pose::new(&rig).model_matrices().iter().zip(exact.matrices) {
            assert!(difference(found, exact) < 1e-5);
        }
    });
}

#[test]
fn a_rig_with_no_joints_goes_through_every_stage() {
    let mut stage = Stage::new(&loose_joints(0));
    let (clip, mask) = (stage.add(RawClip::new("nothing", 1.0)), stage.add_mask(Vec::new()));
    let (mut pose, mut history) = (Pose::new(stage.rig()), History::new());
    history.keep_values(stage.rig(), 0);
    history.keep_motion(stage.rig(), 1);
    history.freeze(&stage.library, 1, &[Sample::new(clip, 0.5, 1.0)]);
    pose.evaluate_with(&stage.library, &mut history, |plan| {
        plan.sample(Sample::new(clip, 0.5, 1.0));
        plan.layer(Layer::default().masked(mask)).sample(Sample::frozen(1.0));
    });
    PoseBatch::new(stage.rig()).write_model_matrices(&mut []);
    assert!(pose.model_matrices().is_empty() && pose.morph_weights().is_empty());
    assert_eq!(history.save().restore(stage.rig()).save(), history.save());
}

#[test]
fn an_empty_plan_gives_the_rest_pose_of_the_library_s_rig() {
    let rig = forest(&mut fastrand::Rng::with_seed(0), 20);
    let mut pose = Pose::new(&loose_joints(3));
    pose.evaluate(&Library::new(&rig), &Plan::new());
    assert_eq!(pose.model_matrices(), rig.rest_matrices());
}

#[test]
fn the_longest_chain_needs_no_deep_stack() {
    let link =
        |index: usize| Joint::new("", index.checked_sub(1), Transform::from_xyz(1.0, 0.0, 0.0));
    let rig = Rig::new((0..Rig::MAX_JOINTS).map(link).collect::<Vec<_>>()).unwrap();
    assert_eq!(Pose::new(&rig).model_matrices().last().unwrap().translation().x, 65_535.0);
}

#[test]
fn a_rig_too_large_to_measure_is_refused() {
    let grown = Transform { scale: Vec3::splat(1e7), ..Transform::from_xyz(0.0, 1.0, 0.0) };
    let chain = [Joint::new("Arm", None, grown), Joint::new("Hand", Some(0), grown)];
    assert!(Clip::new(&RawClip::default(), &Rig::new(&chain[..1]).unwrap()).is_ok());
    let error = Rig::new(chain).unwrap_err().to_string();
    assert!(error.contains("`Hand`") && error.contains("1e12"), "{error}");
}
