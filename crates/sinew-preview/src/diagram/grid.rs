//! What is laid out: for the panel and each cluster, a grid of cells joined by links.
//!
//! Columns of nodes alternate with columns of labels, and a link joins cells in neighbouring
//! columns. A longer edge has a cell of its own in each column that it crosses, so no line ever runs
//! through a box. The outermost columns hold the ports by which edges leave a cluster.

use glam::Vec2;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) group: usize,
    pub(super) column: usize,
    pub(super) size: Vec2,
    /// From the grid's top left.
    pub(super) center: Vec2,
    /// The clear space above and below it.
    pub(super) margin: f32,
    /// The height, from its top, of the part where links attach: less than all only for a cluster.
    pub(super) head: f32,
}

impl Cell {
    pub(super) fn corner(&self) -> Vec2 {
        self.center - self.size / 2.0
    }
}

/// Where a link meets a cell.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) cell: usize,
    /// If the cell is a cluster that the edge goes on into, the port in the cluster's own grid.
    pub(super) port: Option<usize>,
    /// Down from the cell's centre.
    pub(super) offset: f32,
}

impl End {
    pub(super) fn at(cell: usize) -> Self {
        Self { cell, port: None, offset: 0.0 }
    }
}

/// The left end, then the right.
pub(super) type Link = [End; 2];

#[derive(Default)]
pub(super) struct Grid {
    /// Each column's cells, from the top.
    pub(super) columns: Vec<Vec<usize>>,
    /// Each column's left and right side.
    pub(super) spans: Vec<[f32; 2]>,
    pub(super) size: Vec2,
}

/// One panel's grids.
#[derive(Default)]
pub(super) struct Layout {
    /// By [`group_of`](super::columns::group_of).
    pub(super) grids: Vec<Grid>,
    /// Those of the panel's nodes come first, and share their indices.
    pub(super) cells: Vec<Cell>,
    pub(super) links: Vec<Link>,
    /// For each cell, the links of which it is the left end, and those of which it is the right.
    pub(super) attached: Vec<[Vec<usize>; 2]>,
}

impl Layout {
    pub(super) fn add_cell(
        &mut self,
        group: usize,
        column: usize,
        size: Vec2,
        margin: f32,
    ) -> usize {
        self.cells.push(Cell { group, column, size, center: Vec2::ZERO, margin, head: size.y });
        self.attached.push(Default::default());
        self.grids[group].columns[column].push(self.cells.len() - 1);
        self.cells.len() - 1
    }

    pub(super) fn add_link(&mut self, link: Link) -> usize {
        for (side, end) in link.iter().enumerate() {
            self.attached[end.cell][side].push(self.links.len());
        }
        self.links.push(link);
        self.links.len() - 1
    }

    /// How far down its grid an end is.
    pub(super) fn height_of(&self, end: End) -> f32 {
        self.cells[end.cell].center.y + end.offset
    }
}
