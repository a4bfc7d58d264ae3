//! What is taken out of a clip as root motion, and what stays in its pose.

use sinew::humanoid::Bone;
use sinew::pose::{Interpolation, Joint, RawClip, Track};
use sinew::{Model, Quat, Rig, Transform, Vec3};

use crate::stage::{
    MANNEQUIN, Walker, authored, avatar, near, playing, post, refusal, rerigged, travel, try_bind,
    yaw,
};

const AS_AUTHORED: &str = "root = { rotation.reference = 'original', height.reference = 'original', xz.reference = 'original' }";

/// Plays the model's clip at ticks that fall on no key, and compares every joint from `first` on.
#[track_caller]
fn assert_as_authored(
    model: &Model,
    clip: &str,
    (root, keys): (&str, &str),
    first: usize,
    slack: f32,
) {
    let text = playing(&format!("root_motion = '{root}'"), &format!("from = '#{clip}', {keys}"));
    let clip = model.clip(clip).unwrap();
    for ticks in [30, 97] {
        let (mut walker, dt) = (Walker::new(model, &text), clip.duration / ticks as f32);
        for tick in 1..=ticks {
            let (time, joints) = (tick as f32 * dt, walker.ticks(1, dt).joints());
            for (index, expected) in authored(model, clip, time).iter().enumerate().skip(first) {
                let miss = joints[index].distance(expected.translation());
                let is_mesh = model.rig.joints()[index].name == "Body";
                assert!(
                    is_mesh || miss <= slack,
                    "`{root}`, {keys}: joint {index} is {miss} off at {time} s"
                );
            }
        }
    }
}

/// A root that weaves and turns there and back, with keys off the frame grid, under swaying hips.
fn weave() -> RawClip {
    let mut clip = RawClip::new("Weave", 1.0);
    let times = [0.0, 0.213, 0.49, 0.777, 1.0];
    let keys = |value: fn(f32) -> Vec3| Some(Track::linear(times.map(|time| (time, value(time)))));
    let turns =
        |most: f32| Some(Track::linear(times.map(|t| (t, yaw(most * 4.0 * t * (1.0 - t))))));
    clip.joint_mut(0).translation =
        keys(|t| Vec3::new((9.0 * t).sin() * 0.4, t * t * 0.3, 3.0 * t));
    clip.joint_mut(0).rotation = turns(70.0);
    clip.joint_mut(1).translation = keys(|t| Vec3::new(0.1 * t, 1.0 - 0.2 * t, 0.0));
    clip.joint_mut(1).rotation = Some(Track::linear([(0.0, Quat::IDENTITY), (1.0, yaw(-50.0))]));
    clip
}

/// `post`, in centimetres with Z down, under an armature that puts that right.
fn in_armature(clip: &RawClip) -> Model {
    let tilt = Quat::from_axis_angle(Vec3::X, 90f32.to_radians());
    let convert = |v: Vec3| tilt.inverse() * v * 100.0;
    let armature = Transform { scale: Vec3::splat(0.01), ..Transform::new(Vec3::ZERO, tilt) };
    let mut joints = vec![Joint::new("Armature", None, armature)];
    for (index, joint) in post([]).rig.joints().iter().enumerate() {
        joints.push(Joint::new(
            &joint.name,
            Some(index),
            Transform::new(convert(joint.rest.translation), Quat::IDENTITY),
        ));
    }
    let mut converted = RawClip::new(&clip.name, clip.duration);
    for (joint, mut tracks) in clip.joints.clone() {
        tracks
            .translation
            .iter_mut()
            .flat_map(|track| &mut track.values)
            .for_each(|v| *v = convert(*v));
        tracks
            .rotation
            .iter_mut()
            .flat_map(|track| &mut track.values)
            .for_each(|q| *q = tilt.inverse() * *q * tilt);
        converted.joints.insert(joint + 1, tracks);
    }
    let mut model = Model::new(Rig::new(joints).unwrap());
    model.clips = vec![converted];
    model
}

