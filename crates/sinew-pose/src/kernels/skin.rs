//! Morphing and linear blend skinning, eight vertices at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8};

use super::dispatch;
use super::shuffle::{transpose_halves, unzip_triples, zip_triples};
use super::wide::{Matrices, Vectors, negated_where_negative};
use crate::channels::LANES;
use crate::{Affine, Deformed, Influence, Mesh, Vec3};

/// Morphs the mesh, then moves each vertex by the weighted sum of its matrices in `palette`.
/// With no influences, all follow the first matrix.
pub(crate) fn deform(
    level: Level,
    mesh: &Mesh,
    palette: &[Affine],
    morph_weights: &[f32],
    out: &mut Deformed,
) {
    copy_padded(&mut out.positions, &mesh.positions);
    copy_padded(&mut out.normals, &mesh.normals);
    copy_padded(&mut out.tangents, &mesh.tangents);
    dispatch!(level, simd => {
        for (target, &weight) in mesh.morph_targets.iter().zip(morph_weights) {
            if weight != 0.0 {
                add_scaled(&mut out.positions, &target.positions, weight);
                add_scaled(&mut out.normals, &target.normals, weight);
            }
        }
        let (normals, tangents) = (out.normals.as_chunks_mut().0, out.tangents.as_chunks_mut().0);
        let per_vertex = mesh.influences_per_vertex();
        for (block, positions) in out.positions.as_chunks_mut().0.iter_mut().enumerate() {
            let influences = &mesh.influences[block * LANES * per_vertex..];
            let matrices = blend_matrices(simd, palette, influences, per_vertex);
            store(simd, matrices.transform_point(load(simd, positions)), positions);
            transform_directions(simd, &matrices, normals.get_mut(block), tangents.get_mut(block));
        }
    });
    out.positions.truncate(mesh.positions.len());
    out.normals.truncate(mesh.normals.len());
    out.tangents.truncate(mesh.tangents.len());
}

/// Fills whole blocks of eight.
fn copy_padded<T: Copy + Default>(to: &mut Vec<T>, from: &[T]) {
    let length = from.len().next_multiple_of(LANES);
    to.clear();
    to.reserve_exact(length);
    to.extend_from_slice(from);
    to.resize(length, T::default());
}

#[inline(always)]
fn add_scaled(vectors: &mut [Vec3], offsets: &[Vec3], weight: f32) {
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(vectors);
    for (number, offset) in numbers.iter_mut().zip(bytemuck::cast_slice::<_, f32>(offsets)) {
        *number += offset * weight;
    }
}

/// The matrices of the first eight vertices.
#[inline(always)]
fn blend_matrices<S: Simd>(
    simd: S,
    palette: &[Affine],
    influences: &[Influence],
    per_vertex: usize,
) -> Matrices<S> {
    // By far the commonest count gets loops that the compiler can unroll.
    if let (4, Some(fours)) = (per_vertex, influences.as_chunks::<4>().0.first_chunk::<LANES>()) {
        return blend_block(simd, palette, |vertex| &fours[vertex]);
    }
    let of = |vertex| influences.get(vertex * per_vertex..(vertex + 1) * per_vertex).unwrap_or(&[]);
    blend_block(simd, palette, of)
}

#[inline(always)]
fn blend_block<'a, S: Simd>(
    simd: S,
    palette: &[Affine],
    of: impl Fn(usize) -> &'a [Influence],
) -> Matrices<S> {
    let pairs = [
        blend_pair(simd, palette, of(0), of(4)),
        blend_pair(simd, palette, of(1), of(5)),
        blend_pair(simd, palette, of(2), of(6)),
        blend_pair(simd, palette, of(3), of(7)),
    ];
    Matrices::from_pairs(simd, pairs)
}

/// The rows of two vertices' matrices, side by side.
#[inline(always)]
fn blend_pair<S: Simd>(
    simd: S,
    palette: &[Affine],
    low: &[Influence],
    high: &[Influence],
) -> [f32x8<S>; 3] {
    let ([low_xy, low_yz], [high_xy, high_yz]) =
        (blend(simd, palette, low), blend(simd, palette, high));
    [
        low_xy.split().0.combine(high_xy.split().0),
        low_yz.split().0.combine(high_xy.split().1),
        low_yz.split().1.combine(high_yz.split().1),
    ]
}

