//! Base colours, and textures that are embedded or lie near the model.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_pose::{AlphaMode, Image, Material};
use ufbx::{Scene, Texture, VertexVec2};

use crate::Error;
use crate::model::Import;
use crate::resolver::file_name;

pub(super) fn read_all(scene: &Scene, import: &Import) -> Vec<Material> {
    let mut images = BTreeMap::new();
    let read = |material: &ufbx::Material| {
        let named = texture(material);
        let texture = named.and_then(|texture| {
            let place = format!("material `{}`", material.element.name);
            let warn = |error: &Error| import.warn_of_texture(place, error);
            let load = || image(scene, texture, import).inspect_err(warn).ok().map(Arc::new);
            images.entry(texture.file_index).or_insert_with(load).clone()
        });
        // In FBX a texture takes the colour's place, so that is often left black.
        let (map, color) = (&material.pbr.base_color, material.pbr.base_color.value_vec4);
        let tinted = map.has_value && named.is_none();
        let base_color = if tinted { [color.x, color.y, color.z, 1.0] } else { [1.0; 4] };
        let plain = Material::new(material.element.name.to_string(), base_color.map(|c| c as f32));
        plain.with_texture(texture).with_alpha_mode(alpha_mode(material))
    };
    scene.materials.into_iter().map(read).collect()
}

/// Exporters disagree on what the numbers for transparency mean, but all link a texture to it
/// where that has holes.
fn alpha_mode(material: &ufbx::Material) -> AlphaMode {
    let (fbx, pbr) = (&material.fbx, &material.pbr);
    let maps = [&fbx.transparency_color, &fbx.transparency_factor, &pbr.opacity];
    let has_holes = maps.iter().any(|map| map.texture.is_some());
    if has_holes { AlphaMode::Mask(0.5) } else { AlphaMode::Opaque }
}

/// The first file among the layers or shader nodes that give the base colour.
fn texture(material: &ufbx::Material) -> Option<&Texture> {
    let maps = [&material.pbr.base_color, &material.fbx.diffuse_color];
    let texture = maps.into_iter().find_map(|map| map.texture.as_ref())?;
    texture.file_textures.into_iter().find(|texture| texture.has_file)
}

fn image(scene: &Scene, texture: &Texture, import: &Import) -> Result<Image, Error> {
    let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
    let path = paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path);
    let name = file_name(path);
    // Of the textures that share a file, only one embeds it.
    let file = scene.texture_files.get(texture.file_index as usize);
    let embedded = file.map_or(&texture.content, |file| &file.content);
    if !embedded.is_empty() {
        import.reserve::<u8>(embedded.len())?;
        return Ok(Image::new(name, embedded.to_vec()));
    }
    // The path is often one on the artist's machine, so the usual places are tried too.
    let folders =
        [String::new(), format!("{}.fbm/", import.stem()), "textures/".into(), "Textures/".into()];
    let nearby = || folders.iter().find_map(|f| import.neighbour(&format!("{f}{name}")).ok());
    let is_drawable =
        [".png", ".jpg", ".jpeg"].iter().any(|end| name.to_lowercase().ends_with(end));
    let remedy = if is_drawable {
        format!("put `{name}` beside the model")
    } else {
        format!("convert `{name}` to a PNG, and export the model with that")
    };
    let lost = |error| Error { remedy, ..error };
    let bytes = import.neighbour(path).or_else(|error| nearby().ok_or(lost(error)))?;
    Ok(Image::new(name, bytes))
}

/// The coordinates that a material's texture uses.
pub(super) struct Uvs<'a> {
    set: &'a VertexVec2,
    texture: Option<&'a Texture>,
}

impl<'a> Uvs<'a> {
    pub(super) fn of(mesh: &'a ufbx::Mesh, material: Option<&'a ufbx::Material>) -> Self {
        let texture = material.and_then(texture);
        let named = texture.and_then(|t| mesh.uv_sets.iter().find(|set| set.name == &*t.uv_set));
        Self { set: named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv), texture }
    }

    /// A corner's, from the top left where FBX counts from the bottom left.
    pub(super) fn at(&self, index: usize) -> Option<[f32; 2]> {
        let uv = self.set.exists.then(|| self.set[index])?;
        let mut uv = ufbx::Vec3 { x: uv.x, y: uv.y, z: 0.0 };
        if let Some(texture) = self.texture.filter(|texture| texture.has_uv_transform) {
            uv = ufbx::transform_position(&texture.texture_to_uv, uv);
        }
        Some([uv.x as f32, (1.0 - uv.y) as f32])
    }
}
