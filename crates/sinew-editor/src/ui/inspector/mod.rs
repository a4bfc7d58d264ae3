//! Every field of what is selected.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct Inspector {}

impl Inspector {
    pub(crate) fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        super::widgets::placeholder(ui, "Inspector");
    }
}
