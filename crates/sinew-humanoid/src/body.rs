//! The body as a whole: its centre of mass, its orientation and how high its feet are.

use sinew_pose::{Affine, Quat, Vec3};

use crate::bone::{PerBone, Side};
use crate::geometry::{direction, midpoint};
use crate::map::BoneMap;
use crate::{Avatar, Bone};

/// Where a posed humanoid is as a whole, in model space. Root motion follows this.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The centre of mass.
    pub center: Vec3,
    /// How the hips and shoulders together are turned from the T-pose.
    pub rotation: Quat,
    /// The height of the lower sole above the floor: 0 while the character stands.
    pub foot_height: f32,
}

impl Avatar {
    /// The body in a pose, given as one model matrix for each of the rig's joints.
    ///
    /// # Panics
    /// If there are fewer matrices than joints.
    pub fn body(&self, model_matrices: &[Affine]) -> Body {
        let positions = self.map().gather(|joint| model_matrices[joint].translation());
        let to_figure = self.stance().to_figure;
        let t_frame = to_figure.rotation.inverse() * body_frame(&self.t().positions);
        let in_figure = positions.map(|at| to_figure.translation + to_figure.rotation * at);
        let [left, right] = Side::BOTH.map(|side| {
            let bones = [Bone::LeftFoot, Bone::LeftToes].map(|bone| bone.on(side));
            let mapped = bones.into_iter().filter(|&bone| self.map().has(bone));
            let heights = mapped.map(|bone| in_figure[bone].y - self.t().positions[bone].y);
            heights.fold(f32::INFINITY, f32::min)
        });
        Body {
            center: mass_center(self.map(), &positions),
            rotation: body_frame(&positions) * t_frame.inverse(),
            foot_height: left.min(right),
        }
    }

    /// The height of the centre of mass above the floor in the T-pose, in the model's units.
    pub fn human_scale(&self) -> f32 {
        mass_center(self.map(), &self.t().positions).y
    }

    /// The length from hip to ankle, in the model's units. Retargeted travel scales with it.
    pub fn leg_length(&self) -> f32 {
        leg_length(&self.t().positions)
    }
}

pub(crate) fn leg_length(at: &PerBone<Vec3>) -> f32 {
    let length =
        |[hip, knee, ankle]: [Bone; 3]| at[hip].distance(at[knee]) + at[knee].distance(at[ankle]);
    0.5 * (length(Bone::LEGS[0]) + length(Bone::LEGS[1]))
}

/// The point between the tops of the legs, which all rigs agree on, as they do not on the hips.
pub(crate) fn seat(at: &PerBone<Vec3>) -> Vec3 {
    midpoint(at[Bone::LeftUpperLeg], at[Bone::RightUpperLeg])
}

/// From the seat towards the point between the tops of the arms.
pub(crate) fn trunk_direction(at: &PerBone<Vec3>) -> Vec3 {
    direction(seat(at), midpoint(at[Bone::LeftUpperArm], at[Bone::RightUpperArm]))
}

/// The rotation that takes X, Y and Z to the trunk's left, up and forwards.
pub(crate) fn body_frame(at: &PerBone<Vec3>) -> Quat {
    let up = trunk_direction(at);
    let left = (at[Bone::LeftUpperArm] - at[Bone::RightUpperArm])
        + (at[Bone::LeftUpperLeg] - at[Bone::RightUpperLeg]);
    let forward = left.cross(up).normalize_or_zero();
    Quat::from_axes(up.cross(forward), up, forward)
}

/// Uses Unity's masses and mass points, since its clips store where this centre goes.
pub(crate) fn mass_center(map: &BoneMap, at: &PerBone<Vec3>) -> Vec3 {
    let (mut moment, mut total) = (Vec3::ZERO, 0.0);
    for bone in Bone::ALL.into_iter().filter(|&bone| mass(bone) > 0.0) {
        let bearer = if map.has(bone) { bone } else { map.parent(bone).unwrap_or(Bone::Hips) };
        moment += mass_point(map, at, bearer) * mass(bone);
        total += mass(bone);
    }
    moment / total
}

fn mass(bone: Bone) -> f32 {
    match bone.on(Side::Left) {
        Bone::Hips | Bone::Chest | Bone::UpperChest => 12.0,
        Bone::LeftUpperLeg => 10.0,
        Bone::Head | Bone::LeftLowerLeg => 4.0,
        Bone::Spine => 2.5,
        Bone::LeftUpperArm => 2.0,
        Bone::LeftLowerArm => 1.5,
        Bone::Neck => 1.0,
        Bone::LeftFoot => 0.8,
        Bone::LeftShoulder | Bone::LeftHand => 0.5,
        Bone::LeftToes => 0.2,
        _ => 0.0,
    }
}

fn mass_point(map: &BoneMap, at: &PerBone<Vec3>, bone: Bone) -> Vec3 {
    use Bone::*;
    let mean = |bones: &[Bone]| {
        bones.iter().fold(Vec3::ZERO, |sum, &bone| sum + at[bone]) / bones.len() as f32
    };
    let collar = [Neck, LeftShoulder, RightShoulder];
    match bone {
        Hips => mean(&[Spine, LeftUpperLeg, RightUpperLeg]),
        Spine | Chest | UpperChest => {
            match [Chest, UpperChest].into_iter().find(|&next| next > bone && map.has(next)) {
                Some(next) => mean(&[bone, next]),
                None if collar.iter().all(|&bone| map.has(bone)) => {
                    mean(&[bone, Neck, LeftShoulder, RightShoulder])
                }
                None => mean(&[bone, LeftUpperArm, RightUpperArm]),
            }
        }
        // Unity's is lopsided here, and its clips are 2 mm off without this.
        LeftLowerArm => mean(&[LeftUpperArm, LeftHand]),
        _ => bone.next().map_or(at[bone], |next| mean(&[bone, next])),
    }
}
