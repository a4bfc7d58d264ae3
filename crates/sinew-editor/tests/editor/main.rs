//! The editor, driven through its real interface.

mod avatar;
mod clip;
mod hands;
mod support;
mod viewport;
