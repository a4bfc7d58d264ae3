use fastrand::Rng;

use super::fixtures::*;
use super::reference::Exact;
use crate::*;

/// Checks `pose_at` against `raw` at random times, on keys, and just before them.
#[track_caller]
fn assert_follows(rng: &mut Rng, raw: &RawClip, limit: &Tolerance, pose_at: impl Fn(f32) -> Pose) {
    let mut times: Vec<f32> = (0..150).map(|_| rng.f32() * raw.duration).collect();
    let keys = raw.joints.values().flat_map(JointTracks::key_times).flatten();
    times.extend(rng.choose_multiple(keys, 20).into_iter().flat_map(|&key| [key, key.next_down()]));
    for time in times.into_iter().chain([0.0, raw.duration]) {
        let pose = pose_at(time);
        let exact = Exact::of_clip(pose.rig(), raw, time);
        // The points lie 3 cm out where the default bound is 0.1 mm.
        let error = exact.distance(&pose, 300.0 * Tolerance::for_rig(pose.rig()).max_error());
        assert!(error <= limit.max_error().into(), "{error} at {time} s");
        assert!(exact.morph_difference(&pose) <= 2.5e-4, "a morph strays at {time} s");
    }
}

#[track_caller]
fn assert_within(rng: &mut Rng, raw: &RawClip, rig: &Rig, limit: &Tolerance) -> Clip {
    let (mut stage, clip) = (Stage::new(rig), Clip::with_tolerance(raw, rig, limit).unwrap());
    assert!(clip.max_error() <= limit.max_error());
    let id = stage.keep(clip.clone(), raw.clone());
    assert_follows(rng, raw, limit, |time| stage.blend(&[Sample::new(id, time, 1.0)]));
    clip
}

fn assert_default_bound(keys: Keys, units: f32) {
    for_seeds(4, |rng| {
        let rig = human(rng, units);
        let (raw, limit) = (motion(rng, &rig, keys, 0.8), Tolerance::for_rig(&rig));
        assert_near(limit.max_error() / units, 1e-4, 1e-6);
        assert_within(
            rng,
            &raw,
            &if rng.clone().bool() { rig.packed_for([&raw]) } else { rig },
            &limit,
        );
    });
}

#[test]
fn even_keys_stay_within_a_tenth_of_a_millimetre() {
    assert_default_bound(Keys::Even, 1.0);
}

#[test]
fn uneven_keys_stay_within_the_bound() {
    assert_default_bound(Keys::Uneven, 1.0);
}

#[test]
fn steps_stay_steps() {
    assert_default_bound(Keys::Stepped, 1.0);
}

#[test]
fn cubic_keys_stay_within_the_bound() {
    assert_default_bound(Keys::Cubic, 1.0);
}

#[test]
fn the_bound_scales_with_huge_and_tiny_rigs() {
    assert_default_bound(Keys::Even, 1000.0);
    assert_default_bound(Keys::Even, 0.001);
}

#[test]
fn long_travel_and_large_scale_keep_the_bound() {
    for_seeds(3, |rng| {
        let rig = human(rng, 1.0);
        let mut raw = motion(rng, &rig, Keys::Even, 1.0);
        let path = [(0.0, Vec3::ZERO), (0.3, vector(rng)), (1.0, Vec3::new(3.0, 0.0, 40.0))];
        raw.joint_mut(0).translation = Some(Track::linear(path));
        raw.joint_mut(2).scale = Some(Track::linear([(0.0, Vec3::ZERO), (1.0, Vec3::ONE * 3.0)]));
        assert_within(rng, &raw, &rig, &Tolerance::for_rig(&rig));
    });
}

#[test]
fn a_looser_bound_gives_a_smaller_clip() {
    for_seeds(2, |rng| {
        let rig = human(rng, 1.0);
        let mut raw = RawClip::new("spin", 1.0);
        raw.joint_mut(0).rotation = Some(Track::linear([(0.0, yaw(0.0)), (1.0, yaw(170.0))]));
        let sizes = [2e-5, 2e-4, 2e-3].map(|error| {
            let limit = Tolerance::for_rig(&rig).with_max_error(error);
            assert_within(rng, &raw, &rig, &limit).size_in_bytes()
        });
        assert!(sizes[0] > sizes[1] && sizes[1] > sizes[2], "{sizes:?}");
    });
}

