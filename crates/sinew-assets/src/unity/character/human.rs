//! Unity's description of a humanoid, and the muscles that it gives a rig.

use std::collections::BTreeMap;

use sinew_humanoid::{Avatar, Bone, Muscle, MuscleRig, TwistShares};
use sinew_pose::{Rig, Transform};

use super::avatar::AvatarAsset;
use crate::unity::project::Project;
use crate::unity::yaml::Node;
use crate::unity::{class, space};
use crate::{Error, ErrorKind, Imported};

/// A T-pose whose limbs are not within these multiples of the rig's was made at another scale.
const SAME_SCALE: std::ops::RangeInclusive<f32> = 0.8..=1.25;

/// Everything goes by the names of nodes.
#[derive(Clone, Default)]
pub(in crate::unity) struct HumanDescription {
    pub bones: Vec<(Bone, String)>,
    pub t_pose: BTreeMap<String, Transform>,
    /// The least and the greatest degrees about X, Y and Z, where they are not the usual ones.
    pub limits: BTreeMap<Bone, [[f32; 3]; 2]>,
    pub twist: TwistShares,
}

impl HumanDescription {
    /// The one in a model's settings, or in the avatar that they copy. `None` if Unity is left to
    /// find the bones itself.
    pub(in crate::unity) fn of_model(project: &Project, importer: Node) -> Option<Self> {
        let source = importer.get("lastHumanDescriptionAvatarSource");
        Self::in_meta(importer).or_else(|| Self::of_avatar(project, source))
    }

    /// That of the avatar which `reference` names, in a model or in an asset of its own.
    pub(super) fn of_avatar(project: &Project, reference: Node) -> Option<Self> {
        let (asset, _) = project.find(reference)?;
        if asset.is_model() {
            return Self::in_meta(project.importer(asset).ok()?);
        }
        let fields = project.object(reference, &[class::AVATAR], "the avatar")?.fields;
        AvatarAsset::read(fields)
            .map_err(|error| project.unreadable(error, "the avatar"))
            .ok()?
            .human
    }

    fn in_meta(importer: Node) -> Option<Self> {
        let node = Some(importer.get("humanDescription"));
        let node = node.filter(|_| importer.get("animationType").int() == 3)?;
        let twist = twist_shares(node, ["armTwist", "foreArmTwist", "upperLegTwist", "legTwist"]);
        let mut description = Self { twist, ..Self::default() };
        for mapped in node.get("human").children() {
            let Some(bone) = bone(&mapped.get("humanName").text()) else { continue };
            description.bones.push((bone, mapped.get("boneName").text().into()));
            let limit = mapped.get("limit");
            if limit.get("modified").flag() {
                let ends = ["min", "max"].map(|end| limit.get(end).vector(Node::number));
                description.limits.insert(bone, ends);
            }
        }
        // The first is the model itself, which may share its name with a node.
        let skeleton = node.get("skeleton").children().skip(1).map(|node| {
            (
                node.get("name").text().into(),
                space::transform(node, ["position", "rotation", "scale"]),
            )
        });
        description.t_pose = skeleton.collect();
        (!description.bones.is_empty()).then_some(description)
    }

    fn avatar(&self, imported: &Imported) -> Result<Avatar, sinew_humanoid::Error> {
        let rig = &imported.model.rig;
        let names: BTreeMap<&str, usize> = rig
            .joints()
            .iter()
            .enumerate()
            .map(|(index, joint)| (&joint.name[..], index))
            .collect();
        let mapped =
            self.bones.iter().filter_map(|(bone, name)| Some((*bone, *names.get(&name[..])?)));
        let bones: Vec<(Bone, usize)> = mapped.collect();
        if self.t_pose.is_empty() {
            return Avatar::from_map(rig, &imported.model.clips, bones);
        }
        let (mut joints, t_pose) = (rig.joints().to_vec(), self.t_pose_of(rig, &bones));
        // Muscles only turn the bones, so all else about them must be as in the T-pose.
        for joint in bones.iter().flat_map(|&(_, joint)| rig.lineage(joint)) {
            joints[joint].rest = t_pose[joint];
        }
        for &(bone, joint) in &bones {
            let rest = rig.joints()[joint].rest;
            let translation = if bone == Bone::Hips { rest } else { t_pose[joint] }.translation;
            joints[joint].rest = Transform { translation, ..rest };
        }
        let rig = Rig::with_morphs(joints, rig.morphs().to_vec());
        let rig = rig.map_err(|_| sinew_humanoid::Error::BadPose { joints: t_pose.len() })?;
        Avatar::from_t_pose(&rig, &t_pose, bones)
    }

