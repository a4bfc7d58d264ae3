//! Finds the floor in a recording, from the frames where a foot is lowest.

use sinew_pose::Vec3;

use super::BonePose;
use crate::Bone;
use crate::body::leg_length;

/// A foot this near to its lowest, in leg lengths, is flat on the floor.
const FLAT: f32 = 0.015;

pub(super) struct Footing {
    /// The height of a standing ankle.
    pub(super) ankle_level: f32,
    /// Up, in the axes of each foot's joint, while the foot is flat.
    pub(super) sole_normals: [Vec3; 2],
}

impl Footing {
    /// `frames` have Y up. `None` if the character stands in none of them.
    pub(super) fn find(frames: impl Iterator<Item = BonePose>) -> Option<Self> {
        let frames: Vec<BonePose> = frames.filter(|f| f.upright_axis() == Some(Vec3::Y)).collect();
        let margin = FLAT * leg_length(&frames.first()?.positions);
        let [left, right] = [Bone::LeftFoot, Bone::RightFoot].map(|foot| {
            let lowest = frames.iter().map(|f| f.positions[foot].y).fold(f32::INFINITY, f32::min);
            let (mut level, mut normal, mut count) = (0.0, Vec3::ZERO, 0.0);
            for frame in frames.iter().filter(|frame| frame.positions[foot].y <= lowest + margin) {
                level += frame.positions[foot].y;
                normal += frame.rotations[foot].inverse() * Vec3::Y;
                count += 1.0;
            }
            (level / count, normal.normalize_or_zero())
        });
        Some(Self { ankle_level: left.0.min(right.0), sole_normals: [left.1, right.1] })
    }
}
