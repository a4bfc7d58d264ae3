//! Results to standard output; warnings, errors and progress to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use sinew::Report;

use crate::failure::{Failure, Outcome};

/// Prints a result and a line break.
pub(crate) fn print(text: impl Display) -> Outcome {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Message(format!("cannot write to standard output: {error}")),
    })
}

/// On one line.
pub(crate) fn json(value: &impl Serialize) -> Outcome<String> {
    serde_json::to_string(value).map_err(|error| Failure::Message(error.to_string()))
}

pub(crate) fn print_json(value: &impl Serialize) -> Outcome {
    print(json(value)?)
}

/// Says something that is no result. Colours reach only a terminal.
pub(crate) fn note(text: impl Display) {
    // If standard error is closed, there is nobody left to tell.
    writeln!(anstream::stderr(), "{text}").ok();
}

pub(crate) fn warning(message: impl Display) {
    note(format_args!("\x1b[1;33mwarning\x1b[0m: {}", printable(message)));
}

pub(crate) fn error(message: impl Display) {
    note(format_args!("\x1b[1;91merror\x1b[0m: {}", printable(message)));
}

pub(crate) fn report(report: &Report) {
    if !report.is_empty() {
        note(format_args!("{}\n", report.colored()));
    }
}

/// Keeps a name from a file from breaking a line or steering the terminal.
pub(crate) fn printable(text: impl Display) -> String {
    text.to_string().replace(char::is_control, "\u{fffd}")
}

/// `1 clip`, `2 clips`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub(crate) fn progress(doing: &'static str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style.progress_chars("=> "));
    bar.with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// The width that lines up these names, unless one is absurdly long.
pub(crate) fn column_width(names: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    names.into_iter().map(|name| name.as_ref().chars().count()).max().unwrap_or(0).min(60)
}
