//! Swaps left and right in a clip.
//!
//! A joint's mirrored transform is a fixed linear function of its twin's, so tracks are converted
//! key by key, and keep their times and interpolation.

use sinew_pose::{Interpolation, JointTracks, KeyValue, Quat, RawClip, Track, Transform, Vec3};

use crate::body::seat;
use crate::geometry::{best_by, mirror_rotation, mirror_vector, nearest_axis, reciprocal};
use crate::{Avatar, Error};

/// Joints that are not bones are twins if they mirror each other this nearly, in leg lengths.
const TWIN_DISTANCE: f32 = 0.02;
/// The most children of one joint that are searched for a twin.
const TWIN_SEARCH: usize = 256;

impl Avatar {
    /// The clip as seen in a mirror, travel included.
    ///
    /// Twist joints, hair and the like swap too, where they have a twin on the other side. Other
    /// joints, morph weights and curves are left as they are.
    pub fn mirror(&self, clip: &RawClip) -> Result<RawClip, Error> {
        clip.validate(self.rig())?;
        let mirror = Mirror::new(self);
        let twins = mirror.twins();
        let mut result = clip.clone();
        result.joints = (clip.joints.iter())
            .map(|(&joint, tracks)| match twins[joint] {
                Some(twin) => (twin, mirror.tracks(tracks, joint, twin)),
                None => (joint, tracks.clone()),
            })
            .collect();
        Ok(result)
    }
}

/// An avatar's T-pose, which is its own mirror image.
struct Mirror<'a> {
    avatar: &'a Avatar,
    locals: Vec<Transform>,
    placed: Vec<Transform>,
}

impl<'a> Mirror<'a> {
    fn new(avatar: &'a Avatar) -> Self {
        let locals = avatar.t_pose();
        Self { avatar, placed: avatar.place_all(&locals), locals }
    }

    fn parent(&self, joint: usize) -> Option<usize> {
        self.avatar.rig().joints()[joint].parent
    }

    /// Pairs the bones, then the joints above them, then the rest by where they are.
    fn twins(&self) -> Vec<Option<usize>> {
        let mut twins = vec![None; self.locals.len()];
        let bones = self.avatar.bones();
        let pairs: Vec<_> =
            bones.filter_map(|(bone, a)| Some((a, self.avatar.joint(bone.mirrored())?))).collect();
        for &(a, b) in &pairs {
            twins[a] = Some(b);
        }
        let rig = self.avatar.rig();
        for (a, b) in pairs {
            for (a, b) in rig.lineage(a).zip(rig.lineage(b)).skip(1) {
                if twins[a].is_some() || twins[b].is_some() {
                    break;
                }
                (twins[a], twins[b]) = (Some(b), Some(a));
            }
        }
        self.pair_by_place(&mut twins);
        twins
    }

    fn pair_by_place(&self, twins: &mut [Option<usize>]) {
        let mut children = vec![Vec::new(); twins.len()];
        for joint in 0..twins.len() {
            self.parent(joint).into_iter().for_each(|parent| children[parent].push(joint));
        }
        let middle = Vec3::X * seat(&self.avatar.t().positions).x;
        let at = |joint: usize| self.placed[joint].translation - middle;
        let slack = TWIN_DISTANCE * self.avatar.leg_length();
        for joint in 0..twins.len() {
            let other_parent = self.parent(joint).and_then(|parent| twins[parent]);
            let Some(other_parent) = other_parent.filter(|_| twins[joint].is_none()) else {
                continue;
            };
            let miss = |other: usize| at(other).distance(mirror_vector(at(joint)));
            let others = children[other_parent].iter().copied().take(TWIN_SEARCH);
            let free = others.filter(|&other| twins[other].is_none() && miss(other) < slack);
            if let Some(twin) = best_by(free, |&other| -miss(other)) {
                (twins[joint], twins[twin]) = (Some(twin), Some(joint));
            }
        }
    }

    /// The tracks of joint `from`, as joint `to` plays their mirror image.
    fn tracks(&self, tracks: &JointTracks, from: usize, to: usize) -> JointTracks {
        let to_figure = self.avatar.stance().to_figure;
        let [from_frame, to_frame] =
            [from, to].map(|joint| self.parent(joint).map_or(to_figure, |p| self.placed[p]));
        // What turns a joint's mirror image into its twin, within its own axes.
        let fit =
            |from: Transform, to: Transform| mirror_rotation(from.rotation).inverse() * to.rotation;
        let (outer, inner) =
            (fit(from_frame, to_frame).inverse(), fit(self.placed[from], self.placed[to]));
        let (was, will) = (self.locals[from], self.locals[to]);

        let rotate = |q: Quat| {
            let mirrored = mirror_rotation(q.through_scale(from_frame.scale));
            (outer * mirrored * inner).through_scale(to_frame.scale)
        };
        let shift =
            |v: Vec3| outer * mirror_vector(v * from_frame.scale) * reciprocal(to_frame.scale);
        let stretch = |scale: Vec3| {
            let relative = scale * reciprocal(was.scale);
            let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| nearest_axis(inner * axis));
            Vec3::from(axes.map(|axis| relative.dot(axis * axis))) * will.scale
        };
        let place = |v: Vec3| will.translation + shift(v - was.translation);
        JointTracks {
            translation: tracks.translation.as_ref().map(|track| mapped(track, place, shift)),
            rotation: tracks.rotation.as_ref().map(|track| mapped(track, rotate, rotate)),
            scale: tracks.scale.as_ref().map(|track| mapped(track, stretch, stretch)),
        }
    }
}

fn mapped<T: KeyValue>(
    track: &Track<T>,
    value: impl Fn(T) -> T,
    slope: impl Fn(T) -> T,
) -> Track<T> {
    let mut track = track.clone();
    track.values.iter_mut().for_each(|key| *key = value(*key));
    if let Interpolation::Cubic(slopes) = &mut track.interpolation {
        slopes.as_flattened_mut().iter_mut().for_each(|key| *key = slope(*key));
    }
    track
}
