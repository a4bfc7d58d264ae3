//! An animator playing a clip that it has no state for.

use sinew_animator::{Error, Snapshot};

use crate::fixture::{Actor, actor, near};

const CLIPS: &str = "
    clips.kick = { from = '#X100', loop = true, events = [{ name = 'start', at = 0 }, { name = 'end', at = 1 }] }
    clips.ten = { from = '#X10' }
    clips.add = { from = '#P', additive = {} }";

const LAYERS: &str = "
    states.A.play = 'X0'
    states.B = { play = 'X20', behaviours = [{ name = 'b' }] }
    any_state = [{ to = 'B', when = 'go' }]
    [[layers]]
    name = 'Top'
    [[layers]]
    name = 'Echo'
    sync = 'Base'
    [[layers]]
    name = 'Add'
    blend = 'additive'";

fn once(actor: &mut Actor, layer: &str, clip: &str, fade: f32) -> Result<(), Error> {
    actor.animator.play_once(actor.controller.layer(layer).unwrap(), clip, fade)
}

#[test]
fn a_one_shot_fades_in_plays_once_even_if_it_loops_and_returns() {
    let mut actor = actor(CLIPS, LAYERS);
    once(&mut actor, "Base", "kick", 0.25).unwrap();
    near(actor.tick(0.125).x(), 50.0);
    assert_eq!(actor.state(), "A>kick (once)");
    near(actor.ticks(6, 0.125).x(), 100.0);
    assert!(actor.layer(0).current().is_one_shot());
    near(actor.weight("kick"), 1.0);
    near(actor.tick(0.125).x(), 50.0);
    assert_eq!(actor.state(), "kick (once)>A");
    assert_eq!(actor.tick(0.125).state(), "A");
    assert_eq!(actor.ticks(20, 0.125).events(), "start end");
    assert!(!actor.layer(0).current().is_one_shot());
}

#[test]
fn it_works_on_empty_and_additive_layers_with_any_fade() {
    for fade in [0.0, 0.1, 50.0] {
        let mut actor = actor(CLIPS, LAYERS);
        once(&mut actor, "Top", "ten", fade).unwrap();
        near(actor.ticks(5, 0.125).x(), 10.0);
        near(actor.ticks(9, 0.125).x(), 0.0);
        once(&mut actor, "Add", "add", fade).unwrap();
        near(actor.ticks(5, 0.125).x(), 1.0);
        near(actor.ticks(9, 0.125).x(), 0.0);
    }
}

#[test]
fn a_second_one_shot_returns_to_where_the_first_would_have() {
    let mut actor = actor(CLIPS, LAYERS);
    once(actor.switch("B", |switch| switch), "Base", "kick", 0.1).unwrap();
    once(actor.ticks(3, 0.125), "Base", "ten", 0.1).unwrap();
    assert_eq!(actor.ticks(12, 0.125).state(), "B");
}

#[test]
fn it_can_lead_elsewhere_or_be_cut_short() {
    let mut actor = actor(CLIPS, LAYERS);
    actor.animator.play_once_then("kick", 0.1, actor.controller.state("B").unwrap()).unwrap();
    assert_eq!(actor.ticks(12, 0.125).state(), "B");
    once(actor.switch("A", |switch| switch), "Base", "kick", 0.1).unwrap();
    assert_eq!(actor.ticks(2, 0.125).trigger("go").ticks(20, 0.125).state(), "B");
}

#[test]
fn it_survives_a_snapshot_at_any_moment() {
    let mut original = actor(CLIPS, LAYERS);
    once(original.switch("B", |switch| switch), "Base", "kick", 0.25).unwrap();
    for frame in 0..16 {
        if frame == 1 {
            once(&mut original, "Base", "ten", 0.25).unwrap();
        }
        let (json, mut restored) =
            (original.animator.snapshot().to_json(), Actor::of(&original.controller));
        restored.animator.restore(&Snapshot::from_json(&json).unwrap()).unwrap();
        assert_eq!(restored.tick(0.1).x(), original.tick(0.1).x());
        assert_eq!(restored.animator.snapshot(), original.animator.snapshot());
    }
    assert_eq!(original.state(), "B");
}

#[test]
fn one_that_cannot_play_is_refused() {
    let mut actor = actor(CLIPS, LAYERS);
    assert!(once(&mut actor, "Base", "kcik", 0.1).unwrap_err().to_string().contains("`kick`"));
    assert_eq!(once(&mut actor, "Add", "ten", 0.1), Err(Error::NotAdditive("ten".into())));
    assert_eq!(once(&mut actor, "Echo", "ten", 0.1), Err(Error::SyncedLayer("Echo".into())));
    assert!(matches!(once(&mut actor, "Base", "ten", f32::NAN), Err(Error::NotFinite(_))));
    assert!(actor.controller.state("kick (once)").is_err());
    assert_eq!(actor.tick(0.1).state(), "A");
}
