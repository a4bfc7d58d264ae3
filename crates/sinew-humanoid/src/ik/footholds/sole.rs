//! The underside of an animated foot, estimated from the leg's length and the toe joint.

use sinew_pose::{Transform, Vec3};

use super::{IkRig, LEVEL};

/// How far a sole is taken to run on behind the ankle, and beyond the ball.
const HEEL: f32 = 0.08;
const TOES: f32 = 0.09;
/// The cosine and sine of the furthest that toes bend, which is 40°.
const TOE_BEND: (f32, f32) = (0.766, 0.643);
/// A sole that is lower than this may be bearing weight.
const LOW: f32 = 0.05;
/// A low sole that is slower than this, a second, is not taking a step.
const CREEP: f32 = 0.35;

#[derive(Clone, Copy)]
pub(super) struct Sole {
    /// Where its middle would be if it were laid flat. Rolling from heel to toe leaves this still.
    pub print: Vec3,
    /// Level, towards the toes.
    pub ahead: Vec3,
    pub half_length: f32,
    pub is_low: bool,
    /// Whether the heel is well up, as it is when the foot pushes off.
    pub is_on_toes: bool,
    /// The heights of the heel, the ball and the tip above the animated floor.
    heights: [f32; 3],
    toes: f32,
    creep: f32,
}

impl Sole {
    pub(super) fn new(rig: &IkRig, foot: &Transform) -> Self {
        let (heel_length, toes) = (HEEL * rig.leg_length, TOES * rig.leg_length);
        let half_length = 0.5 * (heel_length + rig.ball.z.max(0.0) + toes);
        let [along, up] = [Vec3::Z, Vec3::Y].map(|axis| foot.rotation * axis);
        let ahead = up.cross(along).cross(Vec3::Y).normalize_or_zero();
        let point = |z: f32| foot.translation + up * rig.ball.y + along * z;
        let (heel, ball) = (point(-heel_length), point(rig.ball.z));

        // Toes lie flat until they can bend no further, and then the foot rolls onto their tip.
        let droop = (-along.y * TOE_BEND.0 - up.y * TOE_BEND.1).max(0.0);
        let tip = ball.y + toes * if along.y > 0.0 { along.y } else { -droop };
        let print = match along.y > 0.0 {
            true => heel + ahead * half_length,
            false => ball + ahead * (toes - half_length),
        };
        Self {
            print: print * LEVEL,
            ahead,
            half_length,
            is_low: heel.y.min(tip) < LOW * rig.leg_length,
            is_on_toes: droop > 0.0,
            heights: [heel.y, ball.y, tip].map(|height| height.max(0.0)),
            toes,
            creep: CREEP * rig.leg_length,
        }
    }

    /// Of its lowest point, above the animated floor.
    pub(super) fn height(&self) -> f32 {
        self.heights[0].min(self.heights[1]).min(self.heights[2])
    }

    /// Whether it stands, given how far its print and the body have gone over the ground in `dt`.
    /// A foot that slips still stands; one that overtakes the body is skimming the floor.
    pub(super) fn is_standing(&self, moved: Vec3, body_moved: Vec3, dt: f32) -> bool {
        let pace = if self.is_on_toes { 0.5 } else { 1.1 };
        let is_no_step =
            moved.length() < self.creep * dt || body_moved.length() <= 0.1 * moved.length();
        self.is_low && (is_no_step || moved.dot(body_moved) <= pace * body_moved.dot(body_moved))
    }

    /// How far it can sink before it meets a tread that its heel and its toes overhang by so much.
    pub(super) fn room_below(&self, [behind, in_front]: [f32; 2]) -> f32 {
        let ([heel, ball, tip], length) = (self.heights, 2.0 * self.half_length);
        let at = |from_tip: f32| match from_tip < self.toes {
            true => tip + (ball - tip) * from_tip / self.toes,
            false => ball + (heel - ball) * (from_tip - self.toes) / (length - self.toes),
        };
        let borne = at(length - behind).min(at(in_front)).min(at(in_front.max(self.toes)));
        borne - self.height()
    }
}
