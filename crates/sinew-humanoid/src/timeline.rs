//! Chooses when to sample a clip that is being converted.

use sinew_pose::{Interpolation, KeyValue, Track};

/// Keys further apart than this, in seconds, get more between them: a straight line on one rig is
/// not one on another.
const LONGEST_GAP: f32 = 1.0 / 23.0;
/// Samples a second within such a gap, and the most that one gap gets.
const FILL_RATE: f32 = 60.0;
const MOST_FILL: f32 = 240.0;
/// Keys nearer together than this, in seconds, are one, or within one track a jump.
const SAME_TIME: f32 = 1e-4;

/// A time at which to sample. A jump has two: one just before it, and one after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Instant {
    pub(crate) time: f32,
    pub(crate) before_jump: bool,
}

impl Instant {
    pub(crate) fn sample<T: KeyValue>(self, track: &Track<T>) -> T {
        if self.before_jump { track.sample_from_left(self.time) } else { track.sample(self.time) }
    }
}

/// The keys and jumps of all the tracks that matter.
#[derive(Default)]
pub(crate) struct Timeline {
    keys: Vec<f32>,
    jumps: Vec<f32>,
}

impl Timeline {
    pub(crate) fn add_keys(&mut self, times: &[f32]) {
        // Most tracks of a clip have the same times.
        if !self.keys.ends_with(times) {
            self.keys.extend(times);
        }
    }

    pub(crate) fn add_track<T: KeyValue>(&mut self, track: &Track<T>) {
        self.add_keys(&track.times);
        let stepped = track.interpolation == Interpolation::Step;
        for (times, values) in track.times.windows(2).zip(track.values.windows(2)) {
            if (stepped || times[1] - times[0] < SAME_TIME) && values[0] != values[1] {
                self.jumps.push(times[1]);
            }
        }
    }

    /// From 0 to `duration`, in order.
    pub(crate) fn instants(self, duration: f32) -> Vec<Instant> {
        let Self { mut keys, mut jumps } = self;
        let moves = !keys.is_empty();
        jumps.sort_by(f32::total_cmp);
        keys.retain(|&time| 0.0 < time && time < duration);
        keys.extend((duration > 0.0).then_some(duration));
        keys.sort_by(f32::total_cmp);
        keys.dedup();

        let at = |time| Instant { time, before_jump: false };
        let (mut instants, mut previous) = (vec![at(0.0)], 0.0);
        for time in keys {
            let is_jump = jumps.binary_search_by(|jump| jump.total_cmp(&time)).is_ok();
            let gap = time - previous;
            if gap < SAME_TIME && !is_jump && time < duration {
                continue;
            }
            if moves && gap > LONGEST_GAP {
                let pieces = (gap * FILL_RATE).round().min(MOST_FILL);
                instants.extend(between(previous, time, pieces));
            }
            instants.extend(is_jump.then_some(Instant { time, before_jump: true }));
            instants.push(at(time));
            previous = time;
        }
        instants
    }
}

/// The instants that cut the time from `start` to `end` into even pieces.
pub(crate) fn between(start: f32, end: f32, pieces: f32) -> impl Iterator<Item = Instant> {
    let times = (1..pieces as usize).map(move |n| start + (end - start) * (n as f32 / pieces));
    times
        .filter(move |&time| start < time && time < end)
        .map(|time| Instant { time, before_jump: false })
}
