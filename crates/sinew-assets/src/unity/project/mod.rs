//! A project's assets by GUID, each read only if something refers to it.

mod package;
mod scan;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use sinew_animator::Severity;

pub(super) use self::package::Package;
pub(super) use self::scan::Layout;
use super::yaml::{Document, Node, Object};
use crate::controller::join;
use crate::resolver::file_name;
use crate::{Error, ImportSettings, Place, Problem, Report, Resolver, files, text};

pub(super) struct Project<'a> {
    pub settings: &'a ImportSettings,
    resolver: &'a dyn Resolver,
    /// What messages put before a path.
    prefix: String,
    is_package: bool,
    assets: Vec<Asset>,
    by_guid: BTreeMap<String, usize>,
    read: RefCell<BTreeSet<String>>,
    /// The names of the files that were left out.
    faulty: RefCell<BTreeSet<String>>,
    notes: RefCell<(Report, BTreeSet<String>)>,
}

/// A file and its `.meta`, either of which may be missing.
pub(super) struct Asset {
    pub index: usize,
    /// As the resolver knows it.
    pub path: String,
    /// Empty without a `.meta`.
    pub guid: String,
    document: OnceCell<Result<Document, Error>>,
    meta: OnceCell<Result<Document, Error>>,
}

/// The GUID of an asset and the id of an object in it, whether or not they exist.
pub(super) type Reference = (String, i64);

impl Asset {
    pub(super) fn stem(&self) -> &str {
        let name = file_name(&self.path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub(super) fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(&self.path, extensions)
    }

    /// Whether Unity imports it as a model, whether or not Sinew can read it.
    pub(super) fn is_model(&self) -> bool {
        self.has_extension(&["fbx", "glb", "gltf", "vrm", "dae", "obj", "blend", "ma", "mb", "max"])
    }
}

pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let found = path.rsplit_once('.').map_or("", |(_, found)| found);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(found))
}

impl<'a> Project<'a> {
    /// Indexes the assets at `paths`. Of several with one GUID, the first counts.
    pub(super) fn new(
        resolver: &'a dyn Resolver,
        folder: &str,
        paths: impl IntoIterator<Item = String>,
        settings: &'a ImportSettings,
    ) -> Self {
        let (mut assets, mut by_guid, mut seen) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
        for (index, path) in paths.into_iter().filter(|path| seen.insert(path.clone())).enumerate()
        {
            let meta = resolver.read(&format!("{path}.meta"));
            let guid = meta.ok().and_then(|bytes| guid_in(&bytes)).unwrap_or_default();
            by_guid.entry(guid.clone()).or_insert(index);
            let (document, meta) = Default::default();
            assets.push(Asset { index, path, guid, document, meta });
        }
        let (read, faulty, notes) = Default::default();
        let (prefix, is_package) = (folder.to_owned(), false);
        Self { settings, resolver, prefix, is_package, assets, by_guid, read, faulty, notes }
    }

    /// Takes its folder to be a package, whose files exist nowhere else.
    pub(super) fn in_package(self) -> Self {
        Self { is_package: true, ..self }
    }

    /// Fails if any file that was read had a value of the wrong kind, and was not left out for it.
    pub(super) fn check(&self) -> Result<(), Error> {
        let parsed = self.assets.iter().flat_map(|asset| [asset.document.get(), asset.meta.get()]);
        let sound =
            parsed.flatten().flatten().filter(|read| !self.faulty.borrow().contains(&read.name));
        sound.into_iter().try_for_each(Document::check)
    }

    pub(super) fn assets(&self) -> &[Asset] {
        &self.assets
    }

    pub(super) fn asset(&self, path: &str) -> Option<&Asset> {
        self.assets.iter().find(|asset| asset.path == path)
    }

    pub(super) fn owner(&self, node: Node) -> &Asset {
        &self.assets[node.document.owner]
    }

    /// What messages call the file.
    pub(super) fn name(&self, path: &str) -> String {
        if self.is_package { format!("{}#{path}", self.prefix) } else { join(&self.prefix, path) }
    }

    /// Reads a file only to search it, so that it does not count as used.
    pub(super) fn peek(&self, path: &str) -> Result<Vec<u8>, Error> {
        let checked = self.resolver.read(path).and_then(|bytes| {
            files::check_content(&bytes, &self.settings.limits)?;
            Ok(bytes)
        });
        checked.map_err(|error| Error { file: self.name(path), ..error })
    }

