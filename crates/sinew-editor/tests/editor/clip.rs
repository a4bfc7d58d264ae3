//! The clip timeline.

use eframe::egui::{Key, Modifiers, Pos2, lerp, pos2, vec2};
use egui_kittest::kittest::Queryable;
use sinew::animator::desc::ClipDesc;
use sinew_editor::Project;
use tempfile::TempDir;

use crate::hands::{caption, click, click_at, drag, fill_in, hold, joint_dots, pick, rect, until};
use crate::support::{Window, open, settle, text, window};

/// `Walk` lasts 1 s, at 30 frames a second.
const HERO: &str = r##"format = 1
model = "mannequin.glb"
root_motion = "Root"

[clips.walk]
from = "#Walk"  # kept
events = [{ name = "step", at = 0.5 }]
curves.effort.keys = [{ at = 0, value = 0 }, { at = 1, value = 1 }]

[[layers]]
name = "Base"
states.Walk.play = "walk"
"##;

fn timeline() -> (Window, TempDir) {
    let (mut window, folder) = open(HERO);
    click(&mut window, "Clip");
    (window, folder)
}

/// As the game would get it.
fn bound(window: &Window, name: &str) -> ClipDesc {
    let project = &window.state().workspace.project;
    assert_eq!(
        project.desc().clips,
        project.character().unwrap().desc().clips,
        "{:?}",
        project.problems()
    );
    project.desc().clips[name].clone()
}

/// That share of the way along a row.
fn along(window: &Window, row: &str, share: f32) -> Pos2 {
    let (ruler, row) = (rect(window, "Clip time").shrink(10.0), rect(window, row));
    pos2(lerp(ruler.x_range(), share), row.center().y)
}

fn slide(window: &mut Window, label: &str, share: f32) {
    let (from, width) = (rect(window, label).center(), rect(window, "Clip time").width() - 20.0);
    drag(window, from, from + vec2(share * width, 0.0));
}

#[test]
fn scrubbing_poses_the_character_and_leaves_the_file_alone() {
    let (mut window, _folder) = timeline();
    let (start, place) = (joint_dots(&window), along(&window, "Clip time", 0.4));
    click_at(&mut window, place);
    assert_eq!(caption(&window), "walk  ·  0.40 s");
    assert!(joint_dots(&window).iter().zip(start).any(|(now, then)| now.distance(then) > 20.0));
    click(&mut window, "Next frame of the clip");
    assert_eq!(caption(&window), "walk  ·  0.43 s");
    click(&mut window, "Play the clip");
    assert_ne!(caption(&window), "walk  ·  0.43 s");
    for plot in ["Plot of effort", "Plot of Travel", "Plot of Rotation, °"] {
        window.get_by_label(plot);
    }
    assert_eq!(text(&window), HERO);
    click(&mut window, "Graph");
    assert!(!caption(&window).contains("walk"));
}

#[test]
fn an_event_is_placed_named_moved_and_deleted() {
    let (mut window, _folder) = timeline();
    let place = along(&window, "Clip time", 0.21);
    click_at(&mut window, place);
    click(&mut window, "Add event");
    fill_in(&mut window, "Name of the event", "脚步 \"left\"");
    slide(&mut window, "event 2", 0.51);
    let event = bound(&window, "walk").events[1].clone();
    assert_eq!((&event.name[..], event.at), ("脚步 \"left\"", 0.7));
    assert!(text(&window).contains("at = 0.7 }"), "{}", text(&window));

    slide(&mut window, "event 2", 0.35);
    assert_eq!(bound(&window, "walk").events[1].at, 1.0);
    click(&mut window, "Delete the event");
    assert_eq!(text(&window), HERO);
}

#[test]
fn escape_abandons_a_drag() {
    let (mut window, _folder) = timeline();
    for label in ["event 1", "Range start"] {
        let from = rect(&window, label).center();
        hold(&mut window, from, from + vec2(100.0, 0.0));
        window.key_press(Key::Escape);
        window.drop_at(from + vec2(100.0, 0.0));
        settle(&mut window);
        assert_eq!(text(&window), HERO);
    }
}

