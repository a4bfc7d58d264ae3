//! Sharing each property out among the clips: for root motion and curves here, and for the pose
//! by way of a Plan.

use sinew_pose::{BlendMode, Layer, Plan, Sample};

use super::repertoire::Entry;
use super::{ClipState, Player, Wrap};
use crate::Step;
use crate::animation::WeightedMotion;
use crate::graph::Forms;
use crate::sprites::Playing;

/// Weights that sum to within this of 1 fill their layer exactly, as those of a cross-fade do.
const ROUNDING: f32 = 1e-5;

#[inline]
fn layers(states: &[ClipState]) -> impl DoubleEndedIterator<Item = &[ClipState]> {
    states.chunk_by(|a, b| a.layer == b.layer)
}

#[inline]
fn blended(states: &[ClipState]) -> impl Iterator<Item = &ClipState> + Clone {
    states.iter().filter(|state| state.blend_weight() > 0.0)
}

/// Gives `take` each clip's share of a property, which it animates as far as `claim` says. From the
/// top down, each layer takes its weight's worth of what is left. Returns the sum of the shares,
/// which they are then to be divided by.
#[inline(always)]
fn share_out(
    states: &[ClipState],
    claim: impl Fn(&ClipState) -> f32,
    mut take: impl FnMut(&ClipState, f32),
) -> f32 {
    let (mut left, mut total) = (1.0, 0.0);
    for layer in layers(states).rev() {
        let asked = || blended(layer).map(|state| (state, state.weight * claim(state)));
        let sum: f32 = asked().map(|(_, weight)| weight).sum();
        if sum == 0.0 {
            continue;
        }
        let scale = left / sum.max(1.0);
        for (state, weight) in asked().filter(|(_, weight)| weight * scale > 0.0) {
            take(state, weight * scale);
        }
        total += sum * scale;
        left *= (1.0 - sum).max(0.0);
    }
    total
}

impl Player {
    /// Adds the travel of the stretch that was just played.
    #[inline]
    pub(super) fn add_root_motion(&self, step: &mut Step) {
        let animation = |state: &ClipState| &self.controller.graph().clips[state.clip()].animation;
        if self.shown().iter().all(|state| animation(state).0.root.is_none()) {
            return;
        }
        let claim = |state: &ClipState| match animation(state).0.root {
            Some(_) => self.mask_of(state).map_or(1.0, |mask| mask.root_weight),
            None => 0.0,
        };
        let mut sum = WeightedMotion::default();
        let total = share_out(self.shown(), claim, |state, share| {
            if let Some(root) = &animation(state).0.root {
                let (span, looping) = (state.span(animation(state)), state.wrap == Wrap::Loop);
                sum = sum.plus(WeightedMotion::of(root, span, looping), share);
            }
        });
        if total > 1e-12 {
            step.root_motion = step.root_motion.then(sum.stretched(1.0 / total).sum);
            step.lifted = sum.lifted / total;
        }
    }

    #[inline]
    pub(super) fn blend_curves(&self, step: &mut Step) {
        let graph = self.controller.graph();
        for (slot, &default) in graph.curves.defaults.iter().enumerate() {
            let place = |state: &ClipState| self.entry(state).curve(slot);
            let read = |state: &ClipState| {
                let animation = &graph.clips[state.clip()].animation;
                let curve = &animation.0.curves[place(state)?];
                let value = curve.sample(state.phase(animation) * animation.duration());
                Some(if state.is_additive { value - curve.reference } else { value })
            };
            let mut sum = 0.0;
            let total = share_out(
                self.shown(),
                |state| place(state).is_some().into(),
                |state, share| sum += share * read(state).unwrap_or_default(),
            );
            let added = self.additives().filter_map(|state| Some(state.weight * read(state)?));
            step.curve_values
                .push(added.fold(if total > 0.0 { sum / total } else { default }, |a, b| a + b));
        }
    }

    #[inline]
    pub(super) fn pick_sprites(&self, step: &mut Step) {
        let graph = self.controller.graph();
        let Some(table) = &graph.sprites else { return };
        let playing = |state: &ClipState| {
            let animation = &graph.clips[state.clip()].animation;
            Playing {
                clip: state.clip(),
                layer: state.layer.into(),
                weight: state.pose_weight(),
                seconds: state.phase(animation) * animation.duration(),
                loop_end: (state.wrap == Wrap::Loop).then_some(animation.duration()),
            }
        };
        step.sprites.pick(table, self.shown().iter().map(playing));
    }

    #[inline]
    fn additives(&self) -> impl Iterator<Item = &ClipState> {
        self.shown().iter().filter(|state| state.is_additive && state.pose_weight() > 0.0)
    }

    /// Sharing out property by property takes several passes over the pose, so ordinary layers
    /// stand in for it wherever they come to the same.
    #[inline]
    pub(crate) fn describe(&self, plan: &mut Plan) {
        plan.reserve(self.states.capacity() + 1, self.states.capacity());
        if !self.describe_blend(plan) {
            self.describe_layers(plan);
        }
    }

