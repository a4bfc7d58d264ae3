//! Controllers whose clips come from another humanoid.

use std::collections::BTreeMap;

use sinew::animator::Binder;
use sinew::humanoid::{Bone, Retargeter};
use sinew::pose::Track;
use sinew::{Model, Quat, Vec3};

use crate::stage::{
    BRUTE, MANNEQUIN, Walker, authored, avatar, bind_with, near, playing, post, refusal, rerigged,
    rootless, try_bind, yaw,
};

const WALK: &str = "from = 'm#Walk', loop = true";

/// How far the brute goes in a loop of the mannequin's walk.
fn brutes_stride() -> f32 {
    1.4 * avatar(&BRUTE).leg_length() / avatar(&MANNEQUIN).leg_length()
}

fn claims(model: &Model, text: &str, joint: &str) -> bool {
    let clip = try_bind(model, text).unwrap().clip("c").unwrap();
    clip.clip().claims_joint(model.rig.joint(joint).unwrap())
}

#[test]
fn another_humanoids_clip_plays_as_the_retargeter_makes_it() {
    for (top, keys, corrects_feet) in [
        ("", "rig = 'auto'", false),
        ("foot_correction = true", "rig = 'humanoid'", true),
        ("foot_correction = true", "foot_correction = false", false),
    ] {
        let retargeter = Retargeter::new(&avatar(&MANNEQUIN), &avatar(&BRUTE)).whole_pose(true);
        let clip =
            retargeter.foot_correction(corrects_feet).clip(MANNEQUIN.clip("Run").unwrap()).unwrap();
        let joints = Walker::new(&BRUTE, &playing(top, &format!("from = 'm#Run', {keys}")))
            .ticks(1, 0.11)
            .joints();
        for (joint, expected) in joints.into_iter().zip(authored(&BRUTE, &clip, 0.11)) {
            near(joint, expected.translation(), 2e-4);
        }
    }
}

#[test]
fn the_same_skeleton_binds_by_name_and_so_does_generic() {
    let copy = Model::new(MANNEQUIN.rig.clone());
    assert!(!claims(&copy, &playing("", "from = 'm#Wave'"), "LeftFoot"));
    assert!(claims(&copy, &playing("", "from = 'm#Wave', rig = 'humanoid'"), "LeftFoot"));
    let generic = try_bind(&BRUTE, &playing("", "from = 'm#Walk', rig = 'generic'")).unwrap();
    assert!(generic.warnings().iter().any(|warning| warning.code == "unbound-tracks"));
}

#[test]
fn a_retargeted_clip_is_a_whole_pose_unless_it_says_not() {
    assert!(claims(&BRUTE, &playing("", "from = 'm#Wave'"), "foot_l"));
    assert!(!claims(&BRUTE, &playing("", "from = 'm#Wave', whole_pose = false"), "foot_l"));
}

#[test]
fn a_humanoids_clip_on_another_rig_says_why_it_was_not_retargeted() {
    let bound = try_bind(&post([]), &playing("model = 'post.glb'", "from = 'm#Walk'")).unwrap();
    let unbound = bound.warnings().iter().find(|warning| warning.code == "unbound-tracks");
    let remedy = &unbound.unwrap().remedy;
    assert!(remedy.contains("two humanoids, but `post.glb` has no `leftUpperLeg`"), "{remedy}");
}

#[test]
fn what_needs_a_humanoid_names_the_missing_bone() {
    let error =
        refusal(&post([]), &playing("model = 'post.glb'", "from = 'm#Walk', rig = 'humanoid'"));
    assert!(
        error.starts_with(
            "clips.c.rig: this needs a humanoid, and `post.glb` has no `leftUpperLeg`"
        ),
        "{error}"
    );
    assert!(error.contains("[avatars.\"post.glb\".bones]"), "{error}");
}

#[test]
fn the_mannequins_controller_runs_on_the_brute() {
    let files = sinew::builtin::files();
    let text = b"format = 1\nbase = 'mannequin.toml'\nmodel = 'brute.glb'";
    let brute = sinew::read(text, "brute.toml", &files).unwrap();
    assert!(brute.warnings().is_empty(), "{}", brute.warnings());
    let [mut walking, mut waving] = [(); 2].map(|()| Walker::of(&brute));
    waving.animator.trigger(brute.trigger("wave").unwrap()).unwrap();
    for walker in [&mut walking, &mut waving] {
        let before = walker.set("speed", 1.4).ticks(1, 0.0).ticks(10, 0.1).place.translation;
        assert!(before.z > 0.5 * brutes_stride());
    }
    assert!(waving.joint("hand_r").y > walking.joint("hand_r").y + 0.5);
    near(waving.joint("foot_l"), walking.joint("foot_l"), 1e-4);
    assert_eq!(waving.place, walking.place);
}

#[test]
fn a_model_with_no_root_joint_travels_by_the_sources() {
    let about_face = |model: &Model| {
        rerigged(model, |_, joint| {
            if joint.parent.is_none() {
                (joint.rest.translation, joint.rest.rotation) =
                    (yaw(180.0) * joint.rest.translation, yaw(180.0) * joint.rest.rotation);
            }
        })
    };
    for (model, way) in [(rootless(&BRUTE), 1.0), (about_face(&rootless(&BRUTE)), -1.0)] {
        assert_eq!(avatar(&model).root(), None);
        let mut moved = Walker::new(&model, &playing("root_motion = 'Root'", WALK));
        let mut authored = Walker::new(&model, &playing("", WALK));
        for _ in 0..9 {
            near(moved.ticks(1, 0.1).stride(), Vec3::Z * (0.1 * way * brutes_stride()), 1e-4);
            near(moved.joint("foot_l"), authored.ticks(1, 0.1).joint("foot_l"), 5e-4);
        }
    }
}

