//! Names that nothing uses, and names that can be taken for one another.

use std::collections::BTreeMap;

use super::Subject;
use crate::graph::{ClipUses, Logic};
use crate::{Diagnostics, Location, name_hash};

pub(super) fn check(subject: &Subject, model_clips: &[String], out: &mut Diagnostics) {
    let (desc, uses) = (subject.desc, ClipUses::of(subject.desc));
    unused(subject, &uses, out);
    repeated_model_clips(subject, &uses, model_clips, out);

    let parameters =
        desc.parameters.keys().map(|name| (name.clone(), Location::of("parameters").at(name)));
    look_alikes(parameters.clone(), out);
    collisions(parameters, out);
    let layers = desc.layers.iter().enumerate();
    collisions(
        layers.map(|(index, layer)| {
            (layer.name.clone(), Location::of("layers").at(index).at("name"))
        }),
        out,
    );
    clip_names(subject, out);
    for (_, _, layer) in subject.layers().filter(|(index, _, layer)| layer.source == *index) {
        state_names(&layer.logic, out);
    }
}

fn unused(subject: &Subject, uses: &ClipUses, out: &mut Diagnostics) {
    // After other errors the compiler may have stopped short of a use.
    let is_local = |code| ["unknown-name", "invalid-value", "wrong-type"].contains(&code);
    let are_all_uses_seen = subject.errors.iter().all(|error| is_local(error.code));
    let mut warn = |code, table: &str, name: &str, message: &str, remedy: &str| {
        let quoted = format!("`{name}`");
        // One that an error suggests for a misspelt name is about to be used.
        if !subject.errors.iter().any(|error| error.remedy.contains(&quoted)) {
            out.warn(code, &Location::of(table).at(name), format!("{message} {quoted}"), remedy);
        }
    };
    for (name, slot) in &subject.graph.parameters.slots {
        if are_all_uses_seen && !slot.is_used {
            let remedy = "remove it, unless the game's own code reads it";
            warn("unused-parameter", "parameters", name, "nothing here uses the parameter", remedy);
        }
    }
    for name in subject.desc.clips.keys().filter(|name| !uses.is_used(name)) {
        let remedy = "remove it; if the game plays it or swaps it in, add `allow = [\"unused-clip\"]` at the top";
        warn("unused-clip", "clips", name, "no state or tree plays the clip", remedy);
    }
    for name in subject.desc.trees.keys().filter(|name| !uses.is_used(name)) {
        warn(
            "unused-tree",
            "trees",
            name,
            "nothing plays the tree",
            "play it in a state, or remove it",
        );
    }
}

fn repeated_model_clips(subject: &Subject, uses: &ClipUses, all: &[String], out: &mut Diagnostics) {
    let mut indices: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    (0..).zip(all).for_each(|(index, name)| indices.entry(name).or_default().push(index));
    for (name, at) in uses.undeclared(subject.desc) {
        if let Some([first, second, ..]) = indices.get(name).map(Vec::as_slice) {
            out.warn(
                "confusable-name",
                at,
                format!("the model has several clips called `{name}`, and this plays the first"),
                format!("choose one by its number, as in `play = \"{first}\"` or `\"{second}\"`"),
            );
        }
    }
}

fn clip_names(subject: &Subject, out: &mut Diagnostics) {
    let (mut events, mut curves) = (Vec::new(), Vec::new());
    curves.extend(
        subject.desc.curves.keys().map(|name| (name.clone(), Location::of("curves").at(name))),
    );
    for (name, clip) in &subject.desc.clips {
        let at = Location::of("clips").at(name);
        let named = |key: &str, index: usize, name: &String| {
            (name.clone(), at.at(key).at(index).at("name"))
        };
        events
            .extend((0..).zip(&clip.events).map(|(index, one)| named("events", index, &one.name)));
        events.extend(
            (0..).zip(&clip.windows).map(|(index, one)| named("windows", index, &one.name)),
        );
        curves.extend(clip.curves.keys().map(|name| (name.clone(), at.at("curves").at(name))));
    }
    collisions(events, out);
    collisions(curves, out);
}

fn state_names(logic: &Logic, out: &mut Diagnostics) {
    let states = || logic.states.iter();
    look_alikes(states().map(|state| (state.path.to_string(), state.at.clone())), out);
    collisions(states().filter_map(|state| Some((state.tag.clone()?, state.at.at("tag")))), out);
    collisions(states().map(|state| (state.name.clone(), state.at.clone())), out);
    // Full paths are joined with dots, so `A.B` and `A/B` hash alike. Equal names are dealt with above.
    let mut by_hash = BTreeMap::new();
    for state in states() {
        let first = *by_hash.entry(state.hashes[1]).or_insert(state);
        if first.hashes[0] != state.hashes[0] {
            collide(&first.path, &state.path, &state.at, out);
        }
    }
    for state in states().filter(|state| state.name == "Exit") {
        let message = "within its machine, `to = \"Exit\"` leads to this state and not out";
        out.warn("confusable-name", &state.at, message, "rename the state");
    }
}

type Named = (String, Location);

/// Each name that has the same `key` as an earlier and different one, after that one.
fn clashes<K: Ord>(
    names: impl IntoIterator<Item = Named>,
    key: impl Fn(&str) -> K,
) -> impl Iterator<Item = (String, Named)> {
    let mut firsts = BTreeMap::new();
    names.into_iter().filter_map(move |(name, at)| {
        let first = firsts.entry(key(&name)).or_insert_with(|| name.clone());
        (*first != name).then(|| (first.clone(), (name, at)))
    })
}

fn look_alikes(names: impl IntoIterator<Item = Named>, out: &mut Diagnostics) {
    for (first, (name, at)) in clashes(names, |name| name.trim().to_lowercase()) {
        let message =
            format!("`{first}` and `{name}` differ only in case or in spaces at their ends");
        out.warn("confusable-name", &at, message, "rename one, or merge them");
    }
}

fn collisions(names: impl IntoIterator<Item = Named>, out: &mut Diagnostics) {
    clashes(names, name_hash).for_each(|(first, (name, at))| collide(&first, &name, &at, out));
}

fn collide(first: &str, second: &str, at: &Location, out: &mut Diagnostics) {
    let message =
        format!("`{first}` and `{second}` have the same hash, so one can pass for the other");
    out.warn("hash-collision", at, message, "rename one of them");
}
