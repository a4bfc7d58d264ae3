//! One foot, standing on a tread or swinging to the next.
//!
//! A plane stands in for the floor that the foot was animated on. The foot keeps its animated
//! height above that plane, so it touches the ground exactly when the clip has it touching.

use serde::{Deserialize, Serialize};
use sinew_pose::ik::Goal;
use sinew_pose::{Affine, Error, Quat, Transform, Vec3};

use super::flight::Flight;
use super::gait::{Habit, Landing, Outlook};
use super::ground::{Ground, Plane};
use super::pelvis::Need;
use super::sole::Sole;
use super::swing::{Passage, Swing};
use super::tread::Tread;
use super::{IkRig, LEVEL, Limb, limited};

/// The seconds that a foot stands before its swing is over.
const SETTLING: f32 = 0.05;
/// After this much of its swing, a foot would rather be moved than change stair.
const COMMITTED: f32 = 0.5;
/// The longest that a foot is expected to stand, in seconds.
const LONGEST_STANCE: f32 = 0.65;
/// How far the body sinks for each length that a stride grows, and how much one grows on stairs,
/// where a foot leaves late and arrives early.
const STRETCH: f32 = 0.7;
const LINGERING: f32 = 0.08;
/// How far downhill a tilted foot has its ankle, for each unit of gradient.
const LEAN: f32 = 0.18;
/// The body aims to rise onto a foot in this part of the time that the foot has left to stand:
/// on a slope, and on a stair.
const EAGERNESS: [f32; 2] = [0.8, 0.35];
/// A standing foot that must move further than this takes a little step, at this speed.
const SHUFFLE: f32 = 0.15;
const SHUFFLE_SPEED: f32 = 1.8;
/// How many times as fast as the animated foot a swing may go, on top of that.
const HASTE: f32 = 2.0;
/// A change of plan fades with this time constant, but within these speeds.
const CORRECTION: f32 = 0.04;
const CORRECTION_SPEEDS: [f32; 2] = [0.15, 3.5];
/// How fast a foot's gradient is corrected, and the fastest that ground is taken to rise or sink.
const TILT_SPEED: f32 = 6.0;
const GROUND_SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Foothold {
    /// What it stands on, or last stood on.
    tread: Tread,
    flight: Option<Flight>,
    /// For how many seconds it has stood, and did the time before.
    stood: f32,
    stance: f32,
    habit: Habit,
    /// The animated foot's.
    print: Vec3,
    /// What is left of the jumps that changes of plan would have made, in place and in gradient.
    error: Plane,
    /// The outcome: the foot's floor, and how far it is moved along that.
    plane: Plane,
    slide: Vec3,
}

impl Foothold {
    /// For a foot with no past, which stands where it is.
    pub(super) fn new(ground: &mut Ground, sole: &Sole) -> Result<Self, Error> {
        let tread = Tread::find(ground, sole, 0.0, None)?;
        let mut foothold = Self { tread, print: sole.print, ..Self::default() };
        foothold.place(sole);
        Ok(foothold)
    }

    /// Moves on to `sole`, and returns how far the ground under it has risen if it stands.
    pub(super) fn update(
        &mut self,
        limb: Limb,
        sole: &Sole,
        ground: &mut Ground,
        outlook: &mut Outlook,
    ) -> Result<Option<f32>, Error> {
        let (dt, leg) = (outlook.dt, ground.leg);
        let is_standing = sole.is_standing(sole.print - self.print, outlook.velocity * dt, dt);
        let most = GROUND_SPEED * leg * dt;
        let mut rise = self.tread.follow(ground, most)?;
        self.fade_error(dt, leg);

        match &mut self.flight {
            Some(flight) => rise = flight.pass(dt).follow(ground, most)?,
            None if is_standing => self.stand(sole, rise.is_some(), ground)?,
            None => self.lift_off(&outlook.landing(limb, sole, (self.habit, 0.0), None), ground)?,
        }
        self.travel(sole, is_standing, dt, leg);
        if let Some(flight) = self.flight.filter(Flight::is_due_for_review) {
            let expected = (flight.swing.to.print(), flight.left);
            let landing = outlook.landing(limb, sole, (self.habit, flight.flown), Some(expected));
            self.review(flight, sole, &landing, rise.is_some(), ground)?;
        }
        self.stood = if is_standing { (self.stood + dt).min(LONGEST_STANCE) } else { 0.0 };
        self.print = sole.print;
        self.place(sole);
        Ok(rise.filter(|_| self.flight.is_none()))
    }

