use std::cell::RefCell;
use std::fs;

use serde_json::json;
use sinew_assets::{ErrorKind, Format, load_model, read_model, write_atomically};

use crate::support::*;

const LFS_POINTER: &str =
    "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";

/// A model that needs 36 bytes from the file at `uri`.
fn naming(uri: &str) -> String {
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    gltf.triangle(json!({}));
    gltf.json["buffers"][0]["uri"] = uri.into();
    gltf.json.to_string()
}

#[test]
fn content_decides_the_format_whatever_the_name() {
    let folder = scratch("formats");
    let formats = [
        ("arm.bvh", Format::Bvh),
        ("arm-binary.fbx", Format::Fbx),
        ("arm-draco.glb", Format::Gltf),
    ];
    for (name, format) in formats {
        let path = folder.join("ärm 1.FBX");
        fs::write(&path, fixture(name)).unwrap();
        assert_eq!(load_model(&path, &settings(|_| ())).unwrap().format, format);
    }
    for other in [&b""[..], b"{ \"pages\": [] }", b"format = 1", b"GIF89a"] {
        assert_eq!(read(other).unwrap_err().kind, ErrorKind::UnknownFormat);
    }
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for name in ["arm.gltf", "arm.bvh", "arm.fbx"] {
        let text = edited(name, &[("Elbow", "Coude gauché")]);
        let clean = read(&text).unwrap().model;
        assert_eq!(clean.rig.joint("Coude gauché"), Ok(1));
        let saved: [Vec<u8>; 8] = [
            text.replace(",\n", ",\0\n").replace("}\n", "}\0\n").into(),
            format!("\u{feff}{text}").into(),
            format!("\n{text}\n\n \n").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace("  ", "\t").into(),
            text.chars().map(|c| c as u8).collect(),
            utf16(&text),
        ];
        for (way, bytes) in saved.into_iter().enumerate() {
            let model = read(bytes).unwrap_or_else(|error| panic!("{name}, {way}: {error}")).model;
            assert_eq!((model.rig.joints(), &model.clips), (clean.rig.joints(), &clean.clips));
        }
    }
}

#[test]
fn missing_files_and_lfs_pointers_are_named() {
    let folder = scratch("missing");
    let (model, data) = (folder.join("model.gltf"), folder.join("data.bin"));
    let error = || load_model(&model, &settings(|_| ())).unwrap_err();
    assert_eq!((error().kind, error().file), (ErrorKind::NotFound, model.display().to_string()));
    fs::write(&model, LFS_POINTER).unwrap();
    assert_eq!((error().kind, &*error().remedy), (ErrorKind::LfsPointer, "run `git lfs pull`"));

    fs::write(&model, naming("data.bin")).unwrap();
    assert_eq!((error().kind, error().place), (ErrorKind::NotFound, "buffers[0]".into()));
    for (content, kind) in [(LFS_POINTER, ErrorKind::LfsPointer), ("cut", ErrorKind::Malformed)] {
        fs::write(&data, content).unwrap();
        assert!(error().kind == kind && error().problem.contains("`data.bin`"), "{}", error());
    }
}

#[test]
fn a_resolver_is_never_asked_for_a_path_outside_the_folder() {
    let asked = RefCell::new(Vec::new());
    let resolver = |path: &str| {
        asked.borrow_mut().push(path.to_owned());
        Ok(vec![0; 36])
    };
    let read = |uri| read_model(naming(uri).as_bytes(), "m", &resolver, &settings(|_| ()));
    for uri in ["../a", "b/../../a", "..\\a", "%2e%2e/a", "/a", "\\\\b\\a", "C:a", "file:///a"] {
        assert_eq!(read(uri).unwrap_err().kind, ErrorKind::OutsideFolder, "{uri}");
    }
    read("./b\\c/../d%20%C3%A9.bin").unwrap();
    assert_eq!(asked.into_inner(), ["b/d é.bin"]);
}

#[cfg(unix)]
#[test]
fn neither_dots_nor_links_leave_the_folder_unless_allowed() {
    let outer = scratch("confined");
    let model = outer.join("inner/model.gltf");
    fs::create_dir(outer.join("inner")).unwrap();
    fs::write(outer.join("data.bin"), [0; 36]).unwrap();
    std::os::unix::fs::symlink("../data.bin", outer.join("inner/link.bin")).unwrap();
    for uri in ["../data.bin", "link.bin"] {
        fs::write(&model, naming(uri)).unwrap();
        let load = |allow| load_model(&model, &settings(|s| s.allow_outside_paths = allow));
        assert_eq!(load(false).unwrap_err().kind, ErrorKind::OutsideFolder);
        assert_eq!(load(true).unwrap().model.parts.len(), 1);
    }
}

#[test]
fn a_write_replaces_the_whole_file_or_leaves_nothing() {
    let folder = scratch("atomic");
    let path = folder.join("out.glb");
    write_atomically(&path, "the first version").unwrap();
    let mut reader = fs::File::open(&path).unwrap();
    write_atomically(&path, "second").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"second");
    assert_eq!(std::io::read_to_string(&mut reader).unwrap(), "the first version");

    let error = write_atomically(folder.join("none/out.glb"), "lost").unwrap_err();
    assert!(error.kind == ErrorKind::NotFound && error.file.ends_with("out.glb"));
    write_atomically(folder.join("x".repeat(999)), "lost").unwrap_err();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