    /// Describes the commonest case, one layer of clips for the same joints, unless it is not that.
    #[inline]
    fn describe_blend(&self, plan: &mut Plan) -> bool {
        let showing = || self.shown().iter().filter(|state| state.pose_weight() > 0.0);
        let Some(first) = showing().next() else { return false };
        let (like, mut total, mut is_mixed) = (self.entry(first), 0.0, false);
        for state in showing() {
            let entry = self.entry(state);
            let is_alike = state.layer == first.layer && entry.joint_family == like.joint_family;
            if !is_alike || state.is_additive || state.mask.is_some() {
                return false;
            }
            (total, is_mixed) = (total + state.weight, is_mixed || entry.family != like.family);
        }
        plan.layer(Layer::default().sharing_morphs(is_mixed));
        showing().for_each(|state| _ = plan.sample(self.sample(state, state.weight / total)));
        true
    }

    fn describe_layers(&self, plan: &mut Plan) {
        let (base, upper) = self.shown().split_at(self.base_len());
        let total = share_out(base, |_| 1.0, |_, _| ());
        let is_upper_ordinary = blended(upper).next().is_none()
            || total >= 1.0 - ROUNDING && layers(upper).all(|layer| self.can_override(layer, base));
        let (mode, stacked) = match self.as_one_layer(base).filter(|_| is_upper_ordinary) {
            Some(is_mixed) => {
                let has_morphs = |state| self.entry(state).has_morphs;
                plan.layer(
                    Layer::default().sharing_morphs(is_mixed || blended(upper).any(has_morphs)),
                );
                share_out(
                    base,
                    |_| 1.0,
                    |state, share| _ = plan.sample(self.sample(state, share / total)),
                );
                (BlendMode::Override, upper)
            }
            None => (BlendMode::Shared, self.shown()),
        };
        for layer in layers(stacked).filter(|layer| blended(layer).next().is_some()) {
            // One whole clip in a weighted layer is the same, and is quicker.
            if let [state] = layer
                && mode == BlendMode::Override
            {
                plan.layer(Layer::new(mode, state.weight).masked(self.mask_id_of(state)));
                plan.sample(self.sample(state, 1.0));
                continue;
            }
            plan.layer(Layer::new(mode, 1.0));
            for state in blended(layer) {
                plan.sample(self.sample(state, state.weight).masked(self.mask_id_of(state)));
            }
        }
        for state in self.additives() {
            plan.layer(
                Layer::new(BlendMode::Additive, state.weight).masked(self.mask_id_of(state)),
            );
            plan.sample(self.sample(state, 1.0));
        }
    }

    /// How many states are in the bottom layers whose clips all animate the same joints.
    #[inline]
    fn base_len(&self) -> usize {
        let family = |state| self.entry(state).joint_family;
        let Some(first) = blended(self.shown()).next().map(family) else { return 0 };
        let odd =
            blended(self.shown()).find(|state| state.mask.is_some() || family(state) != first);
        odd.map_or(self.shown, |odd| self.shown().partition_point(|state| state.layer < odd.layer))
    }

    /// If one layer can play all of `base`, whether its clips differ in their morphs. That
    /// takes all the morphs to be on its top layer, whose shares go by weight alone.
    #[inline]
    fn as_one_layer(&self, base: &[ClipState]) -> Option<bool> {
        let Some(top) = blended(base).last() else { return Some(false) };
        let is_mixed =
            blended(base).any(|state| self.entry(state).family != self.entry(top).family);
        let is_buried = |state: &ClipState| state.layer < top.layer && self.entry(state).has_morphs;
        (!is_mixed || !blended(base).any(is_buried)).then_some(is_mixed)
    }

    /// Whether the layer's shares need no scaling: it asks for no more than all, and whatever it
    /// leaves of a property, the `base` takes. Morphs are shared out afterwards, which needs only
    /// that the base's own shares were not scaled.
    #[inline]
    fn can_override(&self, layer: &[ClipState], base: &[ClipState]) -> bool {
        let fits = |layer| blended(layer).map(|state| state.weight).sum::<f32>() <= 1.0 + ROUNDING;
        let covers = if layers(base).all(fits) { Entry::covers_joints } else { Entry::covers };
        let is_covered =
            |state| blended(base).all(|below| covers(self.entry(below), self.entry(state)));
        let leaves_nothing = |state: &ClipState| {
            state.weight == 1.0 && self.mask_of(state).is_none_or(|mask| mask.is_sharp)
        };
        fits(layer) && blended(layer).all(|state| is_covered(state) || leaves_nothing(state))
    }

    #[inline]
    fn entry(&self, state: &ClipState) -> &Entry {
        self.controller.graph().repertoire.of(state)
    }

    #[inline(always)]
    fn sample(&self, state: &ClipState, weight: f32) -> Sample {
        let clip = &self.controller.graph().clips[state.clip()];
        let Forms { pose, difference } = clip.forms[0];
        let id = difference.filter(|_| state.is_additive).unwrap_or(pose);
        Sample::new(id, state.phase(&clip.animation) * clip.animation.duration(), weight)
    }
}