#[test]
fn pose_and_travel_together_are_the_clip_as_authored() {
    let off_center = rerigged(&post([weave()]), |index, joint| {
        joint.rest.translation.x += if index == 2 { 0.3 } else { 0.0 };
    });
    for (model, root) in [(off_center, 0), (in_armature(&weave()), 1)] {
        assert_as_authored(&model, "Weave", ("Root", "loop = false"), root, 5e-4);
        assert_as_authored(&model, "Weave", ("Hips", "loop = false"), root + 1, 5e-4);
    }
}

#[test]
fn whatever_is_baked_the_whole_is_as_authored() {
    let mut clip = weave();
    clip.joint_mut(0).translation.as_mut().unwrap().values[0] = Vec3::new(0.5, 0.2, -0.4);
    clip.joint_mut(0).rotation.as_mut().unwrap().values[0] = yaw(25.0);
    let model = post([clip]);
    for bits in 0..8 {
        let [rotation, height, xz] = [1, 2, 4]
            .map(|bit| format!("{{ bake = {}, reference = 'original' }}", bits & bit != 0));
        let keys = format!("root = {{ rotation = {rotation}, height = {height}, xz = {xz} }}");
        assert_as_authored(&model, "Weave", ("Root", &keys), 0, 5e-4);
        assert_as_authored(&model, "Weave", ("Hips", &keys), 1, 5e-4);
    }
}

#[test]
fn stepped_and_curved_travel_is_as_authored() {
    let mut stepped = weave();
    stepped.joint_mut(0).translation.as_mut().unwrap().interpolation = Interpolation::Step;
    stepped.joint_mut(0).translation.as_mut().unwrap().times[4] = 0.9501;
    let mut curved = travel("Weave", [1.0, 0.0, 1.0], 0.0);
    curved.joint_mut(0).translation.as_mut().unwrap().interpolation =
        Interpolation::Cubic(vec![[Vec3::ZERO; 2]; 2]);
    assert_as_authored(&post([stepped]), "Weave", ("Root", "loop = false"), 0, 5e-4);
    assert_as_authored(&post([curved]), "Weave", ("Root", "loop = false"), 0, 5e-4);
}

#[test]
fn a_humanoid_is_as_authored_by_its_root_hips_or_body() {
    let hips = avatar(&MANNEQUIN).joint(Bone::Hips).unwrap();
    for root in ["Root", "Hips", "@body"] {
        assert_as_authored(&MANNEQUIN, "RunLeft", (root, AS_AUTHORED), hips, 5e-4);
        let mut walker = Walker::new(
            &MANNEQUIN,
            &playing(&format!("root_motion = '{root}'"), "from = '#Walk', loop = true"),
        );
        near(walker.ticks(30, 0.1).place.translation, [0.0, 0.0, 4.2], 1e-3);
        near(walker.ticks(5, 0.1).joint("Root"), walker.place.translation, 1e-4);
    }
}

#[test]
fn feet_that_hang_from_the_root_travel_with_the_hips() {
    let mut clip = travel("Go", [0.0, 0.0, 0.0], 0.0);
    clip.joint_mut(1).translation =
        Some(Track::linear([(0.0, Vec3::Y), (1.0, Vec3::new(0.0, 1.0, 2.0))]));
    clip.joint_mut(2).translation =
        Some(Track::linear([(0.0, Vec3::ZERO), (0.5, Vec3::ZERO), (1.0, Vec3::Z * 2.0)]));
    let model = rerigged(&post([clip]), |index, joint| joint.parent = (index > 0).then_some(0));
    assert_as_authored(&model, "Go", ("Hips", "loop = false"), 1, 5e-4);
}

