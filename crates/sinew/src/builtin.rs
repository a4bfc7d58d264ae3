//! Characters to try Sinew on, embedded in the program and loaded as any others are.
//!
//! Each call reads its files again, so keep the result.

// The example's scene, for `sinew demo enemies` to draw. It is outside the compatibility promise.
#[cfg(feature = "nav")]
#[doc(hidden)]
#[path = "../examples/enemies/scene/mod.rs"]
pub mod enemies;

use sinew_assets::script::Script;

use crate::{Character, LoadedModel, MemoryResolver, Report, Resolver};

/// The embedded files, for Sinew's own tools. It is outside the compatibility promise.
#[doc(hidden)]
pub const FILES: [(&str, &[u8]); 5] = [
    ("mannequin.glb", include_bytes!("../assets/mannequin.glb")),
    ("mannequin.toml", include_bytes!("../assets/mannequin.toml")),
    ("demo.toml", include_bytes!("../assets/demo.toml")),
    ("brute.glb", include_bytes!("../assets/brute.glb")),
    ("gear.glb", include_bytes!("../assets/gear.glb")),
];

/// The mannequin with its controller, whose parameters are the float `speed` and the triggers
/// `jump` and `wave`.
pub fn character() -> Character {
    embedded("mannequin.toml", crate::read)
}

/// What `sinew demo` has the [`character`] do. It is outside the compatibility promise.
#[doc(hidden)]
pub fn script(character: &Character) -> Result<Script, Report> {
    Script::read(&files().read("demo.toml")?, "demo.toml", &files(), character)
}

/// A person with clips for idling, walking, running, strafing, jumping, waving and more.
pub fn mannequin() -> LoadedModel {
    embedded("mannequin.glb", crate::read_model)
}

/// A humanoid of other proportions, with no clips, to retarget to.
pub fn brute() -> LoadedModel {
    embedded("brute.glb", crate::read_model)
}

/// For the [`mannequin`]: the garments `Armour`, `Cape` and `Helmet`, and the props `Sword` and
/// `Shield`.
pub fn gear() -> LoadedModel {
    embedded("gear.glb", crate::read_model)
}

/// Loads your own controller's text, which can name any of the [`files`].
pub fn with_controller(text: &str) -> Result<Character, Report> {
    crate::read(text.as_bytes(), "controller.toml", &files())
}

/// The embedded files, for a [`Loader`](crate::Loader). Among them are `mannequin.toml`,
/// `mannequin.glb`, `brute.glb` and `gear.glb`.
pub fn files() -> MemoryResolver {
    FILES.iter().fold(MemoryResolver::new(), |files, &(name, bytes)| files.with(name, bytes))
}

fn embedded<T>(name: &str, read: fn(&[u8], &str, &dyn Resolver) -> Result<T, Report>) -> T {
    let files = files();
    let loaded =
        files.read(name).map_err(Report::from).and_then(|bytes| read(&bytes, name, &files));
    loaded.expect("the embedded files are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_embedded_file_loads_without_a_warning() {
        let character = character();
        assert_eq!(*character.warnings(), Report::default());
        assert!(!character.model().parts.is_empty());
        script(&character).unwrap();
        assert!(gear().warnings().is_empty());
        for model in [mannequin(), brute()] {
            assert!(model.warnings().is_empty() && model.avatar().is_ok());
        }
    }
}
