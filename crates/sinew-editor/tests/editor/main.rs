//! The editor, driven through its real interface.

mod support;
