//! Giving files of one rig the same `Name.scale` joints.
//!
//! Where children refuse a joint's uneven or animated scale, the FBX reader moves that scale to an
//! added joint beside them. Only a file that has such a scale gets the joint, so a clip file may
//! have one that its model lacks, or the other way round.

use std::collections::{BTreeMap, BTreeSet};

use sinew_pose::{Joint, Model, Morph, Rig, Transform, Vec3};

use super::Imported;
use super::edit::map_values;

/// What an added joint's name has after its parent's.
pub(crate) const SCALE_SUFFIX: &str = ".scale";

/// By the name of each joint that has a scale joint, the children that refuse its scale.
type Refusals<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

impl Imported {
    /// A copy that also has the `Name.scale` joints of `other`, so that clips which scale those
    /// joints can pass between the two by name. It looks and moves as before, but its joints are
    /// numbered anew. `None` if there is nothing to add.
    ///
    /// Loading a controller does this for its model and its clip files.
    pub fn with_scale_joints_of(&self, other: &Rig) -> Option<Self> {
        let (wanted, present) = (refusals(other), refusals(&self.model.rig));
        let joints = self.model.rig.joints();
        let owners: BTreeMap<usize, &BTreeSet<&str>> = (0..joints.len())
            .filter_map(|joint| {
                let name = joints[joint].bare_name();
                let refusers = wanted.get(name).filter(|_| !present.contains_key(name))?;
                has_plain_scale(&self.model, joint).then_some((joint, refusers))
            })
            .collect();
        if owners.is_empty() { None } else { Graft::new(joints, owners).apply(self.clone()) }
    }
}

fn refusals(rig: &Rig) -> Refusals<'_> {
    let joints = rig.joints();
    let families = || joints.iter().filter_map(|child| Some((&joints[child.parent?], child)));
    let mut refusals: Refusals = families()
        .filter(|(parent, child)| child.name.strip_suffix(SCALE_SUFFIX) == Some(&parent.name))
        .map(|(parent, _)| (parent.bare_name(), BTreeSet::new()))
        .collect();
    for (parent, child) in families() {
        if let Some(refusers) = refusals.get_mut(parent.bare_name()) {
            refusers.insert(child.bare_name());
        }
    }
    refusals
}

/// Whether its scale is even and never changes. Any other could not be moved without a trace.
fn has_plain_scale(model: &Model, joint: usize) -> bool {
    let rest = model.rig.joints()[joint].rest.scale;
    let tracks = model.clips.iter().filter_map(|clip| clip.joints.get(&joint)?.scale.as_ref());
    let mut scales = tracks.flat_map(|track| &track.values).chain([&rest]);
    scales.all(|scale| scale.distance(Vec3::splat(rest.x)) <= 1e-4 * rest.x.abs())
}

/// Puts a scale joint directly after each of `owners`.
struct Graft<'a> {
    joints: &'a [Joint],
    owners: BTreeMap<usize, &'a BTreeSet<&'a str>>,
    /// Each joint's new index.
    indices: Vec<usize>,
}

impl<'a> Graft<'a> {
    fn new(joints: &'a [Joint], owners: BTreeMap<usize, &'a BTreeSet<&'a str>>) -> Self {
        let with_scale_joint = |joint| 1 + usize::from(owners.contains_key(&joint));
        let place = |next: &mut usize, size| Some(std::mem::replace(next, *next + size));
        let indices = (0..joints.len()).map(with_scale_joint).scan(0, place).collect();
        Self { joints, owners, indices }
    }

    /// The new joint that has the whole of `joint`'s old transform, scale included.
    fn scaled(&self, joint: usize) -> usize {
        self.indices[joint] + usize::from(self.owners.contains_key(&joint))
    }

    /// `joint`'s new parent, and the scale that it must apply itself since that parent does not.
    fn attachment(&self, joint: usize) -> (Option<usize>, f32) {
        let parent = self.joints[joint].parent;
        let refused = std::iter::successors(self.refused(joint), |&owner| self.refused(owner));
        let factor = refused.map(|owner| self.joints[owner].rest.scale.x).product();
        let unscaled = self.refused(joint).map(|owner| self.indices[owner]);
        (unscaled.or(parent.map(|parent| self.scaled(parent))), factor)
    }

    /// `joint`'s parent, if that gets a scale joint which `joint` stays beside.
    fn refused(&self, joint: usize) -> Option<usize> {
        let (child, parent) = (&self.joints[joint], self.joints[joint].parent?);
        self.owners.get(&parent)?.contains(child.bare_name()).then_some(parent)
    }

    fn new_joints(&self) -> Vec<Joint> {
        let mut joints = Vec::new();
        for (index, Joint { name, rest, .. }) in self.joints.iter().enumerate() {
            let (parent, factor) = self.attachment(index);
            joints.push(Joint::new(
                name,
                parent,
                Transform::new(rest.translation * factor, rest.rotation),
            ));
            if self.owners.contains_key(&index) {
                let name = format!("{name}{SCALE_SUFFIX}");
                joints.push(Joint::new(name, Some(self.indices[index]), Transform::IDENTITY));
            }
            joints[self.scaled(index)].rest.scale = rest.scale * factor;
        }
        joints
    }

    fn apply(&self, mut imported: Imported) -> Option<Imported> {
        let Model { rig, parts, skins, clips, .. } = &mut imported.model;
        let morph = |morph: &Morph| {
            let mut moved = morph.clone();
            moved.joint = self.scaled(morph.joint);
            moved
        };
        *rig =
            Rig::with_morphs(self.new_joints(), rig.morphs().iter().map(morph).collect()).ok()?;
        let carriers = parts.iter_mut().map(|part| &mut part.joint);
        for joint in carriers.chain(skins.iter_mut().flat_map(|skin| &mut skin.joints)) {
            *joint = self.scaled(*joint);
        }
        for joint in imported.humanoid.iter_mut().flat_map(BTreeMap::values_mut) {
            *joint = self.indices[*joint];
        }
        for clip in clips {
            for (joint, mut tracks) in std::mem::take(&mut clip.joints) {
                let (_, factor) = self.attachment(joint);
                map_values(&mut tracks.translation, |value| value * factor);
                map_values(&mut tracks.scale, |value| value * factor);
                let scale = tracks.scale.take();
                clip.joints.insert(self.indices[joint], tracks);
                if scale.is_some() {
                    clip.joint_mut(self.scaled(joint)).scale = scale;
                }
            }
        }
        Some(imported)
    }
}
