//! What is drawn over a chart's nodes and arrows: the selection, the problems and the run.

use std::collections::BTreeMap;

use sinew::animator::StateInfo;
use sinew::{Problem, Severity};

use super::chart::{Chart, Role};
use crate::document::place;
use crate::{Run, Selection};

/// A node or an arrow, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    Node(usize),
    Arrow(usize),
}

/// The selected items, in order of index.
pub(super) fn selected(chart: &Chart, selection: &Selection) -> Vec<Item> {
    let item = |at| {
        let own = || chart.nodes.iter().position(|node| node.own.as_ref() == Some(at));
        let node = chart.node_of(at).filter(|&node| chart.nodes[node].at == *at);
        chart.arrow_at(at).map(Item::Arrow).or_else(|| node.or_else(own).map(Item::Node))
    };
    let mut items: Vec<Item> = selection.all().iter().filter_map(item).collect();
    items.sort_unstable();
    items
}

/// Each item's problems. A node also has those of its arrows, and of all that it holds.
#[derive(Default)]
pub(super) struct Faults {
    problems: Vec<Problem>,
    by_item: BTreeMap<Item, Vec<usize>>,
}

impl Faults {
    pub(super) fn new(chart: &Chart, problems: &[Problem]) -> Self {
        let mut by_item: BTreeMap<Item, Vec<usize>> = BTreeMap::new();
        for (index, Problem { location, .. }) in problems.iter().enumerate() {
            let thing = place::owner(location).1;
            let is_start = *location == chart.machine.at("start");
            let node = (chart.node_of(location))
                .or_else(|| chart.node_of(&chart.machine.at("entry")).filter(|_| is_start))
                .or_else(|| chart.nodes.iter().position(|node| node.own.as_ref() == Some(&thing)));
            let arrow = chart.arrow_at(&thing).map(Item::Arrow);
            for item in node.map(Item::Node).into_iter().chain(arrow) {
                by_item.entry(item).or_default().push(index);
            }
        }
        Self { problems: problems.to_vec(), by_item }
    }

    pub(super) fn are_for(&self, problems: &[Problem]) -> bool {
        self.problems == problems
    }

    pub(super) fn of(&self, item: Item) -> impl Iterator<Item = &Problem> {
        self.by_item.get(&item).into_iter().flatten().map(|&index| &self.problems[index])
    }

    pub(super) fn worst(&self, item: Item) -> Option<Severity> {
        let severities = self.by_item.contains_key(&item).then(|| self.of(item))?;
        severities.map(|problem| problem.severity).max_by_key(|&own| own == Severity::Error)
    }
}

/// A node that is playing, or holds a state that is.
pub(super) struct Playing {
    pub node: usize,
    /// How far through its loop, from 0 to 1.
    pub progress: f32,
    /// Its share of a fade, or 1.
    pub weight: f32,
    /// For a machine, the name of that state.
    pub inner: Option<String>,
}

/// What the run is doing in the chart's layer.
#[derive(Default)]
pub(super) struct Activity {
    /// The heavier first.
    pub states: Vec<Playing>,
    /// The arrow of the transition that is running or has just been made, and its progress.
    pub fade: Option<(usize, f32)>,
}

impl Activity {
    pub(super) fn new(chart: &Chart, layer_name: &str, run: &Run) -> Self {
        let Some(layer) = run.animator().layers().find(|layer| layer.name() == layer_name) else {
            return Self::default();
        };
        let playing = |(state, weight): (Option<StateInfo>, f32)| {
            let node = chart.node_of(chart.outline.node(state?.path())?)?;
            let (state, time) = (state?, state?.normalized_time());
            let progress =
                if state.is_looping() { time.rem_euclid(1.0) } else { time.clamp(0.0, 1.0) };
            let inner = (chart.nodes[node].role == Role::Machine).then(|| state.name().to_owned());
            Some(Playing { node, progress: progress as f32, weight, inner })
        };
        let fade = layer.transition();
        let faded = fade.map_or(0.0, |fade| fade.progress);
        let sides = [(Some(layer.current()), 1.0 - faded), (layer.next(), faded)];
        let mut states: Vec<Playing> = sides.into_iter().filter_map(playing).collect();
        states.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let switch = || {
            let (at, age) = run.recent_switch(place::layer_index(&chart.machine)?)?;
            Some((chart.arrow_at(&at)?, age))
        };
        let fade = fade.and_then(|fade| Some((chart.arrow_at(fade.location?)?, faded)));
        Self { states, fade: fade.or_else(switch) }
    }
}
