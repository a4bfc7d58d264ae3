//! Muscles against what Unity itself computed, read from its text files line by line.

use sinew_assets::{ImportSettings, load_model};
use sinew_humanoid::{Avatar, BodyPart, Bone, Muscle, MuscleRig};
use sinew_pose::{Curve, CurveKey, Quat, RawClip, Rig, Transform, Vec3};

use crate::corpus::path;
use crate::motion::{Posed, worst};
use crate::person::{edited, required};

const STARTER: &str = "starter-run/Assets/StarterAssets/ThirdPersonController/Character";
const CROUCH: &str = "crouch-walk/Assets/_myFiles/Anim/Animations";

fn text(file: &str) -> String {
    std::fs::read_to_string(path(&format!("unity/truth/{file}"))).unwrap()
}

fn fields(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.trim_start_matches([' ', '-']).split_once(": "))
}

/// Reads `{x: 1, y: 2, z: 3}`.
fn numbers<const N: usize>(map: &str) -> [f32; N] {
    let mut entries = map.trim_matches(['{', '}']).split(", ");
    [(); N].map(|()| entries.next().unwrap()[3..].parse().unwrap())
}

/// `Left Index Proximal` or `LeftHand`. Unity's thumb bones are named one further out.
fn bone(name: &str) -> Bone {
    let name = name.replace(' ', "").replace("ThumbProximal", "ThumbMetacarpal");
    name.replace("ThumbIntermediate", "ThumbProximal").parse().unwrap()
}

/// The bone map in a `.meta`.
fn bones(rig: &Rig, meta: &str) -> Vec<(Bone, usize)> {
    let values =
        |wanted| fields(meta).filter(move |&(key, _)| key == wanted).map(|(_, value)| value);
    let pairs = values("humanName").zip(values("boneName"));
    pairs.filter_map(|(human, joint)| Some((bone(human), rig.joint(joint).ok()?))).collect()
}

/// The avatar that a `.meta` describes, on the rig of its model.
fn avatar(rig: &Rig, meta: &str) -> Avatar {
    let mut t_pose: Vec<Transform> = rig.joints().iter().map(|joint| joint.rest).collect();
    let mut current = None;
    for (key, value) in fields(meta) {
        match (key, current) {
            ("name", _) => current = rig.joint(value).ok(),

            ("position", Some(joint)) => {
                t_pose[joint].translation = Vec3::from(numbers(value)) * Vec3::new(-1.0, 1.0, 1.0);
            }
            ("rotation", Some(joint)) => {
                let [x, y, z, w] = numbers(value);
                t_pose[joint].rotation = Quat::new(x, -y, -z, w).normalize();
            }
            _ => {}
        }
    }
    let rig = edited(rig, |index, joint| joint.rest.translation = t_pose[index].translation);
    Avatar::from_t_pose(&rig, &t_pose, bones(&rig, meta)).unwrap()
}

fn load(fbx: &str, meta: &str) -> (Avatar, Vec<RawClip>) {
    let file = path(&format!("unity/truth/{fbx}"));
    let model = load_model(file, &ImportSettings::default()).unwrap().model;
    (avatar(&model.rig, &text(meta)), model.clips)
}

/// The float curves of an `.anim`.
fn muscle_clip(anim: &str, duration: f32) -> RawClip {
    let mut clip = RawClip::new("muscles", duration);
    let mut keys: Vec<CurveKey> = Vec::new();
    for (field, value) in fields(anim.split("m_PPtrCurves").next().unwrap()) {
        let number = || value.parse().unwrap();
        match (field, keys.last_mut()) {
            ("time", _) => keys.push(CurveKey::new(number(), 0.0)),
            ("value", Some(key)) => key.value = number(),
            ("inSlope", Some(key)) => key.slopes[0] = number(),
            ("outSlope", Some(key)) => key.slopes[1] = number(),
            ("attribute", _) => {
                clip.curves.insert(value.into(), Curve::new(std::mem::take(&mut keys)).unwrap());
            }
            _ => {}
        }
    }
    clip
}

