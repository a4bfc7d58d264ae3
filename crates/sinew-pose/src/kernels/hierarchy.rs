//! From local transforms to model matrices, for one character or for eight.
//!
//! Both ways do the same operations in the same order, so they give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, mask32x4, u32x8};

use super::shuffle::transpose_halves;
use super::wide::{Matrices, Quats, Vectors};
use crate::Affine;
use crate::channels::{Channels, GROUP_ROWS, LANES, QuatRows, Row};
use crate::layout::Layout;

/// One character: local matrices eight joints at a time, then one product per joint.
#[inline(always)]
pub(crate) fn local_to_model<S: Simd>(
    simd: S,
    layout: &Layout,
    pose: &Channels,
    out: &mut [Affine],
) {
    let groups = pose.rotations.iter().zip(pose.linear.as_chunks::<GROUP_ROWS>().0);
    for ((rotations, rows), joints) in groups.zip(layout.joint_of_lane.chunks(LANES)) {
        let (translation, scale) = (Vectors::load(simd, rows), Vectors::load(simd, &rows[3..]));
        let locals = Matrices::new(translation, Quats::load(simd, rotations), scale);
        scatter(
            simd,
            &locals,
            out,
            #[inline(always)]
            |lane| joints.get(lane).map(|&j| j.into()),
        );
    }
    for &[joint, parent] in &layout.breadth_first {
        let (joint, parent) = (usize::from(joint), usize::from(parent));
        out[joint] = product(simd, &out[parent], &out[joint]);
    }
}

/// Writes each lane's matrix to the index that `place` gives for it, if any.
#[inline(always)]
fn scatter<S: Simd>(
    simd: S,
    matrices: &Matrices<S>,
    out: &mut [Affine],
    place: impl Fn(usize) -> Option<usize>,
) {
    let rows = [matrices.row(simd, 0), matrices.row(simd, 1), matrices.row(simd, 2)];
    for (lane, ((a, b), c)) in rows[0].into_iter().zip(rows[1]).zip(rows[2]).enumerate() {
        let (a, b, c) = (a.split(), b.split(), c.split());
        if let Some(index) = place(lane) {
            out[index].rows = [a.0.to_array(), b.0.to_array(), c.0.to_array()];
        }
        if let Some(index) = place(lane + 4) {
            out[index].rows = [a.1.to_array(), b.1.to_array(), c.1.to_array()];
        }
    }
}

/// `a * b`, with the same bits as the scalar product.
#[inline(always)]
pub(crate) fn product<S: Simd>(simd: S, a: &Affine, b: &Affine) -> Affine {
    let [x, y, z] = &b.rows;
    let (x, y) = (f32x4::load_array_ref(simd, x), f32x4::load_array_ref(simd, y));
    let z = f32x4::load_array_ref(simd, z);
    let is_translation = mask32x4::from_bitmask(simd, 0b1000);
    let mut out = Affine::IDENTITY;
    for (out, row) in out.rows.iter_mut().zip(&a.rows) {
        let turned = x * row[0] + y * row[1] + z * row[2];
        *out = is_translation.select(turned + f32x4::load_array_ref(simd, row), turned).to_array();
    }
    out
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
#[inline(always)]
pub(crate) fn local_to_model_batch<S: Simd>(
    simd: S,
    layout: &Layout,
    poses: [&Channels; LANES],
    scratch: &mut BatchScratch,
    out: &mut [Affine],
) {
    gather(simd, layout, poses, scratch);
    let joints = layout.depth_first.len();
    for visit in &layout.depth_first {
        let (lane, depth) = (usize::from(visit.lane), usize::from(visit.depth));
        let translation = gathered_vector(simd, layout, scratch, lane, 0);
        let scale = gathered_vector(simd, layout, scratch, lane, 1);
        let mut model =
            Matrices::new(translation, Quats::load(simd, &scratch.rotations[lane]), scale);
        if depth > 0 {
            model = Matrices::load(simd, &scratch.ancestors[depth - 1]) * model;
        }
        model.store(&mut scratch.ancestors[depth]);
        let joint = usize::from(visit.joint);
        scatter(
            simd,
            &model,
            out,
            #[inline(always)]
            |character| Some(character * joints + joint),
        );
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

/// A joint's translation (`kind` 0) or scale (1) in all eight characters.
#[inline(always)]
fn gathered_vector<S: Simd>(
    simd: S,
    layout: &Layout,
    scratch: &BatchScratch,
    lane: usize,
    kind: usize,
) -> Vectors<S> {
    if scratch.departs[lane / LANES][kind] {
        return Vectors::load(simd, &scratch.vectors[kind][lane]);
    }
    let [x, y, z] = &layout.rest.linear.as_chunks::<3>().0[lane / LANES * 2 + kind];
    let (x, y, z) = (x.0[lane % LANES], y.0[lane % LANES], z.0[lane % LANES]);
    Vectors([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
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
