use sinew_humanoid::{Avatar, BodyPart, Bone, Error};
use sinew_pose::{Joint, Rig, Transform, Vec3};

use crate::person::{Person, edited, name_of, numbered, required, turn};

#[test]
fn bone_names_print_and_parse() {
    for bone in Bone::ALL {
        assert_eq!(bone.to_string().parse(), Ok(bone));
        let swapped = bone.name().replace("left", "right");
        assert!(bone.name().starts_with("right") || bone.mirrored().name() == swapped);
        assert_eq!(bone.mirrored().mirrored(), bone);
    }
    assert_eq!(Bone::ALL.iter().filter(|bone| bone.is_required()).count(), 15);
    let typo = "leftUperArm".parse::<Bone>().unwrap_err();
    assert_eq!(typo.nearest.as_deref(), Some("leftUpperArm"));
}

/// Cooked files go by these places.
#[test]
fn bones_and_body_parts_keep_their_order() {
    let sided = |names: &str| -> Vec<String> {
        let on = |side| names.split(' ').map(move |name| format!("{side}{name}"));
        on("left").chain(on("right")).collect()
    };
    let fingers = ["Index", "Middle", "Ring", "Little"]
        .map(|finger| format!("{finger}Proximal {finger}Intermediate {finger}Distal"));
    let bones = [
        vec!["hips spine chest upperChest neck head leftEye rightEye jaw".to_owned()],
        sided("UpperLeg LowerLeg Foot Toes"),
        sided("Shoulder UpperArm LowerArm Hand"),
        sided(&format!("ThumbMetacarpal ThumbProximal ThumbDistal {}", fingers.join(" "))),
    ];
    assert_eq!(Bone::ALL.map(Bone::name).join(" "), bones.concat().join(" "));
    let parts = "root body head leftLeg rightLeg leftArm rightArm leftFingers rightFingers";
    assert_eq!(BodyPart::ALL.map(BodyPart::name).join(" "), parts);
}

#[test]
fn maps_by_name_past_twist_control_and_tip_joints() {
    let avatar = Person::PLAIN.avatar();
    for (bone, name) in [
        (Bone::Hips, "hips"),
        (Bone::Chest, "chest"),
        (Bone::UpperChest, ""),
        (Bone::Head, "head"),
        (Bone::LeftLowerLeg, "shin.L"),
        (Bone::RightToes, "toe.R"),
        (Bone::RightShoulder, "shoulder.R"),
        (Bone::LeftHand, "hand.L"),
        (Bone::LeftIndexIntermediate, "index2.L"),
    ] {
        assert_eq!(name_of(&avatar, bone), name);
    }
    assert_eq!(avatar.root(), avatar.rig().joint("root").ok());
    assert!(avatar.to_string().starts_with("hips                    hips\n"), "{avatar}");
}

#[test]
fn shape_alone_gives_the_same_map_in_any_axes_size_and_facing() {
    let z_up = Transform::new(Vec3::ZERO, turn(Vec3::X, 90.0));
    let askew = Transform::new(Vec3::new(3.0, 0.0, 1.0), turn(Vec3::Y, 130.0));
    for (person, forward) in [
        (Person::PLAIN, Vec3::Z),
        (Person::ODD, -Vec3::Z),
        (Person { holder: z_up, ..Person::ODD }, -Vec3::Y),
        (Person { holder: askew, arm_drop: 85.0, ..Person::PLAIN }, askew.rotation * Vec3::Z),
        (Person { feet_on_root: true, ..Person::PLAIN }, Vec3::Z),
    ] {
        let named = person.avatar();
        let unnamed = Avatar::detect(&numbered(named.rig()), &[]).unwrap();
        assert!(unnamed.bones().eq(named.bones()), "{unnamed}\n{named}");
        assert!(unnamed.forward().distance(forward) < 1e-4);
        assert_eq!(name_of(&named, Bone::LeftFoot), "foot.L");
    }
}

