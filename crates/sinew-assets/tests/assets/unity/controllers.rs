use sinew_animator::Step;
use sinew_animator::desc::{OneOrTwo, TreeKind};
use sinew_assets::controller::{parse, to_toml};

use super::{Project, ROBOT, assert_says, link, one_state, yaml};

/// All but its clips.
#[track_caller]
fn assert_logic(project: &Project, path: &str, wanted: &str) {
    let (mut found, wanted) = (project.desc(path), parse(wanted.as_bytes(), "wanted").unwrap());
    (found.clips, found.model, found.root_motion) = Default::default();
    assert_eq!(to_toml(&found).unwrap(), to_toml(&wanted).unwrap());
}

#[test]
fn a_controller_becomes_the_description_that_a_person_would_write() {
    let wanted = r#"
        format = 1
        parameters = { "Move Speed" = 0.0, Glow = 0.0, Mood = 1, Armed = true, Greet = "trigger" }

        [trees.Move]
        blend = "1d"
        by = "Move Speed"
        children = [{ play = "Walk", at = 1 }, { play = "Run", at = 4 }]
        events = "all"

        [[layers]]
        name = "Base Layer"
        start = "Idle"
        any_state = [{ to = "Social", when = "Greet and Armed", fade = 0.25, to_self = false }]

        [layers.states.Idle]
        play = "Idle"
        position = [200, 0]
        transitions = [{ to = "Move", when = "'Move Speed' > 0.1", fade = 0.25, interrupted_by = "destination", ordered = false }]

        [layers.states.Move]
        play = "Move"
        tag = "Moving"
        position = [200, 60]
        transitions = [{ to = "Idle", when = "'Move Speed' < 0.1", fade_normalized = 0.5, offset = 0.25 }]

        [layers.machines.Social]
        start = "Wave"
        entry = [{ to = "Idle", when = "Mood != 1" }]
        exit = [{ to = "Move", when = "not Armed" }]
        position = [500, 0]

        [layers.machines.Social.states.Wave]
        play = "Wave"
        position = [200, 0]
        transitions = [{ to = "Exit", exit_time = 0.9, fade = 0.25 }]

        [[layers.machines.Social.states.Wave.behaviours]]
        name = "Beep"
        fields = { pitch = 1.5, times = 2, word = "嗨", face = "Eyes.png", offset = { x = 0, y = 1 }, notes = [{ name = "12" }], flags = "0100000000000000" }

        [layers.machines.Social.states.Idle]
        speed = 2
        position = [200, 60]
        transitions = [{ to = "/Idle", exit_time = 1 }]

        [[layers]]
        name = "Arm"
        weight = 0
        mask = { Robot = 1, Body = 0, Arm = 1, Hand = 0 }
        start = "Raise"
        states.Raise = { play = "Wave", position = [200, 0] }

        [[layers]]
        name = "Face"
        sync = "Base Layer"
        states.Idle.play = "Blink"
    "#;
    assert_logic(&Project::new(), ROBOT, wanted);
}

#[test]
fn unity_4s_layout_keeps_every_transition() {
    let wanted = r#"
        format = 1
        parameters.Go = false

        [[layers]]
        name = "Base Layer"
        start = "Idle"
        any_state = [{ to = "Idle", when = "not Go", fade_normalized = 0.25 }]
        states.Wave = { play = "Wave", speed = 0.5, position = [1, 2], transitions = [{ to = "Idle", exit_time = 0.75, fade_normalized = 0.25 }] }
        states.Idle = { play = "Idle", speed = 0.5, position = [1, 2], transitions = [{ to = "Wave", when = "Go", fade_normalized = 0.25, interrupted_by = "source" }] }

        [[layers]]
        name = "Twin"
        weight = 0
        sync = "Base Layer"
        states.Wave.play = "Run"
    "#;
    let project = Project::new();
    assert_logic(&project, "Robot/Old.controller", wanted);
    assert_says(&project.load("Robot/Old.controller").warnings, &["parameter `Aim` is no float"]);
}

#[test]
fn a_state_leads_past_its_namesake_to_the_top_of_the_layer() {
    let robot = Project::new().load(ROBOT).controller;
    let (mut animator, mut step) = (robot.spawn(), Step::new());
    animator.play(robot.state("Social/Idle").unwrap()).unwrap();
    (0..8).for_each(|_| animator.advance(0.1, &mut step).unwrap());
    assert_eq!(animator.layers().next().unwrap().current().path(), "Idle");
}

#[test]
fn overrides_replace_clips_and_may_lie_on_each_other() {
    let project = Project::new();
    let plays = |path| {
        let desc = project.desc(path);
        let children = desc.trees["Move"].children.iter().map(|child| child.play.clone().unwrap());
        children.chain(desc.layers[0].states["Idle"].play.clone()).collect::<Vec<_>>()
    };
    assert_eq!(plays("Robot/Fast.overrideController"), ["Run", "Run", "Idle"]);

    let (fast, idle, wave) = (link("a7", 22100000), link("a1", 7400000), link("a4", 7400000));
    let fields = format!(
        "m_Controller: {fast}, m_Clips: [{{m_OriginalClip: {idle}, m_OverrideClip: {wave}}}]"
    );
    project.add("Top.overrideController", "b0", yaml(&[(221, 22100000, &fields)]), "");
    assert_eq!(plays("Top.overrideController"), ["Run", "Run", "Wave"]);

    project.edit(
        "Robot/Fast.overrideController",
        &format!("9100000, guid: {}", "a0".repeat(16)),
        &format!("22100000, guid: {}", "b0".repeat(16)),
    );
    assert_says(&project.try_load("Top.overrideController").unwrap_err(), &["circle"]);
}

