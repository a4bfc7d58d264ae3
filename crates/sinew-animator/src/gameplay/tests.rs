use serde_json::json;
use sinew_pose::{Joint, Model, Rig, Transform};

use super::*;
use crate::{Animator, Binder, Parameter, Step, Trigger};

const DT: f32 = 0.25;

/// Stands until `swing`, then swings for a second with a `hit` at 0.6 s.
fn animator() -> Animator {
    let desc = json!({
        "format": 1,
        "parameters": { "swing": "trigger" },
        "clips": { "swing": { "duration": 1.0, "events": [{ "name": "hit", "at": 0.6 }] } },
        "layers": [{ "name": "Base", "start": "Stand", "states": {
            "Stand": { "transitions": [{ "to": "Swing", "when": "swing" }] },
            "Swing": { "play": "swing", "transitions": [{ "to": "Stand", "exit_time": 1.0 }] },
        } }],
    });
    let model = Model::new(Rig::new([Joint::new("root", None, Transform::IDENTITY)]).unwrap());
    Binder::new(&model).bind(&serde_json::from_value(desc).unwrap()).unwrap().spawn()
}

type Name = &'static str;

/// The calls so far, and the states to request during calls such as `update a`.
#[derive(Default)]
struct Script {
    calls: Vec<String>,
    requests: Vec<(Name, Name)>,
}

struct Scripted(Name);

impl Scripted {
    fn call(&self, hook: &str, script: &mut Script, tick: &mut Tick<Name>) -> Outcome {
        let call = format!("{hook} {}", self.0);
        let from = tick.previous().filter(|_| hook == "enter").map(|key| format!(" from {key}"));
        script.calls.push(format!("{call}{} {}", from.unwrap_or_default(), tick.time_in_state()));
        let mut requests = script.requests.iter().filter(|(when, _)| *when == call);
        Ok(requests.try_for_each(|(_, key)| tick.request(key))?)
    }
}

impl State<Name, Script> for Scripted {
    fn enter(&self, script: &mut Script, tick: &mut Tick<Name>) -> Outcome {
        self.call("enter", script, tick)
    }
    fn update(&self, script: &mut Script, tick: &mut Tick<Name>) -> Outcome {
        self.call("update", script, tick)
    }
    fn exit(&self, script: &mut Script, tick: &mut Tick<Name>) -> Outcome {
        self.call("exit", script, tick)
    }
}

fn machine() -> StateMachine<Name, Script> {
    let first = StateMachine::new("a", Scripted("a"));
    ["b", "chase"].into_iter().fold(first, |all, key| all.with(key, Scripted(key)).unwrap())
}

