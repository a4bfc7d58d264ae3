//! Mirrored clips, tree children and states.

use sinew::animator::{Binder, Snapshot};
use sinew::{Vec3, builtin};

use crate::stage::{MANNEQUIN, Walker, near, playing, post, refusal, travel, try_bind};

const TOP: &str = "root_motion = 'Root'
parameters = { flip = false, u = 0.0 }
clips.side = { from = '#StrafeLeft', loop = true, events = [{ name = 'step', at = 0.1 }] }
trees.flipped = { blend = '1d', by = 'u', children = [{ play = 'side', at = 0, mirror = true }] }
";

fn text(state: &str) -> String {
    format!("{TOP}[[layers]]\nname = 'Base'\nstates.S = {{ {state} }}\nstates.Idle.play = 'Idle'\n")
}

fn walker(state: &str) -> Walker {
    Walker::new(&MANNEQUIN, &text(state))
}

/// The hands and feet within the character: left, then right.
fn extremities(walker: &mut Walker) -> [[Vec3; 2]; 2] {
    ["Left", "Right"].map(|side| {
        ["Hand", "Foot"].map(|end| walker.joint(&format!("{side}{end}")) - walker.place.translation)
    })
}

#[track_caller]
fn assert_mirror_images(a: &mut Walker, b: &mut Walker) {
    let ([left, right], other) = (extremities(a), extremities(b));
    for (own, image) in [right, left].as_flattened().iter().zip(other.as_flattened()) {
        near(*own, *image * Vec3::new(-1.0, 1.0, 1.0), 1e-3);
    }
}

