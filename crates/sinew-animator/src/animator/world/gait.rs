//! An animator's legs, now and as they are going to be, for foot placement.

use sinew_humanoid::ik::{Gait, IkRig, Legs, Limb};
use sinew_pose::Transform;

use super::foot_ik::Blend;
use crate::animator::plan;
use crate::{Animator, RootMotion, Step};

pub(super) struct Walk<'a> {
    animator: &'a mut Animator,
    rig: &'a IkRig,
    step: &'a mut Step,
    /// How many seconds ahead the forecast in `step` is, and the root motion until then.
    foreseen: Option<(f32, RootMotion)>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(animator: &'a mut Animator, rig: &'a IkRig, step: &'a mut Step) -> Self {
        let mut walk = Self { animator, rig, step, foreseen: None };
        // Room is made on the first call, and not when a foot first leaves the ground.
        if !walk.step.scratch.forecast.has_room_for(walk.animator) {
            walk.foresee(0.0);
        }
        walk
    }

    fn foresee(&mut self, seconds: f32) -> RootMotion {
        let known = self.foreseen.filter(|known| known.0 == seconds).map(|known| known.1);
        let motion = known.unwrap_or_else(|| {
            let seconds = f64::from(seconds) * f64::from(self.animator.speed());
            self.animator.run_ahead(self.step, |_| seconds)
        });
        self.foreseen.insert((seconds, motion)).1
    }
}

impl Gait for Walk<'_> {
    fn legs(&mut self) -> Legs {
        self.foreseen = None;
        let (blend, plan) = (self.animator.present(), self.step.scratch.forecast.plan.clear());
        plan::describe(blend.graph, blend.layers, blend.voices, plan);
        let mut legs = self.rig.legs(|joint| plan.model_transform(&blend.graph.library, joint));
        for (limb, foot) in Limb::FEET.into_iter().zip(&mut legs.feet) {
            *foot = blend.planted(self.rig, limb, *foot).unwrap_or(*foot);
        }
        legs
    }

    fn travel(&mut self, seconds: f32) -> Transform {
        let motion = self.foresee(seconds);
        Transform::new(motion.translation, motion.rotation())
    }

    fn foot(&mut self, limb: Limb, seconds: f32) -> Transform {
        self.foresee(seconds);
        let (now, ahead) = (self.animator.present(), &self.step.scratch.forecast);
        let clock = now.clock + f64::from(seconds * self.animator.speed());
        let blend = Blend { layers: &ahead.layers, voices: &ahead.voices, clock, ..now };
        let foot =
            self.rig.limb(limb, |joint| ahead.plan.model_transform(&now.graph.library, joint));
        blend.planted(self.rig, limb, foot).unwrap_or(foot)
    }
}
