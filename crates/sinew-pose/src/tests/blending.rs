use super::fixtures::*;
use super::reference::Exact;
use crate::BlendMode::{Additive, Override, Shared};
use crate::*;

fn assert_matches_reference(modes: &[BlendMode]) {
    for_seeds(3, |rng| {
        let stage = Stage::random(rng);
        // One pose serves every Plan, so anything left over from the one before would show.
        let mut pose = Pose::new(stage.rig());
        for _ in 0..60 {
            let plan = stage.random_plan(rng, modes);
            pose.evaluate(&stage.library, &plan);
            let exact = Exact::of_plan(&stage, &plan);
            let error = exact.distance(&pose, 0.03);
            assert!(error < 1.5e-3, "{error} m from {plan:#?}");
            assert!(exact.morph_difference(&pose) < 1e-3, "{plan:#?}");
            assert_eq!(pose_bits(&pose), pose_bits(&stage.pose(&plan)));
            pose.set_local(rng.usize(..stage.rig().joints().len()), transform(rng));
        }
    });
}

#[test]
fn weighted_samples_match_the_reference() {
    assert_matches_reference(&[Override]);
}

#[test]
fn masked_overrides_match_the_reference() {
    assert_matches_reference(&[Override, Override, Override]);
}

#[test]
fn additive_layers_match_the_reference() {
    assert_matches_reference(&[Additive]);
    assert_matches_reference(&[Override, Additive, Override, Additive]);
}

#[test]
fn shared_layers_match_the_reference() {
    assert_matches_reference(&[Shared, Shared, Shared, Additive]);
    assert_matches_reference(&[Override, Shared, Override, Shared, Shared]);
}

/// Blends still rotations at the given weights.
fn blend_of<const N: usize>(rotations: [Quat; N]) -> impl Fn([f32; N]) -> Quat {
    let mut stage = Stage::new(&loose_joints(1));
    let clips = rotations.map(|rotation| stage.add(still(1, 0.0, rotation)));
    move |weights| {
        let samples: [_; N] = std::array::from_fn(|i| Sample::new(clips[i], 0.0, weights[i]));
        stage.blend(&samples).local(0).rotation
    }
}

#[test]
fn a_blend_takes_the_short_way_round() {
    assert_yaw(blend_of([yaw(178.0), yaw(-178.0)])([0.5, 0.5]), 180.0);
}

#[test]
fn three_weights_sweep_across_the_half_turn_without_a_jump() {
    let blend = blend_of([yaw(178.0), yaw(-178.0), yaw(-100.0)]);
    let at = |a: u8, b: u8| blend([a, b, 40 - a - b].map(|part| f32::from(part) / 40.0));
    for (a, b) in (0..40).flat_map(|a| (0..40 - a).map(move |b| (a, b))) {
        for neighbour in [at(a + 1, b), at(a, b + 1)] {
            assert!(at(a, b).angle_to(neighbour).to_degrees() < 2.5);
        }
    }
}

#[test]
fn a_quaternion_s_sign_changes_nothing() {
    for_seeds(20, |rng| {
        let q = rotation(rng);
        assert!(blend_of([q, -q])([0.5, 0.5]).angle_to(q) < 1e-6);
        let poses = [q, q * yaw(50.0), q * Quat::from_axis_angle(Vec3::X, 1.0)];
        for flipped in 0..3 {
            let mut other = poses;
            other[flipped] = -other[flipped];
            let weights = [0.2, 0.5, 0.3];
            assert!(blend_of(other)(weights).angle_to(blend_of(poses)(weights)) < 1e-6);
        }
    });
}

/// One joint of `top` at its end, in `layer` over `base`.
fn layered(base: RawClip, layer: Layer, top: RawClip) -> Transform {
    let mut stage = Stage::new(&loose_joints(1));
    let base = stage.add(base);
    let top = if layer.mode == Additive { stage.add_additive(top) } else { stage.add(top) };
    let mut plan = Plan::new();
    plan.sample(Sample::new(base, 0.0, 1.0)).layer(layer).sample(Sample::new(top, 1.0, 1.0));
    stage.pose(&plan).local(0)
}

fn turning(from: Quat, to: Quat) -> RawClip {
    let mut clip = RawClip::new("turn", 1.0);
    clip.joint_mut(0).rotation = Some(Track::linear([(0.0, from), (1.0, to)]));
    clip.joint_mut(0).translation = Some(Track::linear([(0.0, Vec3::X), (1.0, Vec3::X * 3.0)]));
    clip
}

#[test]
fn an_override_is_a_normalised_lerp() {
    let at = |weight| {
        layered(still(1, 50.0, yaw(0.0)), Layer::new(Override, weight), still(1, 100.0, yaw(90.0)))
    };
    assert_near(at(0.5).translation.x, 75.0, 1e-5);
    assert_yaw(at(0.25).rotation, 21.6);
}

#[test]
fn an_additive_layer_scales_its_turn_and_exaggerates_above_one() {
    for (weight, degrees, x) in [(0.5, 53.13, 6.0), (1.0, 90.0, 7.0), (2.0, 126.87, 9.0)] {
        let (base, top) = (still(1, 5.0, yaw(0.0)), turning(yaw(0.0), yaw(90.0)));
        let local = layered(base, Layer::new(Additive, weight), top);
        assert_yaw(local.rotation, degrees);
        assert_near(local.translation.x, x, 1e-4);
    }
}

