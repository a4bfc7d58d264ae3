//! Clips from other files, bound by name to a controller's model.

use sinew_animator::Step;
use sinew_assets::controller::Loaded;
use sinew_assets::{MemoryResolver, Report, write_glb};
use sinew_pose::{Joint, Model, Pose, RawClip, Rig, Track, Transform, Vec3};

use crate::support::controller::{lines, load};
use crate::support::*;

/// A controller with a state for each of `clips`, which starts in the first.
pub(crate) fn controller(model: &str, clips: &[&str]) -> String {
    let each = |entry: &dyn Fn(usize, &str) -> String| {
        clips.iter().enumerate().map(|(index, from)| entry(index, from)).collect::<String>()
    };
    let described = each(&|index, from| format!("clips.c{index}.from = '{from}'\n"));
    let states = each(&|index, _| format!("states.S{index}.play = 'c{index}'\n"));
    format!(
        "format = 1\nmodel = '{model}'\n{described}[[layers]]\nname = 'Base'\nstart = 'S0'\n{states}"
    )
}

pub(crate) fn posed(loaded: &Loaded, time: f32) -> Posed {
    let (mut animator, mut pose) = (loaded.controller.spawn(), Pose::new(loaded.controller.rig()));
    animator.advance(time, &mut Step::new()).unwrap();
    animator.evaluate(&mut pose);
    Posed::from_pose(&loaded.model.model, &pose)
}

/// A GLB with a joint at the origin for each path, and a clip for each list of joints, which holds
/// those joints at 1 along X.
fn glb(paths: &[&str], clips: &[&[usize]]) -> Vec<u8> {
    let joint = |path: &&str| {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("/", path));
        Joint::new(name, paths.iter().position(|path| *path == parent), Transform::IDENTITY)
    };
    let mut model = Model::new(Rig::new(paths.iter().map(joint).collect::<Vec<_>>()).unwrap());
    for moved in clips {
        let mut clip = RawClip::new("", 1.0);
        for &joint in *moved {
            clip.joint_mut(joint).translation =
                Some(Track::linear([(0.0, Vec3::X), (1.0, Vec3::X)]));
        }
        model.clips.push(clip);
    }
    write_glb(&model).unwrap()
}

fn bind(model: &[&str], source: &[&str], moved: &[usize]) -> Result<Loaded, Report> {
    let files =
        MemoryResolver::new().with("m.glb", glb(model, &[])).with("c.glb", glb(source, &[moved]));
    load(controller("m.glb", &["c.glb"]), &files)
}

/// The paths of the joints that the first clip has tracks for.
fn claimed(loaded: &Loaded) -> Vec<String> {
    let (rig, clip) = (loaded.controller.rig(), loaded.controller.clip("c0").unwrap());
    (0..rig.joints().len()).filter(|&j| clip.clip().claims_joint(j)).map(|j| rig.path(j)).collect()
}

fn unbound(loaded: &Loaded) -> Vec<String> {
    lines(&loaded.warnings).into_iter().filter(|line| line.contains("nothing for")).collect()
}

#[test]
fn namespaces_are_ignored_on_either_side() {
    let model = ["hero:Hips", "hero:Hips/Spine", "hero:Hips/Tail"];
    let source = ["Take", "Take/Armature|Hips", "Take/Armature|Hips/a:b:Spine"];
    let loaded = bind(&model, &source, &[1, 2]).unwrap();
    assert_eq!(claimed(&loaded), model[..2]);
    assert_near(posed(&loaded, 0.5).joints[1], [2.0, 0.0, 0.0]);
    assert_eq!(unbound(&loaded), [""; 0]);
}

#[test]
fn a_whole_name_wins_over_one_in_another_namespace() {
    assert_eq!(claimed(&bind(&["a:Hips", "b:Hips"], &["b:Hips"], &[0]).unwrap()), ["b:Hips"]);
}

#[test]
fn joints_of_one_name_are_told_apart_by_their_paths() {
    let car = ["Front", "Front/Wheel", "Back", "Back/Wheel"];
    let source = ["Scene", "Scene/x:Back", "Scene/x:Back/Wheel"];
    assert_eq!(claimed(&bind(&car, &source, &[2]).unwrap()), ["Back/Wheel"]);
}

