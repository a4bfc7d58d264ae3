use sinew_humanoid::{Avatar, BodyPart, Bone, Retargeter};
use sinew_pose::{
    Curve, Interpolation, Joint, PixelRect, Quat, RawClip, SpriteFrame, SpriteSheet, SpriteTrack,
    Track, Transform, Vec3,
};

use crate::motion::{Playback, Posed, built_in, clip_named, degrees_between, flail};
use crate::person::{Person, edited, numbered, turn};

fn retarget(clip: &RawClip, source: &Avatar, target: &Avatar) -> RawClip {
    Retargeter::new(source, target).clip(clip).unwrap()
}

fn joint(avatar: &Avatar, name: &str) -> usize {
    avatar.rig().joint(name).unwrap()
}

#[test]
fn level_arms_stay_level_on_a_target_that_rests_in_an_a_pose() {
    let (source, target) = (Person::PLAIN.avatar(), Person::ODD.avatar());
    let mut clip = RawClip::new("hold", 1.0);
    clip.joint_mut(joint(&source, "upper_arm.L")).rotation = Some(Track::constant(Quat::IDENTITY));
    let posed = Posed::playing(&target, &retarget(&clip, &source, &target), 0.5);
    assert!(degrees_between(posed.span((Bone::LeftUpperArm, Bone::LeftHand)), Vec3::X) < 0.01);
    assert_eq!(target.rig().joints(), Person::ODD.rig().joints());
}

#[test]
fn a_child_keeps_its_size_and_travels_half_as_far() {
    let (adult, child) = (Person::PLAIN.avatar(), Person { size: 0.5, ..Person::PLAIN }.avatar());
    let mut clip = RawClip::new("glide", 1.0);
    for (index, joint) in adult.rig().joints().iter().enumerate() {
        clip.joint_mut(index).translation = Some(Track::constant(joint.rest.translation));
    }
    let path = [(0.0, Vec3::Y), (1.0, Vec3::new(0.0, 1.0, 2.0))];
    clip.joint_mut(joint(&adult, "hips")).translation = Some(Track::linear(path));
    let result = retarget(&clip, &adult, &child);
    let end = Posed::playing(&child, &result, 1.0);
    assert!(end.at(Bone::Hips).distance(Vec3::new(0.0, 0.5, 1.0)) < 1e-5);
    assert!(child.body(&end.matrices).foot_height.abs() < 1e-5);
    assert!(Playback::new(&child, &result).stretch() < 1e-5);
}

#[test]
fn a_clip_comes_back_unchanged_through_any_rig() {
    let source = Person::PLAIN.avatar();
    let clip = flail(&source);
    let z_up = Transform::new(Vec3::ZERO, turn(Vec3::X, 90.0));
    let inside_out =
        Transform { scale: Vec3::splat(-0.01), ..Transform::new(Vec3::ZERO, turn(Vec3::Z, 180.0)) };

    for other in [
        Person::ODD.avatar(),
        Person { holder: z_up, has_root: false, ..Person::ODD }.avatar(),
        Person { feet_on_root: true, ..Person::ODD }.avatar(),
        Person { holder: inside_out, ..Person::ODD }.avatar(),
    ] {
        let there = retarget(&clip, &source, &other);
        let playback = Playback::new(&other, &there);
        assert!(playback.limb_error(&Playback::new(&source, &clip)) < 0.1);
        assert!(playback.stretch() < 1e-4);
        let back = retarget(&there, &other, &source);
        let [before, after] = [&clip, &back].map(|clip| Posed::playing(&source, clip, 0.4));
        for (bone, _) in source.bones() {
            assert!(before.at(bone).distance(after.at(bone)) < 1e-3, "{bone}");
        }
    }
}

#[test]
fn travel_goes_to_the_root_if_there_is_one_and_else_to_the_hips() {
    let source = Person::PLAIN.avatar();
    let mut clip = flail(&source);
    let root = clip.joint_mut(joint(&source, "root"));
    root.translation = Some(Track::linear([(0.0, Vec3::ZERO), (1.0, Vec3::new(1.0, 0.0, 2.0))]));
    root.rotation = Some(Track::linear([(0.0, Quat::IDENTITY), (1.0, turn(Vec3::Y, 90.0))]));
    let [rooted, rootless] =
        [true, false].map(|has_root| Person { has_root, ..Person::ODD }.avatar());
    assert_eq!(rootless.root(), None);

    let [a, b] = [&rooted, &rootless].map(|t| Posed::playing(t, &retarget(&clip, &source, t), 1.0));
    let travel = Vec3::new(1.0, 0.0, 2.0) * 0.8 * 0.6;
    assert!(a.joint(joint(&rooted, "root")).distance(travel) < 1e-5);
    assert!(a.at(Bone::Head).distance(b.at(Bone::Head)) < 1e-5);
    assert!(
        !retarget(&flail(&source), &source, &rooted).joints.contains_key(&joint(&rooted, "root"))
    );
}