#[test]
fn a_mirrored_clip_or_child_swaps_sides_in_phase() {
    let clip = playing("root_motion = 'Root'", "from = '#StrafeLeft', mirror = true");
    for mut mirrored in [Walker::new(&MANNEQUIN, &clip), walker("play = 'flipped'")] {
        assert_mirror_images(mirrored.ticks(1, 0.2), walker("play = 'side'").ticks(1, 0.2));
        near(mirrored.stride(), [-0.28, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_mirrored_state_is_half_a_cycle_on_in_pose_and_events() {
    let mut mirrored = walker("play = 'side', mirror = true");
    assert_mirror_images(mirrored.ticks(1, 0.2), walker("play = 'side'").ticks(1, 0.7));
    assert!(mirrored.step.events().is_empty());
    assert!(mirrored.ticks(1, 0.35).step.events().is_empty());
    assert_eq!(mirrored.ticks(1, 0.1).step.events().len(), 1);
}

#[test]
fn a_mirrored_states_travel_is_shifted_and_turns_the_other_way() {
    let mut model = MANNEQUIN.clone();
    let mut late = travel("Late", [1.0, 0.0, 2.0], 40.0);
    late.joints = late
        .joints
        .into_values()
        .map(|tracks| (model.rig.joint("Root").unwrap(), tracks))
        .collect();
    late.joints.values_mut().for_each(|tracks| {
        tracks.translation.as_mut().unwrap().times[0] = 0.5;
        tracks.rotation.as_mut().unwrap().times[0] = 0.5;
    });
    model.clips.push(late);
    let text =
        playing("root_motion = 'Root'", "from = '#Late', loop = true") + "states.S.mirror = true";
    let mut walker = Walker::new(&model, &text);
    near(walker.ticks(5, 0.1).place.translation, [-1.0, 0.0, 2.0], 1e-3);
    assert!((walker.heading() + 40.0).abs() < 1e-2);
}

#[test]
fn two_mirrors_cancel_but_keep_the_shift() {
    let mut twice = walker("play = 'flipped', mirror = true");
    let expected = extremities(walker("play = 'side'").ticks(1, 0.7));
    near(extremities(twice.ticks(1, 0.2))[0][1], expected[0][1], 1e-4);
}

#[test]
fn a_parameter_mirrors_a_playing_state_with_no_jump_in_travel() {
    let mut walker = walker("play = 'side', mirror_by = 'flip'");
    near(walker.ticks(1, 0.1).stride(), [0.14, 0.0, 0.0], 1e-4);
    near(walker.set("flip", 1.0).ticks(1, 0.1).stride(), [-0.14, 0.0, 0.0], 1e-4);
    assert_mirror_images(&mut walker, self::walker("play = 'side'").ticks(1, 0.7));
}

#[test]
fn a_synced_layer_is_mirrored_with_its_source() {
    let synced = "[[layers]]\nname = 'Hurt'\nsync = 'Base'\nstates.S.play = 'Attack'";
    let [mut plain, mut mirrored] = ["false", "true"].map(|mirror| {
        Walker::new(&MANNEQUIN, &(text(&format!("play = 'Jump', mirror = {mirror}")) + synced))
    });
    assert_mirror_images(mirrored.ticks(1, 0.5), plain.ticks(1, 0.5));
}

#[test]
fn only_clips_that_can_be_mirrored_get_twins() {
    let count = |state| try_bind(&MANNEQUIN, &text(state)).unwrap().library().clips().len();
    // `side` with its twin, and `Idle`; then `Wave`; then its twin.
    assert_eq!(
        ["play = 'side'", "play = 'Wave'", "play = 'Wave', mirror_by = 'flip'"].map(count),
        [3, 4, 5]
    );
}

#[test]
fn a_snapshot_keeps_a_mirrored_pose_that_an_interruption_froze() {
    let mut original = walker("play = 'side', mirror_by = 'flip'");
    original.set("flip", 1.0).ticks(2, 0.1).switch("Idle", |switch| switch.fade(1.0)).ticks(2, 0.1);
    original
        .set("flip", 0.0)
        .switch("S", |switch| switch.fade(1.0).at(0.0))
        .set("flip", 1.0)
        .ticks(1, 0.1);
    let mut restored = Walker::of(original.animator.controller());
    restored
        .animator
        .restore(&Snapshot::from_json(&original.animator.snapshot().to_json()).unwrap())
        .unwrap();
    restored.place = original.place;
    assert_eq!(restored.joints(), original.joints());
    assert_eq!(restored.ticks(1, 0.1).joints(), original.ticks(1, 0.1).joints());
}

#[test]
fn a_mirrored_child_keeps_in_step_by_the_other_foots_marker() {
    let marked = "markers = [{ name = 'left', at = 0 }, { name = 'right', at = 0.5 }]";
    let text = format!(
        "parameters.u = 1.0\nclips.walk = {{ from = '#Walk', loop = true, {marked} }}
trees.t = {{ blend = '1d', by = 'u', children = [{{ play = 'walk', at = 0 }}, {{ play = 'walk', at = 1, mirror = true }}] }}
[[layers]]\nname = 'Base'\nstates.S.play = 't'"
    );
    let mut walker = Walker::new(&MANNEQUIN, &text);
    let time = walker.ticks(1, 0.2).animator.layers().next().unwrap().clips().next().unwrap().time;
    assert!((time - 0.7).abs() < 1e-4, "{time}");
}

#[test]
fn a_replacement_for_a_mirrored_clip_needs_a_twin() {
    let controller = try_bind(&MANNEQUIN, &text("play = 'flipped'")).unwrap();
    let plain = controller.with_clips([("side", controller.clip("Idle").unwrap())]);
    assert!(plain.unwrap_err().to_string().contains("no mirror image"));
    let mut desc = controller.desc().clips["side"].clone();
    desc.from = Some("#RunLeft".into());
    let run = Binder::new(&MANNEQUIN).animation(&controller, "run", &desc).unwrap();
    let mut walker = Walker::of(&controller.with_clips([("side", run)]).unwrap());
    near(walker.ticks(1, 0.1).stride(), [-0.4, 0.0, 0.0], 1e-3);
}

#[test]
fn mirroring_needs_a_humanoid_and_a_bool() {
    let text_for_post = playing("", "from = '#Go'") + "states.S.mirror = true";
    let error = refusal(&post([travel("Go", [0.0; 3], 0.0)]), &text_for_post);
    assert!(error.starts_with("layers[0].states.S.mirror: this needs a humanoid"), "{error}");
    assert!(
        refusal(&MANNEQUIN, &text("play = 'side', mirror_by = 'u'")).contains("a bool is needed")
    );
}

#[test]
fn a_two_layer_character_that_mirrors_is_under_512_bytes() {
    let text = std::str::from_utf8(builtin::FILES[1].1).unwrap();
    let text = text.replace("[parameters]", "[parameters]\nflip = false");
    let text = text.replace("play = \"locomotion\"", "play = \"locomotion\"\nmirror_by = \"flip\"");
    let size = builtin::with_controller(&text).unwrap().spawn().size_in_bytes();
    assert!(size < 512, "{size}");
}