#[test]
fn an_additive_clip_on_its_reference_gives_its_source() {
    for_seeds(3, |rng| {
        let rig = human(rng, 1.0);
        let (raw, limit) = (motion(rng, &rig, Keys::Even, 0.8), Tolerance::for_rig(&rig));
        let mut stage = Stage::new(&rig);
        let exact = Clip::with_tolerance(&raw, &rig, &limit.clone().with_max_error(2e-6)).unwrap();
        let base = stage.keep(exact, raw.clone());
        let added =
            stage.keep(Clip::additive(&raw, (&raw, 0.5), &rig, &limit).unwrap(), raw.clone());
        assert_follows(rng, &raw, &limit, |time| {
            let mut plan = Plan::new();
            plan.sample(Sample::new(base, 0.5, 1.0)).layer(Layer::new(BlendMode::Additive, 1.0));
            stage.pose(plan.sample(Sample::new(added, time, 1.0)))
        });
    });
}

fn x_at(track: Track<Vec3>, duration: f32) -> impl Fn(f32) -> f32 {
    let (mut stage, mut raw) = (Stage::new(&loose_joints(1)), RawClip::new("slide", duration));
    raw.joint_mut(0).translation = Some(track);
    let clip = stage.add(raw);
    move |time| stage.blend(&[Sample::new(clip, time, 1.0)]).local(0).translation.x
}

fn along_x<const N: usize>(keys: [(f32, f32); N]) -> Track<Vec3> {
    Track::linear(keys.map(|(time, x)| (time, Vec3::X * x)))
}

#[test]
fn times_outside_a_clip_read_its_nearer_end() {
    let x = x_at(along_x([(0.0, 0.0), (0.5, 1.0), (1.0, 2.0)]), 1.0);
    for time in [1.0, 1.3, f32::INFINITY] {
        assert_near(x(time), 2.0, 1e-6);
    }
    for time in [0.0, -0.3, f32::NEG_INFINITY, f32::NAN] {
        assert_near(x(time), 0.0, 1e-6);
    }
}

#[test]
fn two_keys_at_one_time_jump_even_at_the_ends() {
    let keys = [(0.0, 9.0), (0.0, 0.0), (0.5, 1.0), (0.5, 3.0), (1.0, 4.0), (1.0, 7.0)];
    let x = x_at(along_x(keys), 1.0);
    let before = f32::next_down;
    for (time, expected) in
        [(0.0, 0.0), (before(0.5), 1.0), (0.5, 3.0), (before(1.0), 4.0), (1.0, 7.0)]
    {
        assert_near(x(time), expected, 1e-4);
    }
}

#[test]
fn a_step_spelt_as_two_keys_microseconds_apart_stays_a_step() {
    let x = x_at(along_x([(0.0, 0.0), (0.5, 0.0), (0.500_002, 1.0), (1.0, 1.0)]), 1.0);
    for (time, expected) in [(0.5, 0.0), (0.500_002, 1.0), (0.500_01, 1.0)] {
        assert_near(x(time), expected, 1e-4);
    }
}

#[test]
fn keys_that_differ_only_by_rounding_share_a_frame() {
    let mut raw = RawClip::new("pair", 1.0);
    for (joint, middle) in [0.5, 0.500_000_1].into_iter().enumerate() {
        raw.joint_mut(joint).translation = Some(along_x([(0.0, 0.0), (middle, 0.1), (1.0, 0.0)]));
    }
    assert_eq!(Clip::new(&raw, &loose_joints(2)).unwrap().to_parts().times, [0.0, 0.5, 1.0]);
}

#[test]
fn a_burst_of_keys_in_a_long_clip_is_kept() {
    let x =
        x_at(along_x([(0.0, 0.0), (5.0, 0.0), (5.001, 1.0), (5.002, 0.0), (600.0, 0.0)]), 600.0);
    for (time, expected) in [(4.9, 0.0), (5.001, 1.0), (5.002, 0.0), (300.0, 0.0)] {
        assert_near(x(time), expected, 1e-4);
    }
}

#[test]
fn a_one_key_clip_poses_every_joint_alone_and_in_a_blend() {
    let mut stage = Stage::new(&loose_joints(2));
    let (a, b) = (stage.add(still(2, 1.0, yaw(40.0))), stage.add(still(2, 3.0, yaw(80.0))));
    for time in [-1.0, 0.0, 5.0] {
        let alone = stage.blend(&[Sample::new(a, time, 1.0)]);
        let blended = stage.blend(&[Sample::new(a, time, 0.5), Sample::new(b, time, 0.5)]);
        for (pose, x, degrees) in [(alone, 1.0, 40.0), (blended, 2.0, 60.0)] {
            for joint in 0..2 {
                assert_near(pose.local(joint).translation.x, x, 1e-6);
                assert_yaw(pose.local(joint).rotation, degrees);
            }
        }
    }
}

