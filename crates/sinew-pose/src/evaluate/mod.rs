//! Runs a Plan: the one way from clips to a local pose.

mod one_joint;
mod remember;

use fearless_simd::Level;

use crate::channels::{Blend, Channels, Weights};
use crate::history::LayerHistory;
use crate::kernels::blend::{Blender, ROUNDING};
use crate::kernels::sample::Share;
use crate::plan::Source;
use crate::walk::Groups;
use crate::{BlendMode, History, Layer, Library, MaskId, Plan, Sample};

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

pub(crate) struct Evaluator<'a> {
    blender: Blender<'a>,
    library: &'a Library,
    scratch: &'a mut Scratch,
    /// The pose's rotations that an overlay has left off unit length. An additive overlay can
    /// follow without waiting, so that the two are normalised once.
    unsettled: Groups,
}

impl<'a> Evaluator<'a> {
    #[inline]
    pub(crate) fn new(
        level: Level,
        library: &'a Library,
        history: &History,
        wanted: Groups,
        scratch: &'a mut Scratch,
    ) -> Self {
        let layout = library.rig().layout();
        // Stored poses must be whole, and may come from clips that the library no longer has.
        let (rows, groups) = match history.is_empty() {
            true => (library.live_rows(), wanted),
            false => (&layout.all_rows[..], Groups::ALL),
        };
        let blender = Blender { level, rest: &layout.rest, rows, groups };
        Self { blender, library, scratch, unsettled: Groups::NONE }
    }

    /// The joints' linear rows from this one on stay at rest.
    #[inline]
    pub(crate) fn first_resting_row(&self) -> usize {
        let joint_rows = self.blender.rest.joint_rows();
        let last = self.blender.rows.iter().rfind(|&&row| (row as usize) < joint_rows);
        last.map_or(0, |&row| row as usize + 1)
    }

    /// The linear rows of `pose` must be at rest.
    #[inline]
    pub(crate) fn run(&mut self, plan: &Plan, history: &mut History, pose: &mut Channels) {
        history.turn_to(plan.clock);
        let sharing = plan.layers_sharing_morphs();
        let first = plan.layers().next();
        let plain = first.filter(|(layer, samples)| is_plain(layer, samples, history.layer(0)));
        match plain {
            Some((_, samples)) => self.set_to_clips(samples, pose),
            None => pose.rotations.copy_from_slice(&self.blender.rest.rotations),
        }
        for (index, (layer, samples)) in plan.layers().enumerate() {
            if index > 0 || plain.is_none() {
                self.run_layer((plan, index), (layer, samples), history.layer_mut(index), pose);
            }
            if index + 1 == sharing {
                self.blender.share_morphs(pose, self.library, plan.layers().take(sharing));
            }
        }
        self.settle(pose);
        if let Some(past) = history.layer_mut(0) {
            self.remember_final(past, plan.clock, pose);
        }
    }

    #[inline]
    fn set_to_clips(&self, samples: &[Sample], pose: &mut Channels) {
        let clips = samples.iter().map_while(|sample| match sample.source {
            Source::Clip(id) => Some((self.library.clip(id).frames(), sample.time, sample.weight)),
            _ => None,
        });
        self.blender.set_to_clips(pose, clips);
    }

    #[inline(always)]
    fn run_layer(
        &mut self,
        (plan, index): (&Plan, usize),
        (layer, samples): (&Layer, &[Sample]),
        past: Option<&mut LayerHistory>,
        pose: &mut Channels,
    ) {
        let stands_alone = past.is_none() && layer.mode != BlendMode::Shared;
        match *samples {
            _ if stands_alone && (layer.weight == 0.0 || samples.is_empty()) => {}
            [Sample { source: Source::Clip(clip), time, weight: 1.0, mask: None, .. }]
                if stands_alone =>
            {
                let clip = (self.library.clip(clip).frames(), time);
                let share = self.share(layer.weight, layer.mask);
                if layer.mode == BlendMode::Additive {
                    let turned = self.blender.overlay::<true>(pose, clip, share);
                    self.unsettled = self.unsettled.union(turned);
                    self.settle(pose);
                } else {
                    self.settle(pose);
                    self.unsettled = self.blender.overlay::<false>(pose, clip, share);
                }
            }
            _ => self.run_summed((plan, index), (layer, samples), past, pose),
        }
    }

