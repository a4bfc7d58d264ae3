//! Runs a Plan: the one way from clips to a local pose.

mod one_joint;
mod remember;

use fearless_simd::Level;

use crate::channels::{Blend, Channels, LANES, Weights};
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
}

impl<'a> Evaluator<'a> {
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
        Self { blender: Blender { level, rest: &layout.rest, rows, groups }, library, scratch }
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
        match plan.get(0) {
            Some((layer, samples)) if is_plain(layer, samples, history.layer(0)) => {
                self.set_to_clips(samples, pose);
            }
            _ => {
                pose.rotations.copy_from_slice(&self.blender.rest.rotations);
                self.run_layer(plan, 0, history.layer_mut(0), pose);
            }
        }
        let sharing = plan.layers_sharing_morphs();
        if sharing > 0 {
            (1..sharing)
                .for_each(|index| self.run_layer(plan, index, history.layer_mut(index), pose));
            self.share_morphs(plan, sharing, pose);
        }
        for index in sharing.max(1)..plan.layer_count() {
            self.run_layer(plan, index, history.layer_mut(index), pose);
        }
        if let Some(past) = history.layer_mut(0) {
            self.remember_final(past, plan.clock, pose);
        }
    }

    fn set_to_clips(&self, samples: &[Sample], pose: &mut Channels) {
        let clips = samples.iter().filter_map(|sample| match sample.source {
            Source::Clip(id) => Some((self.library.clip(id).frames(), sample.time, sample.weight)),
            _ => None,
        });
        self.blender.set_to_clips(pose, clips);
    }

    /// Scales each morph's offset from rest up to what it would be if the claims of the first
    /// `layers` summed to 1.
    fn share_morphs(&self, plan: &Plan, layers: usize, pose: &mut Channels) {
        let rest = self.blender.rest;
        for row in rest.joint_rows()..rest.linear.len() {
            let claimed = (0..layers).filter_map(|index| plan.get(index)).fold(
                [0.0; LANES],
                |below, (layer, samples)| {
                    let (own, passed) = (self.claims(samples, row), self.passes(layer.mask, row));
                    let change = |i: usize| own[i] - below[i] * own[i].min(1.0);
                    std::array::from_fn(|i| below[i] + change(i) * (layer.weight * passed[i]))
                },
            );
            let (values, rest) = (pose.linear[row].0, rest.linear[row].0);
            pose.linear[row].0 = std::array::from_fn(|lane| {
                rest[lane] + (values[lane] - rest[lane]) / claimed[lane].max(f32::MIN_POSITIVE)
            });
        }
    }

    /// The weight of the clips among `samples` that claim each lane of a linear row.
    fn claims(&self, samples: &[Sample], row: usize) -> [f32; LANES] {
        samples.iter().fold([0.0; LANES], |sum, sample| {
            let Source::Clip(clip) = sample.source else { return sum };
            let claims = self.library.clip(clip).frames().claims.linear[row].0;
            let passed = self.passes(sample.mask, row);
            std::array::from_fn(|i| sum[i] + claims[i] * (sample.weight * passed[i]))
        })
    }

    fn passes(&self, mask: Option<MaskId>, row: usize) -> [f32; LANES] {
        mask.map_or([1.0; LANES], |mask| self.library.mask(mask).linear[row].0)
    }

    #[inline]
    fn run_layer(
        &mut self,
        plan: &Plan,
        index: usize,
        past: Option<&mut LayerHistory>,
        pose: &mut Channels,
    ) {
        let Some((layer, samples)) = plan.get(index) else { return };
        let is_idle = layer.weight == 0.0 || samples.is_empty();
        if is_idle && past.is_none() && layer.mode != BlendMode::Shared {
            return;
        }
        if past.is_none() && self.overlay(layer, samples, pose) {
            return;
        }
        self.run_summed(plan, index, past, pose);
    }

    /// The way that works for any layer.
    #[inline(never)]
    fn run_summed(
        &mut self,
        plan: &Plan,
        index: usize,
        past: Option<&mut LayerHistory>,
        pose: &mut Channels,
    ) {
        let Some((layer, samples)) = plan.get(index) else { return };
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

    /// Lays the layer straight over `pose` if it is one whole clip, and says whether it did.
    fn overlay(&self, layer: &Layer, samples: &[Sample], pose: &mut Channels) -> bool {
        let &[Sample { source: Source::Clip(clip), time, weight: 1.0, mask: None, .. }] = samples
        else {
            return false;
        };
        let clip = (self.library.clip(clip).frames(), time);
        let share = self.share(layer.weight, layer.mask);
        match layer.mode {
            BlendMode::Override => self.blender.override_with_clip(pose, clip, share),
            BlendMode::Additive => self.blender.add_differences(pose, clip, share),
            BlendMode::Shared => return false,
        }
        true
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
    layer.sharing_morphs(false) == Layer::default()
        && samples.iter().all(is_whole_clip)
        && total > 0.0
        && total <= 1.0 + ROUNDING
        && past.is_none_or(|past| past.motion.is_none())
}
