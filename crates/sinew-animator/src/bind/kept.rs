//! Clips that are kept from one binding to the next.

use indexmap::IndexMap;
use sinew_pose::Rig;

use super::Anatomy;
use crate::animation::Animation;
use crate::desc::{ControllerDesc, LayerDesc};
use crate::graph::ClipUses;
use crate::{Diagnostics, Location};

/// What [`Binder::rebind`](super::Binder::rebind) remembers. It starts empty.
#[derive(Clone, Debug, Default)]
pub struct KeptClips(pub(super) Option<(Recipe, BoundClips)>);

/// The slow half of binding.
#[derive(Clone, Debug)]
pub(super) struct BoundClips {
    pub rig: Rig,
    pub anatomy: Anatomy,
    pub animations: IndexMap<String, Animation>,
    pub diagnostics: Diagnostics,
}

/// All of a description that [`BoundClips`] depend on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Recipe {
    /// With no logic but each layer's mask. As text, since maps are equal in any order.
    desc: String,
    /// Each clip in order, where it is named, and whether it is additive, mirrored and planted.
    uses: Vec<(String, Location, [bool; 3])>,
    first_mirror: Location,
}

impl Recipe {
    pub(super) fn of(desc: &ControllerDesc, uses: &ClipUses) -> Self {
        let masked =
            |layer: &LayerDesc| LayerDesc { mask: layer.mask.clone(), ..LayerDesc::default() };
        let bare = ControllerDesc {
            parameters: IndexMap::new(),
            trees: IndexMap::new(),
            layers: desc.layers.iter().map(masked).collect(),
            ..desc.clone()
        };
        let top = Location::default();
        let declared = desc.clips.keys().map(|name| (&name[..], &top));
        let each = declared.chain(uses.undeclared(desc)).map(|(name, at)| {
            let ways = [uses.is_additive(name), uses.is_mirrored(name), uses.has_foot_ik(name)];
            (name.to_owned(), at.clone(), ways)
        });
        Self {
            desc: format!("{bare:?}"),
            uses: each.collect(),
            first_mirror: uses.first_mirror().clone(),
        }
    }
}
