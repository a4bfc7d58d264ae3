//! The steps that change what the character wears. They depend on nothing that happens in a run,
//! so every outfit is worked out when the script is read.

use serde::Deserialize;
use sinew_animator::desc::IndexMap;
use sinew_animator::outfit::{self, Fitting, Outfit, Piece, Socket};
use sinew_animator::{Diagnostics, Location};
use sinew_pose::{Model, Quat, Transform, UnknownName, Vec3};

use super::desc::{ScriptDesc, StepDesc};
use super::ticks_in;
use crate::controller::{Files, add_unreadable, split_from};
use crate::resolver::normalize;
use crate::{ImportSettings, Imported, Problem, Report, WarningKind};

/// The most garments and props in a script; a prop counts again for each place that it is put.
const MAX_PIECES: usize = 1024;

/// The most slots times steps that dress, which then take 64 MiB.
const MAX_ENTRIES: usize = 1 << 22;

/// A prop, and where it goes.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct AttachDesc {
    /// `file#Mesh`, `file` for all its meshes, or `#Mesh` for one of the character's own.
    from: String,
    /// The character's joint that holds it.
    joint: String,
    /// Metres along the joint's axes.
    position: Option<[f32; 3]>,
    /// A quaternion, `[x, y, z, w]`.
    rotation: Option<[f32; 4]>,
    /// Multiplies its size.
    scale: Option<f32>,
}

/// What is worn when.
#[derive(Debug, Default)]
pub(super) struct Dressing {
    /// Each with the seconds at which it is put on, in order from 0. Empty if no step dresses.
    outfits: Vec<(f64, Outfit)>,
    /// The models that were read, from the script's folder.
    pub files: Vec<String>,
    /// What was repaired or left out in them.
    pub warnings: Report,
}

impl Dressing {
    /// What is at fault is left out, and added to `found`.
    pub(super) fn bind(
        desc: &ScriptDesc,
        model: Option<&Model>,
        files: &Files,
        found: &mut Diagnostics,
    ) -> Self {
        let at = |index: usize| Location::of("steps").at(index);
        let mut steps: Vec<_> = desc.steps.iter().enumerate().filter(|(_, s)| dresses(s)).collect();
        steps.sort_by(|(_, a), (_, b)| a.at.total_cmp(&b.at));
        let Some(&(first, _)) = steps.first() else {
            check_imports(desc, &[], found);
            return Self::default();
        };
        let Some((model, bare)) = model.and_then(|model| Some((model, Outfit::new(model).ok()?)))
        else {
            let remedy = "read the script for a character, not for its controller alone";
            found.error("needs-model", &at(first), "an outfit needs a valid model", remedy);
            return Self::default();
        };
        let mut outfit = desc.slots.iter().fold(bare, |outfit, slot| outfit.with_slot(slot));
        if outfit.slots().len().saturating_mul(steps.len()) > MAX_ENTRIES {
            let message = format!("slots times steps that dress come to over {MAX_ENTRIES}");
            found.error("limit", &at(first), message, "split the script");
            return Self::default();
        }
        let mut outfits = vec![(0.0, outfit.clone())];
        let (sources, pieces) = Default::default();
        let mut dresser = Dresser { desc, model, files, found, sources, pieces };
        for (index, step) in steps {
            dresser.step(step, &at(index), &mut outfit);
            outfits.push((step.at, outfit.clone()));
        }
        let warnings = dresser.sources.values().flatten().flat_map(|source| &source.warnings);
        let warnings = warnings.filter(|warning| warning.kind != WarningKind::LateStart);
        let warnings = warnings.map(Problem::from).collect();
        let files: Vec<String> = dresser.sources.into_keys().collect();
        check_imports(desc, &files, found);
        Self { outfits, files, warnings }
    }

    /// Keeps the changes whose time in seconds `stays`.
    pub(super) fn retain(&mut self, stays: impl Fn(f64) -> bool) {
        self.outfits.retain(|&(seconds, _)| stays(seconds));
        // The first is only how the character begins.
        if self.outfits.len() == 1 {
            self.outfits.clear();
        }
    }

    /// What shows after so many updates. Before the first, that is what the first will show.
    pub(super) fn outfit(&self, ticks: u64, fps: f64) -> Option<&Outfit> {
        let is_on = |(seconds, _): &(f64, _)| ticks_in(*seconds, fps) < ticks.max(1);
        self.outfits[..self.outfits.partition_point(is_on)].last().map(|(_, outfit)| outfit)
    }
}

fn dresses(step: &StepDesc) -> bool {
    let lists = [&step.take_off, &step.hide, &step.show];
    !(step.wear.is_empty() && step.attach.is_empty() && lists.iter().all(|list| list.is_empty()))
}

fn check_imports(desc: &ScriptDesc, files: &[String], found: &mut Diagnostics) {
    for file in desc.import.keys().filter(|file| !files.contains(&normalize(file))) {
        let (at, unknown) =
            (Location::of("import").at(file), UnknownName::new("file", file, files));
        found.error("unused-import", &at, "no step uses this file", unknown.remedy());
    }
}

