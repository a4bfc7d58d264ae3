use sinew_animator::Step;
use sinew_assets::controller::Loaded;
use sinew_pose::Vec3;

use super::{PREFAB, Project, ROBOT, assert_says, clip, link, position, yaml};
use crate::support::assert_near;

fn after(loaded: &Loaded, seconds: f32) -> Step {
    let mut step = Step::new();
    loaded.controller.spawn().advance(seconds, &mut step).unwrap();
    step
}

/// Loads a clip called `Test` that lasts 1 s.
fn with_curves(project: &Project, curves: &str) -> Loaded {
    let fields = format!("m_Name: Test, m_AnimationClipSettings: {{m_StopTime: 1}}, {curves}");
    project.add("Test.anim", "b0", yaml(&[(74, 7400000, &fields)]), "");
    project.load("Test.anim")
}

#[test]
fn transform_curves_are_mirrored_into_our_space() {
    let robot = Project::new().load(ROBOT);
    assert_near(position(&robot, "Idle", "Body", 0.25), [-1.0, 1.156_25, 0.0]);
    // In Unity the hand is 1 m ahead of an arm that is 0.5 m to the right.
    assert_near(position(&robot, "Walk", "Hand", 1.0), [-(1.0 + 0.5 + 0.96), 1.0, 2.0 + 0.28]);
    // X turns it downwards before Y can turn it aside, and the body is twice its size.
    assert_near(position(&robot, "Wave", "Hand", 0.5), [-1.0, -1.0, 0.0]);
}

#[test]
fn euler_angles_keep_their_order_and_their_whole_turns() {
    let project = Project::new();
    project.edit("Clips/Wave.anim", "m_RotationOrder: 4", "m_RotationOrder: 3");
    assert_near(position(&project.load(ROBOT), "Wave", "Hand", 0.5), [-3.0, 1.0, 0.0]);
    project.edit("Clips/Wave.anim", "{x: 90, y: 90, z: 0}", "{x: 0, y: 720, z: 0}");
    let (robot, angle) = (project.load(ROBOT), (720.0_f32 * 0.156_25).to_radians());
    let wanted = [-1.0 - 2.0 * libm::sinf(angle), 1.0, 2.0 * libm::cosf(angle)];
    assert_near(position(&robot, "Wave", "Hand", 0.125), wanted);
}

#[test]
fn each_component_steps_or_is_weighted_by_itself() {
    let keys = "{time: 0, value: {x: 0, y: 0, z: 0}, outSlope: {x: Infinity, y: 0, z: 0}, weightedMode: 2, \
        outWeight: {x: 0, y: 0.8, z: 0.33333334}}, {time: 1, value: {x: 1, y: 1, z: 1}}";
    let curves = format!("m_PositionCurves: [{{path: A/B, curve: {{m_Curve: [{keys}]}}}}]");
    let loaded = with_curves(&Project::new(), &curves);
    assert_near(position(&loaded, "Test", "B", 0.5), [0.0, 0.209_43, 0.5]);
    assert_near(position(&loaded, "Test", "B", 0.9999), [0.0, 1.0, 1.0]);
    assert_near(position(&loaded, "Test", "B", 1.0), [-1.0, 1.0, 1.0]);
}

#[test]
fn other_properties_are_named_curves_and_the_animators_own_drive_parameters() {
    let project = Project::new();
    project.edit(ROBOT, "m_DefaultWeight: 1", "m_DefaultWeight: 0");
    for robot in [project.load(ROBOT), project.imported(ROBOT)] {
        let curves = |seconds| {
            after(&robot, seconds)
                .curves()
                .map(|(name, at)| format!("{name} {at:.2}"))
                .collect::<Vec<_>>()
        };
        assert_eq!(curves(0.25), ["Glow 0.25", "Body/Arm.m_IsActive 1.00"]);
        assert_eq!(curves(0.75), ["Glow 0.75", "Body/Arm.m_IsActive 0.00"]);
        assert!(
            robot.controller.is_driven_by_curve(robot.controller.float("Glow").unwrap()).unwrap()
        );
    }
    project.edit("Clips/Idle.anim", "classID: 95", "classID: 114");
    assert!(project.load(ROBOT).controller.curve("MonoBehaviour.Glow").is_ok());
}

