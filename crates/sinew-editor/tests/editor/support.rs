//! Opens the editor with no window.

use std::path::{Path, PathBuf};

use egui_kittest::Harness;
use sinew_editor::{Editor, Project};
use tempfile::TempDir;

/// The editor at 1440 by 900. Each step is a sixtieth of a second.
pub(crate) type Window = Harness<'static, Editor>;

/// With no GPU, once `project` has loaded.
pub(crate) fn window(project: Project) -> Window {
    let mut window = Harness::builder()
        .with_size([1440.0, 900.0])
        .with_step_dt(1.0 / 60.0)
        .allow_missing_glyphs()
        .with_context_setup(Editor::style)
        .build_ui_state(|ui, editor: &mut Editor| editor.show(ui), Editor::new(project, None));
    settle(&mut window);
    window
}

/// Handles the queued input, waits for any loading that it causes, and shows the result.
pub(crate) fn settle(window: &mut Window) {
    window.run_steps(2);
    window.state_mut().wait();
    window.run_steps(2);
    window.check_accessibility();
}

/// A folder with the built-in files, such as `mannequin.glb` and `mannequin.toml`.
pub(crate) fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in sinew::builtin::FILES {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// Opens `text` as `hero.toml` in a new [`folder`].
pub(crate) fn open(text: &str) -> (Window, TempDir) {
    let folder = folder();
    let path = folder.path().join("hero.toml");
    std::fs::write(&path, text).unwrap();
    (window(Project::open(path)), folder)
}

/// The document as it stands.
pub(crate) fn text(window: &Window) -> String {
    window.state().workspace.project.document().text().to_owned()
}

/// A file of the corpus.
pub(crate) fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("SINEW_CORPUS").expect("set SINEW_CORPUS")).join(path)
}
