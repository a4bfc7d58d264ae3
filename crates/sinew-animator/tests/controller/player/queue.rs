//! Copies, and waiting for a turn.

use sinew_animator::{Cue, Error, Wrap};

use super::Puppet;
use crate::fixture::near;

#[test]
fn queued_copies_run_in_order_and_then_are_gone() {
    let mut puppet = Puppet::new();
    let [first, second] = ["Half", "Ramp"].map(|name| puppet.player.play_queued(name).unwrap());
    assert_eq!(puppet.player.is_playing("Half"), Ok(true));
    assert_eq!(puppet.player.is_playing("Ramp"), Ok(false));
    assert_eq!(puppet.ticks(4).playing(), "Half");
    puppet.expect("Half", false, 0.0, 0.0);
    near(puppet.ticks(1).x(), 0.125);
    assert_eq!(puppet.player.is_playing(second), Ok(true));
    assert_eq!(puppet.player.is_playing(first), Ok(false));
    assert_eq!(puppet.player.clip(first), Err(Error::CopyEnded));
}

#[test]
fn a_queued_cross_fade_ends_with_the_clip_before_it_at_any_frame_rate() {
    for frames in [1, 3, 7, 50] {
        let mut puppet = Puppet::new();
        let copy = puppet.play("X0").player.cross_fade_queued("X100", 0.3).unwrap();
        (0..frames).for_each(|_| _ = puppet.tick(0.85 / frames as f32));
        near(puppet.x(), 50.0);
        near(puppet.player.clip(copy).unwrap().time(), 0.15);
    }
}

#[test]
fn the_wait_respects_speed_and_a_loop_blocks_it_until_it_fades_out() {
    let mut puppet = Puppet::new();
    puppet.play("P").clip("P").set_speed(2.0).unwrap();
    puppet.player.play_queued("Q").unwrap();
    assert_eq!(puppet.ticks(5).playing(), "Q");

    puppet.play("P").clip("P").set_wrap(Wrap::Loop);
    puppet.player.play_queued("Q").unwrap();
    assert_eq!(puppet.ticks(40).playing(), "P");
    puppet.fade("Half", 0.25).player.play_queued("Ramp").unwrap();
    assert_eq!(puppet.ticks(5).playing(), "Ramp");
}

#[test]
fn a_copy_waits_for_its_layer_or_for_all() {
    for (cue, at_first, later) in
        [(Cue::cut(), "Q Half", "Q"), (Cue::cut().all_layers(), "Half", "Q")]
    {
        let mut puppet = Puppet::new();
        puppet.enable("Half", 1.0, 1).player.start("Q", cue.queued()).unwrap();
        assert_eq!(puppet.ticks(1).playing(), at_first);
        assert_eq!(puppet.ticks(5).playing(), later);
    }
}

#[test]
fn commands_empty_only_the_queue_that_they_affect() {
    let mut puppet = Puppet::new();
    puppet.clip("Q").set_layer(1);
    puppet.play("Half").enable("Ramp", 1.0, 1);
    let [low, high] = ["P", "Q"].map(|name| puppet.player.play_queued(name).unwrap());
    puppet.fade("Half", 0.1);
    assert!(puppet.player.clip(low).is_err() && puppet.player.clip(high).is_ok());
    puppet.player.stop("Q").unwrap();
    assert_eq!(puppet.ticks(10).playing(), "");
}

#[test]
fn a_clip_can_fade_into_itself() {
    let mut puppet = Puppet::new();
    puppet.play("Ramp").ticks(4).player.start("Ramp", Cue::fade(0.25).as_copy()).unwrap();
    near(puppet.ticks(1).x(), (0.625 + 0.125) / 2.0);
    assert_eq!(puppet.playing(), "Ramp Ramp");
}

#[test]
fn one_long_step_plays_a_whole_queue() {
    let mut puppet = Puppet::with(
        "root_motion = 'Root'\nclips.walk = { from = '#Walk', events = [{ name = 'end', at = 1 }] }",
    );
    (0..20).for_each(|_| _ = puppet.player.play_queued("walk").unwrap());
    near(puppet.tick(19.5).step.root_motion().translation.z, 19.5);
    assert_eq!(puppet.log.len(), 19);
}
