//! The masks that a player's clips are restricted to. Clones of a player share them.

use std::sync::Arc;

use sinew_pose::{Library, Mask, MaskId};

use super::{ClipState, Player};
use crate::desc::MaskDesc;
use crate::{Controller, Diagnostics, Error, Location};

#[derive(Debug)]
pub(super) struct Masks {
    /// The controller's, with these masks added.
    pub library: Library,
    list: Vec<(MaskId, JointMask)>,
}

#[derive(Clone, Debug)]
pub(super) struct JointMask {
    /// As the game gave it.
    pub listed: Vec<(String, f32)>,
    /// By joint.
    pub weights: Vec<f32>,
    pub root_weight: f32,
    /// Whether every weight is 0 or 1.
    pub is_sharp: bool,
}

impl Masks {
    /// The mask of a clip, if it has one.
    #[inline]
    pub(super) fn of<'a>(
        masks: Option<&'a Self>,
        state: &ClipState,
    ) -> Option<&'a (MaskId, JointMask)> {
        let place = usize::from(state.mask?);
        masks?.list.get(place)
    }
}

impl JointMask {
    fn new(listed: Vec<(String, f32)>, controller: &Controller, clip: &str) -> Result<Self, Error> {
        let (rig, mut diagnostics) = (controller.rig(), Diagnostics::default());
        let desc = MaskDesc::Weights(listed.iter().cloned().collect());
        let at = Location::of("clips").at(clip).at("mask");
        let anatomy = &controller.graph().anatomy;
        let weights = anatomy.joint_weights(&desc, rig, &at, &mut diagnostics);
        if diagnostics.has_errors() {
            return Err(diagnostics.into());
        }
        Ok(Self {
            listed,
            root_weight: anatomy.root.map_or(0.0, |root| weights[root]),
            is_sharp: weights.iter().all(|&weight| weight == 0.0 || weight == 1.0),
            weights,
        })
    }
}

impl Player {
    #[inline]
    fn masks(&self) -> &[(MaskId, JointMask)] {
        self.masks.as_ref().map_or(&[], |masks| &masks.list)
    }

    #[inline]
    pub(super) fn mask_of(&self, state: &ClipState) -> Option<&JointMask> {
        Masks::of(self.masks.as_deref(), state).map(|(_, mask)| mask)
    }

    #[inline]
    pub(super) fn mask_id_of(&self, state: &ClipState) -> Option<MaskId> {
        Masks::of(self.masks.as_deref(), state).map(|(id, _)| *id)
    }

    pub(super) fn set_mask<'a>(
        &mut self,
        index: usize,
        joints: impl ExactSizeIterator<Item = (&'a str, f32)> + Clone,
    ) -> Result<(), Error> {
        let known = self.masks().iter().position(|(_, mask)| {
            let mut pairs = mask.listed.iter().zip(joints.clone());
            mask.listed.len() == joints.len() && pairs.all(|(own, new)| (&*own.0, own.1) == new)
        });
        let place = if known.is_some() || joints.len() == 0 {
            known
        } else {
            let listed = joints.map(|(joint, weight)| (joint.to_owned(), weight)).collect();
            let mask = JointMask::new(listed, &self.controller, self.name_of(&self.states[index]))?;
            Some(self.add_mask(mask))
        };
        self.states[index].mask = place.map(|place| place as u16);
        Ok(())
    }

    /// Returns the mask's place. Once there are many, it takes that of one which no state uses.
    fn add_mask(&mut self, mask: JointMask) -> usize {
        const KEPT: usize = 16;
        let mut masks: Vec<JointMask> = self.masks().iter().map(|(_, mask)| mask.clone()).collect();
        let is_used = |place| self.states.iter().any(|state| state.mask == Some(place as u16));
        let place = (KEPT..masks.len()).find(|&place| !is_used(place)).unwrap_or(masks.len());
        masks.splice(place..masks.len().min(place + 1), [mask]);

        let mut library = self.controller.library().clone();
        let add = |mask: JointMask| {
            let id = library.add_mask(Mask::new(self.rig(), |joint| mask.weights[joint]));
            (id.expect("it was made for the library's rig"), mask)
        };
        let list = masks.into_iter().map(add).collect();
        self.masks = Some(Arc::new(Masks { library, list }));
        place
    }
}
