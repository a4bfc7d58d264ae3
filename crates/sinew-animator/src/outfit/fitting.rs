//! From a model's meshes to a piece.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use sinew_pose::{Affine, Model, Part, Transform, UnknownName};

use super::pairing::{Pairing, in_a_skin, weighted};
use super::piece::{MorphWeight, node_name};
use super::socket::undo_scale;
use super::{Error, Piece, Socket, WornMesh};

/// Chooses meshes of a model, to make a [`Piece`] of. No geometry is copied.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fitting<'a> {
    source: &'a Model,
    only: Vec<&'a str>,
    name: Option<&'a str>,
}

impl<'a> Fitting<'a> {
    /// All the meshes of `source`.
    pub fn of(source: &'a Model) -> Self {
        Self { source, only: Vec::new(), name: None }
    }

    /// Only the mesh on the node of this name, or if there is none, those beneath that node.
    /// Call it again for several.
    pub fn only(mut self, node: &'a str) -> Self {
        self.only.push(node);
        self
    }

    /// Names the piece, for snapshots. Otherwise it has its meshes' names, joined by `+`, and for
    /// a prop then `@` and its joint's.
    pub fn named(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// A piece that `wearer`'s joints and morphs move, by name, with its own bind matrices.
    /// A rigid mesh, such as a helmet, keeps its place on the joint that it hangs from.
    pub fn garment(&self, wearer: &Model) -> Result<Piece, Error> {
        let parts = self.parts()?;
        wearer.validate()?;
        let (pairing, joints) = (Pairing::new(self.source, wearer), self.source.rig.joints());
        let (mut meshes, mut extra) = (Vec::new(), BTreeSet::new());
        for &part in &parts {
            let mut worn = WornMesh::own(self.source, part);
            let used: BTreeSet<usize> = match part.skin {
                Some(_) => weighted(part).map(|entry| worn.skin.joints[entry]).collect(),
                None => [part.joint].into(),
            };
            // Parents come first, so this is where the skeletons part.
            if let Some(&joint) = used.iter().find(|&&joint| pairing.anchor(joint).is_none()) {
                let mesh = worn.name().to_owned();
                let known = wearer.rig.joints().iter().map(|joint| &joint.name);
                let joint = UnknownName::new("joint", &joints[joint].name, known);
                return Err(match part.skin {
                    Some(_) => Error::MissingJoint { mesh, joint },
                    None => Error::Unattached(mesh),
                });
            }
            // What moves no vertex may be missing, and then goes with a joint that does.
            let first = used.first().and_then(|&joint| pairing.anchor(joint));
            let first = first.ok_or_else(|| Error::Unattached(worn.name().to_owned()))?;
            for (joint, bind) in worn.skin.joints.iter_mut().zip(&mut worn.skin.inverse_binds) {
                let (twin, offset) = pairing.anchor(*joint).unwrap_or(first);
                (*joint, *bind) = (twin, offset * *bind);
            }
            let morphs = part.first_morph..part.first_morph + worn.morphs.len();
            worn.morphs = morphs.map(|morph| pairing.morph(morph)).collect();
            worn.carrier = first.0;
            meshes.push(worn);
            extra.extend(used.iter().filter(|&&j| part.skin.is_some() && !pairing.has_twin(j)));
        }
        let extra = extra.into_iter().map(|joint: usize| joints[joint].name.clone()).collect();
        let name = self.name.map_or_else(|| self.mesh_names(&parts), str::to_owned);
        Ok(Piece::new(name, &wearer.rig, meshes, extra))
    }

    /// A rigid piece at `socket`, in its rest pose and at its size in the source.
    ///
    /// Meshes that a bone of the source holds sit on the socket as they do on that bone. Otherwise
    /// the socket takes the source's axes, and the origin of the one node chosen or else of the file.
    pub fn prop(&self, socket: &Socket) -> Result<Piece, Error> {
        let (parts, rig) = (self.parts()?, &self.source.rig);
        let rest = rig.rest_matrices();
        let place = socket.local * self.grip(&parts, &rest).inverse().unwrap_or_default();
        let fit = |part: &&Part| {
            let mut worn = WornMesh::own(self.source, part);
            for (joint, bind) in worn.skin.joints.iter_mut().zip(&mut worn.skin.inverse_binds) {
                (*joint, *bind) = (socket.joint(), place * rest[*joint] * *bind);
            }
            let morphs = &rig.morphs()[part.first_morph..][..worn.morphs.len()];
            worn.morphs = morphs.iter().map(|morph| MorphWeight::Fixed(morph.rest)).collect();
            worn.carrier = socket.joint();
            worn
        };
        let joint = &socket.rig.joints()[socket.joint()].name;
        let name =
            self.name.map_or_else(|| format!("{}@{joint}", self.mesh_names(&parts)), str::to_owned);
        Ok(Piece::new(name, &socket.rig, parts.iter().map(fit).collect(), Vec::new()))
    }

    /// The frame in the source, of unit scale, that goes onto a socket.
    fn grip(&self, parts: &[&Part], rest: &[Affine]) -> Affine {
        let (rig, is_bone) = (&self.source.rig, in_a_skin(self.source));
        let holds = |joint: usize| {
            parts.iter().all(|part| rig.lineage(part.joint).any(|above| above == joint))
        };
        let above = || rig.lineage(parts[0].joint);
        if parts.iter().any(|part| part.skin.is_some()) {
            // The node of a skinned mesh does not place it.
            Affine::IDENTITY
        } else if let Some(bone) = above().find(|&joint| is_bone[joint] && holds(joint)) {
            rest[bone] * undo_scale(&rest[bone])
        } else {
            let node = above().find(|&joint| self.only == [node_name(rig, joint)]);
            let translation = node.map(|node| rest[node].translation()).unwrap_or_default();
            Transform { translation, ..Transform::IDENTITY }.into()
        }
    }

    /// In the source's order, and at least one.
    fn parts(&self) -> Result<Vec<&'a Part>, Error> {
        self.source.validate()?;
        let Model { rig, parts, .. } = self.source;
        if parts.is_empty() {
            return Err(Error::NoMeshes);
        }
        let names: Vec<String> = parts.iter().map(|part| node_name(rig, part.joint)).collect();
        let mut chosen = vec![self.only.is_empty(); parts.len()];
        for &node in &self.only {
            let is_mesh = names.iter().any(|name| name == node);
            let is_meant = |&index: &usize| match is_mesh {
                true => names[index] == node,
                false => rig.lineage(parts[index].joint).any(|j| rig.joints()[j].name == node),
            };
            let meant: Vec<usize> = (0..parts.len()).filter(is_meant).collect();
            if meant.is_empty() || node.is_empty() {
                return Err(UnknownName::new("mesh", node, &names).into());
            }
            meant.into_iter().for_each(|index| chosen[index] = true);
        }
        Ok(parts.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|(part, _)| part).collect())
    }

    fn mesh_names(&self, parts: &[&Part]) -> String {
        let names: IndexSet<_> =
            parts.iter().map(|p| node_name(&self.source.rig, p.joint)).collect();
        Vec::from_iter(names).join("+")
    }
}
