use sinew_assets::{Place, WarningKind};

use crate::support::*;

#[test]
fn channels_apply_in_their_order_and_positions_replace_the_offset() {
    let model = read(fixture("arm.bvh")).unwrap().model;
    let clip = &model.clips[0];
    assert_eq!((&*clip.name, clip.duration, clip.frame_rate), ("arm", 1.0, Some(2.0)));
    assert!(model.rig.joints().iter().map(|joint| &joint.name).eq(["Shoulder", "Elbow", ""]));
    assert_near(Posed::of(&model, 0.5).joints[1], [1.5, 10.0, 2.0]);
    assert_near(Posed::of(&model, 1.0).joints[1], [3.0, 14.0, 0.0]);
    assert_near(Posed::of(&model, 1.0).joints[2], [2.0, 14.0, 0.0]);
}

#[test]
fn a_wrong_frame_count_yields_to_the_frames() {
    for count in ["Frames: 1", "Frames: 4000000000000"] {
        let imported = read(edited("arm.bvh", &[("Frames: 3", count)])).unwrap();
        assert_eq!(imported.model.clips[0].duration, 1.0);
        assert_eq!(warning_kinds(&imported), [WarningKind::Repaired]);
        assert_eq!(imported.warnings[0].place, Place::Line(17));
    }
}

#[test]
fn a_cut_last_frame_is_left_out_with_a_warning() {
    let imported = read(edited("arm.bvh", &[(" 90 90 0 4\n", "")])).unwrap();
    assert_eq!(imported.model.clips[0].duration, 0.5);
    assert_eq!(imported.warnings[0].place, Place::Line(21));
}

#[test]
fn other_writers_habits_read_alike() {
    let clean = read(fixture("arm.bvh")).unwrap().model.clips;
    let habits = [
        ("Elbow\n  {", "Elbow {"),
        ("Frames: 3", "frames :3"),
        ("End Site", "End site"),
        ("1.5", "1,5"),
        ("1.5 10 0 ", "15e-1 10 0\n"),
        ("MOTION", "# captured on Tuesday\nMOTION"),
        ("0 4\n", "0 4\n\x1a"),
    ];
    for habit in habits {
        assert_eq!(read(edited("arm.bvh", &[habit])).unwrap().model.clips, clean, "{habit:?}");
    }
}

#[test]
fn faults_are_reported_at_their_line() {
    let cases = [
        ("Yrotation Yposition", "Yrotation Wposition", 9, "`Wposition`"),
        ("OFFSET 0 2 0", "OFFSET 0 nan 0", 8, "`nan`"),
        ("Time: 0.5", "Time: 0", 18, "above 0"),
        ("1.5 10 0", "1.5 10", 20, "9 numbers, but there are 10 channels"),
        ("1.5 10 0", "1.5 10 0 0", 20, "11 numbers"),
        ("}\nMOTION", "MOTION", 15, "`MOTION`"),
    ];
    for (from, to, line, words) in cases {
        let error = read(edited("arm.bvh", &[(from, to)])).unwrap_err();
        assert!(error.place == Place::Line(line) && error.problem.contains(words), "{error}");
    }
}
