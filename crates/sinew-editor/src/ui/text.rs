//! Text that is painted by hand into a given room.

use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align, Color32, FontId, Galley, Painter};

/// `text` in at most `rows` of `width`, ending in an ellipsis if it needs more. It takes the colour
/// that it is painted with. If it may have several rows, they are centred on its origin.
pub(crate) fn fitted(
    painter: &Painter,
    text: &str,
    font: FontId,
    width: f32,
    rows: usize,
) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, Color32::PLACEHOLDER);
    // Whole points let the layout be reused while the room changes by fractions.
    let max_width = width.floor().max(1.0);
    job.wrap = TextWrapping { max_width, max_rows: rows, break_anywhere: rows == 1, ..job.wrap };
    job.halign = if rows > 1 { Align::Center } else { Align::LEFT };
    painter.layout_job(job)
}
