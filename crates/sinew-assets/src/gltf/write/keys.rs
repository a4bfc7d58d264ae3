//! Tracks as glTF allows them: times that strictly increase from 0, and the last ends the clip.

use std::mem::discriminant;

use sinew_pose::{Interpolation, KeyValue, Quat, Track};

/// How many straight pieces stand for a cubic segment that glTF cannot hold.
const PIECES: u8 = 32;

/// The same motion from 0 to `duration`, with no key outside that and none at the same time.
pub(super) fn fitted<T: KeyValue>(track: &Track<T>, duration: f32) -> Track<T> {
    let inside = track.times.iter().all(|time| (0.0..=duration).contains(time));
    if inside && track.times.is_sorted_by(|a, b| a < b) {
        track.clone()
    } else {
        straightened(track, duration)
    }
}

/// The same motion as a linear track, where a jump takes the least time that there is.
fn straightened<T: KeyValue>(track: &Track<T>, duration: f32) -> Track<T> {
    let mut times = vec![0.0, duration];
    for pair in track.times.windows(2) {
        let jumps = pair[0] == pair[1] || track.interpolation == Interpolation::Step;
        times.extend([pair[0], pair[1]].into_iter().chain(jumps.then(|| pair[1].next_down())));
        if let Interpolation::Cubic(_) = track.interpolation {
            let piece = (pair[1] - pair[0]) / f32::from(PIECES);
            times.extend((1..PIECES).map(|n| pair[0] + piece * f32::from(n)));
        }
    }
    times.retain(|time| (0.0..=duration).contains(time));
    sampled(track, &in_order(times))
}

fn in_order(mut times: Vec<f32>) -> Vec<f32> {
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

fn sampled<T: KeyValue>(track: &Track<T>, times: &[f32]) -> Track<T> {
    Track::linear(times.iter().map(|&time| (time, track.sample(time))))
}

/// Holds the last value until `duration`.
pub(super) fn extend<T: KeyValue>(track: &mut Track<T>, duration: f32) {
    let last = track.times.len() - 1;
    if track.times[last] < duration {
        let value = track.values[last];
        track.times.push(duration);
        track.values.push(value);
        if let Interpolation::Cubic(slopes) = &mut track.interpolation {
            slopes[last][1] = value * 0.0;
            slopes.push([value * 0.0; 2]);
        }
    }
}

/// Gives a mesh's morphs the same times and interpolation. Each has a track, or else a rest weight.
pub(super) fn aligned(morphs: &[(Option<&Track<f32>>, f32)], duration: f32) -> Vec<Track<f32>> {
    let mut tracks: Vec<_> =
        morphs.iter().filter_map(|m| m.0).map(|t| fitted(t, duration)).collect();
    let alike = |a: &Track<f32>, b: &Track<f32>| {
        a.times == b.times && discriminant(&a.interpolation) == discriminant(&b.interpolation)
    };
    if !tracks.windows(2).all(|pair| alike(&pair[0], &pair[1])) {
        let straight = tracks.iter().map(|track| straightened(track, duration));
        let times = in_order(straight.flat_map(|track| track.times).collect());
        tracks = tracks.iter().map(|track| sampled(track, &times)).collect();
    }
    let Some(pattern) = tracks.first().cloned() else { return vec![] };
    let mut tracks = tracks.into_iter();
    let own_or_still = |&(track, rest): &(Option<_>, f32)| {
        track.and_then(|_| tracks.next()).unwrap_or_else(|| still_like(&pattern, rest))
    };
    morphs.iter().map(own_or_still).collect()
}

fn still_like(pattern: &Track<f32>, value: f32) -> Track<f32> {
    let mut still = pattern.clone();
    still.values.fill(value);
    if let Interpolation::Cubic(slopes) = &mut still.interpolation {
        slopes.fill([0.0; 2]);
    }
    still
}

/// A rotation of unit length with no component past 1. A sound one keeps its bits.
pub(super) fn unit(rotation: Quat) -> Quat {
    let sound = (rotation.dot(rotation) - 1.0).abs() < 1e-6;
    let rotation = if sound { rotation } else { rotation.normalize() };
    rotation.to_array().map(|component| component.clamp(-1.0, 1.0)).into()
}