#[test]
fn a_clip_runs_from_its_start_time_with_its_events() {
    let project = Project::new();
    project.edit("Clips/Walk.anim", "m_StartTime: 0", "m_StartTime: 0.2");
    project.edit("Clips/Walk.anim", "intParameter: 0", "intParameter: 7");
    project.edit(
        "Clips/Walk.anim",
        "Parameter: {fileID: 0}",
        &format!("Parameter: {}", link("aa", 12)),
    );
    let walk = project.load("Clips/Walk.anim");
    let event = &walk.controller.desc().clips["Walk"].events[0];
    assert_eq!(
        (&event.name[..], event.int, event.asset.as_deref()),
        ("Step", Some(7), Some("Eyes.png"))
    );
    assert_near(Vec3::new(event.at, clip(&walk, "Walk").duration, 0.0), [0.05, 0.8, 0.0]);
    assert_near(position(&walk, "Walk", "Root", 0.0), [-0.2, 0.0, 0.4]);
}

#[test]
fn curves_on_the_animator_are_root_motion_unless_the_prefab_says_not() {
    let project = Project::new();
    let travel = || {
        let robot = project.load(PREFAB).controller;
        let (mut animator, mut step) = (robot.spawn(), Step::new());
        animator.play(robot.state("Move").unwrap()).unwrap();
        animator.advance(0.0, &mut step).unwrap();
        animator.advance(1.5, &mut step).unwrap();
        step.root_motion().translation
    };
    assert_near(travel(), [-1.5, 0.0, 3.0]);
    project.edit(PREFAB, "m_ApplyRootMotion: 1", "m_ApplyRootMotion: 0");
    assert_near(travel(), [0.0; 3]);
}

#[test]
fn sprites_come_from_the_slices_in_a_meta() {
    let project = Project::new();
    let (alone, robot) = ("Clips/Blink.anim", project.imported(ROBOT));
    // The robot's synced layer stretches the clip.
    for (blink, length) in
        [(project.load(alone), 0.3), (project.imported(alone), 0.3), (robot, 1.0)]
    {
        let shown = [0.2, 0.5, 0.8].map(|fraction| {
            let frame =
                after(&blink, fraction * length).sprite("Body/Face").unwrap().frame().clone();
            (frame.name, [frame.rect.x, frame.rect.y], frame.rect.width, frame.pivot)
        });
        let wanted = [
            ("Open", [0, 1], 2, [1.0, 3.0]),
            ("Shut", [2, 1], 2, [0.5, 2.25]),
            ("nothing", [0, 0], 0, [0.0; 2]),
        ];
        assert_eq!(
            shown,
            wanted.map(|(name, at, width, pivot)| (name.to_owned(), at, width, pivot))
        );
    }
    project.edit("Sprites/Eyes.png.meta", "spriteMode: 2", "spriteMode: 1");
    assert_eq!(
        after(&project.load("Clips/Blink.anim"), 0.15).sprite("Body/Face").unwrap().name(),
        "Eyes"
    );
}

#[test]
fn an_additive_reference_becomes_a_clip_only_where_a_layer_subtracts_it() {
    let project = Project::new();
    let reference = format!(
        "m_HasAdditiveReferencePose: 1\n    m_AdditiveReferencePoseClip: {}\n    m_AdditiveReferencePoseTime: 1\n    m_LoopTime",
        link("a1", 7400000)
    );
    project.edit("Clips/Wave.anim", "m_LoopTime", &reference);
    assert_eq!(project.desc(ROBOT).clips["Wave"].additive, None);
    project.edit(ROBOT, "type: 2}\n    m_BlendingMode: 0", "type: 2}\n    m_BlendingMode: 1");
    let robot = project.load(ROBOT);
    let name = robot.controller.desc().clips["Wave"].additive.clone().unwrap().clip.unwrap();
    assert_near(position(&robot, &name, "Body", 0.0), [-1.0, 2.0, 0.0]);
}

#[test]
fn curves_that_cannot_carry_over_are_named() {
    let curves =
        "m_CompressedRotationCurves: [{m_Path: A}], m_PPtrCurves: [{attribute: m_Mesh, path: B}]";
    let warnings = with_curves(&Project::new(), curves).warnings;
    assert_says(&warnings, &["`Test` has compressed rotations"]);
    assert_says(&warnings, &["swaps `m_Mesh` of `B`"]);
}
