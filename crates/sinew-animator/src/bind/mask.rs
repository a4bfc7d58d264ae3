use sinew_pose::Rig;

use crate::desc::MaskDesc;
use crate::{Diagnostics, Location};

/// Each joint's weight under `mask`: that of the nearest listed joint at or above it, or 0.
pub(crate) fn joint_weights(
    mask: &MaskDesc,
    rig: &Rig,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> Vec<f32> {
    let entries: Vec<(&String, f32, Location)> = match mask {
        MaskDesc::Joints(names) => {
            names.iter().enumerate().map(|(index, name)| (name, 1.0, at.at(index))).collect()
        }
        MaskDesc::Weights(weights) => {
            weights.iter().map(|(name, &weight)| (name, weight, at.at(name))).collect()
        }
    };
    let mut listed = vec![None; rig.joints().len()];
    for (name, weight, at) in entries {
        match rig.joint(name) {
            Ok(joint) => listed[joint] = Some(diagnostics.number(&at, weight, 0.0..=1.0)),
            Err(error) => diagnostics.refused(&at, &error),
        }
    }
    let mut weights: Vec<f32> = Vec::with_capacity(listed.len());
    for (joint, listed) in rig.joints().iter().zip(listed) {
        weights.push(listed.or(joint.parent.map(|parent| weights[parent])).unwrap_or(0.0));
    }
    weights
}
