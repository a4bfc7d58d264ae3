//! Compressed clips: what games keep in memory and sample.

mod encode;
mod frames;
pub(crate) mod parts;
mod refine;
mod source;
mod timeline;
mod tolerance;

use std::sync::Arc;

pub(crate) use frames::{Frames, PackedQuats, QUANTA};
pub(crate) use timeline::Place;
pub use tolerance::Tolerance;

use crate::channels::LANES;
use crate::{Error, RawClip, Rig};
use source::Source;

/// A clip compressed for one [`Rig`]. Immutable and cheap to clone; sampling it needs no state.
///
/// All tracks share one list of frame times, which follows the source's keys and is refined until
/// the [`Tolerance`] holds. Values take 16 bits where that is enough and 32 where it is not, and
/// what never moves is stored once.
#[derive(Clone, Debug)]
pub struct Clip(Arc<ClipData>);

#[derive(Debug)]
struct ClipData {
    frames: Frames,
    rig: Rig,
    name: String,
    is_additive: bool,
    max_error: f32,
}

impl Clip {
    /// The most frames times joints and morphs in one clip: an hour of 140 joints at 60 Hz. A rig
    /// with fewer than eight counts as having eight.
    pub const MAX_VALUES: usize = 1 << 25;

    /// Compresses `raw` with the default [`Tolerance`] for `rig`.
    pub fn new(raw: &RawClip, rig: &Rig) -> Result<Self, Error> {
        Self::with_tolerance(raw, rig, &Tolerance::for_rig(rig))
    }

    /// Compresses `raw` to within `tolerance`.
    pub fn with_tolerance(raw: &RawClip, rig: &Rig, tolerance: &Tolerance) -> Result<Self, Error> {
        raw.validate(rig)?;
        Self::compress(&Source::new(raw, rig, tolerance)?)
    }

    /// Compresses the difference between `raw` and the pose of `reference` at `reference_time`,
    /// for additive layers. What the reference does not animate counts as at rest.
    pub fn additive(
        raw: &RawClip,
        (reference, reference_time): (&RawClip, f32),
        rig: &Rig,
        tolerance: &Tolerance,
    ) -> Result<Self, Error> {
        raw.validate(rig)?;
        reference.validate(rig)?;
        Self::compress(&Source::new(raw, rig, tolerance)?.relative_to(reference, reference_time))
    }

    fn compress(source: &Source) -> Result<Self, Error> {
        let instants = refine::choose_frames(source)?;
        let (frames, max_error) = encode::encode(source, &instants).ok_or_else(|| {
            let problem =
                "its poses overflow 32-bit numbers; check its positions, scales and morph weights";
            Error::invalid(format!("clip `{}`", source.raw.name), problem)
        })?;
        Ok(Self(Arc::new(ClipData {
            frames,
            rig: source.rig.clone(),
            name: source.raw.name.clone(),
            is_additive: source.is_additive,
            max_error,
        })))
    }

    /// A frame takes at least a whole register for each property, however small the rig.
    fn most_frames(rig: &Rig) -> usize {
        Self::MAX_VALUES / (rig.joints().len() + rig.morphs().len()).max(LANES)
    }

    /// The source's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Seconds. Sampling clamps to this range.
    pub fn duration(&self) -> f32 {
        self.0.frames.timeline.duration()
    }

    /// The rig that it was made for.
    pub fn rig(&self) -> &Rig {
        &self.0.rig
    }

    /// Whether it holds differences rather than poses.
    pub fn is_additive(&self) -> bool {
        self.0.is_additive
    }

    /// The largest error found on and between its frames, as [`Tolerance`] defines it.
    pub fn max_error(&self) -> f32 {
        self.0.max_error
    }

    /// The memory that its frames take, in bytes.
    pub fn size_in_bytes(&self) -> usize {
        self.0.frames.size_in_bytes()
    }

    /// Whether it has a track, moving or not, for any property of `joint`.
    pub fn claims_joint(&self, joint: usize) -> bool {
        self.0.frames.claims_lane(self.rig().layout().lane(joint))
    }

    /// Whether both have tracks for exactly the same properties.
    #[doc(hidden)]
    pub fn claims_same_as(&self, other: &Self) -> bool {
        self.0.frames.claims == other.0.frames.claims
    }

    /// Whether it has a track for any morph weight.
    #[doc(hidden)]
    pub fn claims_morphs(&self) -> bool {
        let morphs = &self.0.frames.claims.linear[self.rig().layout().rest.joint_rows()..];
        morphs.iter().any(|row| row.0.iter().any(|&claim| claim > 0.0))
    }

    /// Whether it has a track for every property that `other` has one for.
    #[doc(hidden)]
    pub fn claims_all_of(&self, other: &Self) -> bool {
        let mut union = self.0.frames.claims.clone();
        union.update(&other.0.frames.claims, f32::max);
        union == self.0.frames.claims
    }

    /// Like [`Clip::claims_all_of`], leaving morph weights aside.
    #[doc(hidden)]
    pub fn claims_all_joints_of(&self, other: &Self) -> bool {
        let (own, mut union) = (&self.0.frames.claims, self.0.frames.claims.clone());
        union.update(&other.0.frames.claims, f32::max);
        let rows = self.rig().layout().rest.joint_rows();
        own.rotations == union.rotations && own.linear[..rows] == union.linear[..rows]
    }

    #[inline]
    pub(crate) fn frames(&self) -> &Frames {
        &self.0.frames
    }
}
