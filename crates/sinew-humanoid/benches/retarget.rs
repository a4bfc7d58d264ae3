//! What retargeting all of a file's clips costs, against reading that file.
//!
//! ```sh
//! cargo bench -p sinew-humanoid -- [SOURCE [TARGET]]
//! ```

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sinew_assets::{ImportSettings, load_model};
use sinew_humanoid::{Avatar, Retargeter};

fn fastest<T>(mut work: impl FnMut() -> T) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..20).map(timed).min().unwrap_or_default()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let [source_path, target_path] = ["mannequin", "brute"].map(|name| {
        let built_in = || format!("{}/../sinew/assets/{name}.glb", env!("CARGO_MANIFEST_DIR"));
        paths.next().unwrap_or_else(built_in)
    });
    let settings = ImportSettings::default();
    let source = load_model(&source_path, &settings)?.model;
    let target = load_model(&target_path, &settings)?.model;

    let reading = fastest(|| load_model(&source_path, &settings));
    println!("reading {} clips: {reading:.1?}", source.clips.len());
    for foot_correction in [false, true] {
        let retarget_all = || {
            let from = Avatar::detect(&source.rig, &source.clips)?;
            let to = Avatar::detect(&target.rig, &target.clips)?;
            let retargeter = Retargeter::new(&from, &to).foot_correction(foot_correction);
            source.clips.iter().map(|clip| retargeter.clip(clip)).collect::<Result<Vec<_>, _>>()
        };
        retarget_all()?;
        let time = fastest(retarget_all);
        let reads = time.div_duration_f32(reading);
        println!("retargeting, foot correction {foot_correction}: {time:.1?}, or {reads:.1} reads");
    }
    Ok(())
}
