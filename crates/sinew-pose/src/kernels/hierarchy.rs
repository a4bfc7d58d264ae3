//! Matrix products for one character: from local transforms to model matrices, and on to a palette.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, mask32x4, mask32x8};

use super::dispatch;
use super::shuffle::spread_in_halves;
use super::wide::{Matrices, Matrix, Quats, Vectors};
use crate::channels::{Channels, GROUP_ROWS, LANES};
use crate::walk::Walk;
use crate::{Affine, Skin};

/// Local matrices eight joints at a time, then one product per joint.
pub(crate) fn local_to_model(level: Level, walk: &Walk, pose: &Channels, out: &mut [Affine]) {
    dispatch!(level, simd => {
        let groups = pose.rotations.iter().zip(pose.linear.as_chunks::<GROUP_ROWS>().0);
        for (group, ((rotations, rows), joints)) in groups.zip(&walk.joints).enumerate() {
            if !walk.groups.has(group) {
                continue;
            }
            let (translation, scale) = (Vectors::load(simd, rows), Vectors::load(simd, &rows[3..]));
            let locals = Matrices::new(translation, Quats::load(simd, rotations)).scaled(scale);
            scatter(simd, &locals, joints, out);
        }
        for &[joint, parent] in &walk.breadth_first {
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

/// Writes each lane's matrix to its joint, if it has one.
#[inline(always)]
fn scatter<S: Simd>(simd: S, matrices: &Matrices<S>, joints: &[u16; LANES], out: &mut [Affine]) {
    let [x, y, z] = [matrices.row(simd, 0), matrices.row(simd, 1), matrices.row(simd, 2)];
    for lane in 0..4 {
        let (x, y, z) = (x[lane].split(), y[lane].split(), z[lane].split());
        if let Some(out) = out.get_mut(usize::from(joints[lane])) {
            Matrix(x.0.combine(y.0), z.0).store(out);
        }
        if let Some(out) = out.get_mut(usize::from(joints[lane + 4])) {
            Matrix(x.1.combine(y.1), z.1).store(out);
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