#[test]
fn a_partial_clip_claims_only_its_parts_unless_the_whole_pose_is_asked_for() {
    let (source, target) = (Person::PLAIN.avatar(), Person::ODD.avatar());
    let mut clip = RawClip::new("wave", 1.0);
    let keys = [(0.0, Quat::IDENTITY), (1.0, turn(Vec3::Y, 60.0))];
    clip.joint_mut(joint(&source, "forearm.R")).rotation = Some(Track::linear(keys));
    let retargeter = Retargeter::new(&source, &target).foot_correction(true);

    let partial = retargeter.clip(&clip).unwrap();
    let arm = target.joints_in(&[BodyPart::RightArm]);
    assert!(partial.joints.len() == 5 && partial.joints.keys().all(|joint| arm.contains(joint)));
    let moving = partial.joints.values().filter(|t| !t.rotation.as_ref().unwrap().is_constant());
    assert_eq!(moving.count(), 1);

    let whole = retargeter.whole_pose(true).clip(&clip).unwrap();
    assert!(target.bones().all(|(_, joint)| whole.joints.contains_key(&joint)));
    assert!(Playback::new(&target, &whole).limb_error(&Playback::new(&source, &clip)) < 0.1);
}

#[test]
fn a_twist_joint_takes_its_share_of_the_wrists_twist() {
    let (source, target) = (Person::PLAIN.avatar(), Person::ODD.avatar());
    let mut clip = RawClip::new("wring", 1.0);
    clip.joint_mut(joint(&source, "hand.L")).rotation = Some(Track::constant(turn(Vec3::X, 78.0)));
    let pose = retarget(&clip, &source, &target).sample(target.rig(), 0.0);
    let [hand, twist] = ["hand.L", "forearm_twist.L"].map(|name| {
        let joint = joint(&target, name);
        pose[joint].rotation * target.rig().joints()[joint].rest.rotation.inverse()
    });
    // It sits 14 cm along a forearm of 26.
    assert!(twist.angle_to(Quat::IDENTITY.slerp(hand, 14.0 / 26.0)) < 1e-3);
    assert!((twist.angle_to(Quat::IDENTITY).to_degrees() - 42.0).abs() < 0.1);
}

#[test]
fn steps_stay_steps_and_the_rest_of_the_clip_carries_over() {
    let (source, target) = (Person::PLAIN.avatar(), Person::ODD.avatar());
    let mut clip = flail(&source);
    clip.frame_rate = Some(24.0);
    clip.curves.insert("grip".into(), Curve::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap());
    let frames = vec![SpriteFrame::new("wink", PixelRect::new(0, 0, 8, 8))];
    let wink = SpriteSheet::new("eyes", [8, 8], None, frames).unwrap().sprite(0).unwrap();
    clip.sprites.insert("Face".into(), SpriteTrack::new(vec![(0.0, wink)]).unwrap());
    for tracks in clip.joints.values_mut() {
        tracks.rotation.as_mut().unwrap().interpolation = Interpolation::Step;
    }
    let result = retarget(&clip, &source, &target);
    assert_eq!((&*result.name, result.duration, result.frame_rate), ("flail", 1.0, Some(24.0)));
    assert_eq!((&result.curves, &result.sprites), (&clip.curves, &clip.sprites));
    let thigh = (Bone::LeftUpperLeg, Bone::LeftLowerLeg);
    for time in [0.399, 0.4, 0.999, 1.0] {
        let (a, b) = (Posed::playing(&source, &clip, time), Posed::playing(&target, &result, time));
        assert!(degrees_between(a.span(thigh), b.span(thigh)) < 0.01, "at {time}");
    }
}

#[test]
fn a_step_spelt_as_two_keys_microseconds_apart_stays_a_step() {
    let (source, target) = (Person::PLAIN.avatar(), Person::ODD.avatar());
    let mut clip = RawClip::new("kick", 1.0);
    let keys = [(0.5, Quat::IDENTITY), (0.500_01, turn(Vec3::X, -60.0))];
    clip.joint_mut(joint(&source, "thigh.L")).rotation = Some(Track::linear(keys));
    let result = retarget(&clip, &source, &target);
    for (time, expected) in [(0.499, 0.0), (0.501, 60.0)] {
        let posed = Posed::playing(&target, &result, time);
        let raised =
            degrees_between(posed.span((Bone::LeftUpperLeg, Bone::LeftLowerLeg)), -Vec3::Y);
        assert!((raised - expected).abs() < 0.01, "{raised} at {time}");
    }
}

#[test]
fn a_clip_that_would_need_too_many_frames_is_refused() {
    let avatar = Person::PLAIN.avatar();
    let mut clip = RawClip::new("vigil", RawClip::MAX_DURATION);
    let keys = (0..=3600).map(|key| (4.0 * key as f32, turn(Vec3::Y, key as f32)));
    clip.joint_mut(joint(&avatar, "head")).rotation = Some(Track::linear(keys));
    let error = Retargeter::new(&avatar, &avatar).clip(&clip).unwrap_err();
    assert!(error.to_string().starts_with("clip `vigil`: it needs over 610080 frames"), "{error}");
}

