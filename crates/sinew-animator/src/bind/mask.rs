//! From masks as they are described to a weight for each joint.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sinew_humanoid::{Avatar, BodyPart, Bone};
use sinew_pose::{Error, Rig, Transform};

use super::avatars::{Avatars, MODEL};
use crate::desc::MaskDesc;
use crate::{Controller, Diagnostics, Location};

/// What binding found out about a rig, so that compiling a controller needs no avatar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anatomy {
    /// The joint that a mask must let through for root motion to pass.
    pub root: Option<usize>,
    /// The joints in each of [`BodyPart::ALL`]; empty unless a mask needs them.
    pub parts: Vec<Vec<usize>>,
    /// The joints that stand for names which masks take from other humanoids.
    pub aliases: IndexMap<String, Vec<usize>>,
    /// `None` unless the rig is a humanoid.
    pub physique: Option<Physique>,
}

/// What IK needs to know of a humanoid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physique {
    /// The joint of each of [`Bone::ALL`] that has one.
    pub bones: Vec<Option<usize>>,
    /// See [`Avatar::t_pose`].
    pub t_pose: Vec<Transform>,
}

impl Physique {
    pub(super) fn of(avatar: &Avatar) -> Self {
        Self { bones: Bone::ALL.map(|bone| avatar.joint(bone)).into(), t_pose: avatar.t_pose() }
    }

    pub(crate) fn avatar(&self, rig: &Rig) -> Result<Avatar, sinew_humanoid::Error> {
        let bones = Bone::ALL.into_iter().zip(&self.bones);
        let mapped = bones.filter_map(|(bone, joint)| Some((bone, (*joint)?)));
        Avatar::from_t_pose(rig, &self.t_pose, mapped)
    }
}

impl Anatomy {
    /// Finds out what [`joint_weights`](Self::joint_weights) will need to know for `mask`.
    pub(super) fn learn(
        &mut self,
        mask: &MaskDesc,
        rig: &Rig,
        avatars: &mut Avatars,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) {
        if let MaskDesc::Parts(_) = mask
            && let Some(avatar) = avatars.require(MODEL, &at.at("parts"), diagnostics)
        {
            self.parts = joints_by_part(&avatar);
        }
        for (name, ..) in listed_joints(mask, at) {
            if let Err(Error::UnknownName(_)) = rig.joint(name) {
                self.aliases
                    .extend(avatars.counterpart(name).map(|found| (name.clone(), found.joints())));
            }
        }
    }

    /// Each joint's weight under `mask`: that of the nearest listed joint at or above it, or else
    /// 1 within a listed body part and 0 elsewhere.
    pub(crate) fn joint_weights(
        &self,
        mask: &MaskDesc,
        rig: &Rig,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Vec<f32> {
        let mut listed = vec![None; rig.joints().len()];
        for (name, weight, at) in listed_joints(mask, at) {
            let weight = diagnostics.number(&at, weight, 0.0..=1.0);
            match (rig.joint(name), self.aliases.get(name)) {
                (Ok(joint), _) => listed[joint] = Some(weight),
                (_, Some(joints)) => fill(&mut listed, joints, weight),
                (Err(error), None) => diagnostics.refused(&at, &error),
            }
        }
        for (index, joint) in rig.joints().iter().enumerate() {
            listed[index] = listed[index].or(joint.parent.and_then(|parent| listed[parent]));
        }
        let parts = if let MaskDesc::Parts(mask) = mask { &mask.parts[..] } else { &[] };
        for (index, name) in parts.iter().enumerate() {
            match name.parse::<BodyPart>() {
                Ok(part) => {
                    fill(&mut listed, self.parts.get(part as usize).map_or(&[], Vec::as_slice), 1.0)
                }
                Err(unknown) => diagnostics.unknown(&at.at("parts").at(index), &unknown),
            }
        }
        listed.into_iter().map(Option::unwrap_or_default).collect()
    }
}

impl Controller {
    /// Its model's humanoid bones, if that is a humanoid.
    pub fn avatar(&self) -> Option<Avatar> {
        self.graph().anatomy.physique.as_ref()?.avatar(self.rig()).ok()
    }

    /// Each joint's weight under `mask`. Names that it does not know are passed over.
    pub fn mask_weights(&self, mask: &MaskDesc) -> Vec<f32> {
        let mut anatomy = self.graph().anatomy.clone();
        if let (MaskDesc::Parts(_), true) = (mask, anatomy.parts.is_empty()) {
            anatomy.parts = self.avatar().as_ref().map(joints_by_part).unwrap_or_default();
        }
        anatomy.joint_weights(mask, self.rig(), &Location::default(), &mut Diagnostics::default())
    }
}

fn joints_by_part(avatar: &Avatar) -> Vec<Vec<usize>> {
    BodyPart::ALL.iter().map(|&part| avatar.joints_in(&[part])).collect()
}

/// Gives `weight` to those of `joints` that have none yet.
fn fill(weights: &mut [Option<f32>], joints: &[usize], weight: f32) {
    for &joint in joints {
        if let Some(unset @ None) = weights.get_mut(joint) {
            *unset = Some(weight);
        }
    }
}

fn listed_joints<'a>(mask: &'a MaskDesc, at: &Location) -> Vec<(&'a String, f32, Location)> {
    let weighted = |weights: &'a IndexMap<String, f32>, at: &Location| {
        weights.iter().map(|(name, &weight)| (name, weight, at.at(name))).collect()
    };
    match mask {
        MaskDesc::Joints(names) => {
            names.iter().enumerate().map(|(index, name)| (name, 1.0, at.at(index))).collect()
        }
        MaskDesc::Weights(weights) => weighted(weights, at),
        MaskDesc::Parts(mask) => weighted(&mask.joints, &at.at("joints")),
    }
}
