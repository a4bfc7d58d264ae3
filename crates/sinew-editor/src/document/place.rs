//! What a [`Location`] means in a description. The machine of a layer's top level is the layer itself.

use sinew::animator::desc::{
    BranchDesc, ControllerDesc, IndexMap, LayerDesc, MachineDesc, StateDesc, TransitionDesc,
};
use sinew::animator::{Key, Location};

/// The things that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The file's top level, whose location is empty.
    Controller,
    /// `parameters.NAME`
    Parameter,
    /// `clips.NAME`
    Clip,
    /// `trees.NAME`
    Tree,
    /// `layers[N]`
    Layer,
    /// `machines.NAME`, in a layer or a machine.
    Machine,
    /// `states.NAME`, in a layer or a machine.
    State,
    /// `transitions[N]` of a state, or `any_state[N]` of a layer.
    Transition,
    /// `entry[N]` or `exit[N]`.
    Branch,
}

/// The innermost thing that `at` is or lies in, and where that is.
pub fn owner(at: &Location) -> (Kind, Location) {
    let (mut kind, mut depth) = (Kind::Controller, 0);
    while let [Key::Name(list), member, ..] = &at.0[depth..] {
        kind = match (kind, &list[..], member) {
            (Kind::Controller, "parameters", Key::Name(_)) => Kind::Parameter,
            (Kind::Controller, "clips", Key::Name(_)) => Kind::Clip,
            (Kind::Controller, "trees", Key::Name(_)) => Kind::Tree,
            (Kind::Controller, "layers", Key::Index(_)) => Kind::Layer,
            (Kind::Layer | Kind::Machine, "machines", Key::Name(_)) => Kind::Machine,
            (Kind::Layer | Kind::Machine, "states", Key::Name(_)) => Kind::State,
            (Kind::Layer | Kind::Machine, "entry" | "exit", Key::Index(_)) => Kind::Branch,
            (Kind::Layer, "any_state", Key::Index(_))
            | (Kind::State, "transitions", Key::Index(_)) => Kind::Transition,
            _ => break,
        };
        depth += 2;
    }
    (kind, Location(at.0[..depth].to_vec()))
}

/// What is exactly at `at`, if it is one of the things that can be selected.
pub fn kind(at: &Location) -> Option<Kind> {
    let (kind, owner) = owner(at);
    (owner.0.len() == at.0.len()).then_some(kind)
}

/// `at` without its last key.
pub fn parent(at: &Location) -> Location {
    Location(at.0[..at.0.len().saturating_sub(1)].to_vec())
}

/// The thing that holds the thing at `at`: a state's machine, or a transition's state.
pub fn holder(at: &Location) -> Location {
    owner(&parent(at)).1
}

/// Whether `at` is `outer`, or lies in it.
pub fn is_within(at: &Location, outer: &Location) -> bool {
    at.0.starts_with(&outer.0)
}

/// The last key, if it is a name; otherwise empty.
pub fn name(at: &Location) -> &str {
    match at.0.last() {
        Some(Key::Name(name)) => name,
        _ => "",
    }
}

/// The last key, if it is a position in a list.
pub fn index(at: &Location) -> Option<usize> {
    match at.0.last() {
        Some(&Key::Index(index)) => Some(index),
        _ => None,
    }
}

/// The place of a layer.
pub fn of_layer(index: usize) -> Location {
    Location::of("layers").at(index)
}

/// The layer that `at` lies in.
pub fn layer_index(at: &Location) -> Option<usize> {
    match &at.0[..] {
        [Key::Name(layers), Key::Index(index), ..] if layers == "layers" => Some(*index),
        _ => None,
    }
}

/// The path within its layer of the state or machine at `at`, such as `Air/Leap`.
pub fn path(at: &Location) -> String {
    let names = at.0.iter().skip(3).step_by(2).filter_map(|key| match key {
        Key::Name(name) => Some(&name[..]),
        Key::Index(_) => None,
    });
    names.collect::<Vec<_>>().join("/")
}

/// What layers and machines have in common.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// Its own states.
    pub states: &'a IndexMap<String, StateDesc>,
    /// The machines directly in it.
    pub machines: &'a IndexMap<String, MachineDesc>,
    /// As written.
    pub start: Option<&'a str>,
    /// The branches from its Entry.
    pub entry: &'a [BranchDesc],
    /// The branches from its Exit. A layer has none.
    pub exit: &'a [BranchDesc],
}

impl<'a> From<&'a LayerDesc> for Scope<'a> {
    fn from(LayerDesc { states, machines, start, entry, .. }: &'a LayerDesc) -> Self {
        Self { states, machines, start: start.as_deref(), entry, exit: &[] }
    }
}

impl<'a> From<&'a MachineDesc> for Scope<'a> {
    fn from(MachineDesc { states, machines, start, entry, exit, .. }: &'a MachineDesc) -> Self {
        Self { states, machines, start: start.as_deref(), entry, exit }
    }
}

/// The layer that `at` lies in.
pub fn layer<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<&'a LayerDesc> {
    desc.layers.get(layer_index(at)?)
}

/// The layer or machine at `at`.
pub fn scope<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<Scope<'a>> {
    match kind(at)? {
        Kind::Layer => layer(desc, at).map(Scope::from),
        _ => machine(desc, at).map(Scope::from),
    }
}

/// The machine at `at`.
pub fn machine<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<&'a MachineDesc> {
    kind(at).filter(|&kind| kind == Kind::Machine)?;
    scope(desc, &holder(at))?.machines.get(name(at))
}

/// The state at `at`.
pub fn state<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<&'a StateDesc> {
    kind(at).filter(|&kind| kind == Kind::State)?;
    scope(desc, &holder(at))?.states.get(name(at))
}

/// The transition at `at`.
pub fn transition<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<&'a TransitionDesc> {
    match name(&parent(at)) {
        _ if kind(at) != Some(Kind::Transition) => None,
        "any_state" => layer(desc, at)?.any_state.get(index(at)?),
        _ => state(desc, &holder(at))?.transitions.get(index(at)?),
    }
}

/// The branch at `at`.
pub fn branch<'a>(desc: &'a ControllerDesc, at: &Location) -> Option<&'a BranchDesc> {
    kind(at).filter(|&kind| kind == Kind::Branch)?;
    let scope = scope(desc, &holder(at))?;
    if name(&parent(at)) == "entry" { scope.entry } else { scope.exit }.get(index(at)?)
}

/// Whether `desc` has the thing that `at` is or lies in.
pub fn exists(desc: &ControllerDesc, at: &Location) -> bool {
    let (kind, at) = owner(at);
    match kind {
        Kind::Controller => true,
        Kind::Parameter => desc.parameters.contains_key(name(&at)),
        Kind::Clip => desc.clips.contains_key(name(&at)),
        Kind::Tree => desc.trees.contains_key(name(&at)),
        Kind::Layer | Kind::Machine => scope(desc, &at).is_some(),
        Kind::State => state(desc, &at).is_some(),
        Kind::Transition => transition(desc, &at).is_some(),
        Kind::Branch => branch(desc, &at).is_some(),
    }
}

/// The layers that are synced to the one at `index`.
pub fn synced_to(desc: &ControllerDesc, index: usize) -> impl Iterator<Item = Location> {
    let name = desc.layers.get(index).map(|layer| &layer.name);
    let layers = desc.layers.iter().enumerate();
    layers
        .filter(move |(_, layer)| name.is_some() && layer.sync.as_ref() == name)
        .map(|(index, _)| of_layer(index))
}
