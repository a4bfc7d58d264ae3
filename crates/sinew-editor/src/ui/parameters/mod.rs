//! The parameters' live controls.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct ParametersPanel {}

impl ParametersPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        super::widgets::placeholder(ui, "ParametersPanel");
    }
}
