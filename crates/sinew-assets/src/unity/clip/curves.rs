//! Unity's curves, and the tracks that have the same values.

use std::cell::Cell;

use sinew_pose::{Curve, CurveKey, Extrapolation, Interpolation, KeyValue, Quat, Track, Vec3};

use crate::unity::space;
use crate::unity::yaml::{Node, broken};
use crate::{Error, Limits};

/// A curve that no track can hold is sampled this often a second, and then where it bends.
const SAMPLE_RATE: f32 = 30.0;
const MAX_PIECES: f32 = 4096.0;
const MAX_HALVINGS: u32 = 6;

/// How far such samples may stray from the curve, in metres or in half radians.
const TOLERANCE: f32 = 2e-5;

/// The `N` curves that share the keys in `node`, made `earlier` by so many seconds.
pub(super) fn read<const N: usize>(node: Node, earlier: f32) -> Result<[Curve; N], Error> {
    let mut keys = [const { Vec::new() }; N];
    for key in node.get("m_Curve").or(node.get("curve")).children() {
        let time = key.get("time").number() - earlier;
        let values: [f32; N] = key.get("value").vector(Node::number);
        let slopes: [[f32; N]; 2] =
            ["inSlope", "outSlope"].map(|side| key.get(side).vector(Node::slope));
        let mode = key.get("weightedMode").int();
        let weights: [Option<[f32; N]>; 2] = [(1, "inWeight"), (2, "outWeight")]
            .map(|(bit, side)| (mode & bit != 0).then(|| key.get(side).vector(Node::number)));
        for (axis, keys) in keys.iter_mut().enumerate() {
            let mut key = CurveKey::new(time, values[axis]);
            key.slopes = slopes.map(|side| side[axis]);
            for (weight, given) in key.weights.iter_mut().zip(weights) {
                *weight = given.map_or(*weight, |given| given[axis].clamp(0.0, 1.0));
            }
            keys.push(key);
        }
    }
    let [before, after] = [["m_PreInfinity", "preInfinity"], ["m_PostInfinity", "postInfinity"]]
        .map(|[key, in_meta]| match node.get(key).or(node.get(in_meta)).int_or(2) {
            0 => Extrapolation::PingPong,
            1 => Extrapolation::Loop,
            _ => Extrapolation::Clamp,
        });
    let mut curves = std::array::from_fn(|_| Curve::default());
    for (curve, keys) in curves.iter_mut().zip(keys) {
        let whole = Curve::new(keys).map_err(|error| node.blame(broken(error.to_string())))?;
        *curve = whole.extrapolated(before, after);
    }
    Ok(curves)
}

/// Turns curves into tracks, within what a file of some size may decode to.
pub(in crate::unity) struct Sampler<'a> {
    limits: &'a Limits,
    file_bytes: u64,
    keys: Cell<u64>,
}

/// What a track can hold, and how far apart two are.
pub(in crate::unity) trait Measured: KeyValue {
    fn gap(self, other: Self) -> f32;
}

impl Measured for f32 {
    fn gap(self, other: Self) -> f32 {
        (self - other).abs()
    }
}

impl Measured for Vec3 {
    fn gap(self, other: Self) -> f32 {
        // Far from the origin, rounding alone is more than the tolerance.
        self.distance(other) / self.length().max(1.0)
    }
}

impl Measured for Quat {
    fn gap(self, other: Self) -> f32 {
        let apart = self + -other.aligned_with(self);
        apart.dot(apart).sqrt()
    }
}

impl<'a> Sampler<'a> {
    pub(in crate::unity) fn new(limits: &'a Limits, file_bytes: usize) -> Self {
        Self { limits, file_bytes: file_bytes as u64, keys: Cell::new(0) }
    }

