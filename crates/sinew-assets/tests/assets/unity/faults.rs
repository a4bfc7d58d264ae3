use sinew_animator::Severity;
use sinew_assets::MemoryResolver;
use sinew_assets::controller::Loader;

use super::{Project, ROBOT, assert_says, files};

#[test]
fn a_missing_clip_mask_sprite_or_script_is_a_warning_and_the_rest_runs() {
    let project = Project::new();
    for asset in ["Clips/Run.anim", "Robot/Arm.mask", "Robot/Beep.cs", "Sprites/Eyes.png"] {
        project.remove(asset);
    }
    std::fs::remove_file(project.0.join("Clips/Wave.anim")).unwrap();
    let robot = project.load(ROBOT);
    assert_says(
        &robot.warnings,
        &["Robot.controller:", "a clip of `Move` is missing", &"a3".repeat(16)],
    );
    assert_says(&robot.warnings, &["the mask of layer `Arm` is missing"]);
    assert_says(&robot.warnings, &["a script of `Social/Wave` is missing", "`Script a9a9a9a9`"]);
    assert_says(&robot.warnings, &["a sprite of clip `Blink` is missing"]);
    assert_says(&robot.warnings, &["Wave.anim", "a clip of `Social/Wave` is left out"]);
    assert_eq!(robot.controller.desc().clips.keys().collect::<Vec<_>>(), ["Idle", "Walk", "Blink"]);

    project.remove(ROBOT);
    let fast = project.load("Robot/Fast.overrideController");
    assert_says(&fast.warnings, &["the controller that it overrides is missing"]);
}

#[test]
fn a_binary_asset_is_told_how_to_become_text() {
    let project = Project::new();
    let binary = b"\0\0\x24\x79\0\0\x2c\x94\0\0\0\x09\0\0\x24\x90\0\0\0\x004.0.0f7\0\xfe\xff";
    project.write("Clips/Run.anim", binary);
    assert_says(&project.load(ROBOT).warnings, &["Run.anim", "binary", "Force Text"]);
    project.write(ROBOT, binary);
    assert_says(
        &project.try_load(ROBOT).unwrap_err(),
        &["Robot.controller", "Asset Serialization to Force Text"],
    );
}

#[test]
fn faults_in_the_text_are_named_with_their_line() {
    for (from, to, words) in [
        (
            "  m_Tag: Moving",
            "<<<<<<< HEAD\n  m_Tag: Moving\n=======\n>>>>>>> other",
            "merge-conflict marker",
        ),
        ("m_Speed: 2", "m_Speed: fast", "`m_Speed` is `fast`, but must be a finite number"),
        ("m_Threshold: 4", "m_Threshold: NaN", "`m_Threshold` is `NaN`"),
        ("  m_Tag: Moving", "   m_Tag: Moving", "indentation"),
        ("  m_Tag: Moving", " m_Tag: Moving", "indentation"),
        ("  m_Tag: Moving", "  m_Tag", "`key: value` is expected"),
        ("--- !u!206 &50", "--- !u!206", "an object must start"),
        ("pitch: 1.5", &format!("pitch: {}", "[".repeat(100)), "more than 64 deep"),
    ] {
        let project = Project::new();
        let line = project.edit(ROBOT, from, to);
        assert_says(
            &project.try_load(ROBOT).unwrap_err(),
            &[&format!("Robot.controller:{line}:"), words],
        );
    }
}

#[test]
fn a_likely_mistake_is_placed_in_unitys_own_file() {
    let project = Project::new();
    let line = project.edit(
        ROBOT,
        "AnimatorStateTransition:\n  m_Conditions: []\n  m_IsExit",
        "AnimatorStateTransition:\n  m_HasExitTime: 0\n  m_IsExit",
    );
    let warnings = project.load(ROBOT).warnings;
    let found = warnings.iter().find(|problem| problem.code == "empty-transition").unwrap();
    assert!(found.file.ends_with("Robot.controller") && found.severity == Severity::Warning);
    assert_eq!(found.line, Some(line));
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let project = Project::new();
    project.edit(ROBOT, ", type: 2}", ",\n      type: 2}");
    let clean = project.desc(ROBOT);
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', " \r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.trim_end().replace('\n', "\n\n").into(),
    ];
    for save in savers {
        for (path, bytes) in files() {
            str::from_utf8(&bytes).into_iter().for_each(|text| project.write(&path, save(text)));
        }
        assert_eq!(project.desc(ROBOT), clean);
    }
}

#[test]
fn no_cut_or_changed_file_panics() {
    let flat = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    let all = files()
        .into_iter()
        .fold(MemoryResolver::new(), |all, (path, bytes)| all.with(&flat(&path), bytes));
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(8), 0);
    let names = [".anim", ".controller", ".prefab"];
    for (path, whole) in
        files().into_iter().filter(|(path, _)| names.iter().any(|end| path.ends_with(end)))
    {
        for round in 0..12 {
            let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
            match round % 2 {
                0 => bytes.truncate(at),
                _ => bytes[at] = random.choice(*b"-09 \n:{['\"\xff").unwrap(),
            }
            loaded += usize::from(Loader::new().read(&bytes, &flat(&path), &all).is_ok());
        }
    }
    assert!((10..90).contains(&loaded), "{loaded} of 96 loaded");
}
