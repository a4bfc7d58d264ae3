//! Takes the travel of a joint or a body out of a clip.

mod hold;
mod path;
mod speed;

use sinew_humanoid::Avatar;
use sinew_pose::{Error, Quat, RawClip, Rig, Vec3};

pub(super) use speed::add_speed;

use super::avatars::{Avatars, Counterpart, MODEL, hips};
use super::transfer::Retargeted;
use crate::animation::{RootMotion, RootTrack};
use crate::desc::{BODY, RootDesc, RootPartDesc, RootReference};
use crate::{Diagnostics, Location};
use path::Path;

/// Hips that end up turned by more than this many radians have turned the character.
const A_REAL_TURN: f32 = 0.2;

/// Hips that go straight ahead may swing by this many radians from one stride to the next.
const A_WIDE_SWAY: f32 = 0.8;

/// Hips that end up further away than this many legs have moved it.
const A_REAL_MOVE: f32 = 0.5;

/// A root that ends within this fraction of the rig's size of its first height has not climbed.
const LEVEL: f32 = 0.01;

/// What moves the character.
#[derive(Clone)]
pub(super) enum Followed {
    Joint(usize),
    Body(Avatar),
    /// The root joint that a clip had before it was retargeted to these hips, which have none.
    SourceRoot(usize),
}

impl Followed {
    /// The body, one of the model's joints, or what stands for another humanoid's.
    pub(super) fn named(
        name: &str,
        rig: &Rig,
        avatars: &mut Avatars,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        if name == BODY {
            return avatars.require(MODEL, at, diagnostics).map(Self::Body);
        }
        let error = match rig.joint(name) {
            Ok(joint) => return Some(Self::Joint(joint)),
            Err(error) => error,
        };
        let borrowed = matches!(error, Error::UnknownName(_)).then(|| avatars.counterpart(name));
        let followed = borrowed.flatten().and_then(|Counterpart { bone, target }| match bone {
            Some(bone) => target.joint(bone).map(Self::Joint),
            None => Some(target.root().map_or(Self::SourceRoot(hips(&target)), Self::Joint)),
        });
        if followed.is_none() {
            diagnostics.refused(at, &error);
        }
        followed
    }

    /// The joint that it is taken out of.
    pub(super) fn joint(&self) -> usize {
        match self {
            Self::Joint(joint) | Self::SourceRoot(joint) => *joint,
            Self::Body(avatar) => hips(avatar),
        }
    }
}

/// How one clip's root motion is taken.
pub(super) struct Extraction<'a> {
    pub rig: &'a Rig,
    pub followed: &'a Followed,
    pub desc: RootDesc,
    pub retargeted: Option<&'a Retargeted>,
    /// The character's avatar, if the height goes by its feet.
    pub feet: Option<Avatar>,
}

