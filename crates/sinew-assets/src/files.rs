//! Whole files, to and from the disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, ErrorKind, Limits};

/// Reads a whole file, unless it passes [`Limits::file_bytes`] or is a Git LFS pointer.
pub fn read_file(path: impl AsRef<Path>, limits: &Limits) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let read = || {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Error::new(ErrorKind::Io, "it is not a file", "give the path of one"));
        }
        limits.check_file_size(metadata.len())?;
        let bytes = fs::read(path)?;
        check_content(&bytes, limits)?;
        Ok(bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}

/// The checks that every file gets, wherever its bytes came from.
pub(crate) fn check_content(bytes: &[u8], limits: &Limits) -> Result<(), Error> {
    if crate::text::decode_start(bytes).starts_with("version https://git-lfs.github.com/spec/") {
        let problem = "it is a Git LFS pointer, not the file itself";
        return Err(Error::new(ErrorKind::LfsPointer, problem, "run `git lfs pull`"));
    }
    limits.check_file_size(bytes.len() as u64)
}

/// Writes a whole file, so that `path` holds either what it held before or all of `bytes`.
///
/// A link is written through, and a file that is replaced keeps its permissions.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let path = path.as_ref();
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = match fs::metadata(&target) {
        // A device or pipe can only be written in place; renaming would remove it.
        Ok(metadata) if !metadata.is_file() => fs::write(&target, bytes),
        old => replace(&target, bytes.as_ref(), old.ok().map(|old| old.permissions())),
    };
    written.map_err(|error| Error::from(error).in_file(path.display()))
}

/// The way to `file` from `folder`, as a controller there would write it: with `/`, and absolute
/// if they share no folder but the root.
pub fn relative_path(file: &Path, folder: &Path) -> Result<String, Error> {
    let real = |folder: &Path| {
        Path::new(".")
            .join(folder)
            .canonicalize()
            .map_err(|e| Error::from(e).in_file(folder.display()))
    };
    let file = real(file.parent().unwrap_or(file))?.join(file.file_name().unwrap_or_default());
    let folder = real(folder)?;
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b);
    let shared: Vec<Component> = shared.map(|(part, _)| part).collect();
    let path = match shared.last() {
        Some(Component::Normal(_)) => {
            let up = folder.components().skip(shared.len()).map(|_| Component::ParentDir);
            up.chain(file.components().skip(shared.len())).collect()
        }
        _ => file,
    };
    // Windows puts this before a canonical path.
    Ok(path.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/"))
}

fn replace(target: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let serial = WRITES.fetch_add(1, Ordering::Relaxed);
    let draft = target.with_file_name(format!(".sinew-{}-{serial}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file
        .write_all(bytes)
        .and_then(|()| permissions.map_or(Ok(()), |old| file.set_permissions(old)))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| {
        // The first failure is the one to report.
        fs::remove_file(&draft).ok();
    })
}
