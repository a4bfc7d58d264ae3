//! Whether conditions can hold together, by trying the few values that tell them apart.

use crate::desc::ParameterKind;
use crate::graph::{Condition, Expression, Operand, ParameterSlots};

/// The most values to try for one question. Beyond it, the answer is that they can.
const BUDGET: usize = 512;

/// Whether some values make `holding` true and each of `failing` false; true if in doubt.
pub(super) fn can_hold(
    parameters: &ParameterSlots,
    holding: &Condition,
    failing: &[&Condition],
) -> bool {
    Search::new(parameters, holding, failing).succeeds()
}

/// Whether `condition` can hold while no trigger is set, and so in update after update.
pub(super) fn can_stay_true(parameters: &ParameterSlots, condition: &Condition) -> bool {
    let mut search = Search::new(parameters, condition, &[]);
    let is_trigger = |parameter: &&u16| {
        parameters.slots[usize::from(**parameter)].kind == ParameterKind::Trigger
    };
    search.chosen.extend(condition.parameters.iter().filter(is_trigger).map(|&one| (one, 0.0)));
    search.succeeds()
}

struct Search<'a> {
    parameters: &'a ParameterSlots,
    /// Each condition, and the outcome wanted of it.
    goals: Vec<(&'a Condition, bool)>,
    chosen: Vec<(u16, f64)>,
    budget: usize,
}

impl<'a> Search<'a> {
    fn new(
        parameters: &'a ParameterSlots,
        holding: &'a Condition,
        failing: &[&'a Condition],
    ) -> Self {
        let failing = failing.iter().map(|&condition| (condition, false));
        let goals = [(holding, true)].into_iter().chain(failing).collect();
        Self { parameters, goals, chosen: Vec::new(), budget: BUDGET }
    }

    fn succeeds(&mut self) -> bool {
        let is_missed = |(condition, wanted): &(&Condition, bool)| {
            self.outcome(&condition.expression) == Some(!wanted)
        };
        if self.goals.iter().any(is_missed) {
            return false;
        }
        let mut named = self.goals.iter().flat_map(|(condition, _)| &condition.parameters);
        let Some(&open) = named.find(|&&one| self.value(one).is_none()) else { return true };
        self.telling_values(open).into_iter().any(|value| {
            let Some(left) = self.budget.checked_sub(1) else { return true };
            self.budget = left;
            self.chosen.push((open, value));
            let succeeds = self.succeeds();
            self.chosen.pop();
            succeeds
        })
    }

    fn value(&self, parameter: u16) -> Option<f64> {
        self.chosen.iter().find(|(one, _)| *one == parameter).map(|(_, value)| *value)
    }

    /// `None` while it depends on a value not yet chosen, or on how two parameters compare.
    fn outcome(&self, expression: &Expression) -> Option<bool> {
        match expression {
            Expression::Compare(parameter, comparison, Operand::Constant(constant)) => {
                let value = self.value(*parameter)?;
                Some(match value.partial_cmp(constant)? {
                    std::cmp::Ordering::Less => comparison.less,
                    std::cmp::Ordering::Equal => comparison.equal,
                    std::cmp::Ordering::Greater => comparison.greater,
                })
            }
            Expression::Compare(..) => None,
            Expression::Not(inner) => self.outcome(inner).map(|holds| !holds),
            Expression::All(parts) => self.joined(parts, false),
            Expression::Any(parts) => self.joined(parts, true),
        }
    }

    /// The outcome of parts of which one that is `decisive` settles the whole.
    fn joined(&self, parts: &[Expression], decisive: bool) -> Option<bool> {
        let mut whole = Some(!decisive);
        for part in parts {
            match self.outcome(part) {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => whole = None,
            }
        }
        whole
    }

    /// A value at, just below and just above each number that `parameter` is compared with.
    fn telling_values(&self, parameter: u16) -> Vec<f64> {
        let mut numbers = vec![0.0];
        for (condition, _) in &self.goals {
            collect_numbers(&condition.expression, parameter, &mut numbers);
        }
        let around = |number: f64| match self.parameters.slots[usize::from(parameter)].kind {
            ParameterKind::Bool | ParameterKind::Trigger => [0.0, 1.0, 1.0],
            ParameterKind::Int => [number.ceil() - 1.0, number.floor(), number.floor() + 1.0],
            ParameterKind::Float => [number.next_down(), number, number.next_up()],
        };
        let mut values: Vec<f64> = numbers.into_iter().flat_map(around).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }
}

fn collect_numbers(expression: &Expression, parameter: u16, numbers: &mut Vec<f64>) {
    match expression {
        Expression::Compare(one, _, Operand::Constant(number)) if *one == parameter => {
            numbers.push(*number);
        }
        Expression::Compare(..) => {}
        Expression::Not(inner) => collect_numbers(inner, parameter, numbers),
        Expression::All(parts) | Expression::Any(parts) => {
            parts.iter().for_each(|part| collect_numbers(part, parameter, numbers));
        }
    }
}
