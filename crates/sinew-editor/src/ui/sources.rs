//! The files that a controller's clips come from, for binding things apart from it.

use indexmap::IndexMap;
use sinew::LoadedModel;
use sinew::animator::Binder;
use sinew::pose::RawClip;

use crate::Project;

/// The model and the clip files that are loaded, by their paths in the description.
#[derive(Clone)]
pub(crate) struct Sources {
    /// The model comes first.
    files: IndexMap<String, LoadedModel>,
}

impl Sources {
    /// Once the model has been read, even if the controller has errors.
    pub(crate) fn of(project: &Project) -> Option<Self> {
        let (desc, bound) =
            (project.desc(), project.character().and_then(|own| own.desc().model.clone()));
        let own = desc.model.clone().or(bound).unwrap_or("model".into());
        let mut files = IndexMap::from([(own, project.source("")?)]);
        let clips = desc.clips.values().filter_map(|clip| clip.from.as_deref());
        let likes = desc.avatars.values().filter_map(|avatar| avatar.like.as_deref());
        for (path, _) in clips.chain(likes).flat_map(splits) {
            if !(path.is_empty() || files.contains_key(path)) {
                files.extend(project.source(path).map(|model| (path.to_owned(), model)));
            }
        }
        Some(Self { files })
    }

    /// The character's model, and its path.
    pub(crate) fn own(&self) -> (&str, &LoadedModel) {
        self.iter().next().expect("the model comes first")
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &LoadedModel)> {
        self.files.iter().map(|(path, model)| (path.as_str(), model))
    }

    /// The clip that a `from` names.
    pub(crate) fn clip(&self, from: &str) -> Option<&RawClip> {
        splits(from).find_map(|(path, name)| {
            let model = if path.is_empty() { self.own().1 } else { self.files.get(path)? };
            name.map_or(model.clips.first(), |name| model.clip(name).ok())
        })
    }

    /// For binding to `target`, which may be the character's model or another. It knows the
    /// character's model only by its path.
    pub(crate) fn binder<'a>(&'a self, target: &'a LoadedModel) -> Binder<'a> {
        let with_bones = |binder: Binder<'a>, (path, model): (&str, &'a LoadedModel)| {
            model.imported().humanoid.iter().fold(binder, |binder, bones| binder.bones(path, bones))
        };
        let binder = self
            .iter()
            .fold(Binder::new(target), |binder, (path, model)| binder.source(path, model));
        self.iter().chain([("", target)]).fold(binder, with_bones)
    }
}

/// Each way to read `file#clip`, both of which may hold a `#`.
fn splits(from: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let inner = from.match_indices('#').map(|(hash, _)| (&from[..hash], Some(&from[hash + 1..])));
    inner.chain([(from, None)])
}