fn starter_run() -> (Avatar, RawClip, RawClip) {
    let fbx = format!("{STARTER}/Animations/Locomotion--Run_N.anim.fbx");
    let (avatar, mut clips) = load(&fbx, &format!("{STARTER}/Models/Armature.fbx.meta"));
    let muscles = muscle_clip(&text(&format!("{STARTER}/Animations/Run_N.anim")), 20.0 / 30.0);
    (avatar, clips.remove(0), muscles)
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn detection_agrees_with_the_maps_that_unity_projects_hold() {
    let run = format!("truth/{STARTER}/Animations/Locomotion--Run_N.anim.fbx");
    for file in [
        &run,
        &format!("truth/{CROUCH}/Crouched Walking.fbx"),
        "truth/ethan-avatar/Assets/Prefabs/Player/Ethan.fbx",
        "cameron/Shared Assets/Cameron/Model/Cameron_Model.fbx",
        "survival-layers/Assets/3DModels/Animated Character 2/Models/characterMedium.fbx",
        "survival-layers/Assets/3DModels/Animated Character 1/Animations/run.fbx",
        "survival-layers/Assets/3DModels/Standing Torch Walk Left.fbx",
        "cameron/Shared Assets/Cameron/Animations/Cameron@Walk.fbx",
        "loose/unity-jam/Assets/Plugins/RealToon/Included/Model/UnityChan/Animations/unitychan_JUMP00.fbx",
    ] {
        let (model, detected) = crate::corpus::load(&format!("unity/{file}"));
        let stated = bones(&model.rig, &text(&format!("../{file}.meta")));
        let stated =
            Avatar::from_map(&model.rig, &[], stated).unwrap_or_else(|e| panic!("{file}: {e}"));
        for (bone, joint) in required(&stated) {
            // Some maps pass over the first joint of the back.
            let above = model.rig.joints()[joint].parent;
            let passed_over = bone == Bone::Spine && detected.joint(bone) == above;
            assert!(passed_over || detected.joint(bone) == Some(joint), "{file}: {bone}");
        }
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn human_scale_is_unitys() {
    let ethan = "ethan-avatar/Assets/Prefabs/Player/Ethan.fbx";
    let scales =
        [starter_run().0, load(ethan, &format!("{ethan}.meta")).0].map(|a| a.human_scale());
    assert!((scales[0] - 1.010_384_3).abs() < 1e-5, "{scales:?}");
    assert!((scales[1] - 0.871_394_9).abs() < 1e-5, "{scales:?}");
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn unitys_muscle_curves_play_as_the_file_they_came_from() {
    let fbx = format!("{CROUCH}/Crouched Walking.fbx");
    let (avatar, mut clips) = load(&fbx, &format!("{fbx}.meta"));
    clips.retain(|clip| clip.duration > 1.0 && !clip.joints.is_empty());
    let muscles = muscle_clip(&text(&format!("{CROUCH}/CrouchWalk.anim")), 31.0 / 30.0);
    // The run also slides its limbs' joints, which muscles cannot, and the crouch has lost keys.
    for ((avatar, original, muscles), trunk_bound) in
        [(starter_run(), 0.001), ((avatar, clips.remove(0), muscles), 0.015)]
    {
        let baked = MuscleRig::new(&avatar).bake(&muscles).unwrap();
        let error = |bone: Bone| {
            worst((0..=20).map(|frame| {
                let [ours, theirs] =
                    [&baked, &original].map(|c| Posed::playing(&avatar, c, frame as f32 / 30.0));
                ours.at(bone).distance(theirs.at(bone))
            }))
        };
        let trunk = worst([Bone::Hips, Bone::Head, Bone::LeftHand].map(error));
        let bones = avatar.bones().map(|(bone, _)| bone);
        let all = worst(bones.filter(|&bone| BodyPart::of(bone) != BodyPart::Head).map(error));
        println!("trunk and left hand {trunk} m, all {all} m");
        assert!(trunk < trunk_bound && all < 0.015);
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn measured_muscles_are_unitys() {
    let (avatar, original, unity) = starter_run();
    let rig = MuscleRig::new(&avatar);
    let times = (0..=20).map(|frame| frame as f32 / 30.0);
    let poses: Vec<_> =
        times.map(|t| (t, rig.measure(&original.sample(avatar.rig(), t)))).collect();
    for (time, pose) in &poses {
        let at = |name: &str| unity.curves[name].sample(*time);
        let position = Vec3::new(-at("RootT.x"), at("RootT.y"), at("RootT.z"));
        let rotation = Quat::new(at("RootQ.x"), -at("RootQ.y"), -at("RootQ.z"), at("RootQ.w"));
        assert!(pose.body_position.distance(position) < 1e-3);
        assert!(pose.body_rotation.angle_to(rotation).to_degrees() < 0.1);
        for muscle in Muscle::all() {
            let name = muscle.to_string();
            // With the knee within 8° of straight, any split of the leg's twist gives the same pose.
            let knee = format!("{} Lower Leg Stretch", name.split(' ').next().unwrap());
            let in_leg =
                matches!(BodyPart::of(muscle.bone()), BodyPart::LeftLeg | BodyPart::RightLeg);
            let is_free = in_leg && name.contains("Twist") && at(&knee) > 0.9;
            let error = (pose.muscles[muscle.index()] - at(&name)).abs();
            assert!(is_free || error < 0.02, "{name} is off by {error} at {time}");
        }
    }
}
