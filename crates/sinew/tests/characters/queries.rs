//! What a tool can ask of a bound character without running it.

use sinew::animator::Binder;
use sinew::animator::desc::{AvatarDesc, MaskDesc, PartsDesc};
use sinew::humanoid::{BodyPart, Bone};
use sinew::{RootMotion, Step, builtin};

const WALKER: &str = r##"
format = 1
model = "mannequin.glb"
root_motion = "Root"
clips.leap = { from = "#RunJump", curves.effort.keys = [{ at = 0, value = 0 }, { at = 1, value = 2 }] }
layers = [{ name = "Base", states.Leap.play = "leap" }]
"##;

#[test]
fn a_clips_travel_and_curves_are_what_playing_it_gives() {
    let hero = builtin::with_controller(WALKER).unwrap();
    let (clip, mut step) = (hero.clip("leap").unwrap(), Step::new());
    hero.spawn().advance(0.4, &mut step).unwrap();
    let travelled = step.root_motion().translation;
    assert!(
        travelled.z > 1.0 && clip.root_motion_until(0.4).translation.distance(travelled) < 1e-5
    );
    assert_eq!(clip.root_motion_until(-1.0), RootMotion::NONE);
    assert!(
        clip.root_motion_until(99.0).translation.distance(clip.root_motion().translation) < 1e-5
    );
    let (name, curve) = clip.curves().next().unwrap();
    assert!(name == "effort" && (curve.sample(0.4) - 0.8).abs() < 1e-6);
}

#[test]
fn parts_have_weights_even_where_no_mask_used_them() {
    let (hero, mut arm) = (builtin::with_controller(WALKER).unwrap(), PartsDesc::default());
    arm.parts = vec!["leftArm".into()];
    let weights = hero.mask_weights(&MaskDesc::Parts(arm));
    let passing: Vec<_> = (0..weights.len()).filter(|&joint| weights[joint] == 1.0).collect();
    assert_eq!(passing, hero.model().avatar().unwrap().joints_in(&[BodyPart::LeftArm]));
}

#[test]
fn each_file_has_its_own_corrected_avatar() {
    let (hero, brute) = (builtin::character(), builtin::brute());
    let (mut desc, mut neckless) = (hero.desc().clone(), AvatarDesc::default());
    neckless.bones.insert("neck".into(), String::new());
    desc.avatars.insert("brute.glb".into(), neckless);
    let binder = Binder::new(hero.model()).source("brute.glb", &brute);
    let has_neck = |file| binder.avatar(&desc, file).map(|own| own.joint(Bone::Neck).is_some());
    assert_eq!([has_neck(""), has_neck("brute.glb")], [Ok(true), Ok(false)]);
    assert!(has_neck("brut.glb").unwrap_err().to_string().contains("brute.glb"));
}
