//! Walks and runs. In each, the left foot lands on the first frame and the right half-way through.

use super::{RELAXED, STILL};
use crate::motion::score::Axis::*;
use crate::motion::score::Control::*;
use crate::motion::score::Limb::*;
use crate::motion::score::{Channel, Footwork, Legs, Move, Plant};

pub(super) const WALK: Move = Move {
    name: "Walk",
    frames: 30,
    looping: true,
    speed: 1.4,
    legs: Legs::Alternating(Footwork {
        plants: &[Plant { frames: [0, 18], at: [78, 438] }],
        swings: &[(21, -20, 64), (24, -1, 56), (27, 17, 20), (29, 20, 7)],
    }),
    layers: &[RELAXED, WALKING],
    ..STILL
};

#[rustfmt::skip]
const WALKING: &[Channel] = &[
    (Rise, &[(1, -38), (8, -8), (16, -38), (23, -8)]),
    (Sway, &[(7, 18), (22, -18)]),
    (Surge, &[(4, 6), (11, -6), (19, 6), (26, -6)]),
    (Pelvis(Lean), &[(0, 2)]),
    (Pelvis(Turn), &[(0, -6), (15, 6)]),
    (Pelvis(Tilt), &[(4, 4), (10, 0), (19, -4), (25, 0)]),
    (Chest(Lean), &[(3, 4), (10, 2), (18, 4), (25, 2)]),
    (Chest(Turn), &[(14, -6), (29, 6)]),
    (Chest(Tilt), &[(6, -2), (21, 2)]),
    (Head(Lean), &[(5, 1), (12, 0), (20, 1), (27, 0)]),
    (Head(Turn), &[(1, 1), (16, -1)]),
    (InTurn(Swing), &[(0, -21), (15, 15)]),
    (InTurn(Spread), &[(2, 2), (16, 0)]),
    (InTurn(Elbow), &[(3, -3), (17, 19)]),
    (InTurn(Waggle), &[(5, -7), (20, 6)]),
    (InTurn(Grip), &[(5, 4), (20, -3)]),
    (InTurn(ToeUp), &[(0, 18), (1, 11), (3, 0), (8, 0), (12, -8), (15, -26), (18, -66), (19, -70),
                      (24, -18), (27, 9), (29, 20)]),
];

#[rustfmt::skip]
pub(super) const RUN: Move = Move {
    name: "Run",
    frames: 22,
    speed: 4.0,
    legs: Legs::Alternating(Footwork {
        plants: &[Plant { frames: [0, 6], at: RUN_STRIKE }],
        swings: &[(7, -38, 36), (8, -42, 48), (11, -42, 95), (14, -17, 106), (17, 15, 68),
                  (20, 25, 28), (21, 23, 18)],
    }),
    layers: &[RELAXED, RUN_CARRIAGE, RUNNING],
    ..WALK
};

pub(super) const RUN_STRIKE: [i16; 2] = [65, 410];

/// Bent arms and loose fists.
pub(super) const RUN_CARRIAGE: &[Channel] = &[
    (Both(Elbow), &[(0, 78)]),
    (Both(Spread), &[(0, 5)]),
    (Both(Twist), &[(0, 4)]),
    (Both(Grip), &[(0, 45)]),
    (Both(ToeOut), &[(0, -2)]),
];

