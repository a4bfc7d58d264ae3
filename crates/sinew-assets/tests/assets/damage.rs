//! Cut and corrupted files give an error or a sound model, and never a panic.

use sinew_assets::write_glb;

use crate::support::*;

fn fixtures() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    ARMS.into_iter().chain(["arm.bvh"]).map(|name| (name, fixture(name)))
}

#[test]
fn a_cut_file_never_passes_for_a_whole_one() {
    for (name, bytes) in fixtures() {
        let whole = read(&bytes).unwrap().model;
        for length in (0..bytes.len()).step_by(3) {
            match read(&bytes[..length]) {
                Err(error) => assert_eq!(error.file, "arm.model"),
                Ok(cut) => assert!(
                    !cut.warnings.is_empty() || cut.model.clips == whole.clips,
                    "{name}, cut to {length} bytes"
                ),
            }
        }
    }
}

#[test]
fn whatever_survives_corruption_is_sound_and_can_be_written() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, bytes) in fixtures() {
        let mut outcomes = [0; 2];
        for _ in 0..1000 {
            let mut bytes = bytes.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                // Another digit gets past the parser, to the code behind it.
                bytes[at] =
                    if bytes[at].is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
            }
            let result = read(&bytes);
            outcomes[usize::from(result.is_ok())] += 1;
            if let Ok(imported) = result {
                read(write_glb(&imported.model).unwrap()).unwrap();
            }
        }
        assert!(outcomes.iter().all(|&count| count > 10), "{name}: {outcomes:?}");
    }
}
