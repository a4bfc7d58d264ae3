//! What the graph shows of one machine.
//!
//! A transition that crosses machines is drawn to whatever stands for its far end: the machine
//! that holds it, or a node of its own if it lies outside.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use sinew::animator::Location;
use sinew::animator::desc::{ControllerDesc, TransitionDesc};

use super::routes::{MAX_TIDY_ARROWS, Route};
use crate::document::place::{self, Kind};
use crate::document::{Link, Outline, Target};

/// Positions are held to this, within which an `f32` still has fractions of a point.
const FAR: f32 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    State,
    Machine,
    /// A state or a machine outside the one on show.
    Elsewhere,
    Entry,
    Exit,
    AnyState,
}

impl Role {
    /// Whether it belongs to the machine, and so can have a `position` in the file.
    pub(super) fn is_member(self) -> bool {
        matches!(self, Self::State | Self::Machine)
    }

    pub(super) fn is_terminal(self) -> bool {
        matches!(self, Self::Entry | Self::Exit | Self::AnyState)
    }

    pub(super) fn size(self) -> Vec2 {
        if self.is_terminal() { vec2(90.0, 30.0) } else { vec2(170.0, 40.0) }
    }
}

#[derive(Debug)]
pub(super) struct Node {
    pub role: Role,
    /// For a terminal, the list of the arrows that leave it.
    pub at: Location,
    /// What a synced layer says about this state, if anything.
    pub own: Option<Location>,
    pub name: String,
    /// What it plays, how much it holds, or where it is.
    pub detail: String,
    pub is_start: bool,
    /// The top left corner that the file gives it.
    pub given: Option<Pos2>,
    pub rect: Rect,
}

impl Node {
    /// What selecting it selects.
    pub(super) fn subject(&self) -> &Location {
        self.own.as_ref().unwrap_or(&self.at)
    }

