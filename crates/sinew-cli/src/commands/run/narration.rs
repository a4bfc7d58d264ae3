//! A run in words: for captions, and for a run with nothing else to write.

use sinew::animator::{EventKind, LayerInfo};
use sinew::assets::script::Runner;
use sinew::{Animator, Event, Pose};

use super::Observer;
use crate::console::{self, printable};
use crate::failure::Outcome;

/// Prints each change of state, and each event.
#[derive(Default)]
pub(super) struct Narrator {
    /// By layer, what was last said of it.
    states: Vec<String>,
}

impl Observer for Narrator {
    fn observe(&mut self, runner: &Runner, _: &Pose) -> Outcome {
        let states: Vec<String> = runner.animator().layers().map(state).collect();
        let changed =
            states.iter().enumerate().filter(|&(layer, now)| self.states.get(layer) != Some(now));
        let events = runner.step().events().iter().map(|fired| format!("  {}", event(fired)));
        for line in changed.map(|(_, now)| now.clone()).chain(events) {
            console::print(format_args!("{:8.3} s  {}", runner.time(), printable(line)))?;
        }
        self.states = states;
        Ok(())
    }
}

/// A line for each layer, with the heaviest clip where that says more than the state does.
pub(super) fn caption(animator: &Animator) -> String {
    let line = |layer: LayerInfo| {
        let heaviest = layer.clips().max_by(|a, b| a.weight.total_cmp(&b.weight));
        let is_news = |clip: &str| {
            layer.next().is_none() && !clip.eq_ignore_ascii_case(layer.current().name())
        };
        match heaviest.filter(|clip| is_news(clip.name)) {
            Some(clip) => format!("{} ({})", state(layer), clip.name),
            None => state(layer),
        }
    };
    animator.layers().map(line).collect::<Vec<_>>().join("\n")
}

fn state(layer: LayerInfo) -> String {
    let next = layer.next().map(|next| format!(" → {}", next.path())).unwrap_or_default();
    format!("{}: {}{next}", layer.name(), layer.current().path())
}

pub(super) fn event(event: &Event) -> String {
    let detail = match event.kind() {
        EventKind::Begin => Some("begins"),
        EventKind::End => Some("ends"),
        EventKind::Interrupted => Some("is interrupted"),
        _ => event.value(),
    };
    detail.map_or(event.name().to_owned(), |detail| format!("{} {detail}", event.name()))
}
