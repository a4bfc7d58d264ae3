//! The clips that can be shown.

use indexmap::IndexSet;
use sinew::animator::Location;
use sinew::animator::desc::{ClipDesc, ControllerDesc};

use crate::document::place::{self, Kind};
use crate::ui::sources::Sources;

/// The controller's clips, and then the model's own, which can be played with no description.
pub(super) fn names(desc: &ControllerDesc, sources: &Sources) -> Vec<String> {
    let own = sources.own().1.clips.iter().enumerate().map(|(index, clip)| match &clip.name[..] {
        "" => index.to_string(),
        name => name.to_owned(),
    });
    let all = desc.clips.keys().cloned().chain(own.filter(|name| !desc.trees.contains_key(name)));
    all.collect::<IndexSet<_>>().into_iter().collect()
}

/// What playing one of the model's own clips by its name amounts to.
pub(super) fn own_clip(name: &str) -> ClipDesc {
    let mut clip = ClipDesc::default();
    clip.from = Some(format!("#{name}"));
    clip
}

/// The clip that the thing at `at` is, or plays first.
pub(super) fn played(desc: &ControllerDesc, at: &Location) -> Option<String> {
    let (kind, at) = place::owner(at);
    let first = match kind {
        Kind::Clip | Kind::Tree => place::name(&at),
        _ => place::state(desc, &at)?.play.as_deref()?,
    };
    let inner =
        |name: &&str| desc.trees.get(*name)?.children.iter().find_map(|c| c.play.as_deref());
    // Trees may lead round in a circle.
    std::iter::successors(Some(first), inner).take(desc.trees.len() + 1).last().map(str::to_owned)
}
