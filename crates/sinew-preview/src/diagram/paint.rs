//! Gives arranged cells and links their shapes and colours.

use glam::Vec2;

use super::arrange::inset;
use super::drawing::{Align, Drawing, Shape, Step};
use super::text::{Heading, LINE_HEIGHT, NAME_SIZE, SMALL_SIZE};
use super::wiring::{Hop, Reach, Wire, Wiring};
use super::{Edge, NodeKind, Panel};
use crate::canvas::Rgb;
use crate::font::Font;

/// Round the panels, and within each.
const MARGIN: f32 = 16.0;
const PADDING: f32 = 22.0;
const TITLE_SIZE: f32 = 17.0;
const TITLE_HEIGHT: f32 = 34.0;
const MAX_TITLE_WIDTH: f32 = 800.0;
/// Its length and half its width.
const ARROWHEAD: Vec2 = Vec2::new(9.0, 4.0);

const WHITE: Rgb = [255; 3];
const INK: Rgb = [30, 38, 52];
const FAINT_INK: Rgb = [96, 108, 128];
const MUTED: Rgb = [150, 158, 172];
const ANY_STATE: Rgb = [14, 128, 134];
/// In a busy panel each source's edges share one of these, so that the eye can follow a line.
const LINE_COLORS: [Rgb; 6] =
    [[78, 92, 116], [40, 104, 200], [176, 70, 48], [48, 128, 66], [134, 74, 180], [158, 108, 10]];

/// Lays out the panels, one above another.
pub(super) fn panels(panels: &[Panel], font: &Font) -> Drawing {
    let arrange = |panel| (panel, Wiring::arranged(panel, font));
    let arranged: Vec<_> = panels.iter().map(arrange).collect();
    let title = |panel: &Panel| font.fit(&panel.title, TITLE_SIZE, MAX_TITLE_WIDTH);
    let widths = arranged.iter().map(|(panel, wiring)| {
        wiring.layout.grids[0].size.x.max(font.width(&title(panel), TITLE_SIZE).ceil())
    });
    let width = widths.fold(0.0, f32::max) + 2.0 * PADDING;

    let mut shapes = Vec::new();
    let mut corner = Vec2::splat(MARGIN);
    for (panel, wiring) in arranged {
        let size = Vec2::new(width, wiring.layout.grids[0].size.y + TITLE_HEIGHT + 2.0 * PADDING);
        let (fill, border) = ([247, 249, 252], [218, 224, 233]);
        shapes.push(Shape::Box { class: "panel", corner, size, radius: 10.0, fill, border });
        let (text, at) = (title(panel), corner + PADDING + Vec2::Y * 4.0);
        shapes.push(Shape::Text { text, at, align: Align::Left, size: TITLE_SIZE, color: INK });
        let origin = corner + PADDING + Vec2::Y * TITLE_HEIGHT;
        Painter::new(panel, &wiring, origin, &mut shapes).paint();
        corner.y += size.y + MARGIN;
    }
    Drawing { size: Vec2::new(width + 2.0 * MARGIN, corner.y), shapes }
}

struct Painter<'a> {
    panel: &'a Panel,
    wiring: &'a Wiring,
    /// Each grid's top left in the drawing.
    origins: Vec<Vec2>,
    shapes: &'a mut Vec<Shape>,
}

impl<'a> Painter<'a> {
    fn new(panel: &'a Panel, wiring: &'a Wiring, origin: Vec2, shapes: &'a mut Vec<Shape>) -> Self {
        let mut origins = vec![origin];
        for cell in &wiring.layout.cells[..panel.nodes.len()] {
            origins.push(origins[cell.group] + cell.corner() + inset(cell));
        }
        Self { panel, wiring, origins, shapes }
    }

    fn paint(mut self) {
        for (node, heading) in self.wiring.headings.iter().enumerate() {
            heading.iter().for_each(|heading| self.node(node, heading));
        }
        let wires = self.panel.edges.iter().zip(&self.wiring.wires);
        wires.clone().for_each(|(edge, wire)| self.line(edge, wire));
        wires.for_each(|(edge, wire)| self.label(edge, wire));
    }

    fn corner(&self, cell: usize) -> Vec2 {
        let cell = &self.wiring.layout.cells[cell];
        self.origins[cell.group] + cell.corner()
    }

