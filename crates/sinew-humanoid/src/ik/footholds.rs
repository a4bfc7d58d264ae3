//! Fits feet that were animated on a flat floor to the ground that is really there.

use serde::{Deserialize, Serialize};
use sinew_pose::{Error, Pose, Transform, Vec3};

use super::foothold::{Foothold, LEVEL, Plane, towards};
use super::{IkRig, Limb, check_placement, invalid};

/// The time constants, in seconds, with which the pelvis follows a root that hops onto a step,
/// sinks towards the lower foot, and rises again. Rising slowly keeps it from bobbing on a slope.
const CATCHING_UP: f32 = 0.15;
const SINKING: f32 = 0.06;
const RISING: f32 = 0.2;

/// A ray for the game to cast at the ground, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// The character's down, at unit length.
    pub direction: Vec3,
    /// How far it goes.
    pub length: f32,
}

/// Where a [`Ray`] met the ground, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point that it met.
    pub point: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

/// How feet are fitted to the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// From 0, as animated, to 1, the default. Fade it out while the character is in the air.
    pub weight: f32,
    /// How far above and below the character the ground is looked for, in leg lengths; 0.7 by default.
    pub reach: f32,
    /// The furthest that a foot tilts, in radians; 45° by default.
    pub max_tilt: f32,
}

impl Default for Footing {
    fn default() -> Self {
        Self { weight: 1.0, reach: 0.7, max_tilt: std::f32::consts::FRAC_PI_4 }
    }
}

impl Footing {
    /// Sets the weight.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// A character's legs as they are animated, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Legs {
    /// The left and the right foot, as [`IkRig::limb`] gives them.
    pub feet: [Transform; 2],
    /// The top of each thigh.
    pub hips: [Vec3; 2],
}

impl IkRig {
    /// `place` gives a joint's transform, as in `|joint| pose.model_transform(joint)`.
    pub fn legs(&self, place: impl Fn(usize) -> Transform) -> Legs {
        let hip = |limb: Limb| place(self.limbs[limb as usize].0.joints()[0]).translation;
        Legs { feet: Limb::FEET.map(|limb| self.limb(limb, &place)), hips: Limb::FEET.map(hip) }
    }
}

/// The ground that one character has found under its feet. The default changes no pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footholds {
    weight: f32,
    /// Where the character stood. The rest is in its model space.
    placement: Transform,
    feet: [Foothold; 2],
    /// How far the pelvis is raised: for lagging behind the root's hops, and for the lower foot.
    lag: f32,
    lift: f32,
}

impl Footholds {
    /// Looks for the ground under a character that stands at `placement`, `dt` seconds after the
    /// last time, with six or more rays a foot. Where a ray finds nothing the animated floor stands.
    /// A refusal changes nothing.
    pub fn update(
        &mut self,
        rig: &IkRig,
        placement: &Transform,
        legs: &Legs,
        footing: Footing,
        dt: f32,
        mut cast: impl FnMut(Ray) -> Option<Hit>,
    ) -> Result<(), Error> {
        check_placement(placement)?;
        let Footing { weight, reach, max_tilt } = footing;
        if !([weight, max_tilt, dt].iter().all(|n| n.is_finite()) && (0.0..=100.0).contains(&reach))
        {
            let problem = "its weight, tilt and `dt` must be finite, and its reach from 0 to 100";
            return Err(invalid("foot placement", problem));
        }
        if weight <= 0.0 {
            *self = Self::default();
            return Ok(());
        }
        let (reach, dt) = (reach * rig.leg_length, dt.abs());
        let steepest = libm::tanf(max_tilt.clamp(0.0, 1.5));
        let mut ground = |point: Vec3| probe(placement, point, [reach, steepest], &mut cast);

        // Where the character was is gone if it has been off the ground, or has jumped far.
        let came_from = placement.inverse_transform_point(self.placement.translation);
        let before =
            (self.weight > 0.0 && came_from.length() < 2.0 * rig.leg_length).then_some(&*self);
        let mut next =
            Self { weight: weight.min(1.0), placement: *placement, lift: reach, ..Self::default() };
        for (side, foot) in legs.feet.iter().enumerate() {
            let earlier = before.map(|old| (old.feet[side].carried(&old.placement, placement), dt));
            let (foothold, coming) = Foothold::find(rig, foot, earlier, &mut ground)?;
            (next.feet[side], next.lift) = (foothold, next.lift.min(coming));
        }
        if let Some(before) = before {
            let left = |seconds: f32| libm::expf(-dt / seconds);
            let is_hop =
                came_from.y.abs() > 1.2 * (came_from * LEVEL).length() + rig.leg_length * dt;
            let lag = before.lag + if is_hop { came_from.y } else { 0.0 };
            next.lag = (lag * left(CATCHING_UP)).clamp(-reach, reach);
            let wanted = next.lift - next.lag;
            let pace = if wanted < before.lift { SINKING } else { RISING };
            next.lift = wanted + (before.lift - wanted) * left(pace);
        }
        next.stay_within_reach(rig, legs);
        next.validate().map(|()| *self = next)
    }

