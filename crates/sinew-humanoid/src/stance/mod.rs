//! How a rig stands: its up, facing and floor, and its T-pose.
//!
//! Everything that compares two rigs happens in *figure space*, where the character faces +Z with
//! its left at +X, on a floor at Y = 0. The units stay the model's.

mod footing;
mod shaper;

use sinew_pose::{Quat, RawClip, Rig, Transform, Vec3};

use self::footing::Footing;
use self::shaper::Shaper;
use crate::Bone;
use crate::body::{body_frame, leg_length, seat};
use crate::bone::PerBone;
use crate::detect::stands;
use crate::geometry::{across, best_by, direction, midpoint, nearest_axis};
use crate::map::BoneMap;
use crate::sampling::{mean_pose, model_pose, rest_pose, spread};

/// How many frames of each clip are searched for the floor.
const FRAMES: usize = 90;

#[derive(Clone, Debug)]
pub(crate) struct Stance {
    /// From model space to figure space.
    pub(crate) to_figure: Transform,
    /// The T-pose, in figure space.
    pub(crate) t_pose: BonePose,
}

/// Where each bone's joint is and how it is turned. Unmapped bones hold nothing of meaning.
#[derive(Clone, Debug)]
pub(crate) struct BonePose {
    pub(crate) positions: PerBone<Vec3>,
    pub(crate) rotations: PerBone<Quat>,
}

impl BonePose {
    fn new(rig: &Rig, map: &BoneMap, locals: &[Transform]) -> Self {
        let placed = model_pose(rig, locals);
        Self {
            positions: map.gather(|joint| placed[joint].translation),
            rotations: map.gather(|joint| placed[joint].rotation),
        }
    }

    fn turned(&self, turn: Quat) -> Self {
        Self {
            positions: self.positions.map(|position| turn * position),
            rotations: self.rotations.map(|rotation| turn * rotation),
        }
    }

    fn ankles(&self) -> Vec3 {
        midpoint(self.positions[Bone::LeftFoot], self.positions[Bone::RightFoot])
    }

    /// The axis that the body is stretched out along, feet first, if there is one.
    fn upright_axis(&self) -> Option<Vec3> {
        let up = direction(self.ankles(), self.positions[Bone::Head]);
        Some(nearest_axis(up)).filter(|axis| axis.dot(up) > 0.9)
    }

    /// From figure space to the space of this pose, if it stands along an axis.
    fn space(&self) -> Option<Quat> {
        let up = self.upright_axis().filter(|_| stands(&self.positions))?;
        let left = across(body_frame(&self.positions) * Vec3::X, up).normalize_or_zero();
        let left = Some(nearest_axis(left)).filter(|axis| axis.dot(left) > 0.98).unwrap_or(left);
        Some(Quat::from_axes(left, up, left.cross(up)))
    }

    /// Whether both feet are side by side on the floor, as a modeller leaves them.
    fn is_grounded(&self) -> bool {
        let leg = leg_length(&self.positions);
        let apart = (self.positions[Bone::LeftFoot] - self.positions[Bone::RightFoot]) / leg;
        (-0.02..0.6).contains(&(self.ankles().y / leg))
            && apart.y.abs() < 0.03
            && apart.z.abs() < 0.1
    }
}

impl Stance {
    /// Takes `locals` to be the T-pose, on the floor at 0.
    pub(crate) fn given(rig: &Rig, map: &BoneMap, locals: &[Transform]) -> Self {
        let pose = BonePose::new(rig, map, locals);
        let turn = pose.space().unwrap_or_default().inverse();
        Self { to_figure: Transform::new(Vec3::ZERO, turn), t_pose: pose.turned(turn) }
    }

    /// Straightens the rest pose. Motion capture rests anywhere and anyhow, so where the rest pose
    /// does not stand on the floor, `clips` tell what it cannot.
    pub(crate) fn derive(rig: &Rig, map: &BoneMap, clips: &[&RawClip]) -> Self {
        let rest = BonePose::new(rig, map, &rest_pose(rig));
        let rest_space = rest.space();
        let standing = rest_space.map(|space| (space, rest.turned(space.inverse())));
        if let Some((space, pose)) = standing.clone().filter(|(_, pose)| pose.is_grounded()) {
            let t_pose = Shaper::new(map, pose.clone()).with_feet_kept().standing(pose.ankles().y);
            return Self { to_figure: Transform::new(Vec3::ZERO, space.inverse()), t_pose };
        }

        let frames = frames(rig, map, clips);
        let space = rest_space.unwrap_or_default();
        let space = up_in(&frames).map_or(space, |up| Quat::from_arc(space * Vec3::Y, up) * space);
        let footing = Footing::find(frames.iter().map(|frame| frame.turned(space.inverse())));
        let rest_ankles = standing.as_ref().map(|(_, pose)| pose.ankles().y);
        let shaper = match (standing, clips.first().filter(|_| !stands(&rest.positions))) {
            (Some((_, pose)), _) => Shaper::new(map, pose),
            (None, None) => Shaper::new(map, upright(&rest)),
            (None, Some(clip)) => {
                let pose = upright(&BonePose::new(rig, map, &mean_pose(rig, clip)));
                let unturned = rest.rotations.iter().all(|q| q.angle_to(Quat::IDENTITY) < 1e-3);
                Shaper::from_motion(map, pose, unturned)
            }
        };
        let shaper = shaper.with_soles(footing.as_ref().map(|footing| footing.sole_normals));
        let ankle_height = shaper.ankle_height();
        let ankles = footing.map(|footing| footing.ankle_level).or(rest_ankles);
        let floor = ankles.map_or(0.0, |level| level - ankle_height);
        Self {
            to_figure: Transform::new(Vec3::Y * -floor, space.inverse()),
            t_pose: shaper.standing(ankle_height),
        }
    }
}

/// `pose` with its trunk upright over the origin, facing +Z.
fn upright(pose: &BonePose) -> BonePose {
    let mut pose = pose.turned(body_frame(&pose.positions).inverse());
    let center = seat(&pose.positions);
    pose.positions = pose.positions.map(|position| position - center);
    pose
}

fn frames(rig: &Rig, map: &BoneMap, clips: &[&RawClip]) -> Vec<BonePose> {
    let frames_of = |clip: &&RawClip| -> Vec<BonePose> {
        spread(clip, FRAMES).map(|time| BonePose::new(rig, map, &clip.sample(rig, time))).collect()
    };
    clips.iter().flat_map(frames_of).collect()
}

/// Y, unless the character hardly ever stands along it and mostly stands along Z with its feet on
/// that floor: nobody else's up is in use, and a swimmer's feet move on.
fn up_in(frames: &[BonePose]) -> Option<Vec3> {
    let share = |up: Vec3| {
        let standing = frames.iter().filter(|frame| {
            let low = frame.ankles().dot(up).abs() < 0.5 * leg_length(&frame.positions);
            frame.upright_axis() == Some(up) && (up == Vec3::Y || low)
        });
        standing.count() as f32 / frames.len().max(1) as f32
    };
    let shares = [(Vec3::Y, 5.0 * share(Vec3::Y)), (Vec3::Z, share(Vec3::Z))];
    best_by(shares, |&(_, share)| share).filter(|&(_, share)| share > 0.5).map(|(up, _)| up)
}
