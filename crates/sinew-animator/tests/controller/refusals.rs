use sinew_animator::desc::{ControllerDesc, LayerDesc, MachineDesc, StateDesc};
use sinew_animator::{Binder, Error, Switch};

use crate::fixture::{Actor, actor, model, one_layer, try_bind};

/// The controller's errors, a line each.
fn errors(top: &str, layer: &str) -> String {
    let all = try_bind(&one_layer(top, layer)).unwrap_err().to_string();
    all.lines().filter(|line| line.starts_with("error")).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_misspelt_name_is_reported_at_once_with_the_nearest() {
    let found = errors(
        "root_motion = 'Rot'\nclips.c.from = '#Rampp'",
        "mask = ['Fingr']\nstates.Idle = { play = 'Wlak', transitions = [{ to = 'Idel', when = 'goo' }] }",
    );
    for expected in [
        "root_motion: no joint named `Rot`; did you mean `Root`?",
        "clips.c.from: no clip named `Rampp`; did you mean `Ramp`?",
        "layers[0].mask[0]: no joint named `Fingr`; did you mean `Finger`?",
        "layers[0].states.Idle.play: no clip or tree named `Wlak`; did you mean `Walk`?",
        "transitions[0].to: no state named `Idel`; did you mean `Idle`?",
        "transitions[0].when: no parameter named `goo`; did you mean `go`? A new one goes under",
    ] {
        assert!(found.contains(expected), "{expected} is not in\n{found}");
    }
    assert_eq!(found.lines().count(), 6, "{found}");
}

#[test]
fn cycles_are_refused() {
    let tree = |name, child| {
        format!(
            "trees.{name} = {{ blend = '1d', by = 'u', children = [{{ play = '{child}', at = 0 }}] }}\n"
        )
    };
    assert!(errors(&(tree("a", "b") + &tree("b", "a")), "").contains("tree `a` contains itself"));
    assert!(
        errors("", "[layers.machines.M]\nentry = [{ to = 'M' }]\nstates.A = {}").contains("circle")
    );
    assert!(errors("", "sync = 'Base'").contains("itself synced"));
}

#[test]
fn a_tree_that_doubles_at_every_level_hits_the_limit() {
    let level = |n: u32| {
        format!(
            "trees.t{n} = {{ blend = 'direct', children = [{{ play = 't{0}', by = 'u' }}, {{ play = 't{0}', by = 'v' }}] }}\n",
            n + 1
        )
    };
    assert!(
        errors(&((0..30).map(level).collect::<String>() + "clips.t30.duration = 1.0"), "")
            .contains("4096 children")
    );
}

#[test]
fn machines_count_towards_one_limit_however_they_nest() {
    let add = |outer: MachineDesc, number: u32| {
        outer.machine(number.to_string(), MachineDesc::default().start("A"))
    };
    let inner = (0..33_000).fold(MachineDesc::default(), add);
    let outer = (0..33_000).fold(MachineDesc::default().machine("Inner", inner), add);
    let layer = LayerDesc::new("Base").state("A", StateDesc::default()).machine("Outer", outer);
    let found = Binder::new(&model()).bind(&ControllerDesc::default().layer(layer)).unwrap_err();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].message, "66003 states and machines are more than the limit of 60000");
}

#[test]
fn faulty_conditions_say_what_was_expected() {
    let deep = "(".repeat(10_000);
    for (condition, expected) in [
        ("u", "of type float"),
        ("on > 1", "of type bool"),
        ("u = 1", "write `==`"),
        ("u >", "at the end"),
        ("(on", "expected `)`"),
        ("on on", "expected `and`, `or` or the end"),
        ("1 < 2", "no parameter in it"),
        (&deep, "limit of 32"),
    ] {
        let found =
            errors("", &format!("states.A.transitions = [{{ to = 'A', when = '{condition}' }}]"));
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn numbers_out_of_range_are_refused_where_they_stand() {
    for (top, layer, place) in [
        ("", "states.A.speed = nan", "states.A.speed"),
        (
            "",
            "states.A.transitions = [{ to = 'A', when = 'go', fade = -1.0 }]",
            "transitions[0].fade",
        ),
        ("clips.c = { from = '#Ramp', events = [{ name = 'e', at = 30 }] }", "", "events[0].at"),
        ("clips.c = { from = '#Ramp', range = [0.5, 9] }", "", "clips.c.range"),
        (
            "trees.t = { blend = '1d', by = 'u', children = [{ play = 'p', at = inf }] }",
            "",
            "children[0].at",
        ),
    ] {
        assert!(errors(top, layer).contains(&format!("{place}:")), "{place}");
    }
}

#[test]
fn bad_numbers_and_foreign_handles_change_nothing() {
    let mut a = actor("", "states.A.play = 'p'\n[[layers]]\nname = 'Top'");
    let other =
        Actor::new("parameters.speed = 0.0\n[[layers]]\nname = 'Legs'\nstates.Z = {}").controller;
    let (u, state, layer) = (
        a.controller.float("u").unwrap(),
        a.controller.state("A").unwrap(),
        a.controller.layer("Top").unwrap(),
    );
    let before = a.tick(0.3).animator.snapshot();
    for bad in [f32::NAN, f32::INFINITY] {
        let animator = &mut a.animator;
        let results = [
            animator.advance(bad, &mut a.step),
            animator.set(u, bad),
            animator.set_damped(u, 1.0, bad, 0.1),
            animator.set_speed(bad),
            animator.set_layer_weight(layer, bad),
            animator.cross_fade(state, bad),
            animator.switch(Switch::to(state).at(bad)),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(Error::NotFinite(_)))));
    }
    assert_eq!(
        a.animator.set(other.float("speed").unwrap(), 1.0),
        Err(Error::ForeignHandle("parameter"))
    );
    assert_eq!(a.animator.play(other.state("Z").unwrap()), Err(Error::ForeignHandle("state")));
    assert_eq!(
        a.animator.set_layer_weight(other.layer("Legs").unwrap(), 1.0),
        Err(Error::ForeignHandle("layer"))
    );
    assert!(matches!(a.controller.bool("u"), Err(Error::WrongType { .. })));
    assert_eq!(a.animator.snapshot(), before);
}
