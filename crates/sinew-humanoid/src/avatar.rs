//! A rig seen as a humanoid.

use std::fmt;
use std::sync::Arc;

use sinew_pose::{Quat, RawClip, Rig, Transform, Vec3};

use crate::body::seat;
use crate::linkage::{Figure, Link, links};
use crate::map::BoneMap;
use crate::sampling::{model_pose, rest_pose, telling_clips};
use crate::stance::{BonePose, Stance};
use crate::{Bone, Error, detect};

/// A rig with its humanoid bones, T-pose, facing and floor worked out. Cheap to clone.
///
/// It prints as its bone map, one `bone  joint` pair to a line.
#[derive(Clone, Debug)]
pub struct Avatar(Arc<AvatarData>);

#[derive(Debug)]
struct AvatarData {
    rig: Rig,
    map: BoneMap,
    stance: Stance,
    root: Option<usize>,
    links: Vec<Link>,
    /// Each mapped bone but the hips, with the mapped bone that carries it.
    attachments: Vec<(Bone, Bone)>,
}

impl Avatar {
    /// Maps a rig by its joints' names and its shape.
    ///
    /// `clips` are the rig's own, and may be none. They matter only where the rest pose does not
    /// stand on the floor, as in most motion capture.
    pub fn detect(rig: &Rig, clips: &[RawClip]) -> Result<Self, Error> {
        Self::detect_with(rig, clips, &[])
    }

    /// Like [`detect`](Self::detect), with the joints of some bones given. `None` leaves a bone out.
    pub fn detect_with(
        rig: &Rig,
        clips: &[RawClip],
        corrections: &[(Bone, Option<usize>)],
    ) -> Result<Self, Error> {
        let clips = telling_clips(rig, clips);
        let map = detect::detect(rig, &clips, corrections)?;
        let stance = Stance::derive(rig, &map, &clips);
        Self::assemble(rig, map, stance)
    }

    /// Uses exactly these bones and joints, such as a VRM file lists.
    pub fn from_map(
        rig: &Rig,
        clips: &[RawClip],
        bones: impl IntoIterator<Item = (Bone, usize)>,
    ) -> Result<Self, Error> {
        let map = BoneMap::from_pairs(bones);
        map.validate(rig)?;
        let stance = Stance::derive(rig, &map, &telling_clips(rig, clips));
        Self::assemble(rig, map, stance)
    }

    /// Uses exactly these bones and this T-pose, such as a Unity avatar holds: one local transform
    /// for each joint, standing on the floor.
    pub fn from_t_pose(
        rig: &Rig,
        t_pose: &[Transform],
        bones: impl IntoIterator<Item = (Bone, usize)>,
    ) -> Result<Self, Error> {
        let map = BoneMap::from_pairs(bones);
        map.validate(rig)?;
        let joints = rig.joints().len();
        if t_pose.len() != joints || !t_pose.iter().all(Transform::is_finite) {
            return Err(Error::BadPose { joints });
        }
        let stance = Stance::given(rig, &map, t_pose);
        Self::assemble(rig, map, stance)
    }

    fn assemble(rig: &Rig, map: BoneMap, stance: Stance) -> Result<Self, Error> {
        let t = &stance.t_pose.positions;
        for link in Bone::LIMBS.iter().flat_map(|limb| limb.windows(2)) {
            if !t[link[0]].distance(t[link[1]]).is_normal() {
                let problem = format!("it has no length; choose another joint for `{}`", link[1]);
                return Err(Error::BadMap { bone: link[0], problem });
            }
        }
        let rest = model_pose(rig, &rest_pose(rig));
        let hips = map.require(Bone::Hips)?;
        let height = |joint: usize| (stance.to_figure * rest[joint]).translation.y;
        let is_low = |joint| height(hips) - height(joint) > 0.5 * t[Bone::Hips].y;
        Ok(Self(Arc::new(AvatarData {
            rig: rig.clone(),
            root: detect::root_joint(rig, hips, is_low),
            links: links(rig, &map),
            attachments: map.iter().filter_map(|(b, _)| Some((b, map.parent(b)?))).collect(),
            map,
            stance,
        })))
    }

    /// The rig that it maps.
    pub fn rig(&self) -> &Rig {
        &self.0.rig
    }

    /// The joint that plays `bone`. A [required](Bone::is_required) bone always has one.
    pub fn joint(&self, bone: Bone) -> Option<usize> {
        self.0.map.0[bone]
    }

    /// The mapped bones with their joints, parents first.
    pub fn bones(&self) -> impl Iterator<Item = (Bone, usize)> + '_ {
        self.0.map.iter()
    }

    /// The joint on the floor beneath the hips that can carry the character's travel, if any.
    pub fn root(&self) -> Option<usize> {
        self.0.root
    }

    /// The way that the character faces, in model space.
    pub fn forward(&self) -> Vec3 {
        self.stance().to_figure.rotation.inverse() * Vec3::Z
    }

    /// The character's up, in model space.
    pub fn up(&self) -> Vec3 {
        self.stance().to_figure.rotation.inverse() * Vec3::Y
    }

    /// Every joint's local transform in the T-pose: legs straight down, arms level, palms down.
    pub fn t_pose(&self) -> Vec<Transform> {
        let turns = [Quat::IDENTITY; Bone::COUNT];
        self.local_pose(&Figure { turns, seat: seat(&self.t().positions), root: None })
    }

    /// Whether this avatar's clips must be retargeted to play on `target`. If not, their bones have
    /// the same names and rest within 1° and 1% of a leg of each other, so binding by name is right.
    pub fn needs_retargeting_to(&self, target: &Self) -> bool {
        let slack = 0.01 * target.leg_length();
        let [ours, theirs] = [self, target].map(|a| model_pose(a.rig(), &rest_pose(a.rig())));
        let turned =
            |a: Transform, b: Transform| a.rotation.angle_to(b.rotation) > 1f32.to_radians();
        let mut shared = self.bones().filter_map(|(bone, our)| Some((our, target.joint(bone)?)));
        shared.any(|(our, their)| {
            let (a, b) = (&self.rig().joints()[our], &target.rig().joints()[their]);
            let units = b.parent.map_or(Vec3::ONE, |parent| theirs[parent].scale);
            a.name != b.name
                || turned(a.rest, b.rest)
                || turned(ours[our], theirs[their])
                || ((a.rest.translation - b.rest.translation) * units).length() > slack
                || ours[our].translation.distance(theirs[their].translation) > slack
        })
    }

    pub(crate) fn map(&self) -> &BoneMap {
        &self.0.map
    }

    pub(crate) fn stance(&self) -> &Stance {
        &self.0.stance
    }

    /// The T-pose in figure space.
    pub(crate) fn t(&self) -> &BonePose {
        &self.0.stance.t_pose
    }

    pub(crate) fn links(&self) -> &[Link] {
        &self.0.links
    }

    pub(crate) fn attachments(&self) -> &[(Bone, Bone)] {
        &self.0.attachments
    }
}

impl fmt::Display for Avatar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.bones().map(|(bone, _)| bone.name().len()).max().unwrap_or(0);
        self.bones().try_for_each(|(bone, joint)| {
            writeln!(f, "{bone:width$}  {}", self.rig().joints()[joint].name)
        })
    }
}
