//! Keeping part of each clip.

use sinew_pose::RawClip;

use super::{ImportSettings, Imported};
use crate::{Error, ErrorKind};

pub(super) fn apply(imported: &mut Imported, settings: &ImportSettings) -> Result<(), Error> {
    for (clip, origin) in imported.model.clips.iter_mut().zip(&mut imported.clip_starts) {
        clip.frame_rate = clip.frame_rate.or(settings.frame_rate);
        let place = format!("clip `{}`", clip.name);
        let Some([start, end]) = wanted(clip, settings).map_err(|e| e.at(place))? else { continue };
        *origin += start;
        clip.cut(start, end.min(clip.duration));
    }
    Ok(())
}

/// The part to keep, in seconds.
fn wanted(clip: &RawClip, settings: &ImportSettings) -> Result<Option<[f32; 2]>, Error> {
    let refuse = |problem: String, remedy| Err(Error::new(ErrorKind::Settings, problem, remedy));
    let range = match (settings.frames, clip.frame_rate) {
        (Some(frames), _) if let Some(track) = clip.sprite_frames() => {
            match track.span(frames, clip.duration) {
                Ok(span) => Some(span),
                Err(error) => return refuse(error.to_string(), "change the `frames` setting"),
            }
        }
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
