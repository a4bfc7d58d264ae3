//! Gives every node a place: the file's, the one that it had, or a good free one.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use sinew_preview::diagram::{self, NodeKind, Panel};

use super::chart::{Arrow, Chart, Node, Role};
use super::routes::MAX_TIDY_ARROWS;
use super::space::{Space, crosses};
use crate::document::place;

/// Places are multiples of this.
const SNAP: f32 = 10.0;
/// Between the nodes of an automatic layout. A small one has room for all its conditions.
const GAP: [f32; 2] = [110.0, 30.0];
const WIDE_GAP: [f32; 2] = [150.0, 130.0];
const MAX_SMALL: usize = 10;
/// The clear space round a node that is fitted in among others.
const CLEARANCE: Vec2 = vec2(44.0, 26.0);
/// How far from its wish a node would go to clear all its own arrows, or one of another's.
const BLOCKED_COST: f32 = 420.0;
const COVERING_COST: f32 = 150.0;
/// The most neighbours whose arrows count.
const MAX_NEIGHBOURS: usize = 32;

/// The places that one machine's nodes have apart from the file, so that an edit moves no other.
#[derive(Default)]
pub(super) struct Places {
    kept: HashMap<(Role, String), Pos2>,
    /// For a file that cannot be edited, once its nodes have been moved.
    ignores_file: bool,
}

pub(super) fn snapped(point: Pos2) -> Pos2 {
    (point / SNAP).round() * SNAP
}

fn key(node: &Node) -> (Role, String) {
    (node.role, if node.role.is_terminal() { String::new() } else { place::path(&node.at) })
}

impl Places {
    /// Remembers where a node stands that the file says nothing about.
    pub(super) fn keep(&mut self, node: &Node) {
        self.kept.insert(key(node), node.rect.min);
    }

    /// Remembers where all stand, whatever the file says.
    pub(super) fn take_over(&mut self, chart: &Chart) {
        self.ignores_file = true;
        chart.nodes.iter().for_each(|node| self.keep(node));
    }

    /// Has the next [`Places::apply`] lay everything out afresh.
    pub(super) fn forget(&mut self, ignores_file: bool) {
        *self = Self { kept: HashMap::new(), ignores_file };
    }

    pub(super) fn is_blank(&self) -> bool {
        self.kept.is_empty()
    }

    /// `previous` is the same machine's chart before an edit.
    pub(super) fn apply(&mut self, chart: &mut Chart, previous: Option<&Chart>) {
        previous.inspect(|previous| self.follow(previous, chart));
        let ignores_file = self.ignores_file;
        let given = |node: &Node| node.given.filter(|_| !ignores_file);
        let members = chart.nodes.iter().filter(|node| node.role.is_member());
        let is_unknown =
            |node: &&Node| given(node).is_none() && !self.kept.contains_key(&key(node));
        let unknown = members.clone().filter(is_unknown).count();
        // A few are fitted in among the rest, but a machine that is mostly new is laid out afresh.
        let is_new = self.is_blank() || unknown > MAX_SMALL.max(members.count() / 2);
        let automatic = (is_new && unknown > 0).then(|| lay_out(chart));
        if is_new {
            self.kept.clear();
        }

        let mut space = Space::new();
        for (index, node) in chart.nodes.iter_mut().enumerate() {
            if let Some(corner) = given(node) {
                node.rect = Rect::from_min_size(corner, node.role.size());
                space.add(index, node.rect);
            }
        }
        let open: Vec<usize> =
            (0..chart.nodes.len()).filter(|&index| given(&chart.nodes[index]).is_none()).collect();
        let mut homeless = Vec::new();
        for &index in &open {
            let node = &mut chart.nodes[index];
            let kept = self.kept.get(&key(node)).copied();
            let corner = kept.or_else(|| *automatic.as_ref()?.get(index)?);
            let rect = corner.map(|corner| Rect::from_min_size(corner, node.role.size()));
            match rect.filter(|&rect| self.ignores_file || space.is_free(rect.shrink(1.0))) {
                Some(rect) => {
                    node.rect = rect;
                    space.add(index, rect);
                }
                None => homeless.push(index),
            }
        }
        homeless.sort_by_key(|&index| {
            let is_connected = chart.arrows.iter().any(|arrow| arrow.ends.contains(&index));
            (!is_connected, !chart.nodes[index].role.is_member())
        });
        for index in homeless {
            chart.nodes[index].rect = fit_in(chart, index, &space);
            space.add(index, chart.nodes[index].rect);
        }
        open.into_iter().for_each(|index| self.keep(&chart.nodes[index]));
    }

    fn follow(&mut self, previous: &Chart, chart: &Chart) {
        if previous.nodes.len() != chart.nodes.len() {
            return;
        }
        let pairs = || previous.nodes.iter().zip(&chart.nodes);
        for (old, renamed) in pairs().filter(|(old, _)| chart.node_of(&old.at).is_none()) {
            if let Some(corner) = self.kept.remove(&key(old)) {
                self.kept.entry(key(renamed)).or_insert(corner);
            }
        }
        // When the file moves most states at once, Entry and its like go with them.
        let moved = pairs().filter(|(old, new)| new.given.is_some_and(|at| at != old.rect.min));
        if !self.ignores_file && 2 * moved.count() > chart.nodes.len().saturating_sub(2).max(2) {
            self.kept.retain(|(role, _), _| role.is_member());
        }
    }
}

