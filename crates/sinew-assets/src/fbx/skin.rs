//! Skin deformers.

use sinew_pose::{Influence, Skin};
use ufbx::{Node, SkinDeformer};

use super::nodes::Nodes;
use super::{affine, id};
use crate::model::{Import, pulls, settle_weights};
use crate::{Error, WarningKind};

/// The skin of the node at `joint`. Vertices that no bone moves stay with their mesh, as they do in
/// the authoring program, so for their sake the node itself may end the list.
pub(super) fn read(deformer: &SkinDeformer, joint: usize, nodes: &Nodes) -> Skin {
    let bones = deformer.clusters.iter().map(|cluster| {
        let bone = cluster.bone_node.as_ref().and_then(|bone| nodes.joint(id(&bone.element)));
        (bone.unwrap_or(joint), affine(&cluster.geometry_to_bone))
    });
    let node = nodes.list[joint];
    let vertices = node.mesh.as_ref().map_or(0, |mesh| mesh.num_vertices);
    let strays = (0..vertices).any(|vertex| weights(deformer, vertex).next().is_none());
    let (joints, inverse_binds) =
        bones.chain(strays.then(|| (joint, affine(&node.geometry_to_node)))).unzip();
    Skin::new(joints, inverse_binds)
}

/// The influences of each of `vertices`, which index the mesh's control points.
pub(super) fn influences(
    deformer: &SkinDeformer,
    vertices: &[usize],
    place: &str,
    import: &Import,
) -> Result<Vec<Influence>, Error> {
    let slots = deformer.max_weights_per_vertex.max(1);
    import.reserve::<Influence>(vertices.len().saturating_mul(slots))?;
    let unused = Influence { joint: narrow(deformer.clusters.len()), weight: 0.0 };
    let padded =
        |&vertex: &usize| weights(deformer, vertex).chain(std::iter::repeat(unused)).take(slots);
    Ok(settle_weights(vertices.iter().flat_map(padded).collect(), slots, place, import))
}

fn weights(deformer: &SkinDeformer, vertex: usize) -> impl Iterator<Item = Influence> {
    let own = deformer.vertices.get(vertex).and_then(|vertex| {
        deformer.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
    });
    let influence = |w: &ufbx::SkinWeight| Influence {
        joint: narrow(w.cluster_index as usize),
        weight: w.weight as f32,
    };
    own.into_iter().flatten().map(influence).filter(pulls)
}

fn narrow(index: usize) -> u16 {
    index.try_into().unwrap_or(u16::MAX)
}

/// The deformer to use, after a warning about whatever of a node's deformation cannot be matched.
pub(super) fn deformer<'a>(
    node: &'a Node,
    place: &str,
    import: &Import,
) -> Option<&'a SkinDeformer> {
    let mesh = node.mesh.as_ref()?;
    if mesh.skin_deformers.len() > 1 || !mesh.cache_deformers.is_empty() {
        let message = "its second skin or its vertex cache is left out; bake it to one skin";
        import.warn(WarningKind::LeftOut, place, message.to_owned());
    }
    let deformer = mesh.skin_deformers.first().filter(|skin| !skin.clusters.is_empty())?;
    if deformer.vertices.iter().any(|vertex| vertex.dq_weight > 0.0) {
        let message = "it is skinned with dual quaternions and Sinew skins linearly, so twisted \
                       joints look thinner; add twist joints, or preview it with linear skinning";
        import.warn(WarningKind::DualQuaternion, place, message.to_owned());
    }
    Some(deformer)
}
