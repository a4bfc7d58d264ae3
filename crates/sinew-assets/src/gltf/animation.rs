//! Animations as raw clips.

use std::ops::Range;

use sinew_pose::{Interpolation, Quat, RawClip, Track, Vec3};

use super::document::Document;
use super::scene::Scene;
use super::schema::{self, Animation, Channel, Sampler};
use super::{FRAME_RATE, IDLE_MORPHS, index, item};
use crate::model::curve_of;
use crate::{Error, WarningKind};

pub(super) fn read_all(document: &Document, scene: &Scene) -> Result<Vec<RawClip>, Error> {
    let animations = document.root.animations.iter().enumerate();
    animations.map(|(index, animation)| read(document, scene, index, animation)).collect()
}

fn read(
    document: &Document,
    scene: &Scene,
    index: usize,
    animation: &Animation,
) -> Result<RawClip, Error> {
    let mut clip = RawClip::new(animation.name.clone().unwrap_or_default(), 0.0);
    let rate = animation.extras[FRAME_RATE].as_f64();
    clip.frame_rate = rate.filter(|rate| (0.1..=1e4).contains(rate)).map(|rate| rate as f32);
    let mut start = f32::INFINITY;
    for (number, channel) in animation.channels.iter().enumerate() {
        let mut add = || {
            let Some(target) = Target::of(channel, scene)? else { return Ok(()) };
            let keys =
                Keys::read(document, item(&animation.samplers, "samplers", channel.sampler)?)?;
            if let [first, .., last] = keys.times[..] {
                start = start.min(first);
                clip.duration = clip.duration.max(last);
            }
            clip.duration = clip.duration.max(keys.times[0]);
            document.import.limits().check_duration(clip.duration)?;
            let idle = target.idle_morphs(channel);
            keys.add_to(&mut clip, target)?;
            idle.iter().for_each(|morph| drop(clip.morphs.remove(morph)));
            Ok(())
        };
        add()
            .map_err(|error: Error| error.at(format!("animations[{index}].channels[{number}]")))?;
    }
    let settings = document.import.settings;
    if start > 0.0 && start < clip.duration && settings.range.or(settings.frames).is_none() {
        let message = format!(
            "{} holds still until its first key at {start} s, so a loop would pause; to \
             trim it, set `range = [{start}, {}]` on the controller's clip",
            clip_label(&clip.name),
            clip.duration
        );
        document.import.warn(WarningKind::LateStart, format!("animations[{index}]"), message);
    }
    Ok(clip)
}

fn clip_label(name: &str) -> String {
    if name.is_empty() { "the clip".to_owned() } else { format!("clip `{name}`") }
}

/// What a channel drives.
enum Target<'a> {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Morphs(Range<usize>),
    /// Anything else, by its JSON pointer.
    Property(&'a str),
}

impl<'a> Target<'a> {
    /// `None` for a channel that has no effect on the scene.
    fn of(channel: &'a Channel, scene: &Scene) -> Result<Option<Self>, Error> {
        let target = &channel.target;
        let Some(pointer) = target.extensions["KHR_animation_pointer"]["pointer"].as_str() else {
            let joint = target.node.map(|node| scene.joint(node)).transpose()?.flatten();
            return Ok(joint.and_then(|joint| Self::of_joint(joint, &target.path, scene)));
        };
        let in_node = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
        let Some((Ok(node), path)) = in_node.map(|(node, path)| (node.parse(), path)) else {
            return Ok(Some(Self::Property(pointer)));
        };
        let of_joint =
            |joint| Self::of_joint(joint, path, scene).unwrap_or(Self::Property(pointer));
        Ok(scene.joint(node)?.map(of_joint))
    }

    /// The morphs that `channel` only has keys for because glTF keys a mesh's all together.
    fn idle_morphs(&self, channel: &Channel) -> Vec<usize> {
        let Self::Morphs(morphs) = self else { return Vec::new() };
        let listed = channel.extras[IDLE_MORPHS].as_array().into_iter().flatten();
        listed.filter_map(|column| morphs.clone().nth(index(column)?)).collect()
    }

