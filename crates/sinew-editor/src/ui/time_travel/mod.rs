//! The recorded run.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct TimeTravelPanel {}

impl TimeTravelPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        super::widgets::placeholder(ui, "TimeTravelPanel");
    }
}
