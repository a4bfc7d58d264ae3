use std::path::PathBuf;

use serde::Serialize;
use sinew::assets::ImportSettings;
use sinew::assets::cooked::{self, ClipCost, Contents};

use crate::args::{CharacterArgs, check_output, folder_of, has_extension};
use crate::console::{self, column_width, printable};
use crate::failure::{Failure, Outcome};

/// Extensions that would pass a cooked file off as something else.
const OTHER_FORMATS: [&str; 13] = [
    "anim",
    "bvh",
    "controller",
    "fbx",
    "gif",
    "glb",
    "gltf",
    "json",
    "png",
    "svg",
    "toml",
    "vrm",
    "vrma",
];

/// Pack a controller with all that it needs into one compressed file, for shipping
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew cook hero.toml --out hero.sinew")]
pub(crate) struct Cook {
    /// The controller's file: ours, Unity's or a cooked one
    controller: PathBuf,
    /// The file to write, by custom a .sinew
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    character: CharacterArgs,
    /// Leave out meshes, materials and images, as for a server
    #[arg(long)]
    no_meshes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Costs<'a> {
    bytes: usize,
    clips: &'a [ClipCost],
}

impl Cook {
    pub(super) fn run(self) -> Outcome {
        let Self { controller, out, character, .. } = &self;
        check_output(out, character.model.iter().chain([controller]))?;
        let character = character.load(controller, ImportSettings::default())?;
        check_output(out, character.files().iter().map(|file| folder_of(controller).join(file)))?;
        if OTHER_FORMATS.iter().any(|other| has_extension(out, other)) {
            let problem = "a cooked file is not of that format; end its name with .sinew";
            return Err(Failure::Usage(format!("{}: {problem}", out.display())));
        }
        let contents = if self.no_meshes { Contents::NoMeshes } else { Contents::Everything };
        let written = cooked::write(&character, character.model().imported(), contents)?;
        sinew::assets::write_atomically(out, &written.bytes)?;

        let costs = Costs { bytes: written.bytes.len(), clips: &written.clips };
        if self.json {
            return console::print_json(&costs);
        }
        console::print(format_args!("{costs}\n{}: {:.1} KB", out.display(), kilobytes(costs.bytes)))
    }
}

impl std::fmt::Display for Costs<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const TOTAL: &str = "All clips";
        let clips = || self.clips.iter();
        let width = column_width(clips().map(|clip| &clip.name[..]).chain([TOTAL]));
        writeln!(f, "{:width$}  seconds        KB     KB/s  worst error", "Clip")?;
        let mut row = |name: &str, seconds: f32, bytes, error: f32| {
            let (name, size, millimetres) = (printable(name), kilobytes(bytes), error * 1e3);
            let rate = if seconds > 0.0 { format!("{:.1}", size / seconds) } else { "-".into() };
            writeln!(f, "{name:width$}{seconds:9.2}{size:10.1}{rate:>9}{millimetres:10.3} mm")
        };
        clips().try_for_each(|clip| row(&clip.name, clip.duration, clip.bytes, clip.max_error))?;
        let worst = clips().map(|clip| clip.max_error).fold(0.0, f32::max);
        row(TOTAL, clips().map(|c| c.duration).sum(), clips().map(|c| c.bytes).sum(), worst)
    }
}

fn kilobytes(bytes: usize) -> f32 {
    bytes as f32 / 1e3
}
