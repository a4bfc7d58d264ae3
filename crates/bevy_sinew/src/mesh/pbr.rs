//! The parts that need Bevy's renderer: materials, and skinning without joint entities.

use bevy_app::prelude::*;
use bevy_asset::{Assets, Handle};
use bevy_color::LinearRgba;
use bevy_ecs::prelude::*;
use bevy_image::{Image, ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy_material::AlphaMode;
use bevy_math::Mat4;
use bevy_pbr::{MeshMaterial3d, SkinUniforms, StandardMaterial, extract_skins};
use bevy_render::{Extract, ExtractSchedule, RenderApp};
use bevy_transform::prelude::GlobalTransform;
use sinew::pose::Material;

use super::follow::Palette;
use super::gallery::{Made, find_or_add};
use super::{dress, image};
use crate::problem::Problems;
use crate::{SinewSystems, ToBevy, WornMesh, skeleton};

/// On a [`WornMesh`] that is to get no `StandardMaterial`, as the game gives it another kind.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnMaterial;

pub(super) fn plugin(app: &mut App) {
    let paint = paint.in_set(SinewSystems::Spawn).after(dress::dress).before(skeleton::announce);
    app.add_systems(SpawnScene, paint);
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(ExtractSchedule, extract_palettes.after(extract_skins));
    }
}

fn paint(
    mut commands: Commands,
    unpainted: Query<
        (Entity, &WornMesh),
        (Added<WornMesh>, Without<MeshMaterial3d<StandardMaterial>>, Without<OwnMaterial>),
    >,
    If((mut materials, mut images)): If<(ResMut<Assets<StandardMaterial>>, ResMut<Assets<Image>>)>,
    mut made: Local<Made<sinew::pose::Mesh, Vec<(Option<Material>, Handle<StandardMaterial>)>>>,
    mut textures: Local<Made<sinew::pose::Image, Option<Handle<Image>>>>,
    problems: Res<Problems>,
) {
    made.forget_unloaded();
    textures.forget_unloaded();
    for (entity, worn) in &unpainted {
        let (mesh, material) = (worn.source().mesh(), worn.source().material());
        let handle = find_or_add(made.get(mesh, Vec::new), &material.cloned(), || {
            let texture =
                material.and_then(|material| material.texture.as_ref()).and_then(|file| {
                    let decode =
                        || problems.check(worn.character(), image::decode(file, repeating()));
                    textures.get(file, || decode().map(|image| images.add(image))).clone()
                });
            materials.add(standard(material.map_or([1.0; 4], |own| own.base_color), texture))
        });
        commands.entity(entity).insert(MeshMaterial3d(handle));
    }
}

/// Sinew reads only a colour and its texture, so the rest is what suits most characters.
fn standard([r, g, b, a]: [f32; 4], texture: Option<Handle<Image>>) -> StandardMaterial {
    StandardMaterial {
        base_color: LinearRgba::new(r, g, b, a).into(),
        alpha_mode: match texture {
            _ if a < 1.0 => AlphaMode::Blend,
            Some(_) => AlphaMode::Mask(0.5),
            None => AlphaMode::Opaque,
        },
        base_color_texture: texture,
        perceptual_roughness: 0.8,
        double_sided: true,
        cull_mode: None,
        ..StandardMaterial::default()
    }
}

fn repeating() -> ImageSampler {
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    ImageSampler::Descriptor(sampler)
}

/// Fills the room that Bevy keeps for each visible skin, as it would from the joints' entities.
fn extract_palettes(
    If(mut skins): If<ResMut<SkinUniforms>>,
    meshes: Extract<Query<(Entity, &Palette, &GlobalTransform)>>,
) {
    for (entity, palette, place) in &meshes {
        let Some(first) = skins.skin_index(entity.into()) else { continue };
        let room = skins.current_staging_buffer.iter_mut().skip(first as usize);
        for (out, matrix) in room.zip(&palette.matrices) {
            *out = Mat4::from(place.affine() * matrix.to_bevy());
        }
    }
}
