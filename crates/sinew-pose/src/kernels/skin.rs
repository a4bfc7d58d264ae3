//! Morphing and linear blend skinning, eight vertices at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};

use super::dispatch;
use super::shuffle::{transpose_halves, zip_triples};
use super::wide::{Matrices, Vectors, negated_where_negative};
use crate::channels::{LANES, Row};
use crate::model::packed_mesh::Block;
use crate::{Affine, Deformed, PackedMesh, Vec3};

/// Normals are brought to unit length so many blocks at a time, which lets the waits for square
/// roots overlap.
const RUN: usize = 16;

/// Morphs the mesh, then moves each vertex by the weighted sum of its matrices in `palette`.
pub(crate) fn deform(
    level: Level,
    mesh: &PackedMesh,
    palette: &[Affine],
    morph_weights: &[f32],
    out: &mut Deformed,
) {
    let blocks = mesh.blocks.len();
    let positions = in_blocks(&mut out.positions, blocks);
    let normals = in_blocks(&mut out.normals, if mesh.has_normals { blocks } else { 0 });
    let tangents = in_blocks(&mut out.tangents, mesh.tangents.len());
    dispatch!(level, simd => {
        let mut turned = [[Row::ZERO; 3]; RUN];
        for (index, (block, positions)) in mesh.blocks.iter().zip(positions).enumerate() {
            let [points, directions] = morphed(simd, mesh, block, morph_weights);
            let matrices = blend_matrices(simd, mesh, block, palette);
            store(simd, matrices.transform_point(points), positions);
            let (normal, handedness) = turn_normals(&matrices, directions);
            let Vectors([x, y, z]) = normal * handedness;
            turned[index % RUN] = [Row(x.into()), Row(y.into()), Row(z.into())];
            if let Some((from, out)) = mesh.tangents.get(index).zip(tangents.get_mut(index)) {
                let along = matrices.transform_vector(Vectors::load(simd, from));
                let Vectors([x, y, z]) = along.normalize();
                *out = from_lanes(simd, [x, y, z, from[3].load(simd) * handedness]);
            }
            let is_run_over = index % RUN == RUN - 1 || index + 1 == blocks;
            if is_run_over && let Some(normals) = normals.get_mut(index / RUN * RUN..index + 1) {
                for (place, out) in normals.iter_mut().enumerate() {
                    store(simd, Vectors::load(simd, &turned[place]).normalize(), out);
                }
            }
        }
    });
    out.positions.truncate(mesh.vertices);
    out.normals.truncate(mesh.vertices);
    out.tangents.truncate(mesh.vertices);
}

/// Makes `values` a whole number of blocks long.
fn in_blocks<T: Copy + Default>(values: &mut Vec<T>, blocks: usize) -> &mut [[T; LANES]] {
    values.resize(blocks * LANES, T::default());
    values.as_chunks_mut().0
}

/// A block's positions and normals.
#[inline(always)]
fn morphed<S: Simd>(simd: S, mesh: &PackedMesh, block: &Block, weights: &[f32]) -> [Vectors<S>; 2] {
    let mut positions = Vectors::load(simd, &block.surface.positions);
    let mut normals = Vectors::load(simd, &block.surface.normals);
    for index in block.targets.clone() {
        let weight = weights.get(mesh.targets[index] as usize).copied().unwrap_or(0.0);
        if weight != 0.0 {
            let (offsets, weight) = (&mesh.offsets[index], f32x8::splat(simd, weight));
            positions = positions + Vectors::load(simd, &offsets.positions) * weight;
            normals = normals + Vectors::load(simd, &offsets.normals) * weight;
        }
    }
    [positions, normals]
}

/// Each vertex's matrix. Going by joint rather than by vertex needs no gathering or shuffling.
#[inline(always)]
fn blend_matrices<S: Simd>(
    simd: S,
    mesh: &PackedMesh,
    block: &Block,
    palette: &[Affine],
) -> Matrices<S> {
    let mut sum = [Vectors::splat(simd, Vec3::ZERO); 4];
    let (joints, weights) =
        (&mesh.joints[block.joints.clone()], &mesh.weights[block.joints.clone()]);
    for (&joint, weights) in joints.iter().zip(weights) {
        let Matrices(columns) = Matrices::splat(simd, &palette[usize::from(joint)]);
        for (sum, column) in sum.iter_mut().zip(columns) {
            *sum = *sum + column * weights.load(simd);
        }
    }
    Matrices(sum)
}

/// Multiplies by the cofactors, which keeps normals upright under uneven scale, but reverses them
/// under a mirror. Also returns each matrix's handedness: 1, or -1 for a mirror.
#[inline(always)]
fn turn_normals<S: Simd>(matrices: &Matrices<S>, normals: Vectors<S>) -> (Vectors<S>, f32x8<S>) {
    let (Matrices([x, y, z, _]), Vectors([a, b, c])) = (*matrices, normals);
    let across = y.cross(z);
    let handedness = negated_where_negative(f32x8::splat(a.simd, 1.0), x.dot(across));
    (across * a + x.cross(y * c + z * -b), handedness)
}

#[inline(always)]
fn store<S: Simd>(simd: S, Vectors(rows): Vectors<S>, out: &mut [Vec3; LANES]) {
    let fours: &mut [[f32; 4]; 6] = bytemuck::cast_mut(out);
    let [a, b, c] = zip_triples(simd, rows);
    let (a, b, c) = (a.split(), b.split(), c.split());
    *fours = [a.0.into(), b.0.into(), c.0.into(), a.1.into(), b.1.into(), c.1.into()];
}

#[inline(always)]
fn from_lanes<S: Simd>(simd: S, components: [f32x8<S>; 4]) -> [[f32; 4]; LANES] {
    let mut fours = [[0.0; 4]; LANES];
    for (lane, pair) in transpose_halves(simd, components).iter().enumerate() {
        (fours[lane], fours[lane + 4]) = (pair.split().0.to_array(), pair.split().1.to_array());
    }
    fours
}
