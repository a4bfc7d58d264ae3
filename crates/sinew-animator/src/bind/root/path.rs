//! Where a joint, or a humanoid's body, goes in a clip.

use std::f32::consts::TAU;

use sinew_humanoid::{Avatar, Body};
use sinew_pose::{Affine, Bounds, Quat, RawClip, Rig, Transform, Vec3};

use crate::bind::avatars::hips;
use crate::bind::edit;

/// A joint that rests lower than this fraction of the rig's height is a root made for the purpose.
const ON_THE_GROUND: f32 = 0.1;

/// What has tipped over until its up axis is lower than this faces no way in particular.
const UPSIDE_DOWN: f32 = -0.5;

/// Places and headings in model space, at even steps from a clip's start to its end.
pub(super) struct Path {
    pub points: Vec<Vec3>,
    /// Radians from the heading at rest, unwound.
    pub yaws: Vec<f32>,
    pub rest: Vec3,
    /// Whether it bobs and sways above the ground, as hips do.
    pub is_raised: bool,
}

impl Path {
    /// `None` if the clip has no track that places `joint`.
    pub(super) fn of_joint(clip: &RawClip, rig: &Rig, joint: usize) -> Option<Self> {
        if !is_placed(clip, rig, joint) {
            return None;
        }
        let rest = rig.rest_matrices()[joint].to_transform();
        let places = step_times(clip, step_count(clip)).map(|time| {
            let place =
                placed(rig, Some(joint), |joint| local(clip, rig, joint, time)).to_transform();
            (place.translation, place.rotation * rest.rotation.inverse())
        });
        Some(Self::new(places, rest.translation, is_raised(rig, joint)))
    }

    /// `None` if the clip has no track that places the hips.
    pub(super) fn of_body(clip: &RawClip, avatar: &Avatar) -> Option<Self> {
        is_placed(clip, avatar.rig(), hips(avatar)).then(|| {
            let rest = avatar.body(&avatar.rig().model_matrices(avatar.t_pose())).center;
            let bodies = bodies(clip, avatar, step_count(clip));
            Self::new(bodies.map(|body| (body.center, body.rotation)), rest, true)
        })
    }

    fn new(places: impl Iterator<Item = (Vec3, Quat)>, rest: Vec3, is_raised: bool) -> Self {
        let (points, turns): (Vec<Vec3>, Vec<Quat>) = places.unzip();
        Self { points, yaws: headings(&turns), rest, is_raised }
    }

    /// The same path beneath another humanoid: at its size, and the way that it faces.
    pub(super) fn carried(mut self, from: &Avatar, to: &Avatar) -> Self {
        let [was, will] =
            [from, to].map(|avatar| libm::atan2f(avatar.forward().x, avatar.forward().z));
        let (turn, scale) =
            (Quat::from_axis_angle(Vec3::Y, will - was), to.leg_length() / from.leg_length());
        let rest = Vec3 { y: 0.0, ..to.rig().rest_matrices()[hips(to)].translation() };
        for point in &mut self.points {
            *point = rest + turn * (*point - self.rest) * scale;
        }
        Self { rest, ..self }
    }

    /// The radians between the ways that its two halves go over the ground. `None` if it goes
    /// less far than half its own height, and so no way in particular.
    pub(super) fn bend(&self) -> Option<f32> {
        let last = self.points.len() - 1;
        let [start, middle, end] = [0, last / 2, last].map(|at| Vec3 { y: 0.0, ..self.points[at] });
        let (first, second) = (middle - start, end - middle);
        let is_far = self.reach() > 0.5 * self.points[0].y.abs();
        is_far.then(|| libm::atan2f(first.cross(second).y, first.dot(second)).abs())
    }

    /// How far its end is from its start, over the ground.
    pub(super) fn reach(&self) -> f32 {
        Vec3 { y: 0.0, ..self.points[self.points.len() - 1] - self.points[0] }.length()
    }
}

/// Twice the frame rate keeps the source's keys on our steps, and follows curves between them.
pub(super) fn step_count(clip: &RawClip) -> u32 {
    ((clip.duration * edit::frame_rate(clip)).round() as u32).clamp(1, 1 << 20) * 2
}

fn step_times(clip: &RawClip, steps: u32) -> impl Iterator<Item = f32> {
    (0..=steps).map(move |step| clip.duration * (step as f32 / steps as f32))
}

/// The body at the start, and after each of so many even steps.
pub(super) fn bodies(clip: &RawClip, avatar: &Avatar, steps: u32) -> impl Iterator<Item = Body> {
    let rig = avatar.rig();
    step_times(clip, steps)
        .map(move |time| avatar.body(&rig.model_matrices(clip.sample(rig, time))))
}

/// The box around the joints at rest.
pub(super) fn extent(rig: &Rig) -> Bounds {
    Bounds::from_points(rig.rest_matrices().iter().map(Affine::translation))
}

pub(super) fn is_raised(rig: &Rig, joint: usize) -> bool {
    let extent = extent(rig);
    rig.rest_matrices()[joint].translation().y - extent.min.y > ON_THE_GROUND * extent.size().y
}

fn is_placed(clip: &RawClip, rig: &Rig, joint: usize) -> bool {
    let mut tracks = rig.lineage(joint).filter_map(|joint| clip.joints.get(&joint));
    tracks.any(|tracks| tracks.translation.is_some() || tracks.rotation.is_some())
}

pub(super) fn local(clip: &RawClip, rig: &Rig, joint: usize, time: f32) -> Transform {
    let rest = rig.joints()[joint].rest;
    clip.joints.get(&joint).map_or(rest, |tracks| tracks.sample(rest, time))
}

/// The model matrix of `joint`; the identity for no joint.
pub(super) fn placed(
    rig: &Rig,
    joint: Option<usize>,
    local: impl Fn(usize) -> Transform,
) -> Affine {
    let lineage = joint.into_iter().flat_map(|joint| rig.lineage(joint));
    lineage.fold(Affine::IDENTITY, |below, joint| Affine::from(local(joint)) * below)
}

/// Each turn's yaw, never more than half a turn from the one before. While upside down it moves
/// evenly to the next known one, so that a somersault is not taken for a spin.
fn headings(turns: &[Quat]) -> Vec<f32> {
    let mut yaws: Vec<f32> = Vec::with_capacity(turns.len());
    for (step, &turn) in turns.iter().enumerate() {
        if (turn * Vec3::Y).y < UPSIDE_DOWN {
            continue;
        }
        let angle = turn.twist_about(Vec3::Y);
        let before = yaws.last().copied().unwrap_or(angle);
        let yaw = angle + ((before - angle) / TAU).round() * TAU;
        let gap = step + 1 - yaws.len();
        yaws.extend((0..gap).rev().map(|left| yaw + (before - yaw) * (left as f32 / gap as f32)));
    }
    yaws.resize(turns.len(), yaws.last().copied().unwrap_or(0.0));
    yaws
}
