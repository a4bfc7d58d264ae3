use crate::{Error, Place, text};

/// Reads little-endian fields from one part of a file, and never beyond it.
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    /// Of the first of `bytes`, in the file.
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> Error {
        Error::malformed(problem).at(Place::Byte(self.offset))
    }

    /// All that is left.
    pub(super) fn rest(&self) -> &'a [u8] {
        self.bytes
    }

    pub(super) fn take(&mut self, count: usize) -> Result<Self, Error> {
        let bytes = self.bytes.split_off(..count).ok_or_else(|| self.error("it is cut short"))?;
        self.offset += count;
        Ok(Self { bytes, offset: self.offset - count })
    }

    pub(super) fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.take(count).map(drop)
    }

    /// The body of a frame or a chunk, which starts with a size that counts itself.
    pub(super) fn block(&mut self) -> Result<Self, Error> {
        let size = self.u32()? as usize;
        self.take(size.saturating_sub(4))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.take(N).map(|taken| std::array::from_fn(|index| taken.bytes[index]))
    }

    pub(super) fn u8(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16, Error> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn i16(&mut self) -> Result<i16, Error> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, Error> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn i32(&mut self) -> Result<i32, Error> {
        self.array().map(i32::from_le_bytes)
    }

    /// A width and a height.
    pub(super) fn size(&mut self) -> Result<[usize; 2], Error> {
        Ok([self.u16()?.into(), self.u16()?.into()])
    }

    pub(super) fn string(&mut self) -> Result<String, Error> {
        let length = self.u16()?.into();
        Ok(text::decode(self.take(length)?.bytes).into_owned())
    }
}
