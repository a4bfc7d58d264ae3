//! Keeps planted feet planted.
//!
//! Copying the legs' directions moves the feet of a target whose thighs, shins, feet or pelvis are
//! in other proportions. This finds where they should be, and bends the legs to put them there.
//! Unless said otherwise, the constants are in leg lengths.

use sinew_pose::{Quat, Vec3};

use super::slip::{Step, offsets};
use crate::bone::{PerBone, Side};
use crate::geometry::{across, direction, ramp};
use crate::linkage::Figure;
use crate::timeline::Instant;
use crate::{Avatar, Bone};

/// Between these heights a foot goes from planted to lifted.
const PLANTED: [f32; 2] = [0.03, 0.07];
/// Between these distances from the floor, a foot stops caring where it is.
const NEAR_FLOOR: [f32; 2] = [0.1, 0.35];
/// Between these heights of its lowest foot, a clip goes from misplaced to airborne.
const HOVERING: [f32; 2] = [0.1, 0.15];
/// The furthest that a foot is moved along the floor, and that the hips are lowered.
const MOST_SHIFT: f32 = 0.35;
const MOST_DROP: f32 = 0.2;
/// How fast the hips sink towards a stride that needs it, and rise after, a second.
const DROP_RATE: f32 = 0.5;
/// A low foot is taking a step if it outruns the other by this much a second.
const STEPPING: [f32; 2] = [0.5, 1.5];
/// Such a foot is held only lightly, or one that shuffles round a turn would never catch up.
const STEPPING_GRIP: f32 = 0.03;
const LEVEL: Vec3 = Vec3::new(1.0, 0.0, 1.0);

/// A foot's ankle and ball, each with its height measured from where it is when standing.
#[derive(Clone, Copy)]
struct Foot {
    ankle: Vec3,
    ball: Vec3,
}

impl Foot {
    fn new(avatar: &Avatar, side: Side, figure: &Figure, positions: &PerBone<Vec3>) -> Self {
        let (foot, toes) = (Bone::LeftFoot.on(side), Bone::LeftToes.on(side));
        let t = &avatar.t().positions;
        let typical = Vec3::new(0.0, -t[foot].y, 0.16 * avatar.leg_length());
        let to_ball = if avatar.map().has(toes) { t[toes] - t[foot] } else { typical };
        let ankle = positions[foot] - Vec3::Y * t[foot].y;
        Self { ankle, ball: ankle + figure.turns[foot] * to_ball - Vec3::Y * to_ball.y }
    }

    fn height(self) -> f32 {
        self.ankle.y.min(self.ball.y)
    }

    /// How far the point that bears the weight moves along the floor.
    fn travel_to(self, next: Self, on_ball: f32) -> Vec3 {
        (next.ankle - self.ankle).lerp(next.ball - self.ball, on_ball) * LEVEL
    }
}

/// The source's feet through a clip, at the target's size.
pub(super) struct SourceFeet<'a> {
    source: &'a Avatar,
    scale: f32,
    frames: Vec<[Foot; 2]>,
}

impl<'a> SourceFeet<'a> {
    pub(super) fn new(source: &'a Avatar, scale: f32) -> Self {
        Self { source, scale, frames: Vec::new() }
    }

    pub(super) fn record(&mut self, figure: &Figure, positions: &PerBone<Vec3>) {
        self.frames.push(Side::BOTH.map(|side| {
            let Foot { ankle, ball } = Foot::new(self.source, side, figure, positions);
            Foot { ankle: ankle * self.scale, ball: ball * self.scale }
        }));
    }