    /// Keeps to its tread if that `is_there` still and the foot has not slipped far.
    fn stand(&mut self, sole: &Sole, is_there: bool, ground: &mut Ground) -> Result<(), Error> {
        self.tread.hold(sole, ground.leg);
        if is_there && self.tread.suits(sole, true, ground.leg) {
            return Ok(());
        }
        let tread = self.tread.renewed(ground, sole, true)?;
        let way = (tread.slide - self.tread.slide).length();
        if way > SHUFFLE * ground.leg {
            self.flight = Some(Flight::new(Swing::plan(ground, sole, &self.tread, tread)?, 0.0));
        } else {
            self.change_plan(sole, tread, None);
        }
        Ok(())
    }

    fn lift_off(&mut self, landing: &Landing, ground: &mut Ground) -> Result<(), Error> {
        // Only a stance that began with a landing tells how long the next will be.
        self.stance = if self.habit.flight > 0.0 { self.stood } else { 0.0 };
        self.tread.plane.point = self.tread.plane.under(self.print + self.tread.slide);
        let (from, goal) = (self.tread.plane.point, landing.sole.print);
        let to = if self.print.distance(goal) < SHUFFLE * ground.leg {
            self.tread.renewed(ground, &landing.sole, true)?
        } else {
            // The ground there may be out of reach, unless it is followed all the way.
            let mut height = from.y;
            for part in [0.25, 0.5, 0.75] {
                height = ground.at(Vec3 { y: height, ..from.lerp(goal, part) })?.point.y;
            }
            Tread::find(ground, &landing.sole, height + (height - from.y) / 3.0, None)?
        };
        let swing = Swing::plan(ground, &landing.sole, &self.tread, to)?;
        self.flight = Some(Flight::new(swing, landing.seconds));
        Ok(())
    }

    /// Goes on with its swing as the animated foot does, and finishes it if that has stopped short.
    fn travel(&mut self, sole: &Sole, is_standing: bool, dt: f32, leg: f32) {
        let Some(flight) = &mut self.flight else { return };
        let has_landed = is_standing && self.stood >= SETTLING;
        let moved = sole.print.distance(self.print);
        flight.travel(&self.tread, sole, has_landed, HASTE * moved + SHUFFLE_SPEED * leg * dt, leg);
        if has_landed && flight.done == 1.0 {
            self.habit = Habit { flight: flight.flown, print: sole.print };
            let mut tread = flight.swing.to;
            tread.aim(sole);
            self.change_plan(sole, tread, None);
        }
    }

    /// Keeps to the tread that it was making for, if that `is_there` still and suits the `landing`.
    fn review(
        &mut self,
        old: Flight,
        sole: &Sole,
        landing: &Landing,
        is_there: bool,
        ground: &mut Ground,
    ) -> Result<(), Error> {
        let (mut from, mut swing, mut done) = (self.tread, old.swing, old.done);
        let is_committed = done > COMMITTED;
        if is_committed {
            swing.to.aim(&landing.sole);
        }
        if !(is_there && swing.to.suits(&landing.sole, false, ground.leg)) {
            let to = match is_committed {
                true => old.swing.to.renewed(ground, &landing.sole, false)?,
                false => Tread::find(ground, &landing.sole, old.swing.to.plane.point.y, None)?,
            };
            if ground.is_step(&old.swing.to.plane, &to.plane) {
                // The way to another stair starts afresh, from where the foot has got to.
                let Passage { plane, slide } = self.planned(sole);
                (from.plane.point, from.plane.gradient) =
                    (plane.under(sole.print + slide), plane.gradient);
                (from.slide, from.overhangs, done) = (slide, [0.0; 2], 0.0);
            }
            swing = Swing::plan(ground, &landing.sole, &from, to)?;
            let length = |to: &Tread| to.plane.point.distance(from.plane.point).max(1e-6);
            done = (done * length(&old.swing.to) / length(&to)).min(1.0);
        }
        let mut flight = Flight::new(swing, landing.seconds);
        (flight.flown, flight.done) = (old.flown, done);
        self.change_plan(sole, from, Some(flight));
        Ok(())
    }

    /// Keeps the foot where the old plan has it, for now.
    fn change_plan(&mut self, sole: &Sole, tread: Tread, flight: Option<Flight>) {
        let old = self.planned(sole);
        (self.tread, self.flight) = (tread, flight);
        let new = self.planned(sole);
        let [from, to] = [&old, &new].map(|own| own.plane.under(sole.print + own.slide));
        self.error.point += from - to;
        self.error.gradient += old.plane.gradient - new.plane.gradient;
    }

