use crate::internal::{ClipParts, Offsets, Rotations};
use crate::{Clip, Joint, Morph, Quat, RawClip, Rig, Tolerance, Track, Transform, Vec3};

/// Eleven joints and a morph, so that the last lanes are spare, and a clip that moves a few.
fn chain() -> (Rig, RawClip) {
    let rest = Transform::new(Vec3::new(0.0, 0.1, 0.0), Quat::IDENTITY);
    let joints = (0..11_usize).map(|joint| Joint::new("", joint.checked_sub(1), rest)).collect();
    let morphs = vec![Morph::new("m", 0, 0.5)];
    let mut raw = RawClip::new("sway", 1.0);
    let turn = |time: f32| (time, Quat::from_axis_angle(Vec3::X, time));
    raw.joint_mut(9).rotation = Some(Track::linear([0.0, 0.4, 1.0].map(turn)));
    raw.joint_mut(4).translation = Some(Track::linear([(0.0, Vec3::ZERO), (1.0, Vec3::X)]));
    raw.joint_mut(2).scale = Some(Track::constant(Vec3::splat(2.0)));
    raw.morphs.insert(0, Track::linear([(0.0, 0.0), (1.0, 1.0)]));
    (Rig::with_morphs(joints, morphs).unwrap(), raw)
}

#[test]
fn a_clip_put_together_again_is_the_same_in_every_form() {
    let (plain, raw) = chain();
    for rig in [plain.packed_for([&raw]), plain.arranged((0..11).rev().collect()).unwrap(), plain] {
        let again = rig.arranged(rig.arrangement()).unwrap();
        assert_eq!(again, rig);
        for error in [1e-3, 1e-6] {
            let tolerance = Tolerance::for_rig(&rig).with_max_error(error);
            let pose = Clip::with_tolerance(&raw, &rig, &tolerance).unwrap();
            for clip in [pose, Clip::additive(&raw, (&raw, 0.5), &rig, &tolerance).unwrap()] {
                let copy = Clip::from_parts(clip.to_parts(), &again).unwrap();
                assert_eq!(copy.frames(), clip.frames());
            }
        }
    }
}

#[test]
fn lanes_of_one_register_in_different_forms_are_refused() {
    let (rig, raw) = chain();
    let faults: [fn(&mut ClipParts); 2] = [
        |parts| parts.joints[0].rotation = Rotations::Packed(vec![[1; 4]; parts.times.len()]),
        |parts| parts.joints[0].offsets[2] = Offsets::Exact(vec![3.0; parts.times.len()]),
    ];
    for fault in faults {
        let mut parts = Clip::new(&raw, &rig).unwrap().to_parts();
        fault(&mut parts);
        assert!(Clip::from_parts(parts, &rig).unwrap_err().to_string().contains("one form"));
    }
}

#[test]
fn a_small_rig_may_have_no_more_frames_than_one_of_eight_joints() {
    let rig = Rig::new([Joint::new("", None, Transform::IDENTITY)]).unwrap();
    let mut parts = Clip::new(&RawClip::new("long", 0.0), &rig).unwrap().to_parts();
    parts.times = vec![0.0; Clip::MAX_VALUES / 8 + 1];
    assert!(Clip::from_parts(parts, &rig).unwrap_err().to_string().contains("MAX_VALUES"));
}

#[test]
fn parts_that_sampling_would_trip_on_are_refused() {
    let (rig, raw) = chain();
    let faults: [fn(&mut ClipParts); 7] = [
        |parts| parts.times.truncate(1),
        |parts| parts.times[0] = -1.0,
        |parts| parts.times[1] = f32::NAN,
        |parts| *parts.times.last_mut().unwrap() = f32::INFINITY,
        |parts| parts.joints.truncate(10),
        |parts| parts.joints[3].rotation = Rotations::Packed(vec![[0; 4]]),
        |parts| parts.morphs[0].1 = Offsets::Still(f32::NAN),
    ];
    for fault in faults {
        let mut parts = Clip::new(&raw, &rig).unwrap().to_parts();
        fault(&mut parts);
        assert!(Clip::from_parts(parts, &rig).unwrap_err().to_string().starts_with("clip `sway`"));
    }
    assert!(rig.arranged(vec![0; 11]).is_err());
}
