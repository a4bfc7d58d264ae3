use std::path::{Path, PathBuf};

use sinew::Pose;
use sinew::assets::script::Runner;

use super::Observer;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::recording::save;

/// A file is held in memory until the run succeeds, so that none is left half written.
const MAX_BYTES: usize = 1 << 30;

pub(super) struct TraceFile {
    /// `None` for standard output.
    path: Option<PathBuf>,
    has_nodes: bool,
    text: String,
}

impl TraceFile {
    pub(super) fn new(path: &Path, has_nodes: bool) -> Self {
        Self { path: (path != "-").then(|| path.to_owned()), has_nodes, text: String::new() }
    }
}

impl Observer for TraceFile {
    fn needs_pose(&self) -> bool {
        self.has_nodes
    }

    fn observe(&mut self, runner: &Runner, pose: &Pose) -> Outcome {
        if runner.ticks() == 0 {
            return Ok(());
        }
        let trace = runner.trace();
        let line = console::json(&if self.has_nodes { trace.with_nodes(pose) } else { trace })?;
        let Some(path) = &self.path else { return console::print(line) };
        if self.text.len() > MAX_BYTES {
            return Err(Failure::in_file(
                path,
                "it would pass 1 GiB; redirect `--trace -` instead",
            ));
        }
        self.text.extend([&line, "\n"]);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Outcome {
        self.path.iter().try_for_each(|path| save(path, &self.text))
    }
}
