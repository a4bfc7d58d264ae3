//! `Clone` for the stored poses. A derived `clone_from` would allocate them all again, on every
//! frame of a rollback game.

use super::{History, LayerHistory, Motion, Record, Stored, Trail};
use crate::channels::{Blend, Channels, Weights};

macro_rules! clone_in_place {
    ($($type:ty { $($field:tt),+ })+) => {$(
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, other: &Self) {
                $(self.$field.clone_from(&other.$field);)+
            }
        }
    )+};
}

clone_in_place! {
    Channels { rotations, linear }
    Weights { rotations, linear }
    Blend { sum, claimed }
    Record { clock, blend }
    Trail<2> { 0 }
    Trail<3> { 0 }
    Motion { recent, before_switch, switched }
    LayerHistory { frozen, values, motion }
    History { 0 }
}

impl Clone for Stored {
    fn clone(&self) -> Self {
        Self { rig: self.rig.clone(), layers: self.layers.clone(), scratch: self.scratch.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        // Working space holds nothing worth copying.
        if self.rig != other.rig || self.scratch.is_none() {
            (self.rig, self.scratch) = (other.rig.clone(), other.scratch.clone());
        }
        self.layers.clone_from(&other.layers);
    }
}
