//! Touching the world: IK goals, solvers for any rig, foot placement and target matching.

pub use sinew_humanoid::ik::{
    Footholds, Footing, Gait, Goals, Hit, IkRig, Legs, Limb, LookAt, Ray,
};
pub use sinew_pose::ik::{Aim, Chain, Goal, JointKey, TwoBone};

pub use crate::animator::{MatchError, MatchPart, Stage, TargetMatch};
