//! Transitions and branches whose conditions keep them from ever firing, or from ever stopping.

use super::Subject;
use super::solve::{can_hold, can_stay_true};
use crate::desc::Interruption;
use crate::graph::{Branch, Condition, Logic, Target, Transition};
use crate::{Diagnostics, Location};

/// How many of the entries just before one are compared with it, in each list.
const LOOK_BACK: usize = 32;

/// One that is tried earlier: its condition, and where it leads.
type Rival<'a> = (&'a Condition, Target);

pub(super) fn check(subject: &Subject, logic: &Logic, out: &mut Diagnostics) {
    let list = |state| -> Vec<&Transition> {
        logic.enabled(state).filter(|transition| subject.is_sound(&transition.at)).collect()
    };
    let any_state = list(None);
    check_transitions(subject, logic, &[], &any_state, out);
    any_state.iter().for_each(|transition| restarts(subject, logic, transition, out));
    for state in &logic.states {
        check_transitions(subject, logic, &any_state, &list(Some(state)), out);
    }
    for machine in &logic.machines {
        for (key, branches) in [("entry", &machine.entry), ("exit", &machine.exit)] {
            check_branches(subject, logic, branches, &machine.at.at(key), out);
        }
    }
}

fn check_transitions(
    subject: &Subject,
    logic: &Logic,
    tried_first: &[&Transition],
    list: &[&Transition],
    out: &mut Diagnostics,
) {
    for (place, later) in list.iter().enumerate() {
        let earlier = latest(tried_first).iter().chain(latest(&list[..place]));
        let rivals = earlier
            .filter(|earlier| is_ready_whenever(earlier, later))
            .map(|earlier| (&earlier.condition, earlier.target));
        check_condition(subject, logic, &later.condition, rivals, &later.at, out);
    }
}

fn check_branches(
    subject: &Subject,
    logic: &Logic,
    branches: &[Branch],
    at: &Location,
    out: &mut Diagnostics,
) {
    for (place, branch) in branches.iter().enumerate().filter(|_| subject.is_sound(at)) {
        let rivals = latest(&branches[..place]).iter().map(|one| (&one.condition, one.target));
        check_condition(subject, logic, &branch.condition, rivals, &at.at(place), out);
    }
}

fn latest<T>(list: &[T]) -> &[T] {
    &list[list.len().saturating_sub(LOOK_BACK)..]
}

/// Whether, conditions apart, `earlier` can start whenever `later` can.
fn is_ready_whenever(earlier: &Transition, later: &Transition) -> bool {
    let may_be_interrupted = earlier.source.is_some()
        && !earlier.is_ordered
        && !matches!(earlier.interrupted_by, Interruption::None | Interruption::Destination);
    let may_be_playing = match (earlier.target, later.source) {
        _ if earlier.to_self => false,
        (Target::State(target), Some(source)) => target == source,
        (target, _) => later.to_self || target != later.target,
    };
    (earlier.exit_time.is_none() || earlier.exit_time == later.exit_time)
        && (earlier.window.is_none() || earlier.window == later.window)
        && !may_be_interrupted
        && !may_be_playing
}

fn check_condition<'a>(
    subject: &Subject,
    logic: &Logic,
    condition: &Condition,
    rivals: impl Iterator<Item = Rival<'a>>,
    at: &Location,
    out: &mut Diagnostics,
) {
    let parameters = &subject.graph.parameters;
    if !can_hold(parameters, condition, &[]) {
        let message = format!("`{}` can never hold", condition.text);
        out.warn("impossible-condition", &at.at("when"), message, "correct it, or remove this");
        return;
    }
    let is_related =
        |rival: &Condition| rival.parameters.iter().all(|one| condition.parameters.contains(one));
    let (conditions, targets): (Vec<&Condition>, Vec<Target>) =
        rivals.filter(|(rival, _)| is_related(rival)).unzip();
    let suffices = |&rival: &&Condition| {
        rival.expression == condition.expression || !can_hold(parameters, condition, &[rival])
    };
    let winner = match conditions.iter().position(suffices) {
        Some(one) => format!("the one to `{}`", logic.path_of(targets[one])),
        None if conditions.len() > 1 && !can_hold(parameters, condition, &conditions) => {
            "one of several others".to_owned()
        }
        None => return,
    };
    out.warn(
        "shadowed-transition",
        at,
        format!("this never fires: whenever it could, {winner} is tried first and holds"),
        "list the narrower condition first; those from Any State come before a state's own",
    );
}

/// A transition from Any State that starts its destination over and over.
fn restarts(subject: &Subject, logic: &Logic, transition: &Transition, out: &mut Diagnostics) {
    let (parameters, condition) = (&subject.graph.parameters, &transition.condition);
    let is_untimed = transition.exit_time.is_none() && transition.window.is_none();
    if transition.to_self && is_untimed && can_stay_true(parameters, condition) {
        let target = logic.path_of(transition.target);
        out.warn(
            "endless-restart",
            &transition.at,
            format!(
                "`{target}` restarts in every update for as long as `{}` holds",
                condition.text
            ),
            "add `to_self = false`, or use a trigger",
        );
    }
}
