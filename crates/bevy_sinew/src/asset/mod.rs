//! Characters as assets.

mod fetched;
mod loader;

use std::ops::Deref;
use std::sync::Arc;

use bevy_asset::Asset;
use bevy_reflect::TypePath;
use sinew::pose::Error;
use sinew::{Controller, LoadedModel};

pub use loader::CharacterLoader;

/// A controller with its model, or a model alone with its own clips. Cheap to clone; clones, and
/// only they, are equal.
///
/// The asset server loads one from a controller (`.toml`, cooked or Unity's) or from any model or
/// sprite sheet that Sinew reads. To make one in code, convert a [`sinew::Character`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Character(pub(crate) Arc<CharacterData>);

#[derive(Debug)]
pub(crate) struct CharacterData {
    controller: Controller,
    model: LoadedModel,
    /// The model's own meshes, by slot.
    #[cfg(feature = "mesh")]
    pub outfit: Result<sinew::Outfit, sinew::outfit::Error>,
}

impl Character {
    /// A controller, such as an [override](Controller::with_clips), and the model it is bound to.
    /// They are refused unless they have the same joints and morphs.
    pub fn new(controller: Controller, model: LoadedModel) -> Result<Self, Error> {
        let (own, bound) = (&model.rig, controller.rig());
        if own.joints() != bound.joints() || own.morphs() != bound.morphs() {
            let problem = "it is bound to another model; give the one that it was loaded with";
            return Err(Error::Invalid { place: "controller".into(), problem: problem.into() });
        }
        Ok(Self::pair(controller, model))
    }

    fn pair(controller: Controller, model: LoadedModel) -> Self {
        Self(Arc::new(CharacterData {
            #[cfg(feature = "mesh")]
            outfit: sinew::Outfit::new(&model),
            controller,
            model,
        }))
    }

    /// The logic and clips, whose methods a character also has.
    pub fn controller(&self) -> &Controller {
        &self.0.controller
    }

    /// The meshes, skins and materials.
    pub fn model(&self) -> &LoadedModel {
        &self.0.model
    }
}

impl From<sinew::Character> for Character {
    fn from(character: sinew::Character) -> Self {
        Self::pair(character.controller().clone(), character.model().clone())
    }
}

/// Compresses the model's clips, for a [`Player`](crate::Player).
impl From<LoadedModel> for Character {
    fn from(model: LoadedModel) -> Self {
        Self::pair(model.player().controller().clone(), model)
    }
}

impl Deref for Character {
    type Target = Controller;
    fn deref(&self) -> &Controller {
        self.controller()
    }
}

impl PartialEq for Character {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[cfg(feature = "builtin")]
pub(crate) fn embed_builtin(app: &mut bevy_app::App) {
    let embedded = app.world().resource::<bevy_asset::io::embedded::EmbeddedAssetRegistry>();
    for (name, bytes) in sinew::builtin::FILES {
        embedded.insert_asset(Default::default(), &std::path::Path::new("sinew").join(name), bytes);
    }
}
