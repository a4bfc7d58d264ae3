//! What Sinew's own programs need. It is outside the compatibility promise, as is every other
//! hidden item.

pub use crate::files::relative_path;
#[cfg(feature = "unity")]
pub use crate::unity::{mask::Mask, output::has_meta};
#[cfg(feature = "controller")]
pub use crate::{
    controller::{cache::ModelCache, chain::split_from},
    script::{ground::Ground, run_state::RunState, runner::ticks_in, trace::node_positions},
};

/// How we spell TOML, for the editor to spell it alike.
#[cfg(feature = "controller")]
pub mod spelling {
    pub use crate::document::syntax::turn_backslashes;
    pub use crate::document::write::{WIDTH, inline, name};
}
