//! The steps that match a target.

use serde::Deserialize;
use sinew_animator::ik::{Limb, MatchPart, TargetMatch};
use sinew_animator::{Error, LayerId, Location};
use sinew_pose::{UnknownName, Vec3};

use super::action::Action;
use super::bind::Binder;

/// A place in the world for a part of the character to reach, by bending the root motion.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchDesc {
    /// `root`, `body`, `leftFoot`, `rightFoot`, `leftHand`, `rightHand`, or any joint's name.
    part: String,
    /// The normalised times at which matching starts, and at which the part is there.
    window: [f32; 2],
    /// Where the part goes.
    position: Option<[f32; 3]>,
    /// From 0 to 1 for each of the character's axes; 1 if left out.
    position_weights: Option<[f32; 3]>,
    /// A quaternion, whose heading the part takes.
    rotation: Option<[f32; 4]>,
    /// From 0 to 1; 1 if left out.
    rotation_weight: Option<f32>,
}

impl Binder<'_> {
    pub(super) fn target(
        &mut self,
        desc: &MatchDesc,
        layer: Option<LayerId>,
        at: &Location,
    ) -> Option<Action> {
        if desc.position.is_none() && desc.rotation.is_none() {
            self.found.error(
                "missing-key",
                at,
                "this has no target",
                "give it `position` or `rotation`",
            );
        }
        let (has_position, axes) =
            (("position", desc.position.is_some()), at.at("position_weights"));
        let weights = [0, 1, 2].map(|axis| {
            self.share(
                desc.position_weights.map(|all| all[axis]),
                1.0,
                has_position,
                &axes.at(axis),
            )
        });
        let has_rotation = ("rotation", desc.rotation.is_some());
        let turn = self.share(desc.rotation_weight, 1.0, has_rotation, &at.at("rotation_weight"));
        let part = self.accept(self.part(&desc.part), &at.at("part"))?;
        let ([start, end], position) = (desc.window, desc.position.map_or(Vec3::ZERO, Vec3::from));
        let target = TargetMatch::new(part, position, start..end)
            .rotated(desc.rotation.map(Into::into).unwrap_or_default())
            .weighted(weights.into(), turn);
        self.accept(target.validate(self.controller), at)?;
        Some(Action::Match(layer.or_else(|| self.layers().next())?, target))
    }

    fn part(&self, name: &str) -> Result<MatchPart, Error> {
        let limbs = Limb::ALL.map(|limb| (limb.name(), MatchPart::Limb(limb)));
        let named = [("root", MatchPart::Root), ("body", MatchPart::Body)].into_iter().chain(limbs);
        let rig = self.controller.rig();
        match (named.clone().find(|(own, _)| *own == name), rig.joint(name)) {
            (Some((_, part)), _) => Ok(part),
            (None, Err(sinew_pose::Error::UnknownName(_))) => {
                let joints = rig.joints().iter().map(|joint| &joint.name[..]);
                Err(UnknownName::new("part", name, named.map(|(own, _)| own).chain(joints)).into())
            }
            (None, joint) => Ok(MatchPart::Joint(joint?)),
        }
    }
}
