//! Whole-body moves other than gaits.

use super::gaits::{RUN_CARRIAGE, RUN_STRIKE};
use super::{RELAXED, STANCE, STANDING, STILL};
use crate::motion::score::Axis::*;
use crate::motion::score::Control::*;
use crate::motion::score::Limb::*;
use crate::motion::score::{Channel, Footwork, Legs, Move, Plant};

pub(super) const IDLE: Move = Move {
    name: "Idle",
    frames: 90,
    looping: true,
    legs: Legs::Together(STANDING),
    layers: &[RELAXED, SHIFTING_WEIGHT, BREATHING],
    ..STILL
};

const SHIFTING_WEIGHT: &[Channel] = &[
    (Rise, &[(0, -3), (22, -6), (45, -3), (67, -6)]),
    (Sway, &[(22, 22), (67, -22)]),
    (Pelvis(Tilt), &[(22, 2), (67, -2)]),
    (Pelvis(Turn), &[(26, 2), (71, -2)]),
    (Chest(Tilt), &[(28, -1), (73, 1)]),
    (Chest(Turn), &[(32, 2), (77, -2)]),
    (Head(Turn), &[(8, 0), (26, 6), (46, 5), (64, -3), (80, -2)]),
    (Glance, &[(8, 0), (12, 6), (28, 1), (44, 1), (48, -3), (66, 0)]),
    (Blink, &[(44, 0), (46, 100), (47, 100), (51, 0)]),
    (InTurn(Spread), &[(30, 1), (75, -1)]),
    (InTurn(Swing), &[(38, -1), (83, 2)]),
];

const BREATHING: &[Channel] = &[
    (Chest(Lean), &[(0, 1), (38, -2)]),
    (Head(Lean), &[(6, 1), (44, -1)]),
    (Both(Shrug), &[(0, 0), (40, 2)]),
    (Both(Elbow), &[(8, 0), (48, 3)]),
];

/// Crouches, leaves the ground on frame 14 and lands on frame 30.
pub(super) const JUMP: Move = Move {
    name: "Jump",
    frames: 48,
    legs: Legs::Together(Footwork {
        plants: &[Plant { frames: [0, 14], at: STANCE }, Plant { frames: [30, 48], at: STANCE }],
        swings: &[(15, -2, 12), (17, -4, 16), (23, -3, 72), (28, 2, 24), (29, 2, 20)],
    }),
    layers: &[RELAXED, JUMPING],
    ..STILL
};

#[rustfmt::skip]
const JUMPING: &[Channel] = &[
    (Rise, &[(0, -3), (8, -240), (14, 78), (30, 40), (35, -215), (44, -14), (48, -3)]),
    (Surge, &[(0, 0), (8, -85), (14, 45), (30, 10), (35, -80), (46, 0)]),
    (Pelvis(Lean), &[(0, 0), (8, 28), (15, 2), (23, 4), (30, 8), (35, 24), (46, 0)]),
    (Chest(Lean), &[(0, 0), (8, 42), (15, -2), (19, -5), (30, 10), (36, 36), (47, 0)]),
    (Head(Lean), &[(0, 0), (7, 16), (14, -10), (21, -4), (29, 8), (37, 18), (48, 0)]),
    (Both(Swing), &[(0, 0), (7, -52), (9, -44), (15, 98), (19, 110), (30, 36), (36, 48), (45, -3),
                    (48, 0)]),
    (Both(Spread), &[(0, 0), (8, 6), (15, 10), (26, 30), (35, 12), (48, 0)]),
    (Both(Elbow), &[(0, 0), (5, 14), (10, 4), (16, 42), (22, 26), (30, 24), (37, 38), (48, 0)]),
    (Both(Shrug), &[(10, 0), (17, 8), (29, 6), (36, -2), (46, 0)]),
    (Both(Grip), &[(0, 0), (8, 30), (16, -10), (30, -10), (38, 12), (48, 0)]),
    (Both(ToeUp), &[(10, 0), (12, -10), (14, -52), (16, -62), (23, -58), (30, -34), (32, 0)]),
];

/// Starts and ends as a run cycle does. Takes off from the left foot and lands on the right.
#[rustfmt::skip]
pub(super) const RUN_JUMP: Move = Move {
    name: "RunJump",
    frames: 35,
    speed: 4.0,
    legs: Legs::Apart([
        Footwork {
            plants: &[
                Plant { frames: [0, 6], at: RUN_STRIKE },
                Plant { frames: [35, 41], at: RUN_STRIKE },
            ],
            swings: &[(7, -37, 22), (9, -45, 27), (14, -52, 52), (20, -50, 84), (24, -38, 102),
                      (27, -15, 106), (30, 15, 68), (33, 25, 28), (34, 23, 18)],
        },
        Footwork {
            plants: &[
                Plant { frames: [-11, -5], at: RUN_STRIKE },
                Plant { frames: [24, 30], at: RUN_STRIKE },
                Plant { frames: [46, 52], at: RUN_STRIKE },
            ],
            swings: &[(-3, -42, 46), (0, -42, 95), (3, -12, 110), (7, 26, 100), (13, 40, 62),
                      (18, 36, 30), (23, 22, 22), (31, -38, 36), (32, -42, 48), (35, -42, 95),
                      (38, -17, 106)],
        },
    ]),
    layers: &[RELAXED, RUN_CARRIAGE, LEAPING],
    ..STILL
};

