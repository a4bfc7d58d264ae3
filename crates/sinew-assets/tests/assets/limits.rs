use serde_json::json;
use sinew_assets::{Error, ErrorKind, Imported, Limits, load_model};

use crate::support::*;

#[track_caller]
fn assert_passes(limit: &str, result: Result<Imported, Error>) {
    let error = result.map(|_| ()).unwrap_err();
    assert!(error.kind == ErrorKind::Limit && error.problem.contains(limit), "{error}");
}

#[test]
fn every_format_keeps_to_every_limit() {
    type Lower = fn(&mut Limits);
    let limits: [(&str, Lower); 6] = [
        ("`file_bytes`", |limits| limits.file_bytes = 100),
        ("`decoded_bytes`", |limits| limits.decoded_bytes = 100),
        ("`joints`", |limits| limits.joints = 2),
        ("`depth`", |limits| limits.depth = 1),
        ("`keys`", |limits| limits.keys = 3),
        ("`duration`", |limits| limits.duration = 0.5),
    ];
    for name in ARMS.into_iter().chain(["arm.bvh"]) {
        for (limit, lower) in limits {
            assert_passes(limit, read_with(fixture(name), |settings| lower(&mut settings.limits)));
        }
    }
}

/// Runs the tests below in a process that cannot map more than 400 MB.
#[cfg(target_os = "linux")]
#[test]
fn small_files_that_claim_much_are_refused_under_a_memory_cap() {
    let output = std::process::Command::new("sh")
        .args(["-c", "ulimit -v 400000 && exec \"$0\" limits::a_huge --test-threads 1"])
        .arg(std::env::current_exe().unwrap())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !report.contains(" 0 passed"), "{output:?}");
}

#[test]
fn a_huge_file_is_not_read() {
    let path = scratch(&format!("huge-{}", std::process::id())).join("huge.glb");
    std::fs::File::create(&path).unwrap().set_len(2 << 30).unwrap();
    let result = load_model(&path, &settings(|_| ()));
    std::fs::remove_dir_all(path.parent().unwrap()).unwrap();
    assert_passes("`file_bytes`", result);
}

#[test]
fn a_huge_count_takes_no_memory() {
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    gltf.triangle(json!({}));
    gltf.json["accessors"][0]["count"] = 100_000_000.into();
    assert_eq!(gltf.read().unwrap_err().kind, ErrorKind::Malformed);
    gltf.json["accessors"][0]["bufferView"].take();
    assert_passes("`expansion`", gltf.read());

    let channels = read(edited("arm.bvh", &[("CHANNELS 4", "CHANNELS 4000000000")]));
    assert_eq!(channels.unwrap_err().kind, ErrorKind::Malformed);
}

#[test]
fn a_huge_compressed_size_takes_no_memory() {
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    gltf.triangle(json!({}));
    gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = json!({
        "buffer": 0, "byteLength": 36, "byteStride": 12, "count": 100_000_000, "mode": "ATTRIBUTES",
    });
    assert_passes("`expansion`", gltf.read());

    let mut fbx = fixture("arm-binary.fbx");
    let count = fbx.windows(9).position(|bytes| bytes == b"Verticesd").unwrap() + 9;
    fbx[count..count + 4].copy_from_slice(&100_000_000u32.to_le_bytes());
    assert_passes("`expansion`", read(fbx));
}

#[test]
fn a_huge_number_of_uses_of_one_array_is_counted() {
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    let primitive = json!({ "attributes": { "POSITION": gltf.floats(&[[0.0; 3]; 10_000]) } });
    gltf.push("meshes", json!({ "primitives": vec![primitive; 5000] }));
    assert_passes("`expansion`", gltf.read());
}

#[test]
fn a_huge_duration_is_refused() {
    let mut gltf = Gltf::new(json!([{}]));
    gltf.animate(json!({ "node": 0, "path": "scale" }), "LINEAR", &[0.0, 1e30], &[[1.0; 3]; 2]);
    assert_passes("`duration`", gltf.read());
    assert_passes("`duration`", read(edited("arm.bvh", &[("Time: 0.5", "Time: 1e30")])));
    assert_passes("`duration`", read(edited("arm.fbx", &[("92372316000", "9000000000000000000")])));
}

#[test]
fn a_huge_depth_overflows_no_stack() {
    let chain = (1..=50_000).map(|child| json!({ "children": [child] })).chain([json!({})]);
    assert_passes("`depth`", Gltf::new(chain.collect()).read());
    assert_passes("`depth`", read(format!("HIERARCHY\nROOT a {{{}", "JOINT b {".repeat(50_000))));
    let nested = format!(r#"{{"asset": {{}}, "extensions": {}"#, "[".repeat(50_000));
    assert_eq!(read(nested).unwrap_err().kind, ErrorKind::Malformed);
}
