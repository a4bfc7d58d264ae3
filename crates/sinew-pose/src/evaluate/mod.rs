//! Runs a Plan: the one way from clips to a local pose.

mod remember;

use fearless_simd::Simd;

use crate::channels::{Blend, Channels, Weights};
use crate::history::LayerHistory;
use crate::kernels::blend;
use crate::kernels::sample::{Even, accumulate};
use crate::plan::Source;
use crate::{BlendMode, History, Layer, Library, Plan, Sample};

/// Weights that sum to within this of 1 have no shortfall worth a pass over the joints.
const WHOLE: f32 = 1.0 - 1e-6;

/// Working space, sized for one rig.
#[derive(Clone, Debug)]
pub(crate) struct Scratch {
    /// The layer being summed.
    pub layer: Blend,
    /// The run of shared layers so far.
    shared: Blend,
    factors: Weights,
}

impl Scratch {
    pub(crate) fn new(shape: &Channels) -> Self {
        let blend = Blend::empty(shape);
        Self { layer: blend.clone(), shared: blend, factors: Weights::zeros(shape) }
    }
}

pub(crate) struct Evaluator<'a, S> {
    simd: S,
    library: &'a Library,
    rest: &'a Channels,
    /// The linear rows that can leave the rest pose.
    rows: &'a [u32],
    scratch: &'a mut Scratch,
}

impl<'a, S: Simd> Evaluator<'a, S> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        library: &'a Library,
        history: &History,
        scratch: &'a mut Scratch,
    ) -> Self {
        let layout = library.rig().layout();
        // Stored poses may come from clips that the library no longer has.
        let rows = if history.is_empty() { library.live_rows() } else { &layout.all_rows };
        Self { simd, library, rest: &layout.rest, rows, scratch }
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, plan: &Plan, history: &mut History, pose: &mut Channels) {
        history.turn_to(plan.clock);
        let mut layers = plan.layers().enumerate().peekable();
        match layers.next_if(|(_, (layer, samples))| is_plain(layer, samples, history.layer(0))) {
            Some((_, (_, samples))) => self.sum_into_pose(samples, pose),
            None => pose.copy_from(self.rest),
        }
        let mut is_sharing = false;
        while let Some((index, (layer, samples))) = layers.next() {
            let past = history.layer_mut(index);
            if past.is_none()
                && layer.mode != BlendMode::Shared
                && (layer.weight == 0.0 || samples.is_empty())
            {
                continue;
            }
            self.sum_layer(samples, past.as_deref());
            if let Some(past) = past {
                self.remember(index, (layer, samples), plan.clock, past, pose);
            }
            if layer.mode == BlendMode::Shared {
                self.share(is_sharing);
                is_sharing =
                    layers.peek().is_some_and(|(_, (next, _))| next.mode == BlendMode::Shared);
                if !is_sharing {
                    self.apply_shared(pose);
                }
            } else {
                self.apply(layer, pose);
            }
        }
        if let Some(past) = history.layer_mut(0) {
            self.remember_final(past, plan.clock, pose);
        }
    }

    /// The commonest case needs no claims: over the rest pose, a clip that lacks a property
    /// contributes the rest value that it stores for it.
    #[inline(always)]
    fn sum_into_pose(&self, samples: &[Sample], pose: &mut Channels) {
        pose.linear.copy_from_slice(&self.rest.linear);
        let mut total = 0.0;
        for sample in samples {
            let Source::Clip(clip) = sample.source else { continue };
            let frames = self.library.clip(clip).frames();
            if total == 0.0 {
                accumulate(self.simd, frames, sample.time, Even::<true>(sample.weight), pose);
            } else {
                accumulate(self.simd, frames, sample.time, Even::<false>(sample.weight), pose);
            }
            total += sample.weight;
        }
        let shortfall = if total < WHOLE { 1.0 - total } else { 0.0 };
        blend::finish(self.simd, &mut pose.rotations, &self.rest.rotations, shortfall);
    }

    /// Leaves the weighted sum of `samples` in the scratch layer.
    #[inline(always)]
    pub(crate) fn sum_layer(&mut self, samples: &[Sample], past: Option<&LayerHistory>) {
        let (simd, rows, sum) = (self.simd, self.rows, &mut self.scratch.layer);
        blend::clear(sum, rows);
        for sample in samples {
            let weight = Even::<false>(sample.weight);
            if let Source::Clip(clip) = sample.source {
                let clip = (self.library.clip(clip).frames(), sample.time);
                match sample.mask.map(|mask| self.library.mask(mask)) {
                    Some(mask) => blend::add_clip(simd, sum, rows, clip, (weight, mask)),
                    None => blend::add_clip(simd, sum, rows, clip, weight),
                }
            } else if let Some(stored) = past.and_then(|past| past.stored(sample.source)) {
                blend::add_blend(simd, sum, rows, stored, weight);
            }
        }
    }

    #[inline(always)]
    fn apply(&self, layer: &Layer, pose: &mut Channels) {
        let (simd, rows, sum) = (self.simd, self.rows, &self.scratch.layer);
        let weight = Even::<false>(layer.weight);
        match (layer.mode, layer.mask.map(|mask| self.library.mask(mask))) {
            (BlendMode::Additive, Some(mask)) => {
                blend::apply_additive(simd, pose, rows, sum, (weight, mask))
            }
            (BlendMode::Additive, None) => blend::apply_additive(simd, pose, rows, sum, weight),
            (_, Some(mask)) => {
                blend::apply_override(simd, pose, self.rest, rows, sum, (weight, mask))
            }
            (_, None) => blend::apply_override(simd, pose, self.rest, rows, sum, weight),
        }
    }

    /// Lets the scratch layer take its share of each property, and those below it what is left.
    #[inline(always)]
    fn share(&mut self, has_layers_below: bool) {
        let Scratch { layer, shared, factors } = &mut *self.scratch;
        factors.update(&layer.claimed, |_, claimed| 1.0 / claimed.max(1.0));
        blend::scale(self.simd, layer, self.rows, &*factors);
        if has_layers_below {
            factors.update(&layer.claimed, |_, claimed| (1.0 - claimed).max(0.0));
            blend::add_blend(self.simd, layer, self.rows, shared, &*factors);
        }
        std::mem::swap(layer, shared);
    }

    #[inline(always)]
    fn apply_shared(&mut self, pose: &mut Channels) {
        let Scratch { shared, factors, .. } = &mut *self.scratch;
        factors.update(
            &shared.claimed,
            |_, claimed| if claimed > 1e-12 { 1.0 / claimed } else { 0.0 },
        );
        blend::scale(self.simd, shared, self.rows, &*factors);
        blend::apply_override(self.simd, pose, self.rest, self.rows, shared, Even::<false>(1.0));
    }
}

/// Whether a first layer is just clips, at most a whole pose of them, over the rest pose.
#[inline]
fn is_plain(layer: &Layer, samples: &[Sample], past: Option<&LayerHistory>) -> bool {
    let is_whole_clip =
        |sample: &Sample| matches!(sample.source, Source::Clip(_)) && sample.mask.is_none();
    let total: f32 = samples.iter().map(|sample| sample.weight).sum();
    *layer == Layer::default()
        && samples.iter().all(is_whole_clip)
        && total > 0.0
        && total <= 2.0 - WHOLE
        && past.is_none_or(|past| past.motion.is_none())
}
