//! What a model file holds, in a form that every reader and writer shares.

mod collision;
mod deform;
mod mesh;
mod mesh_bounds;
pub(crate) mod packed_mesh;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use deform::Deformed;
pub use mesh::{Influence, Mesh, MorphTarget};
pub use mesh_bounds::MeshBounds;
pub use packed_mesh::PackedMesh;

use crate::{Affine, Error, RawClip, Rig, SpriteSheet, UnknownName};

/// A rig, the meshes that it moves and the clips that move it.
#[derive(Clone, Debug)]
pub struct Model {
    /// Every node of the scene, whether or not it is a bone.
    pub rig: Rig,
    /// The meshes, each placed on the rig.
    pub parts: Vec<Part>,
    /// The skins that [`Part::skin`] refers to.
    pub skins: Vec<Skin>,
    /// The materials that [`Part::material`] refers to.
    pub materials: Vec<Material>,
    /// The clips, in the file's order.
    pub clips: Vec<RawClip>,
    /// The sprite sheets that the file holds.
    pub sheets: Vec<SpriteSheet>,
}

/// One mesh of one material, placed on a rig.
#[derive(Clone, Debug)]
pub struct Part {
    /// The joint that carries it and gives it its name. It moves the mesh unless there is a skin.
    pub joint: usize,
    /// The geometry, which parts may share.
    pub mesh: Arc<Mesh>,
    /// An index into [`Model::skins`], or `None` for a rigid part.
    pub skin: Option<usize>,
    /// An index into [`Model::materials`], or `None` for plain white.
    pub material: Option<usize>,
    /// The mesh's morph targets take their weights from [`Rig::morphs`], in order from this one.
    pub first_morph: usize,
}

/// The joints that deform a mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// Indices into [`Rig::joints`]. [`Influence::joint`] indexes this list.
    pub joints: Vec<usize>,
    /// For each joint, the matrix from the mesh's space into that joint's, in the bind pose.
    pub inverse_binds: Vec<Affine>,
}

/// As much of a surface's look as previews and exports need.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// Linear red, green, blue and alpha.
    pub base_color: [f32; 4],
    /// An sRGB image that multiplies the colour, repeating outside 0..1.
    pub texture: Option<Arc<Image>>,
}

/// An image as its file stores it, so that a game which draws nothing decodes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// May be empty.
    pub name: String,
    /// The whole PNG, JPEG or other file.
    pub bytes: Vec<u8>,
}

impl Model {
    /// A model with no meshes or clips yet.
    pub fn new(rig: Rig) -> Self {
        Self { rig, parts: vec![], skins: vec![], materials: vec![], clips: vec![], sheets: vec![] }
    }

    /// Finds the first clip of that name, or else by its index written as a number.
    pub fn clip(&self, name: &str) -> Result<&RawClip, UnknownName> {
        let named = self.clips.iter().find(|clip| clip.name == name);
        named.or_else(|| self.clips.get(name.parse::<usize>().ok()?)).ok_or_else(|| {
            let names = self.clips.iter().enumerate().map(|(index, clip)| {
                if clip.name.is_empty() { index.to_string() } else { clip.name.clone() }
            });
            UnknownName::new("clip", name, names)
        })
    }

    /// Checks every index and length. Readers return only models that pass.
    pub fn validate(&self) -> Result<(), Error> {
        let joints = self.rig.joints().len();
        for (index, skin) in self.skins.iter().enumerate() {
            if skin.joints.len() != skin.inverse_binds.len()
                || skin.joints.iter().any(|&joint| joint >= joints)
                || !skin.inverse_binds.iter().all(Affine::is_finite)
            {
                let problem = "it needs joints of this rig, and a finite inverse bind for each";
                return Err(Error::invalid(format!("skin {index}"), problem));
            }
        }
        for (index, part) in self.parts.iter().enumerate() {
            if let Some(problem) = self.problem_with(part) {
                return Err(Error::invalid(format!("part {index}"), problem));
            }
        }
        self.clips.iter().try_for_each(|clip| clip.validate(&self.rig))
    }

    fn problem_with(&self, part: &Part) -> Option<&'static str> {
        let past = |index: Option<usize>, count| index.is_some_and(|index| index >= count);
        let morphs_end = part.first_morph.saturating_add(part.mesh.morph_targets.len());
        if part.joint >= self.rig.joints().len() || morphs_end > self.rig.morphs().len() {
            Some("its joint or its morph weights are not in the rig")
        } else if past(part.skin, self.skins.len()) || past(part.material, self.materials.len()) {
            Some("its skin or its material is not in the model")
        } else {
            part.mesh.problem(part.skin.map(|skin| self.skins[skin].joints.len()))
        }
    }
}
