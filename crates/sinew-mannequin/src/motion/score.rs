//! The notation in which moves are written: keys on an animator's controls, and footsteps.
//!
//! Times are frames, angles degrees, lengths millimetres, and everything else per cent.

use sinew_pose::{Quat, Vec3};

use super::FRAME_RATE;

/// What can be keyed. Each is 0 when standing straight with the arms hanging.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    /// Moves the hips to the left.
    Sway,
    /// Moves the hips up. While no foot is planted they fly freely from one key to the next.
    Rise,
    /// Moves the hips forwards.
    Surge,
    /// The pelvis, the chest and the head each turn within the character's space, not their
    /// parent's; the joints between them share the difference.
    Pelvis(Axis),
    Chest(Axis),
    Head(Axis),
    /// Turns the eyes to the left.
    Glance,
    Smile,
    Blink,
    MouthOpen,
    Left(Limb),
    Right(Limb),
    /// Both sides at once.
    Both(Limb),
    /// The left side, and the right half a cycle later.
    InTurn(Limb),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    /// Forwards.
    Lean,
    /// To the left.
    Turn,
    /// Left side up.
    Tilt,
}

/// The controls that each side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limb {
    /// Raises the shoulder.
    Shrug,
    /// Swings the arm forwards.
    Swing,
    /// Lifts the arm sideways.
    Spread,
    /// Turns the upper arm inwards about its length.
    Twist,
    Elbow,
    /// Turns the palm backwards, or down if the elbow is bent.
    Pronate,
    /// Bends the hand towards its palm.
    Wrist,
    /// Bends the hand towards its thumb.
    Waggle,
    /// From a flat hand to a fist.
    Grip,
    /// Straightens the index finger.
    Point,
    /// The foot's angle to the ground: up on the heel if positive, on the ball if negative.
    ToeUp,
    /// Turns the foot and the knee outwards, about the ball.
    ToeOut,
}

/// A control and its `(frame, value)` keys, which a smooth curve joins without overshooting.
pub(crate) type Channel = (Control, &'static [(i16, i16)]);

/// A foot's stay on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Plant {
    /// Touchdown and lift-off.
    pub(crate) frames: [i16; 2],
    /// How far out and how far ahead of the root the ball of the flat foot is, at touchdown.
    pub(crate) at: [i16; 2],
}

/// What one leg does.
#[derive(Clone, Copy)]
pub(crate) struct Footwork {
    /// In order. Unless the move loops, they must reach or pass both its ends.
    pub(crate) plants: &'static [Plant],
    /// Poses to pass through in the air: the frame, how far the line from hip to ankle points
    /// ahead, and the bend of the knee.
    pub(crate) swings: &'static [(i16, i16, i16)],
}

#[derive(Clone, Copy)]
pub(crate) enum Legs {
    /// The clip has tracks only from the spine up.
    Free,
    Together(Footwork),
    /// The right does as the left, half a cycle later.
    Alternating(Footwork),
    /// Left and right.
    Apart([Footwork; 2]),
}

/// One clip.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) name: &'static str,
    pub(crate) frames: i16,
    pub(crate) looping: bool,
    /// Of the root, in metres a second.
    pub(crate) speed: f32,
    /// Turns the way of travel, the footsteps and the hips' offset to the left, but not the root.
    pub(crate) heading: f32,
    pub(crate) legs: Legs,
    /// Channels on the same control add up.
    pub(crate) layers: &'static [&'static [Channel]],
}

impl Move {
    pub(super) fn heading(&self) -> Quat {
        crate::turn(Vec3::Y, self.heading)
    }

    /// How far the root travels in that many frames.
    pub(super) fn travel(&self, frames: f32) -> Vec3 {
        self.heading() * Vec3::Z * (self.speed * frames / FRAME_RATE)
    }

    /// The frames to add to a key's own to get each time at which it matters.
    pub(super) fn repeats(&self, half_a_cycle_late: bool) -> impl Iterator<Item = f32> + use<> {
        let period = f32::from(self.frames);
        let delay = if half_a_cycle_late { 0.5 } else { 0.0 };
        let cycles = if self.looping { -2..=2 } else { 0..=0 };
        cycles.map(move |cycle: i8| (f32::from(cycle) + delay) * period)
    }
}
