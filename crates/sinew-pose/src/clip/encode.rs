//! Choosing how many bits each track gets, and checking the result.

use fearless_simd::Level;

use super::frames::{Frames, PackedQuats, QUANTA, RowRange, Tracks};
use super::refine::probe_times;
use super::source::{Instant, Source};
use super::timeline::Timeline;
use crate::channels::{Channels, LANES, QuatRows, Row, Weights};
use crate::kernels::blend::Blender;
use crate::walk::Groups;

/// The part of the tolerance that any one property may use, for each attempt. Errors add up along
/// a chain in ways that only measuring shows; the last attempt stores everything exactly.
const ATTEMPTS: [f32; 6] = [1.0, 0.5, 0.25, 0.1, 0.02, 0.0];

/// The most that 16 bits turn a quaternion by, in radians, as [`quantize`] rounds.
const PACKED_ANGLE_ERROR: f32 = 4e-5;

/// The part of a property's allowance within which it counts as still, or as at rest.
const STILL: f32 = 0.01;

/// Probes can miss the worst moment by a few per cent.
const MARGIN: f32 = 0.95;

/// The smallest encoding that is within the tolerance, and its measured error.
/// `None` if the motion overflows.
pub(super) fn encode(source: &Source, instants: &[Instant]) -> Option<(Frames, f32)> {
    let poses = stored_poses(source, instants);
    let timeline = Timeline::new(instants.iter().map(|instant| instant.time).collect());
    let leverage = source.leverage();
    let attempt = |share: f32| {
        let mut allowance = leverage.clone();
        allowance.update(&leverage, |_, leverage| share * source.max_error / leverage.max(1e-20));
        pack(&poses, &allowance, timeline.clone(), source.claims())
    };
    let limit = source.max_error * MARGIN;
    let mut best = attempt(ATTEMPTS[0]);
    for share in &ATTEMPTS[1..] {
        if let Some(error) = measure(source, &best, instants, limit) {
            return Some((best, error));
        }
        best = attempt(*share);
    }
    let error = measure(source, &best, instants, f32::MAX)?;
    Some((best, error))
}

/// Every frame's numbers, each rotation on the same side as the one before.
fn stored_poses(source: &Source, instants: &[Instant]) -> Vec<Channels> {
    let mut poses: Vec<Channels> = Vec::with_capacity(instants.len());
    for &instant in instants {
        let mut pose = source.to_stored(&source.pose(instant));
        let previous = poses.last().unwrap_or(&source.rig.layout().rest);
        for lane in 0..source.rig.joints().len() {
            pose.set_rotation(lane, pose.rotation(lane).aligned_with(previous.rotation(lane)));
        }
        poses.push(pose);
    }
    poses
}

/// The worst error through the run-time kernel, or `None` as soon as it passes `limit`.
fn measure(source: &Source, frames: &Frames, instants: &[Instant], limit: f32) -> Option<f32> {
    let between = instants.windows(2).flat_map(|pair| probe_times(pair[0].time, pair[1].time));
    let on_frames =
        instants.iter().filter(|instant| instant.after_jump).map(|instant| instant.time);
    let mut sampled = source.rig.layout().rest.clone();
    let rest = &source.rig.layout().rest;
    let blender = Blender { level: Level::new(), rest, rows: &[], groups: Groups::ALL };
    between.chain(on_frames).try_fold(0_f32, |worst, time| {
        sampled.linear.fill(Row::ZERO);
        blender.set_to_clips(&mut sampled, std::iter::once((frames, time, 1.0)));
        let error = source.error(&source.to_pose(&sampled), Instant::at(time));
        (error <= limit).then_some(worst.max(error))
    })
}

