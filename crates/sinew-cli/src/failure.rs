//! The ways that a command ends early, and the exit status of each.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use sinew::Report;

use crate::console;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// Faults in files, with their lines.
    Report(Report),
    /// Any other wrong input, as `what is wrong; what to do`.
    Message(String),
    /// Arguments that make no sense together.
    Usage(String),
    /// A check failed, and the command has said why.
    Explained,
    /// Whoever reads standard output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn in_file(file: impl AsRef<Path>, problem: impl Display) -> Self {
        Self::Message(format!("{}: {problem}", file.as_ref().display()))
    }

    pub(crate) fn exit(self) -> ExitCode {
        match &self {
            Self::Report(report) => console::report(report),
            Self::Message(message) | Self::Usage(message) => console::error(message),
            Self::Explained | Self::ClosedPipe => {}
        }
        match self {
            Self::ClosedPipe => ExitCode::SUCCESS,
            Self::Usage(_) => ExitCode::from(2),
            _ => ExitCode::FAILURE,
        }
    }
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Report(report)
    }
}

impl From<sinew::assets::Error> for Failure {
    fn from(error: sinew::assets::Error) -> Self {
        Self::Report(error.into())
    }
}

impl From<sinew_preview::Error> for Failure {
    fn from(error: sinew_preview::Error) -> Self {
        Self::Message(error.to_string())
    }
}
