use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use sinew_assets::{ImportSettings, Imported};
use sinew_humanoid::Avatar;

use crate::{Model, Problem, Report, Resolver};

/// A [`Model`] with what else its file said. Immutable and cheap to clone.
#[derive(Clone, Debug)]
pub struct LoadedModel(pub(crate) Arc<Imported>);

/// Loads a glTF, GLB, VRM, FBX or BVH file, with no controller.
///
/// [`assets::load_model`](crate::assets::load_model) also takes import settings; its result
/// converts to a [`LoadedModel`].
pub fn load_model(path: impl AsRef<Path>) -> Result<LoadedModel, Report> {
    Ok(sinew_assets::load_model(path, &ImportSettings::default())?.into())
}

/// Like [`load_model`], where there is no file system. `name` appears in messages, and `files` is
/// asked for any buffers and textures that the model names.
pub fn read_model(bytes: &[u8], name: &str, files: &dyn Resolver) -> Result<LoadedModel, Report> {
    Ok(sinew_assets::read_model(bytes, name, files, &ImportSettings::default())?.into())
}

impl LoadedModel {
    /// All that the file held, such as its format and a VRM's expressions.
    pub fn imported(&self) -> &Imported {
        &self.0
    }

    /// What was repaired or left out.
    pub fn warnings(&self) -> Report {
        self.0.warnings.iter().map(Problem::from).collect()
    }

    /// Finds its humanoid bones: those that a VRM lists, or else by their names and shape.
    pub fn avatar(&self) -> Result<Avatar, sinew_humanoid::Error> {
        let Some(listed) = &self.0.humanoid else { return Avatar::detect(&self.rig, &self.clips) };
        let bones = listed.iter().filter_map(|(bone, &joint)| Some((bone.parse().ok()?, joint)));
        Avatar::from_map(&self.rig, &self.clips, bones)
    }
}

impl From<Imported> for LoadedModel {
    fn from(imported: Imported) -> Self {
        Self(Arc::new(imported))
    }
}

impl From<LoadedModel> for Arc<Imported> {
    fn from(model: LoadedModel) -> Self {
        model.0
    }
}

impl Deref for LoadedModel {
    type Target = Model;
    fn deref(&self) -> &Model {
        &self.0.model
    }
}
