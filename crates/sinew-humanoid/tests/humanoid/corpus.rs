//! Real rigs by other authors.

use std::path::PathBuf;

use sinew_assets::{ImportSettings, load_model};
use sinew_humanoid::{Avatar, Bone, Error};
use sinew_pose::Model;

use crate::person::{name_of, numbered, required};

pub(crate) const UAL: &str = "gltf/ual/AnimationLibrary_Godot_Standard.gltf";
pub(crate) const KNIGHT: &str = "gltf/kaykit/Knight.glb";
pub(crate) const MIXAMO: &str = "gltf/mixamo/character-animations-pack.glb";
pub(crate) const SOLDIER: &str = "gltf/mixamo/Soldier.glb";
pub(crate) const BIPED: &str = "fbx/biped/Male_Adult_04.fbx";
pub(crate) const CMU: &str = "bvh/cmu/02_01.bvh";

/// Each humanoid, and how the names of its hips, head, left upper arm and right foot end.
const HUMANOIDS: &[(&str, [&str; 4])] = &[
    (UAL, ["hips", "head", "upper_arm.L", "foot.R"]),
    (KNIGHT, ["hips", "head", "upperarm.l", "foot.r"]),
    (MIXAMO, ["Hips", "Head", "LeftArm", "RightFoot"]),
    (SOLDIER, ["Hips", "Head", "LeftArm", "RightFoot"]),
    (BIPED, ["Pelvis", "Head", "L UpperArm", "R Foot"]),
    (CMU, ["Hips", "Head", "LeftArm", "RightFoot"]),
    ("gltf/unreal/m2m-sample-rig.glb", ["pelvis", "head", "upperarm_l", "foot_r"]),
    ("gltf/unreal/human-zombie.glb", ["pelvis", "head", "upperarm_l", "foot_r"]),
    ("gltf/modular/Farmer.glb", ["Hips", "Head", "UpperArm.L", "Foot.R"]),
    ("gltf/modular/Worker.glb", ["Hips", "Head", "UpperArm.L", "Foot.R"]),
    ("gltf/meshopt/mannequin.glb", ["hips", "head", "leftUpperArm", "rightFoot"]),
    ("gltf/meshopt/walk.glb", ["hips", "head", "leftUpperArm", "rightFoot"]),
    ("gltf/khronos/CesiumMan.glb", ["torso_joint_1", "neck_joint_2", "L__4_", "leg_joint_R_3"]),
    ("gltf/khronos/RiggedFigure.glb", ["torso_joint_1", "neck_joint_2", "L_1", "leg_joint_R_3"]),
    ("fbx/mocap/91_48.fbx", ["hip", "head", "lShldr", "rFoot"]),
    ("fbx/maya/maya_kenney_character_7700_binary.fbx", ["Hips", "Head", "LeftArm", "RightFoot"]),
    ("bvh/cmu/jumping_jacks.bvh", ["Hips", "Head", "LeftShoulder", "RightAnkle"]),
    ("bvh/fair/dab.bvh", ["Hips", "Head", "LeftArm", "RightFoot"]),
    ("bvh/toolbox/walk01.bvh", ["Hips", "Head", "LeftArm", "RightFoot"]),
    ("bvh/bandai/dataset-1_run_normal_001.bvh", ["Hips", "Head", "UpperArm_L", "Foot_R"]),
    ("bvh/bandai/dataset-1_walk-left_normal_001.bvh", ["Hips", "Head", "UpperArm_L", "Foot_R"]),
    (
        "vrm/Godette_vrm_v4.vrm",
        ["pelvis_Armature", "head_Armature", "upper_arm.l_Armature", "foot.r_Armature"],
    ),
    ("vrm/debug_robot.vrm", ["hips", "head", "upper_arm.L", "foot.R"]),
    ("vrm/test.vrma", ["hips", "head", "leftUpperArm", "rightFoot"]),
    ("vrm/hips_spine_twisting.vrma", ["Hips", "Head", "LeftUpperArm", "RightFoot"]),
];

pub(crate) fn path(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SINEW_CORPUS").expect("SINEW_CORPUS is not set")).join(file)
}

pub(crate) fn load(file: &str) -> (Model, Avatar) {
    let model = load_model(path(file), &ImportSettings::default()).unwrap().model;
    let avatar = Avatar::detect(&model.rig, &model.clips).unwrap_or_else(|e| panic!("{file}: {e}"));
    (model, avatar)
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn every_humanoid_maps_with_and_without_its_names() {
    let mut faults = Vec::new();
    for (file, endings) in HUMANOIDS {
        let (model, named) = load(file);
        let names = [Bone::Hips, Bone::Head, Bone::LeftUpperArm, Bone::RightFoot]
            .map(|bone| name_of(&named, bone));
        if !names.iter().zip(endings).all(|(name, ending)| name.ends_with(ending)) {
            faults.push(format!("{file}: {names:?}"));
        }
        let unnamed = Avatar::detect(&numbered(&model.rig), &model.clips).map(|a| required(&a));
        let differing = unnamed.map(|mut bones| {
            bones.retain(|&(bone, joint)| named.joint(bone) != Some(joint));
            bones.iter().map(|&(bone, joint)| (bone, &*model.rig.joints()[joint].name)).collect()
        });
        // The Knight has a wrist and a hand, and only its names say which is meant.
        let wrists = vec![(Bone::LeftHand, "wrist.l"), (Bone::RightHand, "wrist.r")];
        if differing != Ok(if *file == KNIGHT { wrists } else { Vec::new() }) {
            faults.push(format!("{file}, numbered: {differing:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn a_fox_is_no_humanoid() {
    for file in ["gltf/khronos/Fox.glb", "gltf/khronos/RecursiveSkeletons.glb"] {
        let model = load_model(path(file), &ImportSettings::default()).unwrap().model;
        let error = Avatar::detect(&model.rig, &model.clips).unwrap_err();
        assert_eq!(error, Error::MissingBone(Bone::LeftUpperLeg));
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn a_robot_with_one_hand_is_told_which_it_lacks() {
    let file = path("gltf/draco/BrainStem.gltf");
    let model = load_model(file, &ImportSettings::default()).unwrap().model;
    let error = Avatar::detect(&model.rig, &model.clips).unwrap_err();
    assert_eq!(error, Error::MissingBone(Bone::RightHand));
}
