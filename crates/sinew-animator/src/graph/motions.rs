//! Compiles what states play: clips, and trees flattened into leaves.

use indexmap::IndexMap;
use sinew_pose::UnknownName;

use super::placement::place;
use super::sync::Warp;
use super::tree::{Leaf, Motion, Node, PlaneRule};
use super::{BoundClip, ParameterSlots};
use crate::desc::{ChildDesc, ControllerDesc, OneOrTwo, TreeDesc, TreeEvents, TreeKind};
use crate::time::Cycles;
use crate::{Diagnostics, Location};

/// How deep trees may nest.
const MAX_DEPTH: usize = 32;

/// The most clips and trees within one motion, counting each as often as it is reached.
const MAX_NODES: usize = 4096;

/// The same, for all the motions of a controller together.
const MAX_TOTAL_NODES: usize = 1 << 20;

pub(super) struct Motions<'a> {
    desc: &'a ControllerDesc,
    clips: &'a [BoundClip],
    clip_indices: IndexMap<&'a str, u16>,
    spare_names: &'a [String],
    compiled: IndexMap<(String, bool), Motion>,
    leaves: Vec<Leaf>,
    total_nodes: usize,
}

/// What a child takes over from the trees above it.
#[derive(Clone, Copy)]
struct Inherited {
    speed: f32,
    cycle_offset: f32,
    is_mirrored: bool,
}

