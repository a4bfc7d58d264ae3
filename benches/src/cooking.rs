//! The size and error of cooked clips, and how much sooner a cooked file loads than its source.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use sinew_assets::controller::Loader;
use sinew_assets::cooked::{self, Contents};
use sinew_assets::{FolderResolver, ImportSettings, Limits, load_model};

use crate::Result;
use crate::scene::MANNEQUIN;

const ROUNDS: usize = 5;

/// Prints a line for each model file, or for the mannequin if there are none. `--scale S` first
/// brings files that are not in metres to metres.
pub(crate) fn report(arguments: &[String]) -> Result<()> {
    let mut settings = ImportSettings::default();
    let files = match arguments {
        [flag, scale, files @ ..] if flag == "--scale" => {
            settings.scale = scale.parse()?;
            files
        }
        files => files,
    };
    println!(
        "joints  clips  seconds  KB/s  in memory  error mm  file KB  source ms  cooked ms  faster"
    );
    match files {
        [] => report_file(MANNEQUIN, &settings),
        _ => files.iter().try_for_each(|file| report_file(file, &settings)),
    }
}

fn report_file(file: &str, settings: &ImportSettings) -> Result<()> {
    let path = Path::new(file);
    let text = controller(path, load_model(path, settings)?.model.clips.len())?;
    let folder = FolderResolver::new(path.parent().unwrap_or(path), settings);
    let loader = Loader::new().settings(settings.clone());
    let load_source = || loader.read(text.as_bytes(), "all.toml", &folder);
    let source = load_source()?;
    let written = cooked::write(&source.controller, &source.model, Contents::Everything)?;

    let (mut source_ms, mut cooked_ms) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        source_ms = source_ms.min(milliseconds(load_source)?);
        let load_cooked = || cooked::read(&written.bytes, file, &Limits::default());
        cooked_ms = cooked_ms.min(milliseconds(load_cooked)?);
    }
    let clips = || written.clips.iter();
    let seconds: f32 = clips().map(|clip| clip.duration).sum();
    let rate = |bytes: usize| bytes as f32 / 1e3 / seconds;
    println!(
        "{:>6}{:>7}{seconds:>9.1}{:>6.1}{:>11.1}{:>10.3}{:>9}{source_ms:>11.1}{cooked_ms:>11.2}{:>7.0}x  {file}",
        source.controller.rig().joints().len(),
        clips().len(),
        rate(clips().map(|clip| clip.bytes).sum()),
        rate(source.controller.clips().map(|(_, clip)| clip.clip().size_in_bytes()).sum()),
        clips().map(|clip| clip.max_error * 1e3).fold(0.0, f32::max),
        written.bytes.len() / 1000,
        source_ms / cooked_ms,
    );
    Ok(())
}

/// A controller with a state for each of the model's clips.
fn controller(model: &Path, clips: usize) -> Result<String> {
    let name = toml::Value::from(&*model.file_name().unwrap_or_default().to_string_lossy());
    let mut text = format!("format = 1\nmodel = {name}\n[[layers]]\nname = 'Base'\nstart = 'S0'\n");
    (0..clips).try_for_each(|clip| writeln!(text, "states.S{clip}.play = '{clip}'"))?;
    Ok(text)
}

fn milliseconds<T, E>(work: impl Fn() -> std::result::Result<T, E>) -> std::result::Result<f64, E> {
    let start = Instant::now();
    let _kept = work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}
