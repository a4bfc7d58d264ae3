//! A controller and the bases that it overrides.

use sinew_animator::desc::{ControllerDesc, FORMAT, IndexMap, MachineDesc, StateDesc};
use sinew_animator::{Diagnostic, Diagnostics, Key, Location};
use sinew_pose::UnknownName;

use super::File;
use super::files::{Files, folder_of, join};
use crate::resolver::file_name;
use crate::{ImportSettings, Report};

const MAX_FILES: usize = 16;

/// The keys that only the last base may have.
const LOGIC: [&str; 5] = ["write_defaults", "parameters", "curves", "trees", "layers"];

/// The controller first, then its base, and so on. Never empty.
pub(super) struct Chain(Vec<Link>);

/// A file whose description's paths start from the first file's folder.
struct Link {
    path: String,
    file: File,
}

impl Chain {
    pub(super) fn read(bytes: &[u8], name: &str, files: &Files) -> Result<Self, Report> {
        let mut chain = Self(vec![Link::new(file_name(name), File::read(bytes, name)?)]);
        while let Some(path) = chain.last().file.desc.base.clone() {
            let base = chain.read_base(&path, files).map_err(|in_base| {
                chain.report(&[]).into_iter().chain(in_base).collect::<Report>()
            })?;
            chain.0.push(Link::new(&path, base));
        }
        Ok(chain)
    }

    fn last(&mut self) -> &mut Link {
        let last = self.0.len() - 1;
        &mut self.0[last]
    }

    fn read_base(&mut self, path: &str, files: &Files) -> Result<File, Report> {
        let (at, mut found) = (Location::of("base"), Diagnostics::default());
        if let Some(first) = self.0.iter().position(|link| link.path == path) {
            let cycle: Vec<&str> = self.0[first..].iter().map(|link| &link.path[..]).collect();
            let message = format!("the bases form a cycle: {} -> {path}", cycle.join(" -> "));
            found.error("cycle", &at, message, "remove `base` from the file that has the layers");
        } else if self.0.len() == MAX_FILES {
            let message = format!("the chain of overrides has more than {MAX_FILES} files");
            found.error("limit", &at, message, "override an earlier base");
        } else {
            match files.read(path) {
                Ok(bytes) => return File::read(&bytes, &files.name(path)),
                Err(error) => super::sources::add_unreadable(&mut found, &at, error),
            }
        }
        Err(found.iter().map(|found| self.last().file.document.problem(found)).collect())
    }

    /// The last base, with each override applied in turn.
    pub(super) fn merged(&mut self) -> ControllerDesc {
        let mut merged = self.last().file.desc.clone();
        for link in self.0.iter_mut().rev().skip(1) {
            link.apply(&mut merged);
        }
        merged.format = FORMAT;
        merged
    }

    pub(super) fn bases(&self) -> impl Iterator<Item = &str> {
        self.0.iter().skip(1).map(|link| &link.path[..])
    }

    /// Every model that a file names, from the one that counts back to the last base's.
    pub(super) fn models(&self) -> Vec<String> {
        self.0.iter().filter_map(|link| link.file.desc.model.clone()).collect()
    }

    /// The import settings that count, by path, each with its key as written.
    pub(super) fn imports(&self) -> IndexMap<String, (Location, ImportSettings)> {
        let each = self.0.iter().rev().flat_map(|link| {
            link.file.imports.iter().map(|(written, settings)| {
                let at = Location::of("import").at(written);
                (join(folder_of(&link.path), written), (at, settings.clone()))
            })
        });
        each.collect()
    }

    /// All that is wrong in the files, with `found` in the merged description each placed in the
    /// file that wrote it.
    pub(super) fn report(&mut self, found: &[Diagnostic]) -> Report {
        for found in found {
            let keys = &found.location.0;
            let (is_logic, depth) = match keys.first() {
                Some(Key::Name(key)) if matches!(&key[..], "clips" | "import" | "avatars") => {
                    (false, 2)
                }
                Some(Key::Name(key)) => (LOGIC.contains(&&key[..]), 1),
                _ => (true, 0),
            };
            let wrote =
                |link: &Link| !is_logic && link.file.document.has(&keys[..depth.min(keys.len())]);
            let writer = self.0.iter().position(wrote).unwrap_or(self.0.len() - 1);
            self.0[writer].file.document.add(found);
        }
        self.0.iter_mut().flat_map(|link| link.file.document.take_report()).collect()
    }
}

