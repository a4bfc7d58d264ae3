use crate::Bone;

/// Why a rig has no avatar, or a clip could not be converted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No joint was found or given for a bone that every humanoid has.
    #[error(
        "not a humanoid: the required bone `{0}` is missing; if the rig has it, name its joint in \
         the bone map, which in a controller is under `avatars`"
    )]
    MissingBone(Bone),
    /// The bone map contradicts itself or the rig.
    #[error("humanoid bone `{bone}`: {problem}")]
    #[non_exhaustive]
    BadMap {
        /// The bone at fault.
        bone: Bone,
        /// What is wrong with it, and what would be right.
        problem: String,
    },
    /// A pose does not have one finite transform for each joint.
    #[error("the T-pose needs one finite transform for each of the rig's {joints} joints")]
    BadPose {
        /// How many joints the rig has.
        joints: usize,
    },
    /// A clip is malformed, too long, or belongs to another rig.
    #[error(transparent)]
    Clip(#[from] sinew_pose::Error),
}