/// The state of compiling one motion.
struct Descent<'a> {
    /// The trees being compiled, outermost first.
    path: Vec<String>,
    nodes: usize,
    parameters: &'a mut ParameterSlots,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Motions<'a> {
    pub(super) fn new(
        desc: &'a ControllerDesc,
        clips: &'a [BoundClip],
        spare_names: &'a [String],
    ) -> Self {
        let clip_indices = clips.iter().map(|clip| clip.name.as_str()).zip(0..).collect();
        Self {
            desc,
            clips,
            clip_indices,
            spare_names,
            compiled: IndexMap::new(),
            leaves: Vec::new(),
            total_nodes: 0,
        }
    }

    /// The index of the motion called `name`, compiled on first use. Mirroring it also shifts it
    /// by half a cycle, so that a gait still starts on the same foot.
    pub(super) fn get(
        &mut self,
        name: &str,
        is_mirrored: bool,
        at: &Location,
        parameters: &mut ParameterSlots,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let key = (name.to_owned(), is_mirrored);
        if let Some(index) = self.compiled.get_index_of(&key) {
            return Some(index);
        }
        let first = self.leaves.len();
        let mut descent = Descent { path: Vec::new(), nodes: 0, parameters, diagnostics };
        let cycle_offset = if is_mirrored { 0.5 } else { 0.0 };
        let root =
            self.node(name, at, Inherited { speed: 1.0, cycle_offset, is_mirrored }, &mut descent)?;
        let leaves = first..self.leaves.len();
        let motion = Motion {
            max_voices: root.max_voices(),
            is_looping: self.leaves[first..].iter().all(|leaf| leaf.is_looping),
            fires_all_events: self
                .desc
                .trees
                .get(name)
                .is_some_and(|tree| tree.events == TreeEvents::All),
            leader: self.keep_in_step(first, name, diagnostics),
            root,
            leaves,
        };
        Some(self.compiled.insert_full(key, motion).0)
    }

    /// Adds a motion for each clip that plays it once even if it loops, and gives their indices.
    pub(super) fn each_clip_once(&mut self) -> impl Iterator<Item = (&'a str, usize)> {
        self.clips.iter().zip(0..).map(|(bound, clip)| {
            let leaf = self.leaves.len();
            self.leaves.push(Leaf::new(clip, bound, false));
            let motion = Motion {
                root: Node::Leaf(leaf as u32),
                leaves: leaf..leaf + 1,
                max_voices: 1,
                is_looping: false,
                fires_all_events: false,
                leader: None,
            };
            let hidden_key = (format!("\0{}", bound.name), false);
            (bound.name.as_str(), self.compiled.insert_full(hidden_key, motion).0)
        })
    }

    pub(super) fn motion(&self, index: usize) -> &Motion {
        &self.compiled[index]
    }

    /// If a motion is no tree, its leaf and that leaf's length.
    pub(super) fn lone_leaf(&self, index: usize) -> Option<(u32, f32)> {
        let Node::Leaf(leaf) = self.compiled[index].root else { return None };
        Some((leaf, self.leaves[leaf as usize].length))
    }

    /// The clips that a motion can play.
    pub(super) fn clips_of(&self, index: usize) -> impl Iterator<Item = &'a BoundClip> {
        self.leaves[self.compiled[index].leaves.clone()]
            .iter()
            .map(|leaf| &self.clips[usize::from(leaf.clip)])
    }

    /// Checks the trees that no state plays, too.
    pub(super) fn finish(
        mut self,
        parameters: &mut ParameterSlots,
        diagnostics: &mut Diagnostics,
    ) -> (IndexMap<(String, bool), Motion>, Vec<Leaf>) {
        for name in self.desc.trees.keys() {
            let at = Location::of("trees").at(name);
            if self.desc.clips.contains_key(name) {
                diagnostics.error(
                    "duplicate-name",
                    &at,
                    format!("`{name}` is both a clip and a tree"),
                    "rename one of them",
                );
            }
            self.get(name, false, &at, parameters, diagnostics);
        }
        (self.compiled, self.leaves)
    }

    fn node(
        &mut self,
        name: &str,
        at: &Location,
        inherited: Inherited,
        descent: &mut Descent,
    ) -> Option<Node> {
        (descent.nodes, self.total_nodes) = (descent.nodes + 1, self.total_nodes + 1);
        if descent.nodes > MAX_NODES
            || descent.path.len() > MAX_DEPTH
            || self.total_nodes > MAX_TOTAL_NODES
        {
            let message = format!(
                "trees may nest {MAX_DEPTH} deep, and reach {MAX_NODES} children from one state or {MAX_TOTAL_NODES} in all"
            );
            let at = descent.path.first().map_or(at.clone(), |top| Location::of("trees").at(top));
            descent.diagnostics.error("limit", &at, message, "simplify this one");
            return None;
        }
        if let Some(tree) = self.desc.trees.get(name) {
            if descent.path.iter().any(|outer| outer == name) {
                let message = format!("tree `{name}` contains itself");
                descent.diagnostics.error("cycle", at, message, "play a clip or another tree here");
                return None;
            }
            descent.path.push(name.to_owned());
            let node = self.tree(tree, &Location::of("trees").at(name), inherited, descent);
            descent.path.pop();
            return node;
        }
        let Some(&clip) = self.clip_indices.get(name) else {
            let known =
                self.desc.clips.keys().chain(self.desc.trees.keys()).chain(self.spare_names);
            descent.diagnostics.unknown(at, &UnknownName::new("clip or tree", name, known));
            return None;
        };
        let bound = &self.clips[usize::from(clip)];
        let animation = &bound.animation.0;
        if inherited.is_mirrored && animation.twin.is_none() {
            let message = format!("`{}` is mirrored here, but has no mirror image", animation.name);
            descent.diagnostics.error(
                "not-mirrored",
                at,
                message,
                "make it with `Binder::animation`",
            );
        }
        self.leaves.push(Leaf {
            length: animation.length() / inherited.speed.abs().clamp(1e-6, 1e6),
            is_looping: animation.looping,
            is_reversed: inherited.speed.is_sign_negative(),
            cycle_offset: Cycles::new(inherited.cycle_offset) + animation.cycle_offset,
            ..Leaf::new(clip, bound, inherited.is_mirrored)
        });
        Some(Node::Leaf(self.leaves.len() as u32 - 1))
    }

    fn tree(
        &mut self,
        tree: &TreeDesc,
        at: &Location,
        inherited: Inherited,
        descent: &mut Descent,
    ) -> Option<Node> {
        let clip_of = |child: &ChildDesc| {
            let clip = *self.clip_indices.get(child.play.as_deref()?)?;
            Some(self.clips[usize::from(clip)].animation.0.mirrored(child.mirror))
        };
        let clips: Vec<_> = tree.children.iter().map(clip_of).collect();
        let mut children = Vec::new();
        for (index, (child, placement)) in
            tree.children.iter().zip(place(tree, &clips, at, descent.diagnostics)).enumerate()
        {
            let at = at.at("children").at(index);
            let inherited = Inherited {
                speed: inherited.speed * placement.speed,
                is_mirrored: inherited.is_mirrored != child.mirror,
                cycle_offset: inherited.cycle_offset
                    + descent.diagnostics.number(
                        &at.at("cycle_offset"),
                        child.cycle_offset,
                        -1e3..=1e3,
                    ),
            };
            let node = child
                .play
                .as_ref()
                .and_then(|name| self.node(name, &at.at("play"), inherited, descent));
            children.push((placement.at, node.unwrap_or(Node::Empty)));
        }
        let rule = match tree.blend {
            TreeKind::Direct => return direct(tree, children, at, descent),
            TreeKind::Line => None,
            TreeKind::SimpleDirectional => Some(PlaneRule::Simple),
            TreeKind::FreeformDirectional => Some(PlaneRule::Polar),
            TreeKind::FreeformCartesian => Some(PlaneRule::Cartesian),
        };
        let Descent { parameters, diagnostics, .. } = descent;
        match (rule, &tree.by) {
            (None, Some(OneOrTwo::One(name))) => {
                let mut children: Vec<(f32, Node)> =
                    children.into_iter().map(|([x, _], node)| (x, node)).collect();
                children.sort_by(|a, b| a.0.total_cmp(&b.0));
                Some(Node::Line {
                    by: parameters.float(name, &at.at("by"), diagnostics)?,
                    children,
                })
            }
            (Some(rule), Some(OneOrTwo::Two(names))) => {
                let [x, y] = [0, 1]
                    .map(|axis| parameters.float(&names[axis], &at.at("by").at(axis), diagnostics));
                Some(Node::Plane { by: [x?, y?], rule, children })
            }
            _ => {
                let (needs, example) = if rule.is_none() {
                    ("one parameter", "\"speed\"")
                } else {
                    ("two parameters", "[\"x\", \"z\"]")
                };
                diagnostics.error(
                    "missing-key",
                    &at.at("by"),
                    format!("this kind of tree needs {needs}"),
                    format!("write `by = {example}`"),
                );
                None
            }
        }
    }

    /// Warps each leaf from `first` on that has markers to the earliest one, which it returns.
    fn keep_in_step(
        &mut self,
        first: usize,
        name: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let clip = |leaf: &Leaf| &self.clips[usize::from(leaf.clip)];
        let markers = |leaf: &Leaf| &clip(leaf).animation.0.mirrored(leaf.is_mirrored).markers;
        let is_marked = |leaf: &Leaf| leaf.is_looping && !markers(leaf).is_empty();
        let leader = first + self.leaves[first..].iter().position(is_marked)?;
        let (lead, offset) = (clip(&self.leaves[leader]), self.leaves[leader].cycle_offset);
        let lead_markers = markers(&self.leaves[leader]);
        for leaf in self.leaves[leader + 1..].iter_mut().filter(|leaf| is_marked(leaf)) {
            leaf.warp = Warp::between(lead_markers, offset, markers(leaf));
            if leaf.warp.is_none() {
                let message = format!(
                    "`{}` and `{}` have different markers, so they only share a phase",
                    lead.name,
                    clip(leaf).name
                );
                diagnostics.warn(
                    "unmatched-markers",
                    &Location::of("trees").at(name),
                    message,
                    "give both the same markers in the same order",
                );
            }
        }
        Some(leader)
    }
}

fn direct(
    tree: &TreeDesc,
    children: Vec<([f32; 2], Node)>,
    at: &Location,
    descent: &mut Descent,
) -> Option<Node> {
    let mut weighted = Vec::new();
    for (index, (child, (_, node))) in tree.children.iter().zip(children).enumerate() {
        let at = at.at("children").at(index).at("by");
        match &child.by {
            Some(name) => weighted.extend(
                descent.parameters.float(name, &at, descent.diagnostics).map(|by| (by, node)),
            ),
            None => descent.diagnostics.error(
                "missing-key",
                &at,
                "a direct tree's child needs a weight",
                "name a float parameter with `by`",
            ),
        }
    }
    Some(Node::Direct { normalize: tree.normalize, children: weighted })
}