    fn text(&mut self, text: &str, at: Vec2, align: Align, size: f32, color: Rgb) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text { text: text.to_owned(), at, align, size, color });
        }
    }

    fn node(&mut self, node: usize, heading: &Heading) {
        let cell = self.wiring.layout.cells[node];
        let (corner, size) = (self.corner(node), cell.size);
        let kind = self.panel.nodes[node].kind;
        let nested_oddly = self.panel.lineage(node).count() % 2 == 1;
        let (class, radius, fill, border) = match kind {
            NodeKind::State => ("state", 7.0, [222, 231, 245], [112, 132, 166]),
            NodeKind::Start => ("start", 7.0, [255, 214, 158], [204, 120, 20]),
            NodeKind::AnyState => ("any-state", 17.0, [196, 236, 236], ANY_STATE),
            NodeKind::Entry => ("entry", 17.0, [204, 237, 208], [48, 128, 66]),
            NodeKind::Exit => ("exit", 17.0, [250, 212, 208], [184, 66, 56]),
            NodeKind::Cluster if nested_oddly => {
                ("cluster", 10.0, [241, 239, 250], [156, 148, 196])
            }
            NodeKind::Cluster => ("cluster", 10.0, [250, 249, 254], [156, 148, 196]),
        };
        self.shapes.push(Shape::Box { class, corner, size, radius, fill, border });

        let (align, across) = match kind {
            NodeKind::Cluster => (Align::Left, 16.0),
            _ => (Align::Center, size.x / 2.0),
        };
        let middle = corner + Vec2::new(across, cell.head / 2.0);
        let rise = if heading.detail.is_empty() { 0.0 } else { 8.0 };
        self.text(&heading.name, middle - Vec2::Y * rise, align, NAME_SIZE, INK);
        self.text(&heading.detail, middle + Vec2::Y * 9.0, align, SMALL_SIZE, FAINT_INK);
    }

    fn color(&self, edge: &Edge) -> Rgb {
        match self.panel.nodes[edge.from].kind {
            _ if edge.muted => MUTED,
            NodeKind::AnyState => ANY_STATE,
            _ if self.panel.is_busy() => LINE_COLORS[edge.from % LINE_COLORS.len()],
            _ => LINE_COLORS[0],
        }
    }

    /// Where a hop leaves its cell, leaves that column, enters the next, and meets the cell there.
    fn waypoints(&self, hop: Hop) -> [Vec2; 4] {
        let layout = &self.wiring.layout;
        let [[a, b], [d, c]] = [hop.from_side, 1 - hop.from_side].map(|side| {
            let end = layout.links[hop.link][side];
            let cell = &layout.cells[end.cell];
            let sides = [cell.corner().x, cell.corner().x + cell.size.x];
            [sides, layout.grids[cell.group].spans[cell.column]].map(|span| {
                self.origins[cell.group] + Vec2::new(span[1 - side], layout.height_of(end))
            })
        });
        [a, b, c, d]
    }

    fn line(&mut self, edge: &Edge, wire: &Wire) {
        let mut steps = Vec::new();
        let (mut pen, mut heading) = (Vec2::ZERO, Vec2::ZERO);
        for (index, &hop) in wire.hops.iter().enumerate() {
            let [start, leave, mut enter, end] = self.waypoints(hop);
            let onward = if hop.from_side == 0 { Vec2::X } else { -Vec2::X };
            if index == 0 {
                steps.push(Step::Move(start));
            } else if onward != heading {
                let bulge = heading * 8.0;
                steps.push(Step::Curve([pen + bulge, start + bulge, start]));
            }
            (pen, heading) = (end, onward);
            if index + 1 == wire.hops.len() {
                // The line must be level by the time that it reaches the arrowhead's base.
                pen -= heading * ARROWHEAD.x;
                enter = if (pen - enter).dot(heading) < 0.0 { pen } else { enter };
            }
            let handle = Vec2::X * (enter.x - leave.x) / 2.0;
            steps.extend([
                Step::Line(leave),
                Step::Curve([leave + handle, enter - handle, enter]),
                Step::Line(pen),
            ]);
        }
        let color = self.color(edge);
        let wing = Vec2::Y * ARROWHEAD.y;
        let corners = [pen + heading * ARROWHEAD.x, pen + wing, pen - wing];
        self.shapes.extend([
            Shape::Line { steps, color, dashed: edge.muted },
            Shape::Arrowhead { corners, color },
        ]);
    }

    fn label(&mut self, edge: &Edge, wire: &Wire) {
        let Wire { label, label_cell, reach, .. } = wire;
        if label.size.x == 0.0 {
            return;
        }
        let (corner, size, border) = (self.corner(*label_cell), label.size, self.color(edge));
        self.shapes.push(Shape::Box {
            class: "label",
            corner,
            size,
            radius: 5.0,
            fill: WHITE,
            border,
        });

        let lines_width = size.x - label.tag_width;
        let (tag_left, lines_left) =
            if *reach == Reach::FromTag { (0.0, label.tag_width) } else { (lines_width, 0.0) };
        if label.tag_width > 0.0 {
            let (corner, size) = (corner + Vec2::X * tag_left, size.with_x(label.tag_width));
            self.shapes.push(Shape::Box {
                class: "tag",
                corner,
                size,
                radius: 5.0,
                fill: border,
                border,
            });
            self.text(&label.tag, corner + size / 2.0, Align::Center, SMALL_SIZE, WHITE);
        }
        let ink = if edge.muted { MUTED } else { INK };
        for (row, line) in label.lines.iter().enumerate() {
            let down = (row as f32 - (label.lines.len() - 1) as f32 / 2.0) * LINE_HEIGHT;
            let at = corner + Vec2::new(lines_left + lines_width / 2.0, size.y / 2.0 + down);
            self.text(line, at, Align::Center, SMALL_SIZE, ink);
        }
    }
}
