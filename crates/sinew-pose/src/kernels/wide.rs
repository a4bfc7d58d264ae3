//! Eight vectors, quaternions or matrices at once, one per lane.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::shuffle::transpose_halves;
use crate::channels::{QuatRows, Row};
use crate::{Affine, Vec3};

impl Row {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }

    #[inline(always)]
    pub(super) fn store_four<S: Simd>([x, y, z, w]: [f32x8<S>; 4], rows: &mut [Self; 4]) {
        *rows = [Self(x.into()), Self(y.into()), Self(z.into()), Self(w.into())];
    }

    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, value: f32x8<S>) {
        self.store(self.load(value.simd) + value);
    }
}

/// `value`, negated in the lanes where `sign` is below zero.
#[inline(always)]
pub(super) fn negated_where_negative<S: Simd>(value: f32x8<S>, sign: f32x8<S>) -> f32x8<S> {
    sign.simd_lt(0.0).select(-value, value)
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, rows: &[Row]) -> Self {
        Self([rows[0].load(simd), rows[1].load(simd), rows[2].load(simd)])
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f32x8<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self) -> Self {
        let (Self([ax, ay, az]), Self([bx, by, bz])) = (self, other);
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    /// At unit length, or zero if there is no direction.
    #[inline(always)]
    pub(super) fn normalize(self) -> Self {
        let (length, one) = (self.dot(self).sqrt(), f32x8::splat(self.0[0].simd, 1.0));
        self * (one / length.simd_gt(0.0).select(length, one))
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Quats<S: Simd>(pub [f32x8<S>; 4]);

impl<S: Simd> Quats<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, [x, y, z, w]: &QuatRows) -> Self {
        Self([x.load(simd), y.load(simd), z.load(simd), w.load(simd)])
    }

    #[inline(always)]
    pub(super) fn store(self, rows: &mut QuatRows) {
        Row::store_four(self.0, rows);
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f32x8<S> {
        let (Self(a), Self(b)) = (self, other);
        (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
    }

    /// Adds `weight` of `other`, with whichever sign takes the shorter way.
    #[inline(always)]
    pub(super) fn add_aligned(self, other: Self, weight: f32x8<S>) -> Self {
        self + other * negated_where_negative(weight, self.dot(other))
    }

    /// At unit length; the identity in lanes that have no direction.
    #[inline(always)]
    pub(super) fn normalize(self) -> Self {
        let (squared, one) = (self.dot(self), f32x8::splat(self.0[0].simd, 1.0));
        let usable = squared.simd_gt(1e-30);
        let Self([x, y, z, w]) = self * (one / usable.select(squared, one).sqrt());
        Self([x, y, z, usable.select(w, one)])
    }
}

impl<S: Simd> Add for Quats<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (Self(a), Self(b)) = (self, other);
        Self([a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]])
    }
}

impl<S: Simd> Mul<f32x8<S>> for Quats<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        let Self([x, y, z, w]) = self;
        Self([x * factor, y * factor, z * factor, w * factor])
    }
}

impl<S: Simd> Mul for Quats<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (Self([ax, ay, az, aw]), Self([bx, by, bz, bw])) = (self, other);
        Self([
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ])
    }
}

/// One matrix: its first two rows, then its third.
#[derive(Clone, Copy)]
pub(super) struct Matrix<S: Simd>(pub f32x8<S>, pub f32x4<S>);

impl<S: Simd> Matrix<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, matrix: &Affine) -> Self {
        let (upper, lower) = matrix.rows.as_flattened().split_at(8);
        Self(f32x8::from_slice(simd, upper), f32x4::from_slice(simd, lower))
    }

    #[inline(always)]
    pub(super) fn store(self, matrix: &mut Affine) {
        let (upper, lower) = matrix.rows.as_flattened_mut().split_at_mut(8);
        self.0.store_slice(upper);
        self.1.store_slice(lower);
    }
}

/// The columns of eight affine matrices: three axes, then the origin.
#[derive(Clone, Copy)]
pub(super) struct Matrices<S: Simd>(pub [Vectors<S>; 4]);

impl<S: Simd> Matrices<S> {
    #[inline(always)]
    pub(super) fn new(translation: Vectors<S>, rotation: Quats<S>) -> Self {
        let Quats([x, y, z, w]) = rotation;
        let (x2, y2, z2, one) = (x + x, y + y, z + z, f32x8::splat(x.simd, 1.0));
        Self([
            Vectors([one - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2]),
            Vectors([x * y2 - w * z2, one - (x * x2 + z * z2), y * z2 + w * x2]),
            Vectors([x * z2 + w * y2, y * z2 - w * x2, one - (x * x2 + y * y2)]),
            translation,
        ])
    }

    #[inline(always)]
    pub(super) fn splat(simd: S, matrix: &Affine) -> Self {
        let [a, b, c] = &matrix.rows;
        Self([
            Vectors::splat(simd, Vec3::new(a[0], b[0], c[0])),
            Vectors::splat(simd, Vec3::new(a[1], b[1], c[1])),
            Vectors::splat(simd, Vec3::new(a[2], b[2], c[2])),
            Vectors::splat(simd, Vec3::new(a[3], b[3], c[3])),
        ])
    }

    /// Scaled along their own axes.
    #[inline(always)]
    pub(super) fn scaled(self, Vectors(scale): Vectors<S>) -> Self {
        let Self([x, y, z, origin]) = self;
        Self([x * scale[0], y * scale[1], z * scale[2], origin])
    }

    /// The four elements of one row.
    #[inline(always)]
    pub(super) fn elements(&self, row: usize) -> [f32x8<S>; 4] {
        let [x, y, z, origin] = &self.0;
        [x.0[row], y.0[row], z.0[row], origin.0[row]]
    }

    /// The elements of one row of `left * self`, given those of `left`.
    #[inline(always)]
    pub(super) fn row_of_product(&self, simd: S, left: &[Row; 4]) -> [f32x8<S>; 4] {
        let (axes, [x, y, z, origin]) = (Vectors::load(simd, left), self.0);
        [axes.dot(x), axes.dot(y), axes.dot(z), axes.dot(origin) + left[3].load(simd)]
    }

    /// One row of every matrix: entry `i` holds matrix `i`'s, then matrix `i + 4`'s.
    #[inline(always)]
    pub(super) fn row(&self, simd: S, row: usize) -> [f32x8<S>; 4] {
        transpose_halves(simd, self.elements(row))
    }

    #[inline(always)]
    pub(super) fn transform_vector(&self, Vectors([x, y, z]): Vectors<S>) -> Vectors<S> {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline(always)]
    pub(super) fn transform_point(&self, point: Vectors<S>) -> Vectors<S> {
        self.transform_vector(point) + self.0[3]
    }
}
