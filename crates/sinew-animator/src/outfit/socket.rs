use sinew_pose::{Affine, Rig, Transform, Vec3};

use super::Error;

/// A place on a joint, where a [prop](super::Fitting::prop) or one of the game's own objects goes.
///
/// It has the joint's axes but the model's units, so a sword stays its size on a skeleton that was
/// exported at a scale of 100. Scale that a clip animates does reach it.
#[derive(Clone, Debug)]
pub struct Socket {
    pub(super) rig: Rig,
    joint: usize,
    /// From the socket's space into the joint's.
    pub(super) local: Affine,
}

impl Socket {
    /// At a joint, which is found as by [`Rig::joint`].
    pub fn new(rig: &Rig, joint: &str) -> Result<Self, Error> {
        let joint = rig.joint(joint)?;
        Ok(Self { rig: rig.clone(), joint, local: undo_scale(&rig.rest_matrices()[joint]) })
    }

    /// Moves, turns and scales it within its own space.
    pub fn offset(self, offset: Transform) -> Result<Self, Error> {
        if !offset.is_finite() || !offset.rotation.dot(offset.rotation).is_normal() {
            return Err(Error::BadOffset);
        }
        let offset = Transform { rotation: offset.rotation.normalize(), ..offset };
        let local = Some(self.local * Affine::from(offset)).filter(Affine::is_finite);
        Ok(Self { local: local.ok_or(Error::BadOffset)?, ..self })
    }

    /// An index into the rig's joints.
    pub fn joint(&self) -> usize {
        self.joint
    }

    /// From its space into model space, given all of the character's model matrices.
    ///
    /// # Panics
    /// If the slice is too short.
    pub fn matrix(&self, model_matrices: &[Affine]) -> Affine {
        model_matrices[self.joint] * self.local
    }
}

/// The scale that, applied first, gives `matrix` axes of unit length. A flat axis is left so.
pub(super) fn undo_scale(matrix: &Affine) -> Affine {
    let factor = |axis: Vec3| if axis.length().is_normal() { axis.length().recip() } else { 1.0 };
    Transform { scale: matrix.axes().map(factor).into(), ..Transform::IDENTITY }.into()
}
