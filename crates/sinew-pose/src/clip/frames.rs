//! How a clip's numbers are stored.

use super::timeline::Timeline;
use crate::channels::{GROUP_ROWS, LANES, QuatRows, Row, Weights};

/// What 1 becomes in a 16-bit number.
pub(crate) const QUANTA: f32 = i16::MAX as f32;

/// Eight quaternions in one cache line, ordered so that zipping two frames yields whole rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct PackedQuats(pub [[i16; 16]; 2]);

impl PackedQuats {
    pub(super) fn new(quats: [[i16; 4]; LANES]) -> Self {
        // Each vector holds two components: lanes 0-3 of both, then lanes 4-7 of both.
        let vector =
            |first: usize| std::array::from_fn(|i| quats[i / 8 * 4 + i % 4][first + i / 4 % 2]);
        Self([vector(0), vector(2)])
    }

    pub(crate) fn lane(&self, lane: usize) -> [i16; 4] {
        std::array::from_fn(|c| self.0[c / 2][lane / 4 * 8 + c % 2 * 4 + lane % 4])
    }
}

/// Which row a 16-bit track belongs to, and its scale: value = `center` + `step` × integer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RowRange {
    pub center: Row,
    pub step: Row,
    pub row: u32,
}

/// Tracks of one kind, stored frame by frame so that a sample reads one stretch of memory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tracks<Target, Value> {
    targets: Vec<Target>,
    values: Vec<Value>,
}

impl<Target, Value: Copy> Tracks<Target, Value> {
    /// From each track's target and values. All must have the same number of values.
    pub(super) fn new(tracks: Vec<(Target, Vec<Value>)>) -> Self {
        let frames = tracks.first().map_or(0, |(_, values)| values.len());
        let mut values = Vec::with_capacity(frames * tracks.len());
        for frame in 0..frames {
            values.extend(tracks.iter().map(|(_, values)| values[frame]));
        }
        Self { targets: tracks.into_iter().map(|(target, _)| target).collect(), values }
    }

    /// Most lists are, and asking first is quicker than finding their frames.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Each target with its values in `frame` and in the next.
    #[inline(always)]
    pub(crate) fn between(&self, frame: usize) -> impl Iterator<Item = (&Target, &Value, &Value)> {
        let width = self.targets.len();
        let (from, to) = self.values[frame * width..][..2 * width].split_at(width);
        self.targets.iter().zip(from).zip(to).map(|((target, from), to)| (target, from, to))
    }

    #[inline(always)]
    pub(crate) fn first_frame(&self) -> impl Iterator<Item = (&Target, &Value)> {
        self.targets.iter().zip(&self.values)
    }

    /// Each target with all its values.
    pub(super) fn each(&self) -> impl Iterator<Item = (&Target, Vec<Value>)> {
        let column = |first| self.values[first..].iter().step_by(self.targets.len()).copied();
        self.targets.iter().enumerate().map(move |(index, to)| (to, column(index).collect()))
    }

    fn size_in_bytes(&self) -> usize {
        size_of_val(&self.targets[..]) + size_of_val(&self.values[..])
    }
}

/// A clip's pose on every frame. Each group's rotations are in exactly one of the three lists;
/// a linear row holds offsets from the rest pose, and is in no list if they are all zero.
/// Unclaimed properties are at rest, or in an additive clip make no difference.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frames {
    pub timeline: Timeline,
    /// 1 for each property that has a track, else 0.
    pub claims: Weights,
    pub packed_rotations: Tracks<u32, PackedQuats>,
    pub exact_rotations: Tracks<u32, QuatRows>,
    pub still_rotations: Tracks<u32, QuatRows>,
    pub packed_rows: Tracks<RowRange, [i16; LANES]>,
    pub exact_rows: Tracks<u32, Row>,
    pub still_rows: Tracks<u32, Row>,
}

impl Frames {
    /// The linear rows that ever leave the rest pose.
    pub(crate) fn rows(&self) -> impl Iterator<Item = u32> {
        let unpacked = self.exact_rows.targets.iter().chain(&self.still_rows.targets).copied();
        self.packed_rows.targets.iter().map(|range| range.row).chain(unpacked)
    }

    pub(super) fn claims_lane(&self, lane: usize) -> bool {
        let rows = &self.claims.linear[lane / LANES * GROUP_ROWS..][..GROUP_ROWS];
        rows.iter()
            .chain([&self.claims.rotations[lane / LANES]])
            .any(|row| row.0[lane % LANES] > 0.0)
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        self.timeline.size_in_bytes()
            + size_of_val(&self.claims.rotations[..])
            + size_of_val(&self.claims.linear[..])
            + self.packed_rotations.size_in_bytes()
            + self.exact_rotations.size_in_bytes()
            + self.still_rotations.size_in_bytes()
            + self.packed_rows.size_in_bytes()
            + self.exact_rows.size_in_bytes()
            + self.still_rows.size_in_bytes()
    }
}
