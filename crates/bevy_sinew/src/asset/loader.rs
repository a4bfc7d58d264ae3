use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, AssetServer, AsyncReadExt, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use sinew::assets::{Error, Format, ImportSettings};
use sinew::{LoadedModel, Report, Resolver};

use super::fetched::Fetched;
use super::{Character, CharacterData};

/// Loads a [`Character`], and again whenever a file that it names changes. A reload that fails
/// logs why, and gives the previous version again.
///
/// Its settings are for the files that have no `import` table in a controller.
#[derive(TypePath, Debug)]
pub struct CharacterLoader {
    server: AssetServer,
    /// What each path last loaded as, for as long as that is in use.
    latest: Mutex<Vec<(AssetPath<'static>, Weak<CharacterData>)>>,
}

impl CharacterLoader {
    async fn fetch_and_read(
        &self,
        reader: &mut dyn Reader,
        settings: &ImportSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Character, Report> {
        let name = context.path().path().to_string_lossy().into_owned();
        // One byte more than the limit is enough for the reader to refuse.
        let (most, mut bytes) = (settings.limits.file_bytes.saturating_add(1), Vec::new());
        let outcome = AsyncReadExt::take(reader, most).read_to_end(&mut bytes).await;
        outcome.map_err(|error| Error::from(error).in_file(&name))?;

        // Sinew's readers cannot wait, and on the web nothing may block. So read with the files
        // that are at hand, fetch those that were asked for, and repeat until there are none.
        let mut files = Fetched::default();
        let (character, warnings) = loop {
            let outcome = read(&bytes, &name, &files, settings);
            if !files.fetch_wanted(&self.server, context).await {
                break outcome?;
            }
        };
        if !warnings.is_empty() {
            tracing::warn!("{warnings}");
        }
        Ok(character)
    }
}

impl FromWorld for CharacterLoader {
    fn from_world(world: &mut World) -> Self {
        Self { server: world.resource::<AssetServer>().clone(), latest: Mutex::default() }
    }
}

impl AssetLoader for CharacterLoader {
    type Asset = Character;
    type Settings = ImportSettings;
    type Error = Report;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ImportSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Character, Report> {
        let outcome = self.fetch_and_read(reader, settings, context).await;
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.retain(|(_, character)| character.strong_count() > 0);
        let known = latest.iter().position(|(path, _)| path == context.path());
        let previous = known.and_then(|index| latest.swap_remove(index).1.upgrade());
        let character = match (outcome, previous) {
            // Bevy tries a failed reload again and logs both, the second as a missing loader.
            (Err(report), Some(previous)) => {
                tracing::error!("`{}` stays as it was:\n{report}", context.path());
                Character(previous)
            }
            (outcome, _) => outcome?,
        };
        latest.push((context.path().clone(), Arc::downgrade(&character.0)));
        Ok(character)
    }

    /// A typed handle chooses this loader whatever the extension. Bevy's own formats are left to it.
    fn extensions(&self) -> &[&str] {
        &[
            "sinew",
            "controller",
            "overrideController",
            "prefab",
            "fbx",
            "vrm",
            "vrma",
            "bvh",
            "aseprite",
        ]
    }
}

fn read(
    bytes: &[u8],
    name: &str,
    files: &dyn Resolver,
    settings: &ImportSettings,
) -> Result<(Character, Report), Report> {
    if Format::detect(bytes).is_none_or(|format| format == Format::Cooked) {
        let loaded = sinew::loader().settings(settings.clone()).read(bytes, name, files)?;
        let warnings = loaded.warnings.clone();
        return Ok((sinew::Character::from(loaded).into(), warnings));
    }
    let model = LoadedModel::from(sinew::assets::read_model(bytes, name, files, settings)?);
    let warnings = model.warnings();
    Ok((model.into(), warnings))
}
