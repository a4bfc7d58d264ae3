//! Gives each node a column within its cluster.
//!
//! A node's column is its distance from the start. State machines are full of cycles, and the usual
//! ranking by longest path would string them out into a row with edges running its whole length.

use std::collections::VecDeque;

use super::{NodeKind, Panel};

/// The start's column leaves room for a state that leads to it, and for Any State before that.
const START: usize = 2;

pub(super) struct Columns {
    /// For each node, from 0 and with none skipped.
    pub(super) of: Vec<usize>,
    /// For each group, how many columns it has.
    pub(super) counts: Vec<usize>,
}

/// Numbers the sets of siblings: 0 for the panel's own nodes, and `cluster + 1` for a cluster's.
pub(super) fn group_of(parent: Option<usize>) -> usize {
    parent.map_or(0, |cluster| cluster + 1)
}

impl Columns {
    pub(super) fn new(panel: &Panel) -> Self {
        let count = panel.nodes.len();
        let mut search = Search {
            panel,
            successors: vec![Vec::new(); count],
            predecessors: vec![Vec::new(); count],
            entered: vec![false; count],
            columns: vec![None; count],
        };
        for edge in &panel.edges {
            let [from, to] = panel.siblings(edge);
            if from != to {
                search.successors[from].push(to);
                if panel.nodes[from].kind != NodeKind::AnyState {
                    search.predecessors[to].push(from);
                }
            }
            search.entered[edge.to] |= to != edge.to;
        }
        let mut groups = vec![Vec::new(); count + 1];
        for (index, node) in panel.nodes.iter().enumerate() {
            groups[group_of(node.parent)].push(index);
        }
        let counts = groups.into_iter().map(|members| search.place(members)).collect();
        Self { of: search.columns.into_iter().flatten().collect(), counts }
    }
}

struct Search<'a> {
    panel: &'a Panel,
    /// Among siblings, counting edges to and from what a cluster holds as the cluster's own.
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    /// Whether an edge comes to a node from outside its cluster.
    entered: Vec<bool>,
    columns: Vec<Option<usize>>,
}

impl Search<'_> {
    /// Places one group's nodes and returns how many columns they take.
    fn place(&mut self, mut members: Vec<usize>) -> usize {
        members.sort_by_key(|&node| match self.kind(node) {
            NodeKind::Entry => 0,
            NodeKind::Start => 1,
            NodeKind::Exit => 5,
            NodeKind::AnyState => 6,
            _ if self.entered[node] => 2,
            _ if self.predecessors[node].is_empty() => 3,
            _ => 4,
        });
        let mut room = Room::new(members.len());
        for &root in &members {
            if self.columns[root].is_none() {
                self.columns[root] = Some(room.take(self.wish(root)));
                self.spread_from(root, &mut room);
            }
        }
        let used: Vec<usize> =
            (0..room.taken.len()).filter(|&column| room.taken[column] > 0).collect();
        for node in members {
            self.columns[node] =
                self.columns[node].and_then(|column| used.binary_search(&column).ok());
        }
        used.len()
    }

    /// The best column for a node that nothing placed so far has led to.
    fn wish(&self, node: usize) -> usize {
        let placed =
            |nodes: &[usize]| nodes.iter().filter_map(|&n| self.columns[n]).collect::<Vec<_>>();
        let before_next =
            placed(&self.successors[node]).into_iter().min().map(|next| next.max(1) - 1);
        match self.kind(node) {
            NodeKind::Entry => START - 1,
            NodeKind::AnyState => before_next.unwrap_or(0),
            NodeKind::Exit => {
                placed(&self.predecessors[node]).into_iter().max().unwrap_or(START) + 1
            }
            _ => before_next.unwrap_or(START).max(1),
        }
    }

    /// Breadth first. Exits wait, so that they come after all that leads to them.
    fn spread_from(&mut self, root: usize, room: &mut Room) {
        let mut queue = VecDeque::from([root]);
        while let Some(node) = queue.pop_front() {
            for &next in &self.successors[node] {
                if self.columns[next].is_none() && self.kind(next) != NodeKind::Exit {
                    self.columns[next] = self.columns[node].map(|column| room.take(column + 1));
                    queue.push_back(next);
                }
            }
        }
    }

    fn kind(&self, node: usize) -> NodeKind {
        self.panel.nodes[node].kind
    }
}

/// Keeps a large group roughly square: a full column spills into the next, and the last wraps round.
struct Room {
    taken: Vec<usize>,
    per_column: usize,
}

impl Room {
    fn new(nodes: usize) -> Self {
        Self { taken: vec![0; nodes.isqrt().max(12)], per_column: (2 * nodes.isqrt()).max(14) }
    }

    fn take(&mut self, wish: usize) -> usize {
        let mut column = wish % self.taken.len();
        while self.taken[column] == self.per_column {
            column = (column + 1) % self.taken.len();
        }
        self.taken[column] += 1;
        column
    }
}
