use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;
use sinew::animator::desc::{LayerDesc, MachineDesc, StateDesc, TreeKind};
use sinew::assets::script::Script;
use sinew::assets::unity::Kind;
use sinew::assets::{Format, Limits, read_file};
use sinew::humanoid::{self, Avatar};
use sinew::pose::SpriteSheet;
use sinew::{Character, LoadedModel, Report};

use super::at_rest::AtRest;
use super::unity_contents::UnityContents;
use super::untouched::Untouched;
use crate::args::{CharacterArgs, ImportArgs, has_extension};
use crate::console::{self, column_width, counted, printable};
use crate::failure::Outcome;

/// Say what a model, controller or script holds, and what was repaired or left out
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew inspect hero.glb")]
pub(crate) struct Inspect {
    /// A glTF, GLB, VRM, FBX, BVH, TOML or cooked file, a sprite sheet, or one of Unity's assets
    file: PathBuf,
    #[command(flatten)]
    character: CharacterArgs,
    /// List the nodes too, as a tree
    #[arg(long)]
    nodes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportArgs,
}

#[derive(Default, Serialize)]
struct Contents {
    kind: &'static str,
    #[serde(flatten)]
    model: Option<ModelContents>,
    #[serde(flatten)]
    logic: Option<Logic>,
    #[serde(flatten)]
    unity: Option<UnityContents>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ModelContents {
    /// Those that skins use, or every node if there is no skin.
    joints: usize,
    nodes: usize,
    vertices: usize,
    triangles: usize,
    morphs: Vec<String>,
    clips: Vec<ClipContents>,
    untouched: Untouched,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sheets: Vec<SheetContents>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rest: Option<AtRest>,
    humanoid: Option<IndexMap<&'static str, String>>,
    #[serde(skip)]
    why_no_humanoid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hierarchy: Option<Vec<NodeContents>>,
}

#[derive(Serialize)]
struct ClipContents {
    name: String,
    duration: f32,
}

#[derive(Serialize)]
struct SheetContents {
    name: String,
    size: [u32; 2],
    frames: usize,
    slices: BTreeSet<String>,
}

#[derive(Serialize)]
struct NodeContents {
    name: String,
    depth: usize,
}

#[derive(Serialize)]
struct Logic {
    layers: Vec<LayerContents>,
    trees: usize,
    /// Where each tree has its children, which the file does not say if they were measured.
    #[serde(skip)]
    positions: Vec<[String; 2]>,
    parameters: Vec<String>,
}

#[derive(Serialize)]
struct LayerContents {
    name: String,
    states: usize,
    /// With the branches of Entries and Exits.
    transitions: usize,
    /// The layer whose states it shares, which are counted there.
    #[serde(skip_serializing_if = "Option::is_none")]
    sync: Option<String>,
}

impl Inspect {
    pub(super) fn run(self) -> Outcome {
        let (contents, warnings) = self.read()?;
        if self.json {
            let warnings = warnings.iter().map(ToString::to_string).collect();
            return console::print_json(&Contents { warnings, ..contents });
        }
        console::report(&warnings);
        console::print(format_args!("{}: {contents}", self.file.display()))
    }

    fn read(&self) -> Outcome<(Contents, Report)> {
        if let Some(kind) = Kind::of_file(&self.file) {
            return self.read_unity(kind);
        }
        let bytes = read_file(&self.file, &Limits::default())?;
        let is_toml = has_extension(&self.file, "toml");
        let format = Format::detect(&bytes);
        if format == Some(Format::Cooked) {
            return self.read_controller("cooked");
        }
        if !is_toml || format.is_some() {
            let model =
                LoadedModel::from(sinew::assets::load_model(&self.file, &self.import.settings())?);
            let contents = Some(ModelContents::new(&model, model.avatar(), self.nodes));
            return Ok((
                Contents { kind: "model", model: contents, ..Contents::default() },
                model.warnings(),
            ));
        }
        if let Some(steps) = Script::count_steps(&bytes, &self.file.to_string_lossy())? {
            let contents = Contents { kind: "script", steps: Some(steps), ..Contents::default() };
            return Ok((contents, Report::default()));
        }
        self.read_controller("controller")
    }