    /// Lowers the pelvis until neither leg is straighter than the clip has it, unless
    /// that is well bent.
    fn stay_within_reach(&mut self, rig: &IkRig, legs: &Legs) {
        for ((foothold, foot), hip) in self.feet.iter().zip(&legs.feet).zip(legs.hips) {
            let length = hip.distance(foot.translation).max(0.97 * rig.leg_length);
            let span = hip - foothold.goal(rig, foot, 1.0).position;
            let tallest = (length * length - (span * LEVEL).dot(span)).max(0.0).sqrt();
            self.lift = self.lift.min(tallest - span.y - self.lag);
        }
    }

    /// Whether it would change a pose.
    pub fn is_active(&self) -> bool {
        self.weight > 0.0
    }

    /// Checks footholds that were read from a file.
    pub fn validate(&self) -> Result<(), Error> {
        let is_sane =
            self.lag.abs() + self.lift.abs() < 1e9 && self.feet.iter().all(Foothold::is_sane);
        if is_sane && (0.0..=1.0).contains(&self.weight) {
            return check_placement(&self.placement);
        }
        Err(invalid(
            "foot placement",
            "the feet and the ground must be finite, and near the character",
        ))
    }

    /// Lowers the pelvis, and bends the legs to put each foot on its ground.
    pub fn apply(&self, rig: &IkRig, pose: &mut Pose) -> Result<(), Error> {
        rig.check(pose)?;
        if !self.is_active() {
            return Ok(());
        }
        let goals = Limb::FEET.map(|limb| {
            let foot = rig.limb(limb, |joint| pose.model_transform(joint));
            (limb, self.feet[limb as usize].goal(rig, &foot, self.weight))
        });
        rig.move_body(pose, Vec3::Y * ((self.lag + self.lift) * self.weight))?;
        goals.iter().try_for_each(|(limb, goal)| rig.reach(pose, *limb, goal))
    }
}

/// The ground beneath or above a point, in model space.
fn probe(
    placement: &Transform,
    point: Vec3,
    [reach, steepest]: [f32; 2],
    cast: &mut impl FnMut(Ray) -> Option<Hit>,
) -> Result<Option<Plane>, Error> {
    let origin = placement.transform_point(point * LEVEL + Vec3::Y * reach);
    let down = placement.transform_vector(-Vec3::Y);
    let ray =
        Ray { origin, direction: down.normalize_or_zero(), length: 2.0 * reach * down.length() };
    let Some(Hit { point, normal }) = cast(ray) else { return Ok(None) };
    if !(point.is_finite() && normal.is_finite()) {
        return Err(invalid("foot placement", "a ray's hit must have a finite point and normal"));
    }
    let point = placement.inverse_transform_point(point);
    let normal = (placement.rotation.inverse() * normal * placement.scale).normalize_or_zero();
    let gradient = towards(Vec3::ZERO, -normal * LEVEL / normal.y.max(1e-3), steepest);
    Ok((point.y.abs() <= 1.001 * reach).then_some(Plane { point, gradient }))
}
