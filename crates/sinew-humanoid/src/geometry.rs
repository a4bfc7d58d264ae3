//! Small pieces of geometry that several stages share.

use sinew_pose::{Quat, Vec3};

/// The unit vector from one point to another, or zero if they coincide.
pub(crate) fn direction(from: Vec3, to: Vec3) -> Vec3 {
    (to - from).normalize_or_zero()
}

pub(crate) fn midpoint(a: Vec3, b: Vec3) -> Vec3 {
    (a + b) * 0.5
}

/// The part of `vector` at right angles to the unit `axis`.
pub(crate) fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(axis)
}

/// The item with the highest score; the earliest wins a tie.
pub(crate) fn best_by<T>(
    items: impl IntoIterator<Item = T>,
    score: impl Fn(&T) -> f32,
) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// Whichever of the six axis directions is nearest to `vector`.
pub(crate) fn nearest_axis(vector: Vec3) -> Vec3 {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    best_by(axes, |axis| axis.dot(vector)).unwrap_or(Vec3::Y)
}

/// The scale that undoes `scale`, with 0 along an axis that it flattens.
pub(crate) fn reciprocal(scale: Vec3) -> Vec3 {
    scale.to_array().map(|factor| if factor.is_normal() { 1.0 / factor } else { 0.0 }).into()
}

/// The mirror image of a point or direction across X = 0.
pub(crate) fn mirror_vector(v: Vec3) -> Vec3 {
    Vec3::new(-v.x, v.y, v.z)
}

/// The mirror image of a rotation across X = 0.
pub(crate) fn mirror_rotation(q: Quat) -> Quat {
    Quat::new(q.x, -q.y, -q.z, q.w)
}

/// 0 up to `from`, 1 from `to` on, and a smooth step between.
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
