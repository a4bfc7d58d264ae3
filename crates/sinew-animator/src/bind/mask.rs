//! From masks as they are described to a weight for each joint.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sinew_humanoid::BodyPart;
use sinew_pose::Rig;

use crate::desc::MaskDesc;
use crate::{Diagnostics, Location};

/// What binding found out about a rig, so that compiling a controller needs no avatar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anatomy {
    /// The joint that a mask must let through for root motion to pass.
    pub root: Option<usize>,
    /// The joints in each of [`BodyPart::ALL`]; empty unless a mask needs them.
    pub parts: Vec<Vec<usize>>,
}

impl Anatomy {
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
            match rig.joint(name) {
                Ok(joint) => listed[joint] = Some(diagnostics.number(&at, weight, 0.0..=1.0)),
                Err(error) => diagnostics.refused(&at, &error),
            }
        }
        for (index, joint) in rig.joints().iter().enumerate() {
            listed[index] = listed[index].or(joint.parent.and_then(|parent| listed[parent]));
        }
        let parts = if let MaskDesc::Parts(mask) = mask { &mask.parts[..] } else { &[] };
        for (index, name) in parts.iter().enumerate() {
            match name.parse::<BodyPart>() {
                Ok(part) => {
                    for &joint in self.parts.get(part as usize).into_iter().flatten() {
                        listed.get_mut(joint).map(|weight| weight.get_or_insert(1.0));
                    }
                }
                Err(unknown) => diagnostics.unknown(&at.at("parts").at(index), &unknown),
            }
        }
        listed.into_iter().map(Option::unwrap_or_default).collect()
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
