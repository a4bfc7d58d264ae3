//! The height of the body, which goes smoothly from what one foot needs to what the next will.

use serde::{Deserialize, Serialize};

/// The least time in which it means to sink and to rise, and the time constant of its speed.
const SINKING: f32 = 0.06;
const RISING: f32 = 0.11;
const AGILITY: f32 = 0.045;
/// In leg lengths a second.
const FASTEST_RISE: f32 = 3.0;
/// It sinks at less than an even pace while it has more seconds than this, which leaves room for
/// the swinging leg.
const LEISURE: f32 = 0.22;

/// The highest that one leg lets the pelvis be.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub height: f32,
    /// The seconds in which it must have sunk to that, or should have risen.
    pub sunk_in: f32,
    pub risen_in: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pelvis {
    /// How far it is above where the clip has it.
    pub lift: f32,
    /// Upwards in the world, so that it pays no heed to a root that hops onto a stair.
    speed: f32,
}

impl Pelvis {
    /// At rest, as high as both legs allow.
    pub(super) fn new(needs: [Need; 2]) -> Self {
        Self { lift: needs[0].height.min(needs[1].height), speed: 0.0 }
    }

    /// Makes for the most pressing of the `needs`.
    pub(super) fn advance(&mut self, needs: [Need; 2], dt: f32, leg: f32) {
        let risen_in = needs[0].risen_in.min(needs[1].risen_in);
        let speed = |Need { height, sunk_in, .. }| {
            let seconds = match height < self.lift {
                true => (sunk_in * (sunk_in / LEISURE).max(1.0)).max(SINKING),
                false => risen_in.max(RISING),
            };
            ((height - self.lift) / seconds.max(2.0 * dt)).min(FASTEST_RISE * leg)
        };
        let wanted = speed(needs[0]).min(speed(needs[1]));
        self.speed += (wanted - self.speed) * dt / (AGILITY + dt);
        self.lift += self.speed * dt;
    }

    pub(super) fn magnitude(&self) -> f32 {
        self.lift.abs() + self.speed.abs()
    }
}
