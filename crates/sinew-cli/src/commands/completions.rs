use clap::CommandFactory;
use clap_complete::Shell;

use crate::failure::Outcome;
use crate::{Cli, console};

/// Print the script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sinew completions fish > ~/.config/fish/completions/sinew.fish"
)]
pub(crate) struct Completions {
    /// The shell that will run it
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Outcome {
        // Written straight to a closed pipe, it would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "sinew", &mut script);
        console::print(String::from_utf8_lossy(&script).trim_end())
    }
}
