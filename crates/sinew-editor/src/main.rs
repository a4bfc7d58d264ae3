//! The `sinew-editor` program.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use eframe::egui::ViewportBuilder;
use sinew::assets::unity::Kind;
use sinew_editor::project::UnityOptions;
use sinew_editor::{Editor, Project};

/// See, edit and debug a Sinew controller while it runs
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A controller, a cooked file, one of Unity's assets, or a model to make a controller for
    /// [default: the built-in character]
    file: Option<PathBuf>,
    /// For a model, more files with clips for it
    clip_files: Vec<PathBuf>,
    #[command(flatten)]
    unity: UnityOptions,
}

fn main() -> ExitCode {
    let Arguments { file, clip_files, unity } = Arguments::parse();
    let is_ours =
        file.as_deref().is_some_and(|file| file.exists() && Kind::of_file(file).is_none());
    let misuse = match (&unity.model, &unity.project) {
        (Some(_), _) | (_, Some(_)) if is_ours => {
            Some("--model and --project are only for Unity's assets")
        }
        (_, Some(folder)) if !folder.is_dir() => Some("--project must be a folder"),
        _ => None,
    };
    if let Some(misuse) = misuse {
        eprintln!("error: {misuse}");
        return ExitCode::from(2);
    }
    let project =
        file.map_or_else(Project::builtin, |file| Project::open_with(file, clip_files, unity));
    let viewport = ViewportBuilder::default()
        .with_app_id("sinew-editor")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 600.0]);
    let shown = eframe::run_native(
        "Sinew",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| {
            Editor::style(&creation.egui_ctx);
            Ok(Box::new(Editor::new(project, creation.wgpu_render_state.clone())))
        }),
    );
    let Err(error) = shown else { return ExitCode::SUCCESS };
    let (problem, remedy) = match error {
        eframe::Error::Wgpu(_) => (
            "there is no graphics adapter to draw with",
            "install a driver for Vulkan, Metal or Direct3D 12; on Debian, `mesa-vulkan-drivers` needs no GPU",
        ),
        _ => (
            "there is no display to open a window on",
            "run it on a desktop, or set DISPLAY; `sinew run` and `sinew graph` make pictures without one",
        ),
    };
    // winit puts the place in its own source before its reason.
    let cause = error.to_string();
    let cause = cause
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(' '))
        .map_or(&cause[..], |(_, reason)| reason);
    eprintln!("error: {problem}\n  help: {remedy}\n  cause: {cause}");
    ExitCode::FAILURE
}
