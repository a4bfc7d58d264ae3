//! Fits feet that were animated on a flat floor to the ground that is really there.
//!
//! As a foot leaves the ground, its [`Gait`] tells where it will land. Rays there choose a tread,
//! and rays along the way shape its swing. The pelvis makes for the height that each tread needs.
//! Everything is in model space, and lengths in constants are in leg lengths.

mod arch;
mod flight;
mod foothold;
mod gait;
mod ground;
mod pelvis;
mod sole;
mod swing;
mod tread;

use serde::{Deserialize, Serialize};
use sinew_pose::{Affine, Error, Pose, Transform, Vec3};

use self::foothold::Foothold;
use self::gait::Outlook;
pub use self::gait::{Gait, Legs};
use self::ground::Ground;
use self::pelvis::Pelvis;
use self::sole::Sole;
use super::{IkRig, Limb, check_placement, invalid};

const LEVEL: Vec3 = Vec3::new(1.0, 0.0, 1.0);

/// How far a foot may be from where its tread was found for it, before that is looked for again.
const DRIFT: f32 = 0.025;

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
#[non_exhaustive]
pub struct Hit {
    /// The point that it met.
    pub point: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

impl Hit {
    /// From a point and a normal, which may be arrays. The normal may have any length, and may be
    /// that of either side of the ground.
    pub fn new(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { point: point.into(), normal: normal.into() }
    }
}

/// How feet are fitted to the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// From 0, as animated, to 1, the default. Fade it out while the character is in the air.
    pub weight: f32,
    /// How far above and below the character, or the ground last found, a ray looks, in leg
    /// lengths; 0.7 by default.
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

/// The ground that one character has found under its feet. The default changes no pose.
///
/// It is a cache, and its serde form has no version: leave it out of save files, where the default
/// finds the ground afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footholds {
    weight: f32,
    /// Where the character stood. The rest is in its model space.
    placement: Transform,
    feet: [Foothold; 2],
    pelvis: Pelvis,
}

impl Footholds {
    /// Looks for the ground under a character that stands at `placement`, `dt` seconds after the
    /// last time. Where a ray finds nothing the animated floor stands. A refusal changes nothing.
    ///
    /// It expects each step to be like the last. [`Footholds::update_with`] knows better.
    pub fn update(
        &mut self,
        rig: &IkRig,
        placement: &Transform,
        legs: &Legs,
        footing: Footing,
        dt: f32,
        mut cast: impl FnMut(Ray) -> Option<Hit>,
    ) -> Result<(), Error> {
        let outlook = Outlook { rig, gait: None, dt, velocity: Vec3::ZERO };
        self.advance(placement, legs, footing, outlook, &mut cast)
    }

    /// Like [`Footholds::update`], and looks ahead in `gait` for where each foot will land.
    pub fn update_with(
        &mut self,
        rig: &IkRig,
        placement: &Transform,
        gait: &mut dyn Gait,
        footing: Footing,
        dt: f32,
        mut cast: impl FnMut(Ray) -> Option<Hit>,
    ) -> Result<(), Error> {
        let legs = gait.legs();
        let outlook = Outlook { rig, gait: Some(gait), dt, velocity: Vec3::ZERO };
        self.advance(placement, &legs, footing, outlook, &mut cast)
    }

