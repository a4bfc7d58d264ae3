//! A foot's way from one tread to the next, over whatever lies between.
//!
//! It is followed by how far the animated foot has come, and not by the clock. So the foot is at
//! the height of its tread just when the clip puts it down.

use serde::{Deserialize, Serialize};
use sinew_pose::{Error, Vec3};

use super::LEVEL;
use super::arch::{Arch, Obstacles};
use super::ground::{Ground, Plane};
use super::sole::Sole;
use super::tread::Tread;

/// How far apart the rays along the way are, and how many there may be.
const SPACING: f32 = 0.18;
const MAX_RAYS: f32 = 24.0;
/// Half the width of a foot.
const HALF_WIDTH: f32 = 0.05;
/// The room that is left beside an edge and above it, for the rounding of the way to use up.
const BERTH: f32 = 0.012;
const HEADROOM: f32 = 0.045;
const ROUNDING: f32 = 0.16;
/// How far toes may scuff along the floor before the foot is taken to have left it.
const SCUFF: f32 = 0.055;
/// The way starts and ends gently over this distance, which forgives a landing a little off.
const EASE: f32 = 0.08;
/// A change of gradient that makes the way as rough as a stair does.
const ROUGH: f32 = 0.3;
/// A shorter swing is a step on the spot, and goes by the clock.
const SHORTEST: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Swing {
    pub to: Tread,
    arch: Arch,
    /// From 0 on even ground, where the foot goes at the clip's pace, to 1, where it keeps to the
    /// arch's.
    roughness: f32,
}

/// A foot's floor, and how far it is moved along that.
pub(super) struct Passage {
    pub plane: Plane,
    pub slide: Vec3,
}

impl Swing {
    /// Takes `sole` over the ground between two treads.
    pub(super) fn plan(
        ground: &mut Ground,
        sole: &Sole,
        from: &Tread,
        to: Tread,
    ) -> Result<Self, Error> {
        let (leg, way) = (ground.leg, to.plane.point - from.plane.point);
        let (run, forward) = ((way * LEVEL).length(), (way * LEVEL).normalize_or_zero());
        let bend = from.plane.gradient.distance(to.plane.gradient);
        let roughness = if from.is_stair { 1.0 } else { (bend / ROUGH).min(1.0) };
        let mut swing = Self { to, roughness, arch: Arch::default() };
        if run < SHORTEST * leg {
            return Ok(swing);
        }
        let facing = sole.ahead.dot(forward).abs();
        let extent = (sole.half_length * facing).max(HALF_WIDTH * leg) + BERTH * leg;
        let mut obstacles = Obstacles::new();
        let mut clear = |along: f32, point: Vec3| {
            let height =
                point.y - from.plane.lerp(&to.plane, along.clamp(0.0, 1.0)).height_at(point);
            if height > BERTH * leg {
                obstacles.add(along.clamp(1e-3, 1.0 - 1e-3), height + HEADROOM * leg);
            }
        };
        let rays = (run / (SPACING * leg)).ceil().min(MAX_RAYS);
        let mut last = from.plane;
        for ray in 1..=rays as u8 {
            let along = f32::from(ray) / rays;
            let hit = ground.at(from.plane.point + way * along)?;
            clear(along, hit.point);
            if let Some([near, far]) = ground.edge(last, hit)? {
                let y = near.point.y.max(far.point.y);
                let nosing = Vec3 { y, ..near.point.lerp(far.point, 0.5) };
                let distance = (nosing - from.plane.point).dot(forward);
                clear((distance - extent) / run, nosing);
                clear((distance + extent) / run, nosing);
                swing.roughness = 1.0;
            }
            last = hit;
        }
        Ok(Self { arch: Arch::over(&mut obstacles, run, way.y, ROUNDING * leg), ..swing })
    }

    /// How much of it should be done when the animated foot is at `sole`, from 0 to 1. The part of
    /// its time that has `elapsed` serves for a step on the spot.
    pub(super) fn progress(&self, from: &Tread, sole: &Sole, elapsed: f32, leg: f32) -> f32 {
        let stride = self.to.print() - from.print();
        let length = stride.length() / leg;
        let (come, scuff, ease) = if length > SHORTEST {
            let come = (sole.print - from.print()).dot(stride) / stride.dot(stride);
            (come.min(1.0), SCUFF / length, EASE / length)
        } else {
            (elapsed, 0.0, 1.0)
        };
        let eased = |part: f32| part * part / (part + ease);
        let [gone, left] = [(come - scuff).max(0.0), 1.0 - come].map(eased);
        gone / (gone + left)
    }

    /// Where it has `sole` when `t` of it is done.
    pub(super) fn at(&self, from: &Tread, sole: &Sole, t: f32) -> Passage {
        let (to, [along, height]) = (&self.to, self.arch.at(t));
        let mut plane = from.plane.lerp(&to.plane, along);
        let sink = |tread: &Tread, share: f32| sole.room_below(tread.overhangs) * share * share;
        plane.point.y += height - sink(from, 1.0 - t) - sink(to, t);

        let way = (to.plane.point - from.plane.point) * LEVEL;
        let forward = if way.length() < sole.half_length { sole.ahead } else { way / way.length() };
        let slide = from.slide.lerp(to.slide, along);
        let lag = (plane.point - sole.print - slide).dot(forward);
        Passage { plane, slide: slide + forward * (lag * self.roughness) }
    }

    pub(super) fn magnitude(&self) -> f32 {
        self.to.magnitude() + self.arch.magnitude() + self.roughness.abs()
    }
}
