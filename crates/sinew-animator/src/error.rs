use sinew_pose::UnknownName;

use crate::Diagnostics;
use crate::desc::ParameterKind;
use crate::ik::MatchError;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name matches nothing.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A parameter was asked for as another type.
    #[error("parameter `{name}` is of type {actual}, not {wanted}; ask for it as what it is")]
    #[non_exhaustive]
    WrongType {
        /// The parameter.
        name: String,
        /// Its type.
        actual: ParameterKind,
        /// The type asked for.
        wanted: ParameterKind,
    },
    /// A handle was made by a controller that does not have the same thing in the same place.
    #[error("this {0} handle belongs to another controller; get it again from this character's")]
    ForeignHandle(&'static str),
    /// A number is NaN or infinite.
    #[error("{0} must be a finite number")]
    NotFinite(&'static str),
    /// A parameter follows a curve, which would overwrite what the game sets.
    #[error("parameter `{0}` is driven by a curve and cannot be set; rename one of the two")]
    DrivenByCurve(String),
    /// A state of a synced layer was asked for.
    #[error("layer `{0}` is synced and has no states of its own; use the layer that it follows")]
    SyncedLayer(String),
    /// A clip was not prepared for adding on top of others.
    #[error("clip `{0}` was not made to be additive; give it `additive = {{}}`")]
    NotAdditive(String),
    /// A handle refers to a copy of a clip that has stopped.
    #[error("this copy of the clip has ended, and is gone; ask `is_playing` before using it")]
    CopyEnded,
    /// A layer has no number left for the state that plays a clip once.
    #[error("layer `{0}` has over 65,536 states and clips together; split the controller")]
    TooManyStates(String),
    /// Saved state cannot be read, or does not fit the controller.
    #[error("cannot restore the snapshot: {0}")]
    Snapshot(String),
    /// A character, a joint set or a skin does not fit its crowd's rig.
    #[error("this was made for another rig than the crowd's; give each model a crowd of its own")]
    WrongRig,
    /// Hands, feet or a gaze were asked of a rig that has none that IK can use.
    #[error("{0}")]
    NotHumanoid(String),
    /// A goal was set on a layer that would never solve it.
    #[error("layer `{0}` has no IK pass; give it `ik_pass = true`")]
    NoIkPass(String),
    /// A goal, a placement or a joint cannot be used.
    #[error(transparent)]
    Pose(sinew_pose::Error),
    /// A target cannot be matched.
    #[error(transparent)]
    Match(#[from] MatchError),
    /// A crowd was given no levels of detail, or too many.
    #[error("a crowd needs from 1 to 256 levels of detail")]
    LevelCount,
    /// A crowd has no such level of detail.
    #[error("there is no level {level}: the crowd has {count}, from 0; add more with `set_levels`")]
    #[non_exhaustive]
    UnknownLevel {
        /// The level asked for.
        level: u8,
        /// How many there are.
        count: usize,
    },
    /// A buffer is not of the size that a crowd fills.
    #[error("the buffer holds {found} matrices and the crowd writes {wanted}; resize it")]
    #[non_exhaustive]
    BufferSize {
        /// Its length.
        found: usize,
        /// The right length.
        wanted: usize,
    },
    /// Replacement clips, a mask or one of a model's clips cannot be used.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
}

impl From<sinew_pose::Error> for Error {
    fn from(error: sinew_pose::Error) -> Self {
        match error {
            sinew_pose::Error::UnknownName(name) => Self::UnknownName(name),
            other => Self::Pose(other),
        }
    }
}

/// `value`, unless it is NaN or infinite.
pub(crate) fn finite(value: f32, what: &'static str) -> Result<f32, Error> {
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite(what)) }
}

#[test]
fn an_unknown_joint_is_an_unknown_name_like_any_other() {
    let name = UnknownName::new("joint", "Hed", ["Head"]);
    assert_eq!(Error::from(sinew_pose::Error::from(name.clone())), Error::UnknownName(name));
}