    #[inline(always)]
    fn settle(&mut self, pose: &mut Channels) {
        if self.unsettled != Groups::NONE {
            self.blender.normalize(pose, std::mem::replace(&mut self.unsettled, Groups::NONE));
        }
    }

    /// The way that works for any layer.
    #[inline(never)]
    fn run_summed(
        &mut self,
        (plan, index): (&Plan, usize),
        (layer, samples): (&Layer, &[Sample]),
        past: Option<&mut LayerHistory>,
        pose: &mut Channels,
    ) {
        self.settle(pose);
        self.sum_layer(samples, past.as_deref());
        if let Some(past) = past {
            self.remember(index, (layer, samples), plan.clock, past, pose);
        }
        let (sum, share) = (&self.scratch.layer, self.share(layer.weight, layer.mask));
        let is_shared = |index| plan.get(index).is_some_and(|(l, _)| l.mode == BlendMode::Shared);
        match layer.mode {
            BlendMode::Override => self.blender.apply_override(pose, sum, share),
            BlendMode::Additive => self.blender.apply_additive(pose, sum, share),
            BlendMode::Shared => {
                self.take_share(index.checked_sub(1).is_some_and(is_shared));
                if !is_shared(index + 1) {
                    self.apply_shared(pose);
                }
            }
        }
    }

    /// Leaves the weighted sum of `samples` in the scratch layer.
    pub(crate) fn sum_layer(&mut self, samples: &[Sample], past: Option<&LayerHistory>) {
        let starts_with_clip = matches!(samples, [Sample { source: Source::Clip(_), .. }, ..]);
        if !starts_with_clip {
            self.blender.clear(&mut self.scratch.layer);
        }
        for (index, sample) in samples.iter().enumerate() {
            let (share, sum) = (self.share(sample.weight, sample.mask), &mut self.scratch.layer);
            if let Source::Clip(clip) = sample.source {
                let add = if index == 0 { Blender::start_with_clip } else { Blender::add_clip };
                add(&self.blender, sum, self.library.clip(clip).frames(), sample.time, share);
            } else if let Some(stored) = past.and_then(|past| past.stored(sample.source)) {
                self.blender.add_blend(sum, stored, share);
            }
        }
    }

    #[inline]
    fn share(&self, weight: f32, mask: Option<MaskId>) -> Share<'a> {
        Share::masked(weight, mask.map(|mask| self.library.mask(mask)))
    }

    /// Lets the scratch layer take its share of each property, and those below it what is left.
    fn take_share(&mut self, has_layers_below: bool) {
        let Scratch { layer, shared, factors } = &mut *self.scratch;
        factors.update(&layer.claimed, |_, claimed| 1.0 / claimed.max(1.0));
        self.blender.scale(layer, Share::masked(1.0, &*factors));
        if has_layers_below {
            factors.update(&layer.claimed, |_, claimed| (1.0 - claimed).max(0.0));
            self.blender.add_blend(layer, shared, Share::masked(1.0, &*factors));
        }
        std::mem::swap(layer, shared);
    }

    fn apply_shared(&mut self, pose: &mut Channels) {
        let Scratch { shared, factors, .. } = &mut *self.scratch;
        factors.update(&shared.claimed, |_, sum| if sum > 1e-12 { 1.0 / sum } else { 0.0 });
        self.blender.scale(shared, Share::masked(1.0, &*factors));
        self.blender.apply_override(pose, shared, Share::even(1.0));
    }
}

/// Whether a first layer is just clips, at most a whole pose of them, over the rest pose.
#[inline]
pub(crate) fn is_plain(layer: &Layer, samples: &[Sample], past: Option<&LayerHistory>) -> bool {
    let is_whole_clip =
        |sample: &Sample| matches!(sample.source, Source::Clip(_)) && sample.mask.is_none();
    let total: f32 = samples.iter().map(|sample| sample.weight).sum();
    matches!(layer, Layer { mode: BlendMode::Override, mask: None, inertia: None, .. })
        && (layer.weight, layer.held) == (1.0, 0.0)
        && samples.iter().all(is_whole_clip)
        && total > 0.0
        && total <= 1.0 + ROUNDING
        && past.is_none_or(|past| past.motion.is_none())
}
