//! Flattening each frame's layers.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};

use sinew_pose::PixelRect;

use super::Rgba;
use super::cel::{Cel, Content, TileBits};
use super::document::{Document, Layer};
use crate::model::Import;
use crate::{Error, limits};

/// An image of `size`, with each frame in its cell.
pub(super) fn sheet(
    document: &Document,
    size: [u32; 2],
    cells: &[PixelRect],
    import: &Import,
) -> Result<Vec<Rgba>, Error> {
    let [width, height] = size.map(|side| side as usize);
    let pixels_to_spare = import.spare_bytes();
    import.reserve::<Rgba>(width.saturating_mul(height))?;
    let mut sheet = Sheet { pixels: vec![[0; 4]; width * height], width, pixels_to_spare };
    let mut bitmaps =
        Bitmaps { document, import, cels: BTreeMap::new(), tilesets: BTreeMap::new() };
    let mut palette = [[0; 4]; 256];
    for (index, (frame, &cell)) in document.frames.iter().zip(cells).enumerate() {
        frame.recolored.iter().for_each(|&(entry, color)| palette[usize::from(entry)] = color);
        let is_shown = |(layer, _): &(&usize, &Cel)| document.layers[**layer].opacity > 0.0;
        let mut cels: Vec<(&usize, &Cel)> = frame.cels.iter().filter(is_shown).collect();
        cels.sort_by_key(|(layer, cel)| (**layer as i64 + i64::from(cel.lift), cel.lift));
        for (&number, cel) in cels {
            let layer = document.layers[number];
            let color = |pixel: &[u8]| match *pixel {
                [red, green, blue, alpha] => [red, green, blue, alpha],
                [grey, alpha] => [grey, grey, grey, alpha],
                [entry] if entry != document.clear_index || layer.is_background => {
                    palette[usize::from(entry)]
                }
                _ => [0; 4],
            };
            let place = |error: Error| error.at(format!("frame {index}, layer {number}"));
            let bitmap = bitmaps.get(index, number).map_err(place)?;
            sheet.draw(cell, (cel, layer), bitmap, color).map_err(place)?;
        }
    }
    Ok(sheet.pixels)
}

struct Sheet {
    pixels: Vec<Rgba>,
    width: usize,
    /// Linked cels cost time but no memory, so what is drawn has a limit too.
    pixels_to_spare: u64,
}

impl Sheet {
    fn draw(
        &mut self,
        cell: PixelRect,
        (cel, layer): (&Cel, Layer),
        bitmap: &Bitmap,
        color: impl Fn(&[u8]) -> Rgba,
    ) -> Result<(), Error> {
        let overlap = |start: i32, length: usize, canvas: u32| {
            start.max(0)..(i64::from(start) + length as i64).min(canvas.into()) as i32
        };
        let ([left, top], [width, height]) = (cel.position, bitmap.size);
        let (columns, rows) = (overlap(left, width, cell.width), overlap(top, height, cell.height));
        let too_much = || limits::passed("it draws more than the `expansion` limit allows".into());
        let drawn = columns.len().max(1) as u64 * rows.len() as u64;
        self.pixels_to_spare = self.pixels_to_spare.checked_sub(drawn).ok_or_else(too_much)?;

        let opacity = layer.opacity * f32::from(cel.opacity) / 255.0;
        for y in rows {
            for x in columns.clone() {
                let above = color(bitmap.pixel((y - top) as usize * width + (x - left) as usize));
                let below =
                    &mut self.pixels[(cell.y + y) as usize * self.width + (cell.x + x) as usize];
                *below = layer.mode.over(*below, above, opacity);
            }
        }
        Ok(())
    }
}

/// A cel's pixels, in the file's colour mode.
struct Bitmap<'a> {
    size: [usize; 2],
    pixel_bytes: usize,
    bytes: Cow<'a, [u8]>,
}

impl Bitmap<'_> {
    fn pixel(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.pixel_bytes..][..self.pixel_bytes]
    }
}

/// Unpacks each cel and tileset once, when it is first drawn.
struct Bitmaps<'a> {
    document: &'a Document<'a>,
    import: &'a Import<'a>,
    /// By frame and layer.
    cels: BTreeMap<(usize, usize), Bitmap<'a>>,
    tilesets: BTreeMap<u32, Cow<'a, [u8]>>,
}

impl<'a> Bitmaps<'a> {
    fn get(&mut self, frame: usize, layer: usize) -> Result<&Bitmap<'a>, Error> {
        let Self { document, import, .. } = *self;
        let content = |frame: usize| Some(&document.frames.get(frame)?.cels.get(&layer)?.content);
        let frame = if let Some(&Content::Linked(other)) = content(frame) { other } else { frame };
        if !self.cels.contains_key(&(frame, layer)) {
            let pixel_bytes = document.pixel_bytes;
            let (size, bytes) = match content(frame) {
                Some(Content::Image(image)) => (image.size, image.unpack(pixel_bytes, import)?),
                Some(Content::Tilemap(tiles, bits)) => {
                    self.lay_tiles(&tiles.unpack(4, import)?, tiles.size, *bits, layer)?
                }
                _ => {
                    return Err(Error::malformed(format!("it links to nothing, in frame {frame}")));
                }
            };
            self.cels.insert((frame, layer), Bitmap { size, pixel_bytes, bytes });
        }
        Ok(&self.cels[&(frame, layer)])
    }

    /// The size and the pixels of a tilemap.
    fn lay_tiles(
        &mut self,
        tiles: &[u8],
        [columns, rows]: [usize; 2],
        bits: TileBits,
        layer: usize,
    ) -> Result<([usize; 2], Cow<'a, [u8]>), Error> {
        let Self { document, import, .. } = *self;
        let found =
            document.layers[layer].tileset.and_then(|id| document.tilesets.get_key_value(&id));
        let (&id, tileset) =
            found.ok_or_else(|| Error::malformed("it has tiles but no tileset"))?;
        let (step, [across, down]) = (document.pixel_bytes, tileset.tile_size);
        let source = match self.tilesets.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(room) => room.insert(tileset.unpack(step, import)?),
        };
        let (width, height) = (columns * across, rows * down);
        import.reserve::<u8>(width.saturating_mul(height).saturating_mul(step))?;
        let clear = if step == 1 { document.clear_index } else { 0 };
        let mut bytes = vec![clear; width * height * step];
        for (index, pixel) in bytes.chunks_exact_mut(step).enumerate() {
            let (x, y) = (index % width, index / width);
            let tile = u32::from_le_bytes(tiles.as_chunks().0[y / down * columns + x / across]);
            let from = bits.pixel(tile, [x % across, y % down], tileset.tile_size);
            if let Some(shown) = from.and_then(|from| source.chunks_exact(step).nth(from)) {
                pixel.copy_from_slice(shown);
            }
        }
        Ok(([width, height], bytes.into()))
    }
}
