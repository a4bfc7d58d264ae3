//! Plays one humanoid's clip beside its retargeted copies, as a contact sheet.
//!
//! ```sh
//! cargo run -p sinew-humanoid --example side_by_side -- out.png SOURCE CLIP TARGET...
//! ```

use std::error::Error;

use sinew_assets::{ImportSettings, load_model, write_atomically};
use sinew_humanoid::{Avatar, Retargeter};
use sinew_pose::{Model, Quat, RawClip, Transform, UnknownName, Vec3};
use sinew_preview::{Actor, Film, Format, Frame, Options};

struct Character {
    model: Model,
    avatar: Avatar,
}

impl Character {
    fn load(path: &str) -> Result<Self, Box<dyn Error>> {
        let model = load_model(path, &ImportSettings::default())?.model;
        let avatar = Avatar::detect(&model.rig, &model.clips)?;
        Ok(Self { model, avatar })
    }

    /// Stands it in a row, at a common size and facing +Z.
    fn place(&self, slot: usize) -> Transform {
        let (up, forward) = (self.avatar.up(), self.avatar.forward());
        Transform {
            translation: Vec3::X * 1.5 * slot as f32,
            rotation: Quat::from_axes(up.cross(forward), up, forward).inverse(),
            scale: Vec3::splat(1.0 / self.avatar.human_scale()),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [out, source, name, targets @ ..] = &arguments[..] else {
        return Err("usage: retarget OUT.png SOURCE CLIP TARGET...".into());
    };
    let source = Character::load(source)?;
    let clips = &source.model.clips;
    let clip = clips.iter().find(|clip| clip.name == *name).cloned();
    let unknown = || UnknownName::new("clip", name, clips.iter().map(|clip| &clip.name));
    let clip = clip.ok_or_else(unknown)?;

    let mut cast = Vec::new();
    for path in targets {
        let target = Character::load(path)?;
        let retargeter = Retargeter::new(&source.avatar, &target.avatar).foot_correction(true);
        cast.push((target, retargeter.whole_pose(true).clip(&clip)?));
    }
    cast.insert(0, (source, clip));
    Ok(write_atomically(out, contact_sheet(&cast)?)?)
}

fn contact_sheet(cast: &[(Character, RawClip)]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut film = Film::new();
    let models: Vec<_> = cast
        .iter()
        .map(|(character, _)| film.add_model(&character.model))
        .collect::<Result<_, _>>()?;
    for frame in 0..=(cast[0].1.duration * Film::FPS as f32) as usize {
        let actors =
            cast.iter().zip(&models).enumerate().map(|(slot, ((character, clip), &id))| {
                let rig = &character.model.rig;
                let pose = clip.sample(rig, frame as f32 / Film::FPS as f32);
                Actor::new(id, rig.model_matrices(pose)).at(character.place(slot))
            });
        film.push(Frame::new(actors.collect::<Vec<_>>()))?;
    }
    let mut options = Options::default();
    (options.width, options.height, options.yaw, options.sheet_frames) = (400, 260, 20.0, 6);
    Ok(film.render(Format::ContactSheet, &options, |_, _| {})?)
}
