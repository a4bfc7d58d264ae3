use sinew_pose::{Pose, Rig};

use crate::{Animator, Error, Player, Step};

/// What a [`Crowd`](super::Crowd) is made of: an [`Animator`], a [`Player`], or a type of your own
/// that holds one and, say, adjusts its pose.
pub trait Performer: Send {
    /// The rig that it poses.
    fn rig(&self) -> &Rig;

    /// Lets `dt` seconds pass, and fills `step`.
    fn advance(&mut self, dt: f32, step: &mut Step) -> Result<(), Error>;

    /// Whether it keeps its last pose for now.
    fn is_culled(&self) -> bool;

    /// Computes its pose. A crowd calls this only while it is not culled.
    fn evaluate(&mut self, pose: &mut Pose);
}

impl Performer for Animator {
    #[inline]
    fn rig(&self) -> &Rig {
        self.controller().rig()
    }

    #[inline]
    fn advance(&mut self, dt: f32, step: &mut Step) -> Result<(), Error> {
        Self::advance(self, dt, step)
    }

    #[inline]
    fn is_culled(&self) -> bool {
        Self::is_culled(self)
    }

    #[inline]
    fn evaluate(&mut self, pose: &mut Pose) {
        Self::evaluate(self, pose);
    }
}

impl Performer for Player {
    #[inline]
    fn rig(&self) -> &Rig {
        Self::rig(self)
    }

    #[inline]
    fn advance(&mut self, dt: f32, step: &mut Step) -> Result<(), Error> {
        Self::advance(self, dt, step)
    }

    #[inline]
    fn is_culled(&self) -> bool {
        Self::is_culled(self)
    }

    #[inline]
    fn evaluate(&mut self, pose: &mut Pose) {
        Self::evaluate(self, pose);
    }
}