#[test]
fn a_scaled_and_turned_armature_travels_in_metres() {
    let mut clip = RawClip::new("Go", 1.0);
    clip.joint_mut(1).translation = Some(Track::linear([(0.0, Vec3::Y), (1.0, Vec3::Y + Vec3::Z)]));
    let mut walker =
        Walker::new(&in_armature(&clip), &playing("root_motion = 'Hips'", "from = '#Go'"));
    near(walker.ticks(10, 0.1).place.translation, [0.0, 0.0, 1.0], 1e-4);
    near(walker.joint("Hand"), [0.5, 1.5, 1.2], 2e-4);
}

#[test]
fn a_somersault_does_not_spin_the_character() {
    let mut clip = RawClip::new("Flip", 1.0);
    let askew = |eighth: u8| {
        Quat::from_axis_angle(
            Vec3::new(1.0, 0.02, 0.0).normalize_or_zero(),
            f32::from(eighth) * 45f32.to_radians(),
        )
    };
    clip.joint_mut(1).rotation =
        Some(Track::linear((0..=8).map(|eighth| (f32::from(eighth) / 8.0, askew(eighth)))));
    let mut walker = Walker::new(&post([clip]), &playing("root_motion = 'Hips'", "from = '#Flip'"));
    (0..20).for_each(|_| assert_eq!(walker.ticks(1, 0.05).heading(), 0.0));
}

#[test]
fn what_is_baked_stays_in_the_pose() {
    let model = post([travel("Go", [1.0, 2.0, 3.0], 90.0)]);
    for (part, moved, heading, gravity) in [
        ("rotation", [1.0, 2.0, 3.0], 0.0, 0.0),
        ("height", [1.0, 0.0, 3.0], 90.0, 1.0),
        ("xz", [0.0, 2.0, 0.0], 90.0, 0.0),
    ] {
        let mut walker = Walker::new(
            &model,
            &playing("root_motion = 'Root'", &format!("from = '#Go', root.{part}.bake = true")),
        );
        near(walker.ticks(10, 0.1).place.translation, moved, 1e-4);
        assert!((walker.heading() - heading).abs() < 1e-2, "{part}");
        assert_eq!(walker.step.gravity_weight(), gravity, "{part}");
    }
}

#[test]
fn offsets_turn_and_raise_the_pose() {
    let clip = "from = '#Go', root = { rotation.offset = 90, height.offset = 0.25 }";
    let mut walker = Walker::new(
        &post([travel("Go", [0.0, 0.0, 1.0], 0.0)]),
        &playing("root_motion = 'Root'", clip),
    );
    near(walker.ticks(10, 0.1).place.translation, [1.0, 0.0, 0.0], 1e-4);
    near(walker.joint("Hand"), [1.2, 1.75, -0.5], 2e-4);
}

#[test]
fn a_cut_starts_at_the_character_unless_it_keeps_its_original_place() {
    let model = post([travel("Go", [2.0, 0.0, 0.0], 90.0)]);
    let start = |keys: &str| {
        let clip = format!("from = '#Go', range = [0.5, 1], {keys}");
        Walker::new(&model, &playing("root_motion = 'Root'", &clip)).joint("Hand")
    };
    near(start("loop = false"), [0.5, 1.5, 0.2], 2e-4);
    near(start(AS_AUTHORED), authored(&model, &model.clips[0], 0.5)[2].translation(), 2e-4);
}

#[test]
fn a_height_that_goes_by_the_feet_lifts_the_character_only_in_the_air() {
    let clip = "from = '#Jump', root.height = { bake = false, reference = 'feet' }";
    let mut walker = Walker::new(&MANNEQUIN, &playing("root_motion = '@body'", clip));
    assert!(walker.ticks(3, 0.1).place.translation.y.abs() < 0.01, "crouching");
    assert!(walker.ticks(4, 0.1).place.translation.y > 0.2, "in the air");
    assert!(avatar(&MANNEQUIN).body(&walker.pose().model_matrices()).foot_height.abs() < 1e-3);
}

