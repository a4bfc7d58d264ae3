use crate::fixture::{Actor, actor, near};

/// A 1 s clip `c` with events named after their times.
fn clip(times: &[f32], options: &str) -> String {
    let events: String =
        times.iter().map(|at| format!("{{ name = '{at}', at = {at} }},")).collect();
    format!("clips.c = {{ from = '#Ramp', events = [{events}], {options} }}\n")
}

fn looping(times: &[f32], state: &str) -> Actor {
    actor(&clip(times, "loop = true"), &format!("states.A = {{ play = 'c', {state} }}"))
}

#[test]
fn an_event_at_the_start_fires_in_every_loop() {
    assert_eq!(looping(&[0.0, 0.5], "").ticks(29, 0.1).events(), "0 0.5 0 0.5 0 0.5");
    assert_eq!(looping(&[0.0, 1.0], "").ticks(2, 0.0).events(), "0");
}

#[test]
fn landing_on_an_event_fires_it_once() {
    assert_eq!(looping(&[0.5], "").ticks(8, 0.25).log.len(), 2);
    assert_eq!(looping(&[0.5], "").tick(2.0).log.len(), 2);
}

#[test]
fn a_wrap_fires_the_tail_and_then_the_head() {
    assert_eq!(
        looping(&[0.0, 0.1, 0.9, 1.0], "").tick(0.8).tick(0.4).events(),
        "0 0.1 0.9 1 0 0.1"
    );
}

#[test]
fn the_last_frames_event_fires_once_before_the_exit() {
    for (tenths, rate, fade) in (1..=10_u8)
        .flat_map(|n| [30_u8, 60, 144].map(|rate| (n, rate)))
        .flat_map(|(n, r)| [(n, r, 0.0), (n, r, 0.1)])
    {
        let length = f32::from(tenths) / 10.0;
        let top = format!(
            "clips.c = {{ from = '#Ramp', range = [0, {length}], events = [{{ name = 'end', at = {length} }}] }}"
        );
        let mut a = actor(
            &top,
            &format!(
                "states.A = {{ play = 'c', transitions = [{{ to = 'B', exit_time = 1, fade = {fade} }}] }}\nstates.B = {{}}"
            ),
        );
        while a.tick(1.0 / f32::from(rate)).state() == "A" {}
        assert_eq!(a.events(), "end");
        assert_eq!(a.ticks(300, 0.01).events(), "end");
    }
}

#[test]
fn an_instant_exit_cuts_off_what_lies_beyond_it() {
    let mut a = actor(
        &clip(&[0.4, 0.6], ""),
        "states.A = { play = 'c', transitions = [{ to = 'B', exit_time = 0.5 }] }\nstates.B = {}",
    );
    assert_eq!(a.tick(0.9).events(), "0.4");
}

#[test]
fn reverse_play_fires_in_descending_order_and_stays_in_range() {
    let mut a = looping(&[0.0, 0.2, 0.7], "speed_by = 'u'");
    a.set("u", -1.0).switch("A", |s| s.at_normalized(0.5)).tick(0.0);
    assert!((0..10).all(|_| (0.0..=1.0).contains(&a.tick(0.1).x())));
    near(a.x(), 0.5);
    assert_eq!(a.events(), "0.2 0 0.7");
    assert_eq!(looping(&[0.25, 1.0], "speed = -1").tick(0.9).events(), "1 0.25");
}

#[test]
fn offsets_and_seeks_fire_nothing_that_they_skip() {
    assert_eq!(looping(&[0.2, 0.6], "cycle_offset = 0.4").tick(0.3).events(), "0.6");
    assert_eq!(looping(&[0.2, 0.6], "").switch("A", |s| s.at(0.5)).ticks(2, 0.2).events(), "0.6");
}

#[test]
fn counts_do_not_depend_on_the_step() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let times = [0.0, 1.0, rng.f32(), f32::from(rng.u8(..8)) / 8.0];
        let state = format!(
            "speed = {}, cycle_offset = {}",
            [-2.0, -1.0, 0.5, 1.0, 3.0][rng.usize(..5)],
            f32::from(rng.u8(..4)) / 4.0
        );
        let (mut whole, mut pieces) = (looping(&times, &state), looping(&times, &state));
        let mut left = 4096_u16;
        while left > 0 {
            let piece = rng.u16(..=left.min(900));
            pieces.tick(f32::from(piece) / 512.0);
            left -= piece;
        }
        assert_eq!(pieces.events(), whole.tick(8.0).events(), "{state}");
    }
}

