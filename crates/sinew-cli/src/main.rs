//! The `sinew` program. Each command is a file in `commands`, with its arguments and a `run`.

mod args;
mod commands;
mod console;
mod failure;
mod grid;
mod recording;
mod subject;

use std::process::ExitCode;

use clap::Parser;

/// Character animation: run, check, draw and measure controllers and models.
#[derive(Parser)]
#[command(name = "sinew", version, after_help = "Example:\n  sinew demo")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.exit(),
    }
}
