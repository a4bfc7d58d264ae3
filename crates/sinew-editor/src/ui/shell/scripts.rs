//! Plays a script that is opened or dropped.

use std::path::Path;

use sinew::assets::script::Script;
use sinew::assets::{Limits, read_file};
use sinew::{Problem, Report};

use crate::Workspace;
use crate::project::Encoding;

/// The file's text, if it is a script.
pub(super) fn read(path: &Path) -> Option<String> {
    path.extension().filter(|extension| extension.eq_ignore_ascii_case("toml"))?;
    let (text, _) = Encoding::decode(&read_file(path, &Limits::default()).ok()?);
    // A large controller is not parsed twice, as few have this word at the start of a line.
    let starts_steps =
        |line: &str| line.trim_start_matches([' ', '\t', '[', '"', '\'']).starts_with("steps");
    let is_script =
        text.lines().any(starts_steps) && Script::count_steps(text.as_bytes(), "") != Ok(None);
    is_script.then_some(text)
}

/// Makes it the recording of the open controller.
pub(super) fn play(path: &Path, text: &str, workspace: &mut Workspace) -> Result<(), Report> {
    let fault = |message: &str, remedy| {
        Problem::error("bad-file", &path.to_string_lossy(), message, remedy)
    };
    let unready =
        || fault("it is a script, and no controller is running", "open its controller first");
    let run = workspace.run.as_mut().ok_or_else(unready)?;
    Script::load(path, run.character())?;
    let left_out = run
        .load_script(text)
        .map_err(|error| fault(error.message(), "play it with `sinew run`"))?;
    run.set_playing(true);
    let left_out: Vec<String> = (left_out.iter())
        .map(|key| if key == "at" { "its latest steps".into() } else { format!("`{key}`") })
        .collect();
    if !left_out.is_empty() {
        workspace.notify(format!(
            "The script plays without {}; `sinew run` has it all",
            left_out.join(", ")
        ));
    }
    Ok(())
}
