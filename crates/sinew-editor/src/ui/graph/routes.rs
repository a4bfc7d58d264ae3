//! The way that each arrow takes, and where its label goes.
//!
//! Arrows between the same two nodes run side by side, each direction on its own right. They are
//! straight unless a node is in the way; then they arch over it, or else wind between the nodes.

use std::collections::BTreeMap;

use eframe::egui::{Pos2, Rect, Vec2, vec2};

use super::chart::Chart;
use super::paths;
use super::space::{self, Space};

/// With more arrows than this, only the selected one is labelled.
pub(super) const MAX_TIDY_ARROWS: usize = 200;
/// The size of a label's text, and its height a line.
pub(super) const LABEL_SIZE: f32 = 11.0;
const LABEL_LINE: f32 = 13.0;
pub(super) const MAX_LABEL_WIDTH: f32 = 150.0;

/// Between arrows that run side by side, and across all of them at most.
const LANE: f32 = 12.0;
const MAX_LANES_WIDTH: f32 = 28.0;
/// How far the middle of an arrow may swing out, in order of preference.
const BENDS: [f32; 4] = [24.0, 48.0, 80.0, 116.0];
const MAX_BENT_LENGTH: f32 = 1400.0;
/// Between nodes that are nearer than this, arrows go round by the side.
const MIN_LENGTH: f32 = 14.0;
const PIECES: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Route {
    /// From the source's border to the destination's.
    pub points: Vec<Pos2>,
    /// The centre of its label, if there is room for one.
    pub label: Option<Pos2>,
    /// Round the points and the label.
    pub bounds: Rect,
    /// Whether others run beside it, so that its label keeps to the right.
    has_company: bool,
}

impl Default for Route {
    fn default() -> Self {
        Self::new(Vec::new(), false)
    }
}

