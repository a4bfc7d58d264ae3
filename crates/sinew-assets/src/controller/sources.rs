//! The model and clip files of a merged description, each read once, and the binding to them.

use std::sync::Arc;

use sinew_animator::desc::{ControllerDesc, IndexMap};
use sinew_animator::{Binder, Controller, Diagnostic, Diagnostics, Key, Location, Severity};
use sinew_pose::{Joint, Model, RawClip, Rig, Transform, UnknownName};

use super::ModelCache;
use super::chain::{Chain, own_clips, split_from};
use super::files::Files;
use crate::{Error, ErrorKind, Format, ImportSettings, Imported, Problem, Warning, WarningKind};

pub(super) struct Sources<'a> {
    files: &'a Files<'a>,
    defaults: &'a ImportSettings,
    cache: Option<&'a ModelCache>,
    imports: IndexMap<String, (Location, ImportSettings)>,
    /// See [`Chain::models`].
    models: Vec<String>,
    /// By path; `None` for a file that could not be read.
    read: IndexMap<String, Option<Arc<Imported>>>,
    /// Which of those is the model, if any is.
    drawn: Option<String>,
    pub found: Diagnostics,
}

impl<'a> Sources<'a> {
    pub(super) fn new(
        files: &'a Files,
        chain: &Chain,
        defaults: &'a ImportSettings,
        cache: Option<&'a ModelCache>,
    ) -> Self {
        let (imports, models) = (chain.imports(), chain.models());
        Self {
            files,
            defaults,
            cache,
            imports,
            models,
            read: IndexMap::new(),
            drawn: None,
            found: Diagnostics::default(),
        }
    }

    /// Binds to `other_model` if there is one. Whatever is missing, it finds all that it can.
    pub(super) fn bind(
        &mut self,
        mut desc: ControllerDesc,
        other_model: Option<Arc<Imported>>,
    ) -> Option<(Controller, Arc<Imported>)> {
        self.check_imports(&desc);
        let cache = self.cache.filter(|_| other_model.is_none());
        let model = match other_model {
            Some(model) => {
                desc.model = None;
                Some(model)
            }
            None => self.own_model(&mut desc),
        };
        if let Some(model) = &model {
            self.inherit_clips(&mut desc, &model.model);
        }
        let mut unread = Vec::new();
        for (at, path) in clip_files(&desc) {
            if self.open(path, &at).is_none() {
                // All that is said of the clip is in doubt.
                unread.push(Location(at.0[..2].to_vec()));
            }
        }
        for (path, like) in
            desc.avatars.iter().filter_map(|(path, map)| Some((path, map.like.as_ref()?)))
        {
            let at = Location::of("avatars").at(path).at("like");
            unread.extend(self.open(like, &at).is_none().then_some(at));
        }
        let bound_to = self.share_scale_joints(model.clone().or_else(no_model)?);
        let others = self.read.iter().filter(|(path, _)| Some(*path) != desc.model.as_ref());
        let binder = with_bones(Binder::new(&bound_to.model), "", &bound_to);
        let binder = others.fold(binder, |binder, (path, file)| match file {
            Some(file) => with_bones(binder.source(path, &file.model), path, file),
            None => binder,
        });
        let finish = |clip: &mut RawClip| bound_to.animate_expressions(clip);
        let binder = binder.finishing(&finish);
        let bound = cache.map_or_else(|| binder.bind(&desc), |cache| cache.bind(&binder, &desc));
        let is_whole = model.is_some() && unread.is_empty();
        let stands = |found: &&Diagnostic| {
            let follows = unread.iter().any(|at| found.location.0.starts_with(&at.0))
                || model.is_none() && needs_model(&found.location);
            is_whole || found.severity == Severity::Error && !follows
        };
        let found = bound.as_ref().map_or_else(|errors| errors, Controller::warnings);
        self.found.extend(found.iter().filter(stands).cloned());
        Some((bound.ok()?, bound_to))
    }

    /// Gives `model` and the clip files each other's [scale joints](Imported::with_scale_joints_of).
    fn share_scale_joints(&mut self, model: Arc<Imported>) -> Arc<Imported> {
        let joined = |own: Arc<Imported>, other: &Arc<Imported>| {
            own.with_scale_joints_of(&other.model.rig).map_or(own, Arc::new)
        };
        let model = self.read.values().flatten().fold(model, joined);
        self.read.values_mut().flatten().for_each(|file| *file = joined(file.clone(), &model));
        model
    }

    /// Without a `model`, the first clip file serves as one.
    fn own_model(&mut self, desc: &mut ControllerDesc) -> Option<Arc<Imported>> {
        let named = desc.model.as_deref().map(|path| (Location::of("model"), path));
        let first = || clip_files(desc).next();
        let Some((at, path)) = named.or_else(first) else { return no_model() };
        let model = self.open(path, &at);
        self.drawn = Some(path.to_owned());
        desc.model.clone_from(&self.drawn);
        model
    }