#[test]
fn height_goes_by_the_feet_however_finely_the_source_is_keyed() {
    let mut fine = MANNEQUIN.clone();
    let socket = fine.rig.joint("LeftHandSocket").unwrap();
    let walk = fine.clips.iter_mut().find(|clip| clip.name == "Walk").unwrap();
    walk.joint_mut(socket).scale = Some(Track::linear([(0.0, Vec3::ONE), (0.005, Vec3::ONE)]));
    walk.frame_rate = None;

    let (model, by_feet) = (rootless(&BRUTE), "root.height = { reference = 'feet', bake = false }");
    let text = playing("root_motion = 'Root'", &format!("{WALK}, {by_feet}"));
    let [mut fine, mut usual] = [&fine, &*MANNEQUIN].map(|source| {
        Walker::of(&bind_with(Binder::new(&model).source("m", source), &text).unwrap())
    });
    for _ in 0..9 {
        near(fine.ticks(1, 0.1).place.translation, usual.ticks(1, 0.1).place.translation, 1e-3);
    }
}

#[test]
fn a_source_with_no_root_joint_travels_by_its_hips() {
    let capture = rootless(&MANNEQUIN);
    let bind = |clip| {
        bind_with(Binder::new(&BRUTE).source("m", &capture), &playing("root_motion = 'root'", clip))
            .unwrap()
    };
    near(
        Walker::of(&bind(WALK)).ticks(20, 0.1).place.translation,
        Vec3::Z * (2.0 * brutes_stride()),
        1e-3,
    );
    near(Walker::of(&bind("from = 'm#Attack'")).ticks(4, 0.1).place.translation, Vec3::ZERO, 0.0);
}

#[test]
fn the_bone_map_can_be_corrected_stated_and_shared() {
    let other = BRUTE.clone();
    let binder = || Binder::new(&BRUTE).source("m", &MANNEQUIN).source("other", &other);
    let bends_toes = |binder, top: &str| {
        let controller = bind_with(binder, &playing(&format!("model = 'b'\n{top}"), WALK)).unwrap();
        controller.clip("c").unwrap().clip().claims_joint(BRUTE.rig.joint("ball_l").unwrap())
    };
    let bones =
        avatar(&BRUTE).bones().filter(|&(bone, _)| bone != Bone::LeftToes).collect::<Vec<_>>();
    let stated: BTreeMap<_, _> =
        bones.iter().map(|&(bone, joint)| (bone.to_string(), joint)).collect();

    assert!(bends_toes(binder(), ""));
    assert!(!bends_toes(binder(), "avatars.b.bones.leftToes = ''"));
    assert!(!bends_toes(binder().bones("", &stated), ""));
    assert!(bends_toes(binder().bones("", &stated), "avatars.b.bones.leftToes = 'ball_l'"));
    assert!(!bends_toes(binder(), "avatars.b.like = 'other'\navatars.other.bones.leftToes = ''"));
}

#[test]
fn a_wrong_bone_map_is_refused_at_its_place() {
    for (top, expected) in [
        ("avatars.m.bones.leftHnad = 'LeftHand'", "`leftHand`"),
        ("avatars.m.bones.leftHand = 'LeftHnad'", "avatars.m.bones.leftHand: "),
        ("avatars.m.bones.head = ''", "avatars.m: this needs a humanoid, and `m` has no `head`"),
        ("avatars.m.like = 'm'", "avatars.m.like: `m` takes its own bones from a file"),
        ("avatars.m.like = 'n'", "avatars.m.like: "),
    ] {
        let error = refusal(&BRUTE, &playing(top, WALK));
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn body_parts_mask_layers_and_clips() {
    let mask = "mask = { parts = ['rightArm'], joints = { hand_r = 0 } }";
    let text = playing("", &format!("{WALK}, {mask}"));
    let claimed =
        ["upperarm_r", "hand_r", "upperarm_l", "pelvis"].map(|joint| claims(&BRUTE, &text, joint));
    assert_eq!(claimed, [true, false, false, false]);

    let layered = |parts: &str| {
        let base = playing("root_motion = 'root'\nclips.top.from = 'm#StrafeLeft'", WALK);
        let text =
            format!("{base}[[layers]]\nname = 'Top'\nmask.parts = {parts}\nstates.T.play = 'top'");
        let mut walker = Walker::new(&BRUTE, &text);
        let pose = walker.ticks(1, 0.25).pose();
        let turn = |name| pose.local(BRUTE.rig.joint(name).unwrap()).rotation;
        (walker.stride(), ["thigh_l", "thigh_r"].map(turn))
    };
    let [(_, plain), (ahead, one_leg), (aside, _)] = ["[]", "['leftLeg']", "['root']"].map(layered);
    let differs = |side: usize| Quat::angle_to(plain[side], one_leg[side]) > 1e-2;
    assert_eq!([0, 1].map(differs), [true, false]);
    near(ahead, Vec3::Z * (0.25 * brutes_stride()), 1e-4);
    near(aside, Vec3::X * (0.25 * brutes_stride()), 1e-4);
    assert!(
        refusal(&BRUTE, &playing("", "from = 'm#Walk', mask.parts = ['leftArms']"))
            .contains("`leftArm`")
    );
}