#[test]
fn morph_tracks_follow_their_names() {
    let (model, avatar) = built_in("mannequin");
    let wave = clip_named(&model, "Wave");
    assert!(!wave.morphs.is_empty());
    assert_eq!(retarget(wave, &avatar, &avatar).morphs, wave.morphs);
    assert!(retarget(wave, &avatar, &Person::PLAIN.avatar()).morphs.is_empty());
}

#[test]
fn foot_correction_is_needed_and_leaves_a_loop_closed() {
    let ((model, source), target) = (built_in("mannequin"), Person::ODD.avatar());
    let walk = clip_named(&model, "Walk");
    let free = Playback::new(&target, &retarget(walk, &source, &target));
    assert!(free.foot_errors(&Playback::new(&source, walk)).iter().any(|&error| error > 0.02));

    let corrected = Retargeter::new(&source, &target).foot_correction(true).clip(walk).unwrap();
    let [first, last] = [0.0, walk.duration].map(|time| corrected.sample(target.rig(), time));
    assert!(first.iter().zip(last).all(|(a, b)| a.rotation.angle_to(b.rotation) < 2e-3));
}

#[test]
fn motion_capture_stands_where_its_frames_do() {
    // As in a BVH file: the hips rest at the origin, and the frames have Z up.
    let standing = Person { has_root: false, ..Person::PLAIN }.rig();
    let rig = edited(&standing, |_, joint| {
        if joint.name == "hips" {
            joint.rest.translation = Vec3::ZERO;
        }
    });
    let mut clip = RawClip::new("stand", 1.0);
    let hips = clip.joint_mut(rig.joint("hips").unwrap());
    hips.translation = Some(Track::constant(Vec3::Z * 1.1));
    hips.rotation = Some(Track::constant(turn(Vec3::X, 90.0)));
    let source = Avatar::detect(&rig, std::slice::from_ref(&clip)).unwrap();
    assert!(source.up().distance(Vec3::Z) < 1e-5);

    let target = Person::ODD.avatar();
    let posed = Posed::playing(&target, &retarget(&clip, &source, &target), 0.0);
    let body = target.body(&posed.matrices);
    assert!(body.foot_height.abs() < 1e-4 && body.rotation.angle_to(Quat::IDENTITY) < 1e-3);
}

#[test]
fn frames_stand_in_for_a_rest_pose_that_is_a_heap() {
    // Each joint's axes are a quarter turn off, and only the clip's rotations undo that.
    let standing = Person::PLAIN.rig();
    let axes = |joint: usize| {
        turn([Vec3::X, Vec3::Y, Vec3::Z][joint % 3], if joint < 3 { 0.0 } else { 90.0 })
    };
    let undo = |joint: &Joint| axes(joint.parent.unwrap_or(0)).inverse();
    let heap =
        edited(&standing, |_, joint| joint.rest.translation = undo(joint) * joint.rest.translation);
    let mut clip = RawClip::new("stand", 1.0);
    for (index, joint) in heap.joints().iter().enumerate() {
        clip.joint_mut(index).rotation = Some(Track::constant(undo(joint) * axes(index)));
    }
    let target = Person::ODD.avatar();
    for rig in [numbered(&heap), heap] {
        let source = Avatar::detect(&rig, std::slice::from_ref(&clip)).unwrap();
        let pose = retarget(&clip, &source, &target).sample(target.rig(), 0.0);
        for (found, expected) in pose.iter().zip(target.t_pose()) {
            assert!(found.rotation.angle_to(expected.rotation) < 1e-3);
            assert!(found.translation.distance(expected.translation) < 0.01);
        }
    }
}

#[test]
fn legs_that_hang_from_the_spine_stay_with_the_hips() {
    let source = Person::PLAIN.avatar();
    let biped = edited(source.rig(), |_, thigh| {
        if thigh.name.starts_with("thigh") {
            thigh.parent = source.joint(Bone::Spine);
            thigh.rest.translation.y -= 0.1;
        }
    });
    let (target, clip) = (Avatar::detect(&biped, &[]).unwrap(), flail(&source));
    let before = Posed::playing(&source, &clip, 0.4);
    let after = Posed::playing(&target, &retarget(&clip, &source, &target), 0.4);
    assert!(source.bones().all(|(bone, _)| before.at(bone).distance(after.at(bone)) < 1e-4));
}

#[test]
fn empty_and_instant_clips_convert_and_foreign_ones_are_refused() {
    let (source, target) = (Person::PLAIN.avatar(), Person::ODD.avatar());
    let retargeter = Retargeter::new(&source, &target).foot_correction(true);
    assert!(retargeter.clip(&RawClip::new("empty", 2.0)).unwrap().joints.is_empty());
    let mut instant = flail(&source);
    instant.duration = 0.0;
    let instant = retargeter.clip(&instant).unwrap();
    assert!(!instant.joints.is_empty() && instant.validate(target.rig()).is_ok());
    let mut foreign = RawClip::new("foreign", 1.0);
    foreign.joint_mut(999);
    assert!(retargeter.clip(&foreign).unwrap_err().to_string().contains("no such joint"));
}
