use std::ops::{Add, Mul, Neg};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Vec3;

/// A rotation, as a quaternion of unit length. `a * b` turns by `b` first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
#[repr(C)]
pub struct Quat {
    /// The axis's X, times the sine of half the angle.
    pub x: f32,
    /// The axis's Y, times the sine of half the angle.
    pub y: f32,
    /// The axis's Z, times the sine of half the angle.
    pub z: f32,
    /// The cosine of half the angle.
    pub w: f32,
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// A quaternion from its components, as they are.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self { x, y, z, w }
    }

    /// A right-handed turn about a unit `axis`.
    pub fn from_axis_angle(axis: Vec3, radians: f32) -> Self {
        let (sin, cos) = libm::sincosf(radians * 0.5);
        Self::new(axis.x * sin, axis.y * sin, axis.z * sin, cos)
    }

    /// The shortest turn that takes the unit direction `from` to the unit direction `to`.
    pub fn from_arc(from: Vec3, to: Vec3) -> Self {
        let halfway = from + to;
        if halfway.length() < 1e-4 {
            let helper = if from.x.abs() < 0.5 { Vec3::X } else { Vec3::Y };
            let axis = from.cross(helper).normalize_or_zero();
            return Self::new(axis.x, axis.y, axis.z, 0.0);
        }
        let axis = from.cross(halfway);
        // Equal to 1 + from·to, without its cancellation near a half turn.
        Self::new(axis.x, axis.y, axis.z, 0.5 * halfway.dot(halfway)).normalize()
    }

    /// The rotation that takes X, Y and Z to these orthonormal, right-handed axes.
    pub fn from_axes(x: Vec3, y: Vec3, z: Vec3) -> Self {
        // Each candidate is the quaternion times one of its own components: the largest is the
        // best conditioned.
        let candidates = [
            Self::new(1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y),
            Self::new(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z),
            Self::new(z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x),
            Self::new(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z),
        ];
        let larger = |a: Self, b: Self| if b.dot(b) > a.dot(a) { b } else { a };
        candidates.into_iter().fold(candidates[3], larger).normalize()
    }

    /// `[x, y, z, w]`.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// The vector part.
    #[inline]
    pub const fn xyz(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The four-dimensional dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z + self.w * other.w
    }

    /// This quaternion at unit length, or the identity if it has no direction.
    #[inline]
    pub fn normalize(self) -> Self {
        let length = self.dot(self).sqrt();
        if length > 0.0 && length.is_finite() { self * (1.0 / length) } else { Self::IDENTITY }
    }

    /// The opposite turn.
    #[inline]
    pub fn inverse(self) -> Self {
        Self::new(-self.x, -self.y, -self.z, self.w)
    }

    /// The same rotation, with whichever sign lies nearer to `reference`.
    #[inline]
    pub fn aligned_with(self, reference: Self) -> Self {
        if self.dot(reference) < 0.0 { -self } else { self }
    }

    /// Normalised linear interpolation along the shorter way: what blending uses.
    #[inline]
    pub fn nlerp(self, other: Self, t: f32) -> Self {
        (self * (1.0 - t) + other.aligned_with(self) * t).normalize()
    }

    /// Interpolation at constant angular speed along the shorter way.
    pub fn slerp(self, other: Self, t: f32) -> Self {
        let half_angle = self.angle_to(other) * 0.5;
        if half_angle < 1e-3 {
            return self.nlerp(other, t);
        }
        let (from, to) = (libm::sinf((1.0 - t) * half_angle), libm::sinf(t * half_angle));
        (self * from + other.aligned_with(self) * to).normalize()
    }

    /// The size of the turn from this rotation to `other`, in radians from 0 to π.
    pub fn angle_to(self, other: Self) -> f32 {
        let turn = self.inverse() * other;
        2.0 * libm::atan2f(turn.xyz().length(), turn.w.abs())
    }

    /// The part of this rotation that turns about the unit `axis`, in radians from -π to π.
    pub fn twist_about(self, axis: Vec3) -> f32 {
        let positive = self.aligned_with(Self::IDENTITY);
        2.0 * libm::atan2f(positive.xyz().dot(axis), positive.w)
    }

    /// Whether no component is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.to_array().iter().all(|c| c.is_finite())
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[f32; 4]> for Quat {
    #[inline]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self::new(x, y, z, w)
    }
}

impl From<Quat> for [f32; 4] {
    #[inline]
    fn from(q: Quat) -> Self {
        q.to_array()
    }
}

impl Mul for Quat {
    type Output = Self;
    #[inline]
    fn mul(self, b: Self) -> Self {
        let a = self;
        Self::new(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
        )
    }
}

/// Rotates a vector.
impl Mul<Vec3> for Quat {
    type Output = Vec3;
    #[inline]
    fn mul(self, v: Vec3) -> Vec3 {
        let twice = self.xyz().cross(v) * 2.0;
        v + twice * self.w + self.xyz().cross(twice)
    }
}

/// Scales each component, for weighted sums.
impl Mul<f32> for Quat {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        self.to_array().map(|c| c * factor).into()
    }
}

/// Adds component by component, for weighted sums.
impl Add for Quat {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z, self.w + other.w)
    }
}

impl Neg for Quat {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}
