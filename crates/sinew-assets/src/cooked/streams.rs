//! Sections, each a few streams of like bytes that are compressed apart.

use std::borrow::Cow;

use miniz_oxide::{deflate, inflate};

use super::container::damaged;
use super::shared::Tables;
use super::stored::Stored;
use crate::{Error, Limits};

/// Counts, names and single values.
pub(super) const FIELDS: usize = 0;
/// Images, as their files store them.
pub(super) const FILES: usize = 1;
/// The first of four planes, which hold the bytes of columns from the lowest up.
pub(super) const PLANES: usize = 2;
const STREAMS: usize = PLANES + 4;

/// No DEFLATE stream grows by more than this.
const MAX_INFLATION: usize = 1032;

pub(super) struct Writer {
    pub streams: [Vec<u8>; STREAMS],
    pub tables: Tables,
    /// Whether images are wanted.
    pub has_looks: bool,
    sections: Vec<u8>,
}

impl Writer {
    pub(super) fn new(has_looks: bool) -> Self {
        let (streams, tables, sections) = Default::default();
        Self { streams, tables, has_looks, sections }
    }

    pub(super) fn put<T: Stored>(&mut self, value: &T) -> &mut Self {
        value.write(self);
        self
    }

    /// Returns the bytes that the section takes, but for its files.
    pub(super) fn end_section(&mut self) -> usize {
        let (start, files) = (self.sections.len(), self.streams[FILES].len());
        for (index, stream) in std::mem::take(&mut self.streams).into_iter().enumerate() {
            let packed = (index != FILES).then(|| deflate::compress_to_vec(&stream, 9));
            // Inflating costs more time than a few per cent are worth.
            let packed = packed.filter(|packed| packed.len() < stream.len() - stream.len() / 16);
            let stored = packed.as_ref().unwrap_or(&stream);
            write_count(&mut self.sections, stream.len());
            write_count(&mut self.sections, stored.len());
            self.sections.extend(stored);
        }
        self.sections.len() - start - files
    }

    pub(super) fn into_sections(self) -> Vec<u8> {
        self.sections
    }
}

pub(super) struct Reader<'a> {
    pub limits: &'a Limits,
    pub tables: Tables,
    /// Each with how much of it has been read.
    streams: [(Cow<'a, [u8]>, usize); STREAMS],
    later_sections: &'a [u8],
    file_bytes: u64,
    decoded_bytes: u64,
}

impl<'a> Reader<'a> {
    pub(super) fn new(sections: &'a [u8], limits: &'a Limits) -> Self {
        let (tables, streams, decoded_bytes) = Default::default();
        let file_bytes = sections.len() as u64;
        Self { limits, tables, streams, later_sections: sections, file_bytes, decoded_bytes }
    }

    pub(super) fn has_section(&self) -> bool {
        !self.later_sections.is_empty()
    }

    /// Opens the next section, which `read` must use up.
    pub(super) fn section<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let whole = || {
            for index in 0..STREAMS {
                self.streams[index] = (self.next_stream()?, 0);
            }
            let value = read(self)?;
            let is_used_up = (0..STREAMS).all(|stream| self.left(stream).is_empty());
            if is_used_up { Ok(value) } else { Err(damaged("it has bytes left over")) }
        };
        whole().map_err(|error| error.at(name))
    }

    fn next_stream(&mut self) -> Result<Cow<'a, [u8]>, Error> {
        let length = read_count(&mut self.later_sections)?;
        let stored = read_count(&mut self.later_sections)?;
        let stored = self.later_sections.split_off(..stored).ok_or_else(ends_early)?;
        if stored.len() == length {
            return Ok(stored.into());
        }
        let broken = || damaged("its compressed data is broken");
        if length / MAX_INFLATION > stored.len() {
            return Err(broken());
        }
        self.reserve::<u8>(length)?;
        let mut bytes = vec![0; length];
        let input = std::iter::once(stored);
        match inflate::decompress_slice_iter_to_slice(&mut bytes, input, false, true) {
            Ok(written) if written == length => Ok(bytes.into()),
            _ => Err(broken()),
        }
    }

    pub(super) fn get<T: Stored>(&mut self) -> Result<T, Error> {
        T::read(self)
    }

    /// Accounts for `count` values, before the memory for them is taken.
    pub(super) fn reserve<T>(&mut self, count: usize) -> Result<(), Error> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        self.decoded_bytes = self.decoded_bytes.saturating_add(bytes);
        self.limits.check_decoded(self.decoded_bytes, self.file_bytes)
    }

    /// Reads the length of a list whose items each take a byte or more of `stream`, and accounts
    /// for it.
    pub(super) fn length_of<T>(&mut self, stream: usize) -> Result<usize, Error> {
        let length = self.count()?;
        if length > self.left(stream).len() {
            return Err(ends_early());
        }
        self.reserve::<T>(length)?;
        Ok(length)
    }

    pub(super) fn count(&mut self) -> Result<usize, Error> {
        let mut left = self.left(FIELDS);
        let count = read_count(&mut left)?;
        self.streams[FIELDS].1 = self.streams[FIELDS].0.len() - left.len();
        Ok(count)
    }

    pub(super) fn take(&mut self, stream: usize, length: usize) -> Result<&[u8], Error> {
        let (bytes, read) = &mut self.streams[stream];
        let taken = bytes[*read..].get(..length).ok_or_else(ends_early)?;
        *read += length;
        Ok(taken)
    }

    fn left(&self, stream: usize) -> &[u8] {
        let (bytes, read) = &self.streams[stream];
        &bytes[*read..]
    }
}

/// LEB128: seven bits a byte, lowest first.
pub(super) fn write_count(out: &mut Vec<u8>, mut count: usize) {
    while count >= 0x80 {
        out.push(count as u8 | 0x80);
        count >>= 7;
    }
    out.push(count as u8);
}

fn read_count(bytes: &mut &[u8]) -> Result<usize, Error> {
    let mut count = 0_u64;
    for shift in (0..63).step_by(7) {
        let byte = *bytes.split_off_first().ok_or_else(ends_early)?;
        count |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return count.try_into().map_err(|_| ends_early());
        }
    }
    Err(damaged("a count is too large"))
}

fn ends_early() -> Error {
    damaged("it claims more data than it has")
}