    /// Takes each of the model's own clips that `model` lacks from a model that it replaced.
    fn inherit_clips(&mut self, desc: &mut ControllerDesc, model: &Model) {
        let replaced: Vec<String> =
            self.models.iter().filter(|&path| Some(path) != desc.model.as_ref()).cloned().collect();
        let described = desc.clips.iter().filter_map(|(name, clip)| {
            Some((name.clone(), clip.from.as_ref()?.strip_prefix('#')?.to_owned()))
        });
        let played = own_clips(desc).into_iter().map(|name| (name.clone(), name));
        let lacking: Vec<_> =
            described.chain(played).filter(|(_, clip)| model.clip(clip).is_err()).collect();
        for (name, clip) in lacking {
            let has_it = |path: &&String| {
                let file = self.open(path, &Location::of("model"));
                file.is_some_and(|file| file.model.clip(&clip).is_ok())
            };
            if let Some(path) = replaced.iter().find(has_it) {
                desc.clips.entry(name).or_default().from = Some(format!("{path}#{clip}"));
            }
        }
    }

    fn check_imports(&mut self, desc: &ControllerDesc) {
        let models = self.models.iter().map(String::as_str);
        let named: Vec<&str> = models.chain(clip_files(desc).map(|(_, path)| path)).collect();
        for (path, (at, _)) in self.imports.iter().filter(|(path, _)| !named.contains(&&path[..])) {
            let unknown = UnknownName::new("file", path, &named);
            let message = format!("neither the model nor any clip comes from `{path}`");
            self.found.warn("unused-import", at, message, unknown.remedy());
        }
    }

    /// A file that cannot be read is reported once, at the first key that names it.
    fn open(&mut self, path: &str, at: &Location) -> Option<Arc<Imported>> {
        if let Some(file) = self.read.get(path) {
            return file.clone();
        }
        let ImportSettings { limits, allow_outside_paths, .. } = *self.defaults;
        let import = self.imports.get(path);
        let settings = import.map_or(self.defaults, |(_, settings)| settings).clone();
        let settings = ImportSettings { limits, allow_outside_paths, ..settings };
        let read = || self.files.model(path, &settings);
        let file = match self.cache {
            Some(cache) => cache.get_or_read(path, &settings, read),
            None => read().map(Arc::new),
        };
        let file = file.map_err(|error| {
            let import = import.filter(|_| error.kind == ErrorKind::Settings);
            add_unreadable(&mut self.found, import.map_or(at, |(at, _)| at), error);
        });
        self.read.entry(path.to_owned()).or_insert(file.ok()).clone()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.read.keys().map(String::as_str)
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Problem> {
        self.read.iter().flat_map(|(path, file)| {
            let is_model = self.drawn.as_ref() == Some(path);
            file.iter().flat_map(move |file| warnings_of(file, is_model))
        })
    }
}

/// What was repaired or left out in a file, where that matters to a controller.
pub(super) fn warnings_of(file: &Imported, is_model: bool) -> impl Iterator<Item = Problem> {
    let is_drawn = is_model || !file.model.sheets.is_empty();
    let matters = move |warning: &&Warning| match warning.kind {
        // It matters only to a clip that loops, and the binder warns of those.
        WarningKind::LateStart => false,
        WarningKind::MissingTexture
        | WarningKind::UnweightedVertices
        | WarningKind::DualQuaternion => is_drawn,
        WarningKind::Repaired | WarningKind::LeftOut => true,
    };
    file.warnings.iter().filter(matters).map(Problem::from)
}

/// Passes on the humanoid bones that a file states.
fn with_bones<'a>(binder: Binder<'a>, path: &str, file: &'a Imported) -> Binder<'a> {
    file.humanoid.iter().fold(binder, |binder, bones| binder.bones(path, bones))
}

pub(crate) fn add_unreadable(found: &mut Diagnostics, at: &Location, error: Error) {
    let problem = Problem::from(error);
    found.error(problem.code, at, format!("{}: {}", problem.file, problem.message), problem.remedy);
}

/// Each key of a clip that names a file, and that file.
fn clip_files(desc: &ControllerDesc) -> impl Iterator<Item = (Location, &str)> {
    let keys = desc.clips.iter().flat_map(|(name, clip)| {
        let at = Location::of("clips").at(name);
        let from = clip.from.as_ref().map(|from| (at.at("from"), from));
        let sprites = clip.sprites.iter().flat_map(move |(target, keys)| {
            let at = at.at("sprites").at(target);
            keys.iter().enumerate().map(move |(index, key)| (at.at(index).at("show"), &key.show))
        });
        from.into_iter().chain(sprites)
    });
    keys.map(|(at, text)| (at, split_from(text).0)).filter(|(_, path)| !path.is_empty())
}

/// Whether the value there can only be judged with the model at hand.
fn needs_model(at: &Location) -> bool {
    let is_about_model = |key: &str| {
        matches!(
            key,
            "clips" | "mask" | "play" | "root_motion" | "avatars" | "mirror" | "mirror_by"
        )
    };
    at.0.iter().any(|key| matches!(key, Key::Name(key) if is_about_model(key)))
}

/// What a controller of states, events and curves alone is bound to.
fn no_model() -> Option<Arc<Imported>> {
    let rig = Rig::new([Joint::new("", None, Transform::IDENTITY)]).ok()?;
    Some(Arc::new(Imported::new(Model::new(rig), Format::Gltf)))
}
