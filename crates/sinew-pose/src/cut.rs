//! Keeping part of a clip.

use crate::{Interpolation, RawClip, Track};

impl RawClip {
    /// Keeps the stretch from `start` to `end` seconds, which then starts at 0.
    ///
    /// A track keeps a key at or beyond each end, so the motion between is what it was. A named
    /// curve keeps all its keys, which it needs if it repeats.
    pub fn cut(&mut self, start: f32, end: f32) {
        let Self { name: _, duration, frame_rate: _, joints, morphs, curves, sprites } = self;
        *duration = end - start;
        for tracks in joints.values_mut() {
            let vectors = tracks.translation.iter_mut().chain(&mut tracks.scale);
            vectors.for_each(|track| trim(track, start, end));
            tracks.rotation.iter_mut().for_each(|track| trim(track, start, end));
        }
        morphs.values_mut().for_each(|track| trim(track, start, end));
        curves.values_mut().for_each(|curve| curve.advance(start));
        sprites.values_mut().for_each(|track| *track = track.cut(start, end));
    }
}

fn trim<T>(track: &mut Track<T>, start: f32, end: f32) {
    let times = &track.times;
    let first = times.partition_point(|&time| time <= start).saturating_sub(1);
    let inside = times.partition_point(|&time| time <= end);
    let ends_on_key = inside > 0 && times[inside - 1] == end;
    let past = inside + usize::from(!ends_on_key);
    keep(&mut track.times, first, past);
    keep(&mut track.values, first, past);
    if let Interpolation::Cubic(slopes) = &mut track.interpolation {
        keep(slopes, first, past);
    }
    track.times.iter_mut().for_each(|time| *time -= start);
}

fn keep<T>(items: &mut Vec<T>, first: usize, past: usize) {
    items.truncate(past);
    items.drain(..first.min(items.len()));
    items.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use crate::{Curve, RawClip, Track};

    #[test]
    fn a_cut_moves_tracks_and_curves_alike_and_drops_distant_keys() {
        let keys = [0.0, 1.0, 2.0, 3.0, 4.0].map(|time| (time, time * time));
        let mut clip = RawClip::new("", 4.0);
        clip.morphs.insert(0, Track::linear(keys));
        clip.curves.insert("c".into(), Curve::linear(keys).unwrap());
        clip.cut(1.5, 3.0);
        assert_eq!((clip.duration, &clip.morphs[&0].times[..]), (1.5, &[-0.5, 0.5, 1.5][..]));
        assert_eq!([clip.morphs[&0].sample(0.0), clip.curves["c"].sample(0.0)], [2.5; 2]);
    }
}