#[test]
fn a_masked_half_turn_adds_nothing_beside_a_joint_that_takes_it() {
    let mut stage = Stage::new(&loose_joints(2));
    let mut top = turning(Quat::IDENTITY, Quat::new(0.0, 1.0, 0.0, 0.0));
    *top.joint_mut(1) = top.joints[&0].clone();
    let (base, top) = (stage.add(still(2, 0.0, yaw(30.0))), stage.add_additive(top));
    let layer = Layer::new(Additive, 1.0).masked(stage.add_mask(vec![1.0, 0.0]));
    let mut plan = Plan::new();
    plan.sample(Sample::new(base, 0.0, 1.0)).layer(layer).sample(Sample::new(top, 1.0, 1.0));
    assert_yaw(stage.pose(&plan).local(0).rotation, -150.0);
    assert_yaw(stage.pose(&plan).local(1).rotation, 30.0);
}

#[test]
fn an_additive_turn_is_in_the_joint_s_own_frame() {
    let reference = Quat::from_axis_angle(Vec3::X, 90_f32.to_radians());
    for (weight, degrees) in [(0.0, 0.0), (0.5, 15.26), (1.0, 30.0)] {
        let top = turning(reference, reference * yaw(30.0));
        let local = layered(still(1, 0.0, reference), Layer::new(Additive, weight), top);
        assert_yaw(reference.inverse() * local.rotation, degrees);
    }
}

/// The share that each `(weight, layer, joints claimed)` gets of the last of two joints.
fn shares(states: &[(f32, usize, usize)]) -> Vec<f32> {
    let share = |measured: usize| {
        let (mut stage, mut plan) = (Stage::new(&loose_joints(2)), Plan::new());
        for layer in 0..3 {
            plan.layer(Layer::new(Shared, 1.0));
            for (index, state) in states.iter().enumerate().filter(|(_, state)| state.1 == layer) {
                let clip = stage.add(still(state.2, (index == measured).into(), yaw(0.0)));
                plan.sample(Sample::new(clip, 0.0, state.0));
            }
        }
        stage.pose(&plan).local(1).translation.x
    };
    (0..states.len()).map(share).collect()
}

#[test]
fn shared_layers_hand_out_weight_from_the_top() {
    let check = |states: &[(f32, usize, usize)], expected: &[f32]| {
        for (found, &expected) in shares(states).into_iter().zip(expected) {
            assert_near(found, expected, 1e-6);
        }
    };
    check(&[(0.5, 0, 2)], &[1.0]);
    check(&[(0.3, 0, 2), (0.3, 0, 2)], &[0.5, 0.5]);
    check(&[(1.0, 0, 2), (0.5, 0, 2)], &[2.0 / 3.0, 1.0 / 3.0]);
    check(&[(0.6, 1, 2), (1.0, 0, 2)], &[0.6, 0.4]);
    check(&[(0.6, 1, 2), (0.3, 0, 2)], &[5.0 / 6.0, 1.0 / 6.0]);
    check(&[(1.0, 1, 2), (1.0, 0, 2)], &[1.0, 0.0]);
    check(&[(0.2, 2, 2), (0.5, 1, 2), (1.0, 0, 2)], &[0.2, 0.4, 0.4]);
    check(&[(0.2, 2, 1), (0.5, 1, 2), (1.0, 0, 2)], &[0.0, 0.5, 0.5]);
}

#[test]
fn a_still_track_overrides_and_an_absent_one_does_not() {
    let top = Layer::default();
    let held = layered(still(1, 2.0, yaw(60.0)), top, still(1, 0.0, yaw(0.0)));
    let absent = layered(still(1, 2.0, yaw(60.0)), top, still(0, 0.0, yaw(0.0)));
    assert_eq!((held.translation.x, absent.translation.x), (0.0, 2.0));
    assert_yaw(held.rotation, 0.0);
    assert_yaw(absent.rotation, 60.0);
}

#[test]
fn sample_weights_above_one_exaggerate_away_from_rest() {
    let mut stage = Stage::new(&loose_joints(1));
    let clip = stage.add(still(1, 2.0, yaw(60.0)));
    let local = stage.blend(&[Sample::new(clip, 0.0, 1.5)]).local(0);
    assert_near(local.translation.x, 3.0, 1e-6);
    assert_yaw(local.rotation, 60.0);
}

#[test]
fn no_weight_or_time_makes_a_pose_that_is_not_finite() {
    let odd = [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-44, 1e-20, 1e-13, 1e-6, 1.0, 1e30];
    let rng = &mut fastrand::Rng::with_seed(0);
    let stage = Stage::random(rng);
    for _ in 0..500 {
        let mut plan = Plan::new();
        for _ in 0..3 {
            let [a, b, c] = [(); 3].map(|()| odd[rng.usize(..odd.len())]);
            plan.layer(Layer::new([Override, Additive, Shared][rng.usize(..3)], a));
            plan.sample(Sample::new(stage.clips[rng.usize(..6)].0, b, c));
        }
        let pose = stage.pose(&plan);
        for local in (0..stage.rig().joints().len()).map(|joint| pose.local(joint)) {
            assert!(local.is_finite(), "{plan:#?}");
            assert_near(local.rotation.dot(local.rotation), 1.0, 1e-5);
        }
    }
}

#[test]
fn a_mask_lets_through_a_joint_and_those_below_it() {
    let rig = human(&mut fastrand::Rng::with_seed(0), 1.0);
    let mask = Mask::below(&rig, &[6]);
    let passed: Vec<_> = (0..rig.joints().len()).filter(|&j| mask.joint_weight(j) > 0.0).collect();
    assert_eq!(passed, [6, 7, 8]);
}
