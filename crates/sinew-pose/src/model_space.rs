//! Reading and setting single joints in model space, without computing the whole pose.

use crate::{Affine, Pose, Quat, Rig, Transform, Vec3};

impl Pose {
    /// A joint's transform in model space. This walks only the joints above it.
    pub fn model_transform(&self, joint: usize) -> Transform {
        self.rig().model_transform(joint, |joint| self.local(joint))
    }

    /// Turns a joint so that its [`model_transform`](Self::model_transform) has this rotation.
    pub fn set_model_rotation(&mut self, joint: usize, rotation: Quat) {
        let parent = self.rig().joints()[joint].parent;
        let parent = parent.map_or(Transform::IDENTITY, |parent| self.model_transform(parent));
        self.set_rotation(joint, parent.inverse_transform_rotation(rotation));
    }

    /// Moves a joint to this position in model space, unless a joint above is scaled to nothing.
    pub fn set_model_position(&mut self, joint: usize, position: Vec3) {
        let above = self.rig().lineage(joint).skip(1).map(|joint| Affine::from(self.local(joint)));
        if let Some(inverse) = above.fold(Affine::IDENTITY, |below, own| own * below).inverse() {
            self.set_translation(joint, inverse.transform_point(position));
        }
    }
}

impl Rig {
    /// From the bottom up, so that the position is exact even where scale is uneven.
    #[inline]
    pub(crate) fn model_transform(
        &self,
        joint: usize,
        local: impl Fn(usize) -> Transform,
    ) -> Transform {
        self.lineage(joint).skip(1).fold(local(joint), |below, above| local(above) * below)
    }
}
