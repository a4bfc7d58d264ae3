//! Whole characters, through the facade.
#![cfg(feature = "builtin")]

mod corpus;
#[cfg(feature = "nav")]
mod enemies;
mod extraction;
mod footholds;
mod goals;
mod matching;
mod mirroring;
mod outfits;
mod queries;
mod retargeting;
mod stage;
mod travel;
