//! Which names a description plays, found before anything is bound.

use indexmap::{IndexMap, IndexSet};

use crate::Location;
use crate::desc::{ControllerDesc, LayerBlend, MachineDesc, StateDesc};

pub(crate) struct ClipUses<'a> {
    /// Each name of a clip or tree, with the first place that uses it.
    played: IndexMap<&'a str, Location>,
    /// Those that an additive layer can reach.
    additive: IndexSet<&'a str>,
    /// Those that a state with foot IK can reach.
    planted: IndexSet<&'a str>,
    /// Each name with whether it is reached in a mirror; some are reached both ways.
    reached: IndexSet<(&'a str, bool)>,
    /// The first key that asks for a mirror image.
    first_mirror: Location,
}

impl<'a> ClipUses<'a> {
    pub(crate) fn of(desc: &'a ControllerDesc) -> Self {
        let mut uses = Self {
            played: IndexMap::new(),
            additive: IndexSet::new(),
            planted: IndexSet::new(),
            reached: IndexSet::new(),
            first_mirror: Location::default(),
        };
        for (index, layer) in desc.layers.iter().enumerate() {
            let is_additive = layer.blend == LayerBlend::Additive;
            uses.add_states(
                (&layer.states, &layer.machines),
                is_additive,
                Location::of("layers").at(index),
            );
            if let Some(source) =
                desc.layers.iter().find(|other| Some(&other.name) == layer.sync.as_ref())
            {
                for (path, state) in &layer.states {
                    let shared = state_at((&source.states, &source.machines), path);
                    uses.reach(state, shared.unwrap_or(state));
                }
            }
        }
        for (name, tree) in &desc.trees {
            uses.reached.insert((name, false));
            for (index, child) in tree.children.iter().enumerate() {
                if child.mirror {
                    uses.note_mirror(
                        Location::of("trees").at(name).at("children").at(index).at("mirror"),
                    );
                }
                uses.add(child.play.as_deref(), || {
                    Location::of("trees").at(name).at("children").at(index).at("play")
                });
            }
        }
        for (name, clip) in &desc.clips {
            let reference = clip.additive.as_ref().and_then(|reference| reference.clip.as_deref());
            uses.add(reference, || Location::of("clips").at(name).at("additive").at("clip"));
        }
        for names in [&mut uses.additive, &mut uses.planted] {
            let mut next = 0;
            while let Some(&name) = names.get_index(next) {
                let children = desc.trees.get(name).into_iter().flat_map(|tree| &tree.children);
                names.extend(children.filter_map(|child| child.play.as_deref()));
                next += 1;
            }
        }
        uses.reach_children(desc);
        uses
    }

    /// Notes each way in which `logic` can show what `state` plays.
    fn reach(&mut self, state: &'a StateDesc, logic: &StateDesc) {
        if let Some(name) = &state.play {
            self.planted.extend(logic.foot_ik.then_some(&name[..]));
            self.reached.insert((name, logic.mirror));
            self.reached.extend(logic.mirror_by.as_ref().map(|_| (&name[..], !logic.mirror)));
        }
    }

    fn note_mirror(&mut self, at: Location) {
        if self.first_mirror.0.is_empty() {
            self.first_mirror = at;
        }
    }

    fn reach_children(&mut self, desc: &'a ControllerDesc) {
        let mut next = 0;
        while let Some(&(name, is_mirrored)) = self.reached.get_index(next) {
            let children = desc.trees.get(name).into_iter().flat_map(|tree| &tree.children);
            self.reached.extend(
                children.filter_map(|child| {
                    Some((child.play.as_deref()?, is_mirrored != child.mirror))
                }),
            );
            next += 1;
        }
    }

    fn add(&mut self, name: Option<&'a str>, at: impl FnOnce() -> Location) {
        if let Some(name) = name {
            self.played.entry(name).or_insert_with(at);
        }
    }

    fn add_states(&mut self, top: Contents<'a>, is_additive: bool, at: Location) {
        let mut pending = vec![(top, at)];
        while let Some(((states, machines), at)) = pending.pop() {
            for (name, state) in states {
                self.add(state.play.as_deref(), || at.at("states").at(name).at("play"));
                self.reach(state, state);
                if state.mirror || state.mirror_by.is_some() {
                    self.note_mirror(at.at("states").at(name).at(if state.mirror {
                        "mirror"
                    } else {
                        "mirror_by"
                    }));
                }
                self.additive.extend(state.play.as_deref().filter(|_| is_additive));
            }
            pending.extend(machines.iter().map(|(name, inner)| {
                ((&inner.states, &inner.machines), at.at("machines").at(name))
            }));
        }
    }

    /// The names that are neither clips nor trees of `desc`, and so must be the model's own clips.
    pub(crate) fn undeclared(
        &self,
        desc: &ControllerDesc,
    ) -> impl Iterator<Item = (&'a str, &Location)> {
        let is_declared =
            |name: &str| desc.clips.contains_key(name) || desc.trees.contains_key(name);
        self.played.iter().filter(move |(name, _)| !is_declared(name)).map(|(&name, at)| (name, at))
    }

    /// Whether a state, a tree or an additive reference names it.
    pub(crate) fn is_used(&self, name: &str) -> bool {
        self.played.contains_key(name)
    }

    pub(crate) fn is_additive(&self, name: &str) -> bool {
        self.additive.contains(name)
    }

    pub(crate) fn has_foot_ik(&self, name: &str) -> bool {
        self.planted.contains(name)
    }

    pub(crate) fn first_mirror(&self) -> &Location {
        &self.first_mirror
    }

    pub(crate) fn is_mirrored(&self, name: &str) -> bool {
        self.reached.contains(&(name, true))
    }
}

fn state_at<'a>((states, machines): Contents<'a>, path: &str) -> Option<&'a StateDesc> {
    states.get(path).or_else(|| {
        machines.iter().find_map(|(name, inner)| {
            let rest = path.strip_prefix(&name[..])?.strip_prefix('/')?;
            state_at((&inner.states, &inner.machines), rest)
        })
    })
}

/// The states and machines directly inside a layer or a machine.
pub(super) type Contents<'a> = (&'a IndexMap<String, StateDesc>, &'a IndexMap<String, MachineDesc>);
