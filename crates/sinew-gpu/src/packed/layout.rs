//! Which matrices a palette holds, and the nodes that the shader computes them from.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use sinew_pose::{Affine, Model, Part, Rig, Skin, Transform};

use crate::wgsl::THREADS;

const IN_PALETTE: u32 = 1 << 31;
const ROOT: u32 = u32::MAX;

/// The shader's `Node`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    rotation: [f32; 4],
    translation: [f32; 3],
    parent: u32,
    scale: [f32; 4],
    slots: [u32; 4],
}

impl Node {
    fn new(rest: Transform, parent: u32, [first, end]: [u32; 2]) -> Self {
        let [x, y, z] = rest.scale.to_array();
        Self {
            rotation: rest.rotation.to_array(),
            translation: rest.translation.to_array(),
            parent,
            scale: [x, y, z, 0.0],
            slots: [first, end, 0, 0],
        }
    }
}

/// A joint and the bits of an inverse bind matrix. Skins that repeat a pair share its slot.
type Slot = (usize, [u32; 12]);

#[derive(Debug)]
pub(crate) struct Layout {
    pub rig: Rig,
    /// The whole palette, sorted by joint so that neighbouring threads write neighbouring memory.
    pub palette: Skin,
    pub(super) part_slots: Vec<Vec<u32>>,
    pub(super) socket_slots: Vec<u32>,
    /// The joints that the palette depends on. These are the first nodes, and the morphs the rest.
    pub(super) joints: Vec<usize>,
    pub(super) nodes: Vec<Node>,
    /// See the shader's `Shape`.
    pub(super) rounds: u32,
}

impl Layout {
    /// The model must be valid, and `sockets` joints of its rig.
    pub(super) fn new(model: &Model, sockets: &[usize]) -> Self {
        let rig = &model.rig;
        let parts: Vec<Vec<Slot>> = model.parts.iter().map(|part| slots_of(model, part)).collect();
        let sockets: Vec<Slot> = sockets.iter().map(|&joint| model_matrix(joint)).collect();
        let mut slots: BTreeSet<Slot> = parts.iter().flatten().chain(&sockets).copied().collect();

        let joints = with_ancestors(rig, slots.iter().map(|&(joint, _)| joint));
        let parents: Vec<Option<usize>> = (joints.iter())
            .map(|&joint| rig.joints()[joint].parent)
            .map(|parent| parent.map(|parent| joints.partition_point(|&joint| joint < parent)))
            .collect();
        let in_tile = |node: usize| parents[node].filter(|up| up / THREADS == node / THREADS);
        let before_tile = |node: usize| parents[node].filter(|_| in_tile(node).is_none());
        slots.extend((0..joints.len()).filter_map(before_tile).map(|up| model_matrix(joints[up])));

        let slots: Vec<Slot> = slots.into_iter().collect();
        let place = |slot: &Slot| slots.partition_point(|other| other < slot) as u32;
        let (mut nodes, mut depths) = (Vec::new(), Vec::<u32>::new());
        for (node, &joint) in joints.iter().enumerate() {
            let parent = match (in_tile(node), parents[node]) {
                (Some(up), _) => (up % THREADS) as u32,
                (None, Some(up)) => IN_PALETTE | place(&model_matrix(joints[up])),
                (None, None) => ROOT,
            };
            let own = [joint, joint + 1].map(|joint| place(&(joint, [0; 12])));
            nodes.push(Node::new(rig.joints()[joint].rest, parent, own));
            depths.push(in_tile(node).map_or(1, |up| depths[up] + 1));
        }
        let morphs = rig.morphs().iter().map(|morph| Transform::from_xyz(morph.rest, 0.0, 0.0));
        nodes.extend(morphs.map(|rest| Node::new(rest, ROOT, [0, 0])));

        Self {
            rig: rig.clone(),
            palette: Skin::new(
                slots.iter().map(|&(joint, _)| joint).collect(),
                slots.iter().map(|&(_, bits)| bytemuck::cast(bits)).collect(),
            ),
            part_slots: parts.iter().map(|slots| slots.iter().map(place).collect()).collect(),
            socket_slots: sockets.iter().map(place).collect(),
            rounds: depths.into_iter().max().unwrap_or(1).next_power_of_two().ilog2(),
            joints,
            nodes,
        }
    }

    /// The threads that each character has.
    pub(super) fn width(&self) -> usize {
        self.nodes.len().clamp(1, THREADS)
    }
}

fn model_matrix(joint: usize) -> Slot {
    (joint, bytemuck::cast(Affine::IDENTITY))
}

fn slots_of(model: &Model, part: &Part) -> Vec<Slot> {
    let Some(skin) = part.skin.map(|skin| &model.skins[skin]) else {
        return vec![model_matrix(part.joint)];
    };
    let binds = skin.inverse_binds.iter().map(|&bind| bytemuck::cast(bind));
    skin.joints.iter().copied().zip(binds).collect()
}

/// In the rig's order.
fn with_ancestors(rig: &Rig, joints: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut found = BTreeSet::new();
    for joint in joints {
        rig.lineage(joint).find(|&above| !found.insert(above));
    }
    found.into_iter().collect()
}
