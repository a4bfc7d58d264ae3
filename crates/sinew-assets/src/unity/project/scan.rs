//! Which folders are an asset's project, and which assets they hold.

use std::collections::{BTreeSet, VecDeque};

use crate::Resolver;
use crate::resolver::normalize;

/// How deep folders may nest, which only a resolver that goes round in circles reaches.
const MAX_DEPTH: usize = 128;

/// What Unity generates beside `Assets`.
const GENERATED: [&str; 4] = ["Library", "Logs", "Temp", "obj"];

/// The folders around an asset. Paths start from the asset's own folder, as a resolver's do.
pub(in crate::unity) struct Layout<'a> {
    resolver: &'a dyn Resolver,
    /// The names of the folders down to the asset's, as far as they are known.
    home: Vec<String>,
}

impl<'a> Layout<'a> {
    pub(in crate::unity) fn new(resolver: &'a dyn Resolver, folder: &str) -> Self {
        Self { resolver, home: parts(folder) }
    }

    /// The way to `path`, which starts from the same place as the asset's folder did.
    pub(in crate::unity) fn way_to(&self, path: &str) -> String {
        let parts = parts(path);
        let shared = parts.iter().zip(&self.home).take_while(|(a, b)| a == b).count();
        "../".repeat(self.home.len() - shared) + &parts[shared..].join("/")
    }

    /// The project that holds the asset: its `Assets` and `Packages`, or its package, or else the
    /// asset's own folder.
    pub(in crate::unity) fn roots(&self) -> Vec<String> {
        let up = |levels: usize| "../".repeat(levels);
        let has = |levels, file: &str| self.resolver.read(&(up(levels) + file)).is_ok();
        let names = || self.home.iter().rev().enumerate();
        // A folder within the project has a `.meta` of its own.
        let project = names().find(|(levels, name)| {
            matches!(&name[..], "Assets" | "Packages") && !has(levels + 1, &format!("{name}.meta"))
        });
        if let Some((levels, _)) = project {
            return ["Assets", "Packages"].map(|name| self.inside(&up(levels + 1), name)).into();
        }
        let package = names().find(|&(levels, _)| has(levels, "package.json.meta"));
        let copied = || names().find(|(_, name)| name.ends_with(" Assets"));
        vec![up(package.or_else(copied).map_or(0, |(levels, _)| levels))]
    }

    /// Every asset that has a `.meta` in `roots` or below, starting with the asset's neighbours.
    pub(in crate::unity) fn assets(&self, roots: &[String]) -> Vec<String> {
        // A resolver need not list the way back down to the asset's folder.
        let ups = |root: &String| (0..=root.len() / 3).map(|levels| "../".repeat(levels));
        let above =
            roots.iter().filter(|root| root.split('/').all(|part| ["..", ""].contains(&part)));
        let mut pending: VecDeque<String> = above.flat_map(ups).chain(roots.to_vec()).collect();
        let (mut assets, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(folder) = pending.pop_front() {
            if !seen.insert(folder.clone()) || folder.matches('/').count() > MAX_DEPTH {
                continue;
            }
            let files = self.resolver.list(&folder);
            let names = files.iter().filter_map(|file| file.strip_suffix(".meta"));
            assets.extend(names.map(|name| format!("{folder}{name}")));
            let folders = self.resolver.folders(&folder);
            let is_project = folders.iter().any(|name| name == "ProjectSettings");
            let is_skipped =
                |name: &str| name.starts_with('.') || is_project && GENERATED.contains(&name);
            let kept = folders.iter().filter(|name| !is_skipped(name));
            pending.extend(kept.map(|name| self.inside(&folder, name)));
        }
        assets
    }

    /// The shortest path to the folder `name` in `folder`.
    fn inside(&self, folder: &str, name: &str) -> String {
        let levels = folder.len() / 3;
        let leads_home = folder == "../".repeat(levels)
            && self
                .home
                .len()
                .checked_sub(levels)
                .and_then(|at| self.home.get(at))
                .is_some_and(|next| next == name);
        if leads_home { "../".repeat(levels - 1) } else { format!("{folder}{name}/") }
    }
}

fn parts(path: &str) -> Vec<String> {
    normalize(path).split('/').filter(|part| !part.is_empty()).map(str::to_owned).collect()
}
