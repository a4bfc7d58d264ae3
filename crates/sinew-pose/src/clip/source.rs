//! The clip being compressed: its exact poses, and how far another pose is from them.

use super::Tolerance;
use crate::channels::{Channels, LANES, Weights};
use crate::{Affine, Error, KeyValue, Quat, RawClip, Rig, Track, Transform, Vec3};

/// The error in a morph weight that counts as the whole tolerance.
const MORPH_ERROR: f32 = 2.5e-4;

/// The least error that can be asked of a number, as a part of its size.
const RESOLUTION: f32 = 16.0 * f32::EPSILON;

/// Where to probe between two frames. Interpolating a turn linearly errs most at the outer two.
pub(super) const PROBES: [f32; 3] = [0.211, 0.5, 0.789];

/// A time, and at a jump which side of it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Instant {
    pub time: f32,
    pub after_jump: bool,
}

impl Instant {
    pub(super) fn at(time: f32) -> Self {
        Self { time, after_jump: true }
    }

    fn read<T: KeyValue>(self, track: Option<&Track<T>>, otherwise: T) -> T {
        match track {
            Some(track) if self.after_jump => track.sample(self.time),
            Some(track) => track.sample_from_left(self.time),
            None => otherwise,
        }
    }
}

/// A pose in the rig's own order.
#[derive(Clone)]
pub(super) struct PlainPose {
    pub joints: Vec<Transform>,
    pub morphs: Vec<f32>,
}

impl PlainPose {
    fn rest(rig: &Rig) -> Self {
        Self {
            joints: rig.joints().iter().map(|joint| joint.rest).collect(),
            morphs: rig.morphs().iter().map(|morph| morph.rest).collect(),
        }
    }

    fn animated(mut self, clip: &RawClip, instant: Instant) -> Self {
        for (&joint, tracks) in &clip.joints {
            let local = &mut self.joints[joint];
            local.translation = instant.read(tracks.translation.as_ref(), local.translation);
            local.rotation = instant.read(tracks.rotation.as_ref(), local.rotation);
            local.scale = instant.read(tracks.scale.as_ref(), local.scale);
        }
        for (&morph, track) in &clip.morphs {
            self.morphs[morph] = instant.read(Some(track), 0.0);
        }
        self
    }

    /// Interpolates as the kernels do.
    pub(super) fn lerp(&self, other: &Self, t: f32) -> Self {
        let joints = self.joints.iter().zip(&other.joints).map(|(a, b)| Transform {
            translation: a.translation.lerp(b.translation, t),
            rotation: a.rotation.nlerp(b.rotation, t),
            scale: a.scale.lerp(b.scale, t),
        });
        let morphs = self.morphs.iter().zip(&other.morphs).map(|(a, &b)| a.interpolate(b, t));
        Self { joints: joints.collect(), morphs: morphs.collect() }
    }
}

pub(super) struct Source<'a> {
    pub raw: &'a RawClip,
    pub rig: &'a Rig,
    pub is_additive: bool,
    pub max_error: f32,
    reach: &'a [f32],
    /// What stored values are relative to: the rest pose, or an additive clip's reference.
    origin: PlainPose,
    rest_matrices: Vec<Affine>,
    /// By joint, the distance to its measured points along each of its own, scaled, axes.
    local_reach: Vec<[f32; 3]>,
}

impl<'a> Source<'a> {
    pub(super) fn new(
        raw: &'a RawClip,
        rig: &'a Rig,
        tolerance: &'a Tolerance,
    ) -> Result<Self, Error> {
        let Tolerance { max_error, ref reach } = *tolerance;
        if !(max_error > 0.0 && max_error.is_finite()) || reach.len() != rig.joints().len() {
            let problem = "its tolerance must be above 0, and made for the same rig";
            return Err(Error::invalid(format!("clip `{}`", raw.name), problem));
        }
        let rest_matrices = rig.rest_matrices();
        let local_reach = (rest_matrices.iter().zip(reach))
            .map(|(matrix, reach)| matrix.axes().map(|axis| reach / scale_along(axis)))
            .collect();
        let origin = PlainPose::rest(rig);
        Ok(Self {
            raw,
            rig,
            is_additive: false,
            max_error,
            reach,
            origin,
            rest_matrices,
            local_reach,
        })
    }

    pub(super) fn relative_to(self, reference: &RawClip, time: f32) -> Self {
        Self {
            origin: self.origin.animated(reference, Instant::at(time)),
            is_additive: true,
            ..self
        }
    }

    pub(super) fn pose(&self, instant: Instant) -> PlainPose {
        self.origin.clone().animated(self.raw, instant)
    }

