//! The files beside an asset, as far as they have been fetched.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Mutex, PoisonError};

use bevy_asset::io::AssetReaderError;
use bevy_asset::{AssetPath, AssetServer, AssetServerMode, LoadContext, ReadAssetBytesError};
use bevy_tasks::futures_lite::StreamExt;
use sinew::Resolver;
use sinew::assets::{Error, ErrorKind};

/// Answers from memory, by paths from the asset's folder, and notes what it could not answer.
#[derive(Default)]
pub(super) struct Fetched {
    files: BTreeMap<String, Result<Vec<u8>, Error>>,
    folders: BTreeMap<String, Listing>,
    wanted: Mutex<BTreeSet<Wanted>>,
}

#[derive(Default)]
struct Listing {
    files: Vec<String>,
    folders: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    File(String),
    Folder(String),
}

impl Fetched {
    /// Fetches all that has been asked for in vain, and says whether there was any.
    pub(super) async fn fetch_wanted(
        &mut self,
        server: &AssetServer,
        context: &mut LoadContext<'_>,
    ) -> bool {
        let wanted = std::mem::take(self.wanted.get_mut().unwrap_or_else(PoisonError::into_inner));
        // A missing file's folder is only listed to suggest a name, which needs the file's answer.
        let has_files = matches!(wanted.first(), Some(Wanted::File(_)));
        let is_any = !wanted.is_empty();
        for wanted in wanted {
            match wanted {
                Wanted::File(path) => {
                    let bytes = read(&path, context).await;
                    self.files.insert(path, bytes);
                }
                Wanted::Folder(_) if has_files => {}
                Wanted::Folder(path) => {
                    let listing = list(beside(context.path(), &path), server).await;
                    self.folders.insert(path, listing.unwrap_or_default());
                }
            }
        }
        is_any
    }

    fn want(&self, wanted: Wanted) {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).insert(wanted);
    }

    fn listing(&self, folder: &str) -> Option<&Listing> {
        let listing = self.folders.get(folder);
        if listing.is_none() {
            self.want(Wanted::Folder(folder.to_owned()));
        }
        listing
    }
}

impl Resolver for Fetched {
    fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.files.get(path).cloned().unwrap_or_else(|| {
            self.want(Wanted::File(path.to_owned()));
            Err(not_found())
        })
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.listing(folder).map(|listing| listing.files.clone()).unwrap_or_default()
    }

    fn folders(&self, folder: &str) -> Vec<String> {
        self.listing(folder).map(|listing| listing.folders.clone()).unwrap_or_default()
    }
}

/// `path` from the folder of `asset`, unless it leaves the asset source.
fn beside(asset: &AssetPath, path: &str) -> Option<AssetPath<'static>> {
    // Parsing would take a `#` in a file's name for a label.
    let found = asset.resolve_embed(&AssetPath::from_path(path.as_ref()));
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    (!is_absolute && !found.is_unapproved()).then_some(found)
}

async fn read(path: &str, context: &mut LoadContext<'_>) -> Result<Vec<u8>, Error> {
    let path = beside(context.path(), path).ok_or_else(|| {
        Error::new(ErrorKind::OutsideFolder, "it lies outside the assets folder", "move it inside")
    })?;
    context.read_asset_bytes(path).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => not_found(),
        other => io::Error::other(other).into(),
    })
}

async fn list(folder: Option<AssetPath<'_>>, server: &AssetServer) -> Option<Listing> {
    let folder = folder?;
    let source = server.get_source(folder.source()).ok()?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().ok()?,
    };
    let (mut entries, mut listing) =
        (reader.read_directory(folder.path()).await.ok()?, Listing::default());
    while let Some(entry) = entries.next().await {
        let Some(name) = entry.file_name().and_then(|name| name.to_str()) else { continue };
        if reader.is_directory(&entry).await.unwrap_or_default() {
            listing.folders.push(name.to_owned());
            continue;
        }
        listing.files.push(name.to_owned());
        // Bevy hides these, and Unity keeps its GUIDs in them.
        if reader.read_meta(&entry).await.is_ok() {
            listing.files.push(format!("{name}.meta"));
        }
    }
    listing.files.sort();
    listing.folders.sort();
    Some(listing)
}

fn not_found() -> Error {
    io::Error::from(io::ErrorKind::NotFound).into()
}
