//! The travel that is taken out of a clip and handed to the game.

use serde::{Deserialize, Serialize};
use sinew_pose::{Quat, Transform, Vec3};

use crate::parts::RootParts;
use crate::time::{Cycles, Span};

/// A move and a turn, in the frame that the character had before them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RootMotion {
    /// In the model's units.
    pub translation: Vec3,
    /// Radians about +Y, which is to the character's left.
    pub yaw: f32,
}

impl RootMotion {
    /// Standing still.
    pub const NONE: Self = Self { translation: Vec3::ZERO, yaw: 0.0 };

    /// The turn as a quaternion.
    pub fn rotation(self) -> Quat {
        Quat::from_axis_angle(Vec3::Y, self.yaw)
    }

    /// Moves a character's world transform, allowing for its rotation and scale.
    pub fn apply_to(self, character: &mut Transform) {
        character.translation += character.rotation * (self.translation * character.scale);
        if self.yaw != 0.0 {
            character.rotation = (character.rotation * self.rotation()).normalize();
        }
    }

    /// This motion, and then `next` from where it ends.
    #[inline]
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + turned(next.translation, self.yaw),
            yaw: self.yaw + next.yaw,
        }
    }

    /// The motion that leads from where this one ends to where `other` does.
    #[inline]
    pub(crate) fn until(self, other: Self) -> Self {
        Self {
            translation: turned(other.translation - self.translation, -self.yaw),
            yaw: other.yaw - self.yaw,
        }
    }

    /// This motion `count` times over, or undone if negative.
    fn repeated(self, count: i64) -> Self {
        let mut power = if count < 0 { self.until(Self::NONE) } else { self };
        let (mut total, mut left) = (Self::NONE, count.unsigned_abs());
        while left > 0 {
            if left & 1 == 1 {
                total = total.then(power);
            }
            (power, left) = (power.then(power), left >> 1);
        }
        total
    }

    #[inline]
    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        Self {
            translation: self.translation + other.translation * weight,
            yaw: self.yaw + other.yaw * weight,
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.translation.is_finite() && self.yaw.is_finite()
    }
}

#[inline]
fn turned(v: Vec3, yaw: f32) -> Vec3 {
    if yaw == 0.0 { v } else { turned_by_some(v, yaw) }
}

#[inline(never)]
fn turned_by_some(v: Vec3, yaw: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(yaw);
    Vec3::new(cos * v.x + sin * v.z, v.y, cos * v.z - sin * v.x)
}

/// A weighted sum of motions, and the weight of the clips in it that animate the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WeightedMotion {
    pub sum: RootMotion,
    pub claimed: f32,
    /// The part of `claimed` from clips that set the character's height themselves.
    #[serde(default)]
    pub lifted: f32,
}

impl WeightedMotion {
    #[inline(always)]
    pub(crate) fn of(track: &RootTrack, span: Span, looping: bool) -> Self {
        Self { sum: track.over(span, looping), claimed: 1.0, lifted: track.lifts.into() }
    }

    #[inline]
    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        Self {
            sum: self.sum.plus(other.sum, weight),
            claimed: self.claimed + other.claimed * weight,
            lifted: self.lifted + other.lifted * weight,
        }
    }

    /// The same claim on `factor` times the motion.
    #[inline]
    pub(crate) fn stretched(self, factor: f32) -> Self {
        Self { sum: RootMotion::NONE.plus(self.sum, factor), ..self }
    }

    /// One after the other, within one update.
    pub(crate) fn then(self, next: Self) -> Self {
        Self { sum: self.sum.then(next.sum), claimed: self.claimed.max(next.claimed), ..next }
    }

    /// Overrides `below` by `weight`, as far as the root is claimed.
    #[inline]
    pub(crate) fn over(self, below: Self, weight: f32) -> Self {
        below.plus(self.plus(below, -self.claimed.min(1.0)), weight)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.sum.is_finite() && self.claimed.is_finite() && self.lifted.is_finite()
    }
}

/// Where a clip has taken the character, at even steps from its start to its end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RootTrack {
    /// At least two. Yaw is unwound, so it may pass a half turn.
    places: Box<[RootMotion]>,
    /// Whether the clip sets the character's height, which is otherwise left to gravity.
    pub lifts: bool,
    /// It goes nowhere, like most clips but the gaits.
    is_still: bool,
}

impl RootTrack {
    pub(crate) fn new(places: Vec<RootMotion>, lifts: bool) -> Self {
        debug_assert!(places.len() >= 2);
        Self {
            is_still: places.iter().all(|&place| place == places[0]),
            places: places.into(),
            lifts,
        }
    }

    pub(crate) fn places(&self) -> &[RootMotion] {
        &self.places
    }

    /// As seen in an upright mirror that passes through `point` and faces along the unit `normal`.
    pub(crate) fn mirrored(&self, point: Vec3, normal: Vec3) -> Self {
        let image_of_origin = normal * (2.0 * point.dot(normal));
        let mirror = |&RootMotion { translation, yaw }: &RootMotion| RootMotion {
            translation: translation - normal * (2.0 * translation.dot(normal)) + image_of_origin
                - turned(image_of_origin, -yaw),
            yaw: -yaw,
        };
        Self::new(self.places.iter().map(mirror).collect(), self.lifts)
    }

    pub(crate) fn to_parts(&self) -> RootParts {
        let Self { places, lifts, is_still: _ } = self;
        RootParts { places: places.to_vec(), lifts: *lifts }
    }

    /// The place at a `phase` from 0 to 1.
    #[inline(always)]
    pub(crate) fn at(&self, phase: Cycles) -> RootMotion {
        let last = self.places.len() - 1;
        let (step, fraction) = phase.in_steps(last);
        let (from, to) = (self.places[step], self.places[(step + 1).min(last)]);
        from.plus(to.plus(from, -1.0), fraction)
    }

    /// The motion from start to end.
    pub(crate) fn whole(&self) -> RootMotion {
        self.places[0].until(self.places[self.places.len() - 1])
    }

    /// The motion over `span`. Each loop carries on from where the last one ended.
    #[inline(always)]
    pub(crate) fn over(&self, span: Span, looping: bool) -> RootMotion {
        if self.is_still {
            return RootMotion::NONE;
        }
        let (from, to) = (self.at(span.from.within(looping)), self.at(span.to.within(looping)));
        let laps = if looping { span.to.loops() - span.from.loops() } else { 0 };
        if laps == 0 { from.until(to) } else { self.round(from, laps, to) }
    }

    #[inline(never)]
    fn round(&self, from: RootMotion, laps: i64, to: RootMotion) -> RootMotion {
        let start = self.places[0];
        from.until(start).then(self.whole().repeated(laps)).then(start.until(to))
    }
}