/// The corner of each state and machine in columns, as `sinew graph` has them.
fn lay_out(chart: &Chart) -> Vec<Option<Pos2>> {
    let mut panel = Panel::new("");
    let indices: Vec<Option<usize>> = (chart.nodes.iter())
        .map(|node| {
            let kind = if node.is_start { NodeKind::Start } else { NodeKind::State };
            (!node.role.is_terminal()).then(|| panel.add(diagram::Node::new(kind, "")))
        })
        .collect();
    let edge = |[from, to]: [usize; 2]| Some(diagram::Edge::new(indices[from]?, indices[to]?, ""));
    panel.edges = chart.arrows.iter().filter_map(|arrow| edge(arrow.ends)).collect();
    let size = Role::State.size();
    let gap = if panel.nodes.len() <= MAX_SMALL { WIDE_GAP } else { GAP };
    let corners = panel.places(size.into(), gap).unwrap_or_else(|_| {
        // Too many to lay out by their arrows.
        let (count, pitch) = (panel.nodes.len(), size + Vec2::from(GAP));
        let cell = |index: usize| [index % count.isqrt(), index / count.isqrt()];
        (0..count).map(cell).map(|[x, y]| [x as f32 * pitch.x, y as f32 * pitch.y]).collect()
    });
    indices.iter().map(|index| index.map(|index| snapped(corners[index].into()))).collect()
}

/// A free place for a node near those that it is joined to, with clear ways to them.
fn fit_in(chart: &Chart, index: usize, space: &Space) -> Rect {
    let center = |node: usize| {
        Some(chart.nodes[node].rect).filter(Rect::is_positive).map(|rect| rect.center())
    };
    let mut neighbours: Vec<usize> = (chart.arrows.iter())
        .filter(|arrow| arrow.ends.contains(&index))
        .map(|arrow| arrow.ends[usize::from(arrow.ends[0] == index)])
        .filter(|&other| center(other).is_some())
        .collect();
    neighbours.sort_unstable();
    neighbours.dedup();
    let wish = wish(chart, index, &neighbours);
    let others = chart.arrows.iter().take(MAX_TIDY_ARROWS);
    let lines: Vec<[Pos2; 2]> =
        others.filter_map(|arrow| Some([center(arrow.ends[0])?, center(arrow.ends[1])?])).collect();
    neighbours.truncate(MAX_NEIGHBOURS);
    let trouble = |rect: Rect| {
        let is_blocked = |&&other: &&usize| {
            space.blocks([rect.center(), chart.nodes[other].rect.center()], [index, other])
        };
        let blocked = neighbours.iter().filter(is_blocked).count();
        let covered = lines.iter().filter(|&&line| crosses(line, rect.expand(14.0))).count();
        BLOCKED_COST * blocked as f32 / neighbours.len().max(1) as f32
            + COVERING_COST * (covered as f32).sqrt()
    };

    let size = chart.nodes[index].role.size();
    let mut offsets: Vec<Vec2> =
        (-9..=9).flat_map(|x| (-9..=9).map(move |y| vec2(x as f32, y as f32))).collect();
    offsets.sort_by(|a, b| a.length_sq().total_cmp(&b.length_sq()));
    let mut pitch = 40.0;
    loop {
        let mut best: Option<(f32, Rect)> = None;
        for offset in offsets.iter().map(|&offset| offset * pitch) {
            if best.is_some_and(|(cost, _)| cost <= offset.length()) {
                break;
            }
            let rect = Rect::from_center_size(wish + offset, size);
            if space.is_free(rect.expand2(CLEARANCE)) {
                let cost = offset.length() + trouble(rect);
                best = best.filter(|(least, _)| *least <= cost).or(Some((cost, rect)));
            }
        }
        match best {
            Some((_, rect)) => return rect,
            None => pitch *= 2.0,
        }
    }
}

/// Where a node's centre would best be: sources to the left of what they lead to.
fn wish(chart: &Chart, index: usize, neighbours: &[usize]) -> Pos2 {
    let role = chart.nodes[index].role;
    if neighbours.is_empty() {
        let rects = chart.nodes.iter().map(|node| node.rect).filter(Rect::is_positive);
        let all = rects.reduce(Rect::union).unwrap_or(Rect::ZERO);
        let half = role.size() / 2.0;
        return match role {
            Role::AnyState | Role::Entry => all.left_top() + vec2(half.x, -half.y),
            Role::Exit => all.right_bottom() + vec2(-half.x, half.y + 40.0),
            _ => all.center_bottom() + vec2(0.0, half.y + 40.0),
        };
    }
    let sum = |sum: Vec2, &other: &usize| sum + chart.nodes[other].rect.center().to_vec2();
    let middle = (neighbours.iter().fold(Vec2::ZERO, sum) / neighbours.len() as f32).to_pos2();
    let is_source = chart.arrows.iter().all(|arrow| arrow.ends[1] != index);
    let is_plain = |arrow: &Arrow| arrow.label.is_empty() || !arrow.ends.contains(&index);
    let gap = if chart.arrows.iter().all(is_plain) { 50.0 } else { WIDE_GAP[0] };
    let reach = (Role::State.size().x + role.size().x) / 2.0 + gap;
    middle + Vec2::X * if is_source { -reach } else { reach }
}

/// A free place for a new state, as near as can be to `center`.
pub(super) fn vacancy(chart: &Chart, center: Pos2) -> Pos2 {
    let size = Role::State.size();
    let is_free = |corner: &Pos2| {
        let room = Rect::from_min_size(*corner, size).expand(20.0);
        chart.nodes.iter().all(|node| !node.rect.intersects(room))
    };
    let corner = |row: u32| snapped(center - size / 2.0 + Vec2::Y * (40 * row) as f32);
    (0..).map(corner).find(is_free).unwrap_or(center)
}
