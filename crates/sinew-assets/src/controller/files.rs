//! The files that a controller or a script names, by paths that start from its folder.

use std::path::{Path, PathBuf};

use sinew_pose::UnknownName;

use crate::resolver::{file_name, normalize};
use crate::{Error, ErrorKind, FolderResolver, ImportSettings, Imported, Resolver};

pub(crate) struct Files<'a> {
    /// What messages put before a path.
    folder: PathBuf,
    store: Store<'a>,
}

enum Store<'a> {
    Disk(FolderResolver),
    Given(&'a dyn Resolver),
}

impl<'a> Files<'a> {
    pub(crate) fn beside(controller: &Path, settings: &ImportSettings) -> Self {
        let folder = controller.parent().unwrap_or(controller).to_owned();
        let unconfined = ImportSettings { allow_outside_paths: true, ..settings.clone() };
        Self { store: Store::Disk(FolderResolver::new(&folder, &unconfined)), folder }
    }

    pub(crate) fn from_resolver(controller: &str, resolver: &'a dyn Resolver) -> Self {
        Self { folder: folder_of(controller).into(), store: Store::Given(resolver) }
    }

    /// What messages call the file.
    pub(super) fn name(&self, path: &str) -> String {
        self.folder.join(path).to_string_lossy().into_owned()
    }

    pub(super) fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.resolver().read(path).map_err(|error| self.explain(path, error))
    }

    pub(crate) fn model(&self, path: &str, settings: &ImportSettings) -> Result<Imported, Error> {
        let (bytes, name) = (self.read(path)?, self.name(path));
        let folder = folder_of(path);
        match self.store {
            // Only the disk can tell whether a link leads out of the model's folder.
            Store::Disk(_) => {
                let beside = FolderResolver::new(self.folder.join(folder), settings);
                crate::read_model(&bytes, &name, &beside, settings)
            }
            Store::Given(resolver) => {
                let beside = |inner: &str| resolver.read(&join(folder, inner));
                crate::read_model(&bytes, &name, &beside, settings)
            }
        }
    }

    fn resolver(&self) -> &dyn Resolver {
        match &self.store {
            Store::Disk(disk) => disk,
            Store::Given(resolver) => *resolver,
        }
    }

    fn explain(&self, path: &str, error: Error) -> Error {
        let mut error = Error { file: self.name(path), ..error };
        if error.kind == ErrorKind::NotFound {
            let others = self.resolver().list(folder_of(path));
            let unknown = UnknownName::new("file", file_name(path), others);
            error.remedy = match unknown.nearest {
                Some(_) => unknown.remedy(),
                None => "check the path, which starts from this file's folder".into(),
            };
        }
        error
    }
}

/// All of `path` before its file name.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// `path` as seen from where `folder` starts.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    normalize(&format!("{}{path}", if is_absolute { "" } else { folder }))
}
