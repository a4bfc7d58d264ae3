//! Nodes as a rig, and the skins over it.

use std::ops::Range;

use sinew_pose::{Affine, Joint, Morph, Quat, Rig, Skin, Transform, Vec3};

use super::document::Document;
use super::item;
use super::schema::{Mesh, Node, Root};
use crate::Error;
use crate::model::Import;

/// The default scene's nodes, and any others that a skin in it needs.
pub(super) struct Scene {
    pub(super) rig: Rig,
    /// The node of each joint.
    pub(super) nodes: Vec<usize>,
    /// The joints before this one are in the scene itself, and show their meshes.
    pub(super) shown: usize,
    /// Each joint's part of the rig's morphs.
    pub(super) morphs: Vec<Range<usize>>,
    /// The skins in use, in order.
    pub(super) skins: Vec<usize>,
    joints: Vec<Option<usize>>,
}

impl Scene {
    pub(super) fn read(root: &Root, import: &Import) -> Result<Self, Error> {
        let mut walk = Walk::new(root, import)?;
        for node in scene_roots(root, &walk.parents)? {
            walk.add_tree_of(node).map_err(|error| error.at("scenes"))?;
        }
        let shown = walk.nodes.len();
        let mut skins: Vec<usize> = walk.nodes.iter().filter_map(|&n| root.nodes[n].skin).collect();
        skins.sort_unstable();
        skins.dedup();
        for &skin in &skins {
            for &node in &item(&root.skins, "skins", skin).map_err(|e| e.at("nodes"))?.joints {
                walk.add_tree_of(node)
                    .map_err(|error| error.at(format!("skins[{skin}].joints")))?;
            }
        }

        let Walk { nodes, joints, parents, .. } = walk;
        let (mut rig_joints, mut rig_morphs, mut morphs) = (vec![], vec![], vec![]);
        for (joint, &index) in nodes.iter().enumerate() {
            let (node, first_morph) = (&root.nodes[index], rig_morphs.len());
            let parent = parents[index].and_then(|parent| joints[parent]);
            rig_joints.push(Joint::new(node.name.clone().unwrap_or_default(), parent, rest(node)));
            if let Some(mesh) = node.mesh {
                add_morphs(root, mesh, node, joint, &mut rig_morphs, import)
                    .map_err(|error| error.at(format!("nodes[{index}].mesh")))?;
            }
            morphs.push(first_morph..rig_morphs.len());
        }
        let rig = Rig::with_morphs(rig_joints, rig_morphs)?;
        Ok(Self { rig, nodes, shown, morphs, skins, joints })
    }

    /// The joint that a node became; `None` for a node of another scene.
    pub(super) fn joint(&self, node: usize) -> Result<Option<usize>, Error> {
        item(&self.joints, "nodes", node).copied()
    }

    pub(super) fn skins(&self, document: &Document) -> Result<Vec<Skin>, Error> {
        let read = |&index| {
            self.skin(document, index).map_err(|error| error.at(format!("skins[{index}]")))
        };
        self.skins.iter().map(read).collect()
    }

    fn skin(&self, document: &Document, index: usize) -> Result<Skin, Error> {
        let skin = &document.root.skins[index];
        let joints: Vec<usize> = skin.joints.iter().filter_map(|&node| self.joints[node]).collect();
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => {
                let matrices = document.elements(accessor)?;
                matrices.iter().take(joints.len()).map(Affine::from_cols_array).collect()
            }
            None => vec![Affine::IDENTITY; joints.len()],
        };
        Ok(Skin::new(joints, inverse_binds))
    }
}

/// Puts nodes in order, parents first, a whole tree at a time.
struct Walk<'a> {
    root: &'a Root,
    import: &'a Import<'a>,
    parents: Vec<Option<usize>>,
    nodes: Vec<usize>,
    joints: Vec<Option<usize>>,
}

impl<'a> Walk<'a> {
    fn new(root: &'a Root, import: &'a Import) -> Result<Self, Error> {
        let mut parents = vec![None; root.nodes.len()];
        for (parent, node) in root.nodes.iter().enumerate() {
            let place = || format!("nodes[{parent}].children");
            for &child in &node.children {
                item(&root.nodes, "nodes", child).map_err(|error| error.at(place()))?;
                if let Some(other) = parents[child].replace(parent) {
                    let problem = format!("nodes[{child}] is already a child of nodes[{other}]");
                    return Err(Error::malformed(problem).at(place()));
                }
            }
        }
        Ok(Self { root, import, nodes: vec![], joints: vec![None; parents.len()], parents })
    }

    fn add_tree_of(&mut self, node: usize) -> Result<(), Error> {
        if item(&self.joints, "nodes", node)?.is_some() {
            return Ok(());
        }
        let lineage = std::iter::successors(Some(node), |&node| self.parents[node]);
        let top = lineage.take(self.parents.len()).find(|&node| self.parents[node].is_none());
        let top = top.ok_or_else(|| Error::malformed(format!("nodes[{node}] is in a cycle")))?;
        let mut pending = vec![(top, 1)];
        while let Some((node, depth)) = pending.pop() {
            let limits = self.import.limits();
            let within = limits.check_depth(depth).and(limits.check_joints(self.nodes.len() + 1));
            within.map_err(|error| error.at(format!("nodes[{node}]")))?;
            self.joints[node] = Some(self.nodes.len());
            self.nodes.push(node);
            pending.extend(self.root.nodes[node].children.iter().rev().map(|&c| (c, depth + 1)));
        }
        Ok(())
    }
}

/// A file with no scene, as libraries of clips may be, gives all of its nodes.
fn scene_roots(root: &Root, parents: &[Option<usize>]) -> Result<Vec<usize>, Error> {
    if root.scenes.is_empty() {
        return Ok((0..parents.len()).collect());
    }
    let scene = item(&root.scenes, "scenes", root.scene.unwrap_or(0));
    Ok(scene.map_err(|error| error.at("scene"))?.nodes.clone())
}

fn rest(node: &Node) -> Transform {
    let matrix = node.matrix.as_deref().map(Affine::from_cols_array);
    match matrix.filter(|matrix| *matrix != Affine::IDENTITY) {
        Some(matrix) => matrix.to_transform(),
        None => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, Quat::from),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}

fn add_morphs(
    root: &Root,
    mesh: usize,
    node: &Node,
    joint: usize,
    morphs: &mut Vec<Morph>,
    import: &Import,
) -> Result<(), Error> {
    let mesh = item(&root.meshes, "meshes", mesh)?;
    import.reserve::<sinew_pose::Part>(mesh.primitives.len())?;
    let count = mesh.primitives.iter().map(|p| p.targets.len()).max().unwrap_or(0);
    import.reserve::<Morph>(count)?;
    for target in 0..count {
        let name = target_name(mesh, target).map_or_else(|| target.to_string(), str::to_owned);
        import.reserve::<u8>(name.len())?;
        let rest = node.weights.get(target).or(mesh.weights.get(target)).copied().unwrap_or(0.0);
        morphs.push(Morph::new(name, joint, rest));
    }
    Ok(())
}

/// By convention the names are in the mesh's extras; VRM 0.x has them in its primitives'.
fn target_name(mesh: &Mesh, target: usize) -> Option<&str> {
    let mut extras = [&mesh.extras].into_iter().chain(mesh.primitives.first().map(|p| &p.extras));
    extras.find_map(|extras| extras["targetNames"][target].as_str())
}
