//! The parts of evaluation that read and write a character's history.

use super::{Evaluator, Scratch};
use crate::channels::{Blend, Channels};
use crate::history::{LayerHistory, Motion};
use crate::kernels::sample::Share;
use crate::plan::{Inertia, Source};
use crate::{BlendMode, Layer, Sample};

/// A pose older than this many seconds is not on screen any more, so there is no switch to hide.
const STALE: f64 = 0.5;

impl Evaluator<'_> {
    /// Completes the scratch layer from the layer's past, and records it. `below` is the pose so far.
    pub(super) fn remember(
        &mut self,
        index: usize,
        (layer, samples): (&Layer, &[Sample]),
        clock: f64,
        past: &mut LayerHistory,
        below: &Channels,
    ) {
        if layer.held > 0.0 && layer.mode == BlendMode::Override {
            self.hold(index == 0, layer.held, samples, past);
        }
        if let Some(motion) = &mut past.motion {
            if let Some(inertia) = layer.inertia {
                self.coast(inertia, clock, motion);
            }
            motion.recent.record(clock).copy_from(&self.scratch.layer);
        }
        // A layer that has only ever repeated itself has nothing to repeat.
        let is_playing = samples.iter().any(|sample| sample.source != Source::Previous);
        if let Some(values) = &mut past.values
            && index > 0
            && (is_playing || values.previous().is_some())
        {
            let output = values.record(clock);
            output.copy_from(&self.scratch.layer);
            if layer.mode != BlendMode::Additive {
                output.sum.copy_from(below);
                self.blender.apply_override(&mut output.sum, &self.scratch.layer, Share::even(1.0));
                claim_whole_pose(output, self.blender.rest);
            }
        }
    }

    /// The first layer's last value is the final pose, after all layers.
    pub(super) fn remember_final(&self, past: &mut LayerHistory, clock: f64, pose: &Channels) {
        if let Some(values) = &mut past.values {
            let output = values.record(clock);
            output.sum.copy_from(pose);
            claim_whole_pose(output, self.blender.rest);
        }
    }

    /// Fills what the holding samples leave of `share` with the last values.
    fn hold(&mut self, is_first: bool, share: f32, samples: &[Sample], past: &LayerHistory) {
        let Some(previous) = past.stored(Source::Previous) else { return };
        let Scratch { layer, factors, .. } = &mut *self.scratch;
        factors.fill(share);
        for sample in samples.iter().filter(|sample| sample.holds) {
            let claims = match sample.source {
                Source::Clip(clip) => Some(&self.library.clip(clip).frames().claims),
                stored => past.stored(stored).map(|stored| &stored.claimed),
            };
            if let Some(claims) = claims {
                factors.update(claims, |left, claim| (left - claim * sample.weight).max(0.0));
            }
        }
        if !is_first {
            factors.update(&layer.claimed, |left, claimed| if claimed > 0.0 { left } else { 0.0 });
        }
        self.blender.add_blend(layer, previous, Share::masked(1.0, &*factors));
    }

    /// Blends in the motion from before a switch, carried on at a dying speed. It starts at full
    /// weight and leaves smoothly, so neither pose nor velocity jumps.
    fn coast(&mut self, inertia: Inertia, clock: f64, motion: &mut Motion) {
        motion.note_switch(inertia.started);
        let progress = (clock - inertia.started) as f32 / inertia.seconds;
        let [last, before] = &motion.before_switch;
        let is_recent = |time: &f64| *time <= clock && inertia.started - time < STALE;
        let Some(last_time) = last.clock.filter(|time| is_recent(time) && progress < 1.0) else {
            return;
        };
        let arrived = progress.max(0.0) * progress * (3.0 - 2.0 * progress);

        let elapsed = (clock - last_time) as f32;
        let coasted = elapsed / (1.0 + 3.0 * elapsed / inertia.seconds);
        let frames_ahead =
            before.clock.map_or(0.0, |time| coasted / (last_time - time).max(1e-4) as f32);
        let Scratch { layer, factors, .. } = &mut *self.scratch;
        // A property that was just being claimed or released has no velocity to speak of.
        factors.update(&last.blend.claimed, |_, claimed| claimed);
        factors.update(&before.blend.claimed, |a, b| {
            if (a - b).abs() < 1e-3 { frames_ahead } else { 0.0 }
        });

        let (blender, old) = (self.blender, 1.0 - arrived);
        blender.scale(layer, Share::even(arrived));
        blender.add_blend(layer, &last.blend, Share::even(old));
        blender.add_blend(layer, &last.blend, Share::masked(old, &*factors));
        blender.add_blend(layer, &before.blend, Share::masked(-old, &*factors));
    }
}

/// Turns a blend whose sum is a finished pose into one that claims all of it.
fn claim_whole_pose(blend: &mut Blend, rest: &Channels) {
    for (row, rest) in blend.sum.linear.iter_mut().zip(&rest.linear) {
        row.0 = std::array::from_fn(|lane| row.0[lane] - rest.0[lane]);
    }
    blend.claimed.fill(1.0);
}
