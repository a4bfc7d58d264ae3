//! Every clip of the mannequin, as tables of keys.

mod actions;
mod gaits;
mod gestures;

use crate::motion::score::Axis::*;
use crate::motion::score::Control::*;
use crate::motion::score::Limb::*;
use crate::motion::score::{Channel, Footwork, Legs, Move, Plant};

pub(crate) const ALL: &[Move] = &[
    actions::IDLE,
    gaits::WALK,
    gaits::RUN,
    actions::JUMP,
    actions::RUN_JUMP,
    gestures::WAVE,
    gaits::RUN_BACK,
    gaits::RUN_LEFT,
    gaits::RUN_RIGHT,
    gaits::STRAFE_LEFT,
    gaits::STRAFE_RIGHT,
    actions::ATTACK,
    gestures::EAT,
    gestures::AIM,
    gestures::SHOOT,
];

/// What the other moves start from: a one-shot on the spot.
const STILL: Move = Move {
    name: "",
    frames: 0,
    looping: false,
    speed: 0.0,
    heading: 0.0,
    legs: Legs::Free,
    layers: &[],
};

/// The first layer of every move.
const RELAXED: &[Channel] = &[
    (Head(Lean), &[(0, -3)]),
    (Both(Spread), &[(0, 9)]),
    (Both(Swing), &[(0, -3)]),
    (Both(Twist), &[(0, 6)]),
    (Both(Elbow), &[(0, 16)]),
    (Both(Pronate), &[(0, 6)]),
    (Both(Wrist), &[(0, 4)]),
    (Both(Grip), &[(0, 25)]),
    (Both(ToeOut), &[(0, 6)]),
];

/// Where the feet are when standing.
const STANCE: [i16; 2] = [125, 95];

/// A foot that never leaves its place.
const STANDING: Footwork =
    Footwork { plants: &[Plant { frames: [0, i16::MAX], at: STANCE }], swings: &[] };
