//! Handles, which spare every later look-up. Each kind is a struct of its own, so that a C
//! compiler tells them apart.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::animator::Error;
use sinew::{Controller, LayerId};

use crate::arguments::{given, put, string};
use crate::status::report;
use crate::{SinewCharacter, SinewStatus};

/// A handle to a float parameter.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewFloatId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// A handle to an int parameter.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewIntId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// A handle to a bool parameter.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewBoolId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// A handle to a trigger.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewTriggerId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// A handle to a layer.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewLayerId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// A handle to a state.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewStateId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// A handle to a named curve.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewCurveId {
    /// Equal for equal handles.
    pub bits: u64,
}

/// Finds a float parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_float(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewFloatId>>,
) -> SinewStatus {
    unsafe {
        find(character, name, out, |c, name| Ok(SinewFloatId { bits: c.float(name)?.to_bits() }))
    }
}

/// Finds an int parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_int(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewIntId>>,
) -> SinewStatus {
    unsafe { find(character, name, out, |c, name| Ok(SinewIntId { bits: c.int(name)?.to_bits() })) }
}

/// Finds a bool parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_bool(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewBoolId>>,
) -> SinewStatus {
    unsafe {
        find(character, name, out, |c, name| Ok(SinewBoolId { bits: c.bool(name)?.to_bits() }))
    }
}

/// Finds a trigger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_trigger(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewTriggerId>>,
) -> SinewStatus {
    unsafe {
        find(character, name, out, |c, name| {
            Ok(SinewTriggerId { bits: c.trigger(name)?.to_bits() })
        })
    }
}

/// Finds a layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_layer(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewLayerId>>,
) -> SinewStatus {
    unsafe {
        find(character, name, out, |c, name| Ok(SinewLayerId { bits: c.layer(name)?.to_bits() }))
    }
}

/// Finds the first state, in any layer, that has this path (`Combat/Slash`) or else this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_state(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewStateId>>,
) -> SinewStatus {
    unsafe {
        find(character, name, out, |c, name| Ok(SinewStateId { bits: c.state(name)?.to_bits() }))
    }
}

/// Finds a named curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_curve(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewCurveId>>,
) -> SinewStatus {
    unsafe {
        find(character, name, out, |c, name| Ok(SinewCurveId { bits: c.curve(name)?.to_bits() }))
    }
}

/// Like `sinew_find_state`, within one layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_state_in(
    character: Option<&SinewCharacter>,
    layer: SinewLayerId,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SinewStateId>>,
) -> SinewStatus {
    let layer = LayerId::from_bits(layer.bits);
    unsafe {
        find(character, name, out, |c, name| {
            Ok(SinewStateId { bits: c.state_in(layer, name)?.to_bits() })
        })
    }
}

/// Gives Unity's hash of a name, to compare with an event's `name_hash`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_name_hash(
    name: *const c_char,
    out: Option<&mut MaybeUninit<i32>>,
) -> SinewStatus {
    report(|| put(out, sinew::animator::name_hash(unsafe { string(name, "name") }?)))
}

unsafe fn find<T>(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<T>>,
    look_up: impl FnOnce(&Controller, &str) -> Result<T, Error>,
) -> SinewStatus {
    report(|| {
        let character = &given(character, "character")?.inner;
        put(out, look_up(character, unsafe { string(name, "name") }?)?)
    })
}
