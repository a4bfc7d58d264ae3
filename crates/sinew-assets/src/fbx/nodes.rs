//! The scene's nodes as a rig.

use sinew_pose::{Joint, Morph, Rig, Transform};
use ufbx::{Node, Scene};

use super::{blend, id, quat, vec3};
use crate::Error;
use crate::model::{Import, SCALE_SUFFIX};

pub(super) struct Nodes<'a> {
    pub(super) rig: Rig,
    /// The node of each joint.
    pub(super) list: Vec<&'a Node>,
    /// Where each joint's morphs start among the rig's.
    pub(super) first_morphs: Vec<usize>,
    joints: Vec<Option<usize>>,
}

impl<'a> Nodes<'a> {
    /// Takes every node but the file's implicit root, depth first.
    pub(super) fn read(scene: &'a Scene, import: &Import) -> Result<Self, Error> {
        import.limits().check_joints(scene.nodes.len().saturating_sub(1))?;
        let mut joints = vec![None; scene.nodes.len()];
        let (mut list, mut first_morphs, mut rig_joints, mut morphs) =
            (vec![], vec![], vec![], vec![]);
        let children = |node: &'a Node| node.children.iter().rev().map(|child| &**child);
        let mut pending: Vec<&Node> = children(&scene.root_node).collect();
        while let Some(node) = pending.pop() {
            let joint = list.len();
            joints[id(&node.element)] = Some(joint);
            list.push(node);
            let parent = node.parent.as_ref().and_then(|parent| joints[id(&parent.element)]);
            rig_joints.push(Joint::new(name(node), parent, rest(node)));
            first_morphs.push(morphs.len());
            for channel in blend::channels(node) {
                import.reserve::<Morph>(channel.keyframes.len() + 1)?;
                morphs.extend(blend::morphs(channel, joint));
            }
            pending.extend(children(node));
        }
        Ok(Self { rig: Rig::with_morphs(rig_joints, morphs)?, list, first_morphs, joints })
    }

    /// The joint of the node with that [`id`]; `None` for the implicit root.
    pub(super) fn joint(&self, node: usize) -> Option<usize> {
        *self.joints.get(node)?
    }
}

/// Where children must not inherit a node's scale, ufbx moves that scale to a helper beside them.
fn name(node: &Node) -> String {
    match &node.parent {
        Some(parent) if node.is_scale_helper => format!("{}{SCALE_SUFFIX}", parent.element.name),
        _ => node.element.name.to_string(),
    }
}

fn rest(node: &Node) -> Transform {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    Transform { translation: vec3(translation), rotation: quat(rotation), scale: vec3(scale) }
}
