//! Makes `.aseprite` files.

use miniz_oxide::deflate::compress_to_vec_zlib;

pub(super) const VISIBLE: u16 = 1;
pub(super) const BACKGROUND: u16 = 8;
pub(super) const REFERENCE: u16 = 64;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(longs: &[i32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn block(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as i32 + 6]), words(&[kind]), body].concat()
}

/// Frame `n` lasts 100 × (`n` + 1) ms.
pub(super) fn file([width, height]: [u16; 2], bits: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut bytes = words(&[frames.len() as u16, width, height, bits, 1, 0, 100]);
    bytes.resize(122, 0);
    for (index, chunks) in (1_u16..).zip(frames) {
        let count = chunks.len() as u16;
        let header = words(&[count, index.wrapping_mul(100), 0, count, 0]);
        bytes.extend(block(0xF1FA, &[&header, &chunks.concat()]));
    }
    block(0xA5E0, &[&bytes])
}

/// `kind` is 0 for pixels, 1 for a group and 2 for tiles.
pub(super) fn layer(flags: u16, [kind, level]: [u16; 2], mode: u16, opacity: u16) -> Vec<u8> {
    block(0x2004, &[&words(&[flags, kind, level, 0, 0, mode, opacity, 0]), &string("ink"), &[0; 4]])
}

pub(super) fn plain_layer() -> Vec<u8> {
    layer(VISIBLE, [0, 0], 0, 255)
}

#[derive(Clone, Copy)]
pub(super) struct Cel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub lift: i16,
}

impl Cel {
    pub(super) fn on(layer: u16) -> Self {
        Self { layer, at: [0, 0], opacity: 255, lift: 0 }
    }

    fn chunk(self, kind: u16, content: &[&[u8]]) -> Vec<u8> {
        let place = words(&[self.layer, self.at[0] as u16, self.at[1] as u16]);
        let how = words(&[kind, self.lift as u16]);
        block(0x2005, &[&place, &[self.opacity], &how, &[0; 5], &content.concat()])
    }

    pub(super) fn pixels(self, size: [u16; 2], bytes: &[u8]) -> Vec<u8> {
        self.chunk(2, &[&words(&size), &compress_to_vec_zlib(bytes, 6)])
    }

    pub(super) fn raw(self, size: [u16; 2], bytes: &[u8]) -> Vec<u8> {
        self.chunk(0, &[&words(&size), bytes])
    }

    pub(super) fn link(self, frame: u16) -> Vec<u8> {
        self.chunk(1, &[&words(&[frame])])
    }

    /// One row. Bit 8 of a tile flips it in X, bit 9 in Y, and bit 10 diagonally.
    pub(super) fn tiles(self, tiles: &[i32]) -> Vec<u8> {
        let (size, masks) = (words(&[tiles.len() as u16, 1, 32]), longs(&[255, 256, 512, 1024]));
        self.chunk(3, &[&size, &masks, &[0; 10], &compress_to_vec_zlib(&longs(tiles), 6)])
    }
}

pub(super) fn tileset(count: i32, size: [u16; 2], bytes: &[u8]) -> Vec<u8> {
    let data = compress_to_vec_zlib(bytes, 6);
    let length = longs(&[data.len() as i32]);
    block(0x2023, &[&longs(&[0, 2, count]), &words(&size), &[0; 16], &string(""), &length, &data])
}

pub(super) fn tag(name: &str, frames: [u16; 2], direction: u8, repeats: u16) -> Vec<u8> {
    let (count, frames, repeats) = (words(&[1, 0, 0, 0, 0]), words(&frames), words(&[repeats]));
    block(0x2018, &[&count, &frames, &[direction], &repeats, &[0; 10], &string(name)])
}

/// Each key is a frame, a rectangle and a pivot.
pub(super) fn slice(name: &str, keys: &[[i32; 7]]) -> Vec<u8> {
    block(0x2022, &[&longs(&[keys.len() as i32, 2, 0]), &string(name), &longs(keys.as_flattened())])
}

pub(super) fn palette(colors: &[[u8; 4]]) -> Vec<u8> {
    let entries: Vec<u8> = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
    let count = colors.len() as i32;
    block(0x2019, &[&longs(&[count, 0, count - 1, 0, 0]), &entries])
}

pub(super) fn old_palette(skip: u8, [red, green, blue, _]: [u8; 4]) -> Vec<u8> {
    block(0x0004, &[&[1, 0, skip, 1, red, green, blue]])
}
