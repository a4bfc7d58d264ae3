//! Linear blend skinning, eight vertices at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::wide::{Matrices, Vectors, negated_where_negative};
use crate::channels::LANES;
use crate::{Affine, Deformed, Influence, Vec3};

/// Transforms `vertices` in place, each by the weighted sum of its matrices in `palette`.
/// With no influences, all follow the first matrix.
#[inline(always)]
pub(crate) fn skin<S: Simd>(
    simd: S,
    palette: &[Affine],
    influences: &[Influence],
    vertices: &mut Deformed,
) {
    let count = vertices.positions.len();
    let per_vertex = influences.len().checked_div(count).unwrap_or(0);
    for first in (0..count).step_by(LANES) {
        let run = first..count.min(first + LANES);
        let influences = &influences[run.start * per_vertex..run.end * per_vertex];
        let matrices = match per_vertex {
            0 => blend_matrices(simd, palette, &[Influence { joint: 0, weight: 1.0 }; LANES], 1),
            // By far the commonest count gets a loop that the compiler can unroll.
            4 => blend_matrices(simd, palette, influences, 4),
            _ => blend_matrices(simd, palette, influences, per_vertex),
        };
        let positions = &mut vertices.positions[run.clone()];
        store(matrices.transform_point(load(simd, positions)), positions);

        let [x, y, z, origin] = matrices.0;
        // The inverse transpose, up to a factor, keeps normals upright under uneven scale.
        let cofactors = Matrices([y.cross(z), z.cross(x), x.cross(y), origin]);
        let handedness = negated_where_negative(f32x8::splat(simd, 1.0), x.dot(cofactors.0[0]));
        if let Some(normals) = vertices.normals.get_mut(run.clone()) {
            let turned = cofactors.transform_vector(load(simd, normals)) * handedness;
            store(turned.normalize_or_zero(), normals);
        }
        if let Some(tangents) = vertices.tangents.get_mut(run) {
            transform_tangents(simd, &matrices, handedness, tangents);
        }
    }
}

#[inline(always)]
fn blend_matrices<S: Simd>(
    simd: S,
    palette: &[Affine],
    influences: &[Influence],
    per_vertex: usize,
) -> Matrices<S> {
    let mut blended = [[f32x4::splat(simd, 0.0); 3]; LANES];
    for (blended, influences) in blended.iter_mut().zip(influences.chunks_exact(per_vertex)) {
        let (mut upper, mut lower) = (f32x8::splat(simd, 0.0), f32x4::splat(simd, 0.0));
        for influence in influences {
            let matrix = palette[usize::from(influence.joint)].rows.as_flattened();
            upper += f32x8::from_slice(simd, &matrix[..8]) * influence.weight;
            lower += f32x4::from_slice(simd, &matrix[8..]) * influence.weight;
        }
        *blended = [upper.split().0, upper.split().1, lower];
    }
    let mut rows = [[f32x8::splat(simd, 0.0); 4]; 3];
    for (row, pairs) in rows.iter_mut().enumerate() {
        for (vertex, pair) in pairs.iter_mut().enumerate() {
            *pair = blended[vertex][row].combine(blended[vertex + 4][row]);
        }
    }
    Matrices::from_rows(simd, rows)
}

#[inline(always)]
fn transform_tangents<S: Simd>(
    simd: S,
    matrices: &Matrices<S>,
    handedness: f32x8<S>,
    tangents: &mut [[f32; 4]],
) {
    let mut directions = [Vec3::ZERO; LANES];
    for (direction, &[x, y, z, _]) in directions.iter_mut().zip(&*tangents) {
        *direction = Vec3::new(x, y, z);
    }
    store(matrices.transform_vector(load(simd, &directions)).normalize_or_zero(), &mut directions);
    for ((tangent, d), sign) in tangents.iter_mut().zip(directions).zip(handedness.to_array()) {
        *tangent = [d.x, d.y, d.z, tangent[3] * sign];
    }
}

/// Up to eight vectors, padded with zeros.
#[inline(always)]
fn load<S: Simd>(simd: S, vectors: &[Vec3]) -> Vectors<S> {
    let full: [Vec3; LANES] = vectors.try_into().unwrap_or_else(|_| {
        std::array::from_fn(|lane| vectors.get(lane).copied().unwrap_or_default())
    });
    let (x, y, z) = (full.map(|v| v.x), full.map(|v| v.y), full.map(|v| v.z));
    Vectors([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
}

#[inline(always)]
fn store<S: Simd>(Vectors([x, y, z]): Vectors<S>, out: &mut [Vec3]) {
    let (x, y, z) = (x.to_array(), y.to_array(), z.to_array());
    let full: [Vec3; LANES] = std::array::from_fn(|lane| Vec3::new(x[lane], y[lane], z[lane]));
    match <&mut [Vec3; LANES]>::try_from(&mut *out) {
        Ok(out) => *out = full,
        Err(_) => out.copy_from_slice(&full[..out.len()]),
    }
}
