//! The dialog that saves the run as a script.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Modal, TextEdit, Ui};
use sinew::assets::script::Script;

use crate::Workspace;
use crate::ui::theme;

pub(super) struct SaveDialog {
    path: String,
    expects: bool,
    /// Why the last try failed.
    error: Option<String>,
}

impl SaveDialog {
    /// It suggests a file beside the `controller`.
    pub(super) fn new(controller: Option<&Path>) -> Self {
        let path =
            controller.map_or(PathBuf::from("run.toml"), |own| own.with_extension("run.toml"));
        let path = std::path::absolute(&path).unwrap_or(path);
        Self { path: path.to_string_lossy().into(), expects: true, error: None }
    }

    /// Returns whether it is done with.
    pub(super) fn show(&mut self, ui: &Ui, workspace: &mut Workspace) -> bool {
        let modal = Modal::new(ui.make_persistent_id("save the run")).show(ui.ctx(), |ui| {
            ui.set_width(460.0);
            ui.heading("Save the run as a script");
            ui.weak("`sinew run --script` plays it to the same states.");
            let field = TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY);
            if ui.add(field).accessible_name("The script's file").changed() {
                self.error = None;
            }
            ui.checkbox(&mut self.expects, "Expect each change of state, so that it is a test");
            if let Some(error) = &self.error {
                ui.colored_label(theme::ERROR, error);
            }
            let verb = if Path::new(&self.path).exists() {
                "Replace the script"
            } else {
                "Save the script"
            };
            let (saves, cancels) = ui
                .horizontal(|ui| {
                    let save = ui.add_enabled(!self.path.trim().is_empty(), Button::new(verb));
                    (save.clicked(), ui.button("Cancel").clicked())
                })
                .inner;
            if saves {
                self.error = self.save(workspace).err();
            }
            cancels || saves && self.error.is_none()
        });
        modal.inner || modal.should_close()
    }

    /// It replaces nothing but another script.
    fn save(&self, workspace: &mut Workspace) -> Result<(), String> {
        let Some(run) = &workspace.run else { return Ok(()) };
        let is_script = || {
            let bytes = sinew::assets::read_file(&self.path, &Default::default());
            bytes.is_ok_and(|bytes| matches!(Script::count_steps(&bytes, &self.path), Ok(Some(_))))
        };
        if Path::new(&self.path).exists() && !is_script() {
            return Err("That file is not a script, and is left alone; choose another name".into());
        }
        let saved = sinew::assets::write_atomically(&self.path, run.script(self.expects));
        saved.map_err(|error| error.to_string())?;
        workspace.notify(format!("Saved the run as {}", self.path));
        Ok(())
    }
}
