//! Takes as raw clips, with their layers merged and their curves sampled at the file's frame rate.

use std::collections::BTreeMap;

use sinew_pose::{JointTracks, KeyValue, RawClip, Track};
use ufbx::{AnimStack, BakeOpts, BakedAnim, BakedProp, BakedVec3, PropFlags, Scene};

use super::blend::{self, Stops};
use super::nodes::Nodes;
use super::{load, quat, vec3};
use crate::Error;
use crate::model::{Import, collapse, curve_of};

/// Each take that animates anything, with the time at which it starts on the file's timeline.
pub(super) fn read_all(
    scene: &Scene,
    nodes: &Nodes,
    import: &Import,
) -> Result<Vec<(f32, RawClip)>, Error> {
    let mut takes = Vec::new();
    for stack in &scene.anim_stacks {
        let take = read(scene, stack, nodes, import);
        let (start, clip) = take.map_err(|e| e.at(format!("take `{}`", stack.element.name)))?;
        if !(clip.joints.is_empty() && clip.morphs.is_empty() && clip.curves.is_empty()) {
            takes.push((start, clip));
        }
    }
    Ok(takes)
}

fn read(
    scene: &Scene,
    stack: &AnimStack,
    nodes: &Nodes,
    import: &Import,
) -> Result<(f32, RawClip), Error> {
    let frame_rate = Some(scene.settings.frames_per_second).filter(|r| (0.1..=1e4).contains(r));
    let options = BakeOpts {
        temp_allocator: load::allocator(import),
        result_allocator: load::allocator(import),
        resample_rate: frame_rate.unwrap_or(30.0),
        max_keyframe_segments: 1024,
        step_handling: ufbx::BakeStepHandling::IdenticalTime,
        ..BakeOpts::default()
    };
    let baked =
        ufbx::bake_anim(scene, &stack.anim, options).map_err(|e| load::error(&e, import))?;
    let (start, end) = match baked.playback_duration {
        0.0 => (baked.key_time_min, baked.key_time_max),
        _ => (baked.playback_time_begin, baked.playback_time_end),
    };
    let mut clip = RawClip::new(stack.element.name.to_string(), (end - start) as f32);
    clip.frame_rate = frame_rate.map(|rate| rate as f32);

    import.reserve::<usize>(nodes.list.len())?;
    let take = Take { baked: &baked, start, nodes, import };
    take.add_joints(&mut clip)?;
    take.add_properties(&mut clip)?;
    if !(baked.nodes.is_empty() && baked.elements.is_empty()) {
        import.limits().check_duration(clip.duration)?;
    }
    clip.cut(0.0, clip.duration);
    Ok((start as f32, clip))
}

struct Take<'a> {
    baked: &'a BakedAnim,
    start: f64,
    nodes: &'a Nodes<'a>,
    import: &'a Import<'a>,
}

impl Take<'_> {
    fn add_joints(&self, clip: &mut RawClip) -> Result<(), Error> {
        let vectors = |keys: &[BakedVec3]| self.track(keys.iter().map(|k| (k.time, vec3(k.value))));
        for node in &self.baked.nodes {
            let Some(joint) = self.nodes.joint(node.typed_id as usize) else { continue };
            let tracks = JointTracks {
                translation: vectors(&node.translation_keys)?,
                rotation: self.track(node.rotation_keys.iter().map(|k| (k.time, quat(k.value))))?,
                scale: vectors(&node.scale_keys)?,
            };
            clip.joints.insert(joint, tracks);
        }
        Ok(())
    }

    /// Adds blend channels as morphs, and the artist's own attributes as `Node.attribute` curves.
    fn add_properties(&self, clip: &mut RawClip) -> Result<(), Error> {
        let by_id: BTreeMap<_, _> = self.baked.elements.iter().map(|e| (e.element_id, e)).collect();
        let animated =
            |e: &ufbx::Element| by_id.get(&e.element_id).into_iter().flat_map(|e| &e.props);
        let numbers = |keys: &[BakedVec3], unit: f64| {
            self.track(keys.iter().map(|key| (key.time, (key.value.x / unit) as f32)))
        };
        for (node, &first_morph) in self.nodes.list.iter().zip(&self.nodes.first_morphs) {
            let mut morph = first_morph;
            for channel in blend::channels(node) {
                let percent = animated(&channel.element).find(|prop| prop.name == "DeformPercent");
                if let Some(weights) = percent.map_or(Ok(None), |p| numbers(&p.keys, 100.0))? {
                    let stops = Stops::of(channel);
                    for shape in 0..channel.keyframes.len() {
                        self.import.reserve_keys::<f32>(weights.times.len())?;
                        clip.morphs.insert(morph + shape, stops.track(shape, &weights));
                    }
                }
                morph += channel.keyframes.len();
            }
            for prop in animated(&node.element).filter(|prop| is_custom(node, prop)) {
                if let Some(track) = numbers(&prop.keys, 1.0)? {
                    let name = format!("{}.{}", node.element.name, prop.name);
                    clip.curves.insert(name, curve_of(&track, self.import)?);
                }
            }
        }
        Ok(())
    }

    fn track<T: KeyValue>(
        &self,
        keys: impl ExactSizeIterator<Item = (f64, T)>,
    ) -> Result<Option<Track<T>>, Error> {
        self.import.reserve_keys::<T>(keys.len())?;
        let track = Track::linear(keys.map(|(time, value)| ((time - self.start) as f32, value)));
        Ok((!track.times.is_empty()).then(|| collapse(track)))
    }
}

/// Maya lists its own bookkeeping as custom attributes in every take, at their resting values.
fn is_custom(node: &ufbx::Node, baked: &BakedProp) -> bool {
    ufbx::find_prop(&node.element.props, &baked.name).is_some_and(|prop| {
        let moves = baked.keys.iter().any(|key| key.value.x != prop.value_vec4.x);
        moves && prop.flags.has_any(PropFlags::USER_DEFINED)
    })
}
