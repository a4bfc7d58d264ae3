//! How root motion adds up over time, fades, trees and layers.

use sinew::{Transform, Vec3};

use crate::stage::{Walker, near, playing, post, travel, yaw};

const ROOT: &str = "root_motion = 'Root'";

fn veering() -> Walker {
    Walker::new(
        &post([travel("Veer", [2.0, 0.0, 1.0], 90.0)]),
        &playing(ROOT, "from = '#Veer', loop = true"),
    )
}

/// States `A` and `B` under `layers`, over clips that go ahead at 1 and 2 m/s, sideways, round and up.
fn stage(layers: &str) -> Walker {
    let model = post([
        travel("Slow", [0.0, 0.0, 1.0], 0.0),
        travel("Fast", [0.0, 0.0, 2.0], 0.0),
        travel("Side", [1.0, 0.0, 0.0], 0.0),
        travel("Climb", [0.0, 1.0, 0.0], 0.0),
        travel("Turn", [0.0; 3], 90.0),
    ]);
    let clips = ["Slow", "Fast", "Side", "Climb"]
        .map(|name| format!("clips.{name} = {{ from = '#{name}', loop = true }}"));
    Walker::new(&model, &format!("{ROOT}\nparameters.u = 1.0\n{}\n{layers}", clips.join("\n")))
}

fn states(a: &str, b: &str) -> String {
    format!("[[layers]]\nname = 'Base'\nstates.A.play = '{a}'\nstates.B.play = '{b}'\n")
}

#[test]
fn a_turn_is_whole_when_its_last_tick_is_partial() {
    let mut walker = stage(&states("Turn", "Slow"));
    assert!((walker.ticks(15, 0.07).heading() - 90.0).abs() < 1e-3);
    assert_eq!(walker.ticks(1, 0.07).step.root_motion().yaw, 0.0);
}

#[test]
fn a_tick_across_a_loops_end_goes_forwards() {
    near(
        stage(&states("Fast", "Slow")).ticks(1, 0.9).ticks(1, 0.2).stride(),
        [0.0, 0.0, 0.4],
        1e-5,
    );
}

#[test]
fn a_hundred_loops_go_as_far_at_any_rate() {
    for rate in [10, 60, 240] {
        let mut walker = stage(&states("Fast", "Slow"));
        near(walker.ticks(100 * rate, 1.0 / rate as f32).place.translation, [0.0, 0.0, 200.0], 0.2);
    }
    near(stage(&states("Fast", "Slow")).ticks(1, 100.0).stride(), [0.0, 0.0, 200.0], 1e-3);
}

#[test]
fn loops_that_turn_carry_on_from_each_other() {
    let mut walker = veering();
    near(walker.ticks(8, 0.1).place.translation, [1.6, 0.0, 0.8], 1e-4);
    near(walker.ticks(4, 0.1).place.translation, [2.2, 0.0, 0.6], 1e-4);
    assert!((walker.heading() - 108.0).abs() < 1e-2);
    near(veering().ticks(1, 1.2).place.translation, [2.2, 0.0, 0.6], 1e-4);
    near(walker.ticks(1, -1.2).place.translation, Vec3::ZERO, 1e-4);
}

#[test]
fn motion_follows_the_characters_own_turn_and_scale() {
    let mut walker = veering();
    walker.place = Transform { scale: Vec3::splat(2.0), ..Transform::new(Vec3::ZERO, yaw(90.0)) };
    near(walker.ticks(8, 0.1).place.translation, [1.6, 0.0, -3.2], 1e-4);
}

#[test]
fn without_root_motion_the_clip_plays_as_authored() {
    let model = post([travel("Veer", [2.0, 0.0, 1.0], 90.0)]);
    let mut walker = Walker::new(&model, &playing("", "from = '#Veer', loop = true"));
    near(walker.ticks(12, 0.1).joint("Root"), [0.4, 0.0, 0.2], 1e-3);
    assert_eq!(walker.place, Transform::IDENTITY);
}

