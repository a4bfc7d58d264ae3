//! One character's place, destination and motion.

use std::f32::consts::TAU;

use sinew_animator::RootMotion;
use sinew_pose::{Quat, Transform, Vec3};

use crate::Error;
use crate::error::{in_world, within};
use crate::space::level;
use crate::surface::Surface;

/// Slower than this, in metres a second, an agent does not turn to where it is going.
const TURNING_PACE: f32 = 0.2;
/// It brakes to no less than this, in metres a second, until it has arrived.
const CREEP: f32 = 0.3;
/// Held to less than this share of its pace, it steps aside.
const HELD_UP: f32 = 0.3;

/// What moves an [`Agent`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drive {
    /// Its desired velocity. Set the animator's parameters from [`Agent::velocity`].
    #[default]
    Velocity,
    /// Only [`Agent::apply_root_motion`], so that feet never slide. Set the animator's parameters
    /// from [`Agent::desired_velocity`].
    RootMotion,
}

/// How an [`Agent`] moves. Any field may change between updates, which check them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSettings {
    /// What moves it.
    pub drive: Drive,
    /// Its top speed in metres a second: 0 to 1,000, and 3.5 by default.
    pub speed: f32,
    /// How fast its velocity changes, in metres a second squared: 0.1 or more, and 12 by default.
    pub acceleration: f32,
    /// How fast it turns, in radians a second: 3π by default. At 0 the game does the turning.
    pub turn_speed: f32,
    /// It has arrived when this many metres of its route are left: 0.1 by default, and never
    /// under 0.05.
    pub stopping_distance: f32,
    /// The room that it takes among others, in metres: 0.01 to 20, and 0.35 by default.
    /// Its distance from walls is baked into the mesh.
    pub radius: f32,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            drive: Drive::Velocity,
            speed: 3.5,
            acceleration: 12.0,
            turn_speed: 540_f32.to_radians(),
            stopping_distance: 0.1,
            radius: 0.35,
        }
    }
}

impl AgentSettings {
    pub(crate) fn validate(&self, agent: usize) -> Result<(), Error> {
        let fields = [
            ("speed", self.speed, 0.0..=1e3),
            ("acceleration", self.acceleration, 0.1..=1e6),
            ("turn_speed", self.turn_speed, 0.0..=1e6),
            ("stopping_distance", self.stopping_distance, 0.0..=1e4),
            ("radius", self.radius, 0.01..=20.0),
        ];
        fields.into_iter().try_for_each(|(name, value, range)| {
            within(format_args!("`{name}` of agent {agent}"), value, range).map(drop)
        })
    }

    pub(crate) fn arrival_distance(&self) -> f32 {
        self.stopping_distance.max(0.05)
    }
}

/// How an [`Agent`] stands with its destination, as of the last update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has none. It still makes way for others.
    Idle,
    /// The destination is new, and the next update will look for a route.
    Pending,
    /// It is on its way.
    Moving,
    /// It is within its stopping distance, and sets off again if that changes.
    Arrived,
    /// The destination is off the mesh, or no route leads there. The agent waits where it is.
    Unreachable,
    /// The agent itself is off the mesh, and cannot move until it is [warped](Agent::warp).
    OffMesh,
}

/// A character that a [`Navigator`](crate::Navigator) steers. It is plain data, which the game
/// keeps wherever it likes and lends to each update.
#[derive(Clone, Debug)]
pub struct Agent {
    /// How it moves.
    pub settings: AgentSettings,
    pub(crate) position: Vec3,
    yaw: f32,
    pub(crate) velocity: Vec3,
    desired_velocity: Vec3,
    destination: Option<Vec3>,
    facing: Option<Vec3>,
    /// Root motion that no update has applied yet, in world space.
    pub(crate) owed: Vec3,
    pub(crate) status: Status,
    /// Where the navigator keeps its route. A stale or foreign one only costs a new search.
    pub(crate) slot: Option<landmass::AgentId>,
}

impl Agent {
    /// An idle agent, which the first update puts on the nearest ground. It faces +Z when `yaw`
    /// is 0, and +X at a quarter turn in radians.
    pub fn new(position: Vec3, yaw: f32) -> Result<Self, Error> {
        Ok(Self {
            settings: AgentSettings::default(),
            position: in_world("the position", position)?,
            yaw: checked_turn(yaw)?,
            velocity: Vec3::ZERO,
            desired_velocity: Vec3::ZERO,
            destination: None,
            facing: None,
            owed: Vec3::ZERO,
            status: Status::Idle,
            slot: None,
        })
    }

    /// Puts it somewhere else, at rest. It keeps its settings, destination and point to face.
    pub fn warp(&mut self, position: Vec3, yaw: f32) -> Result<(), Error> {
        let Self { settings, destination, facing, .. } = *self;
        let status = if destination.is_some() { Status::Pending } else { Status::Idle };
        *self = Self { settings, destination, facing, status, ..Self::new(position, yaw)? };
        Ok(())
    }

