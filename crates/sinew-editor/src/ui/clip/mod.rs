//! A clip's timeline.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct ClipPanel {}

impl ClipPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        super::widgets::placeholder(ui, "ClipPanel");
    }
}