impl Route {
    fn new(points: Vec<Pos2>, has_company: bool) -> Self {
        Self { bounds: Rect::from_points(&points), points, label: None, has_company }
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = [Pos2; 2]> {
        self.points.array_windows().copied()
    }

    /// The point so far along it, from 0 to 1, and its direction there.
    pub(super) fn at(&self, share: f32) -> Option<(Pos2, Vec2)> {
        let mut left = share * self.pieces().map(|[a, b]| a.distance(b)).sum::<f32>();
        let mut last = None;
        for [a, b] in self.pieces() {
            let (length, direction) = (a.distance(b), (b - a).normalized());
            last = Some((a + direction * left.min(length), direction));
            if left <= length {
                break;
            }
            left -= length;
        }
        last
    }

    pub(super) fn distance(&self, point: Pos2) -> f32 {
        self.pieces().map(|piece| space::distance(piece, point)).fold(f32::INFINITY, f32::min)
    }
}

/// Routes and labels every arrow.
pub(super) fn route_all(chart: &mut Chart) {
    let mut space = Space::new();
    chart
        .nodes
        .iter()
        .enumerate()
        .for_each(|(index, node)| space.add(index, node.rect.expand(5.0)));
    route(chart, |_| true, Some(&space));
    if chart.arrows.len() <= MAX_TIDY_ARROWS {
        (0..chart.arrows.len()).for_each(|arrow| label(chart, arrow, &mut space));
    }
}

/// Takes the routes of the `previous` chart if an edit has changed nothing that they depend on.
pub(super) fn route_after(chart: &mut Chart, previous: Option<Chart>) {
    let is_alike = |previous: &Chart| {
        let rects = [previous, chart].map(|own| own.nodes.iter().map(|node| node.rect));
        let arrows = [previous, chart].map(|own| own.arrows.iter().map(|a| (a.ends, &a.label)));
        let ([old_rects, rects], [old_arrows, arrows]) = (rects, arrows);
        old_rects.eq(rects) && old_arrows.eq(arrows)
    };
    match previous.filter(is_alike) {
        Some(previous) => {
            chart
                .arrows
                .iter_mut()
                .zip(previous.arrows)
                .for_each(|(new, old)| new.route = old.route);
        }
        None => route_all(chart),
    }
}

/// Brings along the arrows of nodes that are being dragged: all in full if that is quick.
pub(super) fn route_moving(chart: &mut Chart, moving: &[usize]) {
    if chart.arrows.len() <= MAX_TIDY_ARROWS / 8 {
        return route_all(chart);
    }
    let mut is_moving = vec![false; chart.nodes.len()];
    moving.iter().for_each(|&node| is_moving[node] = true);
    route(chart, |[from, to]| is_moving[from] || is_moving[to], None);
}

fn route(chart: &mut Chart, is_wanted: impl Fn([usize; 2]) -> bool, space: Option<&Space>) {
    let mut bundles: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
    for (index, arrow) in chart.arrows.iter().enumerate().filter(|(_, own)| is_wanted(own.ends)) {
        let [from, to] = arrow.ends;
        bundles.entry([from.min(to), from.max(to)]).or_default().push(index);
    }
    let nodes: Vec<Rect> = chart.nodes.iter().map(|node| node.rect).collect();
    let may_wind = chart.arrows.len() <= MAX_TIDY_ARROWS;
    for (pair, mut arrows) in bundles {
        let [a, b] = pair.map(|node| nodes[node]);
        if pair[0] == pair[1] {
            for (turn, arrow) in arrows.into_iter().enumerate() {
                chart.arrows[arrow].route = Route::new(self_loop(a, turn), true);
            }
            continue;
        }
        if a.expand(MIN_LENGTH).intersects(b) {
            for (turn, index) in arrows.into_iter().enumerate() {
                let [from, to] = chart.arrows[index].ends.map(|node| nodes[node]);
                chart.arrows[index].route = Route::new(detour(from, to, turn), true);
            }
            continue;
        }
        let centers = [a.center(), b.center()];
        let is_blocked = |space: &&Space| {
            centers[0].distance(centers[1]) <= MAX_BENT_LENGTH && space.blocks(centers, pair)
        };
        let way = space.filter(is_blocked).and_then(|space| {
            // Ways that pass one corner do so at different distances.
            let margin = 9.0 + 3.0 * ((pair[0] + pair[1]) % 3) as f32;
            let winding = || Some(paths::rounded(&paths::shortest(&nodes, pair, margin, space)?));
            arch(centers, pair, space).or_else(|| may_wind.then(winding)?)
        });
        let way = way.unwrap_or(centers.into());
        let lanes = (arrows.len() - 1) as f32;
        let pitch = LANE.min(MAX_LANES_WIDTH / lanes);
        arrows.sort_by_key(|&arrow| chart.arrows[arrow].ends == pair);
        for (lane, &index) in arrows.iter().enumerate() {
            let mut points = between(beside(&way, pitch * (lane as f32 - lanes / 2.0)), a, b);
            let arrow = &mut chart.arrows[index];
            if arrow.ends != pair {
                points.reverse();
            }
            arrow.route = Route::new(points, lanes > 0.0);
        }
    }
}

/// On the screen, where y runs down.
fn right_of([a, b]: [Pos2; 2]) -> Vec2 {
    -(b - a).normalized().rot90()
}

/// The same way, so far to its right.
fn beside(way: &[Pos2], distance: f32) -> Vec<Pos2> {
    let around = |index: usize| [way[index.saturating_sub(1)], way[(index + 1).min(way.len() - 1)]];
    (0..way.len()).map(|index| way[index] + right_of(around(index)) * distance).collect()
}

/// The flattest that passes through no other node. It swings out early, to clear the next in a row.
fn arch([a, b]: [Pos2; 2], ends: [usize; 2], space: &Space) -> Option<Vec<Pos2>> {
    let mut arches = BENDS.into_iter().flat_map(|bend| [bend, -bend]).map(|bend| {
        let aside = right_of([a, b]) * bend * 4.0 / 3.0;
        cubic([a, a.lerp(b, 0.15) + aside, a.lerp(b, 0.85) + aside, b])
    });
    arches.find(|way| !way.array_windows().any(|&piece| space.blocks(piece, ends)))
}

fn cubic([a, b, c, d]: [Pos2; 4]) -> Vec<Pos2> {
    let point = |t: f32| {
        let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
        ab.lerp(bc, t).lerp(bc.lerp(cd, t), t)
    };
    (0..=PIECES).map(|piece| point(piece as f32 / PIECES as f32)).collect()
}

/// Over the node's top, from right to left so that its right is outside. Each `turn` is wider.
fn self_loop(node: Rect, turn: usize) -> Vec<Pos2> {
    let (half, height) = ((12.0 + 9.0 * turn as f32).min(44.0), 30.0 + 12.0 * turn.min(6) as f32);
    let base = node.center_top() + Vec2::X * node.width() / 5.0;
    let wide = half + 10.0;
    cubic(
        [vec2(half, 0.0), vec2(wide, -height), vec2(-wide, -height), vec2(-half, 0.0)]
            .map(|at| base + at),
    )
}

/// From one node to another that all but touches it: round their ends if they are stacked, and
/// otherwise over or under them. Each `turn` is wider.
fn detour(from: Rect, to: Rect, turn: usize) -> Vec<Pos2> {
    let apart = (to.center() - from.center()) / from.size();
    let way = if apart.y.abs() >= apart.x.abs() {
        Vec2::Y * apart.y.signum()
    } else {
        Vec2::X * apart.x.signum()
    };
    let (right, turn) = (-way.rot90(), turn.min(3) as f32);
    let [start, end] = [(from, -1.0), (to, 1.0)].map(|(rect, sign)| {
        rect.center() + right * rect.size() / 2.0 + way * sign * (2.0 + 4.0 * turn)
    });
    let beyond = start.to_vec2().dot(right).max(end.to_vec2().dot(right)) + 30.0 + 12.0 * turn;
    let out = |point: Pos2| point + right * (beyond - point.to_vec2().dot(right));
    cubic([start, out(start), out(end), end])
}

/// The part of a line from the middle of `a` to the middle of `b` that lies in neither.
fn between(mut points: Vec<Pos2>, a: Rect, b: Rect) -> Vec<Pos2> {
    for rect in [a, b].map(|rect| rect.expand(1.0)) {
        let Some(first) = points.iter().position(|&point| !rect.contains(point)) else {
            return Vec::new();
        };
        if let Some(inside) = first.checked_sub(1) {
            let (from, along) = (points[inside], points[first] - points[inside]);
            let leaves = |axis: usize| {
                let side = if along[axis] > 0.0 { rect.max[axis] } else { rect.min[axis] };
                ((side - from[axis]) / along[axis]).abs()
            };
            points[inside] = from + along * leaves(0).min(leaves(1));
            points.drain(..inside);
        }
        points.reverse();
    }
    points
}

/// A guess that needs no fonts, so that labels stay put at every zoom.
fn label_size(text: &str) -> Vec2 {
    let letter = |letter: char| if letter < '\u{1100}' { 0.53 } else { 1.0 } * LABEL_SIZE;
    let width = text.lines().map(|line| line.chars().map(letter).sum()).fold(0.0, f32::max);
    vec2(width.min(MAX_LABEL_WIDTH) + 8.0, LABEL_LINE * text.lines().count() as f32 + 2.0)
}

/// Puts a label on or beside its arrow, where it covers no node, label or other arrow.
fn label(chart: &mut Chart, index: usize, space: &mut Space) {
    let (arrow, size) = (&chart.arrows[index], label_size(&chart.arrows[index].label));
    let sides: &[f32] = if arrow.route.has_company { &[1.0, -1.0] } else { &[0.0, 1.0, -1.0] };
    let spots = [0.5, 0.62, 0.38, 0.74, 0.26].into_iter().filter_map(|share| arrow.route.at(share));
    let mut candidates = spots.flat_map(|(point, direction)| {
        let right = -direction.rot90();
        let reach = right.abs().dot(size) / 2.0 + 3.0;
        sides.iter().map(move |&side| Rect::from_center_size(point + right * side * reach, size))
    });
    let covers_arrow = |rect: Rect| {
        let others = chart.arrows.iter().enumerate().filter(|&(other, _)| other != index);
        let mut near = others.map(|(_, own)| &own.route).filter(|own| own.bounds.intersects(rect));
        near.any(|route| route.pieces().any(|piece| space::crosses(piece, rect)))
    };
    let found = candidates.find(|&rect| space.is_free(rect) && !covers_arrow(rect));
    if let Some(rect) = found.filter(|_| !arrow.label.is_empty()) {
        space.add(usize::MAX, rect.expand(5.0));
        drop(candidates);
        let route = &mut chart.arrows[index].route;
        (route.label, route.bounds) = (Some(rect.center()), route.bounds.union(rect));
    }
}
