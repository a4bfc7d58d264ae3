//! The bone map and the masks.

use egui_kittest::kittest::Queryable;
use sinew::animator::Location;
use sinew::animator::desc::MaskDesc;
use sinew::humanoid::{BodyPart, Bone};
use sinew::{Character, Rig};
use tempfile::TempDir;

use crate::hands::{caption, click, click_at, joint_dots, pick, until};
use crate::support::{Window, open, settle, text};

const HERO: &str = r##"format = 1
model = "brute.glb"
clips.walk = { from = "mannequin.glb#Walk", loop = true }

[[layers]]
name = "Base"
states.Walk.play = "walk"
"##;

fn bone_map(text: &str) -> (Window, TempDir) {
    let (mut window, folder) = open(text);
    click(&mut window, "Avatar");
    until(&mut window, |window| caption(window).starts_with("Bones of"));
    (window, folder)
}

fn character(window: &Window) -> &Character {
    window.state().workspace.project.character().unwrap()
}

fn name(rig: &Rig, joint: Option<usize>) -> String {
    rig.joints()[joint.unwrap()].name.clone()
}

#[test]
fn a_bone_is_left_out_and_then_detected_again() {
    let (mut window, _folder) = bone_map(HERO);
    let neck = |window: &Window| character(window).avatar().unwrap().joint(Bone::Neck);
    let detected = neck(&window);
    let shown = window.get_by_label("Joint of the neck").value();
    assert_eq!(shown, Some(name(character(&window).rig(), detected)));

    pick(&mut window, "Joint of the neck", "none");
    assert_eq!(neck(&window), None);
    click(&mut window, "Detect the neck again");
    assert_eq!((neck(&window), text(&window)), (detected, HERO.into()));
}

#[test]
fn a_clip_files_bone_takes_the_joint_that_is_clicked_in_the_viewport() {
    let (mut window, _folder) = bone_map(HERO);
    pick(&mut window, "File to map", "mannequin");
    until(&mut window, |window| caption(window) == "Bones of mannequin.glb");
    // The trunk's joints come first, and all of them are bones.
    let chest = sinew::builtin::mannequin().rig.joint("UpperChest").unwrap();
    let skin = sinew::builtin::mannequin().skins[0].joints.clone();
    let dot = joint_dots(&window)[skin.iter().filter(|&&joint| joint < chest).count()];
    click(&mut window, "Chest bone");
    click_at(&mut window, dot);
    let bones = &character(&window).desc().avatars["mannequin.glb"].bones;
    assert_eq!(bones.iter().collect::<Vec<_>>(), [(&"chest".into(), &"UpperChest".into())]);
    until(&mut window, |window| {
        window.get_by_label("Joint of the upper chest").value().as_deref() == Some("none")
    });
}

#[test]
fn parts_and_joints_are_ticked() {
    let (mut window, _folder) = bone_map(HERO);
    let mask = |window: &Window| character(window).desc().layers[0].mask.clone();
    let passing = |window: &Window| {
        let weights = character(window).mask_weights(&mask(window).unwrap());
        (0..weights.len()).filter(|&joint| weights[joint] > 0.0).collect::<Vec<_>>()
    };
    for label in ["Masks", "None", "Left arm on the figure", "Head on the figure"] {
        click(&mut window, label);
    }
    let avatar = character(&window).avatar().unwrap();
    assert!(
        matches!(mask(&window), Some(MaskDesc::Parts(mask)) if mask.parts == ["head", "leftArm"])
    );
    assert_eq!(passing(&window), avatar.joints_in(&[BodyPart::Head, BodyPart::LeftArm]));

    click(&mut window, &format!("Let {} through", name(avatar.rig(), avatar.joint(Bone::Neck))));
    assert_eq!(passing(&window), avatar.joints_in(&[BodyPart::LeftArm]));
    click(&mut window, "All");
    assert_eq!(text(&window), HERO);
}

#[test]
fn a_clip_has_a_mask_of_its_own() {
    let (mut window, _folder) = open(HERO);
    window.state_mut().workspace.selection.select(Location::of("clips").at("walk"));
    settle(&mut window);
    click(&mut window, "Open the mask");
    click(&mut window, "Left leg on the figure");
    assert_eq!(caption(&window), "Mask of clip walk");
    let (hero, avatar) = (character(&window), character(&window).avatar().unwrap());
    let untouched: Vec<_> = hero.clip("walk").unwrap().untouched_joints().collect();
    let is_untouched = |bone| untouched.contains(&avatar.joint(bone).unwrap());
    assert!(is_untouched(Bone::LeftFoot) && !is_untouched(Bone::RightFoot));
}

#[test]
fn a_map_that_keeps_the_controller_from_loading_can_be_mended() {
    let broken = format!("{HERO}\n[avatars.'brute.glb'.bones]\nleftHand = ''\n");
    let (mut window, _folder) = bone_map(&broken);
    assert!(window.state().workspace.project.character().is_none());
    window.get_by_label_contains("no left hand was found");
    window.get_by_label("Detect the left hand again").click_accesskit();
    settle(&mut window);
    assert!(character(&window).avatar().is_some());
}
