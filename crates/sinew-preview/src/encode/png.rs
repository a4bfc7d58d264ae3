use std::convert::identity;

use super::Region;
use crate::canvas::{Canvas, Rgb, png_encoder};
use crate::take::{Take, spread};
use crate::{Error, Film, Options, caption};

/// Between the frames of a contact sheet, in pixels.
const GUTTER: u32 = 4;
const MAX_SHEET_SIDE: f64 = 8400.0;

/// Each frame stores only the rectangle that changed.
pub(crate) fn apng(
    film: &Film,
    options: &Options,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<u8>, Error> {
    let take = Take::whole(film, options)?;
    let mut bytes = Vec::new();
    let mut encoder = png_encoder(&mut bytes, options.width, options.height);
    encoder.set_animated(take.frames.len() as u32, 0).map_err(Error::encode)?;
    encoder.set_frame_delay(1, Film::FPS as u16).map_err(Error::encode)?;
    let mut writer = encoder.write_header().map_err(Error::encode)?;

    let mut shown: Option<Vec<Rgb>> = None;
    let mut write = |picture: Vec<Rgb>| {
        let region = Region::changed(shown.as_deref(), &picture, options.width as usize);
        writer.reset_frame_position()?;
        writer.set_frame_dimension(region.width as u32, region.height as u32)?;
        writer.set_frame_position(region.left as u32, region.top as u32)?;
        writer.write_image_data(region.crop(shown.insert(picture)).as_flattened())
    };
    take.stream(
        progress,
        |canvas| canvas.pixels().collect(),
        |_, pictures| pictures.into_iter().try_for_each(&mut write).map_err(Error::encode),
    )?;
    writer.finish().map_err(Error::encode)?;
    Ok(bytes)
}

pub(crate) fn contact_sheet(
    film: &Film,
    options: &Options,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<u8>, Error> {
    let frames = spread(film.frames.len(), options.sheet_frames);
    let rows = frames.len().isqrt();
    let columns = frames.len().div_ceil(rows);
    let (across, down) = (options.width + GUTTER, options.height + GUTTER);
    let (width, height) = (columns as u32 * across - GUTTER, rows as u32 * down - GUTTER);
    Error::check(
        "the contact sheet's longer side",
        width.max(height).into(),
        16.0,
        MAX_SHEET_SIDE,
    )?;

    let take = Take::new(film, frames, options)?;
    let mut sheet = Canvas::new(width, height, [255; 3]);
    take.stream(progress, identity, |indices, pictures| {
        for (index, mut picture) in indices.zip(pictures) {
            caption::draw_time(&mut picture, &take.font, take.frames[index]);
            sheet.paste(
                &picture,
                index % columns * across as usize,
                index / columns * down as usize,
            );
        }
        Ok(())
    })?;
    sheet.to_png()
}