    /// The numbers that a frame stores for `pose`.
    pub(super) fn to_stored(&self, pose: &PlainPose) -> Channels {
        let joints = pose.joints.iter().zip(&self.origin.joints).map(|(local, origin)| Transform {
            translation: local.translation - origin.translation,
            rotation: self.rotation_origin(origin).inverse() * local.rotation,
            scale: local.scale - origin.scale,
        });
        let morphs = pose.morphs.iter().zip(&self.origin.morphs).map(|(own, origin)| own - origin);
        let layout = self.rig.layout();
        let mut stored = layout.arrange(joints, morphs);
        for spare in pose.joints.len()..stored.rotations.len() * LANES {
            stored.set_transform(spare, Transform { scale: Vec3::ZERO, ..Transform::IDENTITY });
        }
        stored
    }

    /// The inverse of [`Source::to_stored`].
    pub(super) fn to_pose(&self, stored: &Channels) -> PlainPose {
        let joints = self.origin.joints.iter().enumerate().map(|(joint, origin)| {
            let change = stored.transform(self.rig.layout().lane(joint));
            Transform {
                translation: origin.translation + change.translation,
                rotation: self.rotation_origin(origin) * change.rotation,
                scale: origin.scale + change.scale,
            }
        });
        let morphs = self.origin.morphs.iter().zip(stored.morphs()).map(|(a, b)| a + b);
        PlainPose { joints: joints.collect(), morphs: morphs.collect() }
    }

    fn rotation_origin(&self, origin: &Transform) -> Quat {
        if self.is_additive { origin.rotation } else { Quat::IDENTITY }
    }

    pub(super) fn claims(&self) -> Weights {
        let joints = (0..self.rig.joints().len()).map(|joint| match self.raw.joints.get(&joint) {
            Some(t) => [t.translation.is_some(), t.rotation.is_some(), t.scale.is_some()],
            None => [false; 3],
        });
        let morphs = (0..self.rig.morphs().len()).map(|morph| self.raw.morphs.contains_key(&morph));
        self.rig.layout().weights(joints.map(|claims| claims.map(f32::from)), morphs.map(f32::from))
    }

    /// For each property, an estimate of the error that changing it by 1, or one radian, causes.
    pub(super) fn leverage(&self) -> Weights {
        let (joints, rest) = (self.rig.joints(), &self.rest_matrices);
        let mut levers = self.reach.to_vec();
        for (joint, parent) in (0..joints.len()).rev().filter_map(|j| Some((j, joints[j].parent?)))
        {
            let bone = rest[joint].translation().distance(rest[parent].translation());
            levers[parent] = levers[parent].max(bone + levers[joint]);
        }
        let per_joint = joints.iter().zip(levers).map(|(joint, lever)| {
            let axes = joint.parent.map_or(Affine::IDENTITY, |parent| rest[parent]).axes();
            let parent_scale = axes.map(scale_along).into_iter().fold(0.0, f32::max);
            [parent_scale, lever, lever / scale_along(joint.rest.scale / 3_f32.sqrt())]
        });
        let per_morph = std::iter::repeat_n(self.max_error / MORPH_ERROR, self.rig.morphs().len());
        self.rig.layout().weights(per_joint, per_morph)
    }

    /// How far `pose` is from the source at `instant`, or NaN if either overflows. Where `f32`
    /// cannot resolve the tolerance, what it can resolve counts as the tolerance.
    pub(super) fn error(&self, pose: &PlainPose, instant: Instant) -> f32 {
        let exact = self.pose(instant);
        let matrices = |pose: &PlainPose| self.rig.model_matrices(pose.joints.iter().copied());
        // Overflow shows in the sum of all differences, where taking the largest would hide it.
        let (mut worst, mut sum) = (0_f32, Vec3::ZERO);
        for ((a, b), reach) in matrices(pose).iter().zip(matrices(&exact)).zip(&self.local_reach) {
            let shift = a.translation() - b.translation();
            let (mut distance, mut magnitude) = (0_f32, b.translation().length());
            for ((axis_a, axis_b), &reach) in a.axes().into_iter().zip(b.axes()).zip(reach) {
                let swing = (axis_a - axis_b) * reach;
                distance = distance
                    .max(shift.dot(shift) + swing.dot(swing) + 2.0 * shift.dot(swing).abs());
                magnitude = magnitude.max(axis_b.length() * reach);
                sum += swing;
            }
            sum += shift;
            worst = worst.max(distance.sqrt() / (magnitude * RESOLUTION / self.max_error).max(1.0));
        }
        let morphs = pose.morphs.iter().zip(&exact.morphs);
        if !sum.is_finite() || morphs.clone().any(|(a, b)| !(a - b).is_finite()) {
            return f32::NAN;
        }
        let morph_error =
            |(a, b): (&f32, &f32)| (a - b).abs() / MORPH_ERROR.max(b.abs() * RESOLUTION);
        morphs.map(|pair| morph_error(pair) * self.max_error).fold(worst, f32::max)
    }
}

/// An axis's length; 1 if it is scaled to nothing, as a hidden part's is until a clip shows it.
fn scale_along(axis: Vec3) -> f32 {
    Some(axis.length()).filter(|&length| length > 1e-6).unwrap_or(1.0)
}
