//! Fixtures, and ways to read and check them.

pub(crate) mod controller;
mod gltf;
mod player;

use std::fs;
use std::path::{Path, PathBuf};

use sinew_assets::{Error, ImportSettings, Imported, MemoryResolver, WarningKind, read_model};
use sinew_pose::Vec3;

pub(crate) use self::gltf::Gltf;
pub(crate) use self::player::{Player, Posed};

/// The fixtures that show the same skinned arm.
pub(crate) const ARMS: [&str; 5] =
    ["arm.gltf", "arm-draco.glb", "arm-meshopt.glb", "arm.fbx", "arm-binary.fbx"];

pub(crate) fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

/// A text fixture, with every occurrence of each first text replaced by the second.
pub(crate) fn edited(name: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(String::from_utf8(fixture(name)).unwrap(), |text, (from, to)| {
        assert!(text.contains(from), "{name} lacks {from}");
        text.replace(from, to)
    })
}

pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Result<Imported, Error> {
    read_with(bytes, |_| ())
}

/// Reads a model called `arm.model`, with the arm's texture beside it.
pub(crate) fn read_with(
    bytes: impl AsRef<[u8]>,
    change: impl FnOnce(&mut ImportSettings),
) -> Result<Imported, Error> {
    let resolver = MemoryResolver::new().with("sleeve.png", fixture("sleeve.png"));
    read_model(bytes.as_ref(), "arm.model", &resolver, &settings(change))
}

pub(crate) fn settings(change: impl FnOnce(&mut ImportSettings)) -> ImportSettings {
    let mut settings = ImportSettings::default();
    change(&mut settings);
    settings
}

pub(crate) fn warning_kinds(imported: &Imported) -> Vec<WarningKind> {
    imported.warnings.iter().map(|warning| warning.kind).collect()
}

/// An empty folder within the build's own.
pub(crate) fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sinew-assets").join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Within a millimetre, which is what a compressed clip and a quantised mesh allow together.
#[track_caller]
pub(crate) fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.distance(wanted.into()) < 1e-3, "found {found:?}, wanted {wanted:?}");
}

/// How far the worst point of either set lies from the nearest of the other.
pub(crate) fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    let nearest =
        |p: &Vec3, to: &[Vec3]| to.iter().map(|q| p.distance(*q)).fold(f32::MAX, f32::min);
    let worst = |from: &[Vec3], to| from.iter().map(|p| nearest(p, to)).fold(0.0, f32::max);
    worst(a, b).max(worst(b, a))
}
