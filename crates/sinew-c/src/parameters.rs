//! Reading and writing an animator's parameters.

use std::mem::MaybeUninit;

use sinew::animator::ParameterType;
use sinew::{Parameter, Trigger};

use crate::arguments::{given, put};
use crate::status::report;
use crate::{SinewAnimator, SinewBoolId, SinewFloatId, SinewIntId, SinewStatus, SinewTriggerId};

/// Sets a float. One that the controller damps starts to follow the value.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_set_float(
    animator: Option<&mut SinewAnimator>,
    parameter: SinewFloatId,
    value: f32,
) -> SinewStatus {
    set(animator, parameter.bits, value)
}

/// Reads a float.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_get_float(
    animator: Option<&SinewAnimator>,
    parameter: SinewFloatId,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    get(animator, parameter.bits, out)
}

/// Sets an int.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_set_int(
    animator: Option<&mut SinewAnimator>,
    parameter: SinewIntId,
    value: i32,
) -> SinewStatus {
    set(animator, parameter.bits, value)
}

/// Reads an int.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_get_int(
    animator: Option<&SinewAnimator>,
    parameter: SinewIntId,
    out: Option<&mut MaybeUninit<i32>>,
) -> SinewStatus {
    get(animator, parameter.bits, out)
}

/// Sets a bool.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_set_bool(
    animator: Option<&mut SinewAnimator>,
    parameter: SinewBoolId,
    value: bool,
) -> SinewStatus {
    set(animator, parameter.bits, value)
}

/// Reads a bool.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_get_bool(
    animator: Option<&SinewAnimator>,
    parameter: SinewBoolId,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    get(animator, parameter.bits, out)
}

/// Sets a trigger, until a transition uses it or it expires.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_trigger(
    animator: Option<&mut SinewAnimator>,
    trigger: SinewTriggerId,
) -> SinewStatus {
    set(animator, trigger.bits, Trigger(true))
}

/// Clears a trigger.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_reset_trigger(
    animator: Option<&mut SinewAnimator>,
    trigger: SinewTriggerId,
) -> SinewStatus {
    set(animator, trigger.bits, Trigger(false))
}

fn set<T: ParameterType>(animator: Option<&mut SinewAnimator>, bits: u64, value: T) -> SinewStatus {
    report(|| Ok(given(animator, "animator")?.0.set(Parameter::from_bits(bits), value)?))
}

fn get<T: ParameterType>(
    animator: Option<&SinewAnimator>,
    bits: u64,
    out: Option<&mut MaybeUninit<T>>,
) -> SinewStatus {
    report(|| put(out, given(animator, "animator")?.0.get(Parameter::from_bits(bits))?))
}
