//! Turns a run of figures into a rig's tracks.

use std::collections::{BTreeMap, BTreeSet};

use sinew_pose::{Clip, Interpolation, JointTracks, KeyValue, Quat, RawClip, Track, Vec3};

use crate::linkage::{Figure, Link};
use crate::timeline::Instant;
use crate::{Avatar, Bone, Error};

/// Below this a change is rounding noise, and the track is stored as still. It is in quaternion
/// components, or in leg lengths.
const STILL: f32 = 5e-6;

impl Avatar {
    /// Refuses to bake `clip` in more `frames` than could be compressed, before the memory is
    /// taken. A figure holds every bone, however few joints the rig has.
    pub(crate) fn check_room(&self, clip: &RawClip, frames: usize) -> Result<(), Error> {
        let most = Clip::MAX_VALUES / self.rig().joints().len().max(Bone::COUNT);
        if frames <= most {
            return Ok(());
        }
        Err(Error::Clip(sinew_pose::Error::Invalid {
            place: format!("clip `{}`", clip.name),
            problem: format!("it needs over {most} frames, the limit on this rig; cut it shorter"),
        }))
    }

    /// Tracks through one figure for each instant, on the links that are `claimed`.
    ///
    /// Links between bones get still tracks, since the bones below them count on that.
    pub(crate) fn bake(
        &self,
        instants: &[Instant],
        figures: &[Figure],
        claimed: impl Fn(&Link) -> bool,
    ) -> BTreeMap<usize, JointTracks> {
        let has_root = figures.first().is_some_and(|figure| figure.root.is_some());
        let hips = self.links().iter().position(|link| link.bone == Some(Bone::Hips));
        let above_hips: BTreeSet<usize> =
            std::iter::successors(hips, |&link| self.links()[link].parent).skip(1).collect();
        let recorder = |(index, link): (usize, &Link)| {
            let is_root = has_root && Some(link.joint) == self.root();
            let wanted = claimed(link) && (is_root || !above_hips.contains(&index));
            wanted.then(|| Recorder::new(link.loose || is_root, figures.len()))
        };
        let mut recorders: Vec<_> = self.links().iter().enumerate().map(recorder).collect();

        let mut placed = Vec::new();
        for figure in figures {
            self.write_figure(figure, &mut placed, |link, local| {
                if let Some(recorder) = &mut recorders[link] {
                    recorder.push(local.rotation, local.translation);
                }
            });
        }

        let times: Vec<f32> = instants.iter().map(|instant| instant.time).collect();
        let finish = |(link, recorder): (&Link, Option<Recorder>)| {
            let unit = link.parent.map_or(1.0, |parent| placed[parent].scale.length());
            Some((link.joint, recorder?.finish(&times, self.leg_length() / unit)))
        };
        self.links().iter().zip(recorders).filter_map(finish).collect()
    }
}

struct Recorder {
    rotations: Vec<Quat>,
    translations: Option<Vec<Vec3>>,
}

impl Recorder {
    fn new(translates: bool, frames: usize) -> Self {
        Self {
            rotations: Vec::with_capacity(frames),
            translations: translates.then(|| Vec::with_capacity(frames)),
        }
    }

    fn push(&mut self, rotation: Quat, translation: Vec3) {
        let previous = self.rotations.last().copied().unwrap_or_default();
        self.rotations.push(rotation.aligned_with(previous));
        if let Some(translations) = &mut self.translations {
            translations.push(translation);
        }
    }

    /// `leg` is the leg's length in the units of the translations.
    fn finish(self, times: &[f32], leg: f32) -> JointTracks {
        let same_turn = |a: Quat, b: Quat| (a + -b).to_array().iter().all(|c| c.abs() < STILL);
        let same_place = |a: Vec3, b: Vec3| a.distance(b) < STILL * leg;
        JointTracks {
            translation: self.translations.map(|values| track(times, values, same_place)),
            rotation: Some(track(times, self.rotations, same_turn)),
            scale: None,
        }
    }
}

fn track<T: KeyValue>(times: &[f32], values: Vec<T>, same: impl Fn(T, T) -> bool) -> Track<T> {
    if values.iter().all(|&value| same(value, values[0])) {
        return Track::constant(values[0]);
    }
    Track { times: times.to_vec(), values, interpolation: Interpolation::Linear }
}
