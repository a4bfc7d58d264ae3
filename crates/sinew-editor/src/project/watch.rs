//! Notices files that change. It polls, which also works on network drives and for programs that
//! save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

/// A file's time and size; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Debug, Default)]
struct Files {
    stamps: BTreeMap<PathBuf, Stamp>,
    changed: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub(super) struct Watch(Arc<Mutex<Files>>);

impl Watch {
    /// Add a file before reading it, so that no change is missed.
    pub(super) fn add(&self, path: PathBuf) {
        self.files().stamps.entry(path).or_insert_with_key(|path| stamp(path));
    }

    /// Looks on a thread of its own until it is dropped, and calls `wake` after each change.
    pub(super) fn start(&self, wake: impl Fn() + Send + 'static) {
        let (files, mut last) = (Arc::downgrade(&self.0), Vec::new());
        std::thread::spawn(move || {
            while let Some(watch) = files.upgrade().map(Self) {
                let now = watch.differences();
                // A file that is still being written differs from one look to the next.
                if !now.is_empty() && now == last {
                    watch.note(&now);
                    wake();
                }
                last = now;
                drop(watch);
                std::thread::sleep(INTERVAL);
            }
        });
    }

    /// Looks at once.
    pub(super) fn look(&self) {
        self.note(&self.differences());
    }

    /// The files that have changed since the last call.
    pub(super) fn take_changed(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.files().changed)
    }

    fn differences(&self) -> Vec<(PathBuf, Stamp)> {
        // The lock is not held while the disk is asked, which can be slow.
        let known = self.files().stamps.clone();
        let differing = |(path, old): (PathBuf, Stamp)| {
            let new = stamp(&path);
            (new != old).then_some((path, new))
        };
        known.into_iter().filter_map(differing).collect()
    }

    fn note(&self, differences: &[(PathBuf, Stamp)]) {
        let mut files = self.files();
        files.stamps.extend(differences.iter().cloned());
        files.changed.extend(differences.iter().map(|(path, _)| path.clone()));
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
