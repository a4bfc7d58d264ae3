//! Changing a mask by the weights that it gives, whichever way it is written.

use indexmap::IndexMap;
use sinew::Rig;
use sinew::animator::desc::{MaskDesc, PartsDesc};
use sinew::humanoid::{Avatar, BodyPart};

/// A mask with its weights worked out.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    rig: Rig,
    mask: Option<MaskDesc>,
    /// By joint; `None` for what is beside the body, or if the rig is no humanoid.
    parts: Vec<Option<BodyPart>>,
    pub by_joint: Vec<f32>,
}

/// What a file can call `joint`: its name, or its path if the name is shared.
pub(super) fn name_of(rig: &Rig, joint: usize) -> Option<String> {
    let name = Some(rig.joints()[joint].name.clone()).filter(|name| !name.is_empty())?;
    [name, rig.path(joint)].into_iter().find(|name| rig.joint(name) == Ok(joint))
}

impl Weights {
    pub(super) fn new(controller: &sinew::Controller, mask: Option<&MaskDesc>) -> Self {
        let rig = controller.rig().clone();
        let everything = || vec![1.0; rig.joints().len()];
        let by_joint = mask.map_or_else(everything, |mask| controller.mask_weights(mask));
        let parts = parts_of(&rig, controller.avatar().as_ref());
        Self { rig, mask: mask.cloned(), parts, by_joint }
    }

    pub(super) fn is_humanoid(&self) -> bool {
        self.parts.iter().any(Option::is_some)
    }

    /// The mean weight of a part's joints, if it has any.
    pub(super) fn of_part(&self, part: BodyPart) -> Option<f32> {
        mean(self.joints_in(part).map(|joint| self.by_joint[joint]))
    }

    fn joints_in(&self, part: BodyPart) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(move |&joint| self.parts[joint] == Some(part))
    }

    /// The mask with a whole part let through or blocked.
    pub(super) fn with_part(&self, part: BodyPart, passes: bool) -> MaskDesc {
        let weight = |(&own, &weight): (&Option<BodyPart>, &f32)| match own {
            Some(own) if own == part => passes.into(),
            None if self.mask.is_none() => 0.0,
            _ => weight,
        };
        self.written(&self.parts.iter().zip(&self.by_joint).map(weight).collect::<Vec<_>>(), true)
    }

    /// The mask with a joint, and all below it, at `weight`.
    pub(super) fn with_joint(&self, joint: usize, weight: f32) -> MaskDesc {
        let is_below = |other| self.rig.lineage(other).any(|above| above == joint);
        let weights = self.by_joint.iter().enumerate();
        let wanted = weights.map(|(other, &own)| if is_below(other) { weight } else { own });
        self.written(&wanted.collect::<Vec<_>>(), matches!(self.mask, Some(MaskDesc::Parts(_))))
    }

    /// The shortest mask that gives `wanted`. Joints that were listed keep their order.
    fn written(&self, wanted: &[f32], by_parts: bool) -> MaskDesc {
        let passes = |&part: &BodyPart| {
            by_parts && mean(self.joints_in(part).map(|joint| wanted[joint])) == Some(1.0)
        };
        let parts: Vec<BodyPart> = BodyPart::ALL.into_iter().filter(passes).collect();
        let (mut listed, mut joints) = (vec![None; wanted.len()], IndexMap::new());
        for (index, joint) in self.rig.joints().iter().enumerate() {
            listed[index] = joint.parent.and_then(|parent| listed[parent]);
            let unlisted = self.parts[index].is_some_and(|part| parts.contains(&part));
            if listed[index].unwrap_or(unlisted.into()) != wanted[index]
                && let Some(name) = name_of(&self.rig, index)
            {
                listed[index] = Some(wanted[index]);
                joints.insert(name, wanted[index]);
            }
        }
        joints.sort_by_cached_key(|name, _| self.place_in_mask(name).unwrap_or(usize::MAX));
        if by_parts {
            let mut mask = PartsDesc::default();
            (mask.parts, mask.joints) = (parts.iter().map(BodyPart::to_string).collect(), joints);
            MaskDesc::Parts(mask)
        } else if joints.values().all(|&weight| weight == 1.0) {
            MaskDesc::Joints(joints.into_keys().collect())
        } else {
            MaskDesc::Weights(joints)
        }
    }

    fn place_in_mask(&self, joint: &str) -> Option<usize> {
        match self.mask.as_ref()? {
            MaskDesc::Joints(names) => names.iter().position(|name| name == joint),
            MaskDesc::Weights(joints) | MaskDesc::Parts(PartsDesc { joints, .. }) => {
                joints.get_index_of(joint)
            }
            _ => None,
        }
    }
}

fn parts_of(rig: &Rig, avatar: Option<&Avatar>) -> Vec<Option<BodyPart>> {
    let mut parts = vec![None; rig.joints().len()];
    for (avatar, part) in avatar.iter().flat_map(|avatar| BodyPart::ALL.map(|part| (avatar, part)))
    {
        avatar.joints_in(&[part]).into_iter().for_each(|joint| parts[joint] = Some(part));
    }
    parts
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then_some(sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_change_gives_the_weights_that_were_asked_for_and_no_others() {
        let (hero, mut random) = (sinew::builtin::character(), fastrand::Rng::with_seed(11));
        let rig = hero.rig();
        for _ in 0..40 {
            let mut before = Weights::new(&hero, Some(&MaskDesc::Joints(vec!["Spine".into()])));
            for _ in 0..6 {
                let (joint, part) = (random.usize(..rig.joints().len()), random.usize(..12));
                let mut expected = before.by_joint.clone();
                let mask = if let Some(&part) = BodyPart::ALL.get(part).filter(|_| random.bool()) {
                    let passes = random.bool();
                    before.joints_in(part).for_each(|joint| expected[joint] = passes.into());
                    before.with_part(part, passes)
                } else {
                    let weight = [0.0, 0.25, 1.0][random.usize(..3)];
                    let below = (0..expected.len()).filter(|&j| rig.lineage(j).any(|a| a == joint));
                    below.for_each(|joint| expected[joint] = weight);
                    before.with_joint(joint, weight)
                };
                before = Weights::new(&hero, Some(&mask));
                assert_eq!(before.by_joint, expected, "{mask:?}");
            }
        }
    }

    #[test]
    fn a_mask_stays_as_short_as_a_person_would_write_it() {
        let hero = sinew::builtin::character();
        let names = |names: &[&str]| MaskDesc::Joints(names.iter().map(|&n| n.into()).collect());
        let arm = Weights::new(&hero, Some(&names(&["RightShoulder", "Neck"])));
        let joint = |name| hero.rig().joint(name).unwrap();
        let both = names(&["RightShoulder", "Neck", "LeftShoulder"]);
        assert_eq!(arm.with_joint(joint("LeftShoulder"), 1.0), both);
        assert_eq!(arm.with_joint(joint("Spine"), 1.0), names(&["Spine"]));

        let MaskDesc::Parts(legless) =
            Weights::new(&hero, None).with_part(BodyPart::LeftLeg, false)
        else {
            panic!("ticking a part writes parts");
        };
        assert!(legless.joints.is_empty() && legless.parts.iter().all(|part| part != "leftLeg"));
        assert!(legless.parts.iter().any(|part| part == "rightLeg"));
    }
}