#[test]
fn limbs_cut_in_two_by_twist_joints_map_to_their_first_halves() {
    let (whole, mut joints, mut moved_to) =
        (Person::PLAIN.avatar(), Vec::<Joint>::new(), Vec::new());
    for joint in whole.rig().joints() {
        let mut joint = Joint { parent: joint.parent.map(|p| moved_to[p]), ..joint.clone() };
        if ["shin.", "foot.", "forearm.", "hand."].iter().any(|name| joint.name.starts_with(name)) {
            joint.rest.translation *= 0.5;
            let name = format!("{}.001", joints[joint.parent.unwrap()].name);
            joints.push(Joint { name, ..joint.clone() });
            joint.parent = Some(joints.len() - 1);
        }
        moved_to.push(joints.len());
        joints.push(joint);
    }
    let rig = Rig::new(joints).unwrap();
    let expected: Vec<_> = required(&whole).iter().map(|&(bone, j)| (bone, moved_to[j])).collect();
    for rig in [numbered(&rig), rig] {
        assert_eq!(required(&Avatar::detect(&rig, &[]).unwrap()), expected);
    }
}

#[test]
fn the_t_pose_has_level_arms() {
    let avatar = Person::ODD.avatar();
    let pose = avatar.rig().model_matrices(avatar.t_pose());
    let at = |bone| pose[avatar.joint(bone).unwrap()].translation();
    let arm = at(Bone::LeftHand) - at(Bone::LeftUpperArm);
    assert!(arm.distance(-Vec3::X * 0.54 * 0.8) < 1e-5, "{arm:?}");
}

#[test]
fn refuses_an_animal_whatever_its_joints_are_called() {
    let on_all_fours = edited(&Person::PLAIN.rig(), |_, joint| match &*joint.name {
        "spine" => joint.rest.rotation = turn(Vec3::X, 90.0),
        "upper_arm.L" => joint.rest.rotation = turn(Vec3::Y, -90.0),
        "upper_arm.R" => joint.rest.rotation = turn(Vec3::Y, 90.0),
        _ => {}
    });
    for rig in [numbered(&on_all_fours), on_all_fours] {
        let error = Avatar::detect(&rig, &[]).unwrap_err();
        assert_eq!(error, Error::MissingBone(Bone::LeftUpperLeg));
        assert!(error.to_string().contains("`leftUpperLeg` is missing"));
    }
}

#[test]
fn a_body_that_lacks_a_hand_is_told_so() {
    let one_handed = edited(&Person::PLAIN.rig(), |_, joint| match &*joint.name {
        // With collar bones, an arm that stops at the elbow would still have three joints.
        "shoulder.L" | "shoulder.R" => joint.rest.translation.x *= 6.0,
        "upper_arm.L" | "upper_arm.R" => joint.rest.translation = Vec3::ZERO,
        "hand.R" | "forearm_twist.R" => {
            (joint.parent, joint.rest.translation) = (None, Vec3::splat(9.0));
        }
        _ => {}
    });
    let error = Avatar::detect(&numbered(&one_handed), &[]).unwrap_err();
    assert_eq!(error, Error::MissingBone(Bone::RightHand));
}

#[test]
fn corrections_come_first() {
    let rig = Person::PLAIN.rig();
    let joint = |name| rig.joint(name).ok();
    let corrections =
        [(Bone::Spine, joint("chest")), (Bone::Head, joint("neck")), (Bone::LeftToes, None)];
    let avatar = Avatar::detect_with(&rig, &[], &corrections).unwrap();
    let bones = [Bone::Spine, Bone::Chest, Bone::Neck, Bone::Head, Bone::LeftToes, Bone::RightToes];
    assert_eq!(bones.map(|bone| name_of(&avatar, bone)), ["chest", "", "", "neck", "", "toe.R"]);
}

