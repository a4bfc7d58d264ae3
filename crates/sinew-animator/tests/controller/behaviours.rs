use sinew_animator::{Call, Hook};

use crate::fixture::{Actor, actor};

/// The calls of one update, apart from `Move`.
fn calls(a: &mut Actor, dt: f32) -> String {
    let mut log = Vec::new();
    let mut note = |call: Call| {
        log.extend(
            (call.hook != Hook::Move).then(|| format!("{}.{:?}", call.behaviour.name, call.hook)),
        )
    };
    a.animator.advance_with(dt, &mut a.step, &mut note).unwrap();
    log.join(" ")
}

fn state(name: &str) -> String {
    format!("states.{name}.behaviours = [{{ name = '{name}' }}]\n")
}

#[test]
fn callbacks_follow_a_fade_in_unitys_order() {
    let mut a = actor(
        "",
        &(state("A")
            + &state("B")
            + "states.A.transitions = [{ to = 'B', when = 'go', fade = 0.2 }]"),
    );
    assert_eq!([0.0, 0.1].map(|dt| calls(&mut a, dt)), ["", "A.Enter"]);
    a.trigger("go");
    assert_eq!(
        [(); 4].map(|()| calls(&mut a, 0.1)),
        ["A.Update B.Enter", "A.Update B.Update", "A.Exit B.Update", "B.Update"]
    );
    assert_eq!(calls(a.switch("A", |s| s), 0.1), "B.Exit A.Enter");
}

#[test]
fn an_interruption_exits_both_states_once() {
    let mut a = actor("", &(state("A") + &state("B") + &state("C")));
    calls(&mut a, 0.1);
    calls(a.switch("B", |s| s.fade(1.0)), 0.1);
    assert_eq!(calls(a.switch("C", |s| s.fade(0.2)), 0.1), "A.Exit B.Exit C.Enter");
    assert_eq!(calls(&mut a, 0.1), "C.Update");
}

#[test]
fn machines_come_before_their_states_and_synced_layers_repeat() {
    let base = format!(
        "behaviours = [{{ name = 'layer' }}]\n[layers.machines.M]\nbehaviours = [{{ name = 'M' }}]\n{}",
        state("A")
    );
    let mut a = actor(
        "",
        &format!(
            "{base}[[layers]]\nname = 'Top'\nsync = 'Base'\nstates.'M/A'.behaviours = [{{ name = 'top' }}]"
        ),
    );
    assert_eq!(calls(&mut a, 0.1), "layer.Enter M.Enter A.Enter layer.Enter M.Enter top.Enter");
}

#[test]
fn a_machines_behaviour_steers_its_entry_and_exit() {
    let mut a = actor(
        "",
        "states.Idle.transitions = [{ to = 'M', when = 'go' }]\nstates.Tired = {}
        [layers.machines.M]
        behaviours = [{ name = 'pick', fields = { choices = 2 } }]
        entry = [{ to = 'Second', when = 'u == 1' }]
        exit = [{ to = 'Tired', when = 'u == 2' }]
        states.First = {}\nstates.Second.transitions = [{ to = 'Exit', when = 'true' }]",
    );
    let u = a.controller.float("u").unwrap();
    let mut steer = |mut call: Call| match call.hook {
        Hook::MachineEnter => call.parameters.set(u, 1.0).unwrap(),
        Hook::MachineExit => call.parameters.set(u, 2.0).unwrap(),
        _ => assert!(call.behaviour.fields.contains_key("choices")),
    };
    a.trigger("go");
    for state in ["M/Second", "Tired"] {
        a.animator.advance_with(0.1, &mut a.step, &mut steer).unwrap();
        assert_eq!(a.state(), state);
    }
}

#[test]
fn move_can_change_root_motion() {
    let mut a = actor("root_motion = 'Root'", &(state("A") + "states.A.play = 'Walk'"));
    let mut double =
        |call: Call| call.root_motion.into_iter().for_each(|motion| motion.translation.z *= 2.0);
    a.animator.advance_with(0.25, &mut a.step, &mut double).unwrap();
    assert_eq!(a.step.root_motion().translation.z, 0.5);
}
