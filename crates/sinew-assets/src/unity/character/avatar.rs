//! An Avatar that is an asset of its own: a skeleton, and perhaps a humanoid.

use std::collections::BTreeMap;

use sinew_humanoid::Bone;
use sinew_pose::{Joint, Rig, Transform};

use super::human::{HumanDescription, twist_shares};
use crate::Error;
use crate::unity::space;
use crate::unity::yaml::{Node, broken};

/// The order of `m_HumanBoneIndex`. Before Unity 5.6 it had no upper chest.
const BODY: [Bone; 25] = {
    use Bone::*;
    [
        Hips,
        LeftUpperLeg,
        RightUpperLeg,
        LeftLowerLeg,
        RightLowerLeg,
        LeftFoot,
        RightFoot,
        Spine,
        Chest,
        UpperChest,
        Neck,
        Head,
        LeftShoulder,
        RightShoulder,
        LeftUpperArm,
        RightUpperArm,
        LeftLowerArm,
        RightLowerArm,
        LeftHand,
        RightHand,
        LeftToes,
        RightToes,
        LeftEye,
        RightEye,
        Jaw,
    ]
};

pub(super) struct AvatarAsset {
    /// Its first joint is the Animator's own.
    pub rig: Rig,
    pub human: Option<HumanDescription>,
    /// The name of a generic rig's root node.
    pub root_node: Option<String>,
}

impl AvatarAsset {
    pub(super) fn read(fields: Node) -> Result<Self, Error> {
        let avatar = fields.get("m_Avatar");
        let skeleton = data(avatar, "m_AvatarSkeleton");
        let paths: BTreeMap<u32, Node> = fields
            .get("m_TOS")
            .children()
            .filter_map(|path| Some((path.key().parse().ok()?, path)))
            .collect();
        let name = |hash: i32| {
            let path = paths.get(&hash.cast_unsigned()).map(|path| path.text()).unwrap_or_default();
            path.rsplit('/').next().unwrap_or_default().to_owned()
        };
        let names: Vec<String> = skeleton.get("m_ID").words().into_iter().map(name).collect();
        let t_pose = pose(data(avatar, "m_AvatarSkeletonPose"));
        let rests = Some(pose(data(avatar, "m_DefaultPose"))).filter(|rests| !rests.is_empty());
        let parents = skeleton.get("m_Node").children().map(|node| node.get("m_ParentId").int());
        let joints: Vec<Joint> = (names.iter().zip(parents).zip(rests.as_ref().unwrap_or(&t_pose)))
            .map(|((name, parent), &rest)| Joint::new(name, parent.try_into().ok(), rest))
            .collect();
        if joints.is_empty() {
            return Err(fields.blame(broken("the avatar has no skeleton")));
        }
        let mut human = describe(avatar, &names);
        human.t_pose = names.iter().cloned().zip(t_pose).collect();
        let root_node = usize::try_from(avatar.get("m_RootMotionBoneIndex").int_or(-1)).ok();
        fields.document.check()?;
        Ok(Self {
            rig: Rig::new(joints).map_err(|error| skeleton.blame(error))?,
            human: (!human.bones.is_empty()).then_some(human),
            root_node: root_node.and_then(|index| names.get(index).cloned()),
        })
    }
}

fn data<'a>(node: Node<'a>, key: &str) -> Node<'a> {
    node.get(key).get("data")
}

fn pose(node: Node) -> Vec<Transform> {
    node.get("m_X").children().map(|local| space::transform(local, ["t", "q", "s"])).collect()
}

/// The bones and their limits. They are numbered within a second, smaller skeleton.
fn describe(avatar: Node, names: &[String]) -> HumanDescription {
    let human = data(avatar, "m_Human");
    let slots = human.get("m_HumanBoneIndex").words();
    let has_all = slots.len() == BODY.len();
    let body = BODY.into_iter().filter(|&bone| has_all || bone != Bone::UpperChest).zip(slots);
    let hands =
        [("m_LeftHand", Bone::LeftThumbMetacarpal), ("m_RightHand", Bone::RightThumbMetacarpal)];
    let fingers = hands.into_iter().flat_map(|(hand, thumb)| {
        let bones = Bone::ALL.into_iter().skip(thumb as usize).take(15);
        bones.zip(data(human, hand).get("m_HandBoneIndex").words())
    });
    let [nodes, axes]: [Vec<Node>; 2] = ["m_Node", "m_AxesArray"]
        .map(|key| data(human, "m_Skeleton").get(key).children().collect());
    let in_avatar = avatar.get("m_HumanSkeletonIndexArray").words();

    let twist =
        twist_shares(human, ["m_ArmTwist", "m_ForeArmTwist", "m_UpperLegTwist", "m_LegTwist"]);
    let mut description = HumanDescription { twist, ..HumanDescription::default() };
    for (bone, slot) in body.chain(fingers) {
        let Some(name) = item(&in_avatar, slot).and_then(|&index| item(names, index)) else {
            continue;
        };
        description.bones.push((bone, name.clone()));
        if let Some(axes) =
            item(&nodes, slot).and_then(|node| item(&axes, node.get("m_AxesId").int()))
        {
            let degrees =
                |end| axes.get("m_Limit").get(end).vector(|angle| angle.number().to_degrees());
            description.limits.insert(bone, ["m_Min", "m_Max"].map(degrees));
        }
    }
    description
}

/// Unity writes -1 for none.
fn item<T>(items: &[T], index: impl TryInto<usize>) -> Option<&T> {
    items.get(index.try_into().ok()?)
}