#[test]
fn a_window_is_stretched_and_moved() {
    let (mut window, _folder) = timeline();
    click(&mut window, "Add window");
    slide(&mut window, "window 1 end", 0.2);
    slide(&mut window, "window 1", 0.3);
    slide(&mut window, "window 1 start", -0.1);
    let placed = bound(&window, "walk").windows[0].clone();
    assert_eq!([placed.from, placed.to], [0.2, 0.7]);
}

#[test]
fn the_range_is_set_on_the_uncut_clip_and_events_keep_their_poses() {
    let (mut window, _folder) = timeline();
    click(&mut window, "Loop in the timeline");
    slide(&mut window, "Range start", 0.4);
    let from = rect(&window, "Range start").center();
    let to = from - vec2(0.2 * (rect(&window, "Clip time").width() - 20.0), 0.0);
    hold(&mut window, from, to);
    until(&mut window, |window| caption(window) == "walk, uncut  ·  0.20 s");
    window.drop_at(to);
    settle(&mut window);
    slide(&mut window, "Range end", -0.1);

    let walk = bound(&window, "walk");
    assert_eq!((walk.frames, walk.events[0].at, walk.looping), (Some([6.0, 27.0]), 0.3, true));
    assert!(text(&window).contains("from = \"#Walk\"  # kept\n"));
}

#[test]
fn any_of_the_models_clips_can_be_seen_and_is_described_once_it_is_edited() {
    let (mut window, _folder) = timeline();
    pick(&mut window, "Clip to show", "wave");
    until(&mut window, |window| caption(window).starts_with("Wave"));
    assert_eq!(text(&window), HERO);
    click(&mut window, "Add marker");
    let wave = bound(&window, "Wave");
    assert_eq!((wave.from.as_deref(), wave.markers.len()), (Some("#Wave"), 1));
}

#[test]
fn a_clip_is_previewed_on_another_character() {
    let (mut window, folder) = timeline();
    let own = joint_dots(&window);
    click(&mut window, "Preview on");
    click(&mut window, "Another model…");
    fill_in(&mut window, "Path", folder.path().join("brute.glb").to_str().unwrap());
    until(&mut window, |window| caption(window).starts_with("walk on brute.glb"));
    let (start, place) = (joint_dots(&window), along(&window, "Clip time", 0.5));
    assert_ne!(start, own);
    click_at(&mut window, place);
    assert!(joint_dots(&window).iter().zip(start).any(|(now, then)| now.distance(then) > 20.0));

    click(&mut window, "Preview on");
    click(&mut window, "Another model…");
    fill_in(&mut window, "Path", folder.path().join("absent.glb").to_str().unwrap());
    until(&mut window, |window| window.query_by_label_contains("It cannot be previewed").is_some());
    assert_eq!(text(&window), HERO);
}

#[test]
fn the_transports_keys_step_through_a_sprite_clips_own_frames() {
    let sprout = concat!(env!("CARGO_MANIFEST_DIR"), "/../sinew/examples/sprout/sprout.toml");
    let mut window = window(Project::open(sprout));
    click(&mut window, "Clip");
    for (key, frame) in
        [(Key::Period, "sprout_1"), (Key::Period, "sprout_2"), (Key::Comma, "sprout_1")]
    {
        window.key_press(key);
        settle(&mut window);
        assert!(caption(&window).ends_with(frame), "{}", caption(&window));
    }
    assert!(window.state().workspace.run.as_ref().unwrap().is_playing());
}

#[test]
fn a_clip_is_undone_a_gesture_at_a_time() {
    let (mut window, _folder) = timeline();
    slide(&mut window, "event 1", 0.2);
    let moved = text(&window);
    slide(&mut window, "Range start", 0.3);
    window.get_by_label("event 1").click();
    window.key_press(Key::Delete);
    settle(&mut window);
    assert_eq!(bound(&window, "walk").events, []);
    for _ in 0..2 {
        window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
        settle(&mut window);
    }
    assert!(moved != HERO && text(&window) == moved);
}
