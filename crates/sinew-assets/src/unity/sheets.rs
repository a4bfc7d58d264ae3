//! The sprites that Unity slices from an image, as the sheet that TexturePacker would export.

use std::collections::BTreeMap;

use serde_json::json;
use sinew_animator::desc::{IndexMap, SpriteKeyDesc};

use super::character::listed_names;
use super::names::Names;
use super::project::{Asset, Project};
use super::yaml::Node;
use crate::sprites::image_size;
use crate::{Error, Imported, MemoryResolver};

/// The `spriteMode` of an image that is sliced.
const MULTIPLE: i64 = 2;

/// A frame with no pixels, for the keys at which Unity shows no sprite.
const NOTHING: &str = "nothing";

/// The sheets that clips have asked for, by asset.
pub(super) struct Sheets<'p> {
    project: &'p Project<'p>,
    by_asset: IndexMap<usize, Option<Sheet<'p>>>,
}

pub(super) struct Sheet<'p> {
    asset: &'p Asset,
    importer: Node<'p>,
    /// Where its files go, without their extensions.
    stem: String,
    image: Vec<u8>,
    size: [u32; 2],
    frames: Vec<Frame>,
    by_id: BTreeMap<i64, usize>,
    shows_nothing: bool,
}

struct Frame {
    name: String,
    /// Left, top, width and height, in pixels.
    rect: [u32; 4],
    /// In fractions of the frame, from its top left.
    pivot: [f32; 2],
}

impl<'p> Sheets<'p> {
    pub(super) fn new(project: &'p Project) -> Self {
        Self { project, by_asset: IndexMap::new() }
    }

    /// The keys of one track of the clip called `clip`, without those whose sprite is missing.
    pub(super) fn keys(
        &mut self,
        keys: &[(f32, Node<'p>)],
        clip: &str,
        files: &mut Names,
    ) -> Vec<SpriteKeyDesc> {
        let what = format!("a sprite of clip `{clip}`");
        let found: Vec<_> = keys.iter().map(|&(_, node)| self.frame(node, &what, files)).collect();
        let any = found.iter().flatten().map(|&(asset, _)| asset).next();
        let mut described = Vec::new();
        for (&(at, node), found) in keys.iter().zip(found) {
            let null = any.filter(|_| self.project.reference(node).is_none());
            let Some(asset) = found.map(|(asset, _)| asset).or(null) else { continue };
            let Some(sheet) = &mut self.by_asset[&asset] else { continue };
            sheet.shows_nothing |= found.is_none();
            let name = found.map_or(NOTHING, |(_, frame)| &sheet.frames[frame].name);
            let mut key = SpriteKeyDesc::default();
            (key.at, key.show) = (at, format!("{}#{name}", sheet.path()));
            described.push(key);
        }
        described.sort_by(|a, b| a.at.total_cmp(&b.at));
        described
    }

    /// The asset and the frame that `reference` names.
    fn frame(
        &mut self,
        reference: Node<'p>,
        what: &str,
        files: &mut Names,
    ) -> Option<(usize, usize)> {
        let project = self.project;
        let (asset, id) = project.link(reference, what)?;
        let read =
            || Sheet::read(project, asset, files).map_err(|e| project.unreadable(e, what)).ok();
        let frame = self.by_asset.entry(asset.index).or_insert_with(read).as_ref()?.find(id);
        if frame.is_none() {
            project.lacks(reference, asset, what);
        }
        Some((asset.index, frame?))
    }

    pub(super) fn into_list(self) -> Vec<Sheet<'p>> {
        self.by_asset.into_values().flatten().collect()
    }
}

impl<'p> Sheet<'p> {
    fn read(project: &'p Project, asset: &'p Asset, files: &mut Names) -> Result<Self, Error> {
        let (importer, image) = (project.importer(asset)?, project.read(&asset.path)?);
        let size = image_size(&image).map_err(|error| error.in_file(project.name(&asset.path)))?;
        let (mut frames, mut by_id, mut names) = (Vec::new(), BTreeMap::new(), Names::default());
        names.claim(NOTHING);
        if importer.get("spriteMode").int() == MULTIPLE {
            for sprite in importer.get("spriteSheet").get("sprites").children() {
                by_id.insert(sprite.get("internalID").int(), frames.len());
                let name = names.claim(&sprite.get("name").text());
                let rect = flipped(sprite.get("rect"), size);
                frames.push(Frame { name, rect, pivot: pivot(sprite, "pivot") });
            }
        } else {
            let (name, rect) = (names.claim(asset.stem()), [0, 0, size[0], size[1]]);
            frames.push(Frame { name, rect, pivot: pivot(importer, "spritePivot") });
        }
        importer.document.check()?;
        let stem = files.claim_file(asset.stem());
        Ok(Self { asset, importer, stem, image, size, frames, by_id, shows_nothing: false })
    }

