//! Choosing the frame times that all of a clip's tracks will share.

use super::Clip;
use super::source::{Instant, PROBES, PlainPose, Source};
use crate::{Error, Interpolation, KeyValue, Track};

/// The part of the tolerance that interpolation may use; quantisation gets the rest.
const INTERPOLATION_SHARE: f32 = 0.6;

/// Tracks on one frame grid round its times differently by less than this many seconds.
const SAME_TIME: f32 = 1e-5;

/// Keys that close are apart all the same if the pose changes by this many tolerances between them,
/// as it does where an exporter spells a step with two keys.
const LEAP: f32 = 10.0;

/// How often the stretch between two keys may be halved.
const MAX_DEPTH: u32 = 14;

/// The source's key times, a second frame at each jump, and more frames wherever a straight line
/// between two would stray too far. At least two.
pub(super) fn choose_frames(source: &Source) -> Result<Vec<Instant>, Error> {
    let start = Instant::at(0.0);
    let mut refiner = Refiner { source, frames: vec![start], limit: Clip::most_frames(source.rig) };
    let keys = key_instants(source);
    refiner.check_room(keys.len())?;
    let mut from = (start, source.pose(start));
    for (index, &key) in keys.iter().enumerate() {
        if index + 1 < keys.len() && is_same_key(source, &from, key) {
            continue;
        }
        let to = (key, source.pose(key));
        refiner.refine(&from, &to, 0)?;
        from = to;
    }
    Ok(refiner.frames)
}

/// Every track's keys and jumps after 0, in order, ending with the clip's end.
fn key_instants(source: &Source) -> Vec<Instant> {
    let mut keys = Vec::new();
    for tracks in source.raw.joints.values() {
        tracks.translation.iter().chain(&tracks.scale).for_each(|track| add_keys(track, &mut keys));
        tracks.rotation.iter().for_each(|track| add_keys(track, &mut keys));
    }
    source.raw.morphs.values().for_each(|track| add_keys(track, &mut keys));
    let duration = source.raw.duration;
    keys.retain(|key| key.time > 0.0 && key.time <= duration);
    keys.push(Instant::at(duration));
    keys.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(a.after_jump.cmp(&b.after_jump)));
    keys.dedup();
    keys
}

fn is_same_key(source: &Source, (earlier, pose): &Frame, key: Instant) -> bool {
    let leaps = || source.error(pose, key) > LEAP * source.max_error;
    earlier.after_jump && key.after_jump && key.time - earlier.time < SAME_TIME && !leaps()
}

fn add_keys<T: KeyValue>(track: &Track<T>, keys: &mut Vec<Instant>) {
    if track.is_constant() {
        return;
    }
    let is_stepped = matches!(track.interpolation, Interpolation::Step);
    for (index, &time) in track.times.iter().enumerate() {
        let changes = index > 0 && track.values[index] != track.values[index - 1];
        if changes && (is_stepped || track.times[index - 1] == time) {
            keys.extend([Instant { time, after_jump: false }, Instant::at(time)]);
        } else if !is_stepped {
            keys.push(Instant::at(time));
        }
    }
}

type Frame = (Instant, PlainPose);

struct Refiner<'a> {
    source: &'a Source<'a>,
    frames: Vec<Instant>,
    limit: usize,
}

impl Refiner<'_> {
    /// Adds the frames after `from`, up to and including `to`.
    fn refine(&mut self, from: &Frame, to: &Frame, depth: u32) -> Result<(), Error> {
        let (start, end) = (from.0.time, to.0.time);
        let middle = Instant::at(0.5 * (start + end));
        if depth < MAX_DEPTH && start < middle.time && middle.time < end && self.strays(from, to) {
            let middle = (middle, self.source.pose(middle));
            self.refine(from, &middle, depth + 1)?;
            return self.refine(&middle, to, depth + 1);
        }
        self.frames.push(to.0);
        self.check_room(self.frames.len())
    }

    fn strays(&self, from: &Frame, to: &Frame) -> bool {
        let (start, end) = (from.0.time, to.0.time);
        probe_times(start, end).any(|time| {
            let between = from.1.lerp(&to.1, (time - start) / (end - start));
            self.source.error(&between, Instant::at(time))
                > self.source.max_error * INTERPOLATION_SHARE
        })
    }

    fn check_room(&self, frames: usize) -> Result<(), Error> {
        if frames <= self.limit {
            return Ok(());
        }
        let problem = format!(
            "it needs over {} frames, which on this rig passes the limit of {} values; \
             cut it shorter or allow more error",
            self.limit,
            Clip::MAX_VALUES
        );
        Err(Error::invalid(format!("clip `{}`", self.source.raw.name), problem))
    }
}

/// The times strictly between two frames at which error is measured.
pub(super) fn probe_times(start: f32, end: f32) -> impl Iterator<Item = f32> {
    let times = PROBES.into_iter().map(move |fraction| start + (end - start) * fraction);
    times.filter(move |&time| start < time && time < end)
}
