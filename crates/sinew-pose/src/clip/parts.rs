//! A compressed clip taken apart, joint by joint, for whoever stores it.
//!
//! Put together again on the same rig, in the same arrangement, parts give the same poses bit for
//! bit. Those that then share a SIMD register must share a form.

use std::array::from_fn;
use std::sync::Arc;

use super::frames::{Frames, PackedQuats, RowRange, Tracks};
use super::timeline::Timeline;
use super::{Clip, ClipData};
use crate::channels::{GROUP_ROWS, LANES, QuatRows, Row};
use crate::{Error, RawClip, Rig};

/// All that a [`Clip`] holds, but for its rig.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipParts {
    /// See [`Clip::name`].
    pub name: String,
    /// See [`Clip::is_additive`].
    pub is_additive: bool,
    /// See [`Clip::max_error`].
    pub max_error: f32,
    /// Each frame's time in seconds: at least two, from 0, never decreasing.
    pub times: Vec<f32>,
    /// One for each joint of the rig.
    pub joints: Vec<JointParts>,
    /// For each morph of the rig, whether it is claimed, and its offset from its rest weight.
    pub morphs: Vec<(bool, Offsets)>,
}

/// One joint's share of a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct JointParts {
    /// Whether the clip claims its translation, its rotation and its scale.
    pub claims: [bool; 3],
    /// Its local rotation, or in an additive clip the change to that.
    pub rotation: Rotations,
    /// The x, y and z of its translation, then of its scale.
    pub offsets: [Offsets; 6],
}

/// A rotation on every frame, as `[x, y, z, w]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Rotations {
    /// The same on all.
    Still([f32; 4]),
    /// In 32,767ths.
    Packed(Vec<[i16; 4]>),
    /// As they are.
    Exact(Vec<[f32; 4]>),
}

/// What is added to one number of the rest pose on every frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Offsets {
    /// Nothing.
    Zero,
    /// The same on all.
    Still(f32),
    /// A centre, a step, and how many steps each value lies from the centre.
    Packed(f32, f32, Vec<i16>),
    /// As they are.
    Exact(Vec<f32>),
}

impl Clip {
    /// Takes it apart.
    #[doc(hidden)]
    pub fn to_parts(&self) -> ClipParts {
        let ClipData { frames, rig, name, is_additive, max_error } = &*self.0;
        let (layout, claims) = (rig.layout(), frames.claims.to_channels());
        let (mut rotations, mut offsets) = split(frames);
        let mut take = |row: usize, lane: usize| {
            std::mem::replace(&mut offsets[row][lane % LANES], Offsets::Zero)
        };
        let joint = |joint| {
            let lane = layout.lane(joint);
            let claimed = claims.transform(lane);
            JointParts {
                claims: [claimed.translation.x, claimed.rotation.x, claimed.scale.x]
                    .map(|weight| weight > 0.0),
                rotation: std::mem::replace(&mut rotations[lane / LANES][lane % LANES], UNTURNED),
                offsets: from_fn(|row| take(lane / LANES * GROUP_ROWS + row, lane)),
            }
        };
        let joints = (0..rig.joints().len()).map(joint).collect();
        let first_row = claims.rotations.len() * GROUP_ROWS;
        let morph = |morph| (claims.morphs()[morph] > 0.0, take(first_row + morph / LANES, morph));
        ClipParts {
            name: name.clone(),
            is_additive: *is_additive,
            max_error: *max_error,
            times: frames.timeline.times().to_vec(),
            joints,
            morphs: (0..rig.morphs().len()).map(morph).collect(),
        }
    }

    /// Puts a clip together, checking all that sampling relies on.
    #[doc(hidden)]
    pub fn from_parts(parts: ClipParts, rig: &Rig) -> Result<Self, Error> {
        let refusal = |problem: &str| Error::invalid(format!("clip `{}`", parts.name), problem);
        if let Some(problem) = parts.problem(rig) {
            return Err(refusal(problem));
        }
        let frames = join(&parts, rig)
            .ok_or_else(|| refusal("tracks that share a register must be stored in one form"))?;
        let ClipParts { name, is_additive, max_error, .. } = parts;
        Ok(Self(Arc::new(ClipData { frames, rig: rig.clone(), name, is_additive, max_error })))
    }
}

