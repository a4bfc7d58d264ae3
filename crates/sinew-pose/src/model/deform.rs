//! Palettes, morphing and skinning on the CPU.

use fearless_simd::Level;

use super::{Mesh, Model, PackedMesh, Part, Skin};
use crate::kernels::hierarchy;
use crate::{Affine, Bounds, Vec3};

/// A mesh's vertices in one pose. Reuse it, and a [`PackedMesh`] allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deformed {
    /// In the space of the palette, which is usually model space.
    pub positions: Vec<Vec3>,
    /// Unit normals; empty if the mesh has none.
    pub normals: Vec<Vec3>,
    /// Unit tangents with their bitangents' signs; empty if the mesh has none.
    pub tangents: Vec<[f32; 4]>,
    palette: Vec<Affine>,
}

impl Deformed {
    /// The exact box round the positions. [`MeshBounds`](crate::MeshBounds) needs no skinning.
    pub fn bounds(&self) -> Bounds {
        Bounds::from_points(self.positions.iter().copied())
    }
}

impl Skin {
    /// Writes the matrices that skinning needs, one for each of [`Skin::joints`], given the model
    /// matrix of every joint in the rig.
    ///
    /// # Panics
    /// If either slice has the wrong length.
    pub fn write_palette(&self, model_matrices: &[Affine], palette: &mut [Affine]) {
        assert_eq!(palette.len(), self.joints.len(), "a palette has one matrix per skin joint");
        hierarchy::palette(Level::new(), self, model_matrices, palette);
    }
}

impl Mesh {
    /// [Packs](PackedMesh) the mesh and deforms it, which suits a tool. A game packs it once.
    ///
    /// # Panics
    /// If the palette lacks a matrix that the mesh uses.
    pub fn deform(&self, palette: &[Affine], morph_weights: &[f32], out: &mut Deformed) {
        PackedMesh::new(self).deform(palette, morph_weights, out);
    }
}

impl Model {
    /// Replaces `palette` with the part's: its skin's, or its joint's matrix if it is rigid.
    pub fn palette(&self, part: &Part, model_matrices: &[Affine], palette: &mut Vec<Affine>) {
        palette.clear();
        match part.skin.map(|skin| &self.skins[skin]) {
            Some(skin) => {
                palette.resize(skin.joints.len(), Affine::IDENTITY);
                skin.write_palette(model_matrices, palette);
            }
            None => {
                // A mesh may have weights and still be placed without a skin.
                let joints = part.mesh.influences.iter().map(|i| usize::from(i.joint) + 1).max();
                palette.resize(joints.unwrap_or(1), model_matrices[part.joint]);
            }
        }
    }

    /// Like [`Mesh::deform`] for one part, given all of the rig's model matrices and morph weights.
    pub fn deform(
        &self,
        part: &Part,
        model_matrices: &[Affine],
        morph_weights: &[f32],
        out: &mut Deformed,
    ) {
        let mut palette = std::mem::take(&mut out.palette);
        self.palette(part, model_matrices, &mut palette);
        part.mesh.deform(&palette, morph_weights.get(part.first_morph..).unwrap_or(&[]), out);
        out.palette = palette;
    }
}