    fn read_unity(&self, kind: Kind) -> Outcome<(Contents, Report)> {
        let (name, bytes) =
            (self.file.to_string_lossy(), || read_file(&self.file, &Limits::default()));
        let (kind, unity) = match kind {
            Kind::Mask => ("mask", UnityContents::of_mask(&bytes()?, &name)?),
            Kind::Package if self.file.exists() => {
                ("package", UnityContents::of_package(&bytes()?, &name)?)
            }
            Kind::Clip | Kind::Model => {
                let (contents, warnings) =
                    self.read_controller(if kind == Kind::Clip { "clip" } else { "model" })?;
                return Ok((Contents { logic: None, ..contents }, warnings));
            }
            _ => return self.read_controller("controller"),
        };
        Ok((Contents { kind, unity: Some(unity), ..Contents::default() }, Report::default()))
    }

    fn read_controller(&self, kind: &'static str) -> Outcome<(Contents, Report)> {
        let loader = self.character.loader(Kind::of_file(&self.file), self.import.settings())?;
        let character = Character::from(loader.load(&self.file)?);
        Ok((Contents { kind, ..self.controller(&character) }, character.warnings().clone()))
    }

    fn controller(&self, character: &Character) -> Contents {
        let desc = character.desc();
        let layers = desc.layers.iter().map(LayerContents::new).collect();
        let logic = Some(Logic {
            layers,
            trees: desc.trees.len(),
            positions: desc.trees.keys().filter_map(|tree| positions(character, tree)).collect(),
            parameters: desc.parameters.keys().cloned().collect(),
        });
        let clips = character
            .clips()
            .map(|(name, clip)| ClipContents { name: name.into(), duration: clip.duration() });
        // The controller's has the corrections of its `avatars`.
        let avatar = character.avatar().map_or_else(|| character.model().avatar(), Ok);
        let model = ModelContents {
            clips: clips.collect(),
            untouched: Untouched::in_controller(character),
            ..ModelContents::new(character.model(), avatar, self.nodes)
        };
        Contents { model: Some(model), logic, ..Contents::default() }
    }
}

impl ModelContents {
    fn new(
        model: &LoadedModel,
        avatar: Result<Avatar, humanoid::Error>,
        with_hierarchy: bool,
    ) -> Self {
        let (nodes, meshes) = (model.rig.joints(), || model.parts.iter().map(|part| &part.mesh));
        let skinned: BTreeSet<&usize> = model.skins.iter().flat_map(|skin| &skin.joints).collect();
        let clips = model
            .clips
            .iter()
            .map(|clip| ClipContents { name: clip.name.clone(), duration: clip.duration });
        let is_solid = model.sheets.is_empty();
        Self {
            joints: if skinned.is_empty() { nodes.len() } else { skinned.len() },
            nodes: nodes.len(),
            vertices: meshes().map(|mesh| mesh.positions.len()).sum(),
            triangles: meshes().map(|mesh| mesh.triangles.len()).sum(),
            morphs: model.rig.morphs().iter().map(|morph| morph.name.clone()).collect(),
            clips: clips.collect(),
            untouched: Untouched::in_model(model),
            sheets: model.sheets.iter().map(SheetContents::new).collect(),
            rest: is_solid.then(|| AtRest::new(model, avatar.as_ref().ok())),
            why_no_humanoid: avatar.as_ref().err().filter(|_| is_solid).map(why_no_humanoid),
            humanoid: avatar.ok().map(|avatar| {
                avatar
                    .bones()
                    .map(|(bone, joint)| (bone.name(), nodes[joint].name.clone()))
                    .collect()
            }),
            hierarchy: with_hierarchy.then(|| hierarchy(&model.rig)),
        }
    }
}

impl SheetContents {
    fn new(sheet: &SpriteSheet) -> Self {
        let slices = sheet.frames().iter().flat_map(|frame| &frame.slices);
        let slices = slices.map(|slice| slice.name.clone()).collect();
        Self { name: sheet.name().into(), size: sheet.size(), frames: sheet.frames().len(), slices }
    }
}

fn why_no_humanoid(error: &humanoid::Error) -> String {
    match error {
        humanoid::Error::MissingBone(bone) => format!("no joint was found for `{bone}`"),
        error => error.to_string(),
    }
}

/// A row for a tree that blends on a line or in a plane.
fn positions(character: &Character, name: &str) -> Option<[String; 2]> {
    let (desc, tree) = (&character.desc().trees[name], character.tree(name).ok()?);
    let children = desc.children.iter().zip(tree.positions()).map(|(child, [x, y])| {
        let child = child.play.as_deref().unwrap_or("nothing");
        match desc.blend {
            TreeKind::Line => format!("{child} at {x:.2}"),
            _ => format!("{child} at [{x:.2}, {y:.2}]"),
        }
    });
    (desc.blend != TreeKind::Direct).then(|| [name.into(), children.collect::<Vec<_>>().join(", ")])
}

/// Depth first.
fn hierarchy(rig: &sinew::Rig) -> Vec<NodeContents> {
    let from_root = |joint| rig.lineage(joint).collect::<Vec<_>>().into_iter().rev().collect();
    let paths: BTreeSet<Vec<usize>> = (0..rig.joints().len()).map(from_root).collect();
    let node = |path: Vec<usize>| {
        let depth = path.len() - 1;
        NodeContents { name: rig.joints()[path[depth]].name.clone(), depth }
    };
    paths.into_iter().map(node).collect()
}

impl LayerContents {
    fn new(layer: &LayerDesc) -> Self {
        let (name, transitions) = (layer.name.clone(), layer.any_state.len() + layer.entry.len());
        let mut contents = Self { name, states: 0, transitions, sync: layer.sync.clone() };
        if layer.sync.is_none() {
            contents.count(&layer.states, &layer.machines);
        }
        contents
    }

