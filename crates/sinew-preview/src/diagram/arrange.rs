//! Orders and places the cells of each grid, so that links are short and seldom cross.

use glam::Vec2;

use super::grid::{Cell, Layout};

/// Passes over the columns that may reorder cells, and then passes that only straighten links.
const ORDERING_SWEEPS: usize = 36;
const SETTLING_SWEEPS: usize = 40;
/// Between links on one side of a cell.
const LINK_SPACING: f32 = 11.0;
/// Between a cluster's border and its grid.
const CLUSTER_PADDING: f32 = 14.0;
/// Columns stand further apart as their links get steeper.
const MIN_GAP: f32 = 26.0;
const MAX_GAP: f32 = 220.0;

/// Which links pull on a cell, by the end of them that it is.
const FROM_RIGHT: &[usize] = &[0];
const FROM_LEFT: &[usize] = &[1];
const FROM_BOTH: &[usize] = &[0, 1];

/// From a cluster's top left to its grid's.
pub(super) fn inset(cluster: &Cell) -> Vec2 {
    Vec2::new(CLUSTER_PADDING, cluster.head + CLUSTER_PADDING)
}

impl Layout {
    /// Works from the innermost clusters out, as each one's size depends on what it holds.
    pub(super) fn arrange(&mut self) {
        (0..self.cells.len()).for_each(|cell| self.make_room_for_links(cell));
        for group in (0..self.grids.len()).rev() {
            if self.grids[group].columns.iter().all(Vec::is_empty) {
                continue;
            }
            self.order(group);
            self.settle(group);
            self.measure(group);
            if let Some(cluster) = group.checked_sub(1) {
                self.enclose(cluster, self.grids[group].size);
            }
        }
    }

    /// The links on one side of a cell that end there, rather than going on into a cluster.
    fn ending_at(&self, cell: usize, side: usize) -> Vec<usize> {
        let links = self.attached[cell][side].iter().copied();
        links.filter(|&link| self.links[link][side].port.is_none()).collect()
    }

    fn make_room_for_links(&mut self, cell: usize) {
        let most = self.ending_at(cell, 0).len().max(self.ending_at(cell, 1).len());
        let cell = &mut self.cells[cell];
        if most > 1 {
            cell.size.y = cell.size.y.max(most as f32 * LINK_SPACING - 2.0);
            cell.head = cell.size.y;
        }
    }

    /// Keeps the order with the fewest crossings that any sweep comes upon.
    fn order(&mut self, group: usize) {
        let count = self.grids[group].columns.len();
        let mut best = (usize::MAX, Vec::new());
        for sweep in 0..ORDERING_SWEEPS {
            let pull =
                [FROM_LEFT, FROM_BOTH, FROM_RIGHT, FROM_LEFT, FROM_BOTH, FROM_BOTH][sweep % 6];
            for step in 0..count {
                let column = if pull == FROM_RIGHT { count - 1 - step } else { step };
                let mut wishes = self.wishes(group, column, pull);
                wishes.sort_by(|a, b| a.height.total_cmp(&b.height));
                self.grids[group].columns[column] = wishes.iter().map(|wish| wish.cell).collect();
                self.stack(&wishes);
            }
            let columns = &self.grids[group].columns;
            let crossings = columns.iter().flat_map(|cells| self.crossings_after(cells));
            let crossings = crossings.map(|(_, count)| count).sum();
            if crossings <= best.0 {
                best = (crossings, columns.clone());
            }
        }
        self.grids[group].columns = best.1;
    }

    fn settle(&mut self, group: usize) {
        let count = self.grids[group].columns.len();
        for sweep in 0..SETTLING_SWEEPS {
            for step in 0..count {
                let column = if sweep % 2 == 0 { step } else { count - 1 - step };
                self.stack(&self.wishes(group, column, FROM_BOTH));
            }
            // Once the cells are near their places, and again when they have reached them.
            if sweep % (SETTLING_SWEEPS / 4) == SETTLING_SWEEPS / 4 - 1 {
                self.grids[group].columns.concat().into_iter().for_each(|cell| self.fan_out(cell));
            }
        }
    }

    /// For each cell of a column, the height that would best level its links.
    fn wishes(&self, group: usize, column: usize, pull: &[usize]) -> Vec<Wish> {
        let pulled = |cell: usize, pull: &[usize]| {
            let (mut sum, mut weight) = (0.0, 0.0);
            for &side in pull {
                for link in self.attached[cell][side].iter().map(|&link| &self.links[link]) {
                    sum += self.height_of(link[1 - side]) - link[side].offset;
                    weight += 1.0;
                }
            }
            (weight > 0.0).then(|| Wish { cell, height: sum / weight, weight })
        };
        let wish = |&cell: &usize| {
            // With no links it sinks towards the middle, or its column would drift off.
            let stay = Wish { cell, height: self.cells[cell].center.y * 0.8, weight: 1.0 };
            pulled(cell, pull).or_else(|| pulled(cell, FROM_BOTH)).unwrap_or(stay)
        };
        self.grids[group].columns[column].iter().map(wish).collect()
    }

