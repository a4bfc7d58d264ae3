//! The per-frame arithmetic, generic over the SIMD instruction set.
//!
//! Every function here is `#[inline(always)]`, so that it is compiled inside the `dispatch!` that
//! enables the instructions. For the same reason loops stand in for iterator adapters that take
//! SIMD closures. Lanes never mix and nothing is fused, so every instruction set gives equal bits.

pub(crate) mod blend;
pub(crate) mod hierarchy;
pub(crate) mod sample;
mod shuffle;
pub(crate) mod skin;
mod wide;
