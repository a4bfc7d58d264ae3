//! Why a transition did not fire.

use std::mem::discriminant;

use indexmap::IndexMap;
use sinew::Pose;
use sinew::animator::{Reason, Verdict};
use sinew::assets::script::Runner;
use sinew::pose::UnknownName;

use super::Observer;
use crate::console::{self, printable};
use crate::failure::{Failure, Outcome};

const ANY: &str = "Any";

#[derive(Clone)]
pub(super) struct Question {
    from: String,
    to: String,
    tick: Option<u64>,
}

impl Question {
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        let usage = "write it as 'FROM->TO' or 'FROM->TO@TICK', in quotes; tick 1 is the first";
        let (from, rest) = text.split_once("->").ok_or(usage)?;
        let (to, tick) = match rest.rsplit_once('@').map(|(to, tick)| (to, tick.trim().parse())) {
            Some((_, Ok(0))) => return Err(usage),
            Some((to, Ok(tick))) => (to, Some(tick)),
            _ => (rest, None),
        };
        Ok(Self { from: from.trim().into(), to: to.trim().into(), tick })
    }

    fn is_about(&self, verdict: &Verdict) -> bool {
        names(&self.from, source(verdict)) && names(&self.to, &verdict.to)
    }

    /// Why it is about none of these.
    fn mistake(&self, all: &[Verdict]) -> Failure {
        let ends = || all.iter().flat_map(|verdict| [source(verdict), &verdict.to]);
        let unknown =
            [&self.from, &self.to].into_iter().find(|name| !ends().any(|end| names(name, end)));
        Failure::Message(match unknown {
            Some(name) => {
                format!("--why-not: {}", UnknownName::new("transition's state", name, ends()))
            }
            None => {
                let sources = all.iter().filter(|verdict| names(&self.to, &verdict.to)).map(source);
                let (Self { from, to, .. }, sources) =
                    (self, sources.collect::<Vec<_>>().join(", "));
                format!(
                    "--why-not: no transition leads from `{from}` to `{to}`; those to it start from: {sources}"
                )
            }
        })
    }
}

fn source(verdict: &Verdict) -> &str {
    verdict.from.as_deref().unwrap_or(ANY)
}

/// Whether `name` is `path` or its end.
fn names(name: &str, path: &str) -> bool {
    path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Ticks in a row with the same kind of reason.
struct Stretch {
    ticks: [u64; 2],
    /// That of its first tick.
    reason: Reason,
}

pub(super) struct Inquiry {
    question: Question,
    /// By the heading of each transition that was asked about.
    answers: IndexMap<String, Vec<Stretch>>,
    /// Whether standard output is taken, so that answers go to standard error.
    shares_output: bool,
}

impl Inquiry {
    pub(super) fn new(question: Question, runner: &Runner, shares_output: bool) -> Outcome<Self> {
        let (asked, last) = (question.tick.unwrap_or(1), runner.total_ticks());
        if asked > last {
            return Err(Failure::Usage(format!(
                "--why-not: the run ends at tick {last}; raise --seconds"
            )));
        }
        Ok(Self { question, answers: IndexMap::new(), shares_output })
    }

    fn answer(&mut self) -> Outcome {
        let mut lines = Vec::new();
        for (heading, stretches) in self.answers.drain(..) {
            lines.push(heading);
            lines.extend(stretches.iter().map(
                |Stretch { ticks: [first, last], reason }| match first == last {
                    true => format!("  tick {first}: {reason}"),
                    false => format!("  tick {first}, and likewise until {last}: {reason}"),
                },
            ));
        }
        for line in lines.iter().map(printable) {
            if self.shares_output { console::note(line) } else { console::print(line)? }
        }
        Ok(())
    }
}

impl Observer for Inquiry {
    fn observe(&mut self, runner: &Runner, _: &Pose) -> Outcome {
        let (tick, verdicts) = (runner.ticks(), runner.step().verdicts());
        if tick == 1 && !verdicts.iter().any(|verdict| self.question.is_about(verdict)) {
            return Err(self.question.mistake(verdicts));
        }
        if self.question.tick.is_some_and(|asked| asked != tick) {
            return Ok(());
        }
        for verdict in verdicts.iter().filter(|verdict| self.question.is_about(verdict)) {
            let heading = format!("{} -> {} ({})", source(verdict), verdict.to, verdict.location);
            let stretches = self.answers.entry(heading).or_default();
            match stretches.last_mut().filter(|last| is_alike(&last.reason, &verdict.reason)) {
                Some(last) => last.ticks[1] = tick,
                None => {
                    stretches.push(Stretch { ticks: [tick; 2], reason: verdict.reason.clone() })
                }
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Outcome {
        self.answer()
    }
}

/// People ask why when an expectation fails, which ends the run early.
impl Drop for Inquiry {
    fn drop(&mut self) {
        self.answer().ok();
    }
}

/// Numbers that move every tick do not make a new reason, but a flag that flips does.
fn is_alike(a: &Reason, b: &Reason) -> bool {
    use sinew::animator::ParameterValue::Float;
    match (a, b) {
        (Reason::Condition { values: a, .. }, Reason::Condition { values: b, .. }) => {
            a.iter().zip(b).all(|((_, a), (_, b))| matches!(a, Float(_)) || a == b)
        }
        (Reason::ExitTime { .. }, _) => discriminant(a) == discriminant(b),
        _ => a == b,
    }
}
