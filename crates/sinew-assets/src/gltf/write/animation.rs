use serde_json::{Value, json};
use sinew_pose::{Interpolation, KeyValue, RawClip, Rig, Track, Vec3};

use super::builder::Builder;
use super::mesh::MorphedNode;
use super::{keys, name_of, object};
use crate::gltf::{FRAME_RATE, IDLE_MORPHS};

pub(super) fn add(builder: &mut Builder, clip: &RawClip, rig: &Rig, morphed: &[MorphedNode]) {
    let duration = clip.duration;
    let mut channels = Channels { builder, duration, channels: vec![], samplers: vec![] };
    for (&joint, tracks) in &clip.joints {
        for (path, track) in [("translation", &tracks.translation), ("scale", &tracks.scale)] {
            if let Some(track) = track {
                channels.add(joint, path, vec![keys::fitted(track, duration)], Vec3::to_array);
            }
        }
        if let Some(track) = &tracks.rotation {
            let mut track = keys::fitted(track, duration);
            track.values = track.values.into_iter().map(keys::unit).collect();
            channels.add(joint, "rotation", vec![track], |rotation| rotation.to_array());
        }
    }
    for MorphedNode { node, morphs } in morphed {
        let morphs: Vec<_> = morphs
            .clone()
            .map(|morph| (clip.morphs.get(&morph), rig.morphs()[morph].rest))
            .collect();
        channels.add(*node, "weights", keys::aligned(&morphs, duration), |weight| [weight]);
        let idle: Vec<usize> = (0..morphs.len()).filter(|&at| morphs[at].0.is_none()).collect();
        if let Some(channel) = channels.channels.last_mut()
            && (1..morphs.len()).contains(&idle.len())
        {
            channel["extras"] = json!({ IDLE_MORPHS: idle });
        }
    }
    // An animation must have a channel, so an empty clip holds the first joint where it rests.
    if let (true, Some(joint)) = (channels.channels.is_empty(), rig.joints().first()) {
        channels.add(0, "scale", vec![Track::constant(joint.rest.scale)], Vec3::to_array);
    }
    channels.finish(clip);
}

struct Channels<'a> {
    builder: &'a mut Builder,
    duration: f32,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Channels<'_> {
    /// Adds one channel whose keys hold each of `tracks` in turn. They must share their times.
    fn add<T: KeyValue, const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        mut tracks: Vec<Track<T>>,
        numbers: impl Fn(T) -> [f32; N],
    ) {
        // glTF has no duration but the time of the last key.
        if self.channels.is_empty() {
            tracks.iter_mut().for_each(|track| keys::extend(track, self.duration));
        }
        let Some(first) = tracks.first() else { return };
        let (interpolation, rows) = match first.interpolation {
            Interpolation::Step => ("STEP", &[Row::Value][..]),
            Interpolation::Cubic(_) if first.times.len() > 1 => {
                ("CUBICSPLINE", &[Row::Slope(0), Row::Value, Row::Slope(1)][..])
            }
            _ => ("LINEAR", &[Row::Value][..]),
        };
        let mut output = Vec::new();
        for key in 0..first.times.len() {
            for row in rows {
                output.extend(tracks.iter().map(|track| numbers(row.of(track, key))));
            }
        }
        let target = json!({ "node": node, "path": path });
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers.push(json!({
            "input": self.builder.add_times(&first.times),
            "interpolation": interpolation,
            "output": self.builder.add_floats(&output, None),
        }));
    }

    fn finish(self, clip: &RawClip) {
        if !self.channels.is_empty() {
            let animation = object([
                ("name", name_of(&clip.name)),
                ("extras", clip.frame_rate.map(|rate| json!({ FRAME_RATE: rate }))),
                ("channels", Some(self.channels.into())),
                ("samplers", Some(self.samplers.into())),
            ]);
            self.builder.add("animations", animation);
        }
    }
}

/// One of the things that a sampler stores for each key.
enum Row {
    Value,
    Slope(usize),
}

impl Row {
    fn of<T: KeyValue>(&self, track: &Track<T>, key: usize) -> T {
        match (self, &track.interpolation) {
            (&Self::Slope(side), Interpolation::Cubic(slopes)) => slopes[key][side],
            _ => track.values[key],
        }
    }
}
