//! Edits to uncompressed clips.

use sinew_pose::{Interpolation, KeyValue, Quat, RawClip, Track};

/// How often a curved track is sampled when an edit needs straight segments, per second.
const BAKE_RATE: f32 = 120.0;

/// The rate that `frames` are counted at in a cut of `clip`: what its file states, else what its
/// keys suggest, else 30.
pub fn frame_rate(clip: &RawClip) -> f32 {
    clip.frame_rate.unwrap_or_else(|| {
        let gaps = clip.joints.values().flat_map(|tracks| tracks.key_times());
        let gaps = gaps.flat_map(|times| times.windows(2)).map(|pair| pair[1] - pair[0]);
        let shortest = gaps.filter(|&gap| gap > 1e-3).fold(f32::INFINITY, f32::min);
        Some((1.0 / shortest).round()).filter(|&rate| rate >= 10.0).unwrap_or(30.0)
    })
}

/// Spreads each track's difference between its ends evenly over the clip, so that the ends meet.
pub(super) fn close_loop(clip: &mut RawClip) {
    fn shifted<T: KeyValue>(value: T, [first, last]: [T; 2], phase: f32) -> T {
        value + (first + last * -1.0) * phase
    }
    let turned = |value: Quat, [first, last]: [Quat; 2], phase| {
        value * Quat::IDENTITY.slerp(last.inverse() * first, phase)
    };
    let duration = clip.duration;
    for tracks in clip.joints.values_mut() {
        tracks
            .translation
            .iter_mut()
            .chain(&mut tracks.scale)
            .for_each(|track| close(track, duration, shifted));
        tracks.rotation.iter_mut().for_each(|track| close(track, duration, turned));
    }
    clip.morphs.values_mut().for_each(|track| close(track, duration, shifted));
}

fn close<T: KeyValue>(track: &mut Track<T>, duration: f32, correct: impl Fn(T, [T; 2], f32) -> T) {
    let ends = [track.sample(0.0), track.sample(duration)];
    if ends[0] != ends[1] {
        let keys = straight_keys(track, duration).into_iter();
        *track =
            Track::linear(keys.map(|(time, value)| (time, correct(value, ends, time / duration))));
    }
}

/// Keys from 0 to `duration` that follow `track` when joined by straight lines.
pub(super) fn straight_keys<T: KeyValue>(track: &Track<T>, duration: f32) -> Vec<(f32, T)> {
    let mut times: Vec<f32> =
        track.times.iter().copied().filter(|&time| 0.0 < time && time < duration).collect();
    times.extend([0.0, duration]);
    if matches!(track.interpolation, Interpolation::Cubic(_)) && !track.is_constant() {
        times.extend((1..(duration * BAKE_RATE) as u32).map(|step| step as f32 / BAKE_RATE));
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    let mut keys = Vec::with_capacity(times.len());
    for time in times {
        let (arriving, leaving) = (track.sample_from_left(time), track.sample(time));
        keys.extend((arriving != leaving).then_some((time, arriving)));
        keys.push((time, leaving));
    }
    keys
}
