//! Motion as a file: a moving picture, a contact sheet or a baked clip.

mod bake;
mod costume;
mod film;

use std::path::{Path, PathBuf};

use sinew::assets::write_atomically;
use sinew::{LoadedModel, Outfit, Pose, Sprite, Transform};
use sinew_preview::Format;

use self::bake::Baker;
pub(crate) use self::bake::glb;
use self::film::Camera;
pub(crate) use self::film::draw;
use crate::args::{PictureArgs, has_extension};
use crate::console;
use crate::failure::Outcome;

/// An `--out` file, whose extension says what to make.
#[derive(Clone)]
pub(crate) struct Destination {
    pub path: PathBuf,
    /// `None` for a GLB.
    pub picture: Option<Format>,
}

impl Destination {
    pub(crate) fn parse(path: &str) -> Result<Self, String> {
        let picture = Format::from_path(path).ok();
        let is_glb = has_extension(path, "glb");
        if picture.is_none() && !is_glb {
            return Err("end it with .gif, .apng, .png (a contact sheet) or .glb".into());
        }
        Ok(Self { path: path.into(), picture })
    }
}

/// Writes a whole file, and says so.
pub(crate) fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Outcome {
    write_atomically(path, bytes)?;
    console::note(format_args!("wrote {}", path.display()));
    Ok(())
}

/// A character at one time.
#[derive(Clone)]
pub(crate) struct Moment {
    pub seconds: f64,
    pub locals: Vec<Transform>,
    pub morphs: Vec<f32>,
    pub sprites: Vec<Sprite>,
    /// `None` for the model as it is.
    pub outfit: Option<Outfit>,
    /// Where root motion has taken it.
    pub root: Transform,
    pub caption: String,
    /// What happened since the moment before.
    pub events: Vec<String>,
}

impl Moment {
    /// At the origin, with no text.
    pub(crate) fn new(seconds: f64, pose: &Pose) -> Self {
        Self {
            seconds,
            locals: (0..pose.rig().joints().len()).map(|joint| pose.local(joint)).collect(),
            morphs: pose.morph_weights().to_vec(),
            sprites: Vec::new(),
            outfit: None,
            root: Transform::IDENTITY,
            caption: String::new(),
            events: Vec::new(),
        }
    }
}

/// Takes moments in order of time, from 0, at any rate.
pub(crate) enum Recording<'a> {
    Film(Box<Camera>),
    Clip(Baker<'a>),
}

impl<'a> Recording<'a> {
    /// Prepares for `moments` of them over `seconds`, unless that is more than the file can hold.
    pub(crate) fn new(
        out: &Destination,
        picture: &PictureArgs,
        model: &'a LoadedModel,
        (moments, seconds): (u64, f64),
    ) -> Outcome<Self> {
        Ok(match out.picture {
            Some(format) => {
                Self::Film(Camera::new(model, format, picture.options()?, seconds)?.into())
            }
            None => Self::Clip(Baker::new(model, &out.path, moments)?),
        })
    }

    pub(crate) fn push(&mut self, moment: Moment) -> Outcome {
        match self {
            Self::Film(camera) => camera.push(moment)?,
            Self::Clip(baker) => baker.push(&moment),
        }
        Ok(())
    }

    /// The file's bytes.
    pub(crate) fn finish(self) -> Outcome<Vec<u8>> {
        match self {
            Self::Film(camera) => camera.finish(),
            Self::Clip(baker) => baker.finish(),
        }
    }
}
