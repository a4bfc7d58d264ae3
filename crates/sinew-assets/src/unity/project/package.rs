//! A `.unitypackage`: a gzipped tar with a folder for each asset. It is only ever read into memory.

use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::read::GzDecoder;

use crate::resolver::{confine, normalize};
use crate::{Error, ErrorKind, Limits, MemoryResolver, text};

pub(in crate::unity) struct Package {
    pub files: MemoryResolver,
    /// Those of its assets, in order, without its folders.
    pub paths: Vec<String>,
}

impl Package {
    pub(in crate::unity) fn read(bytes: &[u8], limits: &Limits) -> Result<Self, Error> {
        let most = limits.most_decoded(bytes.len() as u64);
        let mut inflated = GzDecoder::new(bytes).take(most.saturating_add(1));
        // The checksum comes after the end of the archive.
        let members = members(&mut inflated)
            .and_then(|members| io::copy(&mut inflated, &mut io::sink()).map(|_| members));
        limits.check_decoded(most.saturating_add(1) - inflated.limit(), bytes.len() as u64)?;
        let mut members = members
            .map_err(|error| Error::malformed(format!("it is not a whole package ({error})")))?;

        let folders = members.keys().filter_map(|name| name.strip_suffix("/pathname"));
        let folders: Vec<String> = folders.map(str::to_owned).collect();
        let mut package = Self { files: MemoryResolver::new(), paths: Vec::new() };
        for folder in folders {
            let mut take = |name: &str| members.remove(&format!("{folder}/{name}"));
            let path = path_in(&take("pathname").unwrap_or_default())?;
            let Some(asset) = take("asset") else { continue };
            let bare = || format!("guid: {folder}\n").into_bytes();
            let meta = take("asset.meta").unwrap_or_else(bare);
            package.files = package.files.with(&path, asset).with(&format!("{path}.meta"), meta);
            package.paths.push(path);
        }
        package.paths.sort();
        package.paths.dedup();
        Ok(package)
    }
}

/// The plain files in the archive. Links and devices mean nothing in a package.
fn members(tar: impl Read) -> io::Result<BTreeMap<String, Vec<u8>>> {
    let (mut archive, mut members) = (tar::Archive::new(tar), BTreeMap::new());
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = normalize(&String::from_utf8_lossy(&entry.path_bytes()));
        if entry.header().entry_type().is_file() && !name.ends_with("preview.png") {
            entry.read_to_end(members.entry(name).or_default())?;
        }
    }
    Ok(members)
}

fn path_in(pathname: &[u8]) -> Result<String, Error> {
    let text = text::decode(pathname);
    let path = text.lines().next().unwrap_or_default();
    confine(path, false).map_err(|_| {
        let problem = format!("it holds `{path}`, which would lie outside the project");
        Error::new(
            ErrorKind::OutsideFolder,
            problem,
            "get the package from a source that you trust",
        )
    })
}