/// What a piece is made from: a garment's `from`, or a prop's whole table.
type Recipe<'a> = (&'a str, Option<&'a AttachDesc>);

struct Dresser<'a> {
    desc: &'a ScriptDesc,
    model: &'a Model,
    files: &'a Files<'a>,
    found: &'a mut Diagnostics,
    /// By path; `None` for a file that could not be read.
    sources: IndexMap<String, Option<Imported>>,
    pieces: Vec<(Recipe<'a>, Piece)>,
}

impl<'a> Dresser<'a> {
    fn step(&mut self, step: &'a StepDesc, at: &Location, outfit: &mut Outfit) {
        self.each(&step.take_off, &at.at("take_off"), |slot| outfit.take_off(slot));
        let garments = step.wear.iter().map(|(slot, from)| ("wear", slot, (&from[..], None)));
        let props =
            step.attach.iter().map(|(slot, prop)| ("attach", slot, (&prop.from[..], Some(prop))));
        for (key, slot, recipe) in garments.chain(props) {
            let at = at.at(key).at(slot);
            let worn = match self.piece(recipe, &at) {
                Some(piece) => outfit.wear(slot, &piece),
                // The slot's name can still be checked.
                None => outfit.show(slot),
            };
            self.accept(worn, &at);
        }
        self.each(&step.hide, &at.at("hide"), |slot| outfit.hide(slot));
        self.each(&step.show, &at.at("show"), |slot| outfit.show(slot));
    }

    fn each(
        &mut self,
        slots: &[String],
        at: &Location,
        mut change: impl FnMut(&str) -> Result<(), outfit::Error>,
    ) {
        for (index, slot) in slots.iter().enumerate() {
            self.accept(change(slot), &at.at(index));
        }
    }

    /// Each is fitted once, however often it is put on.
    fn piece(&mut self, recipe: Recipe<'a>, at: &Location) -> Option<Piece> {
        if let Some((_, piece)) = self.pieces.iter().find(|(other, _)| *other == recipe) {
            return Some(piece.clone());
        }
        if self.pieces.len() == MAX_PIECES {
            let message = format!("a script has at most {MAX_PIECES} garments and props");
            self.found.error("limit", at, message, "split the script");
            return None;
        }
        let (from, prop) = recipe;
        let socket = prop.map(|prop| self.socket(prop, at));
        let at = if prop.is_some() { at.at("from") } else { at.clone() };
        let (path, mesh) = split_from(from);
        let path = normalize(path);
        self.open(&path, &at);
        let source =
            if path.is_empty() { self.model } else { &self.sources[&path].as_ref()?.model };
        let name = prop.map_or(from.to_owned(), |prop| format!("{from}@{}", prop.joint));
        let whole = Fitting::of(source).named(&name);
        let fitting = mesh.strip_prefix('#').into_iter().fold(whole, Fitting::only);
        let piece = match socket {
            Some(socket) => fitting.prop(&socket?),
            None => fitting.garment(self.model),
        };
        let piece = self.accept(piece, &at)?;
        self.pieces.push((recipe, piece.clone()));
        Some(piece)
    }

    fn socket(&mut self, prop: &AttachDesc, at: &Location) -> Option<Socket> {
        let socket = self.accept(Socket::new(&self.model.rig, &prop.joint), &at.at("joint"))?;
        let offset = Transform {
            translation: prop.position.map_or(Vec3::ZERO, Vec3::from),
            rotation: prop.rotation.map_or(Quat::IDENTITY, Quat::from),
            scale: Vec3::splat(prop.scale.unwrap_or(1.0)),
        };
        self.accept(socket.offset(offset), at)
    }

    /// A file that cannot be read is reported once, at the first key that names it.
    fn open(&mut self, path: &str, at: &Location) {
        if !path.is_empty() && !self.sources.contains_key(path) {
            let import = self.desc.import.iter().find(|(file, _)| normalize(file) == path);
            let settings = import.map_or_else(ImportSettings::default, |(_, own)| own.clone());
            let source = self.files.model(path, &settings);
            let source = source.map_err(|error| add_unreadable(self.found, at, error));
            self.sources.insert(path.to_owned(), source.ok());
        }
    }

    fn accept<T>(&mut self, result: Result<T, outfit::Error>, at: &Location) -> Option<T> {
        match &result {
            Ok(_) => {}
            Err(outfit::Error::UnknownName(name)) if name.kind == "slot" => {
                let remedy = name.remedy_then("A new slot goes in `slots`, at the top");
                self.found.error("unknown-name", at, name.problem(), remedy);
            }
            Err(outfit::Error::UnknownName(name)) => self.found.unknown(at, name),
            Err(other) => {
                let text = other.to_string();
                let (message, remedy) = text.rsplit_once("; ").unwrap_or((&text, "remove it"));
                self.found.error("does-not-fit", at, message, remedy);
            }
        }
        result.ok()
    }
}