#[test]
fn a_given_map_is_used_as_it_is_or_refused_with_a_reason() {
    let avatar = Person::PLAIN.avatar();
    let (rig, bones) = (avatar.rig(), required(&avatar));
    assert!(Avatar::from_map(rig, &[], bones.clone()).unwrap().bones().eq(bones.clone()));
    for (extra, reason) in [
        ((Bone::Jaw, 999), "no joint 999"),
        ((Bone::Jaw, rig.joint("head").unwrap()), "already `head`"),
        ((Bone::Head, rig.joint("root").unwrap()), "hangs from"),
    ] {
        let error = Avatar::from_map(rig, &[], bones.iter().copied().chain([extra])).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn rigs_of_any_size_and_shape_are_refused_without_fuss() {
    let layouts: [fn(usize) -> Option<usize>; 4] = [
        |_| None,
        |j| j.checked_sub(1),
        |j| (j > 0).then_some(0),
        |j| (j > 0).then(|| (j - 1) / 2),
    ];
    for parent in layouts {
        for (count, name, step) in
            [(0, "", 1.0), (Rig::MAX_JOINTS, "LeftLeg", 0.1), (200, "", 0.0), (200, "", 4e9)]
        {
            let joint = |j| Joint::new(name, parent(j), Transform::from_xyz(0.0, step, 0.0));
            let rig = Rig::new((0..count).map(joint).collect::<Vec<_>>()).unwrap();
            assert!(matches!(Avatar::detect(&rig, &[]), Err(Error::MissingBone(_))));
        }
    }
    let flat = edited(&Person::PLAIN.rig(), |_, joint| joint.rest.scale = Vec3::ZERO);
    assert!(Avatar::detect(&flat, &[]).unwrap_err().to_string().contains("no length"));
}

#[test]
fn a_hand_with_thousands_of_children_keeps_its_fingers() {
    let plain = Person::PLAIN.avatar();
    let mut joints = numbered(plain.rig()).joints().to_vec();
    let bead = Joint::new("", plain.joint(Bone::LeftHand), Transform::IDENTITY);
    joints.resize(Rig::MAX_JOINTS, bead);
    assert!(Avatar::detect(&Rig::new(joints).unwrap(), &[]).unwrap().bones().eq(plain.bones()));
}

#[test]
fn body_parts_cover_their_helper_joints_and_leave_controls_out() {
    let avatar = Person { feet_on_root: true, ..Person::PLAIN }.avatar();
    let names = |part: &str| -> Vec<&str> {
        let joints = avatar.joints_in(&[part.parse::<BodyPart>().unwrap()]);
        joints.into_iter().map(|joint| &*avatar.rig().joints()[joint].name).collect()
    };
    assert_eq!(names("root"), ["Armature", "root", "hips"]);
    assert_eq!(names("head"), ["neck", "head", "head_end"]);
    assert_eq!(names("rightLeg"), ["thigh.R", "shin.R", "foot.R", "toe.R"]);
    let arm = ["shoulder.L", "upper_arm.L", "forearm.L", "forearm_twist.L", "hand.L"];
    assert_eq!(names("leftArm"), arm);
}

#[test]
fn only_rigs_that_rest_differently_need_retargeting() {
    let plain = Person::PLAIN.avatar();
    assert!(!plain.needs_retargeting_to(&Person { size: 1.001, ..Person::PLAIN }.avatar()));
    assert!(plain.needs_retargeting_to(&Avatar::detect(&numbered(plain.rig()), &[]).unwrap()));
    for other in [
        Person { size: 1.1, ..Person::PLAIN },
        Person { arm_drop: 45.0, ..Person::PLAIN },
        Person { odd_axes: true, ..Person::PLAIN },
    ] {
        assert!(plain.needs_retargeting_to(&other.avatar()));
    }
}

#[test]
fn the_body_follows_the_pose() {
    let avatar = Person::ODD.avatar();
    let mut pose = avatar.t_pose();
    let standing = avatar.body(&avatar.rig().model_matrices(pose.clone()));
    assert!((standing.center.y - avatar.human_scale()).abs() < 1e-5);
    assert!(standing.foot_height.abs() < 1e-5 && standing.rotation.w.abs() > 0.99999);

    let (shift, yaw) = (Vec3::new(1.0, 0.25, 2.0), turn(Vec3::Y, 70.0));
    pose[0] = Transform { translation: shift, rotation: yaw * pose[0].rotation, ..pose[0] };
    let moved = avatar.body(&avatar.rig().model_matrices(pose));
    assert!(moved.center.distance(shift + yaw * standing.center) < 1e-5);
    assert!((moved.foot_height - 0.25).abs() < 1e-5 && moved.rotation.angle_to(yaw) < 1e-4);
}
