//! How failures and panics reach C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sinew::animator::Error;
use sinew::ik::MatchError;

/// How a call went. Later versions may add failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum SinewStatus {
    /// It was done.
    Ok = 0,
    /// A pointer is NULL.
    Null = 1,
    /// An array has the wrong length, or a struct the wrong `size`.
    WrongSize = 2,
    /// An index is past the end, or a count past a limit.
    OutOfRange = 3,
    /// A number is not usable, a constant is unknown, or a string is not UTF-8.
    InvalidValue = 4,
    /// Nothing has that name.
    UnknownName = 5,
    /// A handle or an animator belongs to another character, or a parameter has another type.
    Mismatch = 6,
    /// A file or a snapshot cannot be read, or has errors.
    BadData = 7,
    /// The controller or the rig does not allow it.
    Refused = 8,
    /// A bug in Sinew. Free the objects that the call could change.
    Panic = 9,
}

pub(crate) struct Failure(SinewStatus, String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl SinewStatus {
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure(self, message.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownName(_) => SinewStatus::UnknownName,
            Error::NotFinite(_)
            | Error::Pose(sinew::pose::Error::Invalid { .. })
            | Error::Match(MatchError::BadTarget | MatchError::BadWeight | MatchError::BadWindow) => {
                SinewStatus::InvalidValue
            }
            Error::WrongType { .. } | Error::ForeignHandle(_) | Error::WrongRig => {
                SinewStatus::Mismatch
            }
            Error::Snapshot(_) => SinewStatus::BadData,
            _ => SinewStatus::Refused,
        };
        status.because(error)
    }
}

impl From<sinew::pose::Error> for Failure {
    fn from(error: sinew::pose::Error) -> Self {
        match error {
            sinew::pose::Error::UnknownName(_) => SinewStatus::UnknownName.because(error),
            _ => SinewStatus::Refused.because(error),
        }
    }
}

impl From<sinew::Report> for Failure {
    fn from(report: sinew::Report) -> Self {
        SinewStatus::BadData.because(report)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the latest call on this thread to fail did so, and what to do about it; "" if none has.
/// It ends in a zero, and lasts until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The body of every exported function that can fail.
pub(crate) fn report(call: impl FnOnce() -> Outcome) -> SinewStatus {
    let Err(Failure(status, message)) = contain(call) else { return SinewStatus::Ok };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending has nowhere left to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(message));
    status
}

/// Turns a panic into a failure.
pub(crate) fn contain(call: impl FnOnce() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        Err(SinewStatus::Panic.because(format_args!("a bug in Sinew: {cause}; please report it")))
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn last_error() -> String {
        // SAFETY: it is a C string until this thread's next failure.
        unsafe { CStr::from_ptr(sinew_last_error()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_status_and_a_message_for_its_own_thread() {
        assert_eq!(report(|| panic!("a\0b")), SinewStatus::Panic);
        assert_eq!(report(|| Ok(())), SinewStatus::Ok);
        assert_eq!(last_error(), "a bug in Sinew: a\\0b; please report it");
        assert_eq!(std::thread::spawn(last_error).join().unwrap(), "");
    }
}
