use sinew_pose::UnknownName;

/// Why a [`StateMachine`](super::StateMachine) refused a call or cut an update short.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two states were given the same key.
    #[error("state `{0}` is registered twice; give each state a key of its own")]
    Duplicate(String),
    /// A key was requested that no state has.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A state made a request while it was being left.
    #[error("state `{0}` requested a change in `exit`, too late; do that in `enter` or `update`")]
    RequestInExit(String),
    /// States requested one another on entry, without end.
    #[error(
        "states keep requesting changes in `enter`, `{0}` among them; let one wait for `update`"
    )]
    Endless(String),
    /// The time step is negative, NaN or infinite.
    #[error("`dt` is {0}; it must be a finite number of seconds, 0 or more")]
    BadStep(f32),
    /// A state's own code returned an error.
    #[error("`{hook}` of state `{state}` failed: {cause}")]
    #[non_exhaustive]
    Failed {
        /// The state's key.
        state: String,
        /// `enter`, `update` or `exit`.
        hook: &'static str,
        /// What it returned.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
}