    /// The track of curves that share their times, whose values `linear` combines. `None` if they
    /// have no keys.
    pub(in crate::unity) fn track<T: Measured, const N: usize>(
        &self,
        curves: &[Curve; N],
        linear: impl Fn([f32; N]) -> T,
    ) -> Result<Option<Track<T>>, Error> {
        let unweighted = CurveKey::new(0.0, 0.0).weights;
        let is_plain = |key: &CurveKey| {
            key.weights == unweighted && key.slopes.iter().all(|slope| slope.is_finite())
        };
        if !curves.iter().flat_map(Curve::keys).all(is_plain) {
            return self.sampled(curves, |values| linear(values).repaired());
        }
        let of = |key: usize, part: &dyn Fn(&CurveKey) -> f32| {
            linear(curves.each_ref().map(|curve| part(&curve.keys()[key])))
        };
        let keys = || 0..curves[0].keys().len();
        let slopes = keys().map(|key| [0, 1].map(|side| of(key, &|key| key.slopes[side])));
        let track = Track {
            times: curves[0].keys().iter().map(|key| key.time).collect(),
            values: keys().map(|key| of(key, &|key| key.value)).collect(),
            interpolation: Interpolation::Cubic(slopes.collect()),
        };
        Ok((!track.times.is_empty()).then_some(track))
    }

    /// The rotations of Euler angles in degrees, about fixed axes in one of Unity's six orders.
    pub(super) fn euler(
        &self,
        curves: &[Curve; 3],
        order: i64,
    ) -> Result<Option<Track<Quat>>, Error> {
        let axes = match order {
            0 => [0, 1, 2],
            1 => [0, 2, 1],
            2 => [1, 2, 0],
            3 => [1, 0, 2],
            5 => [2, 1, 0],
            _ => [2, 0, 1],
        };
        self.sampled(curves, |degrees| {
            let about = |axis: usize| {
                Quat::from_axis_angle([Vec3::X, Vec3::Y, Vec3::Z][axis], degrees[axis].to_radians())
            };
            space::rotation((about(axes[2]) * about(axes[1]) * about(axes[0])).to_array())
        })
    }

    fn sampled<T: Measured, const N: usize>(
        &self,
        curves: &[Curve; N],
        combine: impl Fn([f32; N]) -> T,
    ) -> Result<Option<Track<T>>, Error> {
        let at = |time: f32| (time, combine(curves.each_ref().map(|curve| curve.sample(time))));
        let Some(first) = curves[0].keys().first() else { return Ok(None) };
        let mut keys = vec![at(first.time)];
        for (index, pair) in curves[0].keys().windows(2).enumerate() {
            let (start, end, before) = (pair[0].time, pair[1].time, keys.len());
            let segments =
                || curves.iter().map(|curve| (curve.keys()[index], curve.keys()[index + 1]));
            let steps =
                |(from, to): (CurveKey, CurveKey)| !(from.slopes[1] + to.slopes[0]).is_finite();
            let holds = |(from, to): (CurveKey, CurveKey)| {
                steps((from, to))
                    || (from.value, from.slopes[1], to.slopes[0]) == (to.value, 0.0, 0.0)
            };
            let arriving =
                if segments().any(steps) { (end, at(end.next_down()).1) } else { at(end) };
            if !segments().all(holds) {
                let pieces = ((end - start) * SAMPLE_RATE).ceil().clamp(2.0, MAX_PIECES);
                for piece in 1..pieces as usize {
                    let next = at(start + (end - start) * (piece as f32 / pieces));
                    approach(&mut keys, next, &at, MAX_HALVINGS);
                }
                approach(&mut keys, arriving, &at, MAX_HALVINGS);
            } else {
                keys.push(arriving);
            }
            keys.extend(Some(at(end)).filter(|leaving| leaving.1 != arriving.1));
            self.count::<T>(keys.len() - before)?;
        }
        Ok(Some(Track::linear(keys)))
    }

    fn count<T>(&self, keys: usize) -> Result<(), Error> {
        self.keys.update(|total| total + keys as u64);
        self.limits.check_keys(self.keys.get())?;
        self.limits.check_decoded(self.keys.get() * size_of::<(f32, T)>() as u64, self.file_bytes)
    }
}

/// Adds `next` to `keys`, after whichever others are needed to follow the curve there.
fn approach<T: Measured>(
    keys: &mut Vec<(f32, T)>,
    next: (f32, T),
    at: &impl Fn(f32) -> (f32, T),
    halvings: u32,
) {
    let last = keys[keys.len() - 1];
    let middle = at(0.5 * (last.0 + next.0));
    if halvings > 0 && middle.1.gap(last.1.interpolate(next.1, 0.5)) > TOLERANCE {
        approach(keys, middle, at, halvings - 1);
        approach(keys, next, at, halvings - 1);
    } else {
        keys.push(next);
    }
}
