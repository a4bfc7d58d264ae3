//! An Animator Controller's parameters, layers and trees, in every layout since Unity 4.

mod behaviours;
mod layer;
mod outline;
mod parameters;
mod transitions;
mod trees;

use std::collections::BTreeSet;

use sinew_animator::Location;
use sinew_animator::desc::{ControllerDesc, TreeEvents};

use self::layer::{Describer, Layer, writes_defaults};
use self::outline::Outline;
use self::parameters::Parameters;
use self::transitions::Ways;
use super::character::Character;
use super::convert::Origins;
use super::motions::{Motion, Motions};
use super::names::Names;
use super::project::Project;
use super::yaml::Node;
use crate::{Error, limits};

/// The most states in all layers together, counting those that layers share each time.
const MAX_STATES: usize = 1 << 20;

pub(super) struct Logic<'p> {
    project: &'p Project<'p>,
    fields: Node<'p>,
    layers: Vec<Layer<'p>>,
    /// By layer; empty for a synced one.
    outlines: Vec<Outline<'p>>,
}

impl<'p> Logic<'p> {
    /// Follows the controller's layers, and adds all that they play to `motions`.
    pub(super) fn read(
        project: &'p Project<'p>,
        fields: Node<'p>,
        motions: &mut Motions<'p>,
    ) -> Result<Self, Error> {
        let nodes: Vec<Node> =
            fields.get("m_AnimatorLayers").or(fields.get("m_Layers")).children().collect();
        let synced_to =
            |layer: Node| usize::try_from(layer.get("m_SyncedLayerIndex").int_or(-1)).ok();
        let (mut names, mut states) = (Names::default(), 0);
        let mut count = |outline: &Outline| {
            states += outline.states.len() + outline.machines.len();
            let too_many =
                || fields.blame(limits::passed(format!("it has over {MAX_STATES} states")));
            if states > MAX_STATES { Err(too_many()) } else { Ok(()) }
        };
        let (mut heads, mut outlines) = (Vec::new(), Vec::new());
        for (index, &node) in nodes.iter().enumerate() {
            let name = names.claim(&node.get("m_Name").text());
            let source = synced_to(node).filter(|&source| {
                nodes.get(source).is_some_and(|&other| synced_to(other).is_none())
            });
            if synced_to(node) != source {
                let message = format!("layer `{name}` is synced to no layer that has states");
                project.not_carried(node, message, "it is empty; choose its source in Unity");
            }
            let own = synced_to(node)
                .is_none()
                .then(|| Outline::read(project, node.get("m_StateMachine"), &name));
            outlines.push(own.unwrap_or_default());
            count(&outlines[index])?;
            heads.push((name, node, source.unwrap_or(index)));
        }
        let mut layers = Vec::new();
        for head in heads {
            let outline = &outlines[head.2];
            if head.2 != layers.len() {
                count(outline)?;
            }
            layers.push(Layer::read(project, head, outline, motions));
        }
        Ok(Self { project, fields, layers, outlines })
    }

    /// The paths that its masks list.
    pub(super) fn masked_paths(&self) -> Vec<&str> {
        let masks = self.layers.iter().flat_map(|layer| &layer.mask);
        masks.flat_map(|mask| &mask.transforms).map(|(path, _)| &path[..]).collect()
    }

    /// Fills in all of `desc` that is not about clips. `animated` has the joints that they move.
    pub(super) fn describe(
        &self,
        desc: &mut ControllerDesc,
        motions: &Motions<'p>,
        (character, animated): (&Character, &BTreeSet<usize>),
        origins: &Origins<'p>,
    ) {
        let (project, is_humanoid) = (self.project, character.human.is_some());
        let list = self.fields.get("m_AnimatorParameters").or(self.fields.get("m_AnimatorEvents"));
        let mut parameters = Parameters::read(project, list);
        list.children().for_each(|node| {
            origins.add(Location::of("parameters").at(&*node.get("m_Name").text()), node)
        });
        let states = || self.outlines.iter().flat_map(|outline| &outline.states);
        let write_defaults =
            2 * states().filter(|state| writes_defaults(state)).count() >= states().count();
        desc.write_defaults = (!write_defaults).then_some(false);
        for (index, layer) in self.layers.iter().enumerate() {
            let ways = Ways {
                project,
                outline: &self.outlines[layer.source],
                parameters: &parameters,
                origins,
            };
            let synced_to = (layer.source != index).then(|| &self.layers[layer.source].name[..]);
            let mut described = Describer { layer, ways, motions, write_defaults, is_humanoid }
                .layer(index, synced_to);
            described.mask =
                layer.mask.as_ref().and_then(|mask| mask.describe(character, animated));
            desc.layers.push(described);
        }
        for tree in &motions.trees {
            origins.add(Location::of("trees").at(&tree.name), tree.fields);
            desc.trees.insert(
                tree.name.clone(),
                trees::describe(tree, motions, &mut parameters, is_humanoid),
            );
        }
        for motion in self.layers.iter().flat_map(|layer| layer.motions.iter().flatten()) {
            if let Motion::Tree(index) = *motion {
                desc.trees[index].events = TreeEvents::All;
            }
        }
        desc.parameters = parameters.described;

        let children = motions.trees.iter().flat_map(|tree| tree.fields.get("m_Childs").children());
        let mut mirrored = states()
            .map(|state| state.fields)
            .chain(children)
            .filter(|node| node.get("m_Mirror").flag());
        if let Some(node) = mirrored.next().filter(|_| !is_humanoid) {
            let message = "Mirror is left out, as the character is no humanoid";
            project.not_carried(node, message, "if it should be one, give its model");
        }
    }
}
