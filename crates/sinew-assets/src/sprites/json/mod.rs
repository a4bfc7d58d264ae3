//! The JSON that Aseprite and TexturePacker export beside an image.

mod schema;

use std::collections::BTreeMap;

use sinew_pose::{Image, PixelRect, Slice, Sprite, SpriteFrame, UnknownName};

use self::schema::{Entries, Frame, FrameTag, Meta, Passes, Rect, Root};
use super::sequence::{Sequence, Tag};
use super::{Draft, add_slice, check_frame_count, image_size, point_on_canvas};
use crate::model::Import;
use crate::{Error, ErrorKind, Format, Imported, Place, WarningKind, resolver, text};

pub(crate) fn read(bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    let Root { frames: Entries(entries), animations, meta } =
        serde_json::from_str(&text::decode(bytes)).map_err(|error| {
            let cut = if error.is_eof() { "the file is cut short: " } else { "" };
            Error::malformed(format!("{cut}{error}")).at(Place::Line(error.line()))
        })?;
    check_frame_count(entries.len())?;
    let (image, size) = image(&meta, import)?;
    let seconds = |(_, frame): &(String, Frame)| frame.duration.map(|ms| f64::from(ms) / 1000.0);
    let durations: Vec<Option<f64>> = entries.iter().map(seconds).collect();
    let mut frames: Vec<SpriteFrame> = entries.into_iter().map(frame).collect();
    for slice in meta.slices {
        add_slice(&mut frames, slice_keys(slice, import)?, import)?;
    }

    let mut sequences = Vec::new();
    for entry in meta.frame_tags {
        sequences.push(tag(entry)?.unroll(frames.len(), import)?);
    }
    sequences.extend(listed(animations, &frames, import)?);
    // Only Aseprite gives durations, and its frames are in order whatever they are called.
    if sequences.is_empty() && durations.iter().all(Option::is_none) {
        sequences = Sequence::numbered(&frames, import.stem());
    }
    Draft { size, image, frames, durations, sequences }.finish(Format::SpriteJson, import)
}

/// The sheet's image, if it is wanted, and its size.
fn image(meta: &Meta, import: &Import) -> Result<(Option<Image>, [u32; 2]), Error> {
    let stated = meta.size.map(|size| [size.w, size.h]);
    if let Some(size) = stated.filter(|_| !import.settings.meshes) {
        return Ok((None, size));
    }
    let image = find_image(meta.image.as_deref(), import).map_err(|e| e.at("meta.image"))?;
    let size = image_size(&image.bytes).map_err(|e| e.at(format!("image `{}`", image.name)))?;
    if let Some([w, h]) = stated.filter(|&stated| stated != size) {
        let (name, [width, height]) = (&image.name, size);
        let message =
            format!("it says {w}×{h}, but `{name}` is {width}×{height}; export both again");
        import.warn(WarningKind::Repaired, "meta.size", message);
    }
    Ok((import.settings.meshes.then_some(image), size))
}

/// Exporters write the path that the image had then, so it is also looked for beside the sheet.
fn find_image(named: Option<&str>, import: &Import) -> Result<Image, Error> {
    let twin = format!("{}.png", import.stem());
    let named = named.unwrap_or(&twin);
    let read = |path: &str| import.neighbour(path).map(|bytes| Image::new(path, bytes));
    read(named).or_else(|error| {
        let is_elsewhere = matches!(error.kind, ErrorKind::NotFound | ErrorKind::OutsideFolder);
        let others = [resolver::file_name(named), &twin].into_iter().filter(|_| is_elsewhere);
        let image = others.filter_map(|path| read(path).ok()).next().ok_or(error)?;
        let message = format!("`{named}` is not there, so `{}` is used", image.name);
        import.warn(WarningKind::Repaired, "meta.image", message);
        Ok(image)
    })
}

fn frame((key, entry): (String, Frame)) -> SpriteFrame {
    // The width and height are those of the upright frame, however the image holds it.
    let Rect { x, y, w, h } = entry.frame;
    let mut frame = SpriteFrame::new(entry.filename.unwrap_or(key), PixelRect::new(x, y, w, h));
    if entry.rotated {
        (frame.is_rotated, frame.rect) = (true, PixelRect::new(x, y, h, w));
    }
    if let Some(kept) = entry.sprite_source_size {
        // Aseprite's inner padding makes the frame larger than what was kept, on every side.
        let start = |kept: i32, padding: u32| kept.saturating_sub_unsigned(padding / 2);
        frame.offset =
            [start(kept.x, w.saturating_sub(kept.w)), start(kept.y, h.saturating_sub(kept.h))];
    }
    frame.canvas = entry.source_size.map_or(frame.canvas, |size| [size.w, size.h]);
    let pivot = entry.pivot.or(entry.anchor).map_or([0.5; 2], |pivot| [pivot.x, pivot.y]);
    frame.pivot = point_on_canvas(&frame, pivot);
    frame
}

fn slice_keys(slice: schema::Slice, import: &Import) -> Result<Vec<(usize, Slice)>, Error> {
    import.reserve::<u8>(slice.keys.len().saturating_mul(slice.name.len()))?;
    let rect = |Rect { x, y, w, h }| PixelRect::new(x, y, w, h);
    let key = |key: schema::SliceKey| {
        let (center, pivot) = (key.center.map(rect), key.pivot.map(|pivot| [pivot.x, pivot.y]));
        let mut keyed = Slice::new(&slice.name, rect(key.bounds));
        (keyed.center, keyed.pivot) = (center, pivot);
        (key.frame, keyed)
    };
    Ok(slice.keys.into_iter().map(key).collect())
}

fn tag(FrameTag { name, from, to, direction, repeat }: FrameTag) -> Result<Tag, Error> {
    let passes = match repeat {
        None => 0,
        Some(Passes::Number(passes)) => passes,
        Some(Passes::Text(text)) => text.parse().map_err(|_| {
            Error::malformed(format!("its repeat, `{text}`, is no number"))
                .at(format!("clip `{name}`"))
        })?,
    };
    Ok(Tag { name, first: from, last: to, direction, passes })
}

/// TexturePacker's `animations`: lists of frame names.
fn listed(
    Entries(animations): Entries<Vec<String>>,
    frames: &[SpriteFrame],
    import: &Import,
) -> Result<Vec<Sequence>, Error> {
    let names = || frames.iter().map(|frame| frame.name.as_str());
    let indices: BTreeMap<&str, usize> = names().zip(0..).collect();
    let sequence = |(clip, members): (String, Vec<String>)| {
        import.reserve_keys::<(usize, Sprite)>(members.len())?;
        let index = |name: &String| {
            indices.get(name.as_str()).copied().ok_or_else(|| {
                let unknown = sinew_pose::Error::from(UnknownName::new("frame", name, names()));
                Error::from(unknown).at(format!("clip `{clip}`"))
            })
        };
        Ok(Sequence::new(&clip, members.iter().map(index).collect::<Result<_, _>>()?))
    };
    animations.into_iter().filter(|(_, members)| !members.is_empty()).map(sequence).collect()
}
