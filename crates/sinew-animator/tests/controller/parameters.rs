use sinew_animator::Error;

use crate::fixture::{Actor, actor, near};

fn holds(condition: &str) -> bool {
    let text = format!(
        "parameters = {{ one = 1.0, tenth = 0.1, count = 3, yes = true, no = false, 'is crouching' = true, '速度' = 2.0 }}
        [[layers]]\nname = 'Base'\nstates.A.transitions = [{{ to = 'B', when = \"{condition}\" }}]\nstates.B = {{}}"
    );
    Actor::new(&text).tick(0.1).state() == "B"
}

#[test]
fn conditions_compare_strictly_and_combine() {
    let true_ones = [
        "one >= 1",
        "one<1.5",
        "tenth == 0.1",
        "count == 3",
        "count != -2",
        "2 < count",
        "count > one",
        "not no",
        "yes == true",
        "no != true",
        "no or yes and one > 0",
        "not (yes and no)",
        "'is crouching' && !no",
        "速度 > 1",
    ];
    for condition in true_ones {
        assert!(holds(condition), "{condition}");
    }
    for condition in [
        "one > 1",
        "one < 1",
        "tenth > 0.1",
        "yes and no",
        "(no or yes) and no",
        "yes == false",
        "false",
    ] {
        assert!(!holds(condition), "{condition}");
    }
}

#[test]
fn a_whole_default_is_an_int_unless_it_is_used_as_a_float() {
    let a = Actor::new(
        "parameters = { count = 1, speed = 1, level = 1 }
        [[layers]]\nname = 'Base'\nstates.A = { speed_by = 'speed', transitions = [{ to = 'A', when = 'count > 1 or level > 0.5' }] }",
    );
    assert!(
        a.controller.int("count").is_ok()
            && a.controller.float("speed").is_ok()
            && a.controller.float("level").is_ok()
    );
}

#[test]
fn a_trigger_waits_until_a_transition_takes_it() {
    let mut a =
        actor("", "states.A.transitions = [{ to = 'B', when = 'go and on' }]\nstates.B = {}");
    assert!(a.trigger("go").trigger("go").ticks(100, 1.0).is_set("go"));
    assert!(!a.set("on", 1.0).tick(0.1).is_set("go"));
    assert_eq!(a.state(), "B");
}

#[test]
fn one_trigger_moves_every_layer_that_can_react() {
    let layer = "states.A.transitions = [{ to = 'B', when = 'go' }]\nstates.B = {}\n";
    let mut a = actor("", &format!("{layer}[[layers]]\nname = 'Top'\n{layer}"));
    assert!(a.trigger("go").tick(0.1).animator.layers().all(|layer| layer.current().name() == "B"));
}

#[test]
fn an_expiring_trigger_is_an_input_buffer() {
    let after = |wait| {
        let mut a = Actor::new(
            "parameters = { go = { type = 'trigger', expires = 0.25 }, on = false }
            [[layers]]\nname = 'Base'\nstates.A.transitions = [{ to = 'B', when = 'go and on' }]\nstates.B = {}",
        );
        a.trigger("go").ticks(wait, 0.1).set("on", 1.0).tick(0.1).state()
    };
    assert_eq!([after(2), after(3)], ["B", "A"]);
}

#[test]
fn damping_takes_one_step_a_call() {
    for (damp_time, expected) in [(1.0, 0.019608), (0.01, 0.666667), (0.001, 0.952381), (0.0, 1.0)]
    {
        let mut a = actor("", "");
        let u = a.controller.float("u").unwrap();
        a.animator.set_damped(u, 1.0, damp_time, 0.02).unwrap();
        near(a.animator.get(u).unwrap(), expected);
    }
}

#[test]
fn a_float_damped_in_the_file_follows_and_arrives() {
    let mut a =
        Actor::new("parameters.u = { type = 'float', damp = 0.1 }\n[[layers]]\nname = 'Base'");
    let u = a.controller.float("u").unwrap();
    near(a.set("u", 4.0).tick(0.1).animator.get(u).unwrap(), 2.0);
    assert_eq!(a.ticks(200, 0.016).animator.get(u), Ok(4.0));
}

#[test]
fn a_curve_drives_its_parameter_one_update_late() {
    let top = "clips.c = { from = '#Ramp', curves.u.keys = [{ at = 0, value = 0 }, { at = 1, value = 8 }] }";
    let mut a = actor(
        top,
        "states.A = { play = 'c', transitions = [{ to = 'B', when = 'u > 1', fade = 0.5 }] }\nstates.B.play = 'X0'",
    );
    let u = a.controller.float("u").unwrap();
    assert_eq!(a.animator.set(u, 1.0), Err(Error::DrivenByCurve("u".into())));
    assert_eq!(a.tick(0.25).state(), "A");
    assert_eq!(a.tick(0.25).state(), "A>B");
    near(a.tick(0.25).animator.get(u).unwrap(), 3.0);
    near(a.tick(0.25).animator.get(u).unwrap(), 0.0);
}

#[test]
fn described_curves_step_ease_wrap_and_stretch() {
    let keys = "keys = [{ at = 0, value = 0 }, { at = 1, value = 1 }]";
    for (options, at, expected) in [
        ("shape = 'smooth'", 0.25, 0.15625),
        ("shape = 'step'", 0.9, 0.0),
        ("after = 'loop'", 1.25, 0.25),
        ("after = 'ping_pong'", 1.25, 0.75),
        ("normalized = true", 1.0, 0.5),
    ] {
        let mut a = actor(
            &format!("clips.c = {{ duration = 2.0, curves.glow = {{ {keys}, {options} }} }}"),
            "states.A.play = 'c'",
        );
        let glow = a.controller.curve("glow").unwrap();
        near(a.tick(at).step.curve(glow).unwrap(), expected);
    }
}
