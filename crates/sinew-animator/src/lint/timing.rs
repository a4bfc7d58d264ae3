//! Exit times, fades and windows that do not fit the clips that they wait on.

use std::collections::{BTreeMap, BTreeSet};

use super::Subject;
use crate::Diagnostics;
use crate::animation::Mark;
use crate::desc::{Interruption, ParameterKind};
use crate::graph::{Logic, Node, State, Target, Transition};
use crate::time::Cycles;

/// Normalised times closer than this are taken to be meant as the same.
const MARGIN: f32 = 1e-3;

/// What matters here of a clip or a tree, whatever its blend.
struct Played<'a> {
    /// The seconds that one loop can take.
    shortest: f32,
    longest: f32,
    is_looping: bool,
    windows: BTreeSet<&'a str>,
    /// The event or window that starts last, by phase.
    last_event: Option<(f32, &'a str)>,
}

/// The layer's states, with what each plays unless errors leave that in doubt.
struct Timing<'a> {
    subject: &'a Subject<'a>,
    logic: &'a Logic,
    played: Vec<Option<&'a Played<'a>>>,
    /// By state, the transitions that lead straight to it.
    arrivals: Vec<Vec<&'a Transition>>,
    /// No synced layer stretches the states.
    has_own_pace: bool,
    /// Some transition through Entry or Exit starts its state, whichever that is, part of the way in.
    has_late_legs: bool,
}

pub(super) fn check(subject: &Subject, index: usize, out: &mut Diagnostics) {
    let (graph, layer) = (subject.graph, &subject.graph.layers[index]);
    let logic = &*layer.logic;
    let mut motions = BTreeMap::new();
    for role in &layer.roles {
        motions.entry(role.motion).or_insert_with(|| Played::of(subject, role.motion));
    }
    let played = (logic.states.iter().zip(&layer.roles))
        .map(|(state, role)| {
            motions[&role.motion].as_ref().filter(|_| subject.is_sound(&state.at.at("play")))
        })
        .collect();
    let mut arrivals = vec![Vec::new(); logic.states.len()];
    let mut has_late_legs = false;
    for transition in logic.transitions.iter().filter(|way| way.disabled.is_none()) {
        match transition.target {
            Target::State(state) => arrivals[usize::from(state)].push(transition),
            Target::Entry(_) | Target::Exit(_) => has_late_legs |= starts_late(transition),
        }
    }
    let has_own_pace = !layer.views.iter().skip(1).any(|&view| graph.layers[view].affects_timing);
    let timing = Timing { subject, logic, played, arrivals, has_own_pace, has_late_legs };
    timing.any_state(out);
    (0..logic.states.len()).for_each(|state| timing.state(state, out));
}

impl<'a> Played<'a> {
    fn of(subject: &Subject<'a>, motion: Option<usize>) -> Option<Self> {
        let leaves = match motion {
            Some(index) if !subject.is_motion_sound(index) => return None,
            Some(index) => subject.leaves(&subject.graph.motions[index]),
            None => &[],
        };
        let is_unbounded = motion.is_some_and(|index| adds_up(&subject.graph.motions[index].root));
        let lengths = || leaves.iter().map(|leaf| leaf.length);
        let windows = leaves.iter().flat_map(|leaf| &leaf.animation.windows);
        let in_order = leaves.iter().filter(|leaf| {
            !leaf.is_reversed && leaf.warp.is_none() && leaf.cycle_offset == Cycles::default()
        });
        let events = in_order.map(|leaf| &*leaf.animation).flat_map(|clip| {
            clip.marks.iter().filter_map(|(phase, mark)| {
                let data = match mark {
                    Mark::Moment(data) => data,
                    &Mark::Edge { window, is_start: true } => {
                        &clip.windows[usize::from(window)].data
                    }
                    Mark::Edge { .. } => return None,
                };
                Some((phase.to_f64() as f32, data.name.as_str()))
            })
        });
        Some(Self {
            shortest: lengths().reduce(f32::min).unwrap_or(1.0),
            longest: lengths()
                .chain(is_unbounded.then_some(f32::INFINITY))
                .reduce(f32::max)
                .unwrap_or(1.0),
            is_looping: leaves.iter().all(|leaf| leaf.is_looping),
            windows: windows.map(|window| window.data.name.as_str()).collect(),
            last_event: events.max_by(|a, b| a.0.total_cmp(&b.0)),
        })
    }
}

