//! The sprite keys that a description adds to a clip.

use sinew_pose::{Model, RawClip, Sprite, SpriteTrack, UnknownName};

use super::avatars::Avatars;
use super::{Binder, annotations};
use crate::desc::ClipDesc;
use crate::{Diagnostics, Location};

/// Each described track replaces any that the source has for its target.
pub(super) fn add(
    clip: &mut RawClip,
    desc: &ClipDesc,
    binder: &Binder,
    files: &Avatars,
    at: &Location,
    diagnostics: &mut Diagnostics,
) {
    for (target, described) in &desc.sprites {
        let (at, mut keys) = (at.at("sprites").at(target), Vec::new());
        for (index, key) in described.iter().enumerate() {
            let at = at.at(index);
            let time = annotations::moment(key.at, clip.duration, &at.at("at"), diagnostics);
            let found = (files.split(&key.show))
                .and_then(|(file, name)| frame(binder.model_of(file), name.unwrap_or_default()));
            match found {
                Ok(sprite) => keys.push((time, sprite)),
                Err(unknown) => diagnostics.unknown(&at.at("show"), &unknown),
            }
        }
        if keys.len() == described.len() {
            match SpriteTrack::new(keys) {
                Ok(track) => drop(clip.sprites.insert(target.clone(), track)),
                Err(error) => diagnostics.refused(&at, &error),
            }
        }
    }
}

fn frame(model: &Model, name: &str) -> Result<Sprite, UnknownName> {
    let found = model.sheets.iter().find_map(|sheet| {
        sheet.sprite(sheet.frames().iter().position(|frame| frame.name == name)?)
    });
    let frames = model.sheets.iter().flat_map(|sheet| sheet.frames());
    found.ok_or_else(|| UnknownName::new("frame", name, frames.map(|frame| &frame.name)))
}
