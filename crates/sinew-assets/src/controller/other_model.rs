//! Putting a controller on a model that is not its own.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Loaded, Loader};
use crate::{Imported, Report, load_model};

impl Loader {
    /// Binds to this model in place of the controller's own, as an override file would.
    #[must_use]
    pub fn model(self, model: impl Into<Arc<Imported>>) -> Self {
        Self { model: Some(model.into()), model_file: None, ..self }
    }

    /// Like [`Loader::model`], for a model on disk or the character in one of Unity's assets.
    /// Its warnings come before the controller's.
    ///
    /// When one of Unity's assets is loaded or imported from disk, a model that Unity has settings
    /// for gets the scale and the humanoid bones that it has there.
    #[must_use]
    pub fn model_file(self, path: impl Into<PathBuf>) -> Self {
        Self { model: None, model_file: Some(path.into()), ..self }
    }

    /// Calls `load` with a loader that has [read its model](Self::with_model_read).
    pub(super) fn on_model(
        &self,
        is_in_project: bool,
        load: impl FnOnce(&Self) -> Result<Loaded, Report>,
    ) -> Result<Loaded, Report> {
        let (loader, mut warnings) = self.with_model_read(is_in_project)?;
        let loaded = load(&loader)?;
        warnings.extend(loaded.warnings);
        Ok(Loaded { warnings, ..loaded })
    }

    /// A copy with no `model_file` left to read, and that file's warnings. If the controller
    /// `is_in_project`, a model of Unity's is left for that project to read.
    #[cfg_attr(not(feature = "unity"), allow(unused_variables))]
    pub(crate) fn with_model_read(&self, is_in_project: bool) -> Result<(Self, Report), Report> {
        let loader = Self { model_file: None, ..self.clone() };
        let Some(path) = &self.model_file else { return Ok((loader, Report::default())) };
        #[cfg(feature = "unity")]
        {
            let is_asset = crate::unity::Kind::of_file(path).is_some();
            if is_in_project && (is_asset || crate::unity::output::has_meta(path)) {
                let unity = loader.unity.on_model(path);
                return Ok((Self { unity, ..loader }, Report::default()));
            } else if is_asset {
                let alone = Self { unity: loader.unity.in_own_project(), ..loader.clone() };
                let Loaded { model, warnings, .. } = alone.load(path)?;
                return Ok((loader.model(model), warnings));
            }
        }
        let model = load_model(path, &self.settings)?;
        let warnings = super::sources::warnings_of(&model, true).collect();
        Ok((loader.model(model), warnings))
    }
}