    /// Puts cells as near their wishes as they can be, in order and clear of each other: cells that
    /// would collide form a block, which goes to the mean of their wishes.
    fn stack(&mut self, wishes: &[Wish]) {
        let mut blocks: Vec<Block> = Vec::new();
        let mut bottom = 0.0;
        for wish in wishes {
            let cell = &mut self.cells[wish.cell];
            cell.center.y = bottom + cell.margin + cell.size.y / 2.0;
            bottom += cell.size.y + 2.0 * cell.margin;
            let mut block =
                Block { cells: 1, shift: wish.height - cell.center.y, weight: wish.weight };
            while let Some(above) = blocks.pop_if(|above| above.shift > block.shift) {
                let weight = above.weight + block.weight;
                let shift = (above.shift * above.weight + block.shift * block.weight) / weight;
                block = Block { cells: above.cells + block.cells, shift, weight };
            }
            blocks.push(block);
        }
        let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift, block.cells));
        for (wish, shift) in wishes.iter().zip(shifts) {
            self.cells[wish.cell].center.y += shift;
        }
    }

    /// For each link, how many others it crosses.
    pub(super) fn crossings_by_link(&self) -> Vec<usize> {
        let mut counts = vec![0; self.links.len()];
        let columns = self.grids.iter().flat_map(|grid| &grid.columns);
        for (link, count) in columns.flat_map(|cells| self.crossings_after(cells)) {
            counts[link] = count;
        }
        counts
    }

    /// Each link from these cells to the next column, with how many of the others it crosses.
    fn crossings_after(&self, cells: &[usize]) -> Vec<(usize, usize)> {
        let links = cells.iter().flat_map(|&cell| &self.attached[cell][0]);
        let mut links: Vec<_> =
            links.map(|&link| (link, self.links[link].map(|end| self.height_of(end)))).collect();
        links.sort_by(|(_, a), (_, b)| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let mut arrivals: Vec<usize> = (0..links.len()).collect();
        arrivals.sort_by(|&a, &b| links[a].1[1].total_cmp(&links[b].1[1]));
        // A link crosses those that leave above it and arrive below it, and the other way round.
        let mut arrived: Vec<usize> = Vec::new();
        let counted = arrivals.into_iter().map(|departure| {
            let above_at_both = arrived.partition_point(|&other| other < departure);
            let count = departure + arrived.len() - 2 * above_at_both;
            arrived.insert(above_at_both, departure);
            (links[departure].0, count)
        });
        counted.collect()
    }

    /// Spreads a cell's links along its sides, in the order of where they lead.
    fn fan_out(&mut self, cell: usize) {
        let Cell { size, head, .. } = self.cells[cell];
        for side in [0, 1] {
            let mut links = self.ending_at(cell, side);
            let far_height = |link: &usize| self.height_of(self.links[*link][1 - side]);
            links.sort_by(|a, b| far_height(a).total_cmp(&far_height(b)));
            let first = (head - size.y - (links.len() as f32 - 1.0) * LINK_SPACING) / 2.0;
            for (place, link) in links.into_iter().enumerate() {
                self.links[link][side].offset = first + place as f32 * LINK_SPACING;
            }
        }
    }

    /// Sets the columns side by side, and moves the grid's top to 0.
    fn measure(&mut self, group: usize) {
        let columns = self.grids[group].columns.clone();
        let cells = || columns.iter().flatten().map(|&cell| self.cells[cell]);
        let top = cells().map(|cell| cell.corner().y).fold(f32::MAX, f32::min);
        let bottom = cells().map(|cell| cell.corner().y + cell.size.y).fold(f32::MIN, f32::max);
        let gaps: Vec<f32> = columns.iter().map(|cells| self.gap_after(cells)).collect();
        let mut left = 0.0;
        for (cells, gap) in columns.iter().zip(gaps) {
            let width = cells.iter().map(|&cell| self.cells[cell].size.x).fold(0.0, f32::max);
            for &cell in cells {
                let center = &mut self.cells[cell].center;
                *center = Vec2::new(left + width / 2.0, center.y - top);
            }
            self.grids[group].spans.push([left, left + width]);
            if !cells.is_empty() {
                self.grids[group].size = Vec2::new(left + width, bottom - top).ceil();
                left += width + gap;
            }
        }
    }

    fn gap_after(&self, cells: &[usize]) -> f32 {
        let links =
            cells.iter().flat_map(|&cell| &self.attached[cell][0]).map(|&link| self.links[link]);
        let rises = links.map(|[left, right]| (self.height_of(left) - self.height_of(right)).abs());
        (MIN_GAP + 0.22 * rises.fold(0.0, f32::max)).min(MAX_GAP).round()
    }

    /// Grows a cluster's cell round its grid, and lines up the links that enter it with its ports.
    fn enclose(&mut self, cluster: usize, grid: Vec2) {
        let cell = &mut self.cells[cluster];
        cell.size = cell.size.max(inset(cell) + grid + CLUSTER_PADDING);
        let grid_top = inset(cell).y - cell.size.y / 2.0;
        let head_middle = (cell.head - cell.size.y) / 2.0;
        for side in [0, 1] {
            for &link in &self.attached[cluster][side] {
                let end = &mut self.links[link][side];
                end.offset =
                    end.port.map_or(head_middle, |port| grid_top + self.cells[port].center.y);
            }
        }
    }
}

struct Wish {
    cell: usize,
    height: f32,
    weight: f32,
}

/// Cells that touch, and how far they move from a tight stack that starts at height 0.
struct Block {
    cells: usize,
    shift: f32,
    weight: f32,
}
