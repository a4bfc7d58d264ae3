//! Turns a panel's nodes and edges into cells and links.

use std::cmp::Reverse;

use glam::Vec2;

use super::columns::{Columns, group_of};
use super::grid::{End, Grid, Layout};
use super::text::{Heading, Label};
use super::{Edge, NodeKind, Panel};
use crate::font::Font;

/// The clear space above and below a node, a label and a bare line.
const NODE_MARGIN: f32 = 12.0;
const LABEL_MARGIN: f32 = 4.0;
const LINE_MARGIN: f32 = 5.0;
/// An Any State with more edges than this is drawn as a tag beside each target.
const MAX_ANY_STATE_LINES: usize = 3;

/// In a busy panel, an edge that crosses more lines than this may be cut short at a tag.
const MAX_CROSSINGS: usize = 3;
const UNTANGLING_ROUNDS: usize = 12;

/// How much of an edge is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Whole,
    /// From its source to a tag that names its target, which is hard to reach.
    ToTag,
    /// To its target from a tag that stands for Any State.
    FromTag,
}

/// A link, and which of its ends an edge comes to first.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) link: usize,
    pub(super) from_side: usize,
}

/// One edge's way through the grids.
pub(super) struct Wire {
    pub(super) reach: Reach,
    pub(super) hops: Vec<Hop>,
    pub(super) label: Label,
    pub(super) label_cell: usize,
}

pub(super) struct Wiring {
    pub(super) layout: Layout,
    /// For each node; `None` for an Any State that its tags have replaced.
    pub(super) headings: Vec<Option<Heading>>,
    /// For each edge.
    pub(super) wires: Vec<Wire>,
}

impl Wiring {
    /// Lays a panel out. While a busy one is tangled, its worst edges become tags and it is redone.
    pub(super) fn arranged(panel: &Panel, font: &Font) -> Self {
        let columns = Columns::new(panel);
        let mut cut = vec![false; panel.edges.len()];
        let mut wiring = Self::new(panel, &columns, &cut, font);
        for _ in 0..if panel.is_busy() { UNTANGLING_ROUNDS } else { 0 } {
            let tangled = wiring.tangled_edges(panel);
            if tangled.is_empty() {
                break;
            }
            // Cutting the worst also frees those that they cross.
            tangled[..tangled.len().div_ceil(4)].iter().for_each(|&edge| cut[edge] = true);
            wiring = Self::new(panel, &columns, &cut, font);
        }
        wiring
    }

    /// Those that are drawn whole and cross too many lines, the worst first. Each node's first edge
    /// from the left is spared, or the node would look unreachable.
    fn tangled_edges(&self, panel: &Panel) -> Vec<usize> {
        let crossings = self.layout.crossings_by_link();
        let crossed = |&edge: &usize| {
            self.wires[edge].hops.iter().map(|hop| crossings[hop.link]).sum::<usize>()
        };
        let whole = (0..self.wires.len()).filter(|&edge| self.wires[edge].reach == Reach::Whole);
        let mut reached = vec![false; panel.nodes.len()];
        let optional = whole.filter(|&edge| {
            let rightwards = self.wires[edge].hops.iter().all(|hop| hop.from_side == 0);
            !rightwards || std::mem::replace(&mut reached[panel.edges[edge].to], true)
        });
        let mut tangled: Vec<usize> =
            optional.filter(|edge| crossed(edge) > MAX_CROSSINGS).collect();
        tangled.sort_by_cached_key(|edge| Reverse(crossed(edge)));
        tangled
    }

    fn new(panel: &Panel, columns: &Columns, cut: &[bool], font: &Font) -> Self {
        let grid = |count| Grid { columns: vec![Vec::new(); 2 * count + 3], ..Grid::default() };
        let layout =
            Layout { grids: columns.counts.iter().map(grid).collect(), ..Layout::default() };
        let mut router = Router { panel, layout, replaced: replaced_by_tags(panel) };
        let mut headings = Vec::new();
        for (index, node) in panel.nodes.iter().enumerate() {
            let heading = (!router.replaced[index]).then(|| Heading::new(node, font));
            let (size, margin) =
                heading.as_ref().map_or((Vec2::ZERO, 0.0), |h| (h.size, NODE_MARGIN));
            router.layout.add_cell(group_of(node.parent), 2 * columns.of[index] + 2, size, margin);
            headings.push(heading);
        }
        let wires =
            panel.edges.iter().zip(cut).map(|(edge, &cut)| router.wire(edge, cut, font)).collect();
        router.layout.arrange();
        Self { layout: router.layout, headings, wires }
    }
}

