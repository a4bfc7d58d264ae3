//! Normals and tangents.

use sinew_pose::Vec3;

/// `vector` at unit length, or `fallback` if it has no direction. A sound one keeps its bits.
pub(crate) fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    if (vector.dot(vector) - 1.0).abs() < 1e-5 {
        return vector;
    }
    Some(vector.normalize_or_zero()).filter(|unit| *unit != Vec3::ZERO).unwrap_or(fallback)
}
