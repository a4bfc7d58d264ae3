//! A mesh rearranged for the skinning kernel.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::Level;

use super::{Deformed, Influence, Mesh};
use crate::channels::{LANES, Row};
use crate::kernels::skin;
use crate::{Affine, Vec3};

/// A [`Mesh`] made ready for skinning on the CPU every frame. All its characters can share it.
///
/// It takes vertices eight at a time, and is quickest where those share their joints, as the
/// neighbours in an exported mesh do.
#[derive(Clone, Debug)]
pub struct PackedMesh {
    pub(crate) vertices: usize,
    pub(crate) has_normals: bool,
    pub(crate) blocks: Vec<Block>,
    /// By block, or empty.
    pub(crate) tangents: Vec<[Row; 4]>,
    /// A joint that moves a block, for each of `weights`.
    pub(crate) joints: Vec<u16>,
    pub(crate) weights: Vec<Row>,
    /// A morph target that moves a block, for each of `offsets`.
    pub(crate) targets: Vec<u32>,
    pub(crate) offsets: Vec<Surface>,
}

/// Eight vertices.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub surface: Surface,
    /// Its part of `joints` and `weights`.
    pub joints: Range<usize>,
    /// Its part of `targets` and `offsets`.
    pub targets: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    pub positions: [Row; 3],
    pub normals: [Row; 3],
}

impl PackedMesh {
    /// Copies what skinning needs of `mesh`.
    pub fn new(mesh: &Mesh) -> Self {
        let mut packed = Self {
            vertices: mesh.positions.len(),
            has_normals: !mesh.normals.is_empty(),
            blocks: Vec::new(),
            tangents: Vec::new(),
            joints: Vec::new(),
            weights: Vec::new(),
            targets: Vec::new(),
            offsets: Vec::new(),
        };
        (0..packed.vertices).step_by(LANES).for_each(|first| packed.add_block(mesh, first));
        packed
    }

    fn add_block(&mut self, mesh: &Mesh, first: usize) {
        let (first_joint, first_target) = (self.joints.len(), self.targets.len());
        for (joint, weights) in weights_by_joint(mesh, first) {
            self.joints.push(joint);
            self.weights.push(weights);
        }
        for (index, target) in (0..).zip(&mesh.morph_targets) {
            let offsets = Surface::new(&target.positions, &target.normals, first);
            if offsets != Surface::default() {
                self.targets.push(index);
                self.offsets.push(offsets);
            }
        }
        if !mesh.tangents.is_empty() {
            self.tangents.push(rows(&mesh.tangents, first));
        }
        self.blocks.push(Block {
            surface: Surface::new(&mesh.positions, &mesh.normals, first),
            joints: first_joint..self.joints.len(),
            targets: first_target..self.targets.len(),
        });
    }

    /// Applies one weight per morph target, then skins with `palette`. A rigid mesh follows the
    /// palette's first matrix.
    ///
    /// # Panics
    /// If the palette lacks a matrix that the mesh uses.
    pub fn deform(&self, palette: &[Affine], morph_weights: &[f32], out: &mut Deformed) {
        skin::deform(Level::new(), self, palette, morph_weights, out);
    }
}

impl Surface {
    fn new(positions: &[Vec3], normals: &[Vec3], first: usize) -> Self {
        let rows = |vectors| rows(bytemuck::cast_slice(vectors), first);
        Self { positions: rows(positions), normals: rows(normals) }
    }
}

/// Eight values from `first` on, a row for each component, with zeros past the end.
fn rows<const N: usize>(values: &[[f32; N]], first: usize) -> [Row; N] {
    let at = |lane, component| values.get(first + lane).map_or(0.0, |v: &[f32; N]| v[component]);
    std::array::from_fn(|component| Row(std::array::from_fn(|lane| at(lane, component))))
}

/// Each joint that moves any of the eight vertices from `first` on, with their weights.
fn weights_by_joint(mesh: &Mesh, first: usize) -> BTreeMap<u16, Row> {
    let (each, mut rows) = (mesh.influences_per_vertex(), BTreeMap::<u16, Row>::new());
    for (lane, vertex) in (first..mesh.positions.len()).take(LANES).enumerate() {
        let influences = match each {
            0 => &[Influence::RIGID],
            _ => &mesh.influences[vertex * each..][..each],
        };
        for influence in influences.iter().filter(|influence| influence.weight != 0.0) {
            rows.entry(influence.joint).or_default().0[lane] += influence.weight;
        }
    }
    rows
}
