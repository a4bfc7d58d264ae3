//! Compiles the layers: their masks, what they play, and who is synced to whom.

use std::sync::Arc;

use sinew_pose::{BlendMode, Library, Mask, MaskId, UnknownName};

use super::motions::Motions;
use super::one_shots::OneShots;
use super::{Layer, Logic, ParameterSlots, Role, machines, within_limit};
use crate::bind::Anatomy;
use crate::desc::{ControllerDesc, LayerBlend, LayerDesc, StateDesc};
use crate::{Diagnostics, Location, name_hash};

/// The fewest voices that an interrupted fade can hold before they collapse into a stored pose.
const MIN_FROZEN_VOICES: usize = 3;

pub(super) fn compile(
    desc: &ControllerDesc,
    anatomy: &Anatomy,
    library: &mut Library,
    motions: &mut Motions,
    parameters: &mut ParameterSlots,
    diagnostics: &mut Diagnostics,
) -> Vec<Layer> {
    let at = |index: usize| Location::of("layers").at(index);
    if desc.layers.is_empty() {
        diagnostics.error(
            "missing-key",
            &Location::of("layers"),
            "the controller has no layer",
            "add `[[layers]]` with a name and a state",
        );
    }
    if !within_limit(desc.layers.len(), "layers", &Location::of("layers"), diagnostics) {
        return Vec::new();
    }
    let sources: Vec<usize> = (0..desc.layers.len())
        .map(|index| source_of(desc, index, &at(index), diagnostics))
        .collect();
    let one_shots = OneShots::compile(motions);
    let machines: Vec<Option<(Arc<Logic>, Vec<StateDesc>)>> = (desc.layers.iter().enumerate())
        .map(|(index, layer)| {
            let write_defaults = desc.write_defaults.unwrap_or(true);
            let compiled = layer.sync.is_none().then(|| {
                machines::compile(layer, write_defaults, &at(index), parameters, diagnostics)
            });
            compiled.map(|(logic, states)| {
                (Arc::new(Logic { one_shots: one_shots.states.clone(), ..logic }), states)
            })
        })
        .collect();

    let mut voices = 0;
    let mut layers = Vec::new();
    for (index, (layer, &source)) in desc.layers.iter().zip(&sources).enumerate() {
        let (at, Some((logic, states))) = (at(index), &machines[source]) else { continue };
        if desc.layers[..index].iter().any(|earlier| earlier.name == layer.name) {
            diagnostics.error(
                "duplicate-name",
                &at.at("name"),
                format!("two layers are called `{}`", layer.name),
                "rename one of them",
            );
        }
        let described = if source == index {
            own_states(logic, states)
        } else {
            synced_states(layer, logic, &at, diagnostics)
        };
        let mut role = |(state, described): (usize, Option<(&StateDesc, Location)>)| {
            let mut behaviours = inherited_behaviours(logic, state);
            let shared = states.get(state);
            let mirror_by = shared.and_then(|shared| shared.mirror_by.as_ref()).and_then(|name| {
                parameters.bool(name, &logic.states[state].at.at("mirror_by"), diagnostics)
            });
            let Some((desc, at)) = described else { return Role { behaviours, ..Role::default() } };
            behaviours.extend(desc.behaviours.iter().cloned());
            let mut motion = |is_flipped: bool| {
                let is_mirrored = is_flipped != shared.is_some_and(|shared| shared.mirror);
                motions.get(
                    desc.play.as_ref()?,
                    is_mirrored,
                    &at.at("play"),
                    parameters,
                    diagnostics,
                )
            };
            let mirror = mirror_by.and_then(|by| Some((by, motion(true)?)));
            let motion = motion(false);
            let lone_leaf =
                motion.filter(|_| mirror.is_none()).and_then(|at| motions.lone_leaf(at));
            Role { motion, mirror, lone_leaf, behaviours }
        };
        let roles: Vec<Role> = described.into_iter().enumerate().map(&mut role).collect();
        let played = || roles.iter().filter_map(|role| role.motion);
        let is_additive = layer.blend == LayerBlend::Additive;
        for clip in played()
            .flat_map(|motion| motions.clips_of(motion))
            .filter(|clip| is_additive && clip.forms[0].difference.is_none())
        {
            let message = format!("`{}` was not made for additive layers", clip.animation.name());
            diagnostics.error(
                "not-additive",
                &Location::of("clips").at(&clip.name),
                message,
                "give it `additive = {}`",
            );
        }
        let widest =
            played().map(|motion| motions.motion(motion).max_voices).max().unwrap_or(0).max(1);
        let (first, middle) = (voices, voices + (2 * widest).max(MIN_FROZEN_VOICES));
        voices = middle + widest;
        let (mask, root_weight) = mask(anatomy, layer, library, &at, diagnostics);
        let followers =
            (0..sources.len()).filter(|&other| other != index && sources[other] == index);
        layers.push(Layer {
            name: layer.name.clone(),
            hash: name_hash(&layer.name),
            weight: if index == 0 {
                1.0
            } else {
                diagnostics.number(&at.at("weight"), layer.weight.unwrap_or(1.0), -1e3..=1e3)
            },
            mode: if is_additive { BlendMode::Additive } else { BlendMode::Override },
            mask,
            root_weight: if is_additive { 0.0 } else { root_weight },
            source,
            views: (source == index).then_some(index).into_iter().chain(followers).collect(),
            affects_timing: layer.sync_timing,
            ik_pass: layer.ik_pass,
            may_hold: logic.states.iter().any(|state| state.holds),
            logic: logic.clone(),
            roles,
            one_shots: one_shots.roles(source != index),
            voices: [first..middle, middle..voices],
        });
    }
    layers
}

