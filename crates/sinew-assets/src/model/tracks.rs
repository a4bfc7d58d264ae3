//! Conversions of tracks.

use sinew_pose::{Curve, CurveKey, Interpolation, Track};

use super::Import;
use crate::Error;

/// The curve that has the same values as `track`.
pub(crate) fn curve_of(track: &Track<f32>, import: &Import) -> Result<Curve, Error> {
    import.reserve::<CurveKey>(track.times.len())?;
    let points = track.times.iter().copied().zip(track.values.iter().copied());
    let key = |((time, value), slopes)| CurveKey { slopes, ..CurveKey::new(time, value) };
    Ok(match &track.interpolation {
        Interpolation::Linear => Curve::linear(points),
        Interpolation::Step => Curve::new(points.map(|p| key((p, [f32::INFINITY; 2]))).collect()),
        Interpolation::Cubic(slopes) => {
            Curve::new(points.zip(slopes.iter().copied()).map(key).collect())
        }
    }?)
}
