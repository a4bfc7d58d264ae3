//! Blend channels. Each of a channel's shapes, in-between or final, becomes a morph target.

use sinew_pose::{Morph, Track};
use ufbx::{BlendChannel, Node};

/// The channels of a node's mesh, in the order of its morphs.
pub(super) fn channels(node: &Node) -> impl Iterator<Item = &BlendChannel> {
    let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
    deformers.flat_map(|deformer| &deformer.channels)
}

/// The final shape has the channel's name, and an in-between adds its percentage: `smile@50`.
pub(super) fn morphs(channel: &BlendChannel, joint: usize) -> impl Iterator<Item = Morph> {
    let stops = Stops::of(channel);
    channel.keyframes.iter().enumerate().map(move |(shape, keyframe)| {
        let mut name = channel.element.name.to_string();
        if shape + 1 < channel.keyframes.len() {
            name += &format!("@{}", (keyframe.target_weight * 100.0) as f32);
        }
        Morph::new(name, joint, stops.weight(shape, channel.weight as f32))
    })
}

/// The channel weights at which each shape, or none at all, applies in full. In rising order.
pub(super) struct Stops(Vec<(f32, Option<usize>)>);

impl Stops {
    pub(super) fn of(channel: &BlendChannel) -> Self {
        let shapes = channel.keyframes.iter().enumerate();
        let shapes = shapes.map(|(shape, keyframe)| (keyframe.target_weight as f32, Some(shape)));
        let mut stops: Vec<_> = [(0.0, None)].into_iter().chain(shapes).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.dedup_by_key(|stop| stop.0);
        Self(stops)
    }

    /// One shape's share of a channel's weight. Beyond the outer stops it carries straight on.
    fn weight(&self, shape: usize, channel: f32) -> f32 {
        if self.0.len() < 2 {
            return 0.0;
        }
        let next = self.0.partition_point(|stop| stop.0 < channel).clamp(1, self.0.len() - 1);
        let (from, to) = (self.0[next - 1], self.0[next]);
        let progress = (channel - from.0) / (to.0 - from.0);
        match Some(shape) {
            shape if shape == to.1 => progress,
            shape if shape == from.1 => 1.0 - progress,
            _ => 0.0,
        }
    }

    /// One shape's track, with a key added wherever the channel's passes a stop that bends it.
    pub(super) fn track(&self, shape: usize, channel: &Track<f32>) -> Track<f32> {
        let own = self.0.iter().position(|stop| stop.1 == Some(shape)).unwrap_or(0);
        let bends = (own.saturating_sub(1)..=own + 1).filter(|&n| n > 0 && n + 1 < self.0.len());
        let bends: Vec<f32> = bends.map(|stop| self.0[stop].0).collect();
        let mut keys: Vec<(f32, f32)> = Vec::new();
        for (&time, &value) in channel.times.iter().zip(&channel.values) {
            if let Some(&(before, from)) = keys.last().filter(|(before, _)| *before < time) {
                let mut passed: Vec<_> =
                    bends.iter().map(|&at| ((at - from) / (value - from), at)).collect();
                passed.retain(|&(progress, _)| progress > 0.0 && progress < 1.0);
                passed.sort_by(|a, b| a.0.total_cmp(&b.0));
                keys.extend(
                    passed.iter().map(|&(p, at)| ((before + (time - before) * p).min(time), at)),
                );
            }
            keys.push((time, value));
        }
        Track::linear(keys.into_iter().map(|(time, value)| (time, self.weight(shape, value))))
    }
}