    fn count(
        &mut self,
        states: &IndexMap<String, StateDesc>,
        machines: &IndexMap<String, MachineDesc>,
    ) {
        self.states += states.len();
        self.transitions += states.values().map(|state| state.transitions.len()).sum::<usize>();
        for machine in machines.values() {
            self.transitions += machine.entry.len() + machine.exit.len();
            self.count(&machine.states, &machine.machines);
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {}{}", self.kind, if self.kind == "cooked" { " controller" } else { "" })?;
        self.steps.iter().try_for_each(|&steps| write!(f, " of {}", counted(steps, "step")))?;
        self.model.iter().try_for_each(|model| model.fmt(f))?;
        self.unity.iter().try_for_each(|unity| unity.fmt(f))?;
        let Some(Logic { layers, positions, parameters, .. }) = &self.logic else { return Ok(()) };
        let layers = layers.iter().map(|LayerContents { name, states, transitions, sync }| {
            let own =
                format!("{}, {}", counted(*states, "state"), counted(*transitions, "transition"));
            [name.clone(), sync.as_ref().map_or(own, |source| format!("synced to {source}"))]
        });
        section(f, "Layers", layers)?;
        section(f, "Trees", positions.iter().cloned())?;
        section(f, "Parameters", parameters.iter().map(|name| [name.clone(), String::new()]))
    }
}

impl fmt::Display for ModelContents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { vertices, triangles, .. } = self;
        let (joints, nodes) = (counted(self.joints, "joint"), counted(self.nodes, "node"));
        if self.sheets.is_empty() {
            write!(
                f,
                " with {joints} among {nodes}, {vertices} vertices and {triangles} triangles"
            )?;
        }
        for SheetContents { size: [width, height], frames, .. } in &self.sheets {
            write!(
                f,
                " with {} in a sheet of {width}×{height} pixels",
                counted(*frames, "sprite")
            )?;
        }
        section(f, "At rest", self.rest.iter().flat_map(AtRest::rows))?;
        let clips = self.clips.iter().enumerate();
        section(
            f,
            "Clips",
            clips.map(|(index, clip)| {
                [format!("{index:2}  {}", clip.name), format!("{:.3} s", clip.duration)]
            }),
        )?;
        section(f, "Joints left untouched, which other clips animate", self.untouched.rows())?;
        let slices = self.sheets.iter().flat_map(|sheet| &sheet.slices);
        section(f, "Slices", slices.map(|name| [name.clone(), String::new()]))?;
        section(f, "Morph targets", self.morphs.iter().map(|name| [name.clone(), String::new()]))?;
        let bones = self.humanoid.iter().flatten();
        section(f, "Humanoid bones", bones.map(|(&bone, joint)| [bone.into(), joint.clone()]))?;
        let reasons = self.why_no_humanoid.iter();
        section(f, "Not a humanoid", reasons.map(|reason| [reason.clone(), String::new()]))?;
        let nodes = self.hierarchy.iter().flatten();
        section(f, "Nodes", nodes.map(|node| ["  ".repeat(node.depth) + &node.name, String::new()]))
    }
}

/// A heading over two columns, or nothing if there are no rows.
pub(super) fn section(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    rows: impl Iterator<Item = [String; 2]>,
) -> fmt::Result {
    let rows: Vec<[String; 2]> = rows.map(|row| row.map(printable)).collect();
    let width = column_width(rows.iter().map(|[left, _]| left));
    if !rows.is_empty() {
        write!(f, "\n\n{heading}")?;
    }
    rows.iter().try_for_each(|[left, right]| {
        write!(f, "\n{}", format!("  {left:width$}  {right}").trim_end())
    })
}
