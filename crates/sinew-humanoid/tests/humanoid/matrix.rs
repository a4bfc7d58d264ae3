//! Walks, runs and attacks from several rigs, on every skinned humanoid.

use sinew_humanoid::{Avatar, Retargeter};
use sinew_pose::RawClip;

use crate::corpus::{BIPED, CMU, KNIGHT, MIXAMO, SOLDIER, UAL, load};
use crate::motion::{Playback, built_in, clip_named, worst};
use crate::person::Person;

const SOURCES: [(&str, &[&str]); 5] = [
    (UAL, &["Walk_Loop", "Jog_Fwd_Loop", "Sword_Attack", "Sword_Attack_RM", "Punch_Jab"]),
    (
        MIXAMO,
        &[
            "Walking",
            "Running Forward",
            "Left Strafe Walking",
            "Walking Backwards",
            "Crouched Walking",
        ],
    ),
    (SOLDIER, &["Walk", "Run"]),
    (KNIGHT, &["Walking_A", "Running_A", "1H_Melee_Attack_Chop"]),
    (CMU, &["02_01"]),
];

const TARGETS: [&str; 13] = [
    UAL,
    KNIGHT,
    SOLDIER,
    BIPED,
    "gltf/unreal/m2m-sample-rig.glb",
    "gltf/unreal/human-zombie.glb",
    "gltf/modular/Farmer.glb",
    "gltf/modular/Worker.glb",
    "gltf/meshopt/mannequin.glb",
    "gltf/khronos/CesiumMan.glb",
    "gltf/khronos/RiggedFigure.glb",
    "fbx/maya/maya_kenney_character_7700_binary.fbx",
    "vrm/Godette_vrm_v4.vrm",
];

/// Limb direction in degrees; then change of bone length, hover and slide, in leg lengths.
const BOUNDS: [f32; 4] = [5.0, 1e-3, 0.02, 0.02];

/// The pairs that pass a bound. Prints the clip's worst figures.
fn faults(source: &Avatar, clip: &RawClip, targets: &[(&str, Avatar)]) -> Vec<String> {
    let original = Playback::new(source, clip);
    let errors = targets.iter().map(|(_, target)| {
        let [free, corrected] = [false, true].map(|on| {
            let clip = Retargeter::new(source, target).foot_correction(on).clip(clip).unwrap();
            clip.validate(target.rig()).unwrap();
            Playback::new(target, &clip)
        });
        let [hover, slide] = corrected.foot_errors(&original);
        [free.limb_error(&original), worst([free.stretch(), corrected.stretch()]), hover, slide]
    });
    let errors: Vec<[f32; 4]> = errors.collect();
    println!("{:24} {:.4?}", clip.name, [0, 1, 2, 3].map(|i| worst(errors.iter().map(|e| e[i]))));
    let within =
        |errors: &[f32; 4]| errors.iter().zip(BOUNDS).all(|(&error, bound)| error <= bound);
    let beyond = targets.iter().zip(errors).filter(|(_, errors)| !within(errors));
    beyond.map(|((name, _), errors)| format!("{} on {name}: {errors:.4?}", clip.name)).collect()
}

#[test]
fn the_mannequins_clips_fit_other_builds() {
    let (model, source) = built_in("mannequin");
    let targets = [
        ("brute", built_in("brute").1),
        ("odd", Person::ODD.avatar()),
        ("feet on root", Person { feet_on_root: true, has_root: true, ..Person::ODD }.avatar()),
    ];
    let clips =
        ["Idle", "Walk", "Run", "StrafeLeft", "Jump", "Attack"].map(|n| clip_named(&model, n));
    let faults: Vec<_> = clips.iter().flat_map(|clip| faults(&source, clip, &targets)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn real_clips_fit_every_skinned_humanoid() {
    let mut targets = Vec::from(TARGETS.map(|file| (file, load(file).1)));
    targets.extend(["mannequin", "brute"].map(|name| (name, built_in(name).1)));
    let mut found = Vec::new();
    for (file, clips) in SOURCES {
        let (model, source) = load(file);
        found.extend(
            clips.iter().flat_map(|name| faults(&source, clip_named(&model, name), &targets)),
        );
    }
    assert!(found.is_empty(), "{found:#?}");
}

/// Falls, rolls, swims and sits have no bounds to meet, but must not be made to jerk.
#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn foot_correction_adds_no_jerk_to_any_clip() {
    let (target, mut found) = (built_in("brute").1, Vec::new());
    for file in [UAL, MIXAMO, KNIGHT, CMU, "fbx/mocap/91_48.fbx", "bvh/fair/dab.bvh"] {
        let (model, source) = load(file);
        for clip in &model.clips {
            let [free, corrected] = [false, true].map(|on| {
                let clip =
                    Retargeter::new(&source, &target).foot_correction(on).clip(clip).unwrap();
                Playback::new(&target, &clip).fastest_leg_joint()
            });
            if corrected > 1.5 * free + 0.03 || corrected.is_nan() {
                found.push(format!("{}: {corrected} against {free}", clip.name));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}