/// Whether its weights can come to more than 1, and so its loop outlast all its clips.
fn adds_up(node: &Node) -> bool {
    matches!(node, Node::Direct { normalize: false, .. })
        || node.children().into_iter().any(adds_up)
}

fn starts_late(transition: &Transition) -> bool {
    transition.offset != 0.0 || transition.is_synced
}

fn exit_time(transition: &Transition) -> Option<f32> {
    transition.exit_time.map(|time| time.to_f64() as f32)
}

/// The exit time of a transition that waits for nothing else.
fn sure_exit_time(transition: &Transition) -> Option<f32> {
    exit_time(transition)
        .filter(|&time| time > 0.0)
        .filter(|_| transition.condition.text.is_empty() && transition.window.is_none())
}

impl Timing<'_> {
    fn sound(&self, state: Option<&State>) -> impl Iterator<Item = &Transition> + Clone {
        self.logic.enabled(state).filter(|transition| self.subject.is_sound(&transition.at))
    }

    fn any_state(&self, out: &mut Diagnostics) {
        let all: Option<Vec<&Played>> = self.played.iter().copied().collect();
        let windows = all.map(|all| all.iter().flat_map(|one| &one.windows).copied().collect());
        for transition in self.sound(None) {
            self.exit_with_input(transition, None, out);
            windows
                .iter()
                .for_each(|windows| missing_window(transition, windows, "this layer", out));
        }
    }

    fn state(&self, index: usize, out: &mut Diagnostics) {
        let (state, Some(played)) = (&self.logic.states[index], self.played[index]) else { return };
        let sure_exits =
            self.sound(Some(state)).filter_map(|way| Some((sure_exit_time(way)?, way)));
        let first_exit = sure_exits.min_by(|a, b| a.0.total_cmp(&b.0));
        for transition in self.sound(Some(state)) {
            // A branch taken on the way out of a one-shot, such as a combo, keeps nobody waiting.
            if played.is_looping || first_exit.is_none() || exit_time(transition) == Some(0.0) {
                self.exit_with_input(transition, Some(played), out);
            }
            missing_window(transition, &played.windows, &format!("`{}`", state.path), out);
        }
        let is_steady = self.has_own_pace && state.speed_by.is_none() && state.speed > 0.0;
        let is_missed = is_steady && self.exits_inside_fade(index, played, out);
        let starts_at_zero =
            !self.has_late_legs && !self.arrivals[index].iter().copied().any(starts_late);
        if let Some(exit) = first_exit.filter(|_| is_steady && starts_at_zero && !is_missed) {
            self.beyond_exit(state, played, exit, out);
        }
    }

    fn exit_with_input(
        &self,
        transition: &Transition,
        played: Option<&Played>,
        out: &mut Diagnostics,
    ) {
        let Some(time) = exit_time(transition) else { return };
        let (at, condition) = (transition.at.at("exit_time"), &transition.condition.text);
        let slots = &self.subject.graph.parameters.slots;
        let named = transition.condition.parameters.iter().map(|&one| &slots[usize::from(one)]);
        let inputs = named.filter(|slot| !slot.is_driven);
        let triggers = inputs.clone().filter(|slot| slot.kind == ParameterKind::Trigger);
        // Finishing a loop is a usual wish, and so is a trigger timed to outlast one.
        let is_meant = match triggers.map(|slot| slot.lifetime).reduce(f32::min) {
            Some(seconds) => {
                played.is_some_and(|played| (played.shortest..=1e6).contains(&seconds))
            }
            None => time == 1.0,
        };
        if time == 0.0 {
            out.warn(
                "zero-exit-time",
                &at,
                "an exit time of 0 is first crossed after a whole loop, not on entering",
                "to leave at once, remove it and keep a condition, such as `when = \"true\"`",
            );
        } else if time > 1.0 && !transition.condition.parameters.is_empty() {
            out.warn(
                "late-exit-time",
                &at,
                format!("an exit time above 1 comes once, so `{condition}` gets no second chance"),
                "use one of at most 1, which comes in every loop, or remove it",
            );
        } else if inputs.count() > 0 && !is_meant {
            out.warn(
                "exit-time-on-input",
                &at,
                format!("`{condition}` is tested only at the exit time, so the answer can be a loop late"),
                "remove `exit_time` to respond at once, or require a `window` instead",
            );
        }
    }

    /// Warns of the exit times that pass unheeded during the longest fade into the state.
    fn exits_inside_fade(&self, index: usize, played: &Played, out: &mut Diagnostics) -> bool {
        let state = &self.logic.states[index];
        let fades = self.arrivals[index].iter().filter_map(|way| {
            let seconds = self.deaf_seconds(way)?;
            Some((way.offset, way.offset + seconds * state.speed / played.longest, seconds))
        });
        let Some((from, to, seconds)) = fades.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return false;
        };
        let is_inside =
            |way: &&Transition| exit_time(way).is_some_and(|time| from < time && time <= to);
        let mut missed = self.sound(Some(state)).filter(is_inside).peekable();
        let is_any_missed = missed.peek().is_some();
        for transition in missed {
            out.warn(
                "exit-inside-fade",
                &transition.at.at("exit_time"),
                format!(
                    "this time passes unheeded during a fade of {seconds} s into `{}`",
                    state.path
                ),
                "shorten that fade, give it `interrupted_by = \"destination\"`, or exit later",
            );
        }
        is_any_missed
    }

    /// For how long at least `arrival` keeps its destination's transitions from being tried.
    fn deaf_seconds(&self, arrival: &Transition) -> Option<f32> {
        let is_deaf = matches!(arrival.interrupted_by, Interruption::None | Interruption::Source);
        if !is_deaf || arrival.is_inertial || arrival.is_synced {
            return None;
        }
        if !arrival.fade.is_normalized {
            return Some(arrival.fade.amount);
        }
        let (index, source) = arrival.source.map(|index| (index, self.logic.state(index)))?;
        let length = self.played[usize::from(index)]?.shortest / source.speed;
        (source.speed_by.is_none() && length.is_finite()).then(|| arrival.fade.seconds(length))
    }

    /// Warns of what would only come after the state has left by `exit`.
    fn beyond_exit(
        &self,
        state: &State,
        played: &Played,
        (time, exit): (f32, &Transition),
        out: &mut Diagnostics,
    ) {
        let is_final =
            matches!(exit.interrupted_by, Interruption::None | Interruption::Destination);
        let is_later = |way: &&Transition| exit_time(way).is_some_and(|own| own > time + MARGIN);
        for later in self.sound(Some(state)).filter(is_later).filter(|_| is_final) {
            let target = self.logic.path_of(exit.target);
            out.warn(
                "shadowed-transition",
                &later.at,
                format!("this never fires: the state has left for `{target}` at {time:.3}"),
                "give it an exit time no later than that one's, and list it first",
            );
        }
        let fade = match exit.fade {
            _ if exit.is_inertial => 0.0,
            fade if fade.is_normalized => fade.amount,
            fade => fade.amount * state.speed / played.shortest,
        };
        let plays_in_order = !state.is_reversed
            && state.cycle_offset == Cycles::default()
            && state.cycle_offset_by.or(state.time_by).is_none();
        let is_cut = |(phase, _): &(f32, &str)| plays_in_order && *phase > time + fade + MARGIN;
        if let Some((phase, name)) = played.last_event.filter(is_cut) {
            out.warn(
                "event-cut-off",
                &exit.at.at("exit_time"),
                format!(
                    "`{name}` never fires: it is {phase:.3} of the way through, and `{}` is over at {:.3}",
                    state.path,
                    time + fade
                ),
                "exit later, fade for longer, or move it earlier in its clip",
            );
        }
    }
}

fn missing_window(
    transition: &Transition,
    windows: &BTreeSet<&str>,
    source: &str,
    out: &mut Diagnostics,
) {
    let Some((name, _)) = &transition.window else { return };
    if !windows.contains(name.as_str()) {
        let remedy = match windows.is_empty() {
            true => "add it to a clip's `windows`".to_owned(),
            false => sinew_pose::UnknownName::new("window", name, windows).remedy(),
        };
        let message = format!("this never fires: no clip of {source} has a window `{name}`");
        out.warn("missing-window", &transition.at.at("window"), message, remedy);
    }
}
