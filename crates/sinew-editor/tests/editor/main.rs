//! The editor, driven through its real interface.

mod avatar;
mod clip;
mod graph;
mod hands;

mod support;
mod time_travel;
mod viewport;
