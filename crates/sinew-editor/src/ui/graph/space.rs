//! Finds what lies at a place in the graph without looking at everything.

use eframe::egui::{Pos2, Rect};

const CELL: f32 = 160.0;
const BUCKETS: usize = 2048;

/// Numbered rectangles, in a hashed grid. Each should span few cells.
pub(super) struct Space(Vec<Vec<(usize, Rect)>>);

impl Space {
    pub(super) fn new() -> Self {
        Self(vec![Vec::new(); BUCKETS])
    }

    pub(super) fn add(&mut self, owner: usize, rect: Rect) {
        any_bucket(rect, |bucket| {
            self.0[bucket].push((owner, rect));
            false
        });
    }

    pub(super) fn is_free(&self, area: Rect) -> bool {
        !self.any_in(area, |_, _| true)
    }

    /// Whether the line from `a` to `b` passes through any but the two `ends`.
    pub(super) fn blocks(&self, [a, b]: [Pos2; 2], ends: [usize; 2]) -> bool {
        let pieces = (a.distance(b) / CELL).ceil().max(1.0);
        (0..pieces as usize).any(|piece| {
            let [from, to] = [piece, piece + 1].map(|index| a.lerp(b, index as f32 / pieces));
            self.any_in(Rect::from_two_pos(from, to), |owner, rect| {
                owner != ends[0] && owner != ends[1] && crosses([a, b], rect)
            })
        })
    }

    fn any_in(&self, area: Rect, counts: impl Fn(usize, Rect) -> bool) -> bool {
        any_bucket(area, |bucket| {
            self.0[bucket].iter().any(|&(owner, rect)| rect.intersects(area) && counts(owner, rect))
        })
    }
}

fn any_bucket(area: Rect, mut holds: impl FnMut(usize) -> bool) -> bool {
    let cell = |number: f32| (number / CELL).floor() as i64;
    (cell(area.min.x)..cell(area.max.x) + 1).any(|x| {
        (cell(area.min.y)..cell(area.max.y) + 1).any(|y| holds((x * 45 + y) as usize % BUCKETS))
    })
}

/// Whether any of the line from `a` to `b` is in `rect`.
pub(super) fn crosses([a, b]: [Pos2; 2], rect: Rect) -> bool {
    let (along, center, half) = (b - a, rect.center() - a, rect.size() / 2.0);
    let off_line = along.x * center.y - along.y * center.x;
    Rect::from_two_pos(a, b).intersects(rect)
        && off_line.abs() <= half.x * along.y.abs() + half.y * along.x.abs()
}

/// From `point` to the nearest of the line from `a` to `b`.
pub(super) fn distance([a, b]: [Pos2; 2], point: Pos2) -> f32 {
    let along = (point - a).dot(b - a) / a.distance_sq(b).max(f32::EPSILON);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}
