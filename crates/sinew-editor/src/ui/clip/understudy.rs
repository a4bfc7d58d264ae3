//! Choosing another character to try a clip on.

use std::path::PathBuf;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Context, PopupCloseBehavior, Ui};
use sinew::LoadedModel;

use crate::ui::job::Job;
use crate::ui::widgets;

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
    /// The system's dialog, while it is open.
    dialog: Option<Job<(), Option<PathBuf>>>,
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

    pub(super) fn menu(&mut self, ui: &mut Ui) {
        let ask = |()| rfd::FileDialog::new().set_title("Preview on").pick_file();
        if let Some(dialog) = &mut self.dialog
            && dialog.want(ui.ctx(), (), ask)
        {
            let path = dialog.latest().and_then(|(_, path)| path.take());
            (self.choice, self.dialog) = (path.map(Choice::File).or(self.choice.take()), None);
        }
        let title = self.name().map_or("Preview on…".into(), |name| format!("On {name}"));
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::new(title).config(config).ui(ui, |ui| {
            ui.set_width(240.0);
            let before = self.choice.clone();
            ui.selectable_value(&mut self.choice, None, "Its own character");
            ui.selectable_value(&mut self.choice, Some(Choice::Mannequin), "The mannequin");
            ui.selectable_value(&mut self.choice, Some(Choice::Brute), "The brute");
            ui.separator();
            if ui.button("Another model…").clicked() {
                self.dialog.get_or_insert_default();
                ui.close();
            }
            if let Some(path) =
                widgets::text_field(ui, "Model to preview on", "", "or type its path")
            {
                self.choice = Some(Choice::File(path.trim().into()));
            }
            if self.choice != before {
                ui.close();
            }
        });
        button.accessible_name("Preview on");
    }
}
