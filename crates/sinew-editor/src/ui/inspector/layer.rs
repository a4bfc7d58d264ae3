//! The fields of layers and machines.

use sinew::animator::Location;
use sinew::animator::desc::{BranchDesc, ControllerDesc, LayerBlend};

use super::form::{Form, POSITIVE};
use crate::document::place;

pub(super) fn show(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let Some(old) = place::layer(desc, at) else { return };
    form.own_name(at, &old.name);
    form.edit(at, old, |form, layer| {
        if place::index(at) != Some(0) || layer.weight.is_some() {
            form.number_or("Weight: Its weight at the start", &mut layer.weight, 1.0, &POSITIVE);
        }
        let blends = [(LayerBlend::Override, "Override"), (LayerBlend::Additive, "Additive")];
        form.choice(
            "Blending: Whether it replaces the layers below or adds to them",
            &mut layer.blend,
            &blends,
        );
        form.flag("IK pass: Gives it a set of IK goals", &mut layer.ik_pass);
        form.name(
            "Synced to: A layer whose states and transitions it shares",
            &mut layer.sync,
            "None",
            |_| {
                let others = desc
                    .layers
                    .iter()
                    .filter(|other| other.sync.is_none() && other.name != old.name);
                others.map(|other| other.name.clone()).collect()
            },
        );
        if layer.sync.is_some() && old.sync.is_none() {
            // An empty state only stood in for the logic that it now shares.
            layer.states.retain(|_, state| state.play.is_some() || !state.transitions.is_empty());
        }
        if layer.sync.is_some() || layer.sync_timing {
            form.flag(
                "Sync timing: Lets its clips pull each state's duration towards their own",
                &mut layer.sync_timing,
            );
        }
        if layer.sync.is_none() {
            start(form, desc, at, &mut layer.start);
        }
        form.mask(at, layer.mask.as_ref());
        if layer.sync.is_none() {
            form.fold("Any State", !layer.any_state.is_empty(), |form| {
                form.transitions(desc, &at.at("any_state"), &layer.any_state);
            });
            branches(form, desc, "Entry", &at.at("entry"), &layer.entry);
            form.behaviours(at, &mut layer.behaviours);
        }
    });
}

pub(super) fn show_machine(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let Some(machine) = place::machine(desc, at) else { return };
    form.own_name(at, place::name(at));
    form.edit(at, machine, |form, machine| {
        start(form, desc, at, &mut machine.start);
        branches(form, desc, "Entry", &at.at("entry"), &machine.entry);
        branches(form, desc, "Exit", &at.at("exit"), &machine.exit);
        form.behaviours(at, &mut machine.behaviours);
    });
}

fn start(form: &mut Form, desc: &ControllerDesc, at: &Location, start: &mut Option<String>) {
    form.name(
        "Starts in: Where Entry leads when no branch holds",
        start,
        "Its first state",
        |_| {
            let targets = super::transition::targets(desc, &at.at("start"));
            targets.into_iter().map(|(_, name)| name).collect()
        },
    );
}

fn branches(
    form: &mut Form,
    desc: &ControllerDesc,
    title: &str,
    list: &Location,
    branches: &[BranchDesc],
) {
    form.fold(title, !branches.is_empty(), |form| {
        let when = |branch: &BranchDesc| branch.when.clone().unwrap_or_else(|| "always".into());
        let links: Vec<_> = branches.iter().map(|branch| (&branch.to[..], when(branch))).collect();
        form.links(list, "branch", &links);
        form.connect(desc, list, &format!("Add an {title} branch to…"));
    });
}
