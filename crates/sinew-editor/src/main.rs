//! The `sinew-editor` program.

use eframe::egui::ViewportBuilder;
use sinew_editor::{Editor, Project};

fn main() -> eframe::Result {
    let viewport = ViewportBuilder::default().with_inner_size([1440.0, 900.0]);
    eframe::run_native(
        "Sinew",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| {
            Editor::style(&creation.egui_ctx);
            Ok(Box::new(Editor::new(Project::builtin(), creation.wgpu_render_state.clone())))
        }),
    )
}
