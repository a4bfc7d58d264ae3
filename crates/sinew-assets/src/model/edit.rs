//! Small changes to tracks and meshes.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_pose::{Curve, CurveKey, Interpolation, KeyValue, Mesh, Model, Track};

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

/// One key for a track that a format made repeat itself.
pub(crate) fn collapse<T: KeyValue>(track: Track<T>) -> Track<T> {
    match track.values.first() {
        Some(&value) if track.is_constant() => Track::constant(value),
        _ => track,
    }
}

/// Applies a linear function to a track's values and slopes.
pub(super) fn map_values<T: Copy>(track: &mut Option<Track<T>>, linear: impl Fn(T) -> T) {
    let Some(Track { values, interpolation, .. }) = track else { return };
    let slopes = match interpolation {
        Interpolation::Cubic(slopes) => slopes.as_flattened_mut(),
        _ => &mut [],
    };
    values.iter_mut().chain(slopes).for_each(|value| *value = linear(*value));
}

/// Changes each mesh once, however many parts share it.
pub(super) fn edit_meshes(model: &mut Model, mut edit: impl FnMut(&mut Mesh)) {
    let mut edited = BTreeMap::new();
    for part in &mut model.parts {
        let (_, mesh) = edited.entry(Arc::as_ptr(&part.mesh)).or_insert_with(|| {
            let mut mesh = Mesh::clone(&part.mesh);
            edit(&mut mesh);
            // Keeping the original keeps its address from being used again.
            (Arc::clone(&part.mesh), Arc::new(mesh))
        });
        part.mesh = Arc::clone(mesh);
    }
}
