//! A state's foot IK: each foot goes to the average of where the clips have it.
//!
//! Blending joint rotations does not blend the places that they lead to, so between a stand and a
//! stride a foot sinks. Additive layers play no part, which lets them move the hips over still feet.

use sinew_humanoid::ik::{IkRig, Limb};
use sinew_pose::{BlendMode, Quat, Transform, Vec3};

use crate::Animator;
use crate::animator::layer::{LayerState, View};
use crate::graph::{Graph, Voice};

/// A state with this much weight has its foot IK in full.
const FULL: f32 = 0.1;

/// What an animator's layers show at some moment.
#[derive(Clone, Copy)]
pub(super) struct Blend<'a> {
    pub graph: &'a Graph,
    pub layers: &'a [LayerState],
    pub voices: &'a [Voice],
    pub clock: f64,
}

impl Animator {
    #[inline]
    pub(super) fn present(&self) -> Blend<'_> {
        let Self { controller, layers, voices, clock, .. } = self;
        Blend { graph: controller.graph(), layers, voices, clock: *clock }
    }
}

impl Blend<'_> {
    #[inline]
    pub(super) fn foot_ik_weight(&self) -> f32 {
        if !self.graph.ik.plants_feet {
            return 0.0;
        }
        let share = |view: View| {
            let sides = view.shares().into_iter().enumerate();
            let planting = sides.filter(|&(side, share)| share > 0.0 && view.state(side).foot_ik);
            planting.map(|(_, share)| share).sum::<f32>() * view.own.weight
        };
        (self.views().map(share).fold(0.0, f32::max) / FULL).min(1.0)
    }

    /// Where foot IK takes a foot that blending left at `blended`, if anywhere.
    pub(super) fn planted(&self, rig: &IkRig, limb: Limb, blended: Transform) -> Option<Transform> {
        let weight = self.foot_ik_weight();
        if weight == 0.0 {
            return None;
        }
        let overriding = self.views().filter(|view| view.layer.mode == BlendMode::Override);
        let goal = overriding.fold(blended, |below, view| {
            let mask = view.graph.library.mask_weight(view.layer.mask, rig.joint(limb));
            let weight = view.own.weight.min(1.0) * mask * self.arrived(view);
            let own = (weight > 0.0).then(|| average(view, rig, limb)).flatten();
            own.map_or(below, |(foot, claimed)| towards(below, foot, weight * claimed.min(1.0)))
        });
        Some(towards(blended, goal, weight))
    }

    /// How far an inertial switch has got: until it ends, the pose is not yet the clips'.
    fn arrived(&self, view: View) -> f32 {
        let elapsed = (self.clock - view.machine.inertia_started) as f32;
        let seconds = view.machine.inertia_seconds;
        if seconds > 0.0 { (elapsed / seconds).clamp(0.0, 1.0) } else { 1.0 }
    }

    fn views(&self) -> impl Iterator<Item = View<'_>> {
        let view = |index| View::new(self.graph, self.layers, self.voices, index);
        (0..self.layers.len()).map(view)
    }
}

/// The average foot of a layer's clips that animate it, and their weight.
fn average(view: View, rig: &IkRig, limb: Limb) -> Option<(Transform, f32)> {
    let (mut position, mut rotation, mut total) = (Vec3::ZERO, Quat::from([0.0; 4]), 0.0);
    for (voice, _) in view.mix() {
        let Some(leaf) = view.graph.leaves.get(voice.leaf as usize) else { continue };
        let animation = &*leaf.animation;
        if animation.pose.claims_joint(rig.joint(limb)) {
            let time = voice.phase * animation.duration;
            let foot = rig.limb(limb, |joint| animation.pose.model_transform(joint, time));
            position += foot.translation * voice.weight;
            rotation = rotation + foot.rotation.aligned_with(rotation) * voice.weight;
            total += voice.weight;
        }
    }
    (total > 0.0).then(|| (Transform::new(position / total, rotation.normalize()), total))
}

fn towards(from: Transform, to: Transform, t: f32) -> Transform {
    Transform::new(from.translation.lerp(to.translation, t), from.rotation.nlerp(to.rotation, t))
}
