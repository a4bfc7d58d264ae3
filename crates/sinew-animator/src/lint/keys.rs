//! Keys that do nothing where they are, and the solo that was left on.

use std::collections::BTreeSet;

use super::{Subject, state_at};
use crate::desc::{
    ClipDesc, Interruption, Positions, TransitionDesc, TreeDesc, TreeEvents, TreeKind,
};
use crate::{Diagnostics, Location};

/// A key, whether it is given in vain, and why.
type Rule<'a> = (&'a str, bool, &'a str);

pub(super) fn check(subject: &Subject, out: &mut Diagnostics) {
    for (name, desc) in &subject.desc.clips {
        clip(desc, &Location::of("clips").at(name), out);
    }
    let roles = subject.graph.layers.iter().flat_map(|layer| &layer.roles);
    let played = roles.filter_map(|role| subject.graph.motions.get_index(role.motion?));
    let in_states: BTreeSet<&String> = played.map(|((name, _), _)| name).collect();
    let has_root = subject.desc.root_motion.is_some()
        || subject.desc.clips.values().any(|clip| clip.root != Default::default());
    for (name, desc) in &subject.desc.trees {
        let is_nested = subject.errors.is_empty() && !in_states.contains(name);
        tree(has_root, desc, is_nested, &Location::of("trees").at(name), out);
    }
    for (index, desc, layer) in subject.layers() {
        let at = Location::of("layers").at(index);
        let is_weighted = desc.weight.is_some_and(|weight| weight != 1.0);
        let rules = [
            ("weight", index == 0 && is_weighted, "on the first layer, whose weight is always 1"),
            ("sync_timing", desc.sync_timing && desc.sync.is_none(), "without `sync`"),
        ];
        apply(&rules, &at, out);
        transitions(&desc.any_state, true, &at.at("any_state"), out);
        for (number, state) in (0..).zip(&layer.logic.states).filter(|_| layer.source == index) {
            let Some(desc) = state_at(subject.desc, &state.at) else { continue };
            transitions(&desc.transitions, false, &state.at.at("transitions"), out);
            if desc.cycle_offset != 0.0 || desc.cycle_offset_by.is_some() {
                let motions =
                    layer.views.iter().filter_map(|&view| subject.graph.motion(view, number));
                let has_loop =
                    motions.flat_map(|one| subject.leaves(one)).any(|leaf| leaf.is_looping);
                let key = if desc.cycle_offset != 0.0 { "cycle_offset" } else { "cycle_offset_by" };
                let is_vain = !has_loop && subject.errors.is_empty();
                apply(&[(key, is_vain, "in a state that plays no loop")], &state.at, out);
            }
        }
    }
}

fn apply(rules: &[Rule], at: &Location, out: &mut Diagnostics) {
    for (key, _, why) in rules.iter().filter(|(_, is_vain, _)| *is_vain) {
        out.warn("no-effect", &at.at(*key), format!("`{key}` has no effect {why}"), "remove it");
    }
}

fn clip(desc: &ClipDesc, at: &Location, out: &mut Diagnostics) {
    let rules = [
        ("cycle_offset", desc.cycle_offset != 0.0 && !desc.looping, "without `loop = true`"),
        ("markers", !desc.markers.is_empty() && !desc.looping, "without `loop = true`"),
        ("rig", desc.rig != Default::default() && desc.from.is_none(), "without `from`"),
        ("mask", desc.mask.is_some() && desc.from.is_none(), "without `from`"),
    ];
    apply(&rules, at, out);
}

fn tree(has_root: bool, desc: &TreeDesc, is_nested: bool, at: &Location, out: &mut Diagnostics) {
    let is_direct = desc.blend == TreeKind::Direct;
    let are_all_placed = is_direct || desc.children.iter().all(|child| child.at.is_some());
    let rules = [
        ("normalize", desc.normalize && !is_direct, "outside a direct tree"),
        ("by", desc.by.is_some() && is_direct, "on a direct tree, whose children each have one"),
        (
            "positions",
            desc.positions != Positions::Given && are_all_placed,
            "where no child needs placing",
        ),
        (
            "range",
            desc.range.is_some() && desc.positions != Positions::Even,
            "without `positions = \"even\"`",
        ),
        ("homogeneous_speed", desc.homogeneous_speed && !has_root, "without `root_motion`"),
        (
            "events",
            desc.events == TreeEvents::All && is_nested,
            "unless a state plays this tree itself",
        ),
    ];
    apply(&rules, at, out);
    for (index, child) in desc.children.iter().enumerate() {
        let rules = [
            ("at", child.at.is_some() && is_direct, "in a direct tree"),
            ("by", child.by.is_some() && !is_direct, "outside a direct tree"),
        ];
        apply(&rules, &at.at("children").at(index), out);
    }
}

fn transitions(list: &[TransitionDesc], is_any_state: bool, at: &Location, out: &mut Diagnostics) {
    for (index, desc) in list.iter().enumerate() {
        let at = at.at(index);
        let has_fade = desc.fade.or(desc.fade_normalized).is_some_and(|length| length != 0.0);
        let is_interruptible = desc.interrupted_by != Interruption::None;
        let is_instant = !has_fade || desc.inertial;
        let rules = [
            ("to_self", desc.to_self.is_some() && !is_any_state, "outside `any_state`"),
            ("inertial", desc.inertial && !has_fade, "without a `fade`"),
            ("offset", desc.offset != 0.0 && desc.sync, "with `sync`, which chooses the start"),
            ("interrupted_by", is_interruptible && is_instant, "on a switch that takes no time"),
            (
                "ordered",
                desc.ordered.is_some() && !is_any_state && !is_interruptible,
                "without `interrupted_by`",
            ),
        ];
        apply(&rules, &at, out);
        if desc.solo {
            let message = "`solo` disables every transition in this list that lacks it";
            out.warn(
                "solo-transition",
                &at.at("solo"),
                message,
                "remove it once you have finished testing",
            );
        }
    }
}