const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const UNTURNED: Rotations = Rotations::Still(IDENTITY);

/// By lane, each group's rotations and each row's offsets.
fn split(frames: &Frames) -> (Vec<[Rotations; LANES]>, Vec<[Offsets; LANES]>) {
    let Frames {
        timeline: _,
        claims,
        packed_rotations,
        exact_rotations,
        still_rotations,
        packed_rows,
        exact_rows,
        still_rows,
    } = frames;
    let quat = |rows: &QuatRows, lane: usize| rows.each_ref().map(|row| row.0[lane]);
    let mut groups = vec![[UNTURNED; LANES]; claims.rotations.len()];
    for (&group, values) in packed_rotations.each() {
        groups[group as usize] =
            from_fn(|lane| Rotations::Packed(values.iter().map(|v| v.lane(lane)).collect()));
    }
    for (&group, values) in exact_rotations.each() {
        groups[group as usize] =
            from_fn(|lane| Rotations::Exact(values.iter().map(|v| quat(v, lane)).collect()));
    }
    for (&group, values) in still_rotations.each() {
        groups[group as usize] = from_fn(|lane| Rotations::Still(quat(&values[0], lane)));
    }
    let mut rows = vec![[const { Offsets::Zero }; LANES]; claims.linear.len()];
    for (RowRange { center, step, row }, values) in packed_rows.each() {
        rows[*row as usize] = from_fn(|lane| {
            Offsets::Packed(center.0[lane], step.0[lane], values.iter().map(|v| v[lane]).collect())
        });
    }
    for (&row, values) in exact_rows.each() {
        rows[row as usize] =
            from_fn(|lane| Offsets::Exact(values.iter().map(|v| v.0[lane]).collect()));
    }
    for (&row, values) in still_rows.each() {
        rows[row as usize] = from_fn(|lane| Offsets::Still(values[0].0[lane]));
    }
    (groups, rows)
}

/// `None` if the lanes of a register differ in form. Widening them all instead would let one
/// moving lane of a damaged file take sixteen times its size.
fn join(parts: &ClipParts, rig: &Rig) -> Option<Frames> {
    let (layout, frames) = (rig.layout(), 0..parts.times.len());
    let joints: Vec<&JointParts> =
        layout.joint_of_lane.iter().map(|&joint| &parts.joints[usize::from(joint)]).collect();

    let (mut packed_rotations, mut exact_rotations, mut still_rotations) = (vec![], vec![], vec![]);
    for (group, joints) in (0_u32..).zip(joints.chunks(LANES)) {
        let rows = |lanes: [[f32; 4]; LANES]| -> QuatRows {
            from_fn(|component| Row(lanes.map(|quat| quat[component])))
        };
        if let Some(lanes) = all_of(joints, |joint| joint.rotation.still()) {
            still_rotations.push((group, vec![rows(padded(&lanes, IDENTITY, |value| value))]));
        } else if let Some(lanes) = all_of(joints, |joint| joint.rotation.packed()) {
            let packed = |frame| padded(&lanes, [0, 0, 0, i16::MAX], |values| values[frame]);
            let values = frames.clone().map(packed).map(PackedQuats::new);
            packed_rotations.push((group, values.collect()));
        } else {
            let lanes = all_of(joints, |joint| joint.rotation.exact())?;
            let exact = |frame| rows(padded(&lanes, IDENTITY, |values| values[frame]));
            exact_rotations.push((group, frames.clone().map(exact).collect()));
        }
    }

    let joint_rows = joints.chunks(LANES).flat_map(|joints| {
        (0..GROUP_ROWS).map(|row| joints.iter().map(|joint| &joint.offsets[row]).collect())
    });
    let morph_rows = parts.morphs.chunks(LANES).map(|row| row.iter().map(|m| &m.1).collect());
    let (mut packed_rows, mut exact_rows, mut still_rows) = (vec![], vec![], vec![]);
    for (row, lanes) in (0_u32..).zip(joint_rows.chain(morph_rows)) {
        let lanes: Vec<&Offsets> = lanes;
        if lanes.iter().all(|lane| matches!(lane, Offsets::Zero)) {
            continue;
        } else if let Some(lanes) = all_of(&lanes, Offsets::still) {
            still_rows.push((row, vec![Row(padded(&lanes, 0.0, |value| value))]));
        } else if let Some(lanes) = all_of(&lanes, Offsets::packed) {
            let center = Row(padded(&lanes, 0.0, |(center, ..)| center));
            let step = Row(padded(&lanes, 0.0, |(_, step, _)| step));
            let packed = |frame| padded(&lanes, 0, |(.., values)| values[frame]);
            packed_rows
                .push((RowRange { center, step, row }, frames.clone().map(packed).collect()));
        } else {
            let lanes = all_of(&lanes, Offsets::exact)?;
            let exact = |frame| Row(padded(&lanes, 0.0, |values| values[frame]));
            exact_rows.push((row, frames.clone().map(exact).collect()));
        }
    }

    Some(Frames {
        timeline: Timeline::new(parts.times.clone()),
        claims: layout.weights(
            parts.joints.iter().map(|joint| joint.claims.map(f32::from)),
            parts.morphs.iter().map(|&(is_claimed, _)| is_claimed.into()),
        ),
        packed_rotations: Tracks::new(packed_rotations),
        exact_rotations: Tracks::new(exact_rotations),
        still_rotations: Tracks::new(still_rotations),
        packed_rows: Tracks::new(packed_rows),
        exact_rows: Tracks::new(exact_rows),
        still_rows: Tracks::new(still_rows),
    })
}