fn pack(poses: &[Channels], allowance: &Weights, timeline: Timeline, claims: Weights) -> Frames {
    let (mut packed_rotations, mut exact_rotations, mut still_rotations) = (vec![], vec![], vec![]);
    for (group, allowance) in (0_u32..).zip(&allowance.rotations) {
        let values: Vec<QuatRows> =
            poses.iter().map(|pose| pose.rotations[group as usize]).collect();
        let spans = [0, 1, 2, 3].map(|c| Span::of(values.iter().map(|rows| &rows[c])));
        // A turn moves each component by at most half its angle.
        let swing = |lane| 4.0 * spans.iter().map(|span| span.radius(lane)).fold(0.0, f32::max);
        let is_still = |lane: usize| swing(lane) <= allowance.0[lane] * STILL;
        if (0..LANES).all(is_still) {
            still_rotations.push((group, vec![values[0]]));
        } else if allowance.0.iter().all(|&allowed| allowed >= PACKED_ANGLE_ERROR) {
            packed_rotations.push((group, values.iter().map(pack_rotations).collect()));
        } else {
            exact_rotations.push((group, values));
        }
    }
    let (mut packed_rows, mut exact_rows, mut still_rows) = (vec![], vec![], vec![]);
    for (row, allowance) in (0_u32..).zip(&allowance.linear) {
        let values = || poses.iter().map(|pose| &pose.linear[row as usize]);
        let span = Span::of(values());
        let within = |part: f32, error: &dyn Fn(usize) -> f32| {
            (0..LANES).all(|lane| error(lane) <= allowance.0[lane] * part)
        };
        let center = Row(std::array::from_fn(|lane| span.center(lane)));
        if within(STILL, &|lane| span.center(lane).abs() + span.radius(lane)) {
            continue;
        } else if within(STILL, &|lane| span.radius(lane)) {
            still_rows.push((row, vec![center]));
        } else if within(0.25, &|lane| 0.5 * span.radius(lane) / QUANTA) {
            let step = Row(std::array::from_fn(|lane| span.radius(lane) / QUANTA));
            let range = RowRange { center, step, row };
            packed_rows.push((range, values().map(|values| pack_row(values, &range)).collect()));
        } else {
            exact_rows.push((row, values().copied().collect()));
        }
    }
    Frames {
        timeline,
        claims,
        packed_rotations: Tracks::new(packed_rotations),
        exact_rotations: Tracks::new(exact_rotations),
        still_rotations: Tracks::new(still_rotations),
        packed_rows: Tracks::new(packed_rows),
        exact_rows: Tracks::new(exact_rows),
        still_rows: Tracks::new(still_rows),
    }
}

/// The lowest and highest value in each lane.
struct Span([(f32, f32); LANES]);

impl Span {
    fn of<'a>(rows: impl Iterator<Item = &'a Row>) -> Self {
        let mut lanes = [(f32::INFINITY, f32::NEG_INFINITY); LANES];
        for row in rows {
            for ((low, high), value) in lanes.iter_mut().zip(row.0) {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
        Self(lanes)
    }

    fn center(&self, lane: usize) -> f32 {
        0.5 * self.0[lane].0 + 0.5 * self.0[lane].1
    }

    fn radius(&self, lane: usize) -> f32 {
        0.5 * self.0[lane].1 - 0.5 * self.0[lane].0
    }
}

fn pack_row(values: &Row, range: &RowRange) -> [i16; LANES] {
    // A still lane divides 0 by 0, and the cast turns that NaN into 0.
    std::array::from_fn(|i| ((values.0[i] - range.center.0[i]) / range.step.0[i]).round() as i16)
}

fn pack_rotations(rows: &QuatRows) -> PackedQuats {
    PackedQuats::new(std::array::from_fn(|lane| quantize(rows.each_ref().map(|row| row.0[lane]))))
}

/// Sampling normalises, so the length is free: of a few lengths, takes the one that rounds best.
fn quantize(rotation: [f32; 4]) -> [i16; 4] {
    let candidates = [0.0, 1.0, 2.0, 3.0].map(|shortening| {
        let exact = rotation.map(|component| component * (QUANTA - shortening));
        let rounded = exact.map(|component| (component + 0.5_f32.copysign(component)) as i16);
        let residue: [f32; 4] = std::array::from_fn(|i| f32::from(rounded[i]) - exact[i]);
        let along: f32 = residue.iter().zip(rotation).map(|(r, q)| r * q).sum();
        (residue.iter().map(|r| r * r).sum::<f32>() - along * along, rounded)
    });
    candidates.into_iter().fold(candidates[0], |a, b| if b.0 < a.0 { b } else { a }).1
}