    fn of_joint(joint: usize, path: &str, scene: &Scene) -> Option<Self> {
        let mut morphs = scene.morphs[joint].clone();
        match path {
            "translation" => Some(Self::Translation(joint)),
            "rotation" => Some(Self::Rotation(joint)),
            "scale" => Some(Self::Scale(joint)),
            "weights" => (!morphs.is_empty()).then_some(Self::Morphs(morphs)),
            _ => {
                let morph = morphs.nth(path.strip_prefix("weights/")?.parse().ok()?)?;
                Some(Self::Morphs(morph..morph + 1))
            }
        }
    }
}

/// A sampler's data: at least one key, each of `width` numbers.
struct Keys<'a> {
    document: &'a Document<'a>,
    times: Vec<f32>,
    numbers: Vec<f32>,
    width: usize,
    interpolation: schema::Interpolation,
}

impl<'a> Keys<'a> {
    fn read(document: &'a Document, sampler: &Sampler) -> Result<Self, Error> {
        document.require_width(sampler.input, 1)?;
        let times: Vec<f32> = document.numbers(sampler.input)?;
        let numbers = document.numbers(sampler.output)?;
        let interpolation = sampler.interpolation;
        let rows =
            times.len() * if interpolation == schema::Interpolation::CubicSpline { 3 } else { 1 };
        match numbers.len().checked_div(rows) {
            Some(width @ 1..) if width * rows == numbers.len() => {
                Ok(Self { document, times, numbers, width, interpolation })
            }
            _ => Err(Error::malformed(format!(
                "its sampler's {} numbers do not divide among its {} times",
                numbers.len(),
                times.len()
            ))),
        }
    }

    fn add_to(&self, clip: &mut RawClip, target: Target) -> Result<(), Error> {
        let vector = |n: &[f32]| Vec3::new(n[0], n[1], n[2]);
        match target {
            Target::Translation(joint) => {
                clip.joint_mut(joint).translation = Some(self.track(3, vector)?);
            }
            Target::Rotation(joint) => {
                let track = self.track(4, |n| Quat::new(n[0], n[1], n[2], n[3]))?;
                clip.joint_mut(joint).rotation = Some(track);
            }
            Target::Scale(joint) => clip.joint_mut(joint).scale = Some(self.track(3, vector)?),
            Target::Morphs(morphs) => {
                for (column, morph) in morphs.clone().enumerate() {
                    clip.morphs.insert(morph, self.track(morphs.len(), |n| n[column])?);
                }
            }
            Target::Property(pointer) => {
                for column in 0..self.width {
                    let name = match self.width {
                        1 => pointer.to_owned(),
                        _ => format!("{pointer}/{column}"),
                    };
                    self.document.import.reserve::<u8>(name.len())?;
                    let track = self.track(self.width, |n| n[column])?;
                    clip.curves.insert(name, curve_of(&track, self.document.import)?);
                }
            }
        }
        Ok(())
    }

    fn track<T: Copy>(&self, width: usize, value: impl Fn(&[f32]) -> T) -> Result<Track<T>, Error> {
        if width != self.width {
            let problem = format!("its keys have {} numbers, where {width} are needed", self.width);
            return Err(Error::malformed(problem));
        }
        self.document.import.reserve::<Track<T>>(1)?;
        self.document.import.reserve_keys::<T>(self.times.len())?;
        let rows: Vec<T> = self.numbers.chunks_exact(width).map(value).collect();
        let (values, interpolation) = match self.interpolation {
            schema::Interpolation::Step => (rows, Interpolation::Step),
            schema::Interpolation::Linear => (rows, Interpolation::Linear),
            schema::Interpolation::CubicSpline => {
                let keys = rows.as_chunks().0.iter();
                let (values, slopes) =
                    keys.map(|&[before, at, after]| (at, [before, after])).unzip();
                (values, Interpolation::Cubic(slopes))
            }
        };
        Ok(Track { times: self.times.clone(), values, interpolation })
    }
}
