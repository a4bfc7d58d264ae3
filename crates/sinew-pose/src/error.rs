use crate::UnknownName;

/// Why a rig, clip or mesh was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name matches nothing.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A name matches more than one joint.
    #[error("`{name}` could be `{first}` or `{second}`; give its path, or rename one of them")]
    AmbiguousJoint {
        /// The name as it was given.
        name: String,
        /// The path of one match.
        first: String,
        /// The path of another.
        second: String,
    },
    /// A solver was given joints that do not hang one from another.
    #[error("`{lower}` does not hang from `{upper}`; list joints of one chain, from the top down")]
    #[non_exhaustive]
    NotAChain {
        /// The joint that was listed first.
        upper: String,
        /// The next.
        lower: String,
    },
    /// Data contradicts itself or passes a limit.
    #[error("{place}: {problem}")]
    Invalid {
        /// The joint, clip or mesh at fault.
        place: String,
        /// What is wrong with it, and what would be right.
        problem: String,
    },
}

impl Error {
    pub(crate) fn invalid(place: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Invalid { place: place.into(), problem: problem.into() }
    }
}