#[rustfmt::skip]
const LEAPING: &[Channel] = &[
    (Rise, &[(-5, -30), (0, -46), (3, -112), (6, -4), (24, -72), (27, -145), (30, -36), (35, -46),
             (38, -76)]),
    (Sway, &[(-8, -10), (3, 10), (27, -10), (38, 10)]),
    (Pelvis(Lean), &[(0, 8), (7, 6), (20, 8), (27, 14), (35, 8)]),
    (Pelvis(Turn), &[(-3, -7), (9, 10), (20, 8), (32, -7), (43, 7)]),
    (Pelvis(Tilt), &[(-9, -4), (2, 4), (8, -3), (26, -4), (37, 4)]),
    (Chest(Lean), &[(-2, 9), (3, 15), (10, 3), (20, 8), (28, 22), (35, 10)]),
    (Chest(Turn), &[(-3, 13), (9, -16), (20, -12), (32, 13), (43, -13)]),
    (Head(Lean), &[(0, 2), (8, -5), (20, 6), (28, 10), (35, 2)]),
    (Left(Swing), &[(-3, -42), (9, 72), (19, 52), (32, -42), (43, 28)]),
    (Right(Swing), &[(-3, 28), (9, -54), (19, -44), (32, 28), (43, -42)]),
    (Left(Elbow), &[(2, -5), (9, 8), (20, -28), (29, -14), (35, 0)]),
    (Right(Elbow), &[(-2, 20), (5, -20), (14, -48), (24, -28), (33, 20), (39, -8)]),
    (Both(Spread), &[(3, 0), (18, 22), (31, 0)]),
    (Both(Grip), &[(4, 0), (14, -50), (22, -50), (31, 0)]),
    (Left(ToeUp), &[(0, 10), (1, 0), (2, 0), (4, -10), (6, -60), (9, -88), (20, -114), (24, -104),
                    (27, -72), (30, -18), (33, 10)]),
    (Right(ToeUp), &[(-5, -56), (0, -104), (3, -72), (7, -40), (13, -4), (19, 14), (24, 8), (25, 0),
                     (26, 0), (28, -14), (30, -56), (32, -86), (35, -104)]),
];

/// Winds up, steps in with the left foot, lands a right cross on frame 13, and steps back.
pub(super) const ATTACK: Move = Move {
    name: "Attack",
    frames: 38,
    legs: Legs::Apart([
        Footwork {
            plants: &[
                Plant { frames: [0, 4], at: STANCE },
                Plant { frames: [11, 23], at: [140, 580] },
                Plant { frames: [31, 38], at: STANCE },
            ],
            swings: &[(8, 17, 58), (27, 12, 52), (29, 4, 56)],
        },
        STANDING,
    ]),
    layers: &[RELAXED, PUNCHING],
    ..STILL
};

#[rustfmt::skip]
const PUNCHING: &[Channel] = &[
    (Rise, &[(0, -3), (6, -40), (13, -72), (19, -68), (27, -42), (32, -26), (38, -3)]),
    (Sway, &[(0, 0), (6, -55), (13, 20), (19, 15), (27, -55), (38, 0)]),
    (Surge, &[(0, 0), (5, -15), (13, 320), (18, 300), (29, 15), (38, 0)]),
    (Pelvis(Turn), &[(0, 0), (7, -26), (12, 16), (18, 14), (28, -8), (38, 0)]),
    (Pelvis(Lean), &[(0, 0), (13, 10), (20, 8), (36, 0)]),
    (Chest(Turn), &[(0, 0), (8, -48), (13, 34), (15, 38), (19, 30), (29, -8), (38, 0)]),
    (Chest(Lean), &[(0, 0), (8, 0), (14, 17), (20, 13), (36, 0)]),
    (Head(Turn), &[(0, 0), (8, -8), (14, 6), (30, 0)]),
    (Head(Lean), &[(0, 0), (8, 5), (14, 8), (36, 0)]),
    (Right(Swing), &[(0, 0), (8, -28), (10, 4), (13, 106), (17, 100), (24, 22), (38, 0)]),
    (Right(Spread), &[(0, 0), (8, 28), (11, 34), (13, 24), (17, 24), (25, 6), (38, 0)]),
    (Right(Elbow), &[(0, 0), (7, 104), (11, 96), (13, -10), (16, -6), (23, 92), (28, 76), (38, 0)]),
    (Right(Twist), &[(10, 0), (13, 30), (17, 30), (24, 0)]),
    (Right(Pronate), &[(10, 0), (13, 42), (17, 42), (25, 0)]),
    (Left(Swing), &[(0, 0), (8, 62), (13, 30), (19, 28), (27, 24), (38, 0)]),
    (Left(Spread), &[(0, 0), (8, 16), (13, 6), (38, 0)]),
    (Left(Elbow), &[(0, 0), (6, 62), (9, 56), (13, 120), (24, 106), (38, 0)]),
    (Both(Grip), &[(0, 0), (6, 75), (27, 75), (38, 0)]),
    (Left(ToeUp), &[(2, 0), (5, -14), (10, 14), (11, 12), (13, 0), (22, 0), (24, 4), (29, -16),
                    (31, -12), (34, 0)]),
    (Right(ToeUp), &[(8, 0), (13, -17), (19, -15), (26, 0)]),
];
