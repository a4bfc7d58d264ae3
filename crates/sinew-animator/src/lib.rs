//! Controllers, and the animators that run them.

pub mod desc;
mod diagnostic;

pub use diagnostic::{Diagnostic, Diagnostics, Key, Location, Severity};
