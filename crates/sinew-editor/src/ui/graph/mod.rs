//! States and transitions.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct GraphPanel {}

impl GraphPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        super::widgets::placeholder(ui, "GraphPanel");
    }
}
