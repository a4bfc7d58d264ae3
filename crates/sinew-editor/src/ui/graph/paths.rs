//! Ways between the nodes, for arrows that neither a line nor an arch can carry.

use eframe::egui::{Pos2, Rect};

use super::space::Space;

/// How far beyond its two ends a way may stray.
const ROOM: f32 = 160.0;
/// What a turn costs, as a length, and how far before a corner it begins.
const TURN_COST: f32 = 30.0;
const TURN_LENGTH: f32 = 22.0;
/// The most corners that are tried, and that are gone on from, before giving up.
const MAX_CORNERS: usize = 240;
const MAX_VISITS: usize = 40;

/// The shortest way between the centres of two `ends` that turns only `margin` off the corners of
/// other nodes.
pub(super) fn shortest(
    nodes: &[Rect],
    ends: [usize; 2],
    margin: f32,
    space: &Space,
) -> Option<Vec<Pos2>> {
    let [start, goal] = ends.map(|end| nodes[end].center());
    let area = Rect::from_two_pos(start, goal).expand(ROOM);
    let others = nodes.iter().enumerate().filter(|(index, _)| !ends.contains(index));
    let corners = (others.map(|(_, rect)| rect.expand(margin)))
        .flat_map(|rect| {
            [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()]
        })
        .filter(|&corner| area.contains(corner) && space.is_free(Rect::from_pos(corner)));
    let points: Vec<Pos2> = [start, goal].into_iter().chain(corners.take(MAX_CORNERS)).collect();

    // A*, with each point's cost so far and the point before it.
    let (mut reached, mut is_done) =
        (vec![(f32::INFINITY, 0); points.len()], vec![false; points.len()]);
    reached[0].0 = 0.0;
    for _ in 0..MAX_VISITS {
        let outlook = |index: usize| reached[index].0 + points[index].distance(goal);
        let open =
            (0..points.len()).filter(|&index| !is_done[index] && reached[index].0.is_finite());
        let here = open.min_by(|&a, &b| outlook(a).total_cmp(&outlook(b)))?;
        if here == 1 {
            let back =
                std::iter::successors(Some(1), |&index| (index > 0).then(|| reached[index].1));
            let mut way: Vec<Pos2> = back.map(|index| points[index]).collect();
            way.reverse();
            return Some(way);
        }
        is_done[here] = true;
        for next in 1..points.len() {
            let cost = reached[here].0 + points[here].distance(points[next]) + TURN_COST;
            if cost < reached[next].0 && !space.blocks([points[here], points[next]], ends) {
                reached[next] = (cost, here);
            }
        }
    }
    None
}

/// With a short curve in place of each corner.
pub(super) fn rounded(way: &[Pos2]) -> Vec<Pos2> {
    let curves = way.array_windows().flat_map(|&[before, corner, after]| {
        let [from, to] = [before, after]
            .map(|end| corner.lerp(end, (TURN_LENGTH / corner.distance(end)).min(0.45)));
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| from.lerp(corner, t).lerp(corner.lerp(to, t), t))
    });
    way.first().copied().into_iter().chain(curves).chain(way.last().copied()).collect()
}
