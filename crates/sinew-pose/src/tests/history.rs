use fastrand::Rng;

use super::fixtures::*;
use crate::BlendMode::{Additive, Override};
use crate::*;

/// One character on a stage.
struct Actor {
    pose: Pose,
    history: History,
}

impl Actor {
    fn new(stage: &Stage) -> Self {
        Self { pose: Pose::new(stage.rig()), history: History::new() }
    }

    fn show(&mut self, stage: &Stage, clock: f64, layers: &[(Layer, &[Sample])]) -> &Pose {
        self.pose.evaluate_with(&stage.library, &mut self.history, |plan| {
            plan.set_clock(clock);
            for &(layer, samples) in layers {
                samples.iter().fold(plan.layer(layer), |plan, &sample| plan.sample(sample));
            }
        });
        &self.pose
    }
}

fn xs(pose: &Pose) -> [f32; 2] {
    [0, 1].map(|joint| pose.local(joint).translation.x)
}

/// Two joints, and still clips: both joints at 1 and 60°, the first alone at 5, both at 10.
fn two_joints() -> (Stage, [Sample; 3]) {
    let mut stage = Stage::new(&loose_joints(2));
    let clips = [still(2, 1.0, yaw(60.0)), still(1, 5.0, yaw(0.0)), still(2, 10.0, yaw(0.0))];
    let samples = clips.map(|clip| Sample::new(stage.add(clip), 0.0, 1.0));
    (stage, samples)
}

#[test]
fn a_holding_first_layer_keeps_what_its_clips_lack() {
    let (stage, [both, first, _]) = two_joints();
    let (mut actor, holding) = (Actor::new(&stage), Layer::default().holding(1.0));
    actor.history.keep_values(stage.rig(), 0);
    assert_eq!(xs(actor.show(&stage, 0.0, &[(holding, &[first.holding(true)])])), [5.0, 0.0]);
    actor.show(&stage, 1.0, &[(Layer::default(), &[both])]);
    for clock in 2..1000 {
        let pose = actor.show(&stage, clock.into(), &[(holding, &[first.holding(true)])]);
        assert_eq!(xs(pose), [5.0, 1.0]);
        assert_yaw(pose.local(1).rotation, 60.0);
    }
    assert_eq!(xs(actor.show(&stage, 1e3, &[(Layer::default(), &[first])])), [5.0, 0.0]);
}

#[test]
fn a_holding_upper_layer_keeps_only_what_some_sample_claims() {
    let (stage, [both, first, base]) = two_joints();
    let mut actor = Actor::new(&stage);
    actor.history.keep_values(stage.rig(), 1);
    let mut show = |clock, samples: &[Sample]| {
        let layers = [(Layer::default(), &[base][..]), (Layer::default().holding(1.0), samples)];
        xs(actor.show(&stage, clock, &layers))
    };
    let half = |sample: Sample| Sample { weight: 0.5, ..sample.holding(true) };
    assert_eq!(show(0.0, &[both.holding(true)]), [1.0, 1.0]);
    assert_eq!(show(1.0, &[half(both), half(first)]), [3.0, 1.0]);
    assert_eq!(show(2.0, &[first.holding(true)]), [5.0, 10.0]);
}

#[test]
fn previous_repeats_a_layer_s_output_before_its_weight() {
    let (stage, [both, first, base]) = two_joints();
    let mut actor = Actor::new(&stage);
    actor.history.keep_values(stage.rig(), 1);
    let mut show = |clock, below: Sample, sample: Sample| {
        let layers = [(Layer::default(), &[below][..]), (Layer::new(Override, 0.5), &[sample])];
        xs(actor.show(&stage, clock, &layers))
    };
    assert_eq!(show(0.0, base, Sample::previous(1.0)), [10.0, 10.0]);
    assert_eq!(show(1.0, both, Sample::previous(1.0)), [1.0, 1.0]);
    assert_eq!(show(2.0, both, first), [3.0, 1.0]);
    // What it only passed through from below is repeated too.
    for clock in [3.0, 4.0] {
        assert_eq!(show(clock, base, Sample::previous(1.0)), [7.5, 5.5]);
    }
}

