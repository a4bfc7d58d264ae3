use std::path::PathBuf;

use sinew_assets::schema;

use crate::console;
use crate::failure::Outcome;
use crate::recording::save;

/// Print the JSON Schema of a text format, for completion in editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew schema controller --out controller.schema.json")]
pub(crate) struct Schema {
    /// The kind of file
    #[arg(default_value = "controller")]
    format: Format,
    /// Write it to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    Controller,
    Script,
}

impl Schema {
    pub(super) fn run(self) -> Outcome {
        let text = match self.format {
            Format::Controller => schema::controller(),
            Format::Script => schema::script(),
        };
        match self.out {
            Some(out) => save(&out, text),
            None => console::print(text.trim_end()),
        }
    }
}
