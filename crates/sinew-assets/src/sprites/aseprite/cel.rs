//! What one layer holds in one frame, and how that becomes pixels.

use std::borrow::Cow;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::cursor::Cursor;
use crate::model::Import;
use crate::{Error, ErrorKind};

pub(super) struct Cel<'a> {
    /// Of its top left corner, on the canvas.
    pub position: [i32; 2],
    pub opacity: u8,
    /// How many layers it is moved towards the front.
    pub lift: i16,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// The same as in that frame.
    Linked(usize),
    Image(Packed<'a>),
    Tilemap(Packed<'a>, TileBits),
}

/// Rows of pixels or tiles, as the file holds them.
pub(super) struct Packed<'a> {
    pub size: [usize; 2],
    bytes: &'a [u8],
    is_compressed: bool,
}

/// Which bits of a tile say what.
#[derive(Clone, Copy)]
pub(super) struct TileBits {
    index: u32,
    flip_x: u32,
    flip_y: u32,
    transpose: u32,
}

pub(super) struct Tileset<'a> {
    pub tile_size: [usize; 2],
    /// Every tile, one below another; `None` if they are in another file.
    tiles: Option<Packed<'a>>,
}

impl<'a> Cel<'a> {
    /// The cel's layer, of which there are `layers`, and the cel.
    pub(super) fn read(chunk: &mut Cursor<'a>, layers: usize) -> Result<(usize, Self), Error> {
        let layer = chunk.u16()?.into();
        if layer >= layers {
            return Err(chunk.error(format!("a cel is in layer {layer}, of only {layers}")));
        }
        let position = [chunk.i16()?.into(), chunk.i16()?.into()];
        let (opacity, kind, lift) = (chunk.u8()?, chunk.u16()?, chunk.i16()?);
        chunk.skip(5)?;
        let content = match kind {
            1 => Content::Linked(chunk.u16()?.into()),
            0 | 2 => {
                let (size, bytes) = (chunk.size()?, chunk.rest());
                Content::Image(Packed { size, bytes, is_compressed: kind == 2 })
            }
            3 => tilemap(chunk)?,
            _ => return Err(chunk.error(format!("a cel is of the unknown type {kind}"))),
        };
        Ok((layer, Self { position, opacity, lift, content }))
    }
}

fn tilemap<'a>(chunk: &mut Cursor<'a>) -> Result<Content<'a>, Error> {
    let size = chunk.size()?;
    if chunk.u16()? != 32 {
        return Err(chunk.error("a tilemap's tiles are not of 32 bits"));
    }
    let (index, flip_x, flip_y, transpose) =
        (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?);
    chunk.skip(10)?;
    let tiles = Packed { size, bytes: chunk.rest(), is_compressed: true };
    Ok(Content::Tilemap(tiles, TileBits { index, flip_x, flip_y, transpose }))
}

impl<'a> Packed<'a> {
    /// Exactly as many items of `item_bytes` as its size says, however many the data would give.
    pub(super) fn unpack(
        &self,
        item_bytes: usize,
        import: &Import,
    ) -> Result<Cow<'a, [u8]>, Error> {
        let [width, height] = self.size;
        let length = width.saturating_mul(height).saturating_mul(item_bytes);
        import.reserve::<u8>(length)?;
        let bytes = if self.is_compressed {
            decompress_to_vec_zlib_with_limit(self.bytes, length).ok().map(Cow::Owned)
        } else {
            self.bytes.get(..length).map(Cow::Borrowed)
        };
        let damaged =
            || Error::malformed(format!("its data is not that of {width}×{height} pixels"));
        bytes.filter(|bytes| bytes.len() == length).ok_or_else(damaged)
    }
}

impl TileBits {
    /// Which pixel of the tileset `tile` shows at `[x, y]` within it, if any.
    pub(super) fn pixel(self, tile: u32, [x, y]: [usize; 2], size: [usize; 2]) -> Option<usize> {
        let [width, height] = size;
        let x = if tile & self.flip_x != 0 { width - 1 - x } else { x };
        let y = if tile & self.flip_y != 0 { height - 1 - y } else { y };
        let (x, y) = if tile & self.transpose != 0 { (y, x) } else { (x, y) };
        let first = ((tile & self.index) as usize).checked_mul(width * height)?;
        first.checked_add(y * width + x).filter(|_| x < width && y < height)
    }
}

impl<'a> Tileset<'a> {
    /// The tileset's number, and the tileset.
    pub(super) fn read(chunk: &mut Cursor<'a>) -> Result<(u32, Self), Error> {
        const EXTERNAL: u32 = 1;
        const EMBEDDED: u32 = 2;
        let (id, flags, count, tile_size) =
            (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.size()?);
        chunk.skip(16)?;
        chunk.string()?;
        chunk.skip(if flags & EXTERNAL != 0 { 8 } else { 0 })?;
        let mut tiles = None;
        if flags & EMBEDDED != 0 {
            let length = chunk.u32()? as usize;
            let size = [tile_size[0], tile_size[1].saturating_mul(count as usize)];
            tiles = Some(Packed { size, bytes: chunk.take(length)?.rest(), is_compressed: true });
        }
        Ok((id, Self { tile_size, tiles }))
    }

    pub(super) fn unpack(
        &self,
        pixel_bytes: usize,
        import: &Import,
    ) -> Result<Cow<'a, [u8]>, Error> {
        let elsewhere = || {
            let remedy = "export the sprite as a sheet with JSON";
            Error::new(ErrorKind::Unsupported, "its tileset is in another file", remedy)
        };
        self.tiles.as_ref().ok_or_else(elsewhere)?.unpack(pixel_bytes, import)
    }
}
