//! How numbers, text and collections are stored.

use std::collections::BTreeMap;

use sinew_animator::desc::IndexMap;

use super::container::damaged;
use super::streams::{FIELDS, Reader, Writer, write_count};
use crate::Error;

/// A type with a stored form. `How` tells apart the forms of a type that has several.
pub(super) trait Stored<How = ()>: Sized {
    fn write(&self, out: &mut Writer);
    fn read(input: &mut Reader) -> Result<Self, Error>;
}

macro_rules! little_endian {
    ($($number:ty),*) => {$(
        impl Stored for $number {
            fn write(&self, out: &mut Writer) {
                out.streams[FIELDS].extend(self.to_le_bytes());
            }

            fn read(input: &mut Reader) -> Result<Self, Error> {
                let mut bytes = [0; size_of::<Self>()];
                bytes.copy_from_slice(input.take(FIELDS, size_of::<Self>())?);
                Ok(Self::from_le_bytes(bytes))
            }
        }
    )*};
}
little_endian!(u8, i32, u32, f32, f64);

macro_rules! tuple {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Stored),*> Stored for ($($type),*) {
            fn write(&self, out: &mut Writer) {
                $(out.put(&self.$index);)*
            }

            fn read(input: &mut Reader) -> Result<Self, Error> {
                Ok(($(input.get::<$type>()?),*))
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);

impl Stored for usize {
    fn write(&self, out: &mut Writer) {
        write_count(&mut out.streams[FIELDS], *self);
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        input.count()
    }
}

impl Stored for bool {
    fn write(&self, out: &mut Writer) {
        out.put(&u8::from(*self));
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        match input.get::<u8>()? {
            tag @ 0..=1 => Ok(tag == 1),
            tag => Err(unknown(tag, "flag")),
        }
    }
}

impl Stored for String {
    fn write(&self, out: &mut Writer) {
        out.put(&self.len()).streams[FIELDS].extend(self.bytes());
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        Self::from_utf8(input.get()?).map_err(|_| damaged("a name is not UTF-8"))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.put(&self.is_some());
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        input.get::<bool>()?.then(|| T::read(input)).transpose()
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer) {
        write_list(self, out);
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let length = input.length_of::<T>(FIELDS)?;
        read_items(length, input)
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn write(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        read_items(N, input)?.try_into().map_err(|_| damaged("an array is too short"))
    }
}

/// Stores each map as a list of pairs, in its own order.
macro_rules! by_name {
    ($($map:ident),*) => {$(
        impl<T: Stored + Clone> Stored for $map<String, T> {
            fn write(&self, out: &mut Writer) {
                out.put(&Vec::from_iter(self.clone()));
            }

            fn read(input: &mut Reader) -> Result<Self, Error> {
                Ok(input.get::<Vec<(String, T)>>()?.into_iter().collect())
            }
        }
    )*};
}
by_name!(BTreeMap, IndexMap);

pub(super) fn write_list<T: Stored>(items: &[T], out: &mut Writer) {
    out.put(&items.len());
    items.iter().for_each(|item| item.write(out));
}

fn read_items<T: Stored>(length: usize, input: &mut Reader) -> Result<Vec<T>, Error> {
    let mut items = Vec::with_capacity(length);
    for _ in 0..length {
        items.push(input.get()?);
    }
    Ok(items)
}

pub(super) fn unknown(tag: u8, what: &str) -> Error {
    damaged(&format!("{tag} is no kind of {what}"))
}
