//! Models with their `.meta` files, and the search for the character.

use sinew_animator::{Step, Wrap};
use sinew_assets::controller::{Loaded, Loader};
use sinew_pose::Pose;

use super::{PREFAB, Project, ROBOT, assert_says, clip, link, one_state, position, yaml};
use crate::support::{assert_near, edited, fixture};

/// Unity's id for a clip called `Take 001`.
const TAKE_001: i64 = 1827226128182048838;

/// The take runs from frame 30 to frame 60.
const SPLITS: &str = "ModelImporter:
  internalIDToNameTable:
  - first:
      74: 77
    second: An earlier name
  - first:
      74: 77
    second: Renamed
  animations:
    clipAnimations:
    - {name: Renamed, takeName: Bend, firstFrame: 30, lastFrame: 36, loopTime: 1, loopBlend: 1, cycleOffset: 0.5}
    - {name: Listed, takeName: Bend, internalID: -5, firstFrame: 30, lastFrame: 33,
       transformMask: [{path: Shoulder/Elbow, weight: 0}]}
    - name: Take 001
      takeName: Bend
      firstFrame: 45
      lastFrame: 60
      events:
      - {time: 0.5, functionName: Half}
      curves:
      - name: Effort
        curve:
          curve:
          - {time: 0, value: 0, outSlope: 1}
          - {time: 1, value: 1, inSlope: 1}
  meshes:
    globalScale: 2
    useFileScale: 1
";

/// The arm at 30 frames a second.
fn arm() -> String {
    let unit = r#"P: "UnitScaleFactor", "double", "Number", "",1"#;
    let text = edited("arm.fbx", &[]);
    let rest: String = text
        .lines()
        .filter(|line| !line.contains("\"TimeMode\""))
        .flat_map(|line| [line, "\n"])
        .collect();
    rest.replace(unit, &format!("{unit}\n\t\tP: \"TimeMode\", \"enum\", \"\", \"\",6"))
}

fn playing(project: &Project, guid: &str, id: i64) -> Loaded {
    project.add("One.controller", "c0", one_state(&format!("m_Motion: {}", link(guid, id))), "");
    project.load("One.controller")
}

fn elbow_height(loaded: &Loaded) -> f32 {
    let rig = &loaded.model.model.rig;
    (rig.rest_matrices()[rig.joint("Elbow").unwrap()].translation().y * 1e3).round() / 1e3
}

#[test]
fn a_clip_is_found_by_its_table_its_own_id_or_the_hash_of_its_name() {
    let project = Project::new();
    project.add("Arm.fbx", "b0", arm(), SPLITS);
    for (id, name, seconds) in
        [(77, "Renamed", 0.2), (-5, "Listed", 0.1), (TAKE_001, "Take 001", 0.5)]
    {
        assert_eq!(clip(&playing(&project, "b0", id), name).duration, seconds);
    }
    assert_says(
        &playing(&project, "b0", 78).warnings,
        &["a clip of `Only`", "`Arm.fbx` has none with the id 78"],
    );

    project.add(
        "Arm@Flex.fbx",
        "b1",
        arm(),
        "ModelImporter:\n  fileIDToRecycleName:\n    7400002: Flex\n",
    );
    assert_eq!(clip(&playing(&project, "b1", 7400002), "Flex").duration, 1.0);
}

#[test]
fn a_split_keeps_its_loop_mask_events_and_curves() {
    let project = Project::new();
    project.add("Arm.fbx", "b0", arm(), SPLITS);
    let arm = project.load("Arm.fbx.meta");
    let clips = &arm.controller.desc().clips;
    let (looped, late) = (&clips["Renamed"], &clips["Take 001"]);
    assert_eq!((looped.looping, looped.loop_pose, looped.cycle_offset), (true, true, 0.5));
    assert_eq!([clip(&arm, "Renamed"), clip(&arm, "Listed")].map(|clip| clip.joints.len()), [1, 0]);
    let key = &late.curves["Effort"].keys[1];
    assert_eq!((late.events[0].at, key.at, key.slopes), (0.25, 0.5, Some([2.0, 0.0])));
    let elbow = clip(&arm, "Take 001").joints[&1].rotation.as_ref().unwrap();
    assert!((elbow.sample(0.0).angle_to(elbow.sample(0.5)).to_degrees() - 45.0).abs() < 0.01);
}

#[test]
fn lengths_follow_the_scale_settings() {
    let project = Project::new();
    project.add("Arm.fbx", "b0", arm(), SPLITS);
    assert_eq!(elbow_height(&project.load("Arm.fbx.meta")), 2.0);
    project.edit("Arm.fbx.meta", "useFileScale: 1", "useFileScale: 0");
    assert_eq!(elbow_height(&project.load("Arm.fbx.meta")), 200.0);
}

