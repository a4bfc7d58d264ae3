//! What retargeting costs: for each frame, and once when a file is bound.

use sinew_animator::desc::ControllerDesc;
use sinew_animator::{Binder, Crowd, Switch};
use sinew_assets::{ImportSettings, load_model};
use sinew_humanoid::{Avatar, Retargeter};
use sinew_pose::{Model, RawClip, Track};

use crate::Result;
use crate::scene::{CHARACTERS, STEP, Scene};
use crate::timing::Group;

const BRUTE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/sinew/assets/brute.glb");

/// A walk with root motion, to model matrices: on the rig that it was made for, and on the brute.
pub(crate) fn per_frame<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let brute = load(BRUTE).expect("the brute is valid");
    for (name, model, keys) in [
        ("native, on the mannequin", &scene.model, "rig = 'generic'"),
        ("retargeted, on the brute", &brute, "rig = 'humanoid'"),
        ("retargeted, with foot correction", &brute, "foot_correction = true"),
        ("retargeted and mirrored", &brute, "mirror = true"),
    ] {
        let crowd = walking_crowd(scene, model, keys).expect("the walk suits both humanoids");
        group.add(name, CHARACTERS, crowd, |crowd| crowd.update(STEP).expect("the step is finite"));
    }
    let walk = scene.model.clip("Walk").expect("the mannequin walks");
    let retargeted = retarget_all(&scene.model, &brute, false).expect("both are humanoids");
    let [native, retargeted] =
        [walk, retargeted.iter().find(|clip| clip.name == "Walk").unwrap_or(walk)]
            .map(turning_joints);
    let [own, other] = [&scene.model, &brute].map(|model| model.rig.joints().len());
    group.note(format!(
        "{native} of {own} joints turn on the mannequin, {retargeted} of {other} on the brute"
    ));
}

/// Retargeting all of each file's clips onto the brute, against reading that file.
pub(crate) fn report(files: &[String]) -> Result<()> {
    let brute = &load(BRUTE)?;
    for file in files {
        let source = &load(file)?;
        retarget_all(source, brute, false)?;
        let (mut group, clips) = (Group::default(), source.clips.len().max(1));
        group.add("reading the file", clips, None, |out| *out = load(file).ok());
        for (name, corrects_feet) in [("retargeting", false), ("with foot correction", true)] {
            group.add(name, clips, None, move |out| {
                *out = retarget_all(source, brute, corrects_feet).ok()
            });
        }
        group.note(format!("{file}: {} clips", source.clips.len()));
        group.report("Retargeting a file, per clip");
    }
    Ok(())
}

fn load(path: &str) -> Result<Model> {
    Ok(load_model(path, &ImportSettings::default())?.model)
}

fn retarget_all(source: &Model, target: &Model, corrects_feet: bool) -> Result<Vec<RawClip>> {
    let [from, to] = [source, target].map(|model| Avatar::detect(&model.rig, &model.clips));
    let retargeter = Retargeter::new(&from?, &to?).foot_correction(corrects_feet);
    source.clips.iter().map(|clip| Ok(retargeter.clip(clip)?)).collect()
}

fn turning_joints(clip: &RawClip) -> usize {
    let rotations = clip.joints.values().filter_map(|tracks| tracks.rotation.as_ref());
    rotations.filter(|track| !Track::is_constant(track)).count()
}

fn walking_crowd(scene: &Scene, model: &Model, keys: &str) -> Result<Crowd> {
    let desc: ControllerDesc = toml::from_str(&format!(
        "format = 1
        root_motion = 'Root'
        clips.walk = {{ from = 'mannequin#Walk', loop = true, {keys} }}
        layers = [{{ name = 'Base', states.Walk.play = 'walk' }}]"
    ))?;
    let controller = Binder::new(model).source("mannequin", &scene.model).bind(&desc)?;
    let mut crowd = Crowd::new(&controller, CHARACTERS);
    for (animator, walker) in crowd.members_mut().iter_mut().zip(&scene.walkers) {
        animator.switch(Switch::to(controller.state("Walk")?).at_normalized(walker.phase))?;
    }
    Ok(crowd)
}