#[test]
fn a_fade_after_a_turn_keeps_going_the_way_it_faces() {
    let mut turned = travel("Turned", [0.0; 3], 0.0);
    turned.duration = 2.0;
    let root = turned.joint_mut(0);
    root.rotation.as_mut().unwrap().values[1] = yaw(90.0);
    root.translation = Some(sinew::pose::Track::linear([(1.0, Vec3::ZERO), (2.0, Vec3::X)]));
    let model = post([turned, travel("Ahead", [0.0, 0.0, 1.0], 0.0)]);
    let text =
        format!("{ROOT}\nclips.b = {{ from = '#Ahead', loop = true }}\n{}", states("Turned", "b"));
    let mut walker = Walker::new(&model, &text);
    walker.ticks(12, 0.1).switch("B", |switch| switch.fade(0.2));
    for _ in 0..6 {
        let before = walker.place.translation;
        near(walker.ticks(1, 0.05).place.translation - before, [0.05, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn entering_midway_gives_one_ticks_travel() {
    let mut walker = stage(&states("Slow", "Fast"));
    walker.switch("B", |switch| switch.at_normalized(0.5));
    near(walker.ticks(1, 0.1).stride(), [0.0, 0.0, 0.2], 1e-5);
}

#[test]
fn playing_there_and_back_ends_where_it_began() {
    let mut walker =
        stage("[[layers]]\nname = 'Base'\nstates.A = { play = 'Fast', speed_by = 'u' }");
    near(walker.ticks(10, 0.1).place.translation, [0.0, 0.0, 2.0], 1e-4);
    near(walker.set("u", -1.0).ticks(10, 0.1).place.translation, Vec3::ZERO, 1e-4);
}

#[test]
fn a_loop_entered_at_its_start_gives_the_end_of_the_loop_before() {
    let mut late = travel("Late", [0.0, 0.0, 3.0], 0.0);
    late.joint_mut(0).translation.as_mut().unwrap().times[0] = 0.9;
    let text =
        format!("{ROOT}\nclips.b = {{ from = '#Late', loop = true }}\n{}", states("Late", "b"));
    let mut walker = Walker::new(&post([late]), &text);
    near(walker.switch("B", |switch| switch).ticks(1, 0.1).stride(), [0.0, 0.0, 3.0], 1e-4);
}

#[test]
fn a_fade_blends_by_the_weights_at_the_end_of_the_tick() {
    let mut walker = stage(&states("Slow", "Side"));
    walker.switch("B", |switch| switch.fade(0.4));
    near(walker.ticks(1, 0.1).stride(), [0.025, 0.0, 0.075], 1e-5);
    near(walker.ticks(1, 0.1).stride(), [0.05, 0.0, 0.05], 1e-5);
}

#[test]
fn an_upper_layer_moves_the_character_if_its_mask_has_the_root() {
    for (base, mask, expected) in [
        ("", "", [0.05, 0.0, 0.0]),
        ("play = 'Slow'", "mask = ['Root']", [0.05, 0.0, 0.05]),
        ("play = 'Slow'", "mask = ['Hips']", [0.0, 0.0, 0.1]),
    ] {
        let upper =
            format!("[[layers]]\nname = 'Top'\nweight = 0.5\n{mask}\nstates.B.play = 'Side'");
        let mut walker =
            stage(&format!("[[layers]]\nname = 'Base'\nstates.A = {{ {base} }}\n{upper}"));
        near(walker.ticks(1, 0.1).stride(), expected, 1e-5);
    }
}

#[test]
fn gravity_gives_way_to_a_clip_that_sets_the_height() {
    let mut walker = stage(&states("Slow", "Climb"));
    assert_eq!(walker.ticks(1, 0.1).step.gravity_weight(), 1.0);
    walker.switch("B", |switch| switch.fade(0.4));
    assert!((walker.ticks(1, 0.1).step.gravity_weight() - 0.75).abs() < 1e-5);
    assert_eq!(walker.ticks(4, 0.1).step.gravity_weight(), 0.0);
}
