//! A checked and bound controller, and the handles that it gives out.

use std::sync::Arc;

use indexmap::IndexMap;
use sinew_pose::{BlendMode, Library, Rig, UnknownName};

use crate::bind::Anatomy;
use crate::desc::{ControllerDesc, ParameterKind};
use crate::graph::{Graph, Layer, Target};
use crate::{Animation, Animator, Diagnostics, Error, Location, Parameter, ParameterType, Trigger};

/// Unity's hash of a name, as `Animator.StringToHash` gives it: the CRC-32 of its UTF-8.
pub fn name_hash(name: &str) -> i32 {
    crc32fast::hash(name.as_bytes()) as i32
}

/// Logic and clips, bound to one rig. Immutable, shared by all its characters and cheap to clone.
///
/// Its handles spare every later look-up. One works with any controller that has the same name in
/// the same place, as overrides do, and is refused by any other.
#[derive(Clone, Debug)]
pub struct Controller(Arc<ControllerData>);

#[derive(Debug)]
struct ControllerData {
    graph: Graph,
    desc: Arc<ControllerDesc>,
    warnings: Diagnostics,
}

/// A handle to a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId {
    pub(crate) index: u16,
    pub(crate) hash: i32,
}

/// A handle to a state of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId {
    pub(crate) layer: u16,
    pub(crate) index: u16,
    pub(crate) hash: i32,
}

/// A handle to a named curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CurveId {
    pub(crate) index: usize,
    pub(crate) hash: i32,
}

impl Controller {
    pub(crate) fn compile(
        desc: Arc<ControllerDesc>,
        rig: &Rig,
        anatomy: Anatomy,
        animations: IndexMap<String, Animation>,
        spare_names: Vec<String>,
        mut diagnostics: Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let graph = Graph::compile(&desc, rig, anatomy, animations, &spare_names, &mut diagnostics);
        crate::lint::check(&desc, &graph, &spare_names, &mut diagnostics);
        if diagnostics.has_errors() {
            return Err(diagnostics);
        }
        Ok(Self(Arc::new(ControllerData { graph, desc, warnings: diagnostics })))
    }

    /// Replaces the warnings of a controller that has just been made.
    pub(crate) fn with_warnings(mut self, warnings: Diagnostics) -> Self {
        Arc::get_mut(&mut self.0).expect("it is not shared yet").warnings = warnings;
        self
    }

    /// A new character, in each layer's start state.
    pub fn spawn(&self) -> Animator {
        Animator::new(self)
    }

    /// The same logic with some clips replaced, for [`Animator::set_controller`]. The others are
    /// shared, not copied. A replacement is another of this controller's [clips](Self::clip), or
    /// comes from [`Binder::animation`](crate::Binder::animation).
    pub fn with_clips<'a>(
        &self,
        replacements: impl IntoIterator<Item = (&'a str, Animation)>,
    ) -> Result<Self, Error> {
        let mut animations: IndexMap<String, Animation> =
            self.clips().map(|(name, clip)| (name.to_owned(), clip.clone())).collect();
        for (name, replacement) in replacements {
            self.clip(name)?;
            animations[name] = replacement;
        }
        Ok(Self::compile(
            self.0.desc.clone(),
            self.rig(),
            self.graph().anatomy.clone(),
            animations,
            Vec::new(),
            Diagnostics::default(),
        )?)
    }

    /// What it was made from.
    pub fn desc(&self) -> &ControllerDesc {
        &self.0.desc
    }

    /// The likely mistakes that were found in it.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The rig that it poses. Make poses for this one: it is [packed](Rig::packed_for) for the clips.
    pub fn rig(&self) -> &Rig {
        self.library().rig()
    }

    /// Its compressed clips and its masks.
    pub fn library(&self) -> &Library {
        &self.graph().library
    }