#[test]
fn the_character_comes_from_the_surest_evidence() {
    let project = Project::new();
    let add = |path, guid, scale: u32, more: &str| {
        project.add(
            path,
            guid,
            arm(),
            &format!(
                "ModelImporter:\n  meshes: {{globalScale: {scale}, useFileScale: 1}}\n  {more}"
            ),
        );
    };
    let height = || elbow_height(&playing(&project, "b0", 7400000));
    add("Clips/Arm@Flex.fbx", "b0", 1, "");
    assert_eq!(height(), 1.0);
    add("Models/Arm.fbx", "b1", 2, "");
    assert_eq!(height(), 2.0);
    add("Models/Source.fbx", "b2", 3, "");
    add(
        "Clips/Arm@Flex.fbx",
        "b0",
        1,
        &format!("lastHumanDescriptionAvatarSource: {}", link("b2", 9000000)),
    );
    assert_eq!(height(), 3.0);

    add("Models/Hero.fbx", "b3", 4, "humanDescription: {rootMotionBoneName: Elbow}");
    let instance = |source: String, change: String| {
        yaml(&[(
            1001,
            1,
            &format!(
                "m_SourcePrefab: {source}, m_Modification: {{m_Modifications: [{{{change}}}]}}"
            ),
        )])
    };
    let plays = format!("propertyPath: m_Controller, objectReference: {}", link("c0", 9100000));
    project.add("Hero.prefab", "b4", instance(link("b3", 100100000), plays), "");
    assert_eq!(height(), 4.0);
    let still = instance(link("b4", 100100000), "propertyPath: m_ApplyRootMotion, value: 0".into());
    project.add("Still.prefab", "b5", still, "");
    for (prefab, applies) in [("Hero.prefab", None), ("Still.prefab", Some(false))] {
        let desc = project.desc(prefab);
        assert_eq!((desc.root_motion.as_deref(), desc.apply_root_motion), (Some("Elbow"), applies));
    }

    let asked = Loader::new()
        .model_file(project.0.join("Models/Arm.fbx"))
        .load(project.0.join("Hero.prefab"));
    assert_eq!(elbow_height(&asked.unwrap()), 2.0);
}

#[test]
fn a_model_that_cannot_be_read_is_not_passed_over_in_silence() {
    let project = Project::new();
    project.add("Arm@Flex.fbx", "b0", arm(), "ModelImporter:\n");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    project.add("Arm.fbx", "b1", pointer, "ModelImporter:\n");
    let warnings = playing(&project, "b0", 7400000).warnings;
    assert_says(&warnings, &["Arm.fbx", "the clips' model is left out", "LFS"]);
}

#[test]
fn with_no_character_clips_run_on_the_nodes_that_they_name() {
    let project = Project::new();
    project.remove(PREFAB);
    let robot = project.load(ROBOT);
    let rig = robot.controller.rig();
    assert_eq!(
        (0..rig.joints().len()).map(|joint| rig.path(joint)).collect::<Vec<_>>(),
        ["Root", "Root/Body", "Root/Body/Arm"]
    );
}

#[test]
fn paths_fit_from_above_and_below_and_blend_shapes_are_percentages() {
    let project = Project::new();
    project.add("Arm.gltf", "b0", fixture("arm.gltf"), "");
    let load = |path: &str| {
        let key = |value| format!("curve: {{m_Curve: [{{time: 0, value: {value}}}]}}");
        let fields = format!(
            "m_Name: Test, m_PositionCurves: [{{path: {path}, {}}}, {{path: '', {}}}],
             m_FloatCurves: [{{path: Sleeve, classID: 137, attribute: blendShape.shapes.flare, {}}}]",
            key("{x: 0, y: 3, z: 0}"), key("{x: 1, y: 0, z: 0}"), key("40"),
        );
        project.add("Test.anim", "b1", yaml(&[(74, 7400000, &fields)]), "");
        Loader::new()
            .model_file(project.0.join("Arm.gltf"))
            .load(project.0.join("Test.anim"))
            .unwrap()
    };
    for path in ["Shoulder/Elbow", "Player/Model/Shoulder/Elbow", "Elbow"] {
        let loaded = load(path);
        assert_near(position(&loaded, "Test", "Elbow", 0.0), [-1.0, 3.0, 0.0]);
        assert_eq!(clip(&loaded, "Test").morphs[&0].sample(0.0), 0.4);
    }
    assert_says(&load("Hip/Knee").warnings, &["nothing for the curves of `Hip/Knee`"]);
    assert_says(&load("Rig/Hip/Knee/Toe").warnings, &["nothing for the curves of `.../Knee/Toe`"]);
}

#[test]
fn a_legacy_animation_starts_with_its_clip_and_has_a_player() {
    let project = Project::new();
    let (walk, wave) = (link("a2", 7400000), link("a4", 7400000));
    let fields = format!(
        "m_GameObject: {{fileID: 100}}, m_Animation: {walk}, m_Animations: [{wave}, {walk}], m_WrapMode: 2"
    );
    let text = project.text(PREFAB);
    project.write(
        PREFAB,
        format!(
            "{}--- !u!111 &150\nAnimation: {{{fields}}}\n",
            text.split("--- !u!95").next().unwrap()
        ),
    );
    for clip in ["Clips/Walk.anim", "Clips/Wave.anim"] {
        project.edit(clip, "m_Legacy: 0", "m_Legacy: 1");
    }
    project.edit("Clips/Wave.anim", "m_WrapMode: 0", "m_WrapMode: 1");
    let robot = project.load(PREFAB).controller;
    let (mut animator, mut pose) = (robot.spawn(), Pose::new(robot.rig()));
    animator.advance(1.25, &mut Step::new()).unwrap();
    animator.evaluate(&mut pose);
    assert_near(pose.local(0).translation, [-0.25, 0.0, 0.5]);
    let player = robot.player();
    assert_eq!(
        ["Walk", "Wave"].map(|name| player.clip(name).unwrap().wrap() == Wrap::Loop),
        [true, false]
    );
}
