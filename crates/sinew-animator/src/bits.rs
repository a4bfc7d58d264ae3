//! Handles as plain numbers, for bindings to other languages.
//!
//! A handle is checked whenever it is used, so any number makes one that is valid or refused.

use std::marker::PhantomData;

use crate::{CurveId, LayerId, Parameter, StateId};

macro_rules! as_bits {
    ($handle:ty $(, $type:ident)?: $place:expr, $rebuild:expr) => {
        impl$(<$type>)? $handle {
            /// As a number, for bindings to other languages. It is not meant for save files.
            pub fn to_bits(self) -> u64 {
                u64::from($place(&self)) << 32 | u64::from(self.hash.cast_unsigned())
            }

            /// Undoes [`Self::to_bits`]. Any number is safe: calls check their handles.
            pub fn from_bits(bits: u64) -> Self {
                $rebuild((bits >> 32) as u32, bits as i32)
            }
        }
    };
}

as_bits!(Parameter<T>, T: |handle: &Self| handle.index, |place, hash| {
    Self { index: place as u16, hash, holds: PhantomData }
});
as_bits!(LayerId: |id: &Self| id.index, |place, hash| Self { index: place as u16, hash });
as_bits!(CurveId: |id: &Self| id.index as u32, |place, hash| Self { index: place as usize, hash });
as_bits!(StateId: |id: &Self| u32::from(id.layer) << 16 | u32::from(id.index), |place, hash| {
    Self { layer: (place >> 16) as u16, index: place as u16, hash }
});
