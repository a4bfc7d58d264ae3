use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use super::Region;
use super::palette::{Histogram, Palette};
use crate::take::{Take, spread};
use crate::{Error, Film, Options};

/// How many frames, evenly chosen, the palette is made from.
const PALETTE_FRAMES: usize = 12;
/// Sprites keep their colours exactly if they have no more than this. The rest are for text.
const EXACT_COLORS: usize = 240;
/// The one index that is not a colour: it keeps the pixel of the frame before.
const UNCHANGED: u8 = Palette::MAX_COLORS as u8;

pub(crate) fn gif(
    film: &Film,
    options: &Options,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<u8>, Error> {
    let take = Take::whole(film, options)?;
    let palette = palette(film, &take);
    let mut table = palette.colors();
    table.resize(256, [0; 3]);
    let (width, height) = (options.width as u16, options.height as u16);
    let mut encoder =
        Encoder::new(Vec::new(), width, height, table.as_flattened()).map_err(Error::encode)?;
    encoder.set_repeat(Repeat::Infinite).map_err(Error::encode)?;

    let mut shown: Option<Vec<u8>> = None;
    let write = |_, mut pictures: Vec<Vec<u8>>| {
        let compress = |(index, picture): (usize, &Vec<u8>)| {
            let before = index.checked_sub(1).map(|index| &pictures[index]).or(shown.as_ref());
            compress(before.map(Vec::as_slice), picture, width.into())
        };
        let frames: Vec<Frame> = pictures.par_iter().enumerate().map(compress).collect();
        shown = pictures.pop();
        frames
            .iter()
            .try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))
            .map_err(Error::encode)
    };
    take.stream(progress, |canvas| palette.quantize(&canvas), write)?;
    encoder.into_inner().map_err(Error::encode)
}

/// One palette for the whole film, so that no colour flickers.
fn palette(film: &Film, take: &Take) -> Palette {
    let mut samples = spread(film.frames.len(), PALETTE_FRAMES);
    // Text has colours of its own, and may be too brief for those frames to catch.
    samples.extend(film.frames.iter().position(|frame| !frame.events.is_empty()));
    samples.extend(film.frames.iter().position(|frame| !frame.caption.is_empty()));
    samples.sort_unstable();
    samples.dedup();
    let histograms = samples.into_par_iter().map(|index| Histogram::of(&take.draw(index)));
    let exact = film.sheets.colors(&film.frames, EXACT_COLORS);
    Palette::new(histograms.reduce(Histogram::default, Histogram::merge), &exact)
}

/// The rectangle that changed. Marking the pixels in it that did not usually packs better, but not
/// while the camera moves, so both ways are tried.
fn compress(before: Option<&[u8]>, picture: &[u8], width: usize) -> Frame<'static> {
    let region = Region::changed(before, picture, width);
    let frame = |pixels: Vec<u8>, transparent| {
        let mut frame = Frame {
            delay: (100 / Film::FPS) as u16,
            dispose: DisposalMethod::Keep,
            transparent,
            left: region.left as u16,
            top: region.top as u16,
            width: region.width as u16,
            height: region.height as u16,
            buffer: pixels.into(),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    };
    let pixels = region.crop(picture);
    let Some(before) = before else { return frame(pixels, None) };
    let pairs = pixels.iter().zip(region.crop(before));
    let changes = pairs.map(|(&new, old)| if new == old { UNCHANGED } else { new }).collect();
    let [marked, plain] = [changes, pixels].map(|pixels| frame(pixels, Some(UNCHANGED)));
    std::cmp::min_by_key(marked, plain, |frame| frame.buffer.len())
}
