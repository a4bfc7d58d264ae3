//! From one asset to a description, a model that has its clips, and sprite sheets.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use sinew_animator::desc::{ClipDesc, ControllerDesc, FORMAT, LayerBlend};
use sinew_animator::{Binder, Controller, Diagnostic, Location, Severity};
use sinew_pose::RawClip;

use super::character::{Body, Casting, Character};
use super::clip::{Clip, Property};
use super::clips::{self, Followed};
use super::entry::Entry;
use super::names::Names;
use super::project::{self, Asset, Project};
use super::sheets::{Sheet, Sheets};
use super::yaml::Node;
use crate::controller::Loader;
use crate::sprites::DEFAULT_TARGET;
use crate::{Error, ImportSettings, Imported, Problem};

/// The part of Unity's files that each part of a description was made from.
#[derive(Default)]
pub(super) struct Origins<'p>(RefCell<HashMap<Location, Node<'p>>>);

impl<'p> Origins<'p> {
    pub(super) fn add(&self, at: Location, node: Node<'p>) {
        self.0.borrow_mut().insert(at, node);
    }

    /// That of the nearest thing around `at` which has one.
    fn find(&self, at: &Location) -> Option<Node<'p>> {
        let mut around = (1..=at.0.len()).rev().map(|depth| Location(at.0[..depth].to_vec()));
        around.find_map(|at| self.0.borrow().get(&at).copied())
    }
}

pub(super) struct Converted<'p> {
    project: &'p Project<'p>,
    asset: &'p Asset,
    /// The stem of the files for the description and the model.
    pub stem: String,
    pub desc: ControllerDesc,
    pub model: Imported,
    pub sheets: Vec<Sheet<'p>>,
    origins: Origins<'p>,
}

impl<'p> Converted<'p> {
    /// `model` is an asset to play it on, and `files` has the names of the files that are taken.
    pub(super) fn new(
        project: &'p Project<'p>,
        asset: &'p Asset,
        (loader, model): (&Loader, Option<&'p Asset>),
        files: &mut Names,
    ) -> Result<Self, Error> {
        let mut entry = Entry::read(project, asset)?;
        entry.motions.name_all();
        let (character, is_applied) = cast(project, &mut entry, loader, model)?;
        let (mut raws, mut properties) = (Vec::new(), Vec::new());
        let mut bake = |clip: &mut Clip| {
            character
                .bake(project, clip)
                .map(|(raw, others)| (raws.push(raw), properties.push(others)))
        };
        for clip in &mut entry.motions.clips {
            bake(clip)?;
            clip.reference.as_deref_mut().map(&mut bake).transpose()?;
        }

        let (mut desc, origins) = (ControllerDesc::default(), Origins::default());
        desc.format = FORMAT;
        let animated: BTreeSet<usize> =
            raws.iter().flat_map(|raw| raw.joints.keys().copied()).collect();
        match &entry.logic {
            Some(logic) => {
                logic.describe(&mut desc, &entry.motions, (&character, &animated), &origins)
            }
            None if entry.motions.clips.len() > 1 => {
                desc.allow.push("unreachable-state".to_owned())
            }
            None => {}
        }
        if desc.layers.is_empty() {
            desc.layers.push(entry.plain_layer(&origins));
        }
        let followed = Followed::of(&character, &raws, is_applied).filter(|_| !entry.is_legacy);
        desc.root_motion = followed.and_then(|followed| followed.name(&character));

        let (stem, mut sheets) = (files.claim_file(asset.stem()), Sheets::new(project));
        let all = entry
            .motions
            .clips
            .iter()
            .flat_map(|clip| [clip].into_iter().chain(clip.reference.as_deref()));
        for ((clip, raw), properties) in all.zip(&raws).zip(properties) {
            let mut described = clips::describe(clip, raw, &character, followed);
            add_curves(&mut described, &properties, &desc);
            add_sprites(&mut described, clip, &mut sheets, files);
            warn_of_settings(project, clip, followed);
            origins.add(Location::of("clips").at(&clip.name), clip.origin);
            desc.clips.insert(clip.name.clone(), described);
        }
        drop_needless_references(&mut desc, &mut raws);
        let travels =
            followed.is_some() || desc.clips.values().any(|clip| clip.root.from.is_some());
        desc.apply_root_motion = (travels && !is_applied).then_some(false);
        project.check()?;

        let model = character.imported.clone();
        let mut converted =
            Self { project, asset, stem, desc, model, sheets: sheets.into_list(), origins };
        converted.add_model(&character, raws);
        Ok(converted)
    }

    /// The name of the model's file, if there is anything to put in one.
    pub(super) fn model_file(&self) -> Option<&str> {
        self.desc.model.as_deref().filter(|file| file.ends_with(".glb"))
    }

    fn add_model(&mut self, character: &Character, raws: Vec<RawClip>) {
        let model = &mut self.model.model;
        model.clips = raws.into_iter().filter(clips::poses).collect();
        self.model.clip_starts = vec![0.0; model.clips.len()];
        let is_bare = model.clips.is_empty() && model.parts.is_empty();
        let has_masks = self.desc.layers.iter().any(|layer| layer.mask.is_some());
        let is_needed = !is_bare
            || has_masks
            || self.desc.root_motion.is_some()
            || self.sheets.is_empty() && model.rig.joints().len() > 1;
        let file = format!("{}.glb", self.stem);
        self.desc.avatars.extend(character.corrections(model).map(|avatar| (file.clone(), avatar)));
        self.desc.model = if is_needed { Some(file) } else { self.sheets.first().map(Sheet::path) };
    }

    /// Binds it as its files would be bound, and notes what is wrong at Unity's own lines.
    pub(super) fn bind(&self) -> Result<Option<(Controller, Option<Imported>)>, Error> {
        let sheets = self.sheets.iter().map(|sheet| Ok((sheet.path(), sheet.model(self.project)?)));
        let mut sheets: Vec<(String, Imported)> = sheets.collect::<Result<_, Error>>()?;
        let flat = (self.model_file().is_none() && !sheets.is_empty()).then(|| sheets.remove(0).1);
        let binder = Binder::new(&flat.as_ref().unwrap_or(&self.model).model);
        let binder =
            sheets.iter().fold(binder, |binder, (file, sheet)| binder.source(file, &sheet.model));
        let bound = binder.bind(&self.desc);
        let found = bound.as_ref().map_or_else(|errors| errors, Controller::warnings);
        found.iter().for_each(|found| self.project.note(self.problem(found)));
        Ok(bound.ok().map(|controller| (controller, flat)))
    }

    fn problem(&self, found: &Diagnostic) -> Problem {
        let Diagnostic { code, location, message, remedy, severity, .. } = found;
        let file = self.project.name(&self.asset.path);
        // With no excerpt to show, the keys say which part is meant.
        let mut problem = Problem::error(code, &file, format!("{location}: {message}"), remedy);
        problem.severity = *severity;
        let problem = problem.under(location);
        match self.origins.find(location) {
            Some(node) => project::at(node, problem),
            None => problem,
        }
    }
}

/// The character, and whether root motion moves it.
fn cast<'p>(
    project: &'p Project<'p>,
    entry: &mut Entry<'p>,
    loader: &Loader,
    model: Option<&'p Asset>,
) -> Result<(Character, bool), Error> {
    let (clips, controllers) = (&entry.motions.clips[..], &entry.controllers[..]);
    let mut casting = Casting {
        project,
        clips,
        controllers,
        setup: entry.setup.take(),
        stand_in: loader.unity.stand_in,
    };
    let body = match (&loader.model, model) {
        (Some(given), _) => Body::given(Imported::clone(given)),
        (None, Some(asset)) => Body::of_asset(project, asset)?,
        (None, None) => entry.body.take().map_or_else(|| casting.find(), Ok)?,
    };
    let ImportSettings { limits, allow_outside_paths, .. } = loader.settings;
    let usual = ImportSettings { limits, allow_outside_paths, ..ImportSettings::default() };
    if loader.model.is_none() && loader.settings != usual {
        let (file, message) = (
            project.name(&project.assets()[0].path),
            "import settings do nothing to Unity's assets",
        );
        let mut problem =
            Problem::error("no-effect", &file, message, "their .meta files have Unity's own");
        problem.severity = Severity::Warning;
        project.note(problem);
    }
    let masked = entry.logic.as_ref().map_or(Vec::new(), |logic| logic.masked_paths());
    let is_applied = casting.setup.is_none_or(|setup| !setup.ignores_root_motion);
    Ok((Character::new(project, body, clips, &masked)?, is_applied))
}

