//! The ground under one foot.
//!
//! A plane stands in for the floor that the foot was animated on. The foot keeps its animated
//! height above that plane, so it is planted exactly when the clip has it planted.
//! Everything is in model space, and lengths in constants are in leg lengths.

use serde::{Deserialize, Serialize};
use sinew_pose::ik::Goal;
use sinew_pose::{Error, Quat, Transform, Vec3};

use super::IkRig;

pub(super) const LEVEL: Vec3 = Vec3::new(1.0, 0.0, 1.0);

/// How far a sole is taken to run on behind the ankle, and beyond the ball.
const HEEL: f32 = 0.09;
const TOES: f32 = 0.1;
/// How far behind the ball a step must reach in order to bear the foot.
const PURCHASE: f32 = 0.05;
/// How far the ball moves ahead as a foot rolls down from its heel.
const ROLL: f32 = 0.02;
/// The least rise that counts as the face of a step.
const RISER: f32 = 0.02;
/// How fast a foot moves to another step or away from its face, a second, and how fast it tilts.
const CLIMB: f32 = 5.0;
const TILT: f32 = 6.0;
/// A swinging foot rises for what it will reach in this many seconds, but by no more than so many
/// times its height, so that it has settled when it lands.
const FORESIGHT: f32 = 0.08;
const EAGERNESS: f32 = 10.0;
/// A foot that is lower than this is planted.
const PLANTED: f32 = 0.01;

/// Finds the ground beneath or above a point.
pub(super) type Probe<'a> = dyn FnMut(Vec3) -> Result<Option<Plane>, Error> + 'a;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Plane {
    pub point: Vec3,
    /// Level, pointing uphill, and as long as the slope is steep.
    pub gradient: Vec3,
}

