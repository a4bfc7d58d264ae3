//! The fields of transitions and branches.

use eframe::egui::RichText;
use sinew::animator::Location;
use sinew::animator::desc::{ControllerDesc, Interruption, TransitionDesc};

use super::form::{Form, POSITIVE, SECONDS};
use super::timing::Timing;
use crate::Edit;
use crate::document::place::{self, Kind};
use crate::document::{Outline, Target};
use crate::ui::picker::picker;
use crate::ui::{choices, theme};

const INTERRUPTIONS: [(Interruption, &str); 5] = [
    (Interruption::None, "Only Any State"),
    (Interruption::Source, "Source"),
    (Interruption::Destination, "Destination"),
    (Interruption::SourceThenDestination, "Source, then destination"),
    (Interruption::DestinationThenSource, "Destination, then source"),
];

/// Such as `Idle to Walk`.
pub(super) fn title(desc: &ControllerDesc, at: &Location) -> String {
    let to = place::transition(desc, at)
        .map(|own| &own.to)
        .or(place::branch(desc, at).map(|own| &own.to));
    format!("{} to {}", source_name(at), to.map_or("", |to| to))
}

fn source_name(at: &Location) -> String {
    match place::name(&place::parent(at)) {
        "any_state" => "Any State".into(),
        "entry" => "Entry".into(),
        _ => place::name(&place::holder(at)).to_owned(),
    }
}

pub(super) fn show(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let Some(old) = place::transition(desc, at) else { return };
    let is_any_state = place::kind(&place::holder(at)) == Some(Kind::Layer);
    form.edit(at, old, |form, own| {
        destination(form, desc, at, &mut own.to);
        form.condition(desc, &mut own.when);
        form.fold("Timing", true, |form| {
            let timing = Timing::new(form.ui, form.workspace, desc, at, [source_name(at), old.to.clone()]);
            form.is_changed |= timing.show(form.ui, own, !form.is_locked);
            form.maybe_number("Exit time: It starts only as the source passes this normalised time", &mut own.exit_time, 0.9, &POSITIVE);
            fade(form, own, timing.durations[0]);
            form.number("Offset: The normalised time at which the destination starts", &mut own.offset, &POSITIVE);
            form.name("Window: It starts only while the source's clip is inside this window", &mut own.window, "None", |_| choices::windows(desc));
            form.flag("In step: Starts the destination in step with the source, by markers if both have them", &mut own.sync);
            form.flag("Inertial: Switches at once, and lets the old motion die away over the fade", &mut own.inertial);
        });
        form.fold("Priority", true, |form| {
            form.choice("Interrupted by: Whose transitions may interrupt it", &mut own.interrupted_by, &INTERRUPTIONS);
            form.flag_or("Ordered: In its own list, only earlier transitions may interrupt it", &mut own.ordered, true);
            if is_any_state || own.to_self.is_some() {
                form.flag_or("To self: It may restart the state that it leads to", &mut own.to_self, true);
            }
            form.flag("Mute: Disables it", &mut own.mute);
            form.flag("Solo: Disables the others in its list that are not solo", &mut own.solo);
        });
    });
}

pub(super) fn show_branch(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let Some(branch) = place::branch(desc, at) else { return };
    form.edit(at, branch, |form, branch| {
        destination(form, desc, at, &mut branch.to);
        form.condition(desc, &mut branch.when);
    });
}

fn destination(form: &mut Form, desc: &ControllerDesc, at: &Location, to: &mut String) {
    let mut name = Some(to.clone());
    form.name("To: A state, a machine or Exit", &mut name, "", |_| {
        targets(desc, at).into_iter().map(|(_, name)| name).collect()
    });
    *to = name.unwrap_or_default();
}

/// Changing its unit keeps its length, given the seconds that the `source` lasts.
fn fade(form: &mut Form, own: &mut TransitionDesc, source: f32) {
    form.row(
        "Fade: How long the blend takes, in seconds or as a fraction of the source",
        |form, name| {
            let (was_normalized, width) = (own.fade_normalized.is_some(), form.share(2));
            let (mut length, mut is_normalized) =
                (own.fade_normalized.or(own.fade).unwrap_or(0.0), was_normalized);
            form.drag(name, &mut length, if is_normalized { &POSITIVE } else { &SECONDS }, width);
            form.combo(
                "Unit of the fade",
                &mut is_normalized,
                &[(false, "seconds"), (true, "of source")],
                width,
            );
            if is_normalized != was_normalized {
                length = super::timing::rounded(if is_normalized {
                    length / source
                } else {
                    length * source
                });
            }
            if form.is_changed {
                (own.fade, own.fade_normalized) =
                    if is_normalized { (None, Some(length)) } else { (Some(length), None) };
            }
        },
    );
}

/// Where a link or a `start` at `at` could lead, each with the name that it would be written by.
pub(super) fn targets(desc: &ControllerDesc, at: &Location) -> Vec<(Target, String)> {
    let (outline, scope) =
        (Outline::new(desc, place::layer_index(at).unwrap_or(0)), place::holder(at));
    let is_inward = place::name(at) == "start" || place::name(&place::parent(at)) == "entry";
    let suits = |node: &Location| {
        !is_inward
            || place::kind(node) == Some(Kind::State)
            || place::is_within(&place::holder(node), &scope)
    };
    let nodes =
        outline.nodes().filter(|(_, node)| suits(node)).map(|(_, node)| Target::Node(node.clone()));
    let all = nodes.chain((!is_inward).then_some(Target::Exit));
    all.filter_map(|target| Some((target.clone(), outline.name_for(&target, at)?))).collect()
}

impl Form<'_> {
    pub(super) fn transitions(
        &mut self,
        desc: &ControllerDesc,
        list: &Location,
        all: &[TransitionDesc],
    ) {
        let summary = |own: &TransitionDesc| {
            let parts = [
                own.mute.then(|| "muted".into()),
                own.when.clone(),
                own.exit_time.map(|time| format!("at {time}")),
                own.window.as_ref().map(|window| format!("in {window}")),
            ];
            parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        };
        let links: Vec<_> = all.iter().map(|own| (&own.to[..], summary(own))).collect();
        self.links(list, "transition", &links);
        self.connect(desc, list, "Add a transition to…");
    }

    /// A list of places, which adds a link to the one that is chosen.
    pub(super) fn connect(&mut self, desc: &ControllerDesc, list: &Location, title: &str) {
        self.line(|form| {
            let (shown, width) = (RichText::new(title).color(theme::WEAK), form.share(1));
            if let Some(to) = picker(form.ui, title, shown, width, || targets(desc, &list.at(0))) {
                form.workspace.edit(Edit::Connect { list: list.clone(), to });
            }
        });
    }
}
