//! Sprite clips, in states, trees and layers.

use sinew_animator::{Binder, Controller, Diagnostics, Step};
use sinew_pose::{PixelRect, RawClip, SpriteFrame, SpriteSheet, SpriteTrack};

use crate::fixture::*;

/// Adds clips of four frames at 10 a second, named like `run_2`. `hat` has a target of its own.
fn try_flat(top: &str, layers: &str) -> Result<Controller, Diagnostics> {
    let mut model = model();
    for (name, target) in [("run", "Body"), ("up", "Body"), ("hit", "Body"), ("hat", "Head")] {
        let frame = |index| SpriteFrame::new(format!("{name}_{index}"), PixelRect::default());
        let sheet = SpriteSheet::new(name, [1, 1], None, (0..4).map(frame).collect()).unwrap();
        let keys = (0..4).map(|index| (index as f32 / 10.0, sheet.sprite(index).unwrap()));
        let mut clip = RawClip::new(name, 0.4);
        clip.sprites.insert(target.into(), SpriteTrack::new(keys.collect()).unwrap());
        model.clips.push(clip);
    }
    Binder::new(&model).bind(&desc(&one_layer(top, layers)))
}

fn flat(top: &str, layers: &str) -> Actor {
    Actor::of(&try_flat(top, layers).unwrap())
}

fn shown(actor: &Actor) -> String {
    let mut names: Vec<&str> = actor.step.sprites().map(|(_, sprite)| sprite.name()).collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn every_frame_of_a_loop_lasts_the_same_number_of_ticks() {
    for rate in [30, 50, 60, 100, 120] {
        let mut actor = flat("clips.go = { from = '#run', loop = true }", "states.A.play = 'go'");
        for tick in 1..60 * rate {
            let sprite = actor.tick(1.0 / rate as f32).step.sprite("Body").unwrap();
            assert_eq!(sprite.index(), tick * 10 / rate % 4, "tick {tick} at {rate}");
        }
    }
}

#[test]
fn a_cut_keeps_whole_frames_and_holds_its_last() {
    for cut in ["frames = [1, 2]", "range = [0.1, 0.3]"] {
        let mut actor =
            flat(&format!("clips.go = {{ from = '#run', {cut} }}"), "states.A.play = 'go'");
        near(actor.controller.clip("go").unwrap().duration(), 0.2);
        assert_eq!([0.0, 0.1, 5.0].map(|dt| shown(actor.tick(dt))), ["run_1", "run_2", "run_2"]);
    }
    let errors = try_flat("clips.go = { from = '#run', frames = [1, 4] }", "states.A.play = 'go'");
    assert!(errors.unwrap_err().to_string().contains("from 0 to 3"));
}

#[test]
fn a_tree_shows_its_heaviest_clip_and_keeps_the_phase() {
    let children = "[{ play = 'run', at = 0 }, { play = 'up', at = 1 }]";
    let tree = format!("trees.walk = {{ blend = '1d', by = 'u', children = {children} }}");
    let mut actor = flat(&tree, "states.A.play = 'walk'");
    let frames = [0.4, 0.5, 0.6].map(|u| shown(actor.set("u", u).tick(0.1)));
    assert_eq!(frames, ["run_1", "run_2", "up_3"]);
}

#[test]
fn a_fade_changes_sprite_half_way_and_an_override_at_once() {
    let mut actor = flat("", "start = 'A'\nstates.A.play = 'run'\nstates.B.play = 'up'");
    assert_eq!(shown(actor.switch("B", |to| to.fade(0.3)).tick(0.1)), "run_1");
    assert_eq!(shown(actor.tick(0.1)), "up_1");
    let swapped = actor.controller.with_clips([("up", actor.controller.clip("run").unwrap())]);
    actor.animator.set_controller(&swapped.unwrap());
    assert_eq!(shown(actor.tick(0.0)), "run_1");
}

#[test]
fn each_target_goes_to_the_topmost_layer_that_has_it_without_allocating() {
    let layers = "states.A.play = 'run'
        [[layers]]\nname = 'Hurt'\nweight = 0.1\nstates.B.play = 'hit'
        [[layers]]\nname = 'Hat'\nstates.C.play = 'hat'";
    let mut actor = flat("", layers);
    assert_eq!(shown(actor.tick(0.1)), "hat_1 hit_1");
    assert_eq!(shown(actor.weigh("Hurt", 0.0).tick(0.1)), "hat_2 run_2");
    assert_eq!(shown(actor.weigh("Hat", 0.0).tick(0.1)), "run_3");
    assert_eq!(allocation_counter::measure(|| _ = actor.ticks(10, 0.1)).count_total, 0);
}

#[test]
fn a_step_can_be_given_sprites_without_an_update_and_forgets_them_for_the_next_character() {
    let mut step = Step::new();
    flat("", "states.A.play = 'run'").animator.write_sprites(&mut step);
    assert_eq!(step.sprite("Body").unwrap().name(), "run_0");
    actor("", "states.A.play = 'p'").animator.advance(0.1, &mut step).unwrap();
    assert_eq!(step.sprites().count(), 0);
}

#[test]
fn only_a_tree_that_blends_needs_a_center() {
    for (last, is_warned) in [("hit", false), ("p", true)] {
        let tree = format!(
            "trees.t = {{ blend = 'simple_directional', by = ['u', 'v'], children = [
                {{ play = 'run', at = [1, 1] }}, {{ play = 'up', at = [-1, 1] }},
                {{ play = '{last}', at = [0, -1] }}] }}"
        );
        let controller = try_flat(&tree, "states.A.play = 't'").unwrap();
        assert_eq!(controller.warnings().iter().any(|one| one.code == "no-center"), is_warned);
    }
}