#[test]
fn a_cubic_turn_stays_at_unit_length() {
    let (mut stage, mut raw) = (Stage::new(&loose_joints(1)), RawClip::new("turn", 1.0));
    let interpolation = Interpolation::Cubic(vec![[Quat::from([0.0; 4]); 2]; 2]);
    let keys = Track::linear([(0.0, Quat::IDENTITY), (1.0, yaw(90.0))]);
    raw.joint_mut(0).rotation = Some(Track { interpolation, ..keys });
    let clip = stage.add(raw);
    assert_yaw(stage.blend(&[Sample::new(clip, 0.5, 1.0)]).local(0).rotation, 45.0);
}

#[test]
fn packing_a_rig_stores_no_frames_for_joints_that_hold_still() {
    let (rig, mut raw) = (loose_joints(64), still(64, 0.0, yaw(10.0)));
    raw.duration = 10.0;
    for joint in (0..64).step_by(8) {
        let keys = (0..=300).map(|frame| (frame as f32 / 30.0, yaw((frame % 2) as f32)));
        raw.joint_mut(joint).rotation = Some(Track::linear(keys));
    }
    let size = |rig: &Rig| Clip::new(&raw, rig).unwrap().size_in_bytes();
    assert!(size(&rig) > 301 * 64 * 8);
    assert!(size(&rig.packed_for([&raw])) < 301 * 64 * 8 / 5);
}

#[test]
fn a_long_prop_tightens_its_joint() {
    let rig = loose_joints(1);
    let mut model = Model::new(rig.clone());
    let mesh = Mesh { positions: vec![Vec3::ZERO, Vec3::Z * 1.8], ..Mesh::default() }.into();
    model.parts.push(Part { joint: 0, mesh, skin: None, material: None, first_morph: 0 });
    let (mut stage, mut raw) = (Stage::new(&rig), RawClip::new("swing", 1.0));
    raw.joint_mut(0).rotation = Some(Track::linear([(0.0, yaw(0.0)), (1.0, yaw(120.0))]));
    let clip = Clip::with_tolerance(&raw, &rig, &Tolerance::for_model(&model)).unwrap();
    let clip = stage.keep(clip, raw.clone());
    for time in (0..200).map(|step| step as f32 / 200.0) {
        let pose = stage.blend(&[Sample::new(clip, time, 1.0)]);
        assert!(Exact::of_clip(&rig, &raw, time).distance(&pose, 1.8) <= 1e-4);
    }
}

#[test]
fn unusable_tolerances_and_other_rigs_are_refused() {
    let (rig, other, raw) = (loose_joints(1), loose_joints(2), still(1, 1.0, yaw(0.0)));
    let bounds = [0.0, -1.0, f32::NAN].map(|error| Tolerance::for_rig(&rig).with_max_error(error));
    for limit in bounds.iter().chain([&Tolerance::for_rig(&other)]) {
        let error = Clip::with_tolerance(&raw, &rig, limit).unwrap_err();
        assert!(error.to_string().starts_with("clip `still`: its tolerance"));
    }
    let error = Library::new(&other).add_clip(Clip::new(&raw, &rig).unwrap()).unwrap_err();
    assert!(error.to_string().contains("another rig"));
    assert!(Library::new(&other).add_mask(Mask::below(&rig, &[0])).is_err());
}

#[test]
fn motion_too_large_for_f32_is_refused() {
    const KEYS: [(f32, f32); 2] = [(0.0, -3e38), (1.0, 3e38)];
    let morph = Morph::new("m", 0, 0.0);
    let rig = Rig::with_morphs(loose_joints(1).joints().to_vec(), vec![morph]).unwrap();
    let faults: [fn(&mut RawClip); 3] = [
        |raw| raw.joint_mut(0).translation = Some(along_x(KEYS)),
        |raw| raw.joint_mut(0).scale = Some(along_x(KEYS)),
        |raw| raw.morphs = [(0, Track::linear(KEYS))].into(),
    ];
    for fault in faults {
        let mut raw = RawClip::new("far", 1.0);
        fault(&mut raw);
        let error = Clip::new(&raw, &rig).unwrap_err();
        assert!(error.to_string().starts_with("clip `far`: its poses overflow"), "{error}");
    }
}
