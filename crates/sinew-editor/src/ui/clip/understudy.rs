//! Choosing another character to try a clip on.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Frame, Modal, Ui};
use sinew::LoadedModel;

use crate::ui::job::Job;
use crate::ui::shell::path_prompt::{PathPrompt, Wanted};

#[derive(Clone, PartialEq)]
enum Choice {
    Mannequin,
    Brute,
    File(PathBuf),
}

#[derive(Default)]
pub(super) struct Understudy {
    /// `None` for the controller's own character.
    choice: Option<Choice>,
    model: Job<Choice, Result<LoadedModel, String>>,
    prompt: Option<PathPrompt>,
}

impl Understudy {
    /// `None` for the controller's own character.
    pub(super) fn name(&self) -> Option<String> {
        Some(match self.choice.as_ref()? {
            Choice::Mannequin => "the mannequin".into(),
            Choice::Brute => "the brute".into(),
            Choice::File(path) => path.file_name().unwrap_or(path.as_ref()).display().to_string(),
        })
    }

    /// The one that is chosen, once it has been read.
    pub(super) fn model(&mut self, ctx: &Context) -> Option<Result<LoadedModel, String>> {
        let is_read = self.model.want(ctx, self.choice.clone()?, |choice| match choice {
            Choice::Mannequin => Ok(sinew::builtin::mannequin()),
            Choice::Brute => Ok(sinew::builtin::brute()),
            Choice::File(path) => sinew::load_model(path).map_err(|report| {
                let problem = report.first().map(|p| format!("{}; {}", p.message, p.remedy));
                problem.unwrap_or_default()
            }),
        });
        self.model.latest().filter(|_| is_read).map(|(_, model)| model.clone())
    }

    /// `folder` is where to look for another model first.
    pub(super) fn menu(&mut self, ui: &mut Ui, folder: &Path) {
        let title = self.name().map_or("Preview on…".into(), |name| format!("On {name}"));
        let menu = ui.menu_button(title, |ui| {
            ui.selectable_value(&mut self.choice, None, "Its own character");
            ui.selectable_value(&mut self.choice, Some(Choice::Mannequin), "The mannequin");
            ui.selectable_value(&mut self.choice, Some(Choice::Brute), "The brute");
            if ui.button("Another model…").clicked() {
                self.prompt = Some(PathPrompt::new(Wanted::File, folder, ""));
            }
        });
        menu.response.accessible_name("Preview on");

        let Some(prompt) = &mut self.prompt else { return };
        let frame = Frame::popup(ui.style()).inner_margin(16);
        let dialog =
            Modal::new(ui.make_persistent_id("preview on")).frame(frame).show(ui.ctx(), |ui| {
                ui.heading("Preview on another model");
                prompt.show(ui, "Preview")
            });
        self.prompt.take_if(|_| dialog.should_close() || dialog.inner.is_some());
        self.choice = dialog.inner.map(Choice::File).or(self.choice.take());
    }
}
