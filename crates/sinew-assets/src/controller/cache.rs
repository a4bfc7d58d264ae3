//! Models kept from one load to the next.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, ImportSettings, Imported};

type Models = BTreeMap<String, (ImportSettings, Arc<Imported>)>;

/// The model and clip files of one controller, for loading it again and again as it is edited.
/// Clones share them. It never looks at the disk, so take a new one when a file changes.
#[derive(Clone, Debug, Default)]
pub struct ModelCache(Arc<Mutex<Models>>);

impl ModelCache {
    /// A file that has been read, by its path from the controller's folder.
    pub fn get(&self, path: &str) -> Option<Arc<Imported>> {
        self.models().get(path).map(|(_, model)| model.clone())
    }

    pub(super) fn get_or_read(
        &self,
        path: &str,
        settings: &ImportSettings,
        read: impl FnOnce() -> Result<Imported, Error>,
    ) -> Result<Arc<Imported>, Error> {
        let kept = self.models().get(path).cloned();
        if let Some((_, model)) = kept.filter(|(used, _)| used == settings) {
            return Ok(model);
        }
        let model = Arc::new(read()?);
        self.models().insert(path.to_owned(), (settings.clone(), model.clone()));
        Ok(model)
    }

    fn models(&self) -> MutexGuard<'_, Models> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
