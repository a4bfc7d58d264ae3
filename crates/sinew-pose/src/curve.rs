//! A single animated number, with Unity's curve semantics.

use crate::Error;
use crate::raw_clip::hermite;

/// The handle length at which a Bézier segment is a plain Hermite one.
const UNWEIGHTED: f32 = 1.0 / 3.0;

/// One key of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveKey {
    /// Seconds.
    pub time: f32,
    /// The value at that time.
    pub value: f32,
    /// The arriving and leaving slope, per second. `+∞` at either end of a segment holds its left
    /// key, and otherwise `-∞` holds its right key.
    pub slopes: [f32; 2],
    /// How far into the earlier and the later segment each slope's handle reaches, from 0 to 1.
    pub weights: [f32; 2],
}

impl CurveKey {
    /// A key with flat, unweighted handles.
    pub fn new(time: f32, value: f32) -> Self {
        Self { time, value, slopes: [0.0; 2], weights: [UNWEIGHTED; 2] }
    }
}

/// What a [`Curve`] does outside its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extrapolation {
    /// Holds the nearest key.
    #[default]
    Clamp,
    /// Repeats from the other end.
    Loop,
    /// Repeats, alternately backwards and forwards.
    PingPong,
}

/// A number over time, made of cubic segments. With no keys it is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    keys: Vec<CurveKey>,
    extrapolation: [Extrapolation; 2],
}

impl Curve {
    /// A curve through `keys`, whose times must not decrease.
    pub fn new(keys: Vec<CurveKey>) -> Result<Self, Error> {
        for (index, key) in keys.iter().enumerate() {
            let problem = if !key.time.is_finite() || !key.value.is_finite() {
                "its time and value must be finite"
            } else if index > 0 && key.time < keys[index - 1].time {
                "it is earlier than the key before it; put the keys in order"
            } else if key.slopes.iter().any(|slope| slope.is_nan()) {
                "its slopes must be numbers"
            } else if !key.weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                "its weights must lie between 0 and 1"
            } else {
                continue;
            };
            return Err(Error::invalid(format!("curve key {index}"), problem));
        }
        Ok(Self { keys, extrapolation: Default::default() })
    }

    /// Straight lines through `(seconds, value)` points.
    pub fn linear(points: impl IntoIterator<Item = (f32, f32)>) -> Result<Self, Error> {
        let mut keys: Vec<_> = points.into_iter().map(|(t, v)| CurveKey::new(t, v)).collect();
        for next in 1..keys.len() {
            let (from, to) = (keys[next - 1], keys[next]);
            let slope = (to.value - from.value) / (to.time - from.time);
            let slope = if slope.is_finite() { slope } else { 0.0 };
            (keys[next - 1].slopes[1], keys[next].slopes[0]) = (slope, slope);
        }
        Self::new(keys)
    }

    /// Sets what happens before the first key and after the last.
    #[must_use]
    pub fn extrapolated(self, before: Extrapolation, after: Extrapolation) -> Self {
        Self { extrapolation: [before, after], ..self }
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[CurveKey] {
        &self.keys
    }

    /// What happens before the first key and after the last.
    pub fn extrapolation(&self) -> [Extrapolation; 2] {
        self.extrapolation
    }

    /// The value at `time`, in seconds.
    pub fn sample(&self, time: f32) -> f32 {
        let (Some(first), Some(last)) = (self.keys.first(), self.keys.last()) else { return 0.0 };
        let time = self.wrap(time, first.time, last.time);
        match self.keys.partition_point(|key| key.time <= time) {
            0 => first.value,
            next if next == self.keys.len() => last.value,
            next => segment(&self.keys[next - 1], &self.keys[next], time),
        }
    }

    /// Makes everything happen `seconds` earlier.
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.keys.iter_mut().for_each(|key| key.time -= seconds);
    }

    fn wrap(&self, time: f32, start: f32, end: f32) -> f32 {
        let span = end - start;
        if (start..=end).contains(&time) || span <= 0.0 {
            return time;
        }
        match self.extrapolation[usize::from(time > end)] {
            Extrapolation::Clamp => time,
            Extrapolation::Loop => start + (time - start).rem_euclid(span),
            Extrapolation::PingPong => end - ((time - start).rem_euclid(2.0 * span) - span).abs(),
        }
    }
}

fn segment(from: &CurveKey, to: &CurveKey, time: f32) -> f32 {
    let slopes = [from.slopes[1], to.slopes[0]];
    if slopes.contains(&f32::INFINITY) {
        return from.value;
    }
    if slopes.contains(&f32::NEG_INFINITY) {
        return to.value;
    }
    let span = to.time - from.time;
    let fraction = (time - from.time) / span;
    // A Bézier handle that reaches `weight` along is a Hermite slope of three times that.
    let [leaving, arriving] = [from.weights[1], to.weights[0]].map(|weight| 3.0 * weight);
    let s = if [from.weights[1], to.weights[0]] == [UNWEIGHTED; 2] {
        fraction
    } else {
        bisect(|s| hermite(0.0, leaving, 1.0, arriving, s) < fraction)
    };
    hermite(from.value, slopes[0] * span * leaving, to.value, slopes[1] * span * arriving, s)
}

/// Where `is_before` stops holding, within 0..1, to `f32` precision.
fn bisect(is_before: impl Fn(f32) -> bool) -> f32 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..24 {
        let middle = 0.5 * (low + high);
        if is_before(middle) { low = middle } else { high = middle }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rise(edit: impl FnOnce(&mut [CurveKey; 2])) -> Curve {
        let mut keys = [CurveKey::new(0.0, 0.0), CurveKey::new(1.0, 1.0)];
        edit(&mut keys);
        Curve::new(keys.to_vec()).unwrap()
    }

    #[test]
    fn flat_keys_ease_in_and_out() {
        assert_eq!(rise(|_| ()).sample(0.25), 0.15625);
    }

    #[test]
    fn a_weighted_handle_bends_time() {
        assert!((rise(|keys| keys[0].weights[1] = 0.8).sample(0.5) - 0.20943).abs() < 1e-5);
    }

    #[test]
    fn infinite_slopes_step_and_the_positive_one_wins() {
        assert_eq!(rise(|keys| keys[1].slopes[0] = f32::INFINITY).sample(0.9), 0.0);
        assert_eq!(rise(|keys| keys[0].slopes[1] = f32::NEG_INFINITY).sample(0.0), 1.0);
        let both = rise(|keys| {
            keys[0].slopes[1] = f32::NEG_INFINITY;
            keys[1].slopes[0] = f32::INFINITY;
        });
        assert_eq!((both.sample(0.5), both.sample(1.0)), (0.0, 1.0));
    }

    #[test]
    fn each_side_clamps_loops_or_ping_pongs() {
        use Extrapolation::*;
        let ramp = Curve::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap();
        for (mode, after, before) in [(Clamp, 1.0, 0.0), (Loop, 0.25, 0.75), (PingPong, 0.75, 0.25)]
        {
            assert_eq!(ramp.clone().extrapolated(Clamp, mode).sample(1.25), after);
            assert_eq!(ramp.clone().extrapolated(mode, Clamp).sample(-0.25), before);
        }
    }

    #[test]
    fn no_keys_give_zero_and_unordered_keys_are_refused() {
        assert_eq!(Curve::default().sample(3.0), 0.0);
        let error = Curve::linear([(1.0, 0.0), (0.0, 1.0)]).unwrap_err();
        assert!(error.to_string().starts_with("curve key 1"));
    }
}
