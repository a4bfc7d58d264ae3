use sinew_pose::UnknownName;

/// Why a piece could not be fitted or worn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No slot, mesh, joint or piece has this name.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A mesh is moved by a joint that the wearer lacks, and that cannot just follow its parent.
    #[error("mesh `{mesh}` needs joint `{}`, which the wearer lacks; {}", joint.name, joint.remedy())]
    #[non_exhaustive]
    MissingJoint {
        /// The mesh.
        mesh: String,
        /// The joint, with the most similar of the wearer's.
        joint: UnknownName,
    },
    /// A rigid mesh hangs from none of the wearer's joints.
    #[error("mesh `{0}` is not skinned and hangs from no joint of the wearer; attach it to one")]
    Unattached(String),
    /// A model has nothing to fit.
    #[error("the model has no meshes; choose a file that has, and import it with them")]
    NoMeshes,
    /// A piece was fitted to a rig with other joints or morphs.
    #[error("piece `{0}` was fitted to another rig; fit it to this character's model")]
    WrongRig(String),
    /// A snapshot names a piece, and several have that name.
    #[error("several pieces are named `{0}`; give each its own with `Fitting::named`")]
    AmbiguousPiece(String),
    /// A socket's offset is no transform.
    #[error("a socket's offset is unusable; give finite numbers, and a rotation that is not zero")]
    BadOffset,
    /// A model is not valid, or a joint's name matches several.
    #[error(transparent)]
    Model(sinew_pose::Error),
    /// Saved state cannot be read.
    #[error(transparent)]
    Snapshot(crate::Error),
}

impl From<sinew_pose::Error> for Error {
    fn from(error: sinew_pose::Error) -> Self {
        match error {
            sinew_pose::Error::UnknownName(name) => Self::UnknownName(name),
            other => Self::Model(other),
        }
    }
}
