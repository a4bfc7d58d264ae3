use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use sinew_assets::controller::Loader;
use sinew_assets::unity::package_contents;
use sinew_assets::{ErrorKind, Limits};

use super::{Project, assert_says, files};

fn archive(members: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
    zipped.write_all(&archive.into_inner().unwrap()).unwrap();
    zipped.finish().unwrap()
}

/// The fixture, with each path changed by `rename`.
fn package(rename: impl Fn(&str) -> String) -> Vec<u8> {
    archive(files().into_iter().flat_map(|(path, bytes)| {
        let (asset, member) =
            path.strip_suffix(".meta").map_or((&path[..], "asset"), |asset| (asset, "asset.meta"));
        let folder = asset.replace('/', "-");
        let pathname = (member == "asset")
            .then(|| (format!("./{folder}/pathname"), format!("{}\n00", rename(asset)).into()));
        [(format!("./{folder}/{member}"), bytes)].into_iter().chain(pathname)
    }))
}

#[test]
fn a_package_runs_the_asset_that_is_named_and_imports_every_controller() {
    let project = Project::new();
    project.write("../robot.unitypackage", package(|path| format!("Assets/{path}")));
    let path = |inner: &str| format!("../robot.unitypackage{inner}");
    assert_says(
        &project.try_load(&path("")).unwrap_err(),
        &["holds 3 assets", "#Assets/Robot/Fast.overrideController"],
    );
    assert_says(
        &project.try_load(&path("#Assets/Robot/Robt.prefab")).unwrap_err(),
        &["did you mean `Assets/Robot/Robot.prefab`"],
    );
    assert_eq!(project.desc(&path("#Robot.controller")).clips, project.desc(super::ROBOT).clips);

    let import = Loader::new().import(project.0.join(path(""))).unwrap();
    let names = import.files.iter().map(|(name, _)| name).filter(|name| name.ends_with(".toml"));
    assert_eq!(names.collect::<Vec<_>>(), ["Fast.toml", "Old.toml", "Robot.toml"]);
}

#[test]
fn a_path_that_leaves_the_project_refuses_the_package() {
    for start in ["../", "Assets/../../", "/tmp/", "C:\\", "..\\"] {
        let error = package_contents(&package(|path| format!("{start}{path}")), &Limits::default())
            .unwrap_err();
        assert_eq!(error.kind, ErrorKind::OutsideFolder, "{start}");
    }
}

#[test]
fn the_inflated_size_is_capped() {
    let (bomb, mut limits) =
        (archive([("a/asset".to_owned(), vec![0; 1 << 20])]), Limits::default());
    assert!(package_contents(&bomb, &limits).is_ok());
    limits.decoded_bytes = 1 << 19;
    let error = package_contents(&bomb, &limits).unwrap_err();
    assert!(error.kind == ErrorKind::Limit && error.problem.contains("decoded_bytes"), "{error}");
}

#[test]
fn a_package_that_is_cut_short_is_an_error() {
    let whole = package(str::to_owned);
    for length in [0, 5, whole.len() / 2, whole.len() - 2] {
        assert_eq!(
            package_contents(&whole[..length], &Limits::default()).unwrap_err().kind,
            ErrorKind::Malformed
        );
    }
}
