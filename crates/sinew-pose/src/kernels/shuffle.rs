//! Shuffles that stay within each 128-bit half. AVX2 has single instructions for them, which the
//! portable operations, defined across the whole vector, cannot reach.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i16x16};

/// Transposes the 4×4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
pub(super) fn transpose_halves<S: Simd>(simd: S, [a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let rows = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
        let [a, b, c, d] = avx2::transpose_halves(avx2, rows);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let (a, b, c, d) = (simd.split_f32x8(a), b.split(), c.split(), d.split());
    let (low, high) = (transpose([a.0, b.0, c.0, d.0]), transpose([a.1, b.1, c.1, d.1]));
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (first, second) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [first.0, first.1, second.0, second.1]
}

/// Fills each half with its own element number `index`.
#[inline(always)]
pub(super) fn spread_in_halves<S: Simd>(vector: f32x8<S>, index: usize) -> f32x8<S> {
    let (a, b) = (vector[index], vector[index + 4]);
    [a, a, a, a, b, b, b, b].simd_into(vector.simd)
}

/// Sorts the four vectors `xxxx yyyy zzzz` in each half into `xyzx yzxy zxyz`.
#[inline(always)]
pub(super) fn zip_triples<S: Simd>(simd: S, rows: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [a, b, c] = avx2::zip_triples(avx2, [rows[0].into(), rows[1].into(), rows[2].into()]);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd)];
    }
    [
        pick(simd, &rows, [0, 4, 8, 1]),
        pick(simd, &rows, [5, 9, 2, 6]),
        pick(simd, &rows, [10, 3, 7, 11]),
    ]
}

/// Takes four of the twelve numbers in the low halves, and the same four in the high halves.
#[inline(always)]
fn pick<S: Simd>(simd: S, from: &[f32x8<S>; 3], indices: [usize; 4]) -> f32x8<S> {
    let mut picked = [0.0; 8];
    for (lane, number) in picked.iter_mut().enumerate() {
        let index = indices[lane % 4];
        *number = from[index / 4][lane / 4 * 4 + index % 4];
    }
    picked.simd_into(simd)
}

/// Pairs each element of `a` with its counterpart in `b`: the first four of each half, then the
/// last four of each half.
#[inline(always)]
pub(super) fn zip_halves<S: Simd>(simd: S, a: &[i16; 16], b: &[i16; 16]) -> [i16x16<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [first, last] = avx2::zip_halves(avx2, a, b);
        return [first.simd_into(simd), last.simd_into(simd)];
    }
    let (a, b) = (i16x16::load_array_ref(simd, a).split(), i16x16::load_array_ref(simd, b).split());
    let (low, high) = (a.0.interleave(b.0), a.1.interleave(b.1));
    [low.0.combine(high.0), low.1.combine(high.1)]
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{f32x8, i16x16, kernel};

    kernel!(
        #[inline(always)]
        pub(super) fn transpose_halves(avx2: Avx2, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
            let load = |row: usize| __m256::from(f32x8::load_array(avx2, rows[row]));
            let store = |row: __m256| f32x8::simd_from(avx2, row).to_array();
            let (a, b, c, d) = (load(0), load(1), load(2), load(3));
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                store(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
                store(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
                store(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
                store(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
            ]
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn zip_triples(avx2: Avx2, rows: [[f32; 8]; 3]) -> [[f32; 8]; 3] {
            let load = |row: usize| __m256::from(f32x8::load_array(avx2, rows[row]));
            let store = |row: __m256| f32x8::simd_from(avx2, row).to_array();
            let (x, y, z) = (load(0), load(1), load(2));
            let (xxyy, yyzz) = (_mm256_shuffle_ps::<0x88>(x, y), _mm256_shuffle_ps::<0xdd>(y, z));
            let zzxx = _mm256_shuffle_ps::<0xd8>(z, x);
            [
                store(_mm256_shuffle_ps::<0x88>(xxyy, zzxx)),
                store(_mm256_shuffle_ps::<0xd8>(yyzz, xxyy)),
                store(_mm256_shuffle_ps::<0xdd>(zzxx, yyzz)),
            ]
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn zip_halves(avx2: Avx2, a: &[i16; 16], b: &[i16; 16]) -> [[i16; 16]; 2] {
            let a = __m256i::from(i16x16::load_array_ref(avx2, a));
            let b = __m256i::from(i16x16::load_array_ref(avx2, b));
            let store = |pairs: __m256i| i16x16::simd_from(avx2, pairs).to_array();
            [store(_mm256_unpacklo_epi16(a, b)), store(_mm256_unpackhi_epi16(a, b))]
        }
    );
}