#[test]
fn a_frozen_blend_stands_in_for_its_samples_and_can_be_frozen_again() {
    for_seeds(3, |rng| {
        let stage = Stage::random(rng);
        let mut sample = |clip: usize, weight| Sample::new(stage.clips[clip].0, rng.f32(), weight);
        let (base, mut actor) = (sample(0, 1.0), Actor::new(&stage));
        for (mode, [a, b]) in [(Override, [2, 3]), (Additive, [4, 5])] {
            let (a, b, c) = (sample(a, 0.3), sample(b, 0.7), sample(a, 0.5));
            actor.history.freeze(&stage.library, 1, &[a, b]);
            actor.history.freeze(&stage.library, 1, &[Sample::frozen(0.5), c]);
            let mut show = |samples: &[Sample]| {
                let layers = [(Layer::default(), &[base][..]), (Layer::new(mode, 0.8), samples)];
                actor.show(&stage, 0.0, &layers).model_matrices()
            };
            let live = show(&[Sample { weight: 0.15, ..a }, Sample { weight: 0.35, ..b }, c]);
            for (frozen, live) in show(&[Sample::frozen(1.0)]).iter().zip(live) {
                assert!(frozen.translation().distance(live.translation()) < 1e-5);
            }
        }
    });
}

#[test]
fn a_frozen_pose_outlives_the_clip_that_it_came_from() {
    let (stage, [both, ..]) = two_joints();
    let mut actor = Actor::new(&stage);
    actor.history.freeze(&stage.library, 0, &[both]);
    let bare = Stage::new(stage.rig());
    assert_eq!(xs(actor.show(&bare, 0.0, &[(Layer::default(), &[Sample::frozen(1.0)])])), [1.0; 2]);
}

/// X and yaw in radians on each of 1,000 frames a second. A clip that moves at 2 m/s and 1 rad/s
/// gives way at 0.5 s, over 0.3 s, to one that stands at -1.
fn inertial_switch(layer: usize) -> Vec<[f32; 2]> {
    let (mut stage, mut moving) = (Stage::new(&loose_joints(1)), RawClip::new("moving", 1.0));
    let keys = || (0..=100).map(|key| key as f32 / 100.0);
    moving.joint_mut(0).translation = Some(Track::linear(keys().map(|t| (t, Vec3::X * 2.0 * t))));
    moving.joint_mut(0).rotation = Some(Track::linear(keys().map(|t| (t, yaw(t.to_degrees())))));
    let (moving, standing) =
        (stage.add(moving), stage.add(still(1, -1.0, yaw(-1_f32.to_degrees()))));
    let mut actor = Actor::new(&stage);
    actor.history.keep_motion(stage.rig(), layer);
    let frame = |frame: u16| {
        let (clock, has_switched) = (f64::from(frame) / 1000.0, frame > 500);
        let sample = [Sample::new(if has_switched { standing } else { moving }, clock as f32, 1.0)];
        let top = if has_switched { Layer::default().inertial(0.5, 0.3) } else { Layer::default() };
        let layers = [(Layer::default(), &[][..]), (top, &sample)];
        let local = actor.show(&stage, clock, &layers[1 - layer..]).local(0);
        [local.translation.x, local.rotation.twist_about(Vec3::Y)]
    };
    (0..1000).map(frame).collect()
}

#[test]
fn an_inertial_switch_keeps_pose_and_velocity_continuous() {
    for frames in [0, 1].map(inertial_switch) {
        for (part, speed) in [2.0, 1.0].into_iter().enumerate() {
            let speeds: Vec<_> =
                frames.windows(2).map(|f| (f[1][part] - f[0][part]) * 1e3).collect();
            assert_near(speeds[500], speed, 0.15);
            assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.25));
            assert!(frames[800..].iter().all(|frame| (frame[part] + 1.0).abs() < 1e-5));
        }
    }
}

