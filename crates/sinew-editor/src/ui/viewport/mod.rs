//! The character.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct ViewportPanel {}

impl ViewportPanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        _workspace: &mut Workspace,
        _gpu: Option<&eframe::egui_wgpu::RenderState>,
    ) {
        super::widgets::placeholder(ui, "ViewportPanel");
    }
}