    fn advance(
        &mut self,
        placement: &Transform,
        legs: &Legs,
        footing: Footing,
        mut outlook: Outlook,
        cast: &mut dyn FnMut(Ray) -> Option<Hit>,
    ) -> Result<(), Error> {
        check_placement(placement)?;
        let (Footing { weight, reach, max_tilt }, dt) = (footing, outlook.dt.abs());
        if !([weight, max_tilt, dt].iter().all(|n| n.is_finite()) && (0.0..=100.0).contains(&reach))
        {
            let problem = "its weight, tilt and `dt` must be finite, and its reach from 0 to 100";
            return Err(invalid("foot placement", problem));
        }
        if weight <= 0.0 {
            *self = Self::default();
            return Ok(());
        }
        // Or else the game's physics would be handed rays that are not finite.
        if !legs.is_finite() {
            return Err(invalid("foot placement", "the legs must be finite"));
        }
        let rig = outlook.rig;
        let ground = &mut Ground::new(rig.leg_length, placement, footing, cast);
        let soles = legs.feet.map(|foot| Sole::new(rig, &foot));
        let mut next = Self { weight: weight.min(1.0), placement: *placement, ..*self };

        // Where the character was is gone if it has been off the ground, far away or long ago.
        let carried = relative(&self.placement, placement);
        let came_from = carried.translation();
        if self.is_active() && came_from.length() < 2.0 * rig.leg_length && dt < 0.5 {
            next.feet.iter_mut().for_each(|foot| foot.carry(&carried));
            next.pelvis.lift += came_from.y;
            (outlook.dt, outlook.velocity) = (dt, -came_from * LEVEL / dt);
            if dt < 1e-6 && came_from == Vec3::ZERO {
                next = Self { weight: next.weight, ..*self };
            } else if dt < 1e-6 {
                next.start(&soles, ground)?;
            } else {
                next.walk(&soles, ground, &mut outlook)?;
            }
        } else {
            next.start(&soles, ground)?;
        }
        next.stay_within_reach(rig, legs, &soles, ground.reach);
        next.validate().map(|()| *self = next)
    }

    fn start(&mut self, soles: &[Sole; 2], ground: &mut Ground) -> Result<(), Error> {
        self.feet = [Foothold::new(ground, &soles[0])?, Foothold::new(ground, &soles[1])?];
        self.pelvis =
            Pelvis::new(self.feet.each_ref().map(|foot| foot.need(Vec3::ZERO, ground.leg)));
        Ok(())
    }

    fn walk(
        &mut self,
        soles: &[Sole; 2],
        ground: &mut Ground,
        outlook: &mut Outlook,
    ) -> Result<(), Error> {
        let mut rises = [None; 2];
        for (side, limb) in Limb::FEET.into_iter().enumerate() {
            rises[side] = self.feet[side].update(limb, &soles[side], ground, outlook)?;
        }
        // The body rides on ground that moves.
        self.pelvis.lift += rises.into_iter().flatten().reduce(f32::min).unwrap_or(0.0);
        let needs = self.feet.each_ref().map(|foot| foot.need(outlook.velocity, ground.leg));
        self.pelvis.advance(needs, outlook.dt, ground.leg);
        Ok(())
    }

    /// Lowers the pelvis until neither leg is straighter than the clip has it, unless
    /// that is well bent. A foot that is in the air may fall short.
    fn stay_within_reach(&mut self, rig: &IkRig, legs: &Legs, soles: &[Sole; 2], reach: f32) {
        let mut lift = self.pelvis.lift.max(-2.0 * reach);
        for (side, foothold) in self.feet.iter().enumerate() {
            let (hip, ankle) = (legs.hips[side], legs.feet[side].translation);
            let length =
                hip.distance(ankle).max(0.97 * rig.leg_length) + 2.0 * soles[side].height();
            let span = hip - foothold.ankle(rig, ankle, 1.0).0;
            let tallest = (length * length - (span * LEVEL).dot(span)).max(0.0).sqrt();
            lift = lift.min(tallest - span.y);
        }
        self.pelvis.lift = lift;
    }

    /// Whether it would change a pose.
    pub fn is_active(&self) -> bool {
        self.weight > 0.0
    }

    /// Checks footholds that were read from a snapshot.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Error> {
        let feet: f32 = self.feet.iter().map(Foothold::magnitude).sum();
        if feet + self.pelvis.magnitude() < 1e9 && (0.0..=1.0).contains(&self.weight) {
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
        rig.move_body(pose, Vec3::Y * (self.pelvis.lift * self.weight))?;
        goals.iter().try_for_each(|(limb, goal)| rig.reach(pose, *limb, goal))
    }
}

/// From the model space of one placement into that of another, exactly even far from the origin.
fn relative(from: &Transform, to: &Transform) -> Affine {
    let axis = |axis| to.inverse_transform_vector(from.transform_vector(axis));
    let origin = to.inverse_transform_point(from.translation);
    Affine::from_axes([Vec3::X, Vec3::Y, Vec3::Z].map(axis), origin)
}

/// No longer than `length`.
fn limited(vector: Vec3, length: f32) -> Vec3 {
    let own = vector.length();
    if own > length { vector * (length / own) } else { vector }
}
