use std::{fmt, io};

/// What kind of fault an [`Error`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it names, does not exist.
    NotFound,
    /// The system refused to read or write.
    Io,
    /// The content is in no format that Sinew knows.
    UnknownFormat,
    /// The file is Git LFS's placeholder for the real one.
    LfsPointer,
    /// The file is cut short, or breaks its format's rules.
    Malformed,
    /// The file is valid, but needs something that this build lacks.
    Unsupported,
    /// The file passes one of the [`Limits`](crate::Limits).
    Limit,
    /// A path leads out of the model's folder.
    OutsideFolder,
    /// A setting makes no sense, or none for this file.
    Settings,
}

/// Where in a file something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// No one part of it.
    #[default]
    File,
    /// A path through its structure, such as `accessors[3].count`, or a part by its name.
    Path(String),
    /// A line, counted from 1.
    Line(usize),
    /// An offset from its start.
    Byte(usize),
}

impl From<String> for Place {
    fn from(path: String) -> Self {
        Self::Path(path)
    }
}

impl From<&str> for Place {
    fn from(path: &str) -> Self {
        Self::Path(path.to_owned())
    }
}

impl Place {
    /// Writes `file: place: `, leaving out whichever is unknown.
    pub(crate) fn write_prefix(&self, file: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !file.is_empty() {
            write!(f, "{file}: ")?;
        }
        match self {
            Self::File => Ok(()),
            Self::Path(path) => write!(f, "{path}: "),
            Self::Line(line) => write!(f, "line {line}: "),
            Self::Byte(offset) => write!(f, "byte {offset}: "),
        }
    }
}

/// Why a file could not be read or written. Shown as `file: place: problem; remedy`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What to match on.
    pub kind: ErrorKind,
    /// The file at fault; empty for data that came from none.
    pub file: String,
    /// Where in it.
    pub place: Place,
    /// What is wrong, as a clause.
    pub problem: String,
    /// What to do about it, as a clause.
    pub remedy: String,
}

impl Error {
    /// An error with no file or place yet.
    pub fn new(kind: ErrorKind, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (problem, remedy) = (problem.into(), remedy.into());
        Self { kind, file: String::new(), place: Place::File, problem, remedy }
    }

    /// A file that breaks its format's rules, which only a new export can mend.
    pub fn malformed(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, problem, "export or download the file again")
    }

    /// Names the file, unless a more exact one is already named.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        if self.file.is_empty() {
            self.file = file.to_string();
        }
        self
    }

    /// Names the place, unless a more exact one is already named.
    #[must_use]
    pub fn at(mut self, place: impl Into<Place>) -> Self {
        if self.place == Place::File {
            self.place = place.into();
        }
        self
    }

    #[allow(dead_code, reason = "a build with every feature lacks nothing")]
    pub(crate) fn needs_feature(what: &str, feature: &str) -> Self {
        let remedy = format!("build sinew-assets with its `{feature}` feature");
        Self::new(ErrorKind::Unsupported, format!("this build cannot read {what}"), remedy)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => {
                Self::new(ErrorKind::NotFound, "no such file or folder", "check the path")
            }
            _ => Self::new(ErrorKind::Io, error.to_string(), "check the path and its permissions"),
        }
    }
}

impl From<sinew_pose::Error> for Error {
    fn from(error: sinew_pose::Error) -> Self {
        match error {
            sinew_pose::Error::Invalid { place, problem } => Self::malformed(problem).at(place),
            sinew_pose::Error::UnknownName(name) => {
                Self::new(ErrorKind::Malformed, name.problem(), name.remedy())
            }
            other => Self::malformed(other.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.write_prefix(&self.file, f)?;
        write!(f, "{}; {}", self.problem, self.remedy)
    }
}

impl std::error::Error for Error {}
