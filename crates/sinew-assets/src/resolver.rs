//! How a reader reaches the files that a model names.

use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::io;
use std::path::PathBuf;

use crate::{Error, ErrorKind, ImportSettings, Limits, read_file};

/// Supplies a model's buffers and textures: from a disk, an archive, or an engine's asset system.
///
/// Any `Fn(&str) -> Result<Vec<u8>, Error>` is one, and an `io::Error` converts to an [`Error`].
pub trait Resolver {
    /// The bytes of `path`, which has `/` between its parts and starts from the model's folder.
    /// It stays inside that folder unless [`ImportSettings::allow_outside_paths`] is set.
    fn read(&self, path: &str) -> Result<Vec<u8>, Error>;

    /// The names of the files in `folder`, which is empty or ends with `/`, if they are known.
    /// The nearest is suggested for a file that is missing.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The names of the folders in `folder`, if they are known. Unity's assets name each other by
    /// GUID, so they can only be found through this and [`list`](Self::list).
    fn folders(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}

impl<F: Fn(&str) -> Result<Vec<u8>, Error>> Resolver for F {
    fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self(path)
    }
}

/// Reads from a folder on disk. Neither `..` nor a link leads out of it, unless that is allowed.
#[derive(Clone, Debug)]
pub struct FolderResolver {
    folder: PathBuf,
    confined: bool,
    limits: Limits,
}

impl FolderResolver {
    /// Reads from `folder`, within the limits and the confinement that `settings` ask for.
    pub fn new(folder: impl Into<PathBuf>, settings: &ImportSettings) -> Self {
        let folder = Some(folder.into()).filter(|folder| !folder.as_os_str().is_empty());
        Self {
            folder: folder.unwrap_or_else(|| ".".into()),
            confined: !settings.allow_outside_paths,
            limits: settings.limits,
        }
    }

    fn names(&self, folder: &str, is_wanted: fn(&DirEntry) -> bool) -> Vec<String> {
        let entries = self.folder.join(folder).read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter(is_wanted).filter_map(|e| e.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

impl Resolver for FolderResolver {
    fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let real = self.folder.join(path).canonicalize()?;
        if self.confined && !real.starts_with(self.folder.canonicalize()?) {
            return Err(outside_folder());
        }
        read_file(real, &self.limits)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.names(folder, |entry| entry.path().is_file())
    }

    /// Links are left out, since they could lead round in a circle.
    fn folders(&self, folder: &str) -> Vec<String> {
        self.names(folder, |entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
    }
}

/// Files held in memory, by path. An empty one suits a model that names no other file.
#[derive(Clone, Debug, Default)]
pub struct MemoryResolver(BTreeMap<String, Vec<u8>>);

impl MemoryResolver {
    /// Holds no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    #[must_use]
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(normalize(path), bytes.into());
        self
    }

    /// The paths within `folder`, from there.
    fn below(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.0.range(folder.to_owned()..).map_while(move |(path, _)| path.strip_prefix(folder))
    }
}

impl Resolver for MemoryResolver {
    fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.0.get(path).cloned().ok_or_else(|| io::Error::from(io::ErrorKind::NotFound).into())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.below(folder).filter(|name| !name.contains('/')).map(str::to_owned).collect()
    }

    fn folders(&self, folder: &str) -> Vec<String> {
        let names = self.below(folder).filter_map(|path| Some(path.split_once('/')?.0));
        let mut names: Vec<&str> = names.filter(|&name| name != "..").collect();
        names.dedup();
        names.into_iter().map(str::to_owned).collect()
    }
}

/// Makes a path from inside a file into one that a [`Resolver`] may be given.
pub(crate) fn confine(path: &str, allow_outside: bool) -> Result<String, Error> {
    let path = normalize(path);
    let first = path.split('/').next().unwrap_or_default();
    // A colon makes a drive or a URL.
    let leaves = path.starts_with('/') || first == ".." || first.contains(':');
    if leaves && !allow_outside { Err(outside_folder()) } else { Ok(path) }
}

/// The last part of a path, whichever system wrote it.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Takes either kind of slash, and resolves `.` and `..` as far as the text allows.
pub(crate) fn normalize(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

fn outside_folder() -> Error {
    let remedy = "move it inside, or set `allow_outside_paths` if you trust the model";
    Error::new(ErrorKind::OutsideFolder, "it lies outside the model's folder", remedy)
}
