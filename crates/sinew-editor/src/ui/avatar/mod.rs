//! The bone map and masks.

use eframe::egui::Ui;

use crate::Workspace;

#[derive(Default)]
pub(crate) struct AvatarPanel {}

impl AvatarPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, _workspace: &mut Workspace) {
        super::widgets::placeholder(ui, "AvatarPanel");
    }
}
