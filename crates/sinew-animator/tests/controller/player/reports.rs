//! What a step tells the game: events, root motion and sprites.

use sinew_animator::{Binder, Wrap};
use sinew_pose::{PixelRect, RawClip, SpriteFrame, SpriteSheet, SpriteTrack};

use super::Puppet;
use crate::fixture::{model, near};

const MARKED: &str = "
    clips.a = { from = '#Ramp', events = [{ name = 'start', at = 0 }, { name = 'mid', at = 0.5 }, { name = 'end', at = 1 }] }
    clips.w = { from = '#Ramp', windows = [{ name = 'hit', from = 0.2, to = 0.6 }] }";

const TRAVELLING: &str = "root_motion = 'Root'
    clips.walk = { from = '#Walk', loop = true }
    clips.run = { from = '#Run', loop = true }";

#[test]
fn events_fire_from_the_first_update_even_at_weight_zero() {
    let mut puppet = Puppet::with(MARKED);
    assert_eq!(puppet.enable("a", 0.0, 3).ticks(1).events(), "start");
    let event = &puppet.step.events()[0];
    assert_eq!((event.clip(), event.layer(), event.weight()), ("a", 3, 0.0));
    assert_eq!(puppet.ticks(20).events(), "mid end");
}

#[test]
fn setting_the_time_fires_nothing() {
    let mut puppet = Puppet::with(MARKED);
    puppet.play("a").ticks(1).clip("a").set_normalized_time(0.75).unwrap();
    assert_eq!(puppet.ticks(1).events(), "start");
}

#[test]
fn every_wrap_mode_fires_each_event_once_a_pass_at_any_frame_rate() {
    for (wrap, speed, expected) in [
        (Wrap::Loop, 1.0, "start mid end start mid end start mid"),
        (Wrap::Loop, -1.0, "end mid start end mid start end mid"),
        (Wrap::PingPong, 1.0, "start mid end mid start mid"),
        (Wrap::PingPong, -1.0, "start mid end mid start mid"),
        (Wrap::Clamp, 1.0, "start mid end"),
    ] {
        for frames in [1, 2, 11, 22, 275] {
            let mut puppet = Puppet::with(MARKED);
            puppet.play("a").clip("a").set_wrap(wrap).set_speed(speed).unwrap();
            (0..frames).for_each(|_| _ = puppet.tick(2.75 / frames as f32));
            assert_eq!(puppet.events(), expected, "{wrap:?} at {speed} in {frames} frames");
        }
    }
}

#[test]
fn a_window_always_closes() {
    let mut puppet = Puppet::with(MARKED);
    assert_eq!(puppet.play("w").ticks(10).events(), "+hit -hit");
    assert_eq!(puppet.play("w").ticks(2).play("p").ticks(1).events(), "+hit !hit");
    assert_eq!(puppet.play("w").ticks(2).fade("p", 0.1).ticks(1).events(), "+hit !hit");
    puppet.player.stop_all();
    puppet.player.play_queued("w").unwrap();
    puppet.ticks(2).player.stop_all();
    assert_eq!(puppet.ticks(1).events(), "+hit !hit");
    puppet.play("w").clip("w").set_wrap(Wrap::PingPong);
    assert_eq!(puppet.ticks(16).events(), "+hit -hit +hit -hit");
}

#[test]
fn a_change_of_controller_closes_only_the_windows_that_it_takes_away() {
    let mut puppet = Puppet::with(MARKED);
    puppet.play("w").ticks(2).player.set_controller(Puppet::with(MARKED).player.controller());
    assert_eq!(puppet.ticks(8).events(), "+hit -hit");

    puppet.play("w").ticks(2).player.set_controller(Puppet::new().player.controller());
    let mut restored = Puppet::new();
    restored.player.restore(&puppet.player.snapshot()).unwrap();
    assert_eq!(puppet.ticks(2).events(), "+hit !hit");
    assert_eq!(restored.ticks(2).events(), "!hit");
}

#[test]
fn a_reloaded_clip_wraps_as_its_file_says_unless_the_game_has_chosen() {
    let looping = |is_looping: bool| {
        let clip = format!("{{ from = '#Ramp', loop = {is_looping} }}");
        Puppet::with(&format!("clips.used = {clip}\nclips.chosen = {clip}"))
    };
    for (is_looping, old, new) in [(false, Wrap::Once, Wrap::Loop), (true, Wrap::Loop, Wrap::Once)]
    {
        let mut puppet = looping(is_looping);
        puppet.play("used").ticks(2).clip("chosen").set_wrap(old);
        puppet.player.set_controller(looping(!is_looping).player.controller());
        assert_eq!(["used", "chosen"].map(|name| puppet.clip(name).wrap()), [new, old]);
        assert_eq!(puppet.ticks(8).playing(), if is_looping { "" } else { "used" });
    }
}

#[test]
fn root_motion_is_shared_out_like_the_pose() {
    let mut puppet = Puppet::with(TRAVELLING);
    let speed = |puppet: &mut Puppet| puppet.tick(2.0).step.root_motion().translation.z / 2.0;
    near(speed(puppet.enable("walk", 0.5, 0)), 1.0);
    near(speed(puppet.enable("walk", 1.0, 0).enable("run", 0.25, 1)), 1.75);
    near(speed(puppet.enable("p", 1.0, 2)), 1.75);
    puppet.clip("run").set_mask(&["Node"]).unwrap();
    near(speed(&mut puppet), 1.0);
    puppet.clip("walk").set_wrap(Wrap::PingPong).set_time(0.75).unwrap();
    near(puppet.tick(1.0).step.root_motion().translation.z, -0.5);
}

#[test]
fn a_curve_that_nothing_animates_has_its_default() {
    let mut puppet = Puppet::with("");
    let curves: Vec<_> = puppet.play("p").ticks(2).step.curves().collect();
    assert_eq!(curves, [("f", 0.25), ("g", 3.0)]);
}

#[test]
fn sprites_come_from_the_heaviest_clip_of_the_top_layer() {
    let frame =
        |x| SpriteFrame::new(format!("frame {x}"), PixelRect { x, y: 0, width: 1, height: 1 });
    let sheet = SpriteSheet::new("sheet", [4, 1], None, (0..4).map(frame).collect()).unwrap();
    let mut model = model();
    for (name, first) in [("step", 0), ("swing", 2)] {
        let keys = [0, 1].map(|key| (key as f32 / 2.0, sheet.sprite(first + key).unwrap()));
        let mut clip = RawClip::new(name, 1.0);
        clip.sprites.insert("Body".into(), SpriteTrack::new(keys.into()).unwrap());
        model.clips.push(clip);
    }
    let mut puppet = Puppet::of(Binder::new(&model).player());
    puppet.player.set_wrap(Wrap::Loop);
    let shown = |puppet: &mut Puppet| puppet.step.sprite("Body").map(|sprite| sprite.index());
    assert_eq!(shown(puppet.ticks(1)), None);
    assert_eq!(shown(puppet.play("step").ticks(4)), Some(1));
    assert_eq!(shown(puppet.ticks(4)), Some(0));
    assert_eq!(shown(puppet.fade("swing", 0.5).ticks(1)), Some(0));
    assert_eq!(shown(puppet.ticks(2)), Some(2));
    assert_eq!(shown(puppet.enable("step", 0.1, 1).ticks(1)), Some(1));
}
