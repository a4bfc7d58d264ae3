//! Random controllers that use every feature, and random input for them.

use fastrand::Rng;
use sinew_animator::{Animator, Controller, Switch};

use crate::fixture::{bind, one_layer};

const STATES: [&str; 5] = ["A", "B", "C", "D", "E"];

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

/// Each of `options` with a chance of one in four, joined for an inline table.
fn some(rng: &mut Rng, options: &[&str]) -> String {
    options.iter().filter(|_| rng.u8(..4) == 0).map(|option| format!("{option}, ")).collect()
}

fn tree(rng: &mut Rng, plays: &[&str]) -> String {
    let blend = pick(
        rng,
        &["1d", "direct", "simple_directional", "freeform_directional", "freeform_cartesian"],
    );
    let child = |rng: &mut Rng| {
        let place = match blend {
            "1d" => format!("at = {}", rng.i8(-2..3)),
            "direct" => format!("by = '{}'", pick(rng, &["u", "v"])),
            _ => format!("at = [{}, {}]", rng.i8(-2..3), rng.i8(-2..3)),
        };
        format!(
            "{{ {}play = '{}', {place} }}, ",
            some(rng, &["speed = -1.5", "cycle_offset = 0.3"]),
            pick(rng, plays)
        )
    };
    let children: String = (0..rng.u8(..5)).map(|_| child(rng)).collect();
    let by = [("1d", "by = 'u', "), ("direct", "")]
        .iter()
        .find(|(kind, _)| *kind == blend)
        .map_or("by = ['u', 'v'], ", |(_, by)| by);
    format!(
        "{{ {}blend = '{blend}', {by}children = [{children}] }}",
        some(rng, &["events = 'all'"])
    )
}

fn transitions(rng: &mut Rng, most: u8) -> String {
    let one = |rng: &mut Rng| {
        let to = pick(rng, &["A", "B", "C", "D", "E", "M", "Exit"]);
        let test = pick(
            rng,
            &[
                "when = 'go'",
                "when = 'other or u > 1'",
                "when = 'on and v < 0'",
                "exit_time = 0.6",
                "exit_time = 1",
                "window = 'w'",
            ],
        );
        let fade = pick(rng, &["fade = 0", "fade = 0.3", "fade = 0.01", "fade_normalized = 0.5"]);
        let source = pick(rng, &["none", "source", "destination", "source_then_destination"]);
        let extras = some(
            rng,
            &[
                "inertial = true",
                "sync = true",
                "offset = 0.4",
                "ordered = false",
                "to_self = false",
            ],
        );
        format!("{{ {extras}to = '{to}', {test}, {fade}, interrupted_by = '{source}' }}, ")
    };
    format!("[{}]", (0..rng.u8(..=most)).map(|_| one(rng)).collect::<String>())
}

fn machine(rng: &mut Rng, plays: &[&str]) -> String {
    let mut text = format!(
        "any_state = {}\nmachines.M.entry = [{{ to = 'E', when = 'on' }}]\n",
        transitions(rng, 1)
    );
    for name in STATES {
        let play = format!("play = '{}'", pick(rng, plays));
        let options = [
            "speed = -1",
            "speed_by = 'v'",
            "cycle_offset_by = 'u'",
            "write_defaults = false",
            "behaviours = [{ name = 'b' }]",
        ];
        let extras = some(rng, &options) + if rng.u8(..8) == 0 { "time_by = 'u', " } else { "" };
        let (scope, play) = (
            if name < "D" { "" } else { "machines.M." },
            if rng.u8(..6) == 0 { String::new() } else { play + ", " },
        );
        text += &format!(
            "{scope}states.{name} = {{ {play}{extras}transitions = {} }}\n",
            transitions(rng, 3)
        );
    }
    text
}

pub(crate) fn controller(rng: &mut Rng) -> Controller {
    let marks = "events = [{ name = 'e', at = 0 }, { name = 'e', at = 0.5 }], windows = [{ name = 'w', from = 0.2, to = 0.8 }]";
    let feet = |left, right| {
        format!(
            "loop = true, markers = [{{ name = 'l', at = {left} }}, {{ name = 'r', at = {right} }}]"
        )
    };
    let mut top = format!(
        "root_motion = 'Root'\nclips.walk = {{ from = '#Walk', {marks}, {} }}\nclips.run = {{ from = '#Run', {marks}, {} }}\nclips.veer = {{ from = '#Veer', {marks} }}\n",
        feet(0.0, 0.5),
        feet(0.6, 0.1)
    );
    let plays = ["p", "q", "walk", "run", "veer", "Pose", "Turning", "inner", "outer"];
    top += &format!(
        "trees.inner = {}\ntrees.outer = {}",
        tree(rng, &plays[..7]),
        tree(rng, &plays[..8])
    );
    let mut layers = machine(rng, &plays);
    for name in ["Second", "Third"].iter().take(rng.usize(..3)) {
        let options = some(rng, &["blend = 'additive'", "mask = ['Node']", "weight = 0.5"])
            .replace(", ", "\n");
        let synced = format!(
            "sync = 'Base'\nsync_timing = true\nstates.A.play = 'outer'\nstates.B.play = '{}'",
            pick(rng, &plays)
        );
        layers += &format!(
            "\n[[layers]]\nname = '{name}'\n{options}{}",
            if rng.u8(..3) == 0 { synced } else { machine(rng, &plays) }
        );
    }
    bind(&one_layer(&top, &layers))
}

/// A frame's length: mostly ordinary, sometimes nothing, backwards or long.
pub(crate) fn dt(rng: &mut Rng) -> f32 {
    [0.0, -0.1, 3.7, 1e-7].get(rng.usize(..30)).copied().unwrap_or_else(|| rng.f32() * 0.1)
}

/// Does something that a game might, or nothing.
pub(crate) fn poke(rng: &mut Rng, animator: &mut Animator) {
    let controller = animator.controller().clone();
    let number = [0.0, 1.0, 1e-30, -40.0]
        .get(rng.usize(..20))
        .copied()
        .unwrap_or_else(|| rng.f32() * 4.0 - 2.0);
    let layer = animator.layers().nth(rng.usize(..animator.layers().len())).unwrap().id();
    let state =
        controller.state_in(layer, pick(rng, &STATES)).or_else(|_| controller.state("A")).unwrap();
    match rng.u8(..16) {
        0 | 1 => animator.set(controller.float(pick(rng, &["u", "v"])).unwrap(), number),
        2 => animator.set(controller.bool("on").unwrap(), rng.bool()),
        3 => animator.trigger(controller.trigger(pick(rng, &["go", "other"])).unwrap()),
        4 => animator.cross_fade(state, rng.f32()),
        5 => animator.switch(Switch::to(state).at(number).fade_normalized(number.min(1.0))),
        6 => animator.set_layer_weight(layer, number),
        _ => Ok(()),
    }
    .unwrap();
}