    /// Corrects the target's figures, of which there is one for each recorded frame.
    pub(super) fn plant(mut self, target: &Avatar, instants: &[Instant], figures: &mut [Figure]) {
        let leg = target.leg_length();
        self.land(figures, leg);
        let mut legs: Vec<[Leg; 2]> =
            figures.iter().map(|figure| Leg::both(target, figure)).collect();
        let loops = ends_as_it_starts(figures);
        for side in Side::BOTH {
            let steps = instants.windows(2).zip(legs.windows(2)).enumerate();
            let steps: Vec<Step> = steps
                .map(|(frame, (times, legs))| {
                    let feet = [0, 1].map(|end| legs[end][side as usize].foot);
                    self.step(frame, side, feet, times[1].time - times[0].time, leg)
                })
                .collect();
            for (frame, offset) in offsets(&steps, loops).into_iter().enumerate() {
                let source_height = self.frames[frame][side as usize].height();
                legs[frame][side as usize].aim(offset, source_height, leg);
            }
        }
        let needed = legs.iter().map(|[left, right]| left.drop.max(right.drop));
        let drops = eased(needed.collect(), instants, DROP_RATE * leg, loops);
        for ((figure, legs), drop) in figures.iter_mut().zip(&legs).zip(drops) {
            figure.seat.y -= drop;
            for (leg, bones) in legs.iter().zip(Bone::LEGS) {
                leg.reach(leg.goal + Vec3::Y * drop, bones, figure);
            }
        }
    }

    /// Brings down a clip whose feet come near the floor but never reach it.
    fn land(&mut self, figures: &mut [Figure], leg: f32) {
        let feet = self.frames.as_flattened_mut();
        let lowest = feet.iter().map(|foot| foot.height()).fold(f32::INFINITY, f32::min);
        let gap = lowest.max(0.0) * (1.0 - ramp(lowest / leg, HOVERING[0], HOVERING[1]));
        for foot in feet {
            foot.ankle.y -= gap;
            foot.ball.y -= gap;
        }
        figures.iter_mut().for_each(|figure| figure.seat.y -= gap);
    }

    /// What happens to one foot from `frame` to the next; `target` is that foot at both.
    fn step(&self, frame: usize, side: Side, target: [Foot; 2], seconds: f32, leg: f32) -> Step {
        let foot_on = |side: Side| [frame, frame + 1].map(|at| self.frames[at][side as usize]);
        let ([from, to], [other_from, other_to]) = (foot_on(side), foot_on(side.other()));
        // The share of the step during which the heel is off the floor.
        let heel_lifts = [from, to].map(|foot| foot.ankle.y - foot.ball.y);
        let on_ball = (heel_lifts[0].max(0.0) + heel_lifts[1].max(0.0))
            / (heel_lifts[0].abs() + heel_lifts[1].abs() + 1e-5 * leg);
        let travel = from.travel_to(to, on_ball);

        let height = from.height().max(to.height());
        let lead = travel.length() - other_from.travel_to(other_to, 0.5).length();
        let above_other =
            ramp((height - other_from.height().max(other_to.height())) / leg, 0.0, 0.01);
        let stepping = above_other * ramp(lead / leg / seconds.max(1e-3), STEPPING[0], STEPPING[1]);
        let is_near = 1.0 - ramp(-height / leg, NEAR_FLOOR[0], NEAR_FLOOR[1]);
        let planted = (1.0 - ramp(height / leg, PLANTED[0], PLANTED[1])) * is_near;
        Step {
            seconds,
            grip: planted * planted * planted * (1.0 - stepping * (1.0 - STEPPING_GRIP)),
            slip: target[0].travel_to(target[1], on_ball) - travel,
        }
    }
}

/// One of the target's legs in one frame, before correction, and what it should do.
struct Leg {
    /// Hip, knee and ankle.
    joints: [Vec3; 3],
    foot: Foot,
    /// Where the ankle should be.
    goal: Vec3,
    /// How far the hip must come down for that.
    drop: f32,
}

impl Leg {
    fn both(target: &Avatar, figure: &Figure) -> [Self; 2] {
        let positions = target.positions(figure);
        Side::BOTH.map(|side| {
            let joints = Bone::LEGS[side as usize].map(|bone| positions[bone]);
            let foot = Foot::new(target, side, figure, &positions);
            Self { joints, foot, goal: joints[2], drop: 0.0 }
        })
    }

