//! What the command line adds to one of Unity's assets.

use std::path::{Path, PathBuf};

use sinew::assets::unity::{Kind, has_meta};
use sinew::{Loader, Report};

/// How to open one of Unity's assets. The default is as its own project has it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct UnityOptions {
    /// Put one of Unity's assets on this model, in place of its own
    #[arg(long, value_name = "M", requires = "file")]
    pub model: Option<PathBuf>,
    /// Where to look for Unity's assets [default: the project around the file]
    #[arg(long, value_name = "DIR", requires = "file")]
    pub project: Option<PathBuf>,
}

impl UnityOptions {
    pub(super) fn loader(&self, asset: &Path) -> Result<Loader, Report> {
        let mut loader = sinew::loader();
        if let Some(folder) = &self.project {
            loader = loader.project(folder);
        }
        let Some(model) = &self.model else { return Ok(loader) };
        let is_asset = Kind::of_file(model).is_some();
        if (is_asset || has_meta(model)) && Kind::of_file(asset) != Some(Kind::Package) {
            return Ok(loader.unity_model(model));
        }
        let model =
            if is_asset { sinew::load(model)?.model().clone() } else { sinew::load_model(model)? };
        Ok(loader.model(model))
    }
}