/// The calls of one update, or its error.
fn update(machine: &mut StateMachine<Name, Script>, requests: &[(Name, Name)]) -> String {
    let mut script = Script { requests: requests.into(), ..Script::default() };
    match machine.update(DT, &mut script, &mut animator(), &[]) {
        Ok(()) => script.calls.join(", "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_first_state_is_entered_exactly_once() {
    let machine = &mut machine();
    assert_eq!(update(machine, &[]), "enter a 0, update a 0.25");
    assert_eq!(update(machine, &[]), "update a 0.5");
}

#[test]
fn a_change_follows_the_update_that_asked_and_the_last_request_wins() {
    let machine = &mut machine();
    let calls = update(machine, &[("update a", "chase"), ("update a", "b")]);
    assert_eq!(calls, "enter a 0, update a 0.25, exit a 0.25, enter b from a 0");
    assert_eq!((machine.current(), machine.time_in_state()), ("b", 0.0));
    assert_eq!(update(machine, &[]), "update b 0.25");
}

#[test]
fn the_games_request_applies_before_the_update_and_entry_can_pass_it_on() {
    let machine = &mut machine();
    machine.request("b").unwrap();
    assert_eq!(
        update(machine, &[("enter b", "chase")]),
        "enter a 0, exit a 0, enter b from a 0, exit b 0, enter chase from b 0, update chase 0.25"
    );
}

#[test]
fn requesting_the_current_state_restarts_it() {
    let calls = update(&mut machine(), &[("update a", "a")]);
    assert_eq!(calls, "enter a 0, update a 0.25, exit a 0.25, enter a from a 0");
}

#[test]
fn a_key_cannot_be_registered_twice() {
    let error = machine().with("b", Scripted("b")).unwrap_err();
    assert!(matches!(error, Error::Duplicate(key) if key == "b"));
}

#[test]
fn an_unknown_state_is_refused_with_the_nearest_name() {
    let (machine, unknown) = (&mut machine(), "no state named `chace`; did you mean `chase`?");
    assert_eq!(machine.request("chace").unwrap_err().to_string(), unknown);
    let error = update(machine, &[("update a", "b"), ("update a", "chace")]);
    assert_eq!(error, format!("`update` of state `a` failed: {unknown}"));
    assert_eq!(update(machine, &[]), "update a 0.5", "a failed update drops its requests");
}

#[test]
fn a_request_in_exit_is_refused_and_the_state_stays() {
    let machine = &mut machine();
    let error = update(machine, &[("update a", "b"), ("exit a", "chase")]);
    assert!(error.contains("requested a change in `exit`"), "{error}");
    assert!(update(machine, &[("update a", "b")]).ends_with("exit a 0.5, enter b from a 0"));
}

#[test]
fn states_that_enter_one_another_for_ever_are_an_error() {
    let error = update(&mut machine(), &[("enter a", "b"), ("enter b", "a")]);
    assert!(error.starts_with("states keep requesting changes"), "{error}");
}

#[test]
fn a_bad_step_calls_nothing() {
    for dt in [-DT, f32::NAN, f32::INFINITY] {
        let mut script = Script::default();
        let outcome = machine().update(dt, &mut script, &mut animator(), &[]);
        assert!(matches!(outcome, Err(Error::BadStep(_))) && script.calls.is_empty());
    }
}

#[test]
fn stopping_leaves_the_state_once_and_starts_over() {
    let (machine, mut script) = (&mut machine(), Script::default());
    update(machine, &[("update a", "b")]);
    for _ in 0..2 {
        machine.stop(&mut script, &mut animator(), &[]).unwrap();
    }
    assert_eq!(script.calls, ["exit b 0"]);
    assert_eq!(update(machine, &[]), "enter a 0, update a 0.25");
}

#[test]
fn a_clone_goes_on_from_where_it_was_taken() {
    let machine = &mut machine();
    update(machine, &[]);
    let mut saved = machine.clone();
    update(machine, &[("update a", "b")]);
    assert_eq!(update(&mut saved, &[]), "update a 0.5");
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    Rest,
    Swing,
}

struct Rest;

impl State<Stance, u32> for Rest {
    fn update(&self, _: &mut u32, tick: &mut Tick<Stance>) -> Outcome {
        if tick.time_in_state() >= 1.0 {
            tick.request(Stance::Swing)?;
        }
        Ok(())
    }
}

/// Counts hits, and lasts as long as the animator swings.
struct Swing(Parameter<Trigger>);

impl State<Stance, u32> for Swing {
    fn enter(&self, _: &mut u32, tick: &mut Tick<Stance>) -> Outcome {
        Ok(tick.animator.trigger(self.0)?)
    }

    fn update(&self, hits: &mut u32, tick: &mut Tick<Stance>) -> Outcome {
        *hits += u32::from(tick.event("hit").is_some());
        if tick.animator.layers().all(|layer| layer.current().is_named("Stand")) {
            tick.request(Stance::Rest)?;
        }
        Ok(())
    }
}

#[test]
fn states_follow_the_animator_and_its_events_without_allocating() {
    let (mut animator, mut step, mut hits) = (animator(), Step::new(), 0);
    let swing = Swing(animator.controller().trigger("swing").unwrap());
    let mut machine = StateMachine::new(Stance::Rest, Rest).with(Stance::Swing, swing).unwrap();
    let mut swings = 0;
    while swings < 10 && animator.clock() < 60.0 {
        animator.advance(DT, &mut step).unwrap();
        let heap = allocation_counter::measure(|| {
            let before = machine.clone();
            machine.update(DT, &mut hits, &mut animator, step.events()).unwrap();
            swings +=
                u32::from([before.current(), machine.current()] == [Stance::Swing, Stance::Rest]);
        });
        assert_eq!(heap.count_total, 0);
    }
    assert_eq!((swings, hits), (10, 10));
}
