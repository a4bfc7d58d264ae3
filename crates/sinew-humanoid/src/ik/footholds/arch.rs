//! The shortest way over some obstacles, seen from the side, with its corners rounded.

use serde::{Deserialize, Serialize};

/// How many obstacles it can be told of, and how many corners it keeps.
const OBSTACLES: usize = 96;
const CORNERS: usize = 4;

/// How far along the way something is, from 0 to 1, and how high above the straight line.
type Point = [f32; 2];

pub(super) struct Obstacles {
    points: [Point; OBSTACLES],
    count: usize,
}

impl Obstacles {
    pub(super) fn new() -> Self {
        Self { points: [[0.0; 2]; OBSTACLES], count: 1 }
    }

    pub(super) fn add(&mut self, along: f32, height: f32) {
        if self.count < OBSTACLES - 1 {
            self.points[self.count] = [along, height];
            self.count += 1;
        }
    }

    /// A string drawn tight over them, from the start to the end.
    fn hull(&mut self) -> &[Point] {
        self.points[self.count] = [1.0, 0.0];
        let points = &mut self.points[..=self.count];
        points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let mut kept = 1;
        for index in 1..points.len() {
            while kept > 1
                && prominence(&[points[kept - 2], points[kept - 1], points[index]]) <= 0.0
            {
                kept -= 1;
            }
            points[kept] = points[index];
            kept += 1;
        }
        while kept > CORNERS + 2 {
            let height = |index: &usize| prominence(&points[index - 1..]);
            let least = (1..kept - 1).min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(1);
            points.copy_within(least + 1..kept, least);
            kept -= 1;
        }
        &points[..kept]
    }
}

/// How far the second point is above the line from the first to the third.
fn prominence(points: &[Point]) -> f32 {
    let [before, own, after] = [points[0], points[1], points[2]];
    let t = (own[0] - before[0]) / (after[0] - before[0]).max(1e-6);
    own[1] - before[1] - (after[1] - before[1]) * t
}

/// It is travelled at an even pace, so a foot at the face of a step rises before it goes forward.
/// The default is the straight line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Arch([Corner; CORNERS]);

/// In parts of the whole journey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Corner {
    when: f32,
    /// How long before and after that it is rounded.
    rounding: f32,
    /// The change in velocity.
    turn: Point,
}

impl Arch {
    /// For a way that covers `run` on the level and goes up by `rise`. Its corners are rounded
    /// over a distance of `rounding` to each side.
    pub(super) fn over(obstacles: &mut Obstacles, run: f32, rise: f32, rounding: f32) -> Self {
        let hull = obstacles.hull();
        let side = |index: usize| {
            let [along, height] = [0, 1].map(|axis| hull[index + 1][axis] - hull[index][axis]);
            let (across, up) = (along * run, along * rise + height);
            ([along, height], (across * across + up * up).sqrt().max(1e-6 * run))
        };
        let total: f32 = (0..hull.len() - 1).map(|index| side(index).1).sum();
        let (mut arch, mut when) = (Self::default(), 0.0);
        for (index, corner) in arch.0.iter_mut().enumerate().take(hull.len() - 2) {
            let ((before, length), (after, next)) = (side(index), side(index + 1));
            when += length / total;
            let turn = [0, 1].map(|axis| (after[axis] / next - before[axis] / length) * total);
            *corner = Corner { when, rounding: (rounding / total).min(when).min(1.0 - when), turn };
        }
        arch
    }

    /// How far along and how high it is, when `t` of the journey is done.
    pub(super) fn at(&self, t: f32) -> Point {
        self.0.iter().fold([t, 0.0], |sum, &Corner { when, rounding, turn }| {
            let near = (rounding - (t - when).abs()).max(0.0);
            let since = (t - when).max(0.0) + near * near / (4.0 * rounding).max(1e-6);
            // Less the straight line to where the turn would lead, so that the ends stay.
            let share = since - t * (1.0 - when);
            [sum[0] + turn[0] * share, sum[1] + turn[1] * share]
        })
    }

    pub(super) fn magnitude(&self) -> f32 {
        let numbers = |own: &Corner| [own.when, own.rounding, own.turn[0], own.turn[1]];
        self.0.iter().flat_map(numbers).map(f32::abs).sum()
    }
}
