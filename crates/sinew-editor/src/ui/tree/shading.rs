//! Pictures of which child has the weight where.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Color32, Mesh, Pos2, Rgba, Shape, pos2};
use sinew::animator::TreeInfo;

use crate::ui::theme;

/// The most cells along a plane's side. Weighing a point takes time by the square of the children.
const MAX_CELLS: usize = 48;
const WORK: usize = 600;

/// Each child's weight as a hill. `to_screen` takes the parameter and a weight, upside down.
pub(super) fn line(info: &TreeInfo, to_screen: RectTransform) -> Shape {
    let area = *to_screen.to();
    let mut knots: Vec<f32> = info.positions().iter().map(|[x, _]| *x).collect();
    knots.extend([to_screen.from().left(), to_screen.from().right()]);
    knots.sort_by(f32::total_cmp);
    let weights: Vec<Vec<f32>> = knots.iter().map(|&x| info.weights(&[x])).collect();
    let mut shapes = Vec::new();
    for (xs, weights) in knots.windows(2).zip(weights.windows(2)) {
        for child in (0..info.positions().len()).filter(|&i| weights[0][i] + weights[1][i] > 0.0) {
            let top = [0, 1].map(|end| {
                let x = to_screen.transform_pos(pos2(xs[end], 0.0)).x;
                pos2(x, area.bottom() - area.height() * weights[end][child])
            });
            let (colour, mut hill) = (theme::series(child), Mesh::default());
            let base = top.map(|point| pos2(point.x, area.bottom()));
            base.iter()
                .chain(&top)
                .for_each(|&at| hill.colored_vertex(at, colour.gamma_multiply(0.13)));
            hill.indices = vec![0, 1, 2, 1, 2, 3];
            shapes.extend([Shape::mesh(hill), Shape::line_segment(top, (1.5, colour))]);
        }
    }
    Shape::Vec(shapes)
}

/// The children's colours, mixed by their weights at each point.
pub(super) fn plane(info: &TreeInfo, to_screen: RectTransform) -> Shape {
    let cells = (WORK / info.positions().len().max(1)).clamp(4, MAX_CELLS) as u32;
    let (mut mesh, to_values) = (Mesh::default(), to_screen.inverse());
    for (row, column) in (0..=cells).flat_map(|row| (0..=cells).map(move |column| (row, column))) {
        let at: Pos2 = to_screen.to().lerp_inside([column, row].map(|i| i as f32 / cells as f32));
        let weights = info.weights(&<[f32; 2]>::from(to_values.transform_pos(at)));
        let shares =
            weights.iter().enumerate().map(|(i, &weight)| Rgba::from(theme::series(i)) * weight);
        let mix = Color32::from(shares.fold(Rgba::TRANSPARENT, |sum, share| sum + share));
        let heaviest = weights.iter().copied().fold(0.0, f32::max);
        mesh.colored_vertex(at, mix.gamma_multiply(0.04 + 0.26 * heaviest.min(1.0)));
        if row > 0 && column > 0 {
            let (here, above) = (row * (cells + 1) + column, (row - 1) * (cells + 1) + column);
            mesh.indices.extend([here, here - 1, above, above, here - 1, above - 1]);
        }
    }
    Shape::mesh(mesh)
}