/// For each node, whether it is an Any State whose lines would cut across the panel.
fn replaced_by_tags(panel: &Panel) -> Vec<bool> {
    let (mut leaving, mut entered) = (vec![0; panel.nodes.len()], vec![false; panel.nodes.len()]);
    for edge in &panel.edges {
        leaving[edge.from] += 1;
        entered[edge.to] = true;
    }
    let most = if panel.is_busy() { 0 } else { MAX_ANY_STATE_LINES };
    let nodes = panel.nodes.iter().enumerate();
    nodes
        .map(|(at, node)| node.kind == NodeKind::AnyState && leaving[at] > most && !entered[at])
        .collect()
}

struct Router<'a> {
    panel: &'a Panel,
    layout: Layout,
    replaced: Vec<bool>,
}

impl Router<'_> {
    /// Both halves run from a node to the label. If the nodes share a column, as a loop's do, the
    /// halves come to the label from the same side and the edge turns back there.
    fn wire(&mut self, edge: &Edge, cut: bool, font: &Font) -> Wire {
        let [from, to] = self.panel.siblings(edge).map(|node| self.layout.cells[node]);
        let beside_source = if to.column < from.column { from.column - 1 } else { from.column + 1 };
        let crossed =
            [edge.from, edge.to].map(|node| self.obstacles(node, from.group, beside_source));
        let too_far = crossed[0] + crossed[1] > if self.panel.is_busy() { 2 } else { 6 };

        let (source, target) = (self.layout.cells[edge.from], self.layout.cells[edge.to]);
        let (reach, tag, group, column) = if self.replaced[edge.from] {
            (Reach::FromTag, self.name(edge.from, edge.to), target.group, target.column - 1)
        } else if cut || too_far {
            let tag = format!("→ {}", self.name(edge.to, edge.from));
            (Reach::ToTag, tag, source.group, source.column + 1)
        } else {
            (Reach::Whole, String::new(), from.group, beside_source)
        };
        let label = Label::new(&edge.label, &tag, font);
        let label_cell = self.layout.add_cell(group, column, label.size, LABEL_MARGIN);
        let mut hops = Vec::new();
        if reach != Reach::FromTag {
            hops = self.trail(edge.from, label_cell);
        }
        if reach != Reach::ToTag {
            let back = self.trail(edge.to, label_cell).into_iter().rev();
            hops.extend(back.map(|hop| Hop { from_side: 1 - hop.from_side, ..hop }));
        }
        Wire { reach, hops, label, label_cell }
    }

    /// What to call `node` in a tag beside `other`: with its cluster's name, unless they share it.
    fn name(&self, node: usize, other: usize) -> String {
        let nodes = &self.panel.nodes;
        match nodes[node].parent.filter(|&parent| Some(parent) != nodes[other].parent) {
            Some(parent) => format!("{}/{}", nodes[parent].label, nodes[node].label),
            None => nodes[node].label.clone(),
        }
    }

    /// The cells that `node` and the clusters round it have, out to the one in `group`, each with
    /// the column that a line to that group's `column` must reach in its grid.
    fn way_out(&self, node: usize, group: usize, column: usize) -> Vec<(usize, usize)> {
        let cells = &self.layout.cells;
        let nest: Vec<usize> =
            self.panel.lineage(node).take_while(|&n| cells[n].group != group).collect();
        let outermost = nest.last().and_then(|&last| self.panel.nodes[last].parent).unwrap_or(node);
        let rightwards = column > cells[outermost].column;
        let port = |n: usize| {
            if rightwards { self.layout.grids[cells[n].group].columns.len() - 1 } else { 0 }
        };
        nest.into_iter().map(|n| (n, port(n))).chain([(outermost, column)]).collect()
    }

    /// How many columns of nodes, and sides of clusters, lie on that way.
    fn obstacles(&self, node: usize, group: usize, column: usize) -> usize {
        let way = self.way_out(node, group, column);
        way.into_iter().map(|(cell, goal)| self.layout.cells[cell].column.abs_diff(goal) / 2).sum()
    }

    /// Links a node to a label, through a new port in each cluster between them.
    fn trail(&mut self, node: usize, label: usize) -> Vec<Hop> {
        let goal = self.layout.cells[label];
        let (mut hops, mut port) = (Vec::new(), None);
        for (cell, column) in self.way_out(node, goal.group, goal.column) {
            let group = self.layout.cells[cell].group;
            let mut end = End { port, ..End::at(cell) };
            while self.layout.cells[end.cell].column != column {
                let at = self.layout.cells[end.cell].column;
                let next = if column > at { at + 1 } else { at - 1 };
                let next = End::at(if (group, next) == (goal.group, goal.column) {
                    label
                } else {
                    self.layout.add_cell(group, next, Vec2::ZERO, LINE_MARGIN)
                });
                let link =
                    self.layout.add_link(if column > at { [end, next] } else { [next, end] });
                hops.push(Hop { link, from_side: usize::from(column < at) });
                end = next;
            }
            port = Some(end.cell);
        }
        hops
    }
}