/// The `value` of each lane, then `spare` for the rest of the register.
fn padded<L: Copy, T: Copy>(lanes: &[L], spare: T, value: impl Fn(L) -> T) -> [T; LANES] {
    from_fn(|lane| lanes.get(lane).copied().map_or(spare, &value))
}

fn all_of<L: Copy, T>(lanes: &[L], form: impl Fn(L) -> Option<T>) -> Option<Vec<T>> {
    lanes.iter().copied().map(form).collect()
}

impl ClipParts {
    fn problem(&self, rig: &Rig) -> Option<&'static str> {
        let Self { times, joints, morphs, max_error, .. } = self;
        let offsets = joints.iter().flat_map(|joint| &joint.offsets);
        let mut offsets = offsets.chain(morphs.iter().map(|(_, offsets)| offsets));
        if joints.len() != rig.joints().len() || morphs.len() != rig.morphs().len() {
            Some("it needs a part for each joint and morph of the rig")
        } else if times.len() > Clip::most_frames(rig) {
            Some("its frames times its joints and morphs pass `Clip::MAX_VALUES`")
        } else if !matches!(times[..], [0.0, .., ..=RawClip::MAX_DURATION]) || !times.is_sorted() {
            Some("it needs two or more frame times, in order, from 0 to at most four hours")
        } else if !joints.iter().all(|joint| joint.rotation.covers(times.len()))
            || !offsets.all(|offsets| offsets.covers(times.len()))
            || !max_error.is_finite()
        {
            Some("each track needs a finite value on every frame")
        } else {
            None
        }
    }
}

impl Rotations {
    fn still(&self) -> Option<[f32; 4]> {
        if let Self::Still(value) = self { Some(*value) } else { None }
    }

    fn exact(&self) -> Option<&[[f32; 4]]> {
        if let Self::Exact(values) = self { Some(values) } else { None }
    }

    fn packed(&self) -> Option<&[[i16; 4]]> {
        if let Self::Packed(values) = self { Some(values) } else { None }
    }

    fn covers(&self, frames: usize) -> bool {
        match self {
            Self::Still(value) => are_finite(value),
            Self::Packed(values) => values.len() == frames,
            Self::Exact(values) => values.len() == frames && are_finite(values.as_flattened()),
        }
    }
}

impl Offsets {
    fn still(&self) -> Option<f32> {
        if let Self::Still(value) = self { Some(*value) } else { None }
    }

    fn exact(&self) -> Option<&[f32]> {
        if let Self::Exact(values) = self { Some(values) } else { None }
    }

    fn packed(&self) -> Option<(f32, f32, &[i16])> {
        let Self::Packed(center, step, values) = self else { return None };
        Some((*center, *step, values))
    }

    fn covers(&self, frames: usize) -> bool {
        match self {
            Self::Zero => true,
            Self::Still(value) => value.is_finite(),
            Self::Packed(center, step, values) => {
                values.len() == frames && are_finite(&[*center, *step])
            }
            Self::Exact(values) => values.len() == frames && are_finite(values),
        }
    }
}

fn are_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}
