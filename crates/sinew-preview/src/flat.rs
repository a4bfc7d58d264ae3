//! Sprites, drawn pixel for pixel.

use std::collections::BTreeSet;

use glam::IVec2;
use sinew_pose::{Sprite, SpriteSheet};

use crate::canvas::{Canvas, Rgb};
use crate::scene::{BACKDROP, Texels};
use crate::{Error, Frame, Options};

/// The decoded images of a film's sheets.
#[derive(Debug, Default)]
pub(crate) struct Sheets(Vec<(SpriteSheet, Texels)>);

impl Sheets {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Decodes the image of `sheet`, unless that has been done.
    pub(crate) fn add(&mut self, sheet: &SpriteSheet) -> Result<(), Error> {
        if self.0.iter().all(|(known, _)| known != sheet) {
            let refuse = |problem| Error::Sheet { name: sheet.name().to_owned(), problem };
            let image = sheet.image().ok_or_else(|| refuse("it has no image".into()))?;
            let texels = Texels::decode(&image.bytes).map_err(|error| refuse(error.to_string()))?;
            if texels.size() != sheet.size().map(|side| side as usize) {
                return Err(refuse("its image is not of the size that it states".into()));
            }
            self.0.push((sheet.clone(), texels));
        }
        Ok(())
    }

    /// Calls `visit` with each pixel of an upright sprite, and its place from the pivot, Y down.
    fn for_each_pixel(&self, sprite: &Sprite, mut visit: impl FnMut(IVec2, [u8; 4])) {
        let Some((_, texels)) = self.0.iter().find(|(sheet, _)| sheet == sprite.sheet()) else {
            return;
        };
        let (frame, [corner, _]) = (sprite.frame(), bounds(sprite));
        let (left, top, width) = (frame.rect.x, frame.rect.y, frame.rect.width as i32);
        for y in 0..frame.rect.height as i32 {
            for x in 0..width {
                let upright = if frame.is_rotated { [y, width - 1 - x] } else { [x, y] };
                visit(
                    corner + IVec2::from(upright),
                    texels.get((left + x) as usize, (top + y) as usize),
                );
            }
        }
    }

    /// The colours that the sprites of `frames` have over the backdrop, unless more than `most`.
    pub(crate) fn colors(&self, frames: &[Frame], most: usize) -> Vec<Rgb> {
        let (mut colors, mut seen) = (BTreeSet::new(), Vec::new());
        for sprite in frames.iter().flat_map(|frame| &frame.sprites) {
            if !seen.contains(&sprite) {
                seen.push(sprite);
                self.for_each_pixel(sprite, |_, texel| _ = colors.insert(over(BACKDROP, texel)));
            }
            if colors.len() > most {
                return Vec::new();
            }
        }
        colors.into_iter().collect()
    }
}

/// A still view that holds every sprite of a film, with their pivots at one point.
pub(crate) struct FlatView {
    picture: IVec2,
    /// The sprites' pixel that lies in the middle of the picture.
    middle: IVec2,
    /// A sprite's pixel is this many of the picture's across.
    zoom: i32,
    /// For sprites that are larger than the picture, one pixel in this many is drawn.
    skip: i32,
}

impl FlatView {
    pub(crate) fn new(frames: &[Frame], options: &Options) -> Self {
        let all = frames.iter().flat_map(|frame| &frame.sprites).map(bounds);
        let [low, high] = all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let picture = IVec2::new(options.width as i32, options.height as i32);
        let extent = (high - low).max(IVec2::ONE);
        Self {
            picture,
            middle: low + extent / 2,
            // The rest is room for the captions.
            zoom: (picture * 3 / 4 / extent).min_element().max(1),
            skip: ((extent - 1) / picture).max_element() + 1,
        }
    }

    pub(crate) fn draw(&self, sheets: &Sheets, sprites: &[Sprite]) -> Canvas {
        let mut canvas = Canvas::new(self.picture.x as u32, self.picture.y as u32, BACKDROP);
        let mut plot = |place: IVec2, texel| {
            let place = place - self.middle;
            let start = self.picture / 2 + place / self.skip * self.zoom;
            let (start, end) = (start.max(IVec2::ZERO), (start + self.zoom).min(self.picture));
            if place % self.skip == IVec2::ZERO {
                for (x, y) in (start.y..end.y).flat_map(|y| (start.x..end.x).map(move |x| (x, y))) {
                    let (x, y) = (x as usize, y as usize);
                    canvas.set(x, y, over(canvas.get(x, y), texel));
                }
            }
        };
        sprites.iter().for_each(|sprite| sheets.for_each_pixel(sprite, &mut plot));
        canvas
    }
}

/// Its top left and bottom right corners, in whole pixels from its pivot.
fn bounds(sprite: &Sprite) -> [IVec2; 2] {
    let (shown, pivot) = (sprite.frame().shown(), sprite.pivot().map(|part| part.floor() as i32));
    let corner = IVec2::new(shown.x, shown.y) - IVec2::from(pivot);
    [corner, corner + IVec2::new(shown.width as i32, shown.height as i32)]
}

/// Mixes sRGB values as they are, as pixel editors do.
fn over(below: Rgb, above: [u8; 4]) -> Rgb {
    let alpha = u32::from(above[3]);
    std::array::from_fn(|channel| {
        let (above, below) = (u32::from(above[channel]), u32::from(below[channel]));
        ((above * alpha + below * (255 - alpha) + 127) / 255) as u8
    })
}
