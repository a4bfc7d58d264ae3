//! Moves of the upper body alone, to layer over the others.

use super::{RELAXED, STILL};
use crate::motion::score::Axis::*;
use crate::motion::score::Control::*;
use crate::motion::score::Limb::*;
use crate::motion::score::{Channel, Move};

pub(super) const WAVE: Move =
    Move { name: "Wave", frames: 64, layers: &[RELAXED, WAVING], ..STILL };

#[rustfmt::skip]
const WAVING: &[Channel] = &[
    (Chest(Tilt), &[(0, 0), (14, -4), (46, -3), (62, 0)]),
    (Chest(Turn), &[(0, 0), (14, -5), (46, -4), (62, 0)]),
    (Head(Tilt), &[(2, 0), (16, 5), (46, 4), (64, 0)]),
    (Head(Lean), &[(0, 0), (12, -4), (46, -2), (64, 0)]),
    (Smile, &[(2, 0), (12, 100), (50, 100), (64, 0)]),
    (Right(Spread), &[(0, 0), (13, 66), (19, 62), (25, 68), (31, 62), (37, 68), (46, 62), (62, 0)]),
    (Right(Swing), &[(0, 0), (8, 22), (14, 10), (46, 10), (54, 18), (64, 0)]),
    (Right(Twist), &[(0, 0), (13, -78), (47, -78), (62, 0)]),
    (Right(Elbow), &[(0, 0), (9, 82), (14, 94), (20, 56), (26, 94), (32, 56), (38, 94), (44, 60),
                     (52, 72), (64, 0)]),
    (Right(Waggle), &[(9, 0), (16, 14), (22, -18), (28, 14), (34, -18), (40, 14), (46, -14),
                      (54, 0)]),
    (Right(Wrist), &[(0, 0), (6, 16), (14, -14), (47, -14), (56, 12), (64, 0)]),
    (Right(Grip), &[(4, 0), (13, -22), (48, -22), (60, 0)]),
    (Left(Spread), &[(0, 0), (16, 4), (48, 3), (64, 0)]),
];

pub(super) const EAT: Move =
    Move { name: "Eat", frames: 54, looping: true, layers: &[RELAXED, EATING], ..STILL };

/// One bite, then three chews.
#[rustfmt::skip]
const EATING: &[Channel] = &[
    (Chest(Lean), &[(0, 1), (15, 5), (30, 1)]),
    (Head(Lean), &[(2, 11), (14, 5), (18, 9), (28, 3), (44, 6)]),
    (MouthOpen, &[(6, 0), (13, 100), (18, 0), (25, 0), (29, 35), (33, 0), (37, 35), (41, 0),
                  (45, 30), (49, 0)]),
    (Right(Swing), &[(0, 18), (14, 75), (19, 75), (34, 20)]),
    (Right(Spread), &[(0, 0), (14, 6), (19, 6), (34, 0)]),
    (Right(Twist), &[(0, 22), (14, 28), (19, 28), (34, 22)]),
    (Right(Elbow), &[(0, 84), (13, 108), (19, 110), (33, 88)]),
    (Right(Pronate), &[(0, -36), (14, -50), (20, -50), (36, -36)]),
    (Right(Wrist), &[(0, 0), (15, 12), (24, 4)]),
    (Right(Grip), &[(0, 25)]),
    (Left(Elbow), &[(0, 4), (20, 8)]),
];

pub(super) const AIM: Move =
    Move { name: "Aim", frames: 40, looping: true, layers: &[RELAXED, AIMING, WAVERING], ..STILL };

pub(super) const SHOOT: Move =
    Move { name: "Shoot", frames: 12, layers: &[RELAXED, AIMING, RECOILING], ..STILL };

/// A pistol held along +Z in the right hand, which the left cups.
const AIMING: &[Channel] = &[
    (Chest(Lean), &[(0, 5)]),
    (Head(Lean), &[(0, 8)]),
    (Head(Tilt), &[(0, 4)]),
    (Right(Swing), &[(0, 90)]),
    (Right(Spread), &[(0, -18)]),
    (Right(Pronate), &[(0, -16)]),
    (Right(Wrist), &[(0, -16)]),
    (Right(Waggle), &[(0, -10)]),
    (Right(Grip), &[(0, 55)]),
    (Right(Point), &[(0, 90)]),
    (Left(Swing), &[(0, 80)]),
    (Left(Spread), &[(0, -23)]),
    (Left(Elbow), &[(0, 12)]),
    (Left(Pronate), &[(0, -30)]),
    (Left(Wrist), &[(0, -12)]),
    (Left(Grip), &[(0, 30)]),
];

const WAVERING: &[Channel] = &[
    (Chest(Lean), &[(0, 0), (18, -1)]),
    (Chest(Turn), &[(0, 0), (24, 1)]),
    (Both(Shrug), &[(0, 0), (20, 1)]),
];

const RECOILING: &[Channel] = &[
    (Chest(Lean), &[(0, 0), (3, -4), (12, 0)]),
    (Head(Lean), &[(0, 0), (4, -3), (12, 0)]),
    (Both(Swing), &[(0, 0), (2, -8), (6, 1), (12, 0)]),
    (Both(Elbow), &[(0, 0), (2, 20), (9, -1), (12, 0)]),
    (Both(Waggle), &[(0, 0), (1, 10), (7, 0)]),
    (Both(Shrug), &[(0, 0), (2, 3), (10, 0)]),
];
