//! A state's fields.

use eframe::egui::Checkbox;
use sinew::animator::Location;
use sinew::animator::desc::{ClipDesc, ControllerDesc, StateDesc};

use super::form::{Form, PLAIN};
use crate::Edit;
use crate::document::place;
use crate::ui::{choices, widgets};

pub(super) fn show(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let (Some(state), Some(layer)) = (place::state(desc, at), place::layer_index(at)) else {
        return;
    };
    if desc.layers[layer].sync.is_some() {
        return synced(form, desc, at);
    }
    let open = place::of_layer(form.workspace.selection.layer());
    if place::synced_to(desc, layer).any(|synced| synced == open) {
        return synced(form, desc, &open.at("states").at(&place::path(at)));
    }
    form.own_name(at, place::name(at));
    form.edit(at, state, |form, state| {
        play(form, desc, &mut state.play);
        form.number_or("Speed: Multiplies its rate; negative plays from the end", &mut state.speed, 1.0, &PLAIN);
        let floats = |_: &_| choices::floats(desc);
        form.name("Speed by: A float that multiplies the speed", &mut state.speed_by, "None", floats);
        form.flag("Mirror: Swaps a humanoid's left and right", &mut state.mirror);
        form.flag("Foot IK: Keeps a humanoid's feet where the clips have them", &mut state.foot_ik);
        form.text("Tag: A label for the game", &mut state.tag, "");
        form.fold("Transitions", true, |form| {
            form.transitions(desc, &at.at("transitions"), &state.transitions);
        });
        form.behaviours(at, &mut state.behaviours);
        let has_more = state.time_by.is_some() || state.cycle_offset_by.is_some() || state.mirror_by.is_some();
        form.fold("More", has_more || state.cycle_offset != 0.0, |form| {
            form.name("Time by: A float that gives the normalised time to show", &mut state.time_by, "None", floats);
            form.number("Cycle offset: Shifts the phase of its loops; normalised", &mut state.cycle_offset, &PLAIN);
            form.name("Cycle offset by: A float that is added to the cycle offset", &mut state.cycle_offset_by, "None", floats);
            form.name("Mirror by: A bool that turns the mirror the other way", &mut state.mirror_by, "None", |_| choices::bools(desc));
            form.switch("Write defaults: Whether what it does not animate returns to rest, or keeps its last value", &mut state.write_defaults, "As the controller");
            form.words("Allow: The codes of warnings to leave out", &mut state.allow);
        });
    });
}

/// What a synced layer can say of a state, which it may not mention yet.
fn synced(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let layer = place::layer(desc, at).map_or("", |layer| &layer.name);
    form.ui.weak(format!("In the synced layer {layer}"));
    form.edit(at, &place::state(desc, at).cloned(), |form, state| {
        form.or(state, StateDesc::default(), |form, state| {
            play(form, desc, &mut state.play);
            form.behaviours(at, &mut state.behaviours);
        });
    });
}

/// With a way to what is played, and whether a clip loops, since that is what most often surprises.
fn play(form: &mut Form, desc: &ControllerDesc, play: &mut Option<String>) {
    let played = play.clone();
    form.row("Plays: A clip or a blend tree", |form, name| {
        form.pick(name, play, ("Nothing", form.share(1)), choices::motions);
    });
    let Some(name) = played else { return };
    let is_tree = desc.trees.contains_key(&name);
    let at = Location::of(if is_tree { "trees" } else { "clips" }).at(&name);
    let (described, mut own) = (desc.clips.get(&name), ClipDesc::default());
    own.from = Some(format!("#{name}"));
    let is_locked = std::mem::take(&mut form.is_locked);
    form.row("", |form, _| {
        let is_shown = is_tree || described.is_some();
        if form
            .ui
            .add_enabled(
                is_shown || !is_locked,
                widgets::link_button(if is_tree { "Open the tree" } else { "Open the clip" }),
            )
            .clicked()
        {
            if !is_shown {
                form.workspace.edit(Edit::set(at.clone(), &own));
            }
            form.workspace.selection.reveal(&at);
        }
        let mut clip = described.unwrap_or(&own).clone();
        let can_loop = form.project().lock(&at).is_none();
        if !is_tree
            && form.ui.add_enabled(can_loop, Checkbox::new(&mut clip.looping, "Loops")).changed()
        {
            form.workspace.edit(Edit::change(&at, &described, &Some(&clip)));
        }
    });
    form.is_locked = is_locked;
}
