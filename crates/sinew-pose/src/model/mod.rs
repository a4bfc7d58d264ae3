//! What a model file holds, in a form that every reader and writer shares.

mod collision;
mod deform;
mod material;
mod mesh;
mod mesh_bounds;
pub(crate) mod packed_mesh;

use std::sync::Arc;

pub use deform::Deformed;
pub use material::{AlphaMode, Image, Material};
pub use mesh::{Influence, Mesh, MorphTarget};
pub use mesh_bounds::MeshBounds;
pub use packed_mesh::PackedMesh;

use crate::{Affine, Error, RawClip, Rig, SpriteSheet, UnknownName};

/// A rig, the meshes that it moves and the clips that move it.
///
/// ```
/// use sinew_pose::{Joint, Material, Mesh, Model, Part, Rig, Transform, Vec3};
///
/// let mut model = Model::new(Rig::new([Joint::new("Flag", None, Transform::IDENTITY)])?);
/// let mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
/// model.materials.push(Material::new("Red", [1.0, 0.0, 0.0, 1.0]));
/// model.parts.push(Part::new(0, mesh).with_material(0));
/// model.validate()?;
/// # Ok::<(), sinew_pose::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// Indices into [`Rig::joints`]. [`Influence::joint`] indexes this list.
    pub joints: Vec<usize>,
    /// For each joint, the matrix from the mesh's space into that joint's, in the bind pose.
    pub inverse_binds: Vec<Affine>,
}

impl Skin {
    /// A skin with one inverse bind matrix for each of `joints`.
    pub fn new(joints: Vec<usize>, inverse_binds: Vec<Affine>) -> Self {
        Self { joints, inverse_binds }
    }
}

impl Part {
    /// A rigid, plain white part that `joint` carries.
    pub fn new(joint: usize, mesh: impl Into<Arc<Mesh>>) -> Self {
        Self { joint, mesh: mesh.into(), skin: None, material: None, first_morph: 0 }
    }

    /// Sets [`Part::skin`].
    #[must_use]
    pub fn with_skin(self, skin: impl Into<Option<usize>>) -> Self {
        Self { skin: skin.into(), ..self }
    }

    /// Sets [`Part::material`].
    #[must_use]
    pub fn with_material(self, material: impl Into<Option<usize>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets [`Part::first_morph`].
    #[must_use]
    pub fn with_first_morph(self, first_morph: usize) -> Self {
        Self { first_morph, ..self }
    }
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
