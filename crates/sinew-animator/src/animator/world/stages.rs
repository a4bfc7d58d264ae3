//! From the blended pose to the final one.

use sinew_humanoid::ik::{Goals, Limb};
use sinew_pose::Pose;
use sinew_pose::ik::Goal;

use crate::{Animator, LayerId};

/// A point in [`Animator::evaluate_with`] at which the game's own code may change the pose.
#[derive(Debug)]
#[non_exhaustive]
pub enum Stage<'a> {
    /// The layers are blended, and no IK has run.
    Blended,
    /// Foot IK and footholds are done, as are any earlier layers' passes, and this layer's is next.
    /// Changes to its goals last for this one pose.
    Pass(LayerId, &'a mut Goals),
}

impl Animator {
    /// Like [`Animator::evaluate`], and calls `adjust` at each [`Stage`] with the pose so far.
    pub fn evaluate_with(
        &mut self,
        pose: &mut Pose,
        mut adjust: impl FnMut(Stage, &mut Pose),
    ) -> bool {
        // `adjust` may read any joint, or set a goal that does.
        let is_posed = self.blend(pose, true);
        if is_posed {
            adjust(Stage::Blended, pose);
            self.solve(pose, &mut adjust);
        }
        is_posed
    }

    /// Goals were checked when they were set. A solver can still refuse one that overflows on its
    /// way into model space, and then leaves the limb as animated.
    #[inline(never)]
    pub(in crate::animator) fn solve(
        &self,
        pose: &mut Pose,
        adjust: &mut dyn FnMut(Stage, &mut Pose),
    ) {
        let graph = self.controller.graph();
        let Ok(rig) = &graph.ik.rig else { return };
        if self.present().foot_ik_weight() > 0.0 && pose.rig() == graph.library.rig() {
            for limb in Limb::FEET {
                let blended = rig.limb(limb, |joint| pose.model_transform(joint));
                if let Some(foot) = self.present().planted(rig, limb, blended) {
                    _ = rig.reach(pose, limb, &Goal::at(foot.translation).rotated(foot.rotation));
                }
            }
        }
        if let Some(world) = &self.world {
            _ = world.footholds.apply(rig, pose);
        }
        for (index, layer) in graph.layers.iter().enumerate().filter(|(_, layer)| layer.ik_pass) {
            let mut goals =
                self.world.as_ref().map_or_else(Goals::default, |world| world.passes[index]);
            adjust(
                Stage::Pass(LayerId { index: index as u16, hash: layer.hash }, &mut goals),
                pose,
            );
            _ = rig.solve(pose, &goals, &self.placement());
        }
    }
}
