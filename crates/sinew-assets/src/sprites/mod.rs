//! Sprite sheets, each read into a model with one joint and a clip for each tag or sequence.

pub(crate) mod aseprite;
pub(crate) mod grid;
pub(crate) mod json;
mod sequence;

use std::sync::Arc;

use sinew_pose::{
    Image, Joint, Model, RawClip, Rig, Slice, SpriteFrame, SpriteSheet, SpriteTrack, Transform,
};

use self::sequence::Sequence;
use crate::model::Import;
use crate::{Error, ErrorKind, Format, Imported};

/// What a sheet's clips animate, unless the `target` setting names something else.
pub(crate) const DEFAULT_TARGET: &str = "Body";
/// Frames a second, where neither the file nor the settings say.
const DEFAULT_RATE: f32 = 12.0;
const MAX_FRAMES: usize = u16::MAX as usize;

/// What every kind of sheet comes down to.
struct Draft {
    size: [u32; 2],
    image: Option<Image>,
    frames: Vec<SpriteFrame>,
    /// By frame, how many seconds it shows for, if the file says.
    durations: Vec<Option<f64>>,
    /// Without any, one clip plays every frame.
    sequences: Vec<Sequence>,
}

impl Draft {
    fn finish(mut self, format: Format, import: &Import) -> Result<Imported, Error> {
        let Some(last) = self.frames.len().checked_sub(1) else {
            return Err(Error::malformed("it has no frames"));
        };
        if self.sequences.is_empty() {
            self.sequences.push(Sequence::new(import.stem(), (0..=last).collect()));
        }
        self.frames.iter_mut().for_each(|frame| place_pivot(frame, import.settings.pivot));
        let sheet =
            SpriteSheet::new(import.stem(), self.size, self.image.map(Arc::new), self.frames)?;

        let target = import.settings.target.as_deref().unwrap_or(DEFAULT_TARGET);
        let mut model = Model::new(Rig::new([Joint::new(target, None, Transform::IDENTITY)])?);
        for sequence in self.sequences {
            let (track, duration) = track(&sequence, &sheet, &self.durations, import)
                .map_err(|error| error.at(format!("clip `{}`", sequence.name)))?;
            let mut clip = RawClip::new(sequence.name, duration);
            clip.sprites.insert(target.to_owned(), track);
            model.clips.push(clip);
        }
        model.sheets.push(sheet);
        Ok(Imported::new(model, format))
    }
}

/// The keys of `sequence`, and the seconds that it lasts.
fn track(
    sequence: &Sequence,
    sheet: &SpriteSheet,
    durations: &[Option<f64>],
    import: &Import,
) -> Result<(SpriteTrack, f32), Error> {
    let rate = sequence.rate.or(import.settings.frame_rate).unwrap_or(DEFAULT_RATE);
    let (mut keys, mut seconds) = (Vec::with_capacity(sequence.frames.len()), 0.0);
    for &frame in &sequence.frames {
        keys.extend(sheet.sprite(frame).map(|sprite| (seconds as f32, sprite)));
        seconds += durations.get(frame).copied().flatten().unwrap_or(1.0 / f64::from(rate));
    }
    import.limits().check_duration(seconds as f32)?;
    Ok((SpriteTrack::new(keys)?, seconds as f32))
}

/// The setting wins over a slice called `pivot`, and that over what the frame has.
fn place_pivot(frame: &mut SpriteFrame, setting: Option<[f32; 2]>) {
    let marker = frame.slices.iter().find(|slice| slice.name.eq_ignore_ascii_case("pivot"));
    if let Some(fractions) = setting {
        frame.pivot = point_on_canvas(frame, fractions);
    } else if let Some(Slice { bounds, pivot, .. }) = marker {
        let middle = [bounds.width, bounds.height].map(|side| side as f32 / 2.0);
        let [x, y] = pivot.map_or(middle, |pivot| pivot.map(|part| part as f32));
        frame.pivot = [bounds.x as f32 + x, bounds.y as f32 + y];
    }
}

fn point_on_canvas(frame: &SpriteFrame, [x, y]: [f32; 2]) -> [f32; 2] {
    [x * frame.canvas[0] as f32, y * frame.canvas[1] as f32]
}

/// Gives `frames` one slice. Each key holds from its frame to the next key's; an empty one hides it.
fn add_slice(
    frames: &mut [SpriteFrame],
    mut keys: Vec<(usize, Slice)>,
    import: &Import,
) -> Result<(), Error> {
    keys.sort_by_key(|(frame, _)| *frame);
    for (index, (start, slice)) in keys.iter().enumerate() {
        let end = keys.get(index + 1).map_or(usize::MAX, |(next, _)| *next).min(frames.len());
        if *start < end && slice.bounds.width > 0 && slice.bounds.height > 0 {
            import.reserve::<u8>(
                (end - start).saturating_mul(size_of::<Slice>() + slice.name.len()),
            )?;
            frames[*start..end].iter_mut().for_each(|frame| frame.slices.push(slice.clone()));
        }
    }
    Ok(())
}

fn check_frame_count(count: usize) -> Result<(), Error> {
    if count <= MAX_FRAMES {
        return Ok(());
    }
    let problem = format!("it has {count} frames, and a sheet may have {MAX_FRAMES}");
    Err(Error::new(ErrorKind::Limit, problem, "split the sheet"))
}

/// From the image's header alone.
pub(crate) fn image_size(bytes: &[u8]) -> Result<[u32; 2], Error> {
    let size = imagesize::blob_size(bytes)
        .map_err(|_| Error::malformed("it is not a whole PNG, JPEG or WebP image"))?;
    Ok([size.width, size.height].map(|side| side.try_into().unwrap_or(u32::MAX)))
}
