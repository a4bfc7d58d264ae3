//! From local transforms to model matrices, for one character or for eight.
//!
//! Both ways do the same operations in the same order, so they give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8, mask32x4, mask32x8, u32x8};

use super::dispatch;
use super::shuffle::{spread_in_halves, transpose_halves};
use super::wide::{Matrices, Matrix, Quats, Vectors};
use crate::channels::{Channels, GROUP_ROWS, LANES, QuatRows, Row};
use crate::layout::Layout;
use crate::{Affine, Skin};

/// One character: local matrices eight joints at a time, then one product per joint.
pub(crate) fn local_to_model(level: Level, layout: &Layout, pose: &Channels, out: &mut [Affine]) {
    dispatch!(level, simd => {
        let groups = pose.rotations.iter().zip(pose.linear.as_chunks::<GROUP_ROWS>().0);
        for ((rotations, rows), joints) in groups.zip(layout.joint_of_lane.chunks(LANES)) {
            let (translation, scale) = (Vectors::load(simd, rows), Vectors::load(simd, &rows[3..]));
            let locals = Matrices::new(translation, Quats::load(simd, rotations)).scaled(scale);
            scatter(simd, &locals, out, |lane| joints.get(lane).map(|&joint| joint.into()));
        }
        for &[joint, parent] in &layout.breadth_first {
            let (joint, parent) = (usize::from(joint), usize::from(parent));
            product(simd, &out[parent], &out[joint]).store(&mut out[joint]);
        }
    })
}

pub(crate) fn palette(level: Level, skin: &Skin, model_matrices: &[Affine], out: &mut [Affine]) {
    dispatch!(level, simd => {
        for ((out, &joint), bind) in out.iter_mut().zip(&skin.joints).zip(&skin.inverse_binds) {
            product(simd, &model_matrices[joint], bind).store(out);
        }
    })
}

/// Writes each lane's matrix to the index that `place` gives for it, if any.
#[inline(always)]
fn scatter<S: Simd>(
    simd: S,
    matrices: &Matrices<S>,
    out: &mut [Affine],
    place: impl Fn(usize) -> Option<usize>,
) {
    let [x, y, z] = [matrices.row(simd, 0), matrices.row(simd, 1), matrices.row(simd, 2)];
    for lane in 0..4 {
        let (x, y, z) = (x[lane].split(), y[lane].split(), z[lane].split());
        if let Some(index) = place(lane) {
            Matrix(x.0.combine(y.0), z.0).store(&mut out[index]);
        }
        if let Some(index) = place(lane + 4) {
            Matrix(x.1.combine(y.1), z.1).store(&mut out[index]);
        }
    }
}

/// `a * b`, with the same bits as the scalar product.
#[inline(always)]
fn product<S: Simd>(simd: S, a: &Affine, b: &Affine) -> Matrix<S> {
    let [x, y, z] = &b.rows;
    let (x, y) = (f32x4::load_array_ref(simd, x), f32x4::load_array_ref(simd, y));
    let z = f32x4::load_array_ref(simd, z);
    let Matrix(upper, lower) = Matrix::load(simd, a);
    let turned_upper = x.combine(x) * spread_in_halves(upper, 0)
        + y.combine(y) * spread_in_halves(upper, 1)
        + z.combine(z) * spread_in_halves(upper, 2);
    let turned_lower = x * a.rows[2][0] + y * a.rows[2][1] + z * a.rows[2][2];
    // Only the last column takes `a`'s translation.
    Matrix(
        mask32x8::from_bitmask(simd, 0b1000_1000).select(turned_upper + upper, turned_upper),
        mask32x4::from_bitmask(simd, 0b1000).select(turned_lower + lower, turned_lower),
    )
}

/// Working space for [`local_to_model_batch`], in which a lane is a character.
#[derive(Clone, Debug)]
pub(crate) struct BatchScratch {
    /// By the joint's lane in the rig's layout.
    rotations: Vec<QuatRows>,
    /// Translations and scales, likewise; valid only where `departs` says so.
    vectors: [Vec<[Row; 3]>; 2],
    /// By group: whether any character's translations, and scales, differ from the rest pose.
    departs: Vec<[bool; 2]>,
    /// The model matrices of the current joint's ancestors, by depth.
    ancestors: Vec<[[Row; 3]; 4]>,
}

