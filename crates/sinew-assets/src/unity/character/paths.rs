//! Unity's paths, on a rig that may not be quite the hierarchy that they were made for.

use std::collections::BTreeMap;

use sinew_pose::{Joint, Rig, Transform};

use crate::{Error, Imported, Limits};

pub(in crate::unity) struct Paths {
    rig: Rig,
    /// By parent and name; the first of any twins.
    children: BTreeMap<(Option<usize>, String), usize>,
    /// The joint of the empty path.
    pub root: Option<usize>,
}

impl Paths {
    pub(in crate::unity) fn new(rig: &Rig, has_root: bool) -> Self {
        let joints = rig.joints().iter().enumerate().rev();
        let children = joints.map(|(index, joint)| ((joint.parent, joint.name.clone()), index));
        Self { rig: rig.clone(), children: children.collect(), root: has_root.then_some(0) }
    }

    /// The joint with exactly this path.
    pub(super) fn exact(&self, path: &str) -> Option<usize> {
        if path.is_empty() { self.root } else { self.below(self.root, path) }
    }

    /// The same, or else for an Animator that was above the model's top, or on a node within it.
    pub(in crate::unity) fn nearest(&self, path: &str) -> Option<usize> {
        let tails = || path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
        let from_above = || {
            [path]
                .into_iter()
                .chain(tails())
                .find_map(|tail| self.below(None, tail).or_else(|| self.exact(tail)))
        };
        self.exact(path).or_else(from_above).or_else(|| self.rig.joint(path).ok())
    }

    fn below(&self, top: Option<usize>, path: &str) -> Option<usize> {
        let child =
            |parent, name: &str| self.children.get(&(parent, name.to_owned())).map(|&j| Some(j));
        path.split('/').try_fold(top, child).flatten()
    }

    /// The rig with a joint at the origin for each part of `paths` that it lacks.
    pub(super) fn grown<'a>(
        mut self,
        paths: impl IntoIterator<Item = &'a str>,
        limits: &Limits,
    ) -> Result<Rig, Error> {
        let mut joints = self.rig.joints().to_vec();
        for path in paths.into_iter().filter(|path| !path.is_empty()) {
            limits.check_depth(path.split('/').count())?;
            path.split('/').fold(self.root, |parent, name| {
                Some(*self.children.entry((parent, name.to_owned())).or_insert_with(|| {
                    joints.push(Joint::new(name, parent, Transform::IDENTITY));
                    joints.len() - 1
                }))
            });
            limits.check_joints(joints.len())?;
        }
        Ok(Rig::with_morphs(joints, self.rig.morphs().to_vec())?)
    }
}

/// The shortest name by which a description can mean `joint`.
pub(in crate::unity) fn name_of(rig: &Rig, joint: usize) -> Option<String> {
    let path = rig.path(joint);
    let starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
    let mut tails = starts.map(|start| &path[start..]);
    tails.find(|tail| rig.joint(tail).is_ok_and(|found| found == joint)).map(str::to_owned)
}

/// Puts one unnamed joint above all the others.
pub(super) fn add_root(imported: &mut Imported) -> Result<(), Error> {
    let model = &mut imported.model;
    let lowered = model.rig.joints().iter().map(|joint| Joint {
        parent: Some(joint.parent.map_or(0, |parent| parent + 1)),
        ..joint.clone()
    });
    let joints = [Joint::new("", None, Transform::IDENTITY)].into_iter().chain(lowered).collect();
    let mut morphs = model.rig.morphs().to_vec();
    morphs.iter_mut().for_each(|morph| morph.joint += 1);
    model.rig = Rig::with_morphs(joints, morphs)?;
    let carriers = model.parts.iter_mut().map(|part| &mut part.joint);
    let skinned = model.skins.iter_mut().flat_map(|skin| &mut skin.joints);
    let bones = imported.humanoid.iter_mut().flat_map(BTreeMap::values_mut);
    carriers.chain(skinned).chain(bones).for_each(|joint| *joint += 1);
    for clip in &mut model.clips {
        clip.joints =
            std::mem::take(&mut clip.joints).into_iter().map(|(j, t)| (j + 1, t)).collect();
    }
    Ok(())
}
