//! A plain image, cut into equal cells by the `grid` setting.

use sinew_pose::{Flipbook, Image, SpriteFrame};

use super::sequence::{Direction, Sequence, Tag};
use super::{DEFAULT_RATE, Draft, check_frame_count, image_size};
use crate::model::Import;
use crate::{Error, ErrorKind, Format, Grid, GridClip, Imported, WarningKind, resolver};

pub(crate) fn read(bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    let Some(grid) = &import.settings.grid else {
        let remedy = "give its columns and rows in the `grid` setting, or name its sheet's JSON";
        return Err(Error::new(
            ErrorKind::Settings,
            "an image does not say what its frames are",
            remedy,
        ));
    };
    let size = image_size(bytes)?;
    let rate = checked_rate(grid.speed.or(import.settings.frame_rate), "grid.speed")?;
    let cells = cells(grid, size, rate).map_err(|error| {
        Error::new(ErrorKind::Settings, error.to_string(), "change the `grid` setting")
    })?;
    check_frame_count(cells.count() as usize)?;
    if !cells.is_even() {
        let ([width, height], Grid { columns, rows, .. }) = (size, grid);
        let message = format!(
            "{width}×{height} pixels do not divide into {columns}×{rows} cells, so some are left \
             out; check `padding` and `margin`"
        );
        import.warn(WarningKind::Repaired, "grid", message);
    }
    let frame = |index| SpriteFrame::new(format!("{}_{index}", import.stem()), cells.cell(index));
    let frames: Vec<SpriteFrame> = (0..cells.count()).map(frame).collect();

    let whole = [GridClip::new(import.stem(), [0, cells.count() - 1])];
    let clips = if grid.clips.is_empty() { &whole } else { &grid.clips[..] };
    let sequence = |clip| sequence(clip, rate, frames.len(), import);
    let sequences = clips.iter().map(sequence).collect::<Result<_, _>>()?;
    let image = || Image::new(resolver::file_name(import.name()), bytes.into());
    let image = import.settings.meshes.then(image);
    Draft { size, image, frames, durations: Vec::new(), sequences }.finish(Format::Image, import)
}

fn cells(grid: &Grid, size: [u32; 2], rate: f32) -> Result<Flipbook, sinew_pose::Error> {
    let cells = Flipbook::new(size, [grid.columns, grid.rows], rate)?
        .with_spacing(grid.padding, grid.margin)?;
    grid.count.map_or(Ok(cells), |count| cells.with_count(count))
}

fn sequence(clip: &GridClip, rate: f32, count: usize, import: &Import) -> Result<Sequence, Error> {
    let [from, to] = clip.frames.map(|frame| frame as usize);
    let direction = match (clip.ping_pong, from <= to) {
        (false, true) => Direction::Forward,
        (false, false) => Direction::Reverse,
        (true, true) => Direction::Pingpong,
        (true, false) => Direction::PingpongReverse,
    };
    let (first, last) = (from.min(to), from.max(to));
    let tag = Tag { name: clip.name.clone(), first, last, direction, passes: 0 };
    let rate = checked_rate(clip.speed.or(Some(rate)), &format!("clip `{}`", clip.name))?;
    Ok(Sequence { rate: Some(rate), ..tag.unroll(count, import)? })
}

fn checked_rate(rate: Option<f32>, place: &str) -> Result<f32, Error> {
    match rate.unwrap_or(DEFAULT_RATE) {
        rate if rate.is_normal() && rate > 0.0 => Ok(rate),
        rate => {
            let remedy = "give more than 0 frames a second";
            Err(Error::new(ErrorKind::Settings, format!("its speed is {rate}"), remedy).at(place))
        }
    }
}