    fn fade_error(&mut self, dt: f32, leg: f32) {
        let (Plane { point, gradient }, [least, most]) = (self.error, CORRECTION_SPEEDS);
        let speed = (point.length() / (CORRECTION + dt)).max(least * leg).min(most * leg);
        self.error.point = point - limited(point, speed * dt);
        self.error.gradient = gradient - limited(gradient, TILT_SPEED * dt);
    }

    fn planned(&self, sole: &Sole) -> Passage {
        if let Some(flight) = &self.flight {
            return flight.swing.at(&self.tread, sole, flight.done);
        }
        let Tread { mut plane, slide, overhangs, .. } = self.tread;
        plane.point.y -= sole.room_below(overhangs);
        Passage { plane, slide }
    }

    fn place(&mut self, sole: &Sole) {
        let Passage { plane, slide } = self.planned(sole);
        let point = plane.under(sole.print + slide) + self.error.point;
        self.plane = Plane { point, gradient: plane.gradient + self.error.gradient };
        self.slide = slide + self.error.point * LEVEL;
    }

    /// How low the pelvis must be for this foot, and by when.
    pub(super) fn need(&self, velocity: Vec3, leg: f32) -> Need {
        // A stride that is lengthened, in front or behind, needs the body lower.
        let heading = limited(velocity / leg, 1.0);
        let stoop = |tread: &Tread, way: f32| {
            let lingering = if tread.is_stair { LINGERING * leg * heading.length() } else { 0.0 };
            let moved = tread.slide - tread.plane.gradient * (LEAN * leg);
            STRETCH * (way * moved.dot(heading) + lingering).max(0.0)
        };
        let eagerness = |tread: &Tread| EAGERNESS[usize::from(tread.is_stair)];
        let stance = if self.stance > 0.0 { self.stance } else { LONGEST_STANCE };
        if let Some(Flight { swing: Swing { to, .. }, left, .. }) = &self.flight {
            let (height, sunk_in) = (to.plane.point.y - stoop(to, 1.0), (left - SETTLING).max(0.0));
            return Need { height, sunk_in, risen_in: sunk_in + eagerness(to) * stance };
        }
        let left = (stance - self.stood).max(0.0);
        let trailing = (1.3 - 2.0 * left / stance).clamp(0.0, 1.0);
        let height = self.plane.point.y - stoop(&self.tread, -1.0) * trailing;
        Need { height, sunk_in: 0.0, risen_in: eagerness(&self.tread) * left }
    }

    /// Brings it into the model space of a character that has moved.
    pub(super) fn carry(&mut self, by: &Affine) {
        self.tread.carry(by);
        if let Some(flight) = &mut self.flight {
            flight.swing.to.carry(by);
        }
        self.print = by.transform_point(self.print) * LEVEL;
        self.error.point = by.transform_vector(self.error.point);
        self.error.gradient = by.transform_vector(self.error.gradient) * LEVEL;
    }

    /// The sum of the sizes of all its numbers.
    pub(super) fn magnitude(&self) -> f32 {
        let flight = self.flight.as_ref().map_or(0.0, Flight::magnitude);
        let seconds = self.stood.abs() + self.stance.abs() + self.habit.flight.abs();
        let points = self.print.length() + self.habit.print.length() + self.slide.length();
        self.tread.magnitude()
            + self.error.magnitude()
            + self.plane.magnitude()
            + flight
            + seconds
            + points
    }

    /// Where it takes the animated `foot`, by `weight`.
    pub(super) fn goal(&self, rig: &IkRig, foot: &Transform, weight: f32) -> Goal {
        let (ankle, normal) = self.ankle(rig, foot.translation, weight);
        Goal::at(ankle).rotated(Quat::from_arc(Vec3::Y, normal) * foot.rotation)
    }

    /// Where it takes the animated `ankle`, and the normal of its floor.
    pub(super) fn ankle(&self, rig: &IkRig, ankle: Vec3, weight: f32) -> (Vec3, Vec3) {
        let normal = (Vec3::Y - self.plane.gradient * weight).normalize_or_zero();
        // A low foot leans with the ground, so that it rolls without sliding.
        let lean = normal * ankle.y.min(2.5 * rig.ankle_height());
        let at = (ankle + lean + self.slide * weight) * LEVEL;
        (Vec3 { y: self.plane.height_at(at) * weight + ankle.y / normal.y, ..at }, normal)
    }
}
