//! A pose's numbers, stored eight joints wide.

use bytemuck::{Pod, Zeroable};

use crate::{Quat, Transform, Vec3};

/// Joints per group, and characters per batch.
pub(crate) const LANES: usize = 8;

/// Linear rows per group: a translation, then a scale.
pub(crate) const GROUP_ROWS: usize = 6;

/// One number for each of eight joints, morphs or characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [f32; LANES]);

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
}

/// The x, y, z and w of eight quaternions.
pub(crate) type QuatRows = [Row; 4];

/// Everything that a clip can animate, by lane rather than by joint.
#[derive(Debug, PartialEq)]
pub(crate) struct Channels {
    /// One entry per group.
    pub rotations: Vec<QuatRows>,
    /// What blends by plain addition: [`GROUP_ROWS`] rows per group, then the morph weights.
    pub linear: Vec<Row>,
}

impl Channels {
    pub(crate) fn zeros(groups: usize, rows: usize) -> Self {
        Self { rotations: vec![[Row::ZERO; 4]; groups], linear: vec![Row::ZERO; rows] }
    }

    /// Like `clone_from`, for channels of the same shape.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.rotations.copy_from_slice(&other.rotations);
        self.linear.copy_from_slice(&other.linear);
    }

    #[inline(always)]
    pub(crate) fn rotation(&self, lane: usize) -> Quat {
        self.rotations[lane / LANES].each_ref().map(|row| row.0[lane % LANES]).into()
    }

    #[inline(always)]
    pub(crate) fn set_rotation(&mut self, lane: usize, rotation: Quat) {
        for (row, value) in self.rotations[lane / LANES].iter_mut().zip(rotation.to_array()) {
            row.0[lane % LANES] = value;
        }
    }

    #[inline(always)]
    pub(crate) fn transform(&self, lane: usize) -> Transform {
        let rows = &self.linear[lane / LANES * GROUP_ROWS..][..GROUP_ROWS];
        let vector = |first: usize| Vec3::from([0, 1, 2].map(|i| rows[first + i].0[lane % LANES]));
        Transform { translation: vector(0), rotation: self.rotation(lane), scale: vector(3) }
    }

    pub(crate) fn set_transform(&mut self, lane: usize, transform: Transform) {
        self.set_rotation(lane, transform.rotation);
        let values = [transform.translation.to_array(), transform.scale.to_array()];
        let rows = &mut self.linear[lane / LANES * GROUP_ROWS..];
        for (row, &value) in rows.iter_mut().zip(values.as_flattened()) {
            row.0[lane % LANES] = value;
        }
    }

    /// How many of the linear rows belong to joints.
    #[inline]
    pub(crate) fn joint_rows(&self) -> usize {
        self.rotations.len() * GROUP_ROWS
    }

    /// The morph weights, followed by padding.
    pub(crate) fn morphs(&self) -> &[f32] {
        bytemuck::cast_slice(&self.linear[self.joint_rows()..])
    }

    pub(crate) fn morphs_mut(&mut self) -> &mut [f32] {
        let first = self.joint_rows();
        bytemuck::cast_slice_mut(&mut self.linear[first..])
    }
}

/// One number for each property in [`Channels`], a rotation counting as one property.
#[derive(Debug, PartialEq)]
pub(crate) struct Weights {
    pub rotations: Vec<Row>,
    pub linear: Vec<Row>,
}

impl Weights {
    pub(crate) fn zeros(shape: &Channels) -> Self {
        Self {
            rotations: vec![Row::ZERO; shape.rotations.len()],
            linear: vec![Row::ZERO; shape.linear.len()],
        }
    }

    /// Takes each rotation's weight from its x component.
    pub(crate) fn from_channels(channels: Channels) -> Self {
        let rotations = channels.rotations.iter().map(|rows| rows[0]).collect();
        Self { rotations, linear: channels.linear }
    }

    /// The inverse of [`Weights::from_channels`].
    pub(crate) fn to_channels(&self) -> Channels {
        let rotations = self.rotations.iter().map(|&row| [row; 4]).collect();
        Channels { rotations, linear: self.linear.clone() }
    }

    pub(crate) fn fill(&mut self, weight: f32) {
        self.rotations.fill(Row([weight; LANES]));
        self.linear.fill(Row([weight; LANES]));
    }

    /// Sets each weight to `rule(itself, its counterpart in other)`.
    #[inline(always)]
    pub(crate) fn update(&mut self, other: &Self, rule: impl Fn(f32, f32) -> f32) {
        for (own, other) in
            [(&mut self.rotations, &other.rotations), (&mut self.linear, &other.linear)]
        {
            let own: &mut [f32] = bytemuck::cast_slice_mut(own);
            for (own, &other) in own.iter_mut().zip(bytemuck::cast_slice::<_, f32>(other)) {
                *own = rule(*own, other);
            }
        }
    }
}

/// A weighted sum of samples, which may cover each property fully, partly or not at all.
#[derive(Debug, PartialEq)]
pub(crate) struct Blend {
    /// Rotations not yet normalised; linear values as offsets from the rest pose.
    pub sum: Channels,
    /// The weight that went into each property.
    pub claimed: Weights,
}

impl Blend {
    pub(crate) fn empty(shape: &Channels) -> Self {
        let sum = Channels::zeros(shape.rotations.len(), shape.linear.len());
        Self { sum, claimed: Weights::zeros(shape) }
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.sum.copy_from(&other.sum);
        self.claimed.update(&other.claimed, |_, weight| weight);
    }
}
