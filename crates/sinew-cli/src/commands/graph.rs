use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use sinew::animator::Location;
use sinew::animator::desc::{BranchDesc, LayerDesc, MachineDesc, StateDesc, TransitionDesc};
use sinew::assets::ImportSettings;
use sinew_preview::diagram::{Diagram, Edge, Format, Node, NodeKind, Panel};

use crate::args::{CharacterArgs, check_output, read_font};
use crate::failure::Outcome;
use crate::recording::save;

/// Draw a controller's state diagram
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew graph hero.toml --out hero.svg")]
pub(crate) struct Graph {
    /// The controller's file: ours, Unity's or a cooked one
    controller: PathBuf,
    #[command(flatten)]
    character: CharacterArgs,
    /// A .svg or .png
    #[arg(long, value_name = "FILE", value_parser = picture)]
    out: PathBuf,
    /// For a .png: a .ttf or .otf file for names beyond Latin, Greek and Cyrillic
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

fn picture(path: &str) -> Result<PathBuf, sinew_preview::Error> {
    Format::from_path(path).map(|_| path.into())
}

impl Graph {
    pub(super) fn run(self) -> Outcome {
        check_output(&self.out, [&self.controller])?;
        let character = self.character.load(&self.controller, ImportSettings::default())?;
        let destinations = character.destinations().collect();
        let layers = character.desc().layers.iter().enumerate();
        let panels = layers
            .map(|(index, layer)| panel(layer, &Location::of("layers").at(index), &destinations));
        let mut diagram = Diagram::new(panels.collect::<Vec<_>>());
        diagram.fallback_font = read_font(self.font.as_deref())?.map(Into::into);
        save(&self.out, diagram.render(Format::from_path(&self.out)?)?)
    }
}

/// See [`sinew::Controller::destinations`].
type Destinations<'a> = HashMap<Location, Option<&'a str>>;

/// A layer or a sub-machine.
struct Scope<'a> {
    at: Location,
    /// Empty, or ends with `/`.
    prefix: String,
    cluster: Option<usize>,
    entry: &'a [BranchDesc],
    states: &'a IndexMap<String, StateDesc>,
    machines: &'a IndexMap<String, MachineDesc>,
}

/// An edge whose far end may have no node yet.
struct Arrow {
    from: usize,
    at: Location,
    /// The cluster whose Exit it means, if it means one.
    within: Option<usize>,
    label: String,
    muted: bool,
}

struct Sketch<'a> {
    panel: Panel,
    destinations: &'a Destinations<'a>,
    by_path: HashMap<String, usize>,
    arrows: Vec<Arrow>,
}

fn panel(layer: &LayerDesc, at: &Location, destinations: &Destinations) -> Panel {
    let title = layer
        .sync
        .as_ref()
        .map_or(layer.name.clone(), |other| format!("{}, synced to {other}", layer.name));
    let mut sketch = Sketch {
        panel: Panel::new(title),
        destinations,
        by_path: HashMap::new(),
        arrows: Vec::new(),
    };
    let LayerDesc { entry, states, machines, .. } = layer;
    sketch.add(&Scope {
        at: at.clone(),
        prefix: String::new(),
        cluster: None,
        entry,
        states,
        machines,
    });
    if !layer.any_state.is_empty() {
        let any = sketch.panel.add(Node::new(NodeKind::AnyState, "Any State"));
        sketch.add_transitions(any, &layer.any_state, &at.at("any_state"), None);
    }
    sketch.connect()
}

impl Sketch<'_> {
    fn add(&mut self, scope: &Scope) {
        let Scope { at, cluster, .. } = scope;
        let start = self.destinations.get(&at.at("start")).copied().flatten();
        let mut shows_start = false;
        for (name, state) in scope.states {
            let path = format!("{}{name}", scope.prefix);
            let kind = if start == Some(&path) { NodeKind::Start } else { NodeKind::State };
            shows_start |= kind == NodeKind::Start;
            let detail = state.play.clone().unwrap_or_default();
            let node = self.panel.add(Node::new(kind, name).with_detail(detail).inside(*cluster));
            self.by_path.insert(path, node);
            self.add_transitions(
                node,
                &state.transitions,
                &at.at("states").at(name).at("transitions"),
                *cluster,
            );
        }
        for (name, MachineDesc { entry, exit, states, machines, .. }) in scope.machines {
            let (path, at) = (format!("{}{name}", scope.prefix), at.at("machines").at(name));
            let node = self.panel.add(Node::new(NodeKind::Cluster, name).inside(*cluster));
            self.add_branches(node, exit, &at.at("exit"), *cluster);
            self.add(&Scope {
                at,
                prefix: format!("{path}/"),
                cluster: Some(node),
                entry,
                states,
                machines,
            });
            self.by_path.insert(path, node);
        }
        if !scope.entry.is_empty() || start.is_some() && !shows_start {
            let from = self.panel.add(Node::new(NodeKind::Entry, "Entry").inside(*cluster));
            self.add_branches(from, scope.entry, &at.at("entry"), *cluster);
            self.arrows.push(Arrow {
                from,
                at: at.at("start"),
                within: *cluster,
                label: String::new(),
                muted: false,
            });
        }
    }

    fn add_transitions(
        &mut self,
        from: usize,
        all: &[TransitionDesc],
        at: &Location,
        within: Option<usize>,
    ) {
        let has_solo = all.iter().any(|transition| transition.solo);
        self.arrows.extend(all.iter().enumerate().map(|(index, transition)| {
            let exit = transition.exit_time.map(|time| format!("exit {time}"));
            let window = transition.window.as_ref().map(|window| format!("during {window}"));
            let label: Vec<String> =
                [transition.when.clone(), window, exit].into_iter().flatten().collect();
            let muted = transition.mute || has_solo && !transition.solo;
            Arrow { from, at: at.at(index), within, label: label.join("\n"), muted }
        }));
    }

    fn add_branches(
        &mut self,
        from: usize,
        all: &[BranchDesc],
        at: &Location,
        within: Option<usize>,
    ) {
        self.arrows.extend(all.iter().enumerate().map(|(index, branch)| Arrow {
            from,
            at: at.at(index),
            within,
            label: branch.when.clone().unwrap_or_default(),
            muted: false,
        }));
    }

    fn connect(mut self) -> Panel {
        let mut exits = HashMap::new();
        for Arrow { from, at, within, label, muted } in self.arrows {
            let add_exit = || self.panel.add(Node::new(NodeKind::Exit, "Exit").inside(within));
            let to = match self.destinations.get(&at) {
                Some(Some(path)) => self.by_path.get(*path).copied(),
                Some(None) => Some(*exits.entry(within).or_insert_with(add_exit)),
                None => None,
            };
            self.panel.edges.extend(to.map(|to| Edge::new(from, to, label).muted(muted)));
        }
        self.panel
    }
}
