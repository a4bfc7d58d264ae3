//! Smoothing for the camera's path. The whole film is known, so the camera never lags.

use glam::Vec3A;

/// How far back and ahead the camera looks, in frames, for travel and for height.
const TRAVEL_WINDOW: f32 = 18.0;
const HEIGHT_WINDOW: f32 = 40.0;
/// Motion within this share of the subject's size is framed rather than followed.
const TRAVEL_SLACK: f32 = 0.6;
const HEIGHT_SLACK: f32 = 1.0;
/// A move of this many sizes from one picture to the next is a cut, and is not smoothed.
const CUT: f32 = 2.0;

/// Where the actors are in one picture.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// The film's frame.
    pub(super) time: f32,
    /// The mean of their root positions.
    pub(super) root: Vec3A,
    /// The middle of their bounds.
    pub(super) center: Vec3A,
}

/// The point to look at for each mark, give or take a constant offset.
///
/// Roots are followed, as they do not bob or swing. The body is followed only where it strays from
/// its root, as in a clip whose travel was not extracted. So a character that stands still or runs
/// on the spot gets a camera that is perfectly still, which also makes for small files.
pub(super) fn follow(marks: &[Mark], size: f32) -> Vec<Vec3A> {
    let shots = marks.chunk_by(|a, b| a.center.distance(b.center) < CUT * size);
    let follow_shot = |shot: &[Mark]| {
        let times: Vec<f32> = shot.iter().map(|mark| mark.time).collect();
        let track = |value: &dyn Fn(&Mark) -> f32, window, slack: f32| {
            let values: Vec<f32> = shot.iter().map(value).collect();
            held(&values, slack * size).unwrap_or_else(|| smoothed(&times, &values, window))
        };
        let [x, z] = [0, 2].map(|axis| {
            let root = track(&|mark| mark.root[axis], TRAVEL_WINDOW, TRAVEL_SLACK / 4.0);
            let stray = track(&|mark| (mark.center - mark.root)[axis], TRAVEL_WINDOW, TRAVEL_SLACK);
            root.iter().zip(stray).map(|(root, stray)| root + stray).collect::<Vec<_>>()
        });
        let y = track(&|mark| mark.center.y, HEIGHT_WINDOW, HEIGHT_SLACK);
        (0..shot.len()).map(move |index| Vec3A::new(x[index], y[index], z[index]))
    };
    shots.flat_map(follow_shot).collect()
}

/// Their median throughout, if the values stay within `slack` of each other.
fn held(values: &[f32], slack: f32) -> Option<Vec<f32>> {
    let (low, high) =
        values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
    (high - low <= slack).then(|| vec![median(values.to_vec()); values.len()])
}

/// 0 if there are no values.
pub(super) fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// Fits a line to the values near each time. Unlike a mean, that keeps its speed at both ends.
fn smoothed(times: &[f32], values: &[f32], window: f32) -> Vec<f32> {
    let fit = |(&now, &here): (&f32, &f32)| {
        let start = times.partition_point(|&time| time <= now - window);
        let end = times.partition_point(|&time| time < now + window);
        let [mut w, mut wt, mut wtt, mut wv, mut wtv] = [0.0; 5];
        for index in start..end {
            let (t, v) = ((times[index] - now) / window, values[index] - here);
            let weight = (1.0 - t * t).powi(3);
            w += weight;
            wt += weight * t;
            wtt += weight * t * t;
            wv += weight * v;
            wtv += weight * t * v;
        }
        let spread: f32 = w * wtt - wt * wt;
        if spread > 1e-6 { here + (wtt * wv - wt * wtv) / spread } else { here }
    };
    times.iter().zip(values).map(fit).collect()
}