#[rustfmt::skip]
const RUNNING: &[Channel] = &[
    (Rise, &[(0, -46), (3, -76), (6, -30), (11, -46), (14, -76), (17, -30)]),
    (Sway, &[(3, 10), (14, -10)]),
    (Pelvis(Lean), &[(2, 7), (7, 11), (13, 7), (18, 11)]),
    (Pelvis(Turn), &[(8, 7), (19, -7)]),
    (Pelvis(Tilt), &[(2, 4), (13, -4)]),
    (Chest(Lean), &[(3, 13), (9, 9), (14, 13), (20, 9)]),
    (Chest(Turn), &[(8, -13), (19, 13)]),
    (Chest(Tilt), &[(3, -2), (14, 2)]),
    (Head(Lean), &[(4, 5), (10, 2), (15, 5), (21, 2)]),
    (Head(Turn), &[(9, -2), (20, 2)]),
    (InTurn(Swing), &[(8, 28), (19, -42)]),
    (InTurn(Spread), &[(8, -4), (19, 7)]),
    (InTurn(Elbow), &[(3, -8), (9, 18), (15, -4), (20, 4)]),
    (InTurn(Waggle), &[(4, -8), (11, 6)]),
    (InTurn(ToeUp), &[(0, 10), (1, 0), (2, 0), (4, -14), (6, -56), (8, -86), (11, -104), (14, -72),
                      (17, -18), (20, 10)]),
];

pub(super) const RUN_BACK: Move = Move {
    name: "RunBack",
    frames: 20,
    speed: -3.0,
    legs: Legs::Alternating(Footwork {
        plants: &[Plant { frames: [0, 6], at: [85, -240] }],
        swings: &[(7, 23, 22), (9, 19, 44), (13, -6, 82), (17, -28, 60), (19, -24, 42)],
    }),
    layers: &[RELAXED, RUN_CARRIAGE, BACKPEDALLING],
    ..RUN
};

const BACKPEDALLING: &[Channel] = &[
    (Rise, &[(0, -36), (3, -60), (6, -44), (10, -36), (13, -60), (16, -44)]),
    (Sway, &[(3, 12), (13, -12)]),
    (Pelvis(Lean), &[(0, 5)]),
    (Pelvis(Turn), &[(8, -5), (18, 5)]),
    (Pelvis(Tilt), &[(3, 3), (13, -3)]),
    (Chest(Lean), &[(4, 5), (9, 2), (14, 5), (19, 2)]),
    (Chest(Turn), &[(8, 8), (18, -8)]),
    (Head(Lean), &[(0, 0), (5, 2), (10, 0), (15, 2)]),
    (InTurn(Swing), &[(8, -26), (18, 18)]),
    (InTurn(Elbow), &[(9, -10), (19, 10)]),
    (InTurn(ToeUp), &[(0, -38), (3, -8), (5, 0), (6, 0), (8, 4), (13, -48), (17, -62)]),
];

pub(super) const RUN_LEFT: Move = Move {
    name: "RunLeft",
    heading: 90.0,
    layers: &[RELAXED, RUN_CARRIAGE, RUNNING, GOING_LEFT],
    ..RUN
};

pub(super) const RUN_RIGHT: Move = Move {
    name: "RunRight",
    heading: -90.0,
    layers: &[RELAXED, RUN_CARRIAGE, RUNNING, GOING_RIGHT],
    ..RUN
};

pub(super) const STRAFE_LEFT: Move =
    Move { name: "StrafeLeft", heading: 90.0, layers: &[RELAXED, WALKING, GOING_LEFT], ..WALK };

pub(super) const STRAFE_RIGHT: Move =
    Move { name: "StrafeRight", heading: -90.0, layers: &[RELAXED, WALKING, GOING_RIGHT], ..WALK };

/// To go sideways the hips turn towards the way of travel, while the head keeps facing ahead.
const GOING_LEFT: &[Channel] = &[
    (Pelvis(Turn), &[(0, 70)]),
    (Chest(Turn), &[(0, 30)]),
    (Chest(Tilt), &[(0, -3)]),
    (Sway, &[(0, 15)]),
    (Surge, &[(0, 8)]),
    (Both(Spread), &[(0, 5)]),
    (Rise, &[(0, -7)]),
];

const GOING_RIGHT: &[Channel] = &[
    (Pelvis(Turn), &[(0, -70)]),
    (Chest(Turn), &[(0, -30)]),
    (Chest(Tilt), &[(0, 3)]),
    (Sway, &[(0, -15)]),
    (Surge, &[(0, 8)]),
    (Both(Spread), &[(0, 5)]),
    (Rise, &[(0, -7)]),
];
