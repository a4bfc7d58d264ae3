//! A swing under way: how far it has got, and when it will end.

use serde::{Deserialize, Serialize};

use super::sole::Sole;
use super::swing::Swing;
use super::tread::Tread;

/// The fewest seconds between checks that the foot is still going where it was: to even ground,
/// and to a stair.
const REVIEW: [f32; 2] = [0.15, 0.045];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Flight {
    pub swing: Swing,
    /// How much of that is behind it, from 0 to 1.
    pub done: f32,
    /// Seconds: since it left the ground, until it stands, and until the next review.
    pub flown: f32,
    pub left: f32,
    review: f32,
}

impl Flight {
    pub(super) fn new(swing: Swing, left: f32) -> Self {
        let review = REVIEW[usize::from(swing.to.is_stair)].max(left / 3.0);
        Self { swing, left, review, ..Self::default() }
    }

    /// Lets time pass, and returns where it is going.
    pub(super) fn pass(&mut self, dt: f32) -> &mut Tread {
        self.flown = (self.flown + dt).min(10.0);
        self.left = (self.left - dt).max(0.0);
        self.review -= dt;
        &mut self.swing.to
    }

    pub(super) fn is_due_for_review(&self) -> bool {
        self.review <= 0.0
    }

    /// Keeps up with the animated `sole`, or makes for the end once that `has_landed`, but goes no
    /// further than `most`.
    pub(super) fn travel(
        &mut self,
        from: &Tread,
        sole: &Sole,
        has_landed: bool,
        most: f32,
        leg: f32,
    ) {
        let elapsed = self.flown / (self.flown + self.left).max(1e-6);
        let due = if has_landed { 1.0 } else { self.swing.progress(from, sole, elapsed, leg) };
        let most = most / self.swing.to.plane.point.distance(from.plane.point).max(1e-6);
        self.done = due.min(self.done + most).max(self.done - most);
    }

    pub(super) fn magnitude(&self) -> f32 {
        let numbers = [self.done, self.flown, self.left, self.review];
        self.swing.magnitude() + numbers.map(f32::abs).iter().sum::<f32>()
    }
}
