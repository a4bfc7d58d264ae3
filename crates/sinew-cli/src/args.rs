//! Arguments that several commands share.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sinew::assets::unity::Kind;
use sinew::assets::{Axis, ImportSettings, Limits, read_file};
use sinew::{Character, LoadedModel, Loader};
use sinew_preview::Options;

use crate::console;
use crate::failure::{Failure, Outcome};
use crate::grid::GridArgs;

/// A parser of numbers in `range`, which NaN never is.
pub(crate) fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

/// Two numbers with `separator` between them, each read by `parse`.
pub(crate) fn pair<T>(
    text: &str,
    separator: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<[T; 2], String> {
    let halves = text.split_once(separator);
    let (first, second) =
        halves.ok_or(format!("give two numbers with `{separator}` between them"))?;
    Ok([parse(first)?, parse(second)?])
}

fn span(text: &str) -> Result<[f32; 2], String> {
    let [start, end] = pair(text, "..", within(0.0..=1e9))?;
    if start <= end { Ok([start, end]) } else { Err("give the start before the end".into()) }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = within(16..=2048);
    if text.contains('x') { pair(text, "x", side) } else { side(text).map(|side| [side; 2]) }
}

fn axis(text: &str) -> Result<Axis, String> {
    match &text.to_lowercase()[..] {
        "x" => Ok(Axis::X),
        "y" => Ok(Axis::Y),
        "z" => Ok(Axis::Z),
        _ => Err("give x, y or z".into()),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the model", about = None, long_about = None)]
pub(crate) struct ImportArgs {
    /// Multiply every length: 0.01 for a BVH in centimetres
    #[arg(long, value_parser = within(1e-6f32..=1e6))]
    scale: Option<f32>,
    /// The file's axis that points up, in place of what the file says
    #[arg(long, value_name = "x|y|z", value_parser = axis)]
    up_axis: Option<Axis>,
    /// Keep only these seconds of each clip
    #[arg(long, value_name = "START..END", value_parser = span, conflicts_with = "frames")]
    range: Option<[f32; 2]>,
    /// Keep only these frames of each clip
    #[arg(long, value_name = "FIRST..LAST", value_parser = span)]
    frames: Option<[f32; 2]>,
    /// Frames a second, for a file that does not say
    #[arg(long, value_name = "FPS", value_parser = within(0.001f32..=100_000.0))]
    frame_rate: Option<f32>,
    #[command(flatten)]
    grid: GridArgs,
}

impl ImportArgs {
    pub(crate) fn settings(&self) -> ImportSettings {
        let mut settings = ImportSettings::default();
        settings.scale = self.scale.unwrap_or(settings.scale);
        (settings.up_axis, settings.frame_rate) = (self.up_axis, self.frame_rate);
        (settings.range, settings.frames) = (self.range, self.frames);
        settings.grid = self.grid.setting();
        settings
    }
}

/// Loads a model, and shows what was repaired in it. Any of Unity's assets gives its character.
pub(crate) fn load_model(path: &Path, settings: &ImportSettings) -> Outcome<LoadedModel> {
    if Kind::of_file(path).is_some() {
        return Ok(CharacterArgs::default().load(path, settings.clone())?.model().clone());
    }
    let model = LoadedModel::from(sinew::assets::load_model(path, settings)?);
    console::report(&model.warnings());
    Ok(model)
}

#[derive(clap::Args, Default)]
#[command(about = None, long_about = None)]
pub(crate) struct CharacterArgs {
    /// Put it on this model, in place of its own
    #[arg(long, value_name = "M")]
    pub model: Option<PathBuf>,
    /// Where to look for Unity's assets [default: the project around the file]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl CharacterArgs {
    /// Loads a controller, and shows its warnings.
    pub(crate) fn load(&self, path: &Path, settings: ImportSettings) -> Outcome<Character> {
        let character = Character::from(self.loader(Kind::of_file(path), settings)?.load(path)?);
        console::report(character.warnings());
        Ok(character)
    }

    /// The loader for one `kind` of Unity's assets, or with none, for our own files.
    pub(crate) fn loader(&self, kind: Option<Kind>, settings: ImportSettings) -> Outcome<Loader> {
        let mut loader = sinew::loader();
        if let Some(folder) = &self.project {
            if kind.is_none() {
                return Err(Failure::Usage("--project is only for Unity's assets".into()));
            }
            loader = loader.project(folder);
        }
        if let Some(model) = &self.model {
            loader = loader.model_file(model);
        }
        Ok(loader.settings(settings))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures", about = None, long_about = None)]
pub(crate) struct PictureArgs {
    /// Pixels in a frame: one number for a square, or WIDTHxHEIGHT
    #[arg(long, default_value = "480", value_parser = size)]
    size: [u32; 2],
    /// Where the camera stands, in degrees: on +Z at 0, and on +X at 90
    #[arg(long, default_value_t = 35.0, value_parser = within(-360f32..=360.0))]
    #[arg(allow_negative_numbers = true)]
    yaw: f32,
    /// How far the camera looks down, in degrees
    #[arg(long, default_value_t = 14.0, value_parser = within(0f32..=90.0))]
    pitch: f32,
    /// The most frames on a contact sheet
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = within(1usize..=64))]
    sheet_frames: usize,
    /// A .ttf or .otf file for names beyond Latin, Greek and Cyrillic
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

impl PictureArgs {
    pub(crate) fn options(&self) -> Outcome<Options> {
        let mut options = Options::default();
        [options.width, options.height] = self.size;
        (options.yaw, options.pitch, options.sheet_frames) =
            (self.yaw, self.pitch, self.sheet_frames);
        options.fallback_font = read_font(self.font.as_deref())?.map(Into::into);
        Ok(options)
    }
}

pub(crate) fn read_font(path: Option<&Path>) -> Outcome<Option<Vec<u8>>> {
    Ok(path.map(|path| read_file(path, &Limits::default())).transpose()?)
}

/// Refuses, before any long work, an output that cannot be written or would replace an input.
pub(crate) fn check_output(
    out: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Outcome {
    let real = out.canonicalize().ok();
    let problem = if out.is_dir() {
        "it is a folder; give a file's name"
    } else if !folder_of(out).is_dir() {
        "its folder does not exist; create that first"
    } else if real.is_some()
        && inputs.into_iter().any(|input| input.as_ref().canonicalize().ok() == real)
    {
        "this command reads it; write to another file"
    } else {
        return Ok(());
    };
    Err(Failure::in_file(out, problem))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// In any case of letters.
pub(crate) fn has_extension(file: impl AsRef<Path>, extension: &str) -> bool {
    file.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