impl BatchScratch {
    pub(crate) fn new(layout: &Layout) -> Self {
        let groups = layout.rest.rotations.len();
        let levels = layout.depth_first.iter().map(|visit| usize::from(visit.depth) + 1).max();
        Self {
            rotations: vec![Default::default(); groups * LANES],
            vectors: [(); 2].map(|()| vec![Default::default(); groups * LANES]),
            departs: vec![[false; 2]; groups],
            ancestors: vec![Default::default(); levels.unwrap_or(0)],
        }
    }
}

/// Eight characters, one per lane. `out` takes each character's matrices in turn.
pub(crate) fn local_to_model_batch(
    level: Level,
    layout: &Layout,
    poses: [&Channels; LANES],
    scratch: &mut BatchScratch,
    out: &mut [Affine],
) {
    dispatch!(level, simd => gather(simd, layout, poses, scratch));
    dispatch!(level, simd => walk(simd, layout, scratch, out));
}

#[inline(always)]
fn walk<S: Simd>(simd: S, layout: &Layout, scratch: &mut BatchScratch, out: &mut [Affine]) {
    let joints = layout.depth_first.len();
    let BatchScratch { rotations, vectors: [translations, scales], departs, ancestors } = scratch;
    let (rotations, translations) = (&rotations[..], &translations[..]);
    let (scales, departs, ancestors) = (&scales[..], &departs[..], &mut ancestors[..]);
    for visit in &layout.depth_first {
        let (lane, depth) = (usize::from(visit.lane), usize::from(visit.depth));
        let [is_moved, is_scaled] = departs[lane / LANES];
        let translation = match is_moved {
            true => Vectors::load(simd, &translations[lane]),
            false => Vectors::splat(simd, visit.rest_translation),
        };
        let mut model = Matrices::new(translation, Quats::load(simd, &rotations[lane]));
        if is_scaled {
            model = model.scaled(Vectors::load(simd, &scales[lane]));
        } else if let Some(scale) = visit.rest_scale {
            model = model.scaled(Vectors::splat(simd, scale));
        }
        if depth > 0 {
            model = Matrices::load(simd, &ancestors[depth - 1]) * model;
        }
        model.store(&mut ancestors[depth]);
        scatter(simd, &model, out, |character| Some(character * joints + usize::from(visit.joint)));
    }
}

/// Turns rows of eight joints into rows of eight characters.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    layout: &Layout,
    poses: [&Channels; LANES],
    scratch: &mut BatchScratch,
) {
    for (group, departs) in scratch.departs.iter_mut().enumerate() {
        let lanes = group * LANES..(group + 1) * LANES;
        let rotations = poses.map(|pose| &pose.rotations[group]);
        transpose(simd, rotations, &mut scratch.rotations[lanes.clone()]);
        for (kind, departs) in departs.iter_mut().enumerate() {
            let vectors = poses.map(|pose| &pose.linear.as_chunks::<3>().0[2 * group + kind]);
            let rest = &layout.rest.linear.as_chunks::<3>().0[2 * group + kind];
            *departs = any_differs(simd, vectors, rest);
            if *departs {
                transpose(simd, vectors, &mut scratch.vectors[kind][lanes.clone()]);
            }
        }
    }
}

#[inline(always)]
fn any_differs<S: Simd>(simd: S, vectors: [&[Row; 3]; LANES], rest: &[Row; 3]) -> bool {
    let mut differences = u32x8::splat(simd, 0);
    for rows in vectors {
        for (row, rest) in rows.iter().zip(rest) {
            differences |=
                row.load(simd).bitcast::<u32x8<S>>() ^ rest.load(simd).bitcast::<u32x8<S>>();
        }
    }
    !differences.simd_eq(0).all_true()
}

#[inline(always)]
fn transpose<S: Simd, const N: usize>(simd: S, from: [&[Row; N]; LANES], to: &mut [[Row; N]]) {
    for component in 0..N {
        for (half, to) in to[..LANES].as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut pairs = [f32x8::splat(simd, 0.0); 4];
            for (character, pair) in pairs.iter_mut().enumerate() {
                let low = f32x4::from_slice(simd, &from[character][component].0[4 * half..][..4]);
                let high =
                    f32x4::from_slice(simd, &from[character + 4][component].0[4 * half..][..4]);
                *pair = low.combine(high);
            }
            for (to, row) in to.iter_mut().zip(transpose_halves(simd, pairs)) {
                to[component].store(row);
            }
        }
    }
}