/// The layer that `index` is synced to, or itself.
fn source_of(
    desc: &ControllerDesc,
    index: usize,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> usize {
    let Some(name) = &desc.layers[index].sync else { return index };
    match desc.layers.iter().position(|layer| layer.name == *name) {
        Some(source) if desc.layers[source].sync.is_none() => return source,
        Some(_) => diagnostics.error(
            "cycle",
            &at.at("sync"),
            format!("`{name}` is itself synced"),
            "name the layer that has the states",
        ),
        None => diagnostics.unknown(
            &at.at("sync"),
            &UnknownName::new("layer", name, desc.layers.iter().map(|layer| &layer.name)),
        ),
    }
    index
}

type Described<'a> = Vec<Option<(&'a StateDesc, Location)>>;

fn own_states<'a>(logic: &Logic, states: &'a [StateDesc]) -> Described<'a> {
    logic
        .states
        .iter()
        .enumerate()
        .map(|(index, state)| Some((states.get(index)?, state.at.clone())))
        .collect()
}

fn synced_states<'a>(
    layer: &'a LayerDesc,
    logic: &Logic,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> Described<'a> {
    let mut refuse = |at: &Location| {
        let remedy =
            "in a synced layer, give each state only `play` and `behaviours`, under its whole path";
        diagnostics.error("conflicting-keys", at, "a synced layer has no logic of its own", remedy);
    };
    if layer.start.is_some()
        || !(layer.entry.is_empty()
            && layer.any_state.is_empty()
            && layer.machines.is_empty()
            && layer.behaviours.is_empty())
    {
        refuse(&at.at("sync"));
    }
    for (path, desc) in &layer.states {
        if (StateDesc { play: None, behaviours: Vec::new(), ..desc.clone() })
            != StateDesc::default()
        {
            refuse(&at.at("states").at(path));
        }
    }
    let mut described = vec![None; logic.states.len()];
    for (path, desc) in &layer.states {
        let at = at.at("states").at(path);
        match logic.states.iter().position(|state| *state.path == **path) {
            Some(index) => described[index] = Some((desc, at)),
            None => diagnostics.unknown(
                &at,
                &UnknownName::new("state", path, logic.states.iter().map(|state| &state.path)),
            ),
        }
    }
    described
}

/// The behaviours of the machines around a state, outermost first.
fn inherited_behaviours(logic: &Logic, state: usize) -> Vec<crate::desc::BehaviourDesc> {
    let machine = |index: u16| &logic.machines[usize::from(index)];
    let around: Vec<_> =
        std::iter::successors(Some(machine(logic.states[state].machine)), |inner| {
            inner.parent.map(machine)
        })
        .collect();
    around.into_iter().rev().flat_map(|machine| machine.behaviours.iter().cloned()).collect()
}

/// The layer's mask, and the weight that it gives the root joint.
fn mask(
    anatomy: &Anatomy,
    layer: &LayerDesc,
    library: &mut Library,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> (Option<MaskId>, f32) {
    let rig = library.rig().clone();
    let Some(mask) = &layer.mask else { return (None, 1.0) };
    let weights = anatomy.joint_weights(mask, &rig, &at.at("mask"), diagnostics);
    (
        library.add_mask(Mask::new(&rig, |joint| weights[joint])).ok(),
        anatomy.root.and_then(|root| weights.get(root).copied()).unwrap_or(0.0),
    )
}
