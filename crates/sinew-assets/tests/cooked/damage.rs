//! A damaged file gives an error or a controller that runs, and never a panic.

use sinew_assets::cooked::{self, Contents};
use sinew_assets::{ErrorKind, Limits};

use crate::layout::*;
use crate::sample::*;

/// Whether it loaded. If it did, it has also been run and cooked again.
fn survives(file: &[u8]) -> bool {
    let Ok(copy) = read(file) else { return false };
    run(&copy.controller, 6);
    cooked::write(&copy.controller, &copy.model, Contents::NoMeshes).unwrap();
    true
}

#[test]
fn every_cut_and_every_flipped_bit_is_noticed() {
    for at in 0..VERSION_1.len() {
        let error = read(&VERSION_1[..at]).unwrap_err();
        assert!(at < 8 || error.to_string().contains("cut short"), "{error}");
        let mut flipped = VERSION_1.to_vec();
        flipped[at] ^= 1 << (at % 8);
        assert_eq!(read(&flipped).unwrap_err().file, "tail.sinew");
    }
}

#[test]
fn a_cut_under_a_true_checksum_is_noticed() {
    let whole = body(VERSION_1);
    assert!((0..whole.len()).step_by(3).all(|at| read(&sealed(&whole[..at])).is_err()));
}

#[test]
fn corrupt_compressed_data_under_a_true_checksum_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let loads = |_: &u32| {
        let mut body = body(VERSION_1).to_vec();
        let at = random.usize(..body.len());
        body[at] = random.u8(..);
        survives(&sealed(&body))
    };
    assert!((10..490).contains(&(0..500).filter(loads).count()));
}

#[test]
fn corrupt_values_under_a_true_checksum_never_panic() {
    let (mut random, whole) = (fastrand::Rng::with_seed(2), streams(VERSION_1));
    let places: Vec<(usize, usize)> =
        (0..whole.len()).flat_map(|s| (0..whole[s].len()).map(move |at| (s, at))).collect();
    let loads = |_: &u32| {
        let mut streams = whole.clone();
        for _ in 0..random.usize(1..3) {
            let (stream, at) = places[random.usize(..places.len())];
            streams[stream][at] = [random.u8(..), random.u8(..4), 0x7f, 0xff][random.usize(..4)];
        }
        survives(&file_of(&streams))
    };
    assert!((100..1900).contains(&(0..2000).filter(loads).count()));
}

#[test]
fn a_newer_version_a_pointer_and_another_format_are_each_named() {
    let mut newer = VERSION_1.to_vec();
    newer[8] = 2;
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    let kinds = [&newer[..], pointer, b"format = 1"].map(|bytes| read(bytes).unwrap_err().kind);
    assert_eq!(kinds, [ErrorKind::Unsupported, ErrorKind::LfsPointer, ErrorKind::UnknownFormat]);
}

#[test]
fn a_small_file_that_claims_a_huge_size_takes_no_memory_for_it() {
    let huge = count(usize::MAX >> 2);
    let mut list = vec![Vec::new(); 6];
    list[0] = huge.clone();
    for file in [file_of(&list), sealed(&[&huge[..], &[1, 0]].concat())] {
        assert_eq!(read(&file).unwrap_err().kind, ErrorKind::Malformed);
    }
    let bomb = [count(100 << 20), count(110_000), vec![0; 110_000]].concat();
    assert!(read(&sealed(&bomb)).unwrap_err().problem.contains("`expansion`"));
}

#[test]
fn each_limit_is_named() {
    type Lower = fn(&mut Limits);
    let cases: [(&str, Lower); 5] = [
        ("`file_bytes`", |limits| limits.file_bytes = 100),
        ("`decoded_bytes`", |limits| limits.decoded_bytes = 10_000),
        ("`joints`", |limits| limits.joints = 9),
        ("`depth`", |limits| limits.depth = 9),
        ("`duration`", |limits| limits.duration = 0.5),
    ];
    for (name, lower) in cases {
        let mut limits = Limits::default();
        lower(&mut limits);
        let error = cooked::read(VERSION_1, "", &limits).unwrap_err();
        assert!(error.kind == ErrorKind::Limit && error.problem.contains(name), "{error}");
    }
}
