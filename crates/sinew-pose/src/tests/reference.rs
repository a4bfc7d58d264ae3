//! Sampling, blending and the hierarchy in plain `f64`, one property at a time. It reads the
//! uncompressed clips, and shares no arithmetic with the kernels.

use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::fixtures::Stage;
use crate::plan::Source;
use crate::*;

pub(super) fn dvec(v: Vec3) -> DVec3 {
    DVec3::from(v.to_array().map(f64::from))
}

pub(super) fn dquat(q: Quat) -> DQuat {
    DQuat::from_array(q.to_array().map(f64::from))
}

pub(super) fn daffine(matrix: &Affine) -> DAffine3 {
    let [x, y, z] = matrix.axes().map(dvec);
    DAffine3::from_cols(x, y, z, dvec(matrix.translation()))
}

/// The largest difference between two matrices' elements.
pub(super) fn difference(found: &Affine, expected: DAffine3) -> f64 {
    let pairs = daffine(found).to_cols_array().into_iter().zip(expected.to_cols_array());
    largest(pairs.map(|(a, b)| (a - b).abs()))
}

/// Unlike `f64::max`, does not overlook NaN.
fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |most, value| if value.is_nan() { f64::INFINITY } else { most.max(value) })
}

/// Anything that a clip animates.
#[derive(Clone, Copy, PartialEq)]
enum Property {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Morph(usize),
}

impl Property {
    fn is_rotation(self) -> bool {
        matches!(self, Self::Rotation(_))
    }

    fn rest(self, rig: &Rig) -> DVec4 {
        match self {
            Self::Translation(joint) => dvec(rig.joints()[joint].rest.translation).extend(0.0),
            Self::Rotation(joint) => dquat(rig.joints()[joint].rest.rotation).into(),
            Self::Scale(joint) => dvec(rig.joints()[joint].rest.scale).extend(0.0),
            Self::Morph(morph) => DVec4::X * f64::from(rig.morphs()[morph].rest),
        }
    }

    /// `None` if the clip does not claim it.
    fn sample(self, clip: &RawClip, time: f32) -> Option<DVec4> {
        let time = f64::from(time.clamp(0.0, clip.duration));
        let vector = |track: &Track<Vec3>| self.read(track, time, |v| dvec(v).extend(0.0));
        Some(match self {
            Self::Translation(joint) => vector(clip.joints.get(&joint)?.translation.as_ref()?),
            Self::Scale(joint) => vector(clip.joints.get(&joint)?.scale.as_ref()?),
            Self::Rotation(joint) => {
                let track = clip.joints.get(&joint)?.rotation.as_ref()?;
                self.read(track, time, |q| dquat(q).into()).normalize()
            }
            Self::Morph(morph) => {
                self.read(clip.morphs.get(&morph)?, time, |w| DVec4::X * f64::from(w))
            }
        })
    }