    fn t_pose_of(&self, rig: &Rig, bones: &[(Bone, usize)]) -> Vec<Transform> {
        let limbs = bones.iter().filter(|(bone, _)| bone.is_required() && *bone != Bone::Hips);
        let lengths = limbs.map(|&(_, joint)| &rig.joints()[joint]).filter_map(|joint| {
            Some(
                [joint.rest, *self.t_pose.get(&joint.name)?]
                    .map(|local| local.translation.length()),
            )
        });
        let [own, described] = lengths.fold([0.0; 2], |sums, [a, b]| [sums[0] + a, sums[1] + b]);
        let scale = Some(own / described).filter(|r| r.is_normal() && !SAME_SCALE.contains(r));
        let local = |joint: &sinew_pose::Joint| {
            self.t_pose.get(&joint.name).map_or(joint.rest, |local| Transform {
                translation: local.translation * scale.unwrap_or(1.0),
                rotation: local.rotation,
                scale: joint.rest.scale,
            })
        };
        rig.joints().iter().map(local).collect()
    }
}

/// The shares under the keys for the upper and lower arm, and the upper and lower leg.
pub(super) fn twist_shares(node: Node, keys: [&str; 4]) -> TwistShares {
    let [upper_arm, lower_arm, upper_leg, lower_leg] = keys.map(|key| node.get(key).number_or(0.5));
    TwistShares { upper_arm, lower_arm, upper_leg, lower_leg }
}

/// `LeftHand` or `Left Index Proximal`. Unity's thumb bones are named one further out than VRM's.
fn bone(name: &str) -> Option<Bone> {
    let name = name.replace(' ', "").replace("ThumbProximal", "ThumbMetacarpal");
    name.replace("ThumbIntermediate", "ThumbProximal").parse().ok()
}

/// A rig that muscles can pose.
pub(in crate::unity) struct Human {
    pub avatar: Avatar,
    pub muscles: MuscleRig,
}

impl Human {
    /// Without a description, the bones are those that the file states, or else are detected.
    pub(in crate::unity) fn new(
        imported: &Imported,
        description: Option<&HumanDescription>,
    ) -> Result<Self, Error> {
        let (rig, clips) = (&imported.model.rig, &imported.model.clips);
        let avatar = match (description, &imported.humanoid) {
            (Some(description), _) => description.avatar(imported),
            (None, Some(stated)) => {
                let bones = stated.iter().filter_map(|(bone, &at)| Some((bone.parse().ok()?, at)));
                Avatar::from_map(rig, clips, bones)
            }
            (None, None) => Avatar::detect(rig, clips),
        };
        let avatar = avatar.map_err(|error| {
            let reason = error.to_string();
            let problem =
                format!("it is no humanoid: {}", reason.split(';').next().unwrap_or(&reason));
            Error::new(ErrorKind::Malformed, problem, "configure its avatar in Unity")
        })?;
        let mut muscles = MuscleRig::new(&avatar);
        if let Some(HumanDescription { limits, twist, .. }) = description {
            muscles =
                Muscle::all().fold(muscles.with_twist(*twist), |muscles, muscle| {
                    match limits.get(&muscle.bone()) {
                        Some(ends) => muscles
                            .with_limits(muscle, ends.map(|end| end[muscle.axis()].to_radians())),
                        None => muscles,
                    }
                });
        }
        Ok(Self { avatar, muscles })
    }
}

/// Whether `joint` is a bone, or carries one.
pub(in crate::unity) fn poses(avatar: &Avatar, joint: usize) -> bool {
    avatar.bones().any(|(_, bone)| avatar.rig().lineage(bone).any(|above| above == joint))
}
