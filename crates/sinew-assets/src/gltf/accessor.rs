//! Typed arrays: strided, quantised or sparse.

use super::document::Document;
use super::item;
use super::schema::{Accessor, Component, Shape, Sparse};
use crate::Error;

impl Component {
    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number that `bytes` start with; an `f64` holds every type exactly.
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// Maps an integer's range to 0..1 or -1..1.
    fn normalize(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / 127.0).max(-1.0),
            Self::U8 => value / 255.0,
            Self::I16 => (value / 32767.0).max(-1.0),
            Self::U16 => value / 65535.0,
            Self::U32 | Self::F32 => value,
        }
    }
}

impl Shape {
    pub(super) fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Mat2 => 4,
            Self::Mat3 => 9,
            Self::Mat4 => 16,
        }
    }
}

/// What an accessor's numbers can be read as.
pub(super) trait Number: Copy + Default {
    fn convert(value: f64, accessor: &Accessor) -> Self;
}

impl Number for f32 {
    fn convert(value: f64, accessor: &Accessor) -> Self {
        (if accessor.normalized { accessor.component_type.normalize(value) } else { value }) as f32
    }
}

/// An index. What is none becomes one that is out of every range.
impl Number for u32 {
    fn convert(value: f64, _: &Accessor) -> Self {
        if value >= 0.0 { value as u32 } else { u32::MAX }
    }
}

/// Elements that are known to lie inside their buffer view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Elements<'a> {
    fn new(
        view: &'a [u8],
        offset: usize,
        stride: usize,
        size: usize,
        count: usize,
    ) -> Result<Self, Error> {
        let stride = if stride == 0 { size } else { stride };
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        match view.get(offset..offset.saturating_add(length)) {
            Some(bytes) if stride >= size => Ok(Self { bytes, stride }),
            _ => Err(Error::malformed(format!(
                "{count} elements of {size} bytes, {stride} apart, do not fit its {} bytes of data",
                view.len().saturating_sub(offset)
            ))),
        }
    }

    fn iter(&self) -> impl Iterator<Item = &'a [u8]> {
        self.bytes.chunks(self.stride)
    }
}

impl Accessor {
    fn element_size(&self) -> usize {
        self.shape.width() * self.component_type.size()
    }

    fn decode<T: Number>(&self, element: &[u8], numbers: &mut [T]) {
        for (number, bytes) in numbers.iter_mut().zip(element.chunks(self.component_type.size())) {
            *number = T::convert(self.component_type.read(bytes), self);
        }
    }
}

impl Document<'_> {
    pub(super) fn accessor(&self, index: usize) -> Result<&Accessor, Error> {
        item(&self.root.accessors, "accessors", index)
    }

    /// All the numbers of an accessor, element after element.
    pub(super) fn numbers<T: Number>(&self, index: usize) -> Result<Vec<T>, Error> {
        let accessor = self.accessor(index)?;
        self.decode(accessor).map_err(|error| error.at(format!("accessors[{index}]")))
    }

    /// The elements of an accessor that must have `N` numbers in each.
    pub(super) fn elements<T: Number, const N: usize>(
        &self,
        index: usize,
    ) -> Result<Vec<[T; N]>, Error> {
        self.require_width(index, N)?;
        Ok(self.numbers(index)?.as_chunks().0.to_vec())
    }

    pub(super) fn require_width(&self, index: usize, width: usize) -> Result<(), Error> {
        match self.accessor(index)?.shape.width() {
            found if found == width => Ok(()),
            found => Err(Error::malformed(format!(
                "accessors[{index}] has {found} numbers in each element, where {width} are needed"
            ))),
        }
    }

    fn decode<T: Number>(&self, accessor: &Accessor) -> Result<Vec<T>, Error> {
        let &Accessor { byte_offset, count, .. } = accessor;
        let width = accessor.shape.width();
        let dense = accessor.buffer_view.map(|index| {
            let view = self.view(index)?;
            let stride = self.root.buffer_views[index].byte_stride;
            Elements::new(view, byte_offset, stride, accessor.element_size(), count)
        });
        let dense = dense.transpose()?;
        self.import.reserve::<T>(count.saturating_mul(width))?;
        let mut numbers = vec![T::default(); count * width];
        let elements = dense.iter().flat_map(Elements::iter);
        for (element, numbers) in elements.zip(numbers.chunks_exact_mut(width)) {
            accessor.decode(element, numbers);
        }
        if let Some(sparse) = &accessor.sparse {
            self.substitute(accessor, sparse, &mut numbers)?;
        }
        Ok(numbers)
    }

    fn substitute<T: Number>(
        &self,
        accessor: &Accessor,
        Sparse { count, indices, values }: &Sparse,
        numbers: &mut [T],
    ) -> Result<(), Error> {
        let packed = |view, offset, size| Elements::new(self.view(view)?, offset, 0, size, *count);
        let index_type = indices.component_type;
        let indices = packed(indices.buffer_view, indices.byte_offset, index_type.size())?;
        let values = packed(values.buffer_view, values.byte_offset, accessor.element_size())?;
        self.import.reserve::<T>(*count)?;
        for (index, value) in indices.iter().zip(values.iter()) {
            let index = u32::convert(index_type.read(index), accessor);
            let element = numbers.chunks_exact_mut(accessor.shape.width()).nth(index as usize);
            let past = || Error::malformed(format!("its sparse index {index} is past its end"));
            accessor.decode(value, element.ok_or_else(past)?);
        }
        Ok(())
    }
}
