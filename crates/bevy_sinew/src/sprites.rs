//! Showing the sprites that a character's clips choose.

use std::collections::BTreeMap;

use bevy_app::prelude::*;
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_image::{Image, ImageSampler};
use bevy_math::{Rect, Vec2};
use bevy_sprite::{Anchor, Sprite};
use sinew::pose::{PixelRect, SpriteFrame};

use crate::mesh::{Made, decode};
use crate::problem::Problems;
use crate::skeleton::Loaded;
use crate::{Joints, LastStep, SinewSystems, skeleton};

pub(crate) fn plugin(app: &mut App) {
    app.register_required_components::<Joints, Targets>();
    let find = (release_targets, find_targets).chain().in_set(SinewSystems::Spawn);
    app.add_systems(SpawnScene, find.after(skeleton::build).before(skeleton::announce));
    app.add_systems(PostUpdate, show.in_set(SinewSystems::Write));
}

/// The entity that shows each of a character's targets.
#[derive(Component, Default)]
struct Targets(BTreeMap<String, Entity>);

/// A sprite that Sinew spawned, for a target that the game gave none.
#[derive(Component)]
struct Spawned;

/// A sheet's image, and by frame an upright copy of each that is packed on its side.
struct Sheet {
    whole: Handle<Image>,
    turned: BTreeMap<usize, Handle<Image>>,
}

/// Stops showing the targets that no clip has after a reload. The game's own sprites stay, empty.
fn release_targets(
    mut commands: Commands,
    mut characters: Query<(&Loaded, &mut Targets), Changed<Loaded>>,
    mut sprites: Query<(&mut Sprite, Has<Spawned>)>,
) {
    for (Loaded(loaded), mut targets) in &mut characters {
        let Some(character) = loaded else { continue };
        let tracks = || character.clips().flat_map(|(_, clip)| clip.sprite_tracks());
        let gone = targets.0.extract_if(.., |target, _| tracks().all(|(own, _)| own != target));
        for (_, entity) in gone {
            match sprites.get_mut(entity) {
                Ok((_, true)) => commands.entity(entity).try_despawn(),
                Ok((mut sprite, false)) => sprite.rect = Some(Rect::default()),
                Err(_) => {}
            }
        }
    }
}

fn find_targets(
    mut commands: Commands,
    mut characters: Query<(Entity, &LastStep, &Joints, &mut Targets), Changed<LastStep>>,
    children: Query<&Children>,
    sprites: Query<Option<&Name>, With<Sprite>>,
) {
    for (character, step, joints, mut targets) in &mut characters {
        for (order, (target, _)) in step.sprites().enumerate() {
            if targets.0.get(target).is_some_and(|&known| sprites.contains(known)) {
                continue;
            }
            let is_named = |&entity: &Entity| {
                sprites.get(entity).is_ok_and(|name| name.is_some_and(|name| **name == *target))
            };
            let is_free = |entity: &Entity| !targets.0.values().any(|taken| taken == entity);
            let own = Some(character).filter(|own| sprites.contains(*own) && is_free(own));
            let found = children.iter_descendants(character).find(is_named).or(own);
            let entity = found.unwrap_or_else(|| {
                // Later targets are drawn in front, as a hat is.
                let depth =
                    bevy_transform::prelude::Transform::from_xyz(0.0, 0.0, order as f32 * 1e-3);
                let parent = ChildOf(joints.get(target).unwrap_or(character));
                let name = Name::new(target.to_owned());
                commands.spawn((Sprite::default(), Spawned, name, depth, parent)).id()
            });
            targets.0.insert(target.to_owned(), entity);
        }
    }
}

fn show(
    characters: Query<(Entity, &LastStep, &Targets)>,
    mut sprites: Query<(&mut Sprite, &mut Anchor)>,
    If(mut images): If<ResMut<Assets<Image>>>,
    mut sheets: Local<Made<sinew::pose::Image, Option<Sheet>>>,
    problems: Res<Problems>,
) {
    sheets.forget_unloaded();
    for (character, step, Targets(targets)) in &characters {
        for (target, chosen) in step.sprites() {
            let entity = targets.get(target).and_then(|&entity| sprites.get_mut(entity).ok());
            let Some((mut sprite, mut anchor)) = entity else { continue };
            // A sheet that was read without its image is drawn with the one that the game gave.
            let sheet = chosen.sheet().image().and_then(|file| {
                let load = || problems.check(character, decode(file, ImageSampler::Default));
                let sheet =
                    sheets.get(file, || load().map(|all| Sheet::new(all, chosen, &mut images)));
                sheet.as_ref()
            });
            let (image, rect) = match sheet.map(|own| (own, own.turned.get(&chosen.index()))) {
                Some((_, Some(upright))) => (upright, None),
                Some((sheet, None)) => (&sheet.whole, Some(rect(chosen.frame().rect))),
                None => (&sprite.image, Some(rect(chosen.frame().rect))),
            };
            if (image, rect) != (&sprite.image, sprite.rect) {
                (sprite.image, sprite.rect) = (image.clone(), rect);
            }
            anchor.set_if_neq(pivot(chosen.frame(), &sprite));
        }
    }
}

impl Sheet {
    fn new(image: Image, any: &sinew::Sprite, images: &mut Assets<Image>) -> Self {
        let frames = any.sheet().frames().iter().enumerate().filter(|(_, frame)| frame.is_rotated);
        let upright = frames.filter_map(|(index, frame)| Some((index, turn(&image, frame.rect)?)));
        let turned = upright.map(|(index, frame)| (index, images.add(frame))).collect();
        Self { whole: images.add(image), turned }
    }
}

/// Part of an image, turned a quarter anticlockwise: a `Sprite` cannot turn its texture.
fn turn(sheet: &Image, PixelRect { x, y, width, height }: PixelRect) -> Option<Image> {
    let mut descriptor = sheet.texture_descriptor.clone();
    (descriptor.size.width, descriptor.size.height) = (height.max(1), width.max(1));
    let mut frame = Image::new_uninit(
        descriptor.size,
        descriptor.dimension,
        descriptor.format,
        sheet.asset_usage,
    );
    let mut pixels = Vec::new();
    for (row, column) in (0..width).flat_map(|row| (0..height).map(move |column| (row, column))) {
        let from = bevy_math::UVec3::new(x as u32 + width - 1 - row, y as u32 + column, 0);
        pixels.extend_from_slice(sheet.pixel_bytes(from).ok()?);
    }
    frame.data = Some(pixels).filter(|pixels| !pixels.is_empty());
    Some(frame)
}

fn rect(PixelRect { x, y, width, height }: PixelRect) -> Rect {
    let corner = Vec2::new(x as f32, y as f32);
    Rect::from_corners(corner, corner + Vec2::new(width as f32, height as f32))
}

/// The frame's pivot as a share of what is drawn, from its middle with Y up. Bevy flips only the
/// texture, so a flipped sprite needs its pivot flipped too.
fn pivot(frame: &SpriteFrame, sprite: &Sprite) -> Anchor {
    let shown = rect(frame.shown());
    let share = (Vec2::from(frame.pivot) - shown.center()) / shown.size().max(Vec2::ONE);
    let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
    Anchor(share * Vec2::new(sign(sprite.flip_x), -sign(sprite.flip_y)))
}