    /// Sends it to the ground nearest to `point`. Following a moving target each frame is cheap.
    /// If it cannot get there, the next update says so in its [status](Agent::status).
    pub fn set_destination(&mut self, point: Vec3) -> Result<(), Error> {
        if self.destination.replace(in_world("the destination", point)?) != Some(point) {
            self.status = Status::Pending;
        }
        Ok(())
    }

    /// Forgets its destination, so that it brakes to a halt.
    pub fn stop(&mut self) {
        (self.destination, self.status) = (None, Status::Idle);
    }

    /// Has it turn to `point` however it moves, as in strafing; or with `None`, to where it goes.
    pub fn face(&mut self, point: Option<Vec3>) -> Result<(), Error> {
        self.facing = point.map(|point| in_world("the point to face", point)).transpose()?;
        Ok(())
    }

    /// Turns it now, and has the next update move it as far as walls allow. The ground gives the
    /// height. With [`Drive::Velocity`] this adds to its own motion, as a shove would.
    pub fn apply_root_motion(&mut self, motion: RootMotion) -> Result<(), Error> {
        let turn = checked_turn(motion.yaw)?;
        self.owed += self.rotation() * in_world("the root motion", motion.translation)?;
        self.yaw = wrapped(self.yaw + turn);
        Ok(())
    }

    /// Where it is going.
    pub fn destination(&self) -> Option<Vec3> {
        self.destination
    }

    /// Whether it is moving, has arrived or cannot arrive.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Its heading, in radians from -π to π, as [`Agent::new`] takes it.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Its position and heading, to draw it with.
    pub fn transform(&self) -> Transform {
        Transform::new(self.position, self.rotation())
    }

    /// How it moved in the last update, in world space.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// How it wants to move along its route and round others, in world space and level.
    pub fn desired_velocity(&self) -> Vec3 {
        self.desired_velocity
    }

    /// A world direction or velocity as the agent sees it: +Z ahead and +X to its left.
    pub fn to_local(&self, vector: Vec3) -> Vec3 {
        self.rotation().inverse() * vector
    }

    fn rotation(&self) -> Quat {
        Quat::from_axis_angle(Vec3::Y, self.yaw)
    }

    /// The speed from which it can still stop at its destination.
    pub(crate) fn pace(&self, surface: Surface<'_>, dt: f32) -> f32 {
        let (AgentSettings { speed, acceleration, .. }, stop) =
            (self.settings, self.settings.arrival_distance());
        let braking_zone = stop + speed * (speed / (2.0 * acceleration) + dt);
        let near =
            self.destination.filter(|&end| level(end - self.position).length() < braking_zone);
        near.and_then(|end| surface.path(self.position, end).ok()).map_or(speed, |path| {
            let left = (path.length() - stop - self.velocity.length() * dt).max(0.0);
            (2.0 * acceleration * left).sqrt().max(CREEP).min(speed)
        })
    }

    /// What to add to a `wanted` velocity that others have held far below its `pace`. Avoidance
    /// alone comes to a standstill where left and right are equally good, so everyone keeps right.
    pub(crate) fn sidestep(&self, wanted: Vec3, pace: f32, surface: Surface<'_>) -> Option<Vec3> {
        let shortfall = HELD_UP * pace - wanted.length();
        let end = self.destination.filter(|_| self.status == Status::Moving && shortfall > 0.0)?;
        let corner = *surface.path(self.position, end).ok()?.corners.get(1)?;
        Some((corner - self.position).cross(Vec3::Y).normalize_or_zero() * shortfall)
    }

    /// Accelerates towards the `wanted` velocity, turns, and moves if that is its drive.
    pub(crate) fn steer(&mut self, wanted: Vec3, surface: Surface<'_>, dt: f32) {
        let (change, most) = (wanted - self.desired_velocity, self.settings.acceleration * dt);
        self.desired_velocity = match change.length() {
            needed if needed > most => self.desired_velocity + change * (most / needed),
            _ => wanted,
        };
        if let Some(heading) = self.heading() {
            let most = self.settings.turn_speed * dt;
            let turn = wrapped(libm::atan2f(heading.x, heading.z) - self.yaw);
            self.yaw = wrapped(self.yaw + turn.clamp(-most, most));
        }
        if self.settings.drive == Drive::Velocity {
            self.position = surface.walk(self.position, self.desired_velocity * dt);
        }
    }

    fn heading(&self) -> Option<Vec3> {
        match self.facing {
            Some(point) => Some(level(point - self.position)).filter(|way| way.length() > 1e-3),
            None => Some(self.desired_velocity).filter(|way| way.length() > TURNING_PACE),
        }
    }
}

fn checked_turn(radians: f32) -> Result<f32, Error> {
    within("the yaw", radians, -1e6..=1e6).map(wrapped)
}

/// The same angle, within a half turn of 0.
fn wrapped(radians: f32) -> f32 {
    libm::remainderf(radians, TAU)
}