#[test]
fn a_path_is_not_taken_for_its_names_run_together() {
    let loaded = bind(&["a", "a/b", "ab"], &["a", "a/b", "ab"], &[2]).unwrap();
    assert_eq!(claimed(&loaded), ["ab"]);
}

#[test]
fn an_ambiguous_match_is_an_error_that_names_both_joints() {
    let car = ["Front", "Front/Wheel", "Back", "Back/Wheel"];
    let errors = lines(&bind(&car, &["Wheel"], &[0]).unwrap_err());
    assert!(errors[0].contains("`Wheel` could be `Front/Wheel` or `Back/Wheel`"), "{errors:?}");
}

#[test]
fn unnamed_joints_never_match_each_other() {
    let loaded = bind(&["Root", "Root/"], &["Root", "Root/"], &[0, 1]).unwrap();
    assert_eq!((claimed(&loaded), unbound(&loaded).len()), (vec!["Root".to_owned()], 1));
}

#[test]
fn tracks_that_bind_to_nothing_are_reported_once_for_each_file() {
    let files = MemoryResolver::new()
        .with("m.glb", glb(&["Hips"], &[]))
        .with("pack.glb", glb(&["Hips", "Cape", "Hat"], &[&[0, 1], &[1, 2], &[0, 1]]))
        .with("extra.glb", glb(&["Hips", "Cape"], &[&[0, 1]]));
    let clips = ["pack.glb#0", "pack.glb#1", "extra.glb", "pack.glb#2"];
    let warnings = unbound(&load(controller("m.glb", &clips), &files).unwrap());
    let [pack, extra] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(pack.contains("`Cape`, `Hat` in `pack.glb`"), "{pack}");
    assert!(extra.contains("`Cape` in `extra.glb`"), "{extra}");
}

/// The arm, whose elbow refuses the shoulder's scale, with the shoulder scaled by `rest` and
/// stretched along X if `is_stretched`.
fn arm(rest: &str, is_stretched: bool) -> String {
    let shoulder = "\"LimbNode\" {\n\t\tProperties70:  {\n\t\t\tP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",";
    let grip = "C: \"OP\",54,11, \"grip\"\n\tC: \"OP\",62,52, \"d|X\"\n\tC: \"OP\",63,53, \"d|DeformPercent\"\n\tC: \"OP\",64,54, \"d|grip\"";
    let stretch = grip.replace("11, \"grip", "10, \"Lcl Scaling").replace("d|grip", "d|X");
    edited(
        "arm.fbx",
        &[
            (&format!("{shoulder}1,1,1"), &format!("{shoulder}{rest}")),
            ("\"InheritType\", \"enum\", \"\", \"\",1", "\"InheritType\", \"enum\", \"\", \"\",2"),
            (grip, if is_stretched { &stretch } else { grip }),
        ],
    )
}

#[test]
fn a_scale_that_children_refuse_passes_between_files_either_way() {
    for rest in ["1,1,1", "2,2,2"] {
        let [plain, stretched] = [false, true].map(|is_stretched| arm(rest, is_stretched));
        for (model, source) in [(&plain, &stretched), (&stretched, &plain)] {
            let files =
                MemoryResolver::new().with("m.fbx", model.clone()).with("c.fbx", source.clone());
            let loaded = load(controller("m.fbx", &["c.fbx"]), &files).unwrap();
            let [own, wanted] =
                [model, source].map(|file| Posed::of(&read(file).unwrap().model, 0.8));
            assert!(gap(&own.vertices[0], &wanted.vertices[0]) > 0.1);
            assert!(gap(&posed(&loaded, 0.8).vertices[0], &wanted.vertices[0]) < 1e-3, "{rest}");
            assert!(gap(&Posed::of(&loaded.model.model, 0.8).vertices[0], &own.vertices[0]) < 1e-3);
            assert_eq!(unbound(&loaded), [""; 0]);
        }
    }
}