impl Extraction<'_> {
    /// Leaves what is followed in place in `clip`, and returns where it went. Together the two give
    /// the clip as it was. `None` if the clip does not place it.
    pub(super) fn run(&self, clip: &mut RawClip) -> Option<RootTrack> {
        let (joint, path) = self.follow(clip)?;
        let yaws = self.yaws(&path);
        let (heights, lifts) = self.heights(clip, &path);
        let pivot = match self.desc.xz.reference {
            Some(RootReference::Original) => {
                Quat::from_axis_angle(Vec3::Y, -yaws[0]) * path.points[0]
            }
            _ => path.rest,
        };
        let place = |step: usize| {
            let moved = if self.desc.xz.bake == Some(true) { 0 } else { step };
            let travel = path.points[moved] - Quat::from_axis_angle(Vec3::Y, yaws[moved]) * pivot;
            RootMotion { translation: Vec3 { y: heights[step], ..travel }, yaw: yaws[step] }
        };
        let track = RootTrack::new((0..yaws.len()).map(place).collect(), lifts);
        hold::in_place(clip, self.rig, joint, &track);
        Some(track)
    }

    /// The joint to hold in place, and the path to take out of it.
    fn follow(&self, clip: &RawClip) -> Option<(usize, Path)> {
        let path = match (self.followed, self.retargeted) {
            (Followed::Body(avatar), _) => Path::of_body(clip, avatar),
            (Followed::SourceRoot(_), Some(Retargeted { original, source, target })) => source
                .root()
                .and_then(|root| Path::of_joint(original, source.rig(), root))
                .map(|path| path.carried(source, target)),
            (followed, _) => Path::of_joint(clip, self.rig, followed.joint()),
        };
        path.map(|path| (self.followed.joint(), path)).or_else(|| {
            // A source with no root joint, as in motion capture, travels on its hips.
            let target = &self.retargeted?.target;
            let path = Path::of_joint(clip, self.rig, hips(target))?;
            (path.reach() > A_REAL_MOVE * target.leg_length()).then(|| (hips(target), path))
        })
    }

    /// Hips keep their sway in the pose, where fades cannot add it up into a drift.
    fn yaws(&self, path: &Path) -> Vec<f32> {
        let goes_straight = path.bend().is_some_and(|bend| bend < A_REAL_TURN);
        let sway = if goes_straight { A_WIDE_SWAY } else { A_REAL_TURN };
        let turns = (path.yaws[path.yaws.len() - 1] - path.yaws[0]).abs() > sway;
        let part =
            RootPartDesc { offset: self.desc.rotation.offset.to_radians(), ..self.desc.rotation };
        let is_baked = part.bake.unwrap_or(path.is_raised && !turns);
        let yaws = taken(&path.yaws, part, is_baked, path.is_raised);
        yaws.map(|yaw| if yaw.abs() < 1e-6 { 0.0 } else { yaw }).collect()
    }

    /// The character's heights, and whether they are the clip's to set. A bob or a jump stays in the pose,
    /// where fades cannot add it up into a drift.
    fn heights(&self, clip: &RawClip, path: &Path) -> (Vec<f32>, bool) {
        // The path may be that of the clip before it was retargeted, whose keys were spaced otherwise.
        let steps = path.points.len() as u32 - 1;
        let heights: Vec<f32> = match &self.feet {
            Some(avatar) => {
                path::bodies(clip, avatar, steps).map(|body| body.foot_height).collect()
            }
            None => path.points.iter().map(|point| point.y - path.rest.y).collect(),
        };
        let slack = (LEVEL * path::extent(self.rig).size().length()).max(1e-6);
        let is_level = (heights[heights.len() - 1] - heights[0]).abs() <= slack;
        let is_baked = self.desc.height.bake.unwrap_or(path.is_raised || is_level);
        (taken(&heights, self.desc.height, is_baked, path.is_raised).collect(), !is_baked)
    }
}

/// The share of `values`, which count from the rest pose, that goes to the character.
fn taken(
    values: &[f32],
    part: RootPartDesc,
    is_baked: bool,
    is_raised: bool,
) -> impl Iterator<Item = f32> {
    let is_original = part.reference.map_or(is_raised, |given| given == RootReference::Original);
    let kept = part.offset + if is_original { values[0] } else { 0.0 };
    values.iter().map(move |&value| if is_baked { values[0] - kept } else { value - kept })
}

/// `desc` with its numbers in range, after reporting the keys that cannot apply.
pub(super) fn checked(desc: &RootDesc, at: &Location, diagnostics: &mut Diagnostics) -> RootDesc {
    let mut desc = desc.clone();
    for (key, part) in
        [("rotation", &mut desc.rotation), ("height", &mut desc.height), ("xz", &mut desc.xz)]
    {
        part.offset = diagnostics.number(&at.at(key).at("offset"), part.offset, -1e6..=1e6);
        if key != "height" && part.reference == Some(RootReference::Feet) {
            let remedy = "use `original` or `followed`";
            diagnostics.error(
                "invalid-value",
                &at.at(key).at("reference"),
                "only the height can go by the feet",
                remedy,
            );
        }
    }
    if desc.xz.offset != 0.0 {
        let message = "only the rotation and the height have offsets";
        diagnostics.error("invalid-value", &at.at("xz").at("offset"), message, "remove it");
    }
    if desc.direction.is_some() && desc.speed.is_none() {
        diagnostics.error(
            "missing-key",
            &at.at("direction"),
            "nothing goes this way",
            "give a `speed` too",
        );
    }
    desc
}