    /// Every clip, with the name that states and trees play it by.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Animation)> {
        self.graph().clips.iter().map(|clip| (clip.name.as_str(), &clip.animation))
    }

    /// The clip that is played as `name`.
    pub fn clip(&self, name: &str) -> Result<Animation, Error> {
        let found = self.clips().find(|(own, _)| *own == name).map(|(_, clip)| clip.clone());
        Ok(found
            .ok_or_else(|| UnknownName::new("clip", name, self.clips().map(|(name, _)| name)))?)
    }

    /// Every parameter's name and type.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, ParameterKind)> {
        self.graph().parameters.slots.iter().map(|(name, slot)| (name.as_str(), slot.kind))
    }

    /// A handle to a float parameter.
    pub fn float(&self, name: &str) -> Result<Parameter<f32>, Error> {
        self.parameter(name)
    }

    /// A handle to an int parameter.
    pub fn int(&self, name: &str) -> Result<Parameter<i32>, Error> {
        self.parameter(name)
    }

    /// A handle to a bool parameter.
    pub fn bool(&self, name: &str) -> Result<Parameter<bool>, Error> {
        self.parameter(name)
    }

    /// A handle to a trigger.
    pub fn trigger(&self, name: &str) -> Result<Parameter<Trigger>, Error> {
        self.parameter(name)
    }

    fn parameter<T: ParameterType>(&self, name: &str) -> Result<Parameter<T>, Error> {
        Parameter::find(&self.graph().parameters, name)
    }

    /// Whether a curve drives the parameter, so that the game cannot set it.
    pub fn is_driven_by_curve(&self, parameter: Parameter<f32>) -> Result<bool, Error> {
        Ok(parameter.slot(&self.graph().parameters)?.is_driven)
    }

    /// A handle to a named curve.
    pub fn curve(&self, name: &str) -> Result<CurveId, Error> {
        let names = &self.graph().curves.names;
        let index = names.iter().position(|(own, _)| own == name);
        let index = index
            .ok_or_else(|| UnknownName::new("curve", name, names.iter().map(|(name, _)| name)))?;
        Ok(CurveId { index, hash: names[index].1 })
    }

    /// A handle to a layer.
    pub fn layer(&self, name: &str) -> Result<LayerId, Error> {
        let layers = &self.graph().layers;
        let index = layers.iter().position(|layer| layer.name == name);
        let index = index.ok_or_else(|| {
            UnknownName::new("layer", name, layers.iter().map(|layer| &layer.name))
        })?;
        Ok(LayerId { index: index as u16, hash: layers[index].hash })
    }

    /// A handle to the first state, in any layer, that has this path (`Combat/Slash`) or else this
    /// name, or Unity's full path (`Base.Combat.Slash`).
    pub fn state(&self, name: &str) -> Result<StateId, Error> {
        self.find_state(0..self.graph().layers.len(), name)
    }

    /// Like [`Controller::state`], within one layer.
    pub fn state_in(&self, layer: LayerId, name: &str) -> Result<StateId, Error> {
        let index = self.layer_index(layer)?;
        match &self.graph().layers[index] {
            Layer { source, name, .. } if *source != index => Err(Error::SyncedLayer(name.clone())),
            _ => self.find_state(index..index + 1, name),
        }
    }

    /// The first state whose name or full path has this [`name_hash`].
    pub fn state_by_hash(&self, hash: i32) -> Option<StateId> {
        self.states(0..self.graph().layers.len())
            .find(|(_, state)| state.hashes[..2].contains(&hash))
            .map(|(id, _)| id)
    }

    /// What the description's names were resolved to, for diagrams and editors: the place of every
    /// transition, branch and `start`, with the path that it leads to, or `None` for Exit.
    #[doc(hidden)]
    pub fn destinations(&self) -> impl Iterator<Item = (Location, Option<&str>)> {
        let layers = self.graph().layers.iter().enumerate();
        layers.filter(|(index, layer)| layer.source == *index).flat_map(
            |(_, Layer { logic, .. })| {
                let mut all: Vec<_> =
                    logic.transitions.iter().map(|t| (t.at.clone(), t.target)).collect();
                for machine in &logic.machines {
                    all.push((machine.at.at("start"), machine.start));
                    for (key, branches) in [("entry", &machine.entry), ("exit", &machine.exit)] {
                        let at = |index| machine.at.at(key).at(index);
                        all.extend(
                            branches.iter().enumerate().map(|(i, branch)| (at(i), branch.target)),
                        );
                    }
                }
                let path =
                    |target| (!matches!(target, Target::Exit(_))).then(|| logic.path_of(target));
                all.into_iter().map(move |(at, target)| (at, path(target)))
            },
        )
    }

    fn find_state(&self, layers: std::ops::Range<usize>, name: &str) -> Result<StateId, Error> {
        let (states, hash) = (|| self.states(layers.clone()), name_hash(name));
        let by_name = || states().find(|(_, state)| state.name == name || state.hashes[1] == hash);
        let found = states().find(|(_, state)| *state.path == *name).or_else(by_name);
        Ok(found
            .ok_or_else(|| UnknownName::new("state", name, states().map(|(_, state)| &state.path)))?
            .0)
    }

    fn states(
        &self,
        layers: std::ops::Range<usize>,
    ) -> impl Iterator<Item = (StateId, &crate::graph::State)> {
        let all = &self.graph().layers;
        layers.filter(move |&layer| all[layer].source == layer).flat_map(move |layer| {
            let id = move |index, hash| StateId { layer: layer as u16, index, hash };
            (0..)
                .zip(&all[layer].logic.states)
                .map(move |(index, state)| (id(index, state.hashes[1]), state))
        })
    }

    pub(crate) fn layer_index(&self, id: LayerId) -> Result<usize, Error> {
        let layer = self.graph().layers.get(usize::from(id.index));
        layer
            .filter(|layer| layer.hash == id.hash)
            .map(|_| id.index.into())
            .ok_or(Error::ForeignHandle("layer"))
    }

    /// The index of the state's layer.
    pub(crate) fn layer_of(&self, id: StateId) -> Result<usize, Error> {
        let layer = self
            .graph()
            .layers
            .get(usize::from(id.layer))
            .filter(|layer| layer.source == usize::from(id.layer));
        let state = layer.and_then(|layer| layer.logic.states.get(usize::from(id.index)));
        state
            .filter(|state| state.hashes[1] == id.hash)
            .map(|_| id.layer.into())
            .ok_or(Error::ForeignHandle("state"))
    }

    pub(crate) fn has_additive_layer(&self) -> bool {
        self.graph().layers.iter().any(|layer| layer.mode == BlendMode::Additive)
    }

    #[inline]
    pub(crate) fn graph(&self) -> &Graph {
        &self.0.graph
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
