//! Aseprite's own files. The visible layers of each frame are flattened into a cell of one image.
//!
//! The published readers panic on damaged files or inflate without a limit, hence this one.

mod blend;
mod cel;
mod cursor;
mod document;
mod paint;

use sinew_pose::{Image, PixelRect, SpriteFrame, SpriteSheet};

use self::document::Document;
use super::{Draft, add_slice};
use crate::model::Import;
use crate::{Error, ErrorKind, Format, Imported};

/// sRGB, and alpha that is not multiplied in.
type Rgba = [u8; 4];

pub(crate) fn read(bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    let document = Document::read(bytes, import)?;
    let (size, cells) = lay_out(document.size, document.frames.len())?;
    let paint = || encode(size, &paint::sheet(&document, size, &cells, import)?, import);
    let image = import.settings.meshes.then(paint).transpose()?;

    let frame = |(index, cell)| SpriteFrame::new(format!("{}_{index}", import.stem()), cell);
    let mut frames: Vec<SpriteFrame> = cells.into_iter().enumerate().map(frame).collect();
    document.slices.into_iter().try_for_each(|keys| add_slice(&mut frames, keys, import))?;
    let sequences = document.tags.into_iter().map(|tag| tag.unroll(frames.len(), import));
    let sequences = sequences.collect::<Result<_, _>>()?;
    let durations = document.frames.iter().map(|frame| Some(frame.seconds)).collect();
    Draft { size, image, frames, durations, sequences }.finish(Format::Aseprite, import)
}

/// The size of a nearly square grid of `count` cells, and the cells.
fn lay_out([width, height]: [u32; 2], count: usize) -> Result<([u32; 2], Vec<PixelRect>), Error> {
    let count = count as u32;
    let columns = (count * height / width).isqrt().min(count).max(1);
    let size = [columns * width, count.div_ceil(columns) * height];
    if size.iter().any(|&side| side > SpriteSheet::MAX_SIZE) {
        let most = SpriteSheet::MAX_SIZE;
        let problem =
            format!("{count} frames of {width}×{height} do not fit in {most}×{most} pixels");
        return Err(Error::new(ErrorKind::Limit, problem, "split the file"));
    }
    let cell = |index| {
        let (x, y) = (index % columns * width, index / columns * height);
        PixelRect::new(x as i32, y as i32, width, height)
    };
    Ok((size, (0..count).map(cell).collect()))
}

fn encode([width, height]: [u32; 2], pixels: &[Rgba], import: &Import) -> Result<Image, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()
    });
    written.map_err(|error| Error::malformed(format!("its frames make no image: {error}")))?;
    Ok(Image::new(format!("{}.png", import.stem()), bytes))
}