    pub(super) fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.peek(path).inspect(|_| _ = self.read.borrow_mut().insert(path.to_owned()))
    }

    /// The files that were used so far, besides the one that was asked for.
    pub(super) fn files(&self) -> Vec<String> {
        let own = self.assets.first().map(|entry| &entry.path);
        self.read
            .borrow()
            .iter()
            .filter(|&path| !self.is_package && Some(path) != own)
            .cloned()
            .collect()
    }

    pub(super) fn document<'p>(&self, asset: &'p Asset) -> Result<&'p Document, Error> {
        let parse = || self.parse(&asset.path, asset);
        asset.document.get_or_init(parse).as_ref().map_err(Error::clone)
    }

    /// The importer's settings in the asset's `.meta`.
    pub(super) fn importer<'p>(&self, asset: &'p Asset) -> Result<Node<'p>, Error> {
        let parse = || self.parse(&format!("{}.meta", asset.path), asset);
        let top = asset.meta.get_or_init(parse).as_ref().map_err(Error::clone)?.top();
        Ok(top.children().find(|key| key.key().ends_with("Importer")).unwrap_or(top))
    }

    fn parse(&self, path: &str, asset: &Asset) -> Result<Document, Error> {
        Document::parse(&self.read(path)?, &self.name(path), asset.index)
    }

    /// What `node` refers to; `None` if it is null.
    pub(super) fn reference(&self, node: Node) -> Option<Reference> {
        let guid = match &*node.get("guid").text() {
            "" => self.owner(node).guid.clone(),
            guid => guid.to_ascii_lowercase(),
        };
        Some((guid, node.get("fileID").int())).filter(|&(_, id)| id != 0)
    }

    /// The asset that `node` refers to and the id within it, if the project has that asset.
    pub(super) fn find(&self, node: Node) -> Option<(&Asset, i64)> {
        let ((guid, id), owner) = (self.reference(node)?, self.owner(node));
        Some((if guid == owner.guid { owner } else { &self.assets[*self.by_guid.get(&guid)?] }, id))
    }

    /// What the game is told of a reference to one of its assets: the file's name, or else the GUID.
    pub(super) fn label(&self, node: Node) -> Option<String> {
        let (guid, _) = self.reference(node)?;
        Some(self.find(node).map_or(guid, |(asset, _)| file_name(&asset.path).to_owned()))
    }

    /// Like [`find`](Self::find), with a warning about `what` if it is missing.
    pub(super) fn link(&self, node: Node, what: &str) -> Option<(&Asset, i64)> {
        let ((guid, _), found) = (self.reference(node)?, self.find(node));
        if found.is_none() {
            let message = format!("{what} is missing: no asset has the GUID {guid}");
            let remedy = "restore it with its .meta, or give the folder that has it as the project";
            self.warn_once(&guid, "missing-asset", node, message, remedy);
        }
        found
    }

    /// The object of one of `classes` that `node` refers to, or else a warning about `what`.
    pub(super) fn object(&self, node: Node, classes: &[u32], what: &str) -> Option<Object<'_>> {
        let (asset, id) = self.link(node, what)?;
        let document = self.document(asset).map_err(|error| self.unreadable(error, what)).ok()?;
        let object = document.object(id).filter(|object| classes.contains(&object.class));
        if object.is_none() {
            self.lacks(node, asset, what);
        }
        object
    }

    /// Warns that `asset` exists, but not the part of it that `node` refers to.
    pub(super) fn lacks(&self, node: Node, asset: &Asset, what: &str) {
        let (name, id) = (file_name(&asset.path), node.get("fileID").int());
        let message = format!("{what} is missing: `{name}` has none with the id {id}");
        self.warn("missing-asset", node, message, "assign it again in Unity");
    }

    /// Warns that `what` is left out because of `error`.
    pub(super) fn unreadable(&self, error: Error, what: &str) {
        self.faulty.borrow_mut().insert(error.file.clone());
        let mut problem = problem(error);
        problem.message = format!("{what} is left out: {}", problem.message);
        problem.severity = Severity::Warning;
        self.note(problem);
    }

    /// Warns of something that Sinew does otherwise than Unity, or not at all.
    pub(super) fn not_carried(&self, node: Node, message: impl Into<String>, remedy: &str) {
        self.warn("not-carried-over", node, message.into(), remedy);
    }

    pub(super) fn warn(&self, code: &'static str, node: Node, message: String, remedy: &str) {
        let mut problem = at(node, Problem::error(code, "", message, remedy));
        problem.severity = Severity::Warning;
        self.note(problem);
    }

    /// Like [`warn`](Self::warn), unless there was a warning about `subject` before.
    pub(super) fn warn_once(
        &self,
        subject: &str,
        code: &'static str,
        node: Node,
        message: String,
        remedy: &str,
    ) {
        if self.notes.borrow_mut().1.insert(subject.to_owned()) {
            self.warn(code, node, message, remedy);
        }
    }

    /// Adds a problem, unless the same was said of the same file.
    pub(super) fn note(&self, problem: Problem) {
        let (report, seen) = &mut *self.notes.borrow_mut();
        if seen.insert(format!("{}\n{}", problem.file, problem.message)) {
            report.push(problem);
        }
    }

    /// All that was noted since the last call.
    pub(super) fn take_report(&self) -> Report {
        self.notes.take().0
    }
}

/// Places `problem` at the line of `node`.
pub(super) fn at(node: Node, mut problem: Problem) -> Problem {
    problem.file = node.document.name.clone();
    (problem.line, problem.column) = (Some(node.line.max(1)), Some(1));
    problem
}

/// `error`, with its line where an editor can follow it.
pub(super) fn problem(error: Error) -> Problem {
    let Place::Line(line) = error.place else { return error.into() };
    let mut problem = Problem::from(Error { place: Place::File, ..error });
    (problem.line, problem.column) = (Some(line), Some(1));
    problem
}

fn guid_in(meta: &[u8]) -> Option<String> {
    let start = text::decode_start(meta);
    let guid = start.split(['\n', '\r']).find_map(|line| line.strip_prefix("guid:"))?;
    Some(guid.trim().trim_matches(['"', '\'']).to_ascii_lowercase())
}
