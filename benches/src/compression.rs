//! The size and error of compressed clips, and the time that compressing takes.

use std::time::Instant;

use sinew_assets::{ImportSettings, load_model};
use sinew_pose::{Clip, Tolerance};

use crate::scene::MANNEQUIN;

/// Prints a line for each file, or for the mannequin if there are none.
pub(crate) fn report(files: &[String]) -> crate::Result<()> {
    println!("joints  clips  seconds   KB/s  error/bound  ms to compress  file");
    match files {
        [] => report_file(MANNEQUIN),
        _ => files.iter().try_for_each(|file| report_file(file)),
    }
}

fn report_file(file: &str) -> crate::Result<()> {
    let model = load_model(file, &ImportSettings::default())?.model;
    let rig = model.rig.packed_for(&model.clips);
    let (mut bytes, mut error, mut milliseconds) = (0, 0_f32, 0.0);
    for raw in &model.clips {
        let mut best = f64::INFINITY;
        for _ in 0..3 {
            let start = Instant::now();
            Clip::new(raw, &rig)?;
            best = best.min(start.elapsed().as_secs_f64());
        }
        let clip = Clip::new(raw, &rig)?;
        bytes += clip.size_in_bytes();
        error = error.max(clip.max_error() / Tolerance::for_rig(&rig).max_error());
        milliseconds += best * 1e3;
    }
    let seconds: f32 = model.clips.iter().map(|clip| clip.duration).sum();
    let (joints, clips, rate) =
        (rig.joints().len(), model.clips.len(), bytes as f32 / 1e3 / seconds);
    println!(
        "{joints:>6}{clips:>7}{seconds:>9.1}{rate:>7.1}{error:>13.2}{milliseconds:>16.0}  {file}"
    );
    Ok(())
}
