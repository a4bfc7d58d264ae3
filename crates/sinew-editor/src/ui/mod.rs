//! The window and its panels.

mod avatar;
mod clip;
mod graph;
mod inspector;
mod job;
mod layout;
mod parameters;
mod picker;
mod sources;
mod text;
mod theme;
mod time_travel;
mod tree;
mod viewport;
mod widgets;

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;

use self::layout::Panels;
use crate::{Project, Run, Workspace};

/// The whole interface.
pub struct Editor {
    /// What it shows.
    pub workspace: Workspace,
    panels: Panels,
    gpu: Option<RenderState>,
}

impl Editor {
    /// Without a `gpu`, all works but the viewport's picture.
    pub fn new(project: Project, gpu: Option<RenderState>) -> Self {
        Self { workspace: Workspace::new(project), panels: Panels::default(), gpu }
    }

    /// Gives `context` the editor's look. Call it before the first frame.
    pub fn style(context: &egui::Context) {
        theme::install(context);
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.workspace.update(ui.input(|input| input.stable_dt));
        self.panels.show(ui, &mut self.workspace, self.gpu.as_ref());
        self.workspace.commit();
        if self.workspace.run.as_ref().is_some_and(Run::is_playing) {
            ui.ctx().request_repaint();
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