fn add_curves(desc: &mut ClipDesc, properties: &[Property], controller: &ControllerDesc) {
    let mut names = Names::default();
    for property in properties {
        desc.curves.insert(
            names.claim(&clips::curve_name(property, controller)),
            clips::curve(&property.curve),
        );
    }
}

fn add_sprites<'p>(
    desc: &mut ClipDesc,
    clip: &Clip<'p>,
    sheets: &mut Sheets<'p>,
    files: &mut Names,
) {
    for (path, keys) in &clip.sprites {
        let mut keys = sheets.keys(keys, &clip.name, files);
        keys.iter_mut().for_each(|key| key.at = key.at.clamp(0.0, clip.duration));
        let target = if path.is_empty() { DEFAULT_TARGET } else { path };
        desc.sprites.extend((!keys.is_empty()).then(|| (target.to_owned(), keys)));
    }
}

fn warn_of_settings(project: &Project, clip: &Clip, followed: Option<Followed>) {
    let Clip { name, origin, settings, .. } = clip;
    if settings.ping_pong {
        let message = format!("clip `{name}` loops, where Unity plays it back and forth");
        project.not_carried(*origin, message, "play it with a `Player` and `Wrap::PingPong`");
    }
    if settings.motion_node.is_some() && clip.is_humanoid() && followed.is_some() {
        let message =
            format!("clip `{name}` has a Root Motion Node, but root motion follows the body");
        project.not_carried(*origin, message, "look at how it plays");
    }
}

/// Many clips name an additive reference that nothing ever subtracts.
fn drop_needless_references(desc: &mut ControllerDesc, raws: &mut Vec<RawClip>) {
    if desc.layers.iter().all(|layer| layer.blend != LayerBlend::Additive) {
        let needless: BTreeSet<String> =
            desc.clips.values_mut().filter_map(|clip| clip.additive.take()?.clip).collect();
        desc.clips.retain(|name, _| !needless.contains(name));
        raws.retain(|raw| !needless.contains(&raw.name));
    }
}
