//! Meshes that have been fitted to a rig.

use std::sync::Arc;

use sinew_pose::{Affine, Deformed, Material, Mesh, Model, Part, Rig, Skin};

use super::{Error, export};

/// A garment or a prop, [fitted](super::Fitting) to one rig. Immutable, and shared by all who wear
/// it. Two are equal if one is a clone of the other.
#[derive(Clone, Debug)]
pub struct Piece(Arc<PieceData>);

#[derive(Debug)]
struct PieceData {
    name: String,
    rig: Rig,
    meshes: Vec<WornMesh>,
    extra_joints: Vec<String>,
}

impl Piece {
    pub(super) fn new(
        name: String,
        rig: &Rig,
        meshes: Vec<WornMesh>,
        extra_joints: Vec<String>,
    ) -> Self {
        Self(Arc::new(PieceData { name, rig: rig.clone(), meshes, extra_joints }))
    }

    /// What snapshots know it by.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// One for each material.
    pub fn meshes(&self) -> &[WornMesh] {
        &self.0.meshes
    }

    /// The bones of a garment that the wearer lacks, which keep their rest pose on their parent.
    pub fn extra_joints(&self) -> &[String] {
        &self.0.extra_joints
    }

    /// Like [`Outfit::to_model`](super::Outfit::to_model), for this piece alone.
    pub fn to_model(&self) -> Model {
        export::model(&self.0.rig, self.meshes().iter())
    }

    /// Goes by the joints and morphs themselves, as rigs that differ only in arrangement both fit.
    pub(super) fn check_fits(&self, rig: &Rig) -> Result<(), Error> {
        let own = &self.0.rig;
        let fits = own == rig || own.joints() == rig.joints() && own.morphs() == rig.morphs();
        if fits { Ok(()) } else { Err(Error::WrongRig(self.name().to_owned())) }
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// One mesh of one material, in terms of the wearer's joints and morphs.
#[derive(Clone, Debug)]
pub struct WornMesh {
    name: String,
    mesh: Arc<Mesh>,
    material: Option<Material>,
    pub(super) skin: Skin,
    /// One for each of the mesh's morph targets.
    pub(super) morphs: Vec<MorphWeight>,
    /// The wearer's joint that carries it in an exported model.
    pub(super) carrier: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MorphWeight {
    /// An index into the wearer's morphs.
    Follows(usize),
    Fixed(f32),
}

impl WornMesh {
    /// A part as its own model wears it.
    pub(super) fn own(model: &Model, part: &Part) -> Self {
        let rigid = || {
            // A mesh may have weights and still be placed without a skin.
            let weighted = part.mesh.influences.iter().map(|i| usize::from(i.joint) + 1);
            let count = weighted.max().unwrap_or(1);
            Skin::new(vec![part.joint; count], vec![Affine::IDENTITY; count])
        };
        let targets = part.mesh.morph_targets.len();
        Self {
            name: node_name(&model.rig, part.joint),
            mesh: part.mesh.clone(),
            material: part.material.map(|index| model.materials[index].clone()),
            skin: part.skin.map_or_else(rigid, |index| model.skins[index].clone()),
            morphs: (part.first_morph..).take(targets).map(MorphWeight::Follows).collect(),
            carrier: part.joint,
        }
    }

    /// The name of its node in the file that it came from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The source model's own geometry, not a copy: its address can key a renderer's buffers.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// Its own material, or `None` for plain white.
    pub fn material(&self) -> Option<&Material> {
        self.material.as_ref()
    }

    /// What makes its palette from the wearer's model matrices. A rigid mesh, which has no
    /// influences, follows the palette's first matrix.
    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// A weight for each of the mesh's morph targets, given all of the wearer's.
    ///
    /// # Panics
    /// If `wearer` is too short.
    pub fn morph_weights(&self, wearer: &[f32]) -> impl ExactSizeIterator<Item = f32> {
        self.morphs.iter().map(|weight| match *weight {
            MorphWeight::Follows(morph) => wearer[morph],
            MorphWeight::Fixed(weight) => weight,
        })
    }
}

/// A joint's name, or else its number.
pub(super) fn node_name(rig: &Rig, joint: usize) -> String {
    let name = &rig.joints()[joint].name;
    if name.is_empty() { joint.to_string() } else { name.clone() }
}

/// Room to skin worn meshes on the CPU. Reuse it, for any number of them, and nothing is allocated.
#[derive(Clone, Debug, Default)]
pub struct Skinner {
    palette: Vec<Affine>,
    morph_weights: Vec<f32>,
    deformed: Deformed,
}

impl Skinner {
    /// Morphs and skins `worn`, given all of the wearer's model matrices and morph weights.
    ///
    /// # Panics
    /// If either slice is too short.
    pub fn deform(
        &mut self,
        worn: &WornMesh,
        model_matrices: &[Affine],
        morph_weights: &[f32],
    ) -> &Deformed {
        self.palette.resize(worn.skin.joints.len(), Affine::IDENTITY);
        worn.skin.write_palette(model_matrices, &mut self.palette);
        self.morph_weights.clear();
        self.morph_weights.extend(worn.morph_weights(morph_weights));
        worn.mesh.deform(&self.palette, &self.morph_weights, &mut self.deformed);
        &self.deformed
    }
}
