//! The way in for every model format, and the work that their readers share.

mod cut;
mod edit;
mod expression;
mod format;
mod grid;
mod import;
mod scale_joints;
mod settings;
mod shading;
mod space;

mod weights;

use std::collections::BTreeMap;
use std::path::Path;

use sinew_pose::Model;

pub(crate) use edit::{collapse, curve_of};
pub use expression::{Expression, ExpressionOverride};
pub use format::Format;
pub use grid::{Grid, GridClip};
pub(crate) use import::Import;
pub(crate) use scale_joints::SCALE_SUFFIX;
pub(crate) use settings::FbxNodes;
pub use settings::{Attribute, Axis, ImportSettings};
pub(crate) use shading::{tangent, unit_or};
pub(crate) use space::rescale;
pub(crate) use weights::{merge_repeats, normalize_weights, pulls, settle_weights};

use crate::{Error, FolderResolver, Resolver, Warning, files};

/// A model, with what else its file said.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// It has passed [`Model::validate`].
    pub model: Model,
    /// What the content turned out to be.
    pub format: Format,
    /// What was repaired or left out.
    pub warnings: Vec<Warning>,
    /// Where each clip's time 0 lies on the file's own timeline, in seconds.
    pub clip_starts: Vec<f32>,
    /// Joints by VRM 1.0's bone names, if the file states which is which.
    pub humanoid: Option<BTreeMap<String, usize>>,
    /// A VRM's facial expressions.
    pub expressions: Vec<Expression>,
}

impl Imported {
    /// A model whose file said nothing else.
    pub fn new(model: Model, format: Format) -> Self {
        let clip_starts = vec![0.0; model.clips.len()];
        Self { model, format, warnings: vec![], clip_starts, humanoid: None, expressions: vec![] }
    }
}

/// Reads a model or a file of clips from disk, along with the files beside it that it names.
pub fn load_model(path: impl AsRef<Path>, settings: &ImportSettings) -> Result<Imported, Error> {
    let path = path.as_ref();
    let bytes = files::read_file(path, &settings.limits)?;
    let resolver = FolderResolver::new(path.parent().unwrap_or(path), settings);
    read_model(&bytes, &path.to_string_lossy(), &resolver, settings)
}

/// Reads a model or a file of clips from its bytes, whose content decides the format.
///
/// `name` appears in messages, and its stem names the clip of a format that has no clip names.
pub fn read_model(
    bytes: &[u8],
    name: &str,
    resolver: &dyn Resolver,
    settings: &ImportSettings,
) -> Result<Imported, Error> {
    let import = Import::new(name, bytes.len(), resolver, settings);
    let imported = read(bytes, &import).map_err(|error| error.in_file(name))?;
    Ok(Imported { warnings: import.into_warnings(), ..imported })
}

fn read(bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    files::check_content(bytes, import.limits())?;
    let settings = import.settings;
    settings.check()?;
    let mut imported = Format::require(bytes)?.read(bytes, import)?;
    imported.model.validate()?;
    cut::apply(&mut imported, settings)?;
    shading::apply(&mut imported.model, import)?;
    space::apply(&mut imported.model, settings)?;
    Ok(imported)
}
