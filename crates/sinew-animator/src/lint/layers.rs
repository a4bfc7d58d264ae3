//! Layers that show nothing or hide everything, and Write Defaults.

use std::collections::BTreeSet;

use sinew_pose::BlendMode;

use super::Subject;
use crate::animation::AnimationData;
use crate::desc::{LayerDesc, MaskDesc};
use crate::graph::{Layer, Node, Role, State};
use crate::{Diagnostics, Location};

pub(super) fn check(subject: &Subject, out: &mut Diagnostics) {
    let mut below = BTreeSet::new();
    for (index, desc, layer) in subject.layers() {
        let (at, clips) = (Location::of("layers").at(index), clips_of(subject, layer));
        if layer.weight <= 0.0 && subject.is_sound(&at.at("weight")) {
            silent(layer, &at.at("weight"), out);
        }
        match &desc.mask {
            Some(mask) => blocked(subject, mask, &clips, &at.at("mask"), out),
            None => covering(desc, layer, &clips, &below, &at, out),
        }
        below.extend(clips.iter().flat_map(|clip| joints_of(clip)));
        if layer.mode == BlendMode::Override && subject.is_sound(&at) {
            holding(subject, index, out);
        }
    }
    mixed_write_defaults(subject, out);
}

/// Each clip that the layer plays, once.
fn clips_of<'a>(subject: &Subject<'a>, layer: &Layer) -> Vec<&'a AnimationData> {
    let motions: BTreeSet<usize> = layer.roles.iter().flat_map(Role::motions).collect();
    let leaves = motions.iter().flat_map(|&motion| subject.leaves(&subject.graph.motions[motion]));
    let mut seen = BTreeSet::new();
    let distinct = leaves.filter(|leaf| seen.insert((leaf.clip, leaf.is_mirrored)));
    distinct.map(|leaf| &*leaf.animation).collect()
}

fn joints_of(clip: &AnimationData) -> impl Iterator<Item = usize> {
    let clip = &clip.pose;
    (0..clip.rig().joints().len()).filter(|&joint| clip.claims_joint(joint))
}

fn silent(layer: &Layer, at: &Location, out: &mut Diagnostics) {
    let name = &layer.name;
    if layer.weight < 0.0 {
        let message = format!("a negative weight counts as 0, so `{name}` shows nothing");
        out.warn("negative-weight", at, message, "give a weight from 0 up");
    } else {
        out.warn(
            "zero-weight",
            at,
            format!("`{name}` shows nothing and fires no events until the game gives it weight"),
            "if the game does, add `allow = [\"zero-weight\"]` at the top of the file",
        );
    }
}

fn blocked(
    subject: &Subject,
    mask: &MaskDesc,
    clips: &[&AnimationData],
    at: &Location,
    out: &mut Diagnostics,
) {
    if !subject.is_sound(at) {
        return;
    }
    let rig = subject.graph.library.rig();
    let weights = subject.graph.anatomy.joint_weights(mask, rig, at, &mut Diagnostics::default());
    for clip in clips.iter().filter(|clip| joints_of(clip).all(|joint| weights[joint] == 0.0)) {
        if let Some(joint) = joints_of(clip).next() {
            out.warn(
                "masked-out",
                at,
                format!("this mask blocks every joint that `{}` animates", clip.name),
                format!("list one of them, such as `{}`", rig.joints()[joint].name),
            );
        }
    }
}

/// A layer with no mask, all of whose clips replace every joint that is animated `below`.
fn covering(
    desc: &LayerDesc,
    layer: &Layer,
    clips: &[&AnimationData],
    below: &BTreeSet<usize>,
    at: &Location,
    out: &mut Diagnostics,
) {
    let covers = |clip: &&AnimationData| below.iter().all(|&joint| clip.pose.claims_joint(joint));
    // One that states its weight is taken to be faded by the game.
    let is_opaque = layer.mode == BlendMode::Override
        && desc.weight.is_none()
        && layer.roles.iter().all(|role| role.motion.is_some());
    if is_opaque && !below.is_empty() && !clips.is_empty() && clips.iter().all(covers) {
        out.warn(
            "unmasked-layer",
            &at.at("name"),
            format!("in every state, `{}` replaces every joint of the layers below", layer.name),
            "give it a `mask`, a `weight` or an empty state",
        );
    }
}

fn plays_direct(subject: &Subject, layer: usize, state: u16) -> bool {
    subject
        .graph
        .motion(layer, state)
        .is_some_and(|motion| matches!(motion.root, Node::Direct { .. }))
}

/// The states in which Write Defaults off does harm.
fn holding(subject: &Subject, layer: usize, out: &mut Diagnostics) {
    let states = &subject.graph.layers[layer].logic.states;
    for (index, state) in (0..).zip(states).filter(|(_, state)| state.holds) {
        let (path, remedy) = (&state.path, "give the state `write_defaults = true`");
        if plays_direct(subject, layer, index) {
            let message = format!(
                "with Write Defaults off, the direct tree in `{path}` builds on its last pose and never relaxes"
            );
            out.warn("held-direct-tree", &state.at, message, remedy);
        } else if layer > 0 && states.len() > 1 && subject.graph.motion(layer, index).is_none() {
            let message = format!(
                "with Write Defaults off, empty `{path}` keeps its layer's last pose over the layers below"
            );
            out.warn("held-empty-state", &state.at, message, remedy);
        }
    }
}

/// Empty states and direct trees do not count: they need it on, whatever the others do.
fn mixed_write_defaults(subject: &Subject, out: &mut Diagnostics) {
    let overriding = subject.layers().filter(|(.., layer)| layer.mode == BlendMode::Override);
    let states = overriding.flat_map(|(layer, _, compiled)| {
        let counts = move |(index, _): &(u16, &State)| {
            subject.graph.motion(layer, *index).is_some() && !plays_direct(subject, layer, *index)
        };
        (0..).zip(&compiled.logic.states).filter(counts).map(|(_, state)| state)
    });
    let (off, on): (Vec<&State>, Vec<&State>) = states.partition(|state| state.holds);
    if let (Some(first_off), Some(first_on)) = (off.first(), on.first()) {
        out.warn(
            "mixed-write-defaults",
            if off.len() <= on.len() { &first_off.at } else { &first_on.at },
            format!(
                "Write Defaults is off in `{}` and on in `{}`, so a pose can depend on what played before",
                first_off.path, first_on.path
            ),
            "set `write_defaults` once, at the top of the file",
        );
    }
}
