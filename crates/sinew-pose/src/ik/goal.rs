use serde::{Deserialize, Serialize};

use crate::{Error, Pose, Quat, Transform, Vec3};

/// Where the end of a limb should be. The default asks for nothing.
///
/// Each weight runs from 0, as animated, to 1, and is clamped to that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// Of the last joint.
    pub position: Vec3,
    /// How much of the way the last joint goes, along a straight line.
    pub position_weight: f32,
    /// Of the last joint.
    pub rotation: Quat,
    /// At 0 the last joint keeps its rotation within its parent.
    pub rotation_weight: f32,
    /// A point for the knee or elbow to face.
    pub hint: Vec3,
    /// It counts as far as the position does.
    pub hint_weight: f32,
}

impl Goal {
    /// A position, at full weight.
    pub fn at(position: Vec3) -> Self {
        Self { position, position_weight: 1.0, ..Self::default() }
    }

    /// Adds a rotation, at full weight.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, rotation_weight: 1.0, ..self }
    }

    /// Adds a hint, at full weight.
    #[must_use]
    pub fn hinted(self, hint: Vec3) -> Self {
        Self { hint, hint_weight: 1.0, ..self }
    }

    /// Multiplies the weights of the position and the rotation, to fade the whole goal.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self {
            position_weight: self.position_weight * weight,
            rotation_weight: self.rotation_weight * weight,
            ..self
        }
    }

    /// The same goal in the model space of a character that stands at `placement`.
    #[must_use]
    pub fn relative_to(self, placement: &Transform) -> Self {
        Self {
            position: placement.inverse_transform_point(self.position),
            rotation: placement.inverse_transform_rotation(self.rotation),
            hint: placement.inverse_transform_point(self.hint),
            ..self
        }
    }

    /// Whether it can change a pose.
    pub fn is_active(&self) -> bool {
        self.position_weight > 0.0 || self.rotation_weight > 0.0
    }

    /// Refuses NaN, infinity and a rotation of no length.
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        let weights = Vec3::new(self.position_weight, self.rotation_weight, self.hint_weight);
        // Anything but a finite number times 0 is NaN.
        let probe = self.position * 0.0 + self.hint * 0.0 + weights * 0.0;
        if probe.x + probe.y + probe.z == 0.0 && self.rotation.dot(self.rotation).is_normal() {
            return Ok(());
        }
        let problem = if !self.position.is_finite() {
            "its position must be finite"
        } else if !self.hint.is_finite() {
            "its hint must be finite"
        } else if !weights.is_finite() {
            "its weights must be finite"
        } else {
            "its rotation must be a finite quaternion of unit length"
        };
        Err(Error::invalid("IK goal", problem))
    }

    #[inline]
    pub(super) fn turn(&self, pose: &mut Pose, joint: usize) {
        if self.rotation_weight > 0.0 {
            let (animated, wanted) =
                (pose.model_transform(joint).rotation, self.rotation.normalize());
            pose.set_model_rotation(joint, animated.nlerp(wanted, self.rotation_weight.min(1.0)));
        }
    }
}

/// `point`, brought near enough for its length to be squared. It is out of any reach either way.
#[inline]
pub(super) fn within_range(point: Vec3) -> Vec3 {
    const FAR: f32 = 1e9;
    if point.dot(point) <= FAR * FAR {
        return point;
    }
    point * (FAR / point.x.abs().max(point.y.abs()).max(point.z.abs()))
}
