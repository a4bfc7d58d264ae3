//! Sharing each morph weight among the clips that claim it.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::blend::Blender;
use super::dispatch;
use super::sample::Share;
use crate::channels::Channels;
use crate::plan::Source;
use crate::{Layer, Library, MaskId, Sample};

impl Blender<'_> {
    /// Scales each morph's offset from rest up to what it would be if the claims of `layers`,
    /// which all override, summed to 1.
    pub(crate) fn share_morphs<'p>(
        &self,
        pose: &mut Channels,
        library: &Library,
        layers: impl Iterator<Item = (&'p Layer, &'p [Sample])> + Clone,
    ) {
        let share =
            |weight, mask: Option<MaskId>| Share::masked(weight, mask.map(|id| library.mask(id)));
        dispatch!(self.level, simd => {
            for row in self.rest.joint_rows()..self.rest.linear.len() {
                let rest = self.rest.linear[row].load(simd);
                let offsets = pose.linear[row].load(simd) - rest;
                // Most of a face is at rest most of the time.
                if offsets.simd_eq(0.0).all_true() {
                    continue;
                }
                let mut claimed = f32x8::splat(simd, 0.0);
                for (layer, samples) in layers.clone() {
                    let mut own = f32x8::splat(simd, 0.0);
                    for sample in samples {
                        let Source::Clip(clip) = sample.source else { continue };
                        let claims = &library.clip(clip).frames().claims;
                        own += share(sample.weight, sample.mask).of_claimed(claims).of_row(simd, row);
                    }
                    let change = own - claimed * own.min(1.0);
                    claimed += change * share(layer.weight, layer.mask).of_row(simd, row);
                }
                pose.linear[row].store(rest + offsets / claimed.max(f32::MIN_POSITIVE));
            }
        })
    }
}
