//! Whole characters, through the facade.
#![cfg(feature = "builtin")]

mod corpus;
mod extraction;
mod mirroring;
mod outfits;
mod retargeting;
mod stage;
mod travel;
