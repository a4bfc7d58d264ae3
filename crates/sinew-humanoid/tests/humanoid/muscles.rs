use sinew_humanoid::{Bone, HumanPose, Muscle, MuscleRig, TwistShares};
use sinew_pose::{Curve, RawClip, Vec3};

use crate::motion::{LIMB_BONES, Posed, built_in, clip_named, degrees_between};
use crate::person::{Person, turn};

const WHOLE: TwistShares =
    TwistShares { upper_arm: 1.0, lower_arm: 1.0, upper_leg: 1.0, lower_leg: 1.0 };

fn muscle(name: &str) -> Muscle {
    name.parse().unwrap()
}

fn contorted() -> HumanPose {
    let mut pose = HumanPose::default();
    pose.body_position = Vec3::new(0.3, 0.9, -2.0);
    pose.body_rotation = turn(Vec3::new(0.6, 0.8, 0.0), 50.0);
    pose.muscles = std::array::from_fn(|index| (index * 7 % 11) as f32 / 9.0 - 0.6);
    pose
}

#[test]
fn there_are_95_muscles_with_unitys_names() {
    assert_eq!(Muscle::all().count(), Muscle::COUNT);
    assert!(Muscle::all().all(|each| muscle(&each.to_string()) == each));
    for (index, name) in [
        (0, "Spine Front-Back"),
        (21, "Left Upper Leg Front-Back"),
        (42, "Left Forearm Stretch"),
        (56, "LeftHand.Thumb.Spread"),
        (94, "RightHand.Little.3 Stretched"),
    ] {
        assert_eq!(muscle(name).index(), index);
    }
}

#[test]
fn muscles_survive_the_way_through_a_pose() {
    for avatar in [built_in("mannequin").1, Person::ODD.avatar()] {
        for shares in [WHOLE, TwistShares::default()] {
            let (rig, mut pose) = (MuscleRig::new(&avatar).with_twist(shares), contorted());
            for missing in Muscle::all().filter(|muscle| avatar.joint(muscle.bone()).is_none()) {
                pose.muscles[missing.index()] = 0.0;
            }
            let measured = rig.measure(&rig.pose(&pose));
            assert!(measured.body_position.distance(pose.body_position) < 1e-4);
            assert!(measured.body_rotation.angle_to(pose.body_rotation) < 1e-4);
            for muscle in Muscle::all() {
                let [given, found] = [&pose, &measured].map(|pose| pose.muscles[muscle.index()]);
                assert!((given - found).abs() < 1e-3, "{muscle}: {given} became {found}");
            }
        }
    }
}

#[test]
fn a_pose_survives_the_way_through_muscles() {
    let (model, avatar) = built_in("mannequin");
    let rig = MuscleRig::new(&avatar);
    let locals = clip_named(&model, "Run").sample(avatar.rig(), 0.2);
    let after = Posed::new(&avatar, rig.pose(&rig.measure(&locals)));
    let before = Posed::new(&avatar, locals);
    assert!(LIMB_BONES.iter().all(|&(_, end)| before.at(end).distance(after.at(end)) < 1e-3));
}

#[test]
fn a_muscle_at_1_is_at_its_limit() {
    let (avatar, stretch) = (Person::ODD.avatar(), muscle("Left Forearm Stretch"));
    let elbow = |rig: MuscleRig, value: f32| {
        let mut pose = HumanPose::default();
        pose.muscles[stretch.index()] = value;
        let posed = Posed::new(&avatar, rig.pose(&pose.clamped()));
        degrees_between(posed.span(LIMB_BONES[0]), posed.span(LIMB_BONES[1])).round()
    };
    let rig = MuscleRig::new(&avatar);
    assert_eq!(
        [-1.0, 0.0, 1.0, 5.0].map(|value| elbow(rig.clone(), value)),
        [160.0, 80.0, 0.0, 0.0]
    );
    assert_eq!(elbow(rig.with_limits(stretch, [-10.0, 30.0].map(f32::to_radians)), 1.0), 50.0);
}

#[test]
fn twist_shares_roll_the_limb_and_leave_the_hand() {
    let avatar = Person::PLAIN.avatar();
    let mut pose = HumanPose::default();
    pose.muscles[muscle("Left Forearm Twist In-Out").index()] = 1.0;
    let [whole, shared] = [WHOLE, TwistShares { lower_arm: 0.25, ..WHOLE }]
        .map(|shares| Posed::new(&avatar, MuscleRig::new(&avatar).with_twist(shares).pose(&pose)));
    let degrees_apart = |bone| {
        let joint = avatar.joint(bone).unwrap();
        let [a, b] = [&whole, &shared].map(|posed| posed.matrices[joint].to_transform().rotation);
        a.angle_to(b).to_degrees()
    };
    assert!((degrees_apart(Bone::LeftLowerArm) - 67.5).abs() < 0.01);
    assert!(degrees_apart(Bone::LeftHand) < 0.01);
}

#[test]
fn muscle_curves_become_tracks_in_our_space() {
    let avatar = Person::ODD.avatar();
    let mut clip = RawClip::new("raise", 1.0);
    for name in ["RootT.x", "Left Arm Down-Up", "LeftFootT.x", "LeftHandTDOF.z", "grip"] {
        clip.curves.insert(name.into(), Curve::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap());
    }
    let baked = MuscleRig::new(&avatar).bake(&clip).unwrap();
    assert!(baked.curves.keys().eq(["grip"]));
    let end = Posed::playing(&avatar, &baked, 1.0);
    assert!(end.span(LIMB_BONES[0]).y > 0.1 && end.span(LIMB_BONES[2]).y < -0.1);
    // Unity's +X is the character's right, and this one faces -Z.
    let expected = Vec3::new(1.0, 1.0, 0.0) * avatar.human_scale();
    assert!(avatar.body(&end.matrices).center.distance(expected) < 1e-4);
}