#[test]
fn an_inertial_switch_ignores_a_pose_from_long_ago() {
    let (stage, [both, _, base]) = two_joints();
    let mut actor = Actor::new(&stage);
    actor.history.keep_motion(stage.rig(), 0);
    actor.show(&stage, 0.0, &[(Layer::default(), &[both])]);
    let switched = Layer::default().inertial(5.0, 1.0);
    assert_eq!(xs(actor.show(&stage, 5.01, &[(switched, &[base])])), [10.0; 2]);
}

#[test]
fn an_inertial_switch_of_no_usable_length_is_a_cut() {
    let (stage, [both, _, base]) = two_joints();
    for seconds in [0.0, -1.0, f32::NAN] {
        let mut actor = Actor::new(&stage);
        actor.history.keep_motion(stage.rig(), 0);
        actor.show(&stage, 0.0, &[(Layer::default(), &[both])]);
        let switched = Layer::default().inertial(0.0, seconds);
        assert_eq!(xs(actor.show(&stage, 0.1, &[(switched, &[base])])), [10.0; 2]);
    }
}

/// An actor that keeps everything on two layers.
fn remembering(stage: &Stage) -> Actor {
    let mut actor = Actor::new(stage);
    for layer in 0..2 {
        actor.history.keep_values(stage.rig(), layer);
        actor.history.keep_motion(stage.rig(), layer);
        actor.history.freeze(&stage.library, layer, &[Sample::new(stage.clips[2].0, 0.3, 1.0)]);
    }
    actor
}

/// A frame that reads every kind of history, with a switch on every seventh.
fn busy_frame(stage: &Stage, actor: &mut Actor, frame: u8) -> Vec<u32> {
    let (clock, switches) = (f64::from(frame) / 60.0, frame / 7);
    let layer =
        Layer::new(Override, 0.9).holding(0.6).inertial(f64::from(switches * 7) / 60.0, 0.2);
    let clip = stage.clips[usize::from(switches % 4)].0;
    let samples = [
        Sample::new(clip, clock as f32, 0.6).holding(true),
        Sample::previous(0.2),
        Sample::frozen(0.2),
    ];
    pose_bits(actor.show(stage, clock, &[(layer, &samples), (layer, &samples)]))
}

#[test]
fn evaluating_a_frame_twice_changes_nothing() {
    let stage = Stage::random(&mut Rng::with_seed(0));
    let (mut once, mut twice) = (remembering(&stage), remembering(&stage));
    for frame in 0..30 {
        let expected = busy_frame(&stage, &mut once, frame);
        for _ in 0..2 {
            assert!(busy_frame(&stage, &mut twice, frame) == expected, "frame {frame}");
        }
    }
}

#[test]
fn a_restored_history_continues_bit_for_bit() {
    let stage = Stage::random(&mut Rng::with_seed(0));
    let (mut original, mut restored) = (remembering(&stage), remembering(&stage));
    for frame in 0..30 {
        restored.history = restored.history.save().restore(stage.rig());
        let expected = busy_frame(&stage, &mut original, frame);
        assert!(busy_frame(&stage, &mut restored, frame) == expected, "frame {frame}");
    }
}

#[test]
fn a_history_follows_joint_names_to_another_rig_and_layer() {
    let (stage, [_, first, _]) = two_joints();
    let mut actor = Actor::new(&stage);
    actor.history.freeze(&stage.library, 1, &[first]);
    let mut saved = actor.history.save();
    saved.reorder_layers([Some(1)]);
    actor.history = saved.restore(stage.rig());
    let joints = ["new", "joint 0"].map(|name| Joint::new(name, None, Transform::IDENTITY));
    let changed = Stage::new(&Rig::new(joints).unwrap());
    let pose = actor.show(&changed, 0.0, &[(Layer::default(), &[Sample::frozen(1.0)])]);
    assert_eq!(xs(pose), [0.0, 5.0]);
}
