//! Base colours and their textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_pose::{AlphaMode, Image, Material};

use super::document::Document;
use super::schema::{self, BaseColor, Root};
use super::{index, item};
use crate::Error;

pub(super) fn read_all(document: &Document) -> Result<Vec<Material>, Error> {
    let mut images = BTreeMap::new();
    let mut materials = Vec::new();
    for (index, material) in document.root.materials.iter().enumerate() {
        let color = base_color(material);
        let source = color.and_then(|color| color.texture.as_ref()).map(|info| {
            source(document.root, info.index).map_err(|e| e.at(format!("materials[{index}]")))
        });
        let texture = source.transpose()?.flatten().and_then(|source| {
            images.entry(source).or_insert_with(|| image_or_warn(document, source)).clone()
        });
        let name = material.name.clone().unwrap_or_default();
        let factor = color.and_then(|color| color.factor).unwrap_or([1.0; 4]);
        let plain = Material::new(name, factor);
        materials.push(plain.with_texture(texture).with_alpha_mode(alpha_mode(material)));
    }
    Ok(materials)
}

/// Looks never block a file, so a mode that glTF does not know counts as its default.
fn alpha_mode(material: &schema::Material) -> AlphaMode {
    match material.alpha_mode.as_deref() {
        Some("MASK") => AlphaMode::Mask(material.alpha_cutoff.unwrap_or(0.5)),
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    }
}

fn base_color(material: &schema::Material) -> Option<&BaseColor> {
    material.extensions.specular_glossiness.as_ref().or(material.pbr_metallic_roughness.as_ref())
}

/// A texture's image. WebP, AVIF and KTX2 name theirs in an extension.
fn source(root: &Root, texture: usize) -> Result<Option<usize>, Error> {
    let texture = item(&root.textures, "textures", texture)?;
    Ok(texture.source.or_else(|| texture.extensions.values().find_map(|e| index(&e["source"]))))
}

fn image_or_warn(document: &Document, index: usize) -> Option<Arc<Image>> {
    let warn = |error: &Error| document.import.warn_of_texture(format!("images[{index}]"), error);
    image(document, index).inspect_err(warn).ok().map(Arc::new)
}

fn image(document: &Document, index: usize) -> Result<Image, Error> {
    let image = item(&document.root.images, "images", index)?;
    let bytes = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => {
            let bytes = document.view(view)?;
            document.import.reserve::<u8>(bytes.len())?;
            bytes.to_vec()
        }
        (Some(uri), None) => document.fetch(uri)?,
        (None, None) => return Err(Error::malformed("it has no data")),
    };
    Ok(Image::new(image.name.clone().unwrap_or_default(), bytes))
}

/// Which coordinates a material's texture uses, and how it moves them.
#[derive(Default)]
pub(super) struct UvMapping {
    pub(super) set: usize,
    rows: Option<[[f32; 3]; 2]>,
}

impl UvMapping {
    pub(super) fn of(root: &Root, material: Option<usize>) -> Result<Self, Error> {
        let material = material.map(|index| item(&root.materials, "materials", index));
        let info = material.transpose()?.and_then(base_color).and_then(|c| c.texture.as_ref());
        let Some(info) = info else { return Ok(Self::default()) };
        let Some(transform) = &info.extensions.transform else {
            return Ok(Self { set: info.tex_coord, rows: None });
        };
        let (sin, cos) = libm::sincosf(transform.rotation);
        let ([x, y], [u, v]) = (transform.scale.unwrap_or([1.0; 2]), transform.offset);
        let rows = Some([[cos * x, sin * y, u], [-sin * x, cos * y, v]]);
        Ok(Self { set: transform.tex_coord.unwrap_or(info.tex_coord), rows })
    }

    pub(super) fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        self.rows.map_or([u, v], |rows| rows.map(|row| row[0] * u + row[1] * v + row[2]))
    }
}