#[test]
fn a_speed_moves_a_clip_that_was_made_in_place() {
    let model = post([RawClip::new("Still", 2.0)]);
    let ramp = "curves.pace.keys = [{ at = 0, value = 0 }, { at = 2, value = 2 }]";
    for (keys, expected) in [
        ("root.speed = 1.5".to_owned(), [0.0, 0.0, 4.5]),
        (format!("root = {{ speed = 'pace', direction = [-3, 0, 0] }}, {ramp}"), [-2.5, 0.0, 0.0]),
    ] {
        let mut walker =
            Walker::new(&model, &playing("", &format!("from = '#Still', loop = true, {keys}")));
        near(walker.ticks(30, 0.1).place.translation, expected, 1e-4);
        near(walker.joint("Root"), expected, 1e-4);
    }
}

#[test]
fn settings_that_cannot_apply_are_reported() {
    let model = post([travel("Go", [0.0, 0.0, 1.0], 0.0)]);
    for (keys, expected) in [
        ("root.speed = 'pace'", "clips.c.root.speed: "),
        ("root.speed = nan", "clips.c.root.speed: NaN is out of range"),
        (
            "root = { speed = 1, direction = [0, 0, 0] }",
            "clips.c.root.direction: this is no direction",
        ),
        ("root.xz.offset = 1", "clips.c.root.xz.offset: only the rotation and the height"),
        ("root.rotation.reference = 'feet'", "clips.c.root.rotation.reference: only the height"),
        ("root.height.reference = 'feet'", "clips.c.root.height.reference: this needs a humanoid"),
        ("root.from = '@body'", "clips.c.root.from: this needs a humanoid"),
    ] {
        let error =
            refusal(&model, &playing("root_motion = 'Root'", &format!("from = '#Go', {keys}")));
        assert!(error.starts_with(expected), "{error}");
    }
    let unfollowed = try_bind(&model, &playing("", "from = '#Go', root.xz.bake = true")).unwrap();
    assert!(unfollowed.warnings().iter().any(|warning| warning.code == "no-root-motion"));
}

#[test]
fn a_jump_stays_in_the_pose_unless_it_is_to_lift_the_character() {
    for (keys, lift, gravity) in [("", 0.0, 1.0), (", root.height.bake = false", 0.5, 0.0)] {
        let mut clip = travel("Go", [0.0; 3], 0.0);
        let arc = [(0.0, Vec3::ZERO), (0.5, Vec3::Y * 0.5), (1.0, Vec3::ZERO)];
        clip.joints.values_mut().next().unwrap().translation = Some(Track::linear(arc));
        let text = playing("root_motion = 'Root'", &format!("from = '#Go'{keys}"));
        let mut walker = Walker::new(&post([clip]), &text);
        near(walker.ticks(5, 0.1).place.translation, [0.0, lift, 0.0], 1e-4);
        assert_eq!(walker.step.gravity_weight(), gravity);
    }
}

#[test]
fn hips_that_end_askew_turn_the_character_only_if_their_path_bends() {
    let joint = |name, parent, y| Joint::new(name, parent, Transform::from_xyz(0.0, y, 0.0));
    let rig = Rig::new([joint("Floor", None, 0.0), joint("Hips", Some(0), 1.0)]).unwrap();
    for (bulge, heading) in [(0.0, 0.0), (-0.2, 25.0)] {
        let (mut model, mut clip) = (Model::new(rig.clone()), RawClip::new("Go", 1.0));
        let path = [(0.0, [0.0, 1.0, 0.0]), (0.5, [bulge, 1.0, 1.0]), (1.0, [0.0, 1.0, 2.0])];
        clip.joint_mut(1).translation = Some(Track::linear(path.map(|(t, at)| (t, at.into()))));
        clip.joint_mut(1).rotation = Some(Track::linear([(0.0, yaw(0.0)), (1.0, yaw(25.0))]));
        model.clips.push(clip);
        let mut walker = Walker::new(&model, &playing("root_motion = 'Hips'", "from = '#Go'"));
        assert!((walker.ticks(10, 0.1).heading() - heading).abs() < 1e-2, "{bulge}");
    }
}