    fn lengths(&self) -> [f32; 2] {
        [0, 1].map(|bone| self.joints[bone].distance(self.joints[bone + 1]))
    }

    /// Sets the goal: moved along the floor, and as high as the source's foot, which is settled
    /// onto the floor if it hovers just above or sinks into it.
    fn aim(&mut self, offset: Vec3, source_height: f32, leg: f32) {
        let near = 1.0 - ramp(source_height.abs() / leg, NEAR_FLOOR[0], NEAR_FLOOR[1]);
        let height = source_height * ramp(source_height / leg, 0.0, PLANTED[1]);
        let shift = offset * (MOST_SHIFT * leg / offset.length()).min(1.0);
        self.goal += shift + Vec3::Y * ((height - self.foot.height()) * near);

        let (span, [thigh, shin]) = (self.joints[0] - self.goal, self.lengths());
        let out = (span * LEVEL).length();
        let tallest = ((thigh + shin + out) * (thigh + shin - out)).max(0.0).sqrt();
        let bearing = 1.0 - ramp(source_height.abs() / leg, PLANTED[1], NEAR_FLOOR[0] * 2.0);
        self.drop = (span.y - tallest).clamp(0.0, MOST_DROP * leg) * bearing;
    }

    /// Turns the thigh and shin to put the ankle at `goal`, or as near as it gets.
    fn reach(&self, goal: Vec3, [upper, lower, _]: [Bone; 3], figure: &mut Figure) {
        let ([hip, knee, ankle], [thigh, shin]) = (self.joints, self.lengths());
        let along = direction(hip, goal);
        if along == Vec3::ZERO {
            return;
        }
        let swing = Quat::from_arc(direction(hip, ankle), along);
        // A straight leg has no bend to keep, so it bends the way that its thigh faces.
        let front = along.cross(swing * figure.turns[upper] * Vec3::X).normalize_or_zero();
        let bend = across(swing * (knee - hip), along);
        let bend = (bend + front * (0.1 * thigh - bend.dot(front)).max(0.0)).normalize_or_zero();

        let span = hip.distance(goal).max((thigh - shin).abs()).min(thigh + shin);
        let down = (span * span + thigh * thigh - shin * shin) / (2.0 * span);
        let new_knee = hip + along * down + bend * (thigh * thigh - down * down).max(0.0).sqrt();
        for (bone, was, now) in [
            (upper, direction(hip, knee), direction(hip, new_knee)),
            (lower, direction(knee, ankle), direction(new_knee, hip + along * span)),
        ] {
            figure.turns[bone] = Quat::from_arc(swing * was, now) * swing * figure.turns[bone];
        }
    }
}

/// Whether the legs end posed as they start, so that the correction must too, or a loop would pop.
fn ends_as_it_starts(figures: &[Figure]) -> bool {
    let [first, .., last] = figures else { return false };
    let mut bones = Bone::LEGS.as_flattened().iter().chain(&[Bone::Hips]);
    bones.all(|&bone| first.turns[bone].angle_to(last.turns[bone]) < 0.05)
}

/// The least values that are at least `needed` and change by no more than `rate` a second.
fn eased(mut needed: Vec<f32>, instants: &[Instant], rate: f32, loops: bool) -> Vec<f32> {
    let last = needed.len() - 1;
    for _ in 0..if loops { 2 } else { 1 } {
        let neighbours = (0..last).map(|i| (i, i + 1)).chain((0..last).rev().map(|i| (i + 1, i)));
        for (from, to) in neighbours {
            let seconds = (instants[to].time - instants[from].time).abs();
            needed[to] = needed[to].max(needed[from] - rate * seconds);
        }
        if loops {
            let seam = needed[0].max(needed[last]);
            (needed[0], needed[last]) = (seam, seam);
        }
    }
    needed
}