impl Link {
    fn new(path: &str, mut file: File) -> Self {
        let (folder, desc) = (folder_of(path), &mut file.desc);
        for path in desc.base.iter_mut().chain(&mut desc.model) {
            *path = join(folder, path);
        }
        let sources = desc.clips.values_mut().flat_map(|clip| {
            let sprites = clip.sprites.values_mut().flatten().map(|key| &mut key.show);
            clip.from.iter_mut().chain(sprites)
        });
        for from in sources {
            let (path, clip) = split_from(from);
            if !path.is_empty() {
                *from = join(folder, path) + clip;
            }
        }
        for path in desc.avatars.values_mut().filter_map(|avatar| avatar.like.as_mut()) {
            *path = join(folder, path);
        }
        desc.avatars =
            desc.avatars.drain(..).map(|(path, map)| (join(folder, &path), map)).collect();
        desc.import = desc.import.drain(..).map(|(path, how)| (join(folder, &path), how)).collect();
        Self { path: path.to_owned(), file }
    }

    fn apply(&mut self, base: &mut ControllerDesc) {
        let File { document, desc, .. } = &mut self.file;
        let mut found = Diagnostics::default();
        for key in LOGIC.into_iter().filter(|&key| document.has(&[key.into()])) {
            let message = format!("an override takes `{key}` from its base");
            let remedy = "move this to the base; an override gives `model`, `root_motion`, `apply_root_motion`, `foot_correction`, `avatars`, `import` and `clips`";
            found.error("override", &Location::of(key), message, remedy);
        }
        let names: Vec<String> = base.clips.keys().cloned().chain(own_clips(base)).collect();
        for (name, clip) in &desc.clips {
            let at = Location::of("clips").at(name);
            if !names.contains(name) {
                found.unknown(&at, &UnknownName::new("clip in the base", name, &names));
                continue;
            }
            let looped =
                base.clips.insert(name.clone(), clip.clone()).is_some_and(|old| old.looping);
            if looped && !document.has(&at.at("loop").0) {
                let message = format!("`{name}` loops in the base, but its replacement plays once");
                found.warn(
                    "override",
                    &at,
                    message,
                    "add `loop = true`, or `loop = false` if so meant",
                );
            }
        }
        found.iter().for_each(|found| document.add(found));
        base.allow.extend(desc.allow.iter().cloned());
        base.model = desc.model.clone().or(base.model.take());
        base.root_motion = desc.root_motion.clone().or(base.root_motion.take());
        base.apply_root_motion = desc.apply_root_motion.or(base.apply_root_motion);
        base.foot_correction = desc.foot_correction.or(base.foot_correction);
        base.avatars.extend(desc.avatars.clone());
        base.import.extend(desc.import.clone());
    }
}

/// A `from` as its file and the rest, which is empty or starts with `#`. A path may hold a `#`
/// too, so the file ends at the first that follows an extension, if any does.
pub fn split_from(from: &str) -> (&str, &str) {
    let ends = || from.match_indices('#').map(|(at, _)| at).chain([from.len()]);
    let ends_file = |&end: &usize| end == 0 || file_name(&from[..end]).contains('.');
    from.split_at(ends().find(ends_file).or(ends().next()).unwrap_or_default())
}

/// The names that are played but not described, and so are the model's own clips.
pub(super) fn own_clips(desc: &ControllerDesc) -> Vec<String> {
    fn collect<'a>(
        states: &'a IndexMap<String, StateDesc>,
        machines: &'a IndexMap<String, MachineDesc>,
        played: &mut Vec<&'a String>,
    ) {
        played.extend(states.values().flat_map(|state| &state.play));
        machines.values().for_each(|inner| collect(&inner.states, &inner.machines, played));
    }
    let children = desc.trees.values().flat_map(|tree| &tree.children);
    let mut played: Vec<&String> = children.flat_map(|child| &child.play).collect();
    desc.layers.iter().for_each(|layer| collect(&layer.states, &layer.machines, &mut played));
    played.retain(|&name| !desc.clips.contains_key(name) && !desc.trees.contains_key(name));
    played.into_iter().cloned().collect()
}