/// A vertex's matrix, as its first two rows and its last two.
#[inline(always)]
fn blend<S: Simd>(simd: S, palette: &[Affine], influences: &[Influence]) -> [f32x8<S>; 2] {
    let (first, others) = influences.split_first().unwrap_or((&Influence::RIGID, &[]));
    let mut sum = weighted(simd, palette, first);
    for influence in others {
        // Most vertices have fewer joints than there is room for.
        if influence.weight.to_bits() != 0 {
            let term = weighted(simd, palette, influence);
            sum = [sum[0] + term[0], sum[1] + term[1]];
        }
    }
    sum
}

#[inline(always)]
fn weighted<S: Simd>(simd: S, palette: &[Affine], influence: &Influence) -> [f32x8<S>; 2] {
    let matrix = palette[usize::from(influence.joint)].rows.as_flattened();
    let (upper, lower) =
        (f32x8::from_slice(simd, &matrix[..8]), f32x8::from_slice(simd, &matrix[4..]));
    [upper * influence.weight, lower * influence.weight]
}

#[inline(always)]
fn transform_directions<S: Simd>(
    simd: S,
    matrices: &Matrices<S>,
    normals: Option<&mut [Vec3; LANES]>,
    tangents: Option<&mut [[f32; 4]; LANES]>,
) {
    let [x, y, z, origin] = matrices.0;
    // The inverse transpose, up to a factor, keeps normals upright under uneven scale.
    let cofactors = Matrices([y.cross(z), z.cross(x), x.cross(y), origin]);
    let handedness = negated_where_negative(f32x8::splat(simd, 1.0), x.dot(cofactors.0[0]));
    if let Some(normals) = normals {
        let turned = cofactors.transform_vector(load(simd, normals));
        store(simd, turned.with_length(handedness), normals);
    }
    if let Some(tangents) = tangents {
        let [x, y, z, sign] = to_lanes(simd, tangents);
        let turned = matrices.transform_vector(Vectors([x, y, z]));
        let Vectors([x, y, z]) = turned.with_length(f32x8::splat(simd, 1.0));
        *tangents = from_lanes(simd, [x, y, z, sign * handedness]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, vectors: &[Vec3; LANES]) -> Vectors<S> {
    let fours: &[[f32; 4]; 6] = bytemuck::cast_ref(vectors);
    let mut halves = [f32x8::splat(simd, 0.0); 3];
    for (index, pair) in halves.iter_mut().enumerate() {
        let high = f32x4::load_array_ref(simd, &fours[index + 3]);
        *pair = f32x4::load_array_ref(simd, &fours[index]).combine(high);
    }
    Vectors(unzip_triples(simd, halves))
}

#[inline(always)]
fn store<S: Simd>(simd: S, Vectors(rows): Vectors<S>, out: &mut [Vec3; LANES]) {
    let fours: &mut [[f32; 4]; 6] = bytemuck::cast_mut(out);
    let [a, b, c] = zip_triples(simd, rows);
    let (a, b, c) = (a.split(), b.split(), c.split());
    *fours = [a.0.into(), b.0.into(), c.0.into(), a.1.into(), b.1.into(), c.1.into()];
}

#[inline(always)]
fn to_lanes<S: Simd>(simd: S, fours: &[[f32; 4]; LANES]) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        let high = f32x4::load_array_ref(simd, &fours[lane + 4]);
        *pair = f32x4::load_array_ref(simd, &fours[lane]).combine(high);
    }
    transpose_halves(simd, pairs)
}

#[inline(always)]
fn from_lanes<S: Simd>(simd: S, components: [f32x8<S>; 4]) -> [[f32; 4]; LANES] {
    let mut fours = [[0.0; 4]; LANES];
    for (lane, pair) in transpose_halves(simd, components).iter().enumerate() {
        (fours[lane], fours[lane + 4]) = (pair.split().0.to_array(), pair.split().1.to_array());
    }
    fours
}
