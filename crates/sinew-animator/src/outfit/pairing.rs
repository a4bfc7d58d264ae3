//! Which of a wearer's joints and morphs move those of a garment.

use std::collections::BTreeMap;

use sinew_pose::{Affine, Model, Part, Rig};

use super::piece::MorphWeight;

/// Of the wearer's joints with one name, so many are compared. It bounds the work on a rig that
/// repeats a name thousands of times.
const MAX_NAMESAKES: usize = 16;

/// A wearer's joint, and the matrix from the space of the garment's joint into that one's.
pub(super) type Anchor = (usize, Affine);

pub(super) struct Pairing<'a> {
    garment: &'a Rig,
    wearer: &'a Rig,
    /// By the garment's joint, the wearer's of that name.
    twins: Vec<Option<usize>>,
    /// By the garment's joint; `None` if it is missing.
    anchors: Vec<Option<Anchor>>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(garment: &'a Model, wearer: &'a Model) -> Self {
        let twins = twins(garment, wearer);
        let anchors = anchors(garment, wearer, &twins);
        Self { garment: &garment.rig, wearer: &wearer.rig, twins, anchors }
    }

    pub(super) fn anchor(&self, joint: usize) -> Option<Anchor> {
        self.anchors[joint]
    }

    pub(super) fn has_twin(&self, joint: usize) -> bool {
        self.twins[joint].is_some()
    }

    /// The wearer's morph of the same name, from the same node if there are several.
    pub(super) fn morph(&self, index: usize) -> MorphWeight {
        let own = &self.garment.morphs()[index];
        let named = || self.wearer.morphs().iter().enumerate().filter(|(_, m)| m.name == own.name);
        let on_twin = named().find(|(_, morph)| Some(morph.joint) == self.twins[own.joint]);
        // A number stands in for a name, and means nothing to another mesh.
        let elsewhere = || named().next().filter(|_| own.name.parse::<usize>().is_err());
        on_twin
            .or_else(elsewhere)
            .map_or(MorphWeight::Fixed(own.rest), |(index, _)| MorphWeight::Follows(index))
    }
}

/// Pairs joints one to one by name, with any namespace left out. Where names repeat, as when a
/// bone and a mesh are both `Head`, bones go with bones and then children with their parents' twins.
fn twins(garment: &Model, wearer: &Model) -> Vec<Option<usize>> {
    let (own, theirs) = (garment.rig.joints(), wearer.rig.joints());
    let (in_own_skin, in_their_skin) = (in_a_skin(garment), in_a_skin(wearer));
    let mut free: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, joint) in theirs.iter().enumerate().filter(|(_, joint)| !joint.name.is_empty()) {
        free.entry(joint.bare_name()).or_default().push(index);
    }
    let mut bones_first: Vec<usize> = (0..own.len()).collect();
    bones_first.sort_by_key(|&joint| !in_own_skin[joint]);
    let mut twins = vec![None; own.len()];
    for joint in bones_first {
        let Some(namesakes) = free.get_mut(own[joint].bare_name()) else { continue };
        let parent = own[joint].parent.and_then(|parent| twins[parent]);
        let differences = |&(_, &other): &(usize, &usize)| {
            let kinds_differ = in_own_skin[joint] != in_their_skin[other];
            (kinds_differ, theirs[other].parent != parent, theirs[other].name != own[joint].name)
        };
        let best = namesakes.iter().enumerate().take(MAX_NAMESAKES).min_by_key(differences);
        twins[joint] = best.map(|(place, _)| place).map(|place| namesakes.remove(place));
    }
    twins
}

/// A joint with no twin is *extra* if it branches off the shared skeleton, and keeps its rest pose
/// there. It is *missing* if the skeleton goes on beneath it, or if it hangs from no more than a
/// node such as `Armature`: then the garment was made for another skeleton, and would not move.
fn anchors(garment: &Model, wearer: &Model, twins: &[Option<usize>]) -> Vec<Option<Anchor>> {
    let joints = garment.rig.joints();
    let (own_bones, their_bones) = (bones(garment), bones(wearer));
    let is_shared_bone = |joint: usize| twins[joint].is_some_and(|twin| their_bones[twin]);
    let (in_own_skin, in_their_skin) = (in_a_skin(garment), in_a_skin(wearer));
    let mut is_rigid = vec![false; joints.len()];
    garment.parts.iter().for_each(|part| is_rigid[part.joint] |= part.skin.is_none());
    let mut leads_on = vec![false; joints.len()];
    for (index, joint) in joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            leads_on[parent] |= leads_on[index] || in_own_skin[index] && is_shared_bone(index);
        }
    }
    let mut anchors: Vec<Option<Anchor>> = Vec::with_capacity(joints.len());
    for (index, joint) in joints.iter().enumerate() {
        let as_extra = || {
            let parent = joint.parent.filter(|_| !leads_on[index])?;
            let (twin, offset) = anchors[parent]?;
            (their_bones[twin] || own_bones[parent]).then(|| (twin, offset * joint.rest.into()))
        };
        // A hat keeps its own place on the head, and shares only the motion of the wearer's hat.
        let in_place_of = |twin: usize| {
            let is_mere_node =
                !(in_own_skin[index] || in_their_skin[twin] || wearer.skins.is_empty());
            let (bone, offset) = as_extra().filter(|_| is_mere_node && is_rigid[index])?;
            let theirs = &wearer.rig.joints()[twin];
            let undo = Affine::from(theirs.rest).inverse().filter(|_| theirs.parent == Some(bone));
            Some(undo.map_or((bone, offset), |undo| (twin, undo * offset)))
        };
        let twinned = |twin| in_place_of(twin).unwrap_or((twin, Affine::IDENTITY));
        anchors.push(twins[index].map(twinned).or_else(as_extra));
    }
    anchors
}

/// By joint, whether a skin lists it.
pub(super) fn in_a_skin(model: &Model) -> Vec<bool> {
    let mut listed = vec![false; model.rig.joints().len()];
    model.skins.iter().flat_map(|skin| &skin.joints).for_each(|&joint| listed[joint] = true);
    listed
}

/// By joint, whether it or one above it moves a skinned vertex. Without skins, every joint counts.
fn bones(model: &Model) -> Vec<bool> {
    let mut bones = vec![model.skins.is_empty(); model.rig.joints().len()];
    for (part, skin) in model.parts.iter().filter_map(|part| Some((part, part.skin?))) {
        weighted(part).for_each(|entry| bones[model.skins[skin].joints[entry]] = true);
    }
    for (index, joint) in model.rig.joints().iter().enumerate() {
        bones[index] |= joint.parent.is_some_and(|parent| bones[parent]);
    }
    bones
}

/// The entries of the part's skin that move a vertex, with repeats.
pub(super) fn weighted(part: &Part) -> impl Iterator<Item = usize> {
    part.mesh.influences.iter().filter(|i| i.weight != 0.0).map(|i| usize::from(i.joint))
}
