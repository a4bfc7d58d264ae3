//! The clips and blend trees that a controller reaches, each read once.

use std::collections::BTreeMap;

use super::class;
use super::clip::{Clip, Takes, read_anim};
use super::names::Names;
use super::project::{Asset, Project, Reference};
use super::yaml::Node;

/// How deep trees may nest, as in any controller.
const MAX_DEPTH: usize = 32;

/// An index into [`Motions::clips`] or [`Motions::trees`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    Clip(usize),
    Tree(usize),
}

pub(super) struct Tree<'p> {
    pub name: String,
    pub fields: Node<'p>,
    /// What each of `m_Childs` plays.
    pub children: Vec<Option<Motion>>,
}

pub(super) struct Motions<'p> {
    project: &'p Project<'p>,
    pub clips: Vec<Clip<'p>>,
    pub trees: Vec<Tree<'p>>,
    /// The replacements of each override controller, outermost first.
    overrides: Vec<BTreeMap<Reference, Node<'p>>>,
    known: BTreeMap<Reference, Option<Motion>>,
    /// The trees that are being read, outermost first.
    open: Vec<Reference>,
    /// By asset, and by asset and clip.
    models: BTreeMap<usize, Option<Takes<'p>>>,
    cut: BTreeMap<(usize, usize), Option<Motion>>,
}

impl<'p> Motions<'p> {
    pub(super) fn new(project: &'p Project<'p>) -> Self {
        let (clips, trees, overrides, known, open, models, cut) = Default::default();
        Self { project, clips, trees, overrides, known, open, models, cut }
    }

    /// Applies an override controller's `m_Clips`, beneath any that were added before.
    pub(super) fn add_overrides(&mut self, pairs: Node<'p>) {
        let replacement = |pair: Node<'p>| {
            let [original, other] = ["m_OriginalClip", "m_OverrideClip"].map(|key| pair.get(key));
            self.project.reference(other).and(Some((self.project.reference(original)?, other)))
        };
        let replacements = pairs.children().filter_map(replacement).collect();
        self.overrides.push(replacements);
    }

    /// What `reference` plays, in the state that is called `state`.
    pub(super) fn add(&mut self, reference: Node<'p>, state: &str) -> Option<Motion> {
        let project = self.project;
        let original = project.reference(reference)?;
        let reference = self.overrides.iter().rev().fold(reference, |current, replacements| {
            let in_turn = || replacements.get(&project.reference(current)?);
            replacements.get(&original).or_else(in_turn).copied().unwrap_or(current)
        });
        let key = project.reference(reference)?;
        if self.open.contains(&key) || self.open.len() > MAX_DEPTH {
            let message =
                format!("the tree of `{state}` holds itself, or nests over {MAX_DEPTH} deep");
            project.not_carried(reference, message, "this child plays nothing; simplify the tree");
            return None;
        }
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        self.open.push(key.clone());
        let motion = self.read(reference, state);
        self.open.pop();
        self.known.insert(key, motion);
        motion
    }

    pub(super) fn add_clip(&mut self, clip: Clip<'p>) -> Motion {
        self.clips.push(clip);
        Motion::Clip(self.clips.len() - 1)
    }

    fn read(&mut self, reference: Node<'p>, state: &str) -> Option<Motion> {
        let (project, what) = (self.project, format!("a clip of `{state}`"));
        let (asset, id) = project.link(reference, &what)?;
        if asset.is_model() {
            return self.cut_from(asset, id, reference, &what);
        }
        let object = project.object(reference, &[class::CLIP, class::BLEND_TREE], &what)?;
        if object.class == class::CLIP {
            let clip = read_anim(project, object.fields).map_err(|e| project.unreadable(e, &what));
            return Some(self.add_clip(clip.ok()?));
        }
        let (fields, index) = (object.fields, self.trees.len());
        let name = match &*fields.get("m_Name").text() {
            "" | "Blend Tree" | "BlendTree" => state.rsplit('/').next().unwrap_or(state).to_owned(),
            name => name.to_owned(),
        };
        self.trees.push(Tree { name, fields, children: Vec::new() });
        let children = fields.get("m_Childs").children();
        self.trees[index].children =
            children.map(|child| self.add(child.get("m_Motion"), state)).collect();
        Some(Motion::Tree(index))
    }

    fn cut_from(
        &mut self,
        model: &'p Asset,
        id: i64,
        reference: Node,
        what: &str,
    ) -> Option<Motion> {
        let project = self.project;
        let read = || Takes::read(project, model).map_err(|e| project.unreadable(e, what)).ok();
        let takes = self.models.entry(model.index).or_insert_with(read).as_ref()?;
        let Some(index) = takes.find(id) else {
            project.lacks(reference, model, what);
            return None;
        };
        if let Some(&known) = self.cut.get(&(model.index, index)) {
            return known;
        }
        let clip = takes.clip(index).map_err(|error| project.unreadable(error, what)).ok();
        let motion = clip.map(|clip| self.add_clip(clip));
        self.cut.insert((model.index, index), motion);
        motion
    }

    /// Gives each clip and tree a name of its own. Clips that share one, as all of Mixamo's do,
    /// go by their files.
    pub(super) fn name_all(&mut self) {
        let (mut names, mut counts) = (Names::default(), BTreeMap::<String, usize>::new());
        self.clips.iter().for_each(|clip| *counts.entry(clip.name.clone()).or_default() += 1);
        for clip in &mut self.clips {
            let is_distinct = counts[&clip.name] == 1 && !clip.name.is_empty();
            let file = self.project.owner(clip.origin).stem();
            clip.name = names.claim(if is_distinct { &clip.name } else { file });
        }
        for tree in &mut self.trees {
            let suffix = if counts.contains_key(&tree.name) { " Tree" } else { "" };
            tree.name = names.claim(&format!("{}{suffix}", tree.name));
        }
        for clip in &mut self.clips {
            if let Some(reference) = &mut clip.reference {
                reference.name = names.claim(&format!("{} Reference", clip.name));
            }
        }
    }

    pub(super) fn name(&self, motion: Motion) -> String {
        match motion {
            Motion::Clip(index) => self.clips[index].name.clone(),
            Motion::Tree(index) => self.trees[index].name.clone(),
        }
    }
}
