//! What is painted beneath a character: the backdrop, the grid, blocks, its shadow and its trail.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Direction, Mesh, Painter, Shape, Stroke};
use sinew::{Transform, Vec3};

use super::camera::Lens;
use crate::ui::theme;

/// Lines on each side of the middle.
const LINES: i32 = 14;
/// Each line is drawn in this many pieces a side, which fade with distance.
const PIECES: i32 = 7;

pub(super) fn backdrop(painter: &Painter, lens: &Lens) {
    painter.add(Shape::gradient_rect(lens.rect, Direction::TopDown, theme::BACKDROP));
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
pub(crate) fn round_step(least: f32) -> f32 {
    let power = 10f32.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// A grid that stays put in the world and reaches as far as the camera goes. Returns its spacing.
pub(super) fn grid(painter: &Painter, lens: &Lens, floor: f32) -> f32 {
    let (step, middle) = (round_step(lens.distance / 12.0), lens.target());
    let reach = step * LINES as f32;
    for (along, across, axis_color) in
        [(Vec3::X, Vec3::Z, theme::AXES[0]), (Vec3::Z, Vec3::X, theme::AXES[2])]
    {
        let nearest = (middle.dot(across) / step).round();
        for line in (-LINES..=LINES).map(|line| nearest + line as f32) {
            let color = match line {
                0.0 => axis_color.gamma_multiply(0.7),
                _ if line % 5.0 == 0.0 => theme::GROUND_LINE,
                _ => theme::GROUND_LINE.gamma_multiply(0.55),
            };
            let aside = (line * step - middle.dot(across)) / reach;
            let at = |share: f32| {
                across * (line * step)
                    + along * (middle.dot(along) + share * reach)
                    + Vec3::Y * floor
            };
            for piece in -PIECES..PIECES {
                let [from, to] = [piece, piece + 1].map(|end| end as f32 / PIECES as f32);
                let strength = 1.0 - aside.hypot(from.midpoint(to));
                if let Some(ends) = lens.segment(at(from), at(to)).filter(|_| strength > 0.0) {
                    painter.line_segment(ends, Stroke::new(1.0, color.gamma_multiply(strength)));
                }
            }
        }
    }
    step
}

/// The lines through a sprite's pivot.
pub(super) fn crosshair(painter: &Painter, lens: &Lens, pivot: Vec3) {
    let Some(pivot) = lens.project(pivot) else { return };
    painter.hline(lens.rect.x_range(), pivot.y, Stroke::new(1.0, theme::GROUND_LINE));
    painter.vline(pivot.x, lens.rect.y_range(), Stroke::new(1.0, theme::GROUND_LINE));
}

/// A soft disc on the ground.
pub(super) fn shadow(painter: &Painter, lens: &Lens, center: Vec3, radius: f32) {
    const SIDES: u32 = 24;
    let rim = (0..SIDES).map(|side| {
        let (sin, cos) = (side as f32 * TAU / SIDES as f32).sin_cos();
        (center + Vec3::new(cos, 0.0, sin) * radius, Color32::TRANSPARENT)
    });
    let mut mesh = Mesh::default();
    for (point, color) in rim.chain([(center, Color32::from_black_alpha(130))]) {
        let Some(place) = lens.project(point) else { return };
        mesh.colored_vertex(place, color);
    }
    (0..SIDES).for_each(|side| mesh.add_triangle(side, (side + 1) % SIDES, SIDES));
    painter.add(mesh);
}

/// The edges of a unit cube at `place`, with its top tinted. It hides nothing, as feet are on it.
pub(super) fn block(painter: &Painter, lens: &Lens, place: &Transform) {
    let ring = |y| {
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, z)| place.transform_point(Vec3::new(x, y, z)))
    };
    let (top, bottom) = (ring(0.5), ring(-0.5));
    if let Some(corners) =
        top.iter().map(|&corner| lens.project(corner)).collect::<Option<Vec<_>>>()
    {
        let mut mesh = Mesh::default();
        let tint = theme::GROUND_LINE.gamma_multiply(0.45);
        corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, tint));
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let edges = [
            (top[this], top[next], 1.0),
            (top[this], bottom[this], 0.35),
            (bottom[this], bottom[next], 0.35),
        ];
        for (from, to, strength) in edges {
            if let Some(ends) = lens.segment(from, to) {
                painter.line_segment(ends, Stroke::new(1.0, theme::WEAK.gamma_multiply(strength)));
            }
        }
    }
}

/// A line through `points`, which grows stronger towards the last.
pub(super) fn trail(painter: &Painter, lens: &Lens, points: &[Vec3], floor: f32) {
    let (Some(&first), lift) = (points.first(), Vec3::Y * floor) else { return };
    let mut from = first;
    for (index, &to) in points.iter().enumerate().skip(1) {
        let is_last = index + 1 == points.len();
        if from.distance(to) * lens.scale() < 6.0 && !is_last {
            continue;
        }
        if let Some(ends) = lens.segment(from + lift, to + lift) {
            let strength = 0.3 + 0.7 * index as f32 / points.len() as f32;
            painter.line_segment(ends, Stroke::new(2.0, theme::TRAIL.gamma_multiply(strength)));
        }
        from = to;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn steps_are_round_numbers() {
        for (least, step) in [(0.34, 0.5), (1.0, 1.0), (1.01, 2.0), (6.0, 10.0), (170.0, 200.0)] {
            assert!((super::round_step(least) / step - 1.0).abs() < 1e-5, "{least}");
        }
    }
}
