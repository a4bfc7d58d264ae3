#![no_main]

use sinew_animator::Step;
use sinew_assets::Limits;
use sinew_assets::cooked::{self, Contents};
use sinew_pose::Pose;

/// The header's magic and version, and then its length and checksum.
const KEPT: usize = 12;
const HEADER: usize = 24;

// The header is mended to vouch for the body, or the checksum would stop every mutation.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((header, body)) = bytes.split_at_checked(HEADER) else { return };
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    let file = [&header[..KEPT], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat();
    let Ok(loaded) = cooked::read(&file, "input", &Limits::default()) else { return };

    let (mut animator, mut step) = (loaded.controller.spawn(), Step::new());
    let mut pose = Pose::new(loaded.controller.rig());
    for dt in [0.0, 0.3, 0.9] {
        animator.advance(dt, &mut step).ok();
        animator.evaluate(&mut pose);
    }
    let (model, matrices) = (&loaded.model.model, pose.model_matrices());
    for part in &model.parts {
        model.deform(part, &matrices, pose.morph_weights(), &mut Default::default());
    }
    let again = cooked::write(&loaded.controller, &loaded.model, Contents::Everything);
    let again = again.expect("what was loaded is sound");
    cooked::read(&again.bytes, "output", &Limits::default()).expect("so is its copy");
});
