//! One clip on one model, with no controller: what `pose` and `play` show.

use std::path::{Path, PathBuf};

use sinew::assets::{Format, ImportSettings};
use sinew::humanoid::{Avatar, Retargeter};
use sinew::pose::{Clip, ClipId, Library, Plan, RawClip, Sample, Tolerance};
use sinew::{LoadedModel, Pose, Sprite};

use crate::args::{ImportArgs, has_extension, load_model};
use crate::console;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct SubjectArgs {
    /// A glTF, GLB, VRM, FBX or BVH file, or a sprite sheet
    pub model: PathBuf,
    /// The clip, by name or by number from 0 [default: the first that moves]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Retarget the clip onto this humanoid. To correct its bones, run a controller instead
    #[arg(long, value_name = "OTHER")]
    pub onto: Option<PathBuf>,
}

impl SubjectArgs {
    pub(crate) fn load(&self, import: &ImportArgs) -> Outcome<Subject> {
        if has_extension(&self.model, "toml") {
            let problem = "this takes a model; for a controller, use `sinew run`";
            return Err(Failure::in_file(&self.model, problem));
        }
        let source = load_model(&self.model, &import.settings())?;
        let clip = match &self.clip {
            Some(name) => find_clip(&source, name).map_err(|e| Failure::in_file(&self.model, e))?,
            None => first_motion(&source.clips).cloned().unwrap_or_else(|| {
                console::warning(format!(
                    "{} has no clips; this is its rest pose",
                    self.model.display()
                ));
                RawClip::default()
            }),
        };
        let Some(onto) = &self.onto else { return Subject::new(source, clip, &self.model) };
        let target = load_model(onto, &ImportSettings::default())?;
        let retargeter = Retargeter::new(&avatar(&source, &self.model)?, &avatar(&target, onto)?);
        let clip = retargeter.whole_pose(true).clip(&clip);
        Subject::new(target, clip.map_err(|error| Failure::in_file(&self.model, error))?, onto)
    }
}

fn first_motion(clips: &[RawClip]) -> Option<&RawClip> {
    clips.get(sinew::starter::motions(clips).first().copied().unwrap_or(0))
}

fn find_clip(source: &LoadedModel, name: &str) -> Result<RawClip, String> {
    source.clip(name).cloned().map_err(|unknown| match source.clips.len().checked_sub(1) {
        None if source.imported().format == Format::Cooked => {
            "a cooked file's clips play only through its controller; use `sinew run`".into()
        }
        Some(last) if name.parse::<usize>().is_ok() => {
            format!("there is no clip {name}; they are numbered from 0 to {last}")
        }
        _ => unknown.to_string(),
    })
}

fn avatar(model: &LoadedModel, path: &Path) -> Outcome<Avatar> {
    model.avatar().map_err(|error| Failure::in_file(path, error))
}

pub(crate) struct Subject {
    pub model: LoadedModel,
    pub clip: RawClip,
    library: Library,
    compressed: ClipId,
}

impl Subject {
    /// Compresses the clip, so that what is shown is what a game would play.
    fn new(model: LoadedModel, mut clip: RawClip, path: &Path) -> Outcome<Self> {
        model.imported().animate_expressions(&mut clip);
        let mut library = Library::new(&model.rig);
        let compressed = Clip::with_tolerance(&clip, &model.rig, &Tolerance::for_model(&model))
            .and_then(|compressed| library.add_clip(compressed))
            .map_err(|error| Failure::in_file(path, error))?;
        Ok(Self { model, clip, library, compressed })
    }

    pub(crate) fn sprites_at(&self, seconds: f64) -> Vec<Sprite> {
        self.clip.sprites.values().map(|track| track.sample(seconds as f32).clone()).collect()
    }

    pub(crate) fn pose_at(&self, seconds: f64) -> Pose {
        let time = seconds.clamp(0.0, self.clip.duration.into()) as f32;
        let mut pose = Pose::new(&self.model.rig);
        pose.evaluate(&self.library, Plan::new().sample(Sample::new(self.compressed, time, 1.0)));
        pose
    }
}
