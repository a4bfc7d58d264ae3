//! Morphing and linear blend skinning, eight vertices at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8};

use super::dispatch;
use super::shuffle::transpose_halves;
use super::wide::{Matrices, Matrix, Vectors, negated_where_negative};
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
    out.positions.clone_from(&mesh.positions);
    out.normals.clone_from(&mesh.normals);
    out.tangents.clone_from(&mesh.tangents);
    dispatch!(level, simd => {
        for (target, &weight) in mesh.morph_targets.iter().zip(morph_weights) {
            if weight != 0.0 {
                add_scaled(&mut out.positions, &target.positions, weight);
                add_scaled(&mut out.normals, &target.normals, weight);
            }
        }
        let (count, per_vertex) = (mesh.positions.len(), mesh.influences_per_vertex());
        for first in (0..count).step_by(LANES) {
            let run = first..count.min(first + LANES);
            let influences = &mesh.influences[run.start * per_vertex..run.end * per_vertex];
            let matrices = blend_matrices(simd, palette, influences, per_vertex);
            let positions = &mut out.positions[run.clone()];
            store(simd, matrices.transform_point(load(simd, positions)), positions);
            let (normals, tangents) = (out.normals.get_mut(run.clone()), out.tangents.get_mut(run));
            transform_directions(simd, &matrices, normals, tangents);
        }
    })
}

#[inline(always)]
fn add_scaled(vectors: &mut [Vec3], offsets: &[Vec3], weight: f32) {
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(vectors);
    for (number, offset) in numbers.iter_mut().zip(bytemuck::cast_slice::<_, f32>(offsets)) {
        *number += offset * weight;
    }
}

/// The matrices of up to eight vertices.
#[inline(always)]
fn blend_matrices<S: Simd>(
    simd: S,
    palette: &[Affine],
    influences: &[Influence],
    per_vertex: usize,
) -> Matrices<S> {
    let mut rows = [[f32x8::splat(simd, 0.0); 4]; 3];
    // By far the commonest count gets loops that the compiler can unroll.
    if let (4, Ok(fours)) = (per_vertex, <&[_; LANES]>::try_from(influences.as_chunks::<4>().0)) {
        for vertex in 0..4 {
            let low = blend(simd, palette, &fours[vertex]);
            pair_up(&mut rows, vertex, low, blend(simd, palette, &fours[vertex + 4]));
        }
    } else {
        let of = |vertex: usize| influences.get(vertex * per_vertex..(vertex + 1) * per_vertex);
        for vertex in 0..4 {
            let low = blend(simd, palette, of(vertex).unwrap_or(&[]));
            pair_up(&mut rows, vertex, low, blend(simd, palette, of(vertex + 4).unwrap_or(&[])));
        }
    }
    Matrices::from_rows(simd, rows)
}

#[inline(always)]
fn blend<S: Simd>(simd: S, palette: &[Affine], influences: &[Influence]) -> Matrix<S> {
    let Some((first, others)) = influences.split_first() else {
        return Matrix::load(simd, &palette[0]);
    };
    let Matrix(mut upper, mut lower) = weighted(simd, palette, first);
    for influence in others {
        let term = weighted(simd, palette, influence);
        (upper, lower) = (upper + term.0, lower + term.1);
    }
    Matrix(upper, lower)
}

#[inline(always)]
fn weighted<S: Simd>(simd: S, palette: &[Affine], influence: &Influence) -> Matrix<S> {
    let Matrix(upper, lower) = Matrix::load(simd, &palette[usize::from(influence.joint)]);
    let weight = f32x8::splat(simd, influence.weight);
    Matrix(upper * weight, lower * weight.split().0)
}

/// Puts two vertices' matrices in the order that [`Matrices::from_rows`] takes.
#[inline(always)]
fn pair_up<S: Simd>(rows: &mut [[f32x8<S>; 4]; 3], vertex: usize, low: Matrix<S>, high: Matrix<S>) {
    rows[0][vertex] = low.0.split().0.combine(high.0.split().0);
    rows[1][vertex] = low.0.split().1.combine(high.0.split().1);
    rows[2][vertex] = low.1.combine(high.1);
}

#[inline(always)]
fn transform_directions<S: Simd>(
    simd: S,
    matrices: &Matrices<S>,
    normals: Option<&mut [Vec3]>,
    tangents: Option<&mut [[f32; 4]]>,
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
        let [x, y, z, sign] = to_lanes(simd, &padded(tangents));
        let turned = matrices.transform_vector(Vectors([x, y, z]));
        let Vectors([x, y, z]) = turned.with_length(f32x8::splat(simd, 1.0));
        overwrite(tangents, from_lanes(simd, [x, y, z, sign * handedness]));
    }
}

/// Up to eight vectors.
#[inline(always)]
fn load<S: Simd>(simd: S, vectors: &[Vec3]) -> Vectors<S> {
    let numbers: [f32; 3 * LANES] = bytemuck::cast(padded(vectors));
    // Four numbers load faster than three, and the spare one is dropped.
    let mut fours = [[numbers[21], numbers[22], numbers[23], 0.0]; LANES];
    for (lane, four) in fours[..LANES - 1].iter_mut().enumerate() {
        four.copy_from_slice(&numbers[3 * lane..][..4]);
    }
    let [x, y, z, _] = to_lanes(simd, &fours);
    Vectors([x, y, z])
}

#[inline(always)]
fn store<S: Simd>(simd: S, Vectors([x, y, z]): Vectors<S>, out: &mut [Vec3]) {
    let fours = from_lanes(simd, [x, y, z, z]);
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(out);
    if let Ok(numbers) = <&mut [f32; 3 * LANES]>::try_from(&mut *numbers) {
        // Each vector's spare number is overwritten by the next vector.
        for (lane, four) in fours[..LANES - 1].iter().enumerate() {
            numbers[3 * lane..][..4].copy_from_slice(four);
        }
        numbers[21..].copy_from_slice(&fours[LANES - 1][..3]);
    } else {
        for (vector, four) in numbers.chunks_exact_mut(3).zip(&fours) {
            vector.copy_from_slice(&four[..3]);
        }
    }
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

/// Up to eight items, followed by zeros.
#[inline(always)]
fn padded<T: Copy + Default>(items: &[T]) -> [T; LANES] {
    match items.try_into() {
        Ok(full) => full,
        Err(_) => std::array::from_fn(|lane| items.get(lane).copied().unwrap_or_default()),
    }
}

/// Replaces up to eight items.
#[inline(always)]
fn overwrite<T: Copy>(items: &mut [T], full: [T; LANES]) {
    match <&mut [T; LANES]>::try_from(&mut *items) {
        Ok(items) => *items = full,
        Err(_) => items.copy_from_slice(&full[..items.len()]),
    }
}
