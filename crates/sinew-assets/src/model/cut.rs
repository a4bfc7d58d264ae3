//! Keeping part of each clip.

use sinew_pose::{Curve, CurveKey, Interpolation, RawClip, Track};

use super::{ImportSettings, Imported};
use crate::{Error, ErrorKind};

pub(super) fn apply(imported: &mut Imported, settings: &ImportSettings) -> Result<(), Error> {
    for (clip, origin) in imported.model.clips.iter_mut().zip(&mut imported.clip_starts) {
        clip.frame_rate = clip.frame_rate.or(settings.frame_rate);
        let place = format!("clip `{}`", clip.name);
        let Some([start, end]) = wanted(clip, settings).map_err(|e| e.at(place))? else { continue };
        *origin += start;
        cut(clip, start, end.min(clip.duration))?;
    }
    Ok(())
}

/// The part to keep, in seconds.
fn wanted(clip: &RawClip, settings: &ImportSettings) -> Result<Option<[f32; 2]>, Error> {
    let refuse = |problem: String, remedy| Err(Error::new(ErrorKind::Settings, problem, remedy));
    let range = match (settings.frames, clip.frame_rate) {
        (Some(frames), Some(rate)) => Some(frames.map(|frame| frame / rate)),
        (Some(_), None) => {
            let remedy = "set `frame_rate` too, or give `range` in seconds";
            return refuse("the file states no frame rate".into(), remedy);
        }
        (None, _) => settings.range,
    };
    match range {
        Some([start, _]) if start > clip.duration => {
            let problem = format!("it ends at {} s, before the cut at {start} s", clip.duration);
            refuse(problem, "start the range earlier")
        }
        _ => Ok(range),
    }
}

fn cut(clip: &mut RawClip, start: f32, end: f32) -> Result<(), Error> {
    clip.duration = end - start;
    for_each_track(clip, &mut Shift(start));
    drop_distant_keys(clip);
    for curve in clip.curves.values_mut() {
        let [before, after] = curve.extrapolation();
        let keys = curve.keys().iter().map(|key| CurveKey { time: key.time - start, ..*key });
        *curve = Curve::new(keys.collect())?.extrapolated(before, after);
    }
    Ok(())
}

/// Drops the keys that have no effect between 0 and the clip's duration.
pub(crate) fn drop_distant_keys(clip: &mut RawClip) {
    for_each_track(clip, &mut KeepUntil(clip.duration));
}

/// A change to a track of any type.
trait Edit {
    fn apply<T>(&mut self, track: &mut Track<T>);
}

fn for_each_track(clip: &mut RawClip, edit: &mut impl Edit) {
    for tracks in clip.joints.values_mut() {
        tracks.translation.iter_mut().chain(&mut tracks.scale).for_each(|track| edit.apply(track));
        tracks.rotation.iter_mut().for_each(|track| edit.apply(track));
    }
    clip.morphs.values_mut().for_each(|track| edit.apply(track));
}

struct Shift(f32);

impl Edit for Shift {
    fn apply<T>(&mut self, track: &mut Track<T>) {
        track.times.iter_mut().for_each(|time| *time -= self.0);
    }
}

struct KeepUntil(f32);

impl Edit for KeepUntil {
    fn apply<T>(&mut self, track: &mut Track<T>) {
        let times = &track.times;
        let first = times.partition_point(|&time| time <= 0.0).saturating_sub(1);
        let inside = times.partition_point(|&time| time <= self.0);
        let ends_on_key = inside > 0 && times[inside - 1] == self.0;
        let end = (inside + usize::from(!ends_on_key)).min(times.len());
        keep(&mut track.times, first, end);
        keep(&mut track.values, first, end);
        if let Interpolation::Cubic(slopes) = &mut track.interpolation {
            keep(slopes, first, end);
        }
    }
}

fn keep<T>(items: &mut Vec<T>, first: usize, end: usize) {
    items.truncate(end);
    items.drain(..first.min(end));
    items.shrink_to_fit();
}