    /// The list that a new arrow from it joins.
    pub(super) fn outlet(&self) -> Option<Location> {
        match self.role {
            Role::State => Some(self.at.at("transitions")),
            Role::Machine => Some(self.at.at("exit")),
            Role::Entry | Role::AnyState => Some(self.at.clone()),
            Role::Elsewhere | Role::Exit => None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Arrow {
    /// A transition, a branch or a `start` key, which need not be written.
    pub at: Location,
    /// The indices of its source and its destination.
    pub ends: [usize; 2],
    /// Its condition, and then its timing, a line each.
    pub label: String,
    pub is_start: bool,
    pub is_muted: bool,
    pub route: Route,
}

#[derive(Debug, Default)]
pub(super) struct Chart {
    /// The layer on show, which may be synced.
    pub layer: usize,
    /// The machine on show, in the layer that has the logic.
    pub machine: Location,
    pub outline: Outline,
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    node_indices: HashMap<Location, usize>,
    arrow_indices: HashMap<Location, usize>,
}

/// The layer whose states and transitions `layer` has: itself, unless it is synced.
pub(super) fn logic_of(desc: &ControllerDesc, layer: usize) -> usize {
    let followed = desc.layers.get(layer).and_then(|layer| layer.sync.as_ref());
    desc.layers.iter().position(|other| Some(&other.name) == followed).unwrap_or(layer)
}

/// One end of a link, as seen from the machine on show.
enum End {
    Here(usize),
    Outside(Role, Location),
}

impl Chart {
    /// With no places or routes yet.
    pub(super) fn new(desc: &ControllerDesc, layer: usize, machine: &Location) -> Self {
        let mut chart = Self { layer, machine: machine.clone(), ..Self::default() };
        let (Some(scope), Some(logic)) = (place::scope(desc, machine), place::layer_index(machine))
        else {
            return chart;
        };
        for (name, state) in scope.states {
            let at = machine.at("states").at(name);
            let path = place::path(&at);
            let shown =
                if logic == layer { Some(state) } else { desc.layers[layer].states.get(&path) };
            let node = chart.add(Role::State, at, name, state.position);
            node.detail = shown.and_then(|shown| shown.play.clone()).unwrap_or_default();
            node.own = (logic != layer && shown.is_some())
                .then(|| place::of_layer(layer).at("states").at(&path));
        }
        for (name, inner) in scope.machines {
            let node =
                chart.add(Role::Machine, machine.at("machines").at(name), name, inner.position);
            node.detail = match inner.states.len() + inner.machines.len() {
                1 => "1 state".into(),
                count => format!("{count} states"),
            };
        }
        let (members, entry) = (chart.nodes.len(), machine.at("entry"));
        chart.add(Role::Entry, entry, "Entry", None);
        chart.add(Role::Exit, machine.at("exit"), "Exit", None);
        if place::kind(machine) == Some(Kind::Layer) {
            chart.add(Role::AnyState, machine.at("any_state"), "Any State", None);
        }
        if scope.start.is_none() && members > 0 {
            chart.connect(desc, machine.at("start"), [members, 0]);
        }
        let outline = Outline::new(desc, logic);
        outline.links().iter().for_each(|link| chart.add_link(desc, link));
        Self { outline, ..chart }
    }

    /// The node that is, or holds, what is at `at`.
    pub(super) fn node_of(&self, at: &Location) -> Option<usize> {
        let depth = self.machine.0.len();
        let within = |keys: usize| {
            let prefix =
                at.0.get(..depth + keys).filter(|_| place::is_within(at, &self.machine))?;
            self.node_indices.get(&Location(prefix.to_vec()))
        };
        self.node_indices.get(at).or_else(|| within(2)).or_else(|| within(1)).copied()
    }

    pub(super) fn arrow_at(&self, at: &Location) -> Option<usize> {
        self.arrow_indices.get(at).copied()
    }

    /// Where an arrow from `source` would lead if it ended on `node`, if it can.
    pub(super) fn target(&self, source: usize, node: usize) -> Option<Target> {
        let (source, Node { role, at, .. }) = (self.nodes[source].role, &self.nodes[node]);
        let is_top = place::kind(&self.machine) == Some(Kind::Layer);
        match role {
            Role::State | Role::Machine => Some(Target::Node(at.clone())),
            _ if source == Role::Entry => None,
            Role::Elsewhere if at.0.len() > 2 => Some(Target::Node(at.clone())),
            Role::Entry if !is_top => Some(Target::Node(self.machine.clone())),
            // To anything outside, `Exit` would mean another machine's.
            Role::Exit if is_top || source.is_member() => Some(Target::Exit),
            _ => None,
        }
    }

    /// The arrows to draw in `area`. Of very many, those that only pass through are left out.
    pub(super) fn arrows_in(&self, area: Rect) -> impl Iterator<Item = (usize, &Arrow)> {
        let is_there = move |&end: &usize| self.nodes[end].rect.intersects(area);
        self.arrows.iter().enumerate().filter(move |(_, arrow)| {
            arrow.route.bounds.intersects(area)
                && (self.arrows.len() <= MAX_TIDY_ARROWS || arrow.ends.iter().any(is_there))
        })
    }

    /// All that is drawn.
    pub(super) fn bounds(&self) -> Rect {
        let routes = self.arrows.iter().map(|arrow| arrow.route.bounds);
        self.nodes.iter().map(|node| node.rect).chain(routes).fold(Rect::NOTHING, Rect::union)
    }

    fn add(&mut self, role: Role, at: Location, name: &str, given: Option<[f32; 2]>) -> &mut Node {
        let given = given.filter(|position| position.iter().all(|number| number.is_finite()));
        self.node_indices.insert(at.clone(), self.nodes.len());
        self.nodes.push_mut(Node {
            role,
            at,
            own: None,
            name: name.to_owned(),
            detail: String::new(),
            is_start: false,
            given: given.map(|[x, y]| pos2(x.clamp(-FAR, FAR), y.clamp(-FAR, FAR))),
            rect: Rect::NOTHING,
        })
    }

    fn add_link(&mut self, desc: &ControllerDesc, link: &Link) {
        let Some(target) = &link.target else { return };
        let holder = place::holder(&link.at);
        let is_start = place::index(&link.at).is_none();
        let list = if is_start { holder.at("entry") } else { place::parent(&link.at) };
        let (from, exits) = match place::name(&list) {
            "transitions" => (self.end(&holder), place::holder(&holder)),
            "any_state" if holder != self.machine => {
                (End::Outside(Role::AnyState, list.clone()), holder.clone())
            }
            "exit" => (self.terminal(&holder, "exit"), place::holder(&holder)),
            key => (self.terminal(&holder, key), holder.clone()),
        };
        let to = match target {
            Target::Exit => self.terminal(&exits, "exit"),
            // The machine around shows those that come in by the Entry.
            Target::Node(at) if *at == self.machine && matches!(from, End::Outside(..)) => return,
            Target::Node(at) => self.terminal(at, "entry"),
        };
        let is_hidden = match (&from, &to) {
            (End::Outside(..), End::Outside(..)) => true,
            (&End::Here(from), &End::Here(to)) if from == to => {
                let node = &self.nodes[from];
                node.role == Role::Machine && list != node.at.at("exit")
            }
            _ => false,
        };
        if !is_hidden {
            let ends = [from, to].map(|end| self.realize(desc, end));
            self.connect(desc, link.at.clone(), ends);
        }
    }

    /// The Entry, Exit or Any State if `at` is the machine on show, or else what stands for `at`.
    fn terminal(&self, at: &Location, key: &str) -> End {
        if *at == self.machine { self.end(&at.at(key)) } else { self.end(at) }
    }

    fn end(&self, at: &Location) -> End {
        match self.node_of(at).filter(|_| place::is_within(at, &self.machine)) {
            Some(node) => End::Here(node),
            None => End::Outside(Role::Elsewhere, at.clone()),
        }
    }

    fn realize(&mut self, desc: &ControllerDesc, end: End) -> usize {
        let (role, at) = match end {
            End::Here(node) => return node,
            End::Outside(role, at) => (role, at),
        };
        if let Some(&node) = self.node_indices.get(&at) {
            return node;
        }
        if role == Role::AnyState {
            self.add(role, at, "Any State", None);
        } else {
            let detail = match place::holder(&at) {
                holder if holder.0.is_empty() => "the layer".into(),
                holder => format!("in {}", title(desc, &holder)),
            };
            self.add(role, at.clone(), title(desc, &at), None).detail = detail;
        }
        self.nodes.len() - 1
    }

    fn connect(&mut self, desc: &ControllerDesc, at: Location, ends: [usize; 2]) {
        let is_start = place::index(&at).is_none();
        let transition = place::transition(desc, &at);
        let label = match transition {
            Some(transition) => describe(transition),
            None => place::branch(desc, &at).and_then(|own| own.when.clone()).unwrap_or_default(),
        };
        let is_muted = transition
            .is_some_and(|own| own.mute || label.is_empty() || !own.solo && has_solo(desc, &at));
        self.nodes[ends[1]].is_start |= is_start && self.nodes[ends[0]].role == Role::Entry;
        self.arrow_indices.insert(at.clone(), self.arrows.len());
        self.arrows.push(Arrow { at, ends, label, is_start, is_muted, route: Route::default() });
    }
}

/// The name of a layer, a machine or a state.
pub(super) fn title<'a>(desc: &'a ControllerDesc, at: &'a Location) -> &'a str {
    match place::layer(desc, at) {
        Some(layer) if at.0.len() == 2 => &layer.name,
        _ => place::name(at),
    }
}

fn describe(transition: &TransitionDesc) -> String {
    let when = transition.when.as_ref().map(|when| when.split_whitespace().collect::<Vec<_>>());
    let window = transition.window.as_ref().map(|window| format!("during {window}"));
    let exit = transition.exit_time.map(|time| format!("exit {}", (time * 100.0).round() / 100.0));
    let timing: Vec<String> = window.into_iter().chain(exit).collect();
    let lines = [when.unwrap_or_default().join(" "), timing.join(", ")];
    lines.join("\n").trim().to_owned()
}

/// Whether any in the list of the transition at `at` is solo.
fn has_solo(desc: &ControllerDesc, at: &Location) -> bool {
    let list = match place::state(desc, &place::holder(at)) {
        Some(state) => Some(&state.transitions),
        None => place::layer(desc, at).map(|layer| &layer.any_state),
    };
    list.is_some_and(|list| list.iter().any(|transition| transition.solo))
}