    fn find(&self, id: i64) -> Option<usize> {
        if self.importer.get("spriteMode").int() != MULTIPLE {
            return Some(0);
        }
        self.by_id.get(&id).copied().or_else(|| {
            let listed = listed_names(self.importer, id);
            self.frames.iter().position(|frame| listed.contains(&frame.name))
        })
    }

    /// What a description calls it.
    pub(super) fn path(&self) -> String {
        format!("{}.json", self.stem)
    }

    /// The names and bytes of its JSON and its image.
    pub(super) fn files(&self) -> [(String, Vec<u8>); 2] {
        let extension =
            ["jpg", "jpeg", "webp"].into_iter().find(|&end| self.asset.has_extension(&[end]));
        let image = format!("{}.{}", self.stem, extension.unwrap_or("png"));
        let nothing = Frame { name: NOTHING.into(), rect: [0; 4], pivot: [0.0; 2] };
        let frames = self.frames.iter().chain(self.shows_nothing.then_some(&nothing));
        let frames: Vec<String> = frames
            .map(|Frame { name, rect: [x, y, w, h], pivot: [across, down] }| {
                let rect = format!(r#"{{"x": {x}, "y": {y}, "w": {w}, "h": {h}}}"#);
                let pivot = format!(r#"{{"x": {across}, "y": {down}}}"#);
                format!(r#"    {}: {{"frame": {rect}, "pivot": {pivot}}}"#, json!(name))
            })
            .collect();
        let meta = json!({ "image": image, "size": { "w": self.size[0], "h": self.size[1] } });
        let text = format!(
            "{{\n  \"frames\": {{\n{}\n  }},\n  \"meta\": {meta}\n}}\n",
            frames.join(",\n")
        );
        [(self.path(), text.into_bytes()), (image, self.image.clone())]
    }

    /// What those files read as.
    pub(super) fn model(&self, project: &Project) -> Result<Imported, Error> {
        let [(name, text), (image, bytes)] = self.files();
        let (beside, mut settings) =
            (MemoryResolver::new().with(&image, bytes), crate::ImportSettings::default());
        settings.limits = project.settings.limits;
        crate::read_model(&text, &name, &beside, &settings)
            .map_err(|error| Error { file: self.importer.document.name.clone(), ..error })
    }
}

/// Unity counts from the bottom left, and lets a rectangle overhang the image.
fn flipped(rect: Node, [across, down]: [u32; 2]) -> [u32; 4] {
    let edges = |start, length, most: u32| {
        let (start, length) = (rect.get(start).number(), rect.get(length).number().max(0.0));
        [start, start + length].map(|edge| (edge.round() as u32).min(most))
    };
    let ([left, right], [bottom, top]) = (edges("x", "width", across), edges("y", "height", down));
    [left, down - top, right - left, top - bottom]
}

/// Its `alignment` names the middle, one of eight places round the edge, or the point under `key`.
fn pivot(node: Node, key: &str) -> [f32; 2] {
    match node.get("alignment").int() {
        1 => [0.0, 0.0],
        2 => [0.5, 0.0],
        3 => [1.0, 0.0],
        4 => [0.0, 0.5],
        5 => [1.0, 0.5],
        6 => [0.0, 1.0],
        7 => [0.5, 1.0],
        8 => [1.0, 1.0],
        9 => [node.get(key).get("x").number(), 1.0 - node.get(key).get("y").number()],
        _ => [0.5, 0.5],
    }
}