impl Plane {
    fn height_at(&self, point: Vec3) -> f32 {
        self.point.y + self.gradient.dot(point - self.point)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Foothold {
    /// Its point is beneath the animated ankle.
    plane: Plane,
    /// How far the foot is moved along the ground, to keep out of the face of a step.
    slide: Vec3,
}

/// An animated sole.
struct Sole {
    /// Beneath the ankle, and just behind the ball: every foot covers these. The second is no
    /// higher than the toes, which bear the foot as it rolls.
    pads: [Vec3; 2],
    /// From each to its end of the foot.
    overhangs: [Vec3; 2],
    heel: Vec3,
}

impl Sole {
    fn new(rig: &IkRig, foot: &Transform) -> Self {
        let leg = rig.leg_length;
        let ahead = (foot.rotation * Vec3::X).cross(Vec3::Y).normalize_or_zero() * leg;
        let point = |z| foot.transform_point(Vec3 { z, ..rig.ball });
        let y = point(rig.ball.z - PURCHASE * leg).y.min(point(rig.ball.z + TOES * leg).y);
        let ball = Vec3 { y, ..point(rig.ball.z) - ahead * PURCHASE };
        let [heel, arch, ball] =
            [point(-HEEL * leg), point(0.0), ball].map(|at| Vec3 { y: at.y.max(0.0), ..at });
        Self { pads: [arch, ball], overhangs: [ahead * -HEEL, ahead * (PURCHASE + TOES)], heel }
    }

    /// Its height above the animated floor.
    fn clearance(&self) -> f32 {
        self.heel.y.min(self.pads[1].y)
    }
}

impl Foothold {
    /// The ground that bears `foot`, approached smoothly from where it was `dt` earlier, and
    /// the lowest that it is about to be.
    pub(super) fn find(
        rig: &IkRig,
        foot: &Transform,
        earlier: Option<(Self, f32)>,
        ground: &mut Probe,
    ) -> Result<(Self, f32), Error> {
        let (ankle, sole, leg) = (foot.translation * LEVEL, Sole::new(rig, foot), rig.leg_length);
        let [arch, ball] = sole.pads;
        let floor = |point: Vec3| Plane { point: point * LEVEL, gradient: Vec3::ZERO };
        // A planted foot that was kept off a step stays off it as it rolls.
        let is_planted = sole.clearance() < PLANTED * leg;
        let kept = earlier.filter(|_| is_planted).map_or(Vec3::ZERO, |(old, _)| old.slide);
        let kept = towards(Vec3::ZERO, kept, ROLL * leg);
        let mut under = |pad: Vec3| ground(pad + kept).map(|hit| hit.unwrap_or(floor(pad)));
        let under = [under(arch)?, under(ball)?];
        let mut gradient = under[0].gradient.lerp(under[1].gradient, 0.5);
        if let Some((old, dt)) = earlier {
            gradient = towards(old.plane.gradient, gradient, TILT * dt);
        }
        let level = |hit: Plane| Plane { gradient, ..hit }.height_at(ankle);

        // The foot comes down until some part of it is as near the ground as the clip has it.
        let under_heel = level(ground(sole.heel)?.unwrap_or(floor(sole.heel))).min(level(under[0]));
        let lowest = (level(under[0]) - arch.y).max(under_heel - sole.heel.y);
        let mut height = lowest.max(level(under[1]) - ball.y) + sole.clearance();
        let mut coming = height;
        if let Some((old, dt)) = earlier {
            let velocity = (ankle - old.plane.point * LEVEL) / dt.max(1e-4);
            let leading = if velocity.dot(ball - arch) > 0.0 { ball } else { arch };
            if let Some(ahead) = ground(towards(leading, leading + velocity * FORESIGHT, leg))? {
                coming = coming.min(level(ahead));
                height += (level(ahead) - height).max(0.0).min(EAGERNESS * sole.clearance());
            }
            let (was, most) = (old.plane.height_at(ankle), CLIMB * leg * dt);
            height = height.max(was - most).min(was + most).max(lowest);
        }
        let plane = Plane { point: ankle + Vec3::Y * height, gradient };

        let mut slide = Vec3::ZERO;
        for (pad, overhang) in sole.pads.into_iter().zip(sole.overhangs) {
            let top = plane.height_at(pad) + pad.y + RISER * leg;
            slide += overhang * -buried(pad, overhang, top, ground)?;
        }
        if let Some((old, dt)) = earlier {
            // A planted foot keeps the room that it made for its heel, rather than slip as that lifts.
            let is_held = is_planted
                && (old.slide - slide).dot(ball - arch) > 0.0
                && slide.dot(ball - arch) >= 0.0;
            slide = if is_held { old.slide } else { towards(old.slide, slide, CLIMB * leg * dt) };
        }
        Ok((Self { plane, slide }, coming))
    }

    /// As a character sees it who has moved from one placement to another.
    pub(super) fn carried(&self, from: &Transform, to: &Transform) -> Self {
        let turned = |vector| to.inverse_transform_vector(from.transform_vector(vector)) * LEVEL;
        let point = to.inverse_transform_point(from.transform_point(self.plane.point));
        Self {
            plane: Plane { point, gradient: turned(self.plane.gradient) },
            slide: turned(self.slide),
        }
    }

    pub(super) fn is_sane(&self) -> bool {
        self.plane.point.length() + self.slide.length() < 1e9 && self.plane.gradient.length() < 1e3
    }

    /// Where it takes the animated `foot`, by `weight`.
    pub(super) fn goal(&self, rig: &IkRig, foot: &Transform, weight: f32) -> Goal {
        let (ankle, normal) =
            (foot.translation, (Vec3::Y - self.plane.gradient * weight).normalize_or_zero());
        // A low foot leans with the ground, so that it rolls without sliding.
        let lean = normal * ankle.y.min(2.5 * rig.ankle_height());
        let at = (ankle + lean + self.slide * weight) * LEVEL;
        let height = self.plane.height_at(at) * weight + ankle.y / normal.y;
        Goal::at(at + Vec3::Y * height).rotated(Quat::from_arc(Vec3::Y, normal) * foot.rotation)
    }
}

/// How much of the `overhang` from `pad` lies in a step that is higher than `top`, from 0 to 1.
fn buried(pad: Vec3, overhang: Vec3, top: f32, ground: &mut Probe) -> Result<f32, Error> {
    // A ramp that starts under the overhang is no higher than the foot where the pad is.
    let mut is_blocked = |part: f32| {
        ground(pad + overhang * part).map(|hit| hit.is_some_and(|hit| hit.height_at(pad) > top))
    };
    if !is_blocked(1.0)? {
        return Ok(0.0);
    }
    let mut clear = 0.0;
    for stride in [0.5, 0.25, 0.125] {
        clear += if is_blocked(clear + stride)? { 0.0 } else { stride };
    }
    Ok(1.0 - clear)
}

/// From one vector to another, by at most `length`.
pub(super) fn towards(from: Vec3, to: Vec3, length: f32) -> Vec3 {
    let distance = from.distance(to);
    if distance > length { from.lerp(to, length / distance) } else { to }
}
