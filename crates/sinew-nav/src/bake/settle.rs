//! Recast leaves its mesh a cell or two above the ground, where characters would visibly float.

use sinew_pose::{Bounds, Vec3};

use super::BakeSettings;
use super::voxels::is_ground;
use crate::space::area_from_above;

/// Moves each vertex up or down onto the nearest ground, if there is any within a few cells.
pub(super) fn onto<'a>(
    level: &[[Vec3; 3]],
    vertices: impl Iterator<Item = &'a mut Vec3>,
    settings: &BakeSettings,
) {
    let reach = 3.0 * settings.cell_height() + settings.rise_over(2.0 * settings.cell_width());
    let mut moves: Vec<(&mut Vec3, f32)> = vertices.map(|vertex| (vertex, f32::MAX)).collect();
    moves.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x));
    for &ground in level.iter().filter(|&&triangle| is_ground(triangle, settings)) {
        let Bounds { min, max } = Bounds::from_points(ground);
        let first = moves.partition_point(|(vertex, _)| vertex.x < min.x);
        let in_line = moves[first..].iter_mut().take_while(|(vertex, _)| vertex.x <= max.x);
        for (vertex, best) in in_line.filter(|(vertex, _)| (min.z..=max.z).contains(&vertex.z)) {
            let rise = height_at(ground, **vertex).map(|height| height - vertex.y);
            *best = rise.filter(|rise| rise.abs() < best.abs()).unwrap_or(*best);
        }
    }
    for (vertex, rise) in moves.into_iter().filter(|(_, rise)| rise.abs() <= reach) {
        vertex.y += rise;
    }
}

/// The height of a triangle directly above or below `point`.
fn height_at([a, b, c]: [Vec3; 3], point: Vec3) -> Option<f32> {
    let whole = area_from_above([a, b, c]);
    let [u, v, w] = [[b, c], [c, a], [a, b]].map(|[p, q]| area_from_above([point, p, q]) / whole);
    (u.min(v).min(w) >= -1e-5).then_some(a.y + v * (b.y - a.y) + w * (c.y - a.y))
}