#[test]
fn a_tree_fires_from_its_heaviest_child_unless_told_otherwise() {
    let steps = |events| {
        let top = format!(
            "clips.walk = {{ from = '#Walk', loop = true, events = [{{ name = 'walk', at = 0.25 }}] }}
            clips.run = {{ from = '#Run', loop = true, events = [{{ name = 'run', at = 0.2 }}] }}
            trees.t = {{ blend = '1d', by = 'u', events = '{events}', children = [{{ play = 'walk', at = 0 }}, {{ play = 'run', at = 1 }}] }}"
        );
        actor(&top, "states.A.play = 't'").set("u", 0.5).ticks(9, 0.1).events()
    };
    assert_eq!([steps("heaviest"), steps("all")], ["walk", "walk run"]);
}

#[test]
fn both_sides_of_a_fade_and_every_layer_fire_with_their_details() {
    let top = "clips.c = { from = '#Ramp', events = [{ name = 'hit', at = 0.25, value = 'left', float = 0.5, int = 3, asset = 'thud.ogg' }] }";
    let mut a = actor(
        top,
        "states.A = { play = 'c', transitions = [{ to = 'B', when = 'true', fade = 1.0 }] }\nstates.B.play = 'c'\n[[layers]]\nname = 'Top'\nstates.C.play = 'c'",
    );
    let events = a.tick(0.0).tick(0.25).step.events();
    let sources: Vec<_> =
        events.iter().map(|event| (event.layer(), event.state(), event.weight())).collect();
    assert_eq!(sources, [(0, "A", 0.75), (0, "B", 0.25), (1, "C", 1.0)]);
    let hit = &events[0];
    assert_eq!(
        (hit.clip(), hit.value(), hit.float(), hit.int(), hit.asset()),
        ("c", Some("left"), Some(0.5), Some(3), Some("thud.ogg"))
    );
}

#[test]
fn events_can_be_silenced() {
    let mut a = looping(&[0.5], "");
    a.animator.set_fires_events(false);
    assert_eq!(a.tick(1.0).events(), "");
}

fn attack() -> Actor {
    actor(
        "clips.c = { from = '#Ramp', windows = [{ name = 'hit', from = 0.2, to = 0.4 }, { name = 'cancel', from = 0.6, to = 1.0 }] }",
        "states.A = { play = 'c', transitions = [{ to = 'B', when = 'go', window = 'cancel', fade = 0.2 }] }\nstates.B = {}",
    )
}

#[test]
fn windows_open_and_close_at_any_frame_rate() {
    for count in [1_u16, 5, 7, 10, 240] {
        assert_eq!(
            attack().ticks(2 * usize::from(count), 1.0 / f32::from(count)).events(),
            "+hit -hit +cancel -cancel"
        );
    }
    assert_eq!(attack().tick(0.5).tick(-0.5).events(), "+hit -hit +hit -hit");
    assert_eq!(attack().switch("A", |s| s.at(0.3)).ticks(2, 0.2).events(), "+hit -hit");
}

#[test]
fn an_interrupted_window_still_ends_and_later_ones_never_open() {
    assert_eq!(attack().tick(0.3).switch("B", |s| s).ticks(9, 0.1).events(), "+hit !hit");
    assert_eq!(
        attack().tick(0.25).switch("B", |s| s.fade(0.9)).ticks(9, 0.1).events(),
        "+hit !hit"
    );
    let mut a = attack();
    a.tick(0.3).animator.reset();
    assert_eq!(a.tick(0.0).events(), "+hit !hit");
}

#[test]
fn a_transition_can_wait_for_a_window() {
    let mut a = attack();
    assert_eq!(a.trigger("go").ticks(5, 0.1).state(), "A");
    assert_eq!(a.tick(0.1).state(), "A>B");
    assert_eq!(a.events(), "+hit -hit +cancel !cancel");
}

#[test]
fn a_long_frame_cannot_skip_a_required_window() {
    assert_eq!(attack().trigger("go").tick(0.5).tick(0.7).state(), "A>B");
    assert_eq!(attack().tick(1.2).trigger("go").tick(0.1).state(), "A");
}
