//! Sinew for C, C++ and WebAssembly. Each function checks its arguments and makes one call to the
//! [`sinew`] crate; `include/sinew.h` is generated from these files.
//!
//! # Safety
//! A pointer may be null, which is reported. Any other must be valid for its type and length, and
//! a string must end in a zero. That is the whole contract of every `unsafe` function here.

#![expect(unsafe_code, reason = "exporting symbols and reading C's pointers")]
#![expect(clippy::missing_safety_doc, reason = "the one contract is stated above")]

mod animator;
mod arguments;
mod character;
mod crowd;
mod ik;
mod names;
mod parameters;
mod pose;
mod snapshot;
mod status;
mod step;
#[cfg(target_family = "wasm")]
mod wasm;

pub use self::animator::*;
pub use self::arguments::SinewText;
pub use self::character::*;
pub use self::crowd::*;
pub use self::ik::*;
pub use self::names::*;
pub use self::parameters::*;
pub use self::pose::*;
pub use self::snapshot::*;
pub use self::status::{SinewStatus, sinew_last_error};
pub use self::step::*;
#[cfg(target_family = "wasm")]
pub use self::wasm::*;

/// The version of this header. It rises when something is added; nothing is changed or removed.
pub const SINEW_API_VERSION: u32 = 1;

/// The library's `SINEW_API_VERSION`, which must be at least the header's.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_api_version() -> u32 {
    SINEW_API_VERSION
}