#[test]
fn every_kind_of_tree_is_read() {
    let project = Project::new();
    project.edit(
        ROBOT,
        "m_BlendType: 0",
        "m_BlendParameterY: Glow\n  m_NormalizedBlendValues: 1\n  m_BlendType: 0",
    );
    let child = "m_Position: {x: -1, y: 2}\n    m_DirectBlendParameter: Glow\n    m_CycleOffset: 0.5\n    m_TimeScale: -2";
    project.edit(ROBOT, "m_TimeScale: 1", child);
    let kinds = [
        TreeKind::SimpleDirectional,
        TreeKind::FreeformDirectional,
        TreeKind::FreeformCartesian,
        TreeKind::Direct,
    ];
    for (before, kind) in kinds.into_iter().enumerate() {
        project.edit(
            ROBOT,
            &format!("m_BlendType: {before}"),
            &format!("m_BlendType: {}", before + 1),
        );
        let tree = &project.desc(ROBOT).trees["Move"];
        let first = &tree.children[0];
        assert_eq!((tree.blend, first.speed, first.cycle_offset), (kind, Some(-2.0), 0.5));
        if kind == TreeKind::Direct {
            assert_eq!((tree.normalize, first.by.as_deref()), (true, Some("Glow")));
        } else {
            assert_eq!(tree.by, Some(OneOrTwo::Two(["Move Speed".into(), "Glow".into()])));
            assert_eq!(first.at, Some(OneOrTwo::Two([-1.0, 2.0])));
        }
    }
}

#[test]
fn a_states_parameters_and_write_defaults_are_kept() {
    let project = Project::new();
    let active = ["Speed", "Time", "CycleOffset"]
        .map(|key| format!("m_{key}ParameterActive: 1\n  m_{key}Parameter: Glow\n  "));
    project.edit(
        ROBOT,
        "m_WriteDefaultValues: 1",
        &(active.concat() + "m_CycleOffset: 0.3\n  m_WriteDefaultValues: 0"),
    );
    let desc = project.desc(ROBOT);
    let idle = &desc.layers[0].states["Idle"];
    assert_eq!(
        [&idle.speed_by, &idle.time_by, &idle.cycle_offset_by].map(Option::as_deref),
        [Some("Glow"); 3]
    );
    assert_eq!(
        (idle.cycle_offset, idle.write_defaults, desc.write_defaults),
        (0.0, Some(false), None)
    );

    project.add("Held.controller", "b0", one_state("m_WriteDefaultValues: 0"), "");
    let desc = project.desc("Held.controller");
    assert_eq!((desc.write_defaults, desc.layers[0].states[0].write_defaults), (Some(false), None));
}

#[test]
fn what_unity_tolerates_still_runs() {
    let project = Project::new();
    project.edit(ROBOT, "m_ConditionEvent: Greet", "m_ConditionEvent: Gone");
    project.edit(ROBOT, "m_ConditionMode: 2", "m_ConditionMode: 3");
    project.edit(ROBOT, "m_BlendParameter: Move Speed", "m_BlendParameter: Mood");
    project.edit(ROBOT, "m_Name: Move\n", "m_Name: Idle\n");
    project.edit(ROBOT, "m_Name: Wave", "m_Name: Exit");
    project.edit(ROBOT, "m_Name: Face", "m_Name: Arm");
    project.edit(ROBOT, "  m_DstState: {fileID: 23}", "  m_Mute: 1\n  m_DstState: {fileID: 23}");
    project.edit(ROBOT, "m_DstState: {fileID: 21}", "m_DstState: {fileID: 29}");
    project.edit(
        ROBOT,
        &format!("{{fileID: 7400000, guid: {}, type: 2}}", "a3".repeat(16)),
        "{fileID: 50}",
    );
    let loaded = project.load(ROBOT);
    let desc = loaded.controller.desc();
    let (base, social) = (&desc.layers[0], &desc.layers[0].machines["Social"]);
    let whens = [&base.any_state[0].when, &social.entry[0].when, &social.exit[0].when];
    assert_eq!(
        whens.map(|when| when.as_deref().unwrap()),
        ["false and Armed", "false and Mood != 1", "Armed"]
    );
    assert_eq!(
        [&social.exit[0].to, social.start.as_ref().unwrap(), &desc.layers[2].name],
        ["Idle 1", "Exit State", "Arm 1"]
    );
    for words in [
        "tests `Gone`",
        "`Mood (float)` is added",
        "is called `Idle 1`",
        "leads to no state",
        "holds itself",
    ] {
        assert_says(&loaded.warnings, &[words]);
    }
}

#[test]
fn a_machine_with_no_states_passes_on_to_the_default_state() {
    let project = Project::new();
    project.edit(ROBOT, "m_Name: Social\n  m_ChildStates:", "m_Name: Social\n  m_Unknown:");
    assert_eq!(project.desc(ROBOT).layers[0].machines["Social"].start.as_deref(), Some("Idle"));
}
