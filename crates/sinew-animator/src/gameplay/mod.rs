//! A state machine for the game's own logic, beside the animator's.
//!
//! A controller decides what a character shows; a [`StateMachine`] decides what it does. Its
//! [`State`]s are your types, named by keys such as an enum's variants, and they work on a context
//! that is yours too.
//!
//! ```
//! use sinew_animator::gameplay::{Outcome, State, StateMachine, Tick};
//!
//! struct Guard {
//!     hears_noise: bool,
//! }
//!
//! struct Sleep;
//! impl State<&'static str, Guard> for Sleep {
//!     fn update(&self, guard: &mut Guard, tick: &mut Tick<&'static str>) -> Outcome {
//!         if guard.hears_noise && tick.time_in_state() > 1.0 {
//!             tick.request("watch")?;
//!         }
//!         Ok(())
//!     }
//! }
//!
//! struct Watch;
//! impl State<&'static str, Guard> for Watch {}
//!
//! let machine = StateMachine::new("sleep", Sleep).with("watch", Watch)?;
//! assert_eq!(machine.current(), "sleep");
//! # Ok::<(), sinew_animator::gameplay::Error>(())
//! ```

mod error;
mod machine;
mod state;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use machine::StateMachine;
pub use state::{Key, Outcome, State, Tick};