    fn read<T: Copy>(self, track: &Track<T>, time: f64, widen: impl Fn(T) -> DVec4) -> DVec4 {
        let next = track.times.iter().take_while(|&&key| f64::from(key) <= time).count();
        let from = widen(track.values[next.saturating_sub(1)]);
        if next == 0 || next == track.times.len() {
            return from;
        }
        let (to, start) = (widen(track.values[next]), f64::from(track.times[next - 1]));
        let span = f64::from(track.times[next]) - start;
        let s = (time - start) / span;
        match &track.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.is_rotation() => {
                quat(from.normalize()).slerp(quat(to.normalize()), s).into()
            }
            Interpolation::Linear => from.lerp(to, s),
            Interpolation::Cubic(slopes) => {
                let leaving = from + widen(slopes[next - 1][1]) * span / 3.0;
                let arriving = to - widen(slopes[next][0]) * span / 3.0;
                let middle = leaving.lerp(arriving, s);
                from.lerp(leaving, s).lerp(middle, s).lerp(middle.lerp(arriving.lerp(to, s), s), s)
            }
        }
    }

    /// A weighted sum; for rotations, in one hemisphere and at unit length.
    fn mix(self, terms: impl IntoIterator<Item = (DVec4, f64)>) -> DVec4 {
        let sum = terms.into_iter().fold(DVec4::ZERO, |sum, (value, weight)| {
            let flips = self.is_rotation() && sum.dot(value) < 0.0;
            sum + value * if flips { -weight } else { weight }
        });
        if self.is_rotation() { sum.normalize() } else { sum }
    }

    /// Like `mix`, with `filler` making the weights up to 1.
    fn fill(self, terms: &[(DVec4, f64)], filler: DVec4) -> DVec4 {
        self.mix(terms.iter().copied().chain([(filler, (1.0 - total(terms)).max(0.0))]))
    }

    fn mask_weight(self, stage: &Stage, mask: Option<MaskId>) -> f64 {
        let index = match self {
            Self::Translation(joint) | Self::Rotation(joint) | Self::Scale(joint) => joint,
            Self::Morph(morph) => stage.rig().joints().len() + morph,
        };
        let found = stage.masks.iter().find(|(id, _)| Some(*id) == mask);
        found.map_or(1.0, |(_, weights)| weights[index].into())
    }

    /// The value and weight of each sample that claims it; for additive layers, the difference
    /// from the clip's start.
    fn terms(self, stage: &Stage, mode: BlendMode, samples: &[Sample]) -> Vec<(DVec4, f64)> {
        let term = |sample: &Sample| {
            let (_, clip) =
                stage.clips.iter().find(|(id, _)| Source::Clip(*id) == sample.source)?;
            let (value, start) = (self.sample(clip, sample.time)?, self.sample(clip, 0.0)?);
            let value = match mode {
                BlendMode::Additive if self.is_rotation() => {
                    (quat(start).inverse() * quat(value)).into()
                }
                BlendMode::Additive => value - start,
                _ => value,
            };
            Some((value, f64::from(sample.weight) * self.mask_weight(stage, sample.mask)))
        };
        samples.iter().filter_map(term).collect()
    }

    fn evaluate(self, stage: &Stage, plan: &Plan) -> DVec4 {
        let layers: Vec<_> = (0..).map_while(|index| plan.get(index)).collect();
        let runs = layers.chunk_by(|a, b| [a.0.mode, b.0.mode] == [BlendMode::Shared; 2]);
        runs.fold(self.rest(stage.rig()), |below, run| {
            let (layer, samples) = run[0];
            let terms = self.terms(stage, layer.mode, samples);
            let weight = f64::from(layer.weight) * self.mask_weight(stage, layer.mask);
            match layer.mode {
                BlendMode::Override => {
                    self.mix([(self.fill(&terms, below), weight), (below, 1.0 - weight)])
                }
                BlendMode::Additive if self.is_rotation() => {
                    let turn = self.fill(&terms, DVec4::W);
                    let turn = quat((turn.truncate() * weight).extend(turn.w).normalize());
                    (quat(below) * turn).into()
                }
                BlendMode::Additive => below + self.mix(terms) * weight,
                BlendMode::Shared => self.share_out(stage, run).unwrap_or(below),
            }
        })
    }

    fn share_out(self, stage: &Stage, run: &[(&Layer, &[Sample])]) -> Option<DVec4> {
        let (mut left, mut shares) = (1.0, Vec::new());
        for (layer, samples) in run.iter().rev() {
            let terms = self.terms(stage, layer.mode, samples);
            let sum = total(&terms);
            shares.extend(terms.iter().map(|&(value, w)| (value, left * w / sum.max(1.0))));
            left *= 1.0 - sum.min(1.0);
        }
        let sum = total(&shares);
        (sum > 0.0).then(|| self.mix(shares.iter().map(|&(value, share)| (value, share / sum))))
    }
}

fn quat(components: DVec4) -> DQuat {
    DQuat::from_vec4(components)
}

fn total(terms: &[(DVec4, f64)]) -> f64 {
    terms.iter().map(|term| term.1).sum()
}

/// A pose in model space.
pub(super) struct Exact {
    pub matrices: Vec<DAffine3>,
    morphs: Vec<f64>,
}

impl Exact {
    pub(super) fn of_plan(stage: &Stage, plan: &Plan) -> Self {
        Self::new(stage.rig(), |property| property.evaluate(stage, plan))
    }

    pub(super) fn of_clip(rig: &Rig, clip: &RawClip, time: f32) -> Self {
        Self::new(rig, |property| property.sample(clip, time).unwrap_or(property.rest(rig)))
    }

    fn new(rig: &Rig, value: impl Fn(Property) -> DVec4) -> Self {
        let mut matrices: Vec<DAffine3> = Vec::new();
        for (index, joint) in rig.joints().iter().enumerate() {
            let local = DAffine3::from_scale_rotation_translation(
                value(Property::Scale(index)).truncate(),
                quat(value(Property::Rotation(index)).normalize()),
                value(Property::Translation(index)).truncate(),
            );
            matrices.push(joint.parent.map_or(local, |parent| matrices[parent] * local));
        }
        let morphs = (0..rig.morphs().len()).map(|morph| value(Property::Morph(morph)).x);
        Self { matrices, morphs: morphs.collect() }
    }

    /// How far `pose` puts the worst of the points that lie `reach` along a joint's axes.
    pub(super) fn distance(&self, pose: &Pose, reach: f32) -> f64 {
        let matrices = pose.model_matrices();
        largest(matrices.iter().zip(&self.matrices).flat_map(|(found, exact)| {
            let points = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            points.map(|point| point * f64::from(reach)).map(|point| {
                daffine(found).transform_point3(point).distance(exact.transform_point3(point))
            })
        }))
    }

    pub(super) fn morph_difference(&self, pose: &Pose) -> f64 {
        let pairs = pose.morph_weights().iter().zip(&self.morphs);
        largest(pairs.map(|(&found, exact)| (f64::from(found) - exact).abs()))
    }
}
