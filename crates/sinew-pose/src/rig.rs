use std::sync::Arc;

use crate::layout::{self, Layout};
use crate::{Affine, Error, RawClip, Transform, UnknownName};

/// The furthest that a joint may rest from the origin, and its largest scale. Squares stay finite.
const MAX_SIZE: f32 = 1e12;

/// One node of a hierarchy: a bone, a socket, or whatever carries a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// May be empty or repeated; within one model everything goes by index.
    pub name: String,
    /// An earlier joint, or `None` for a root.
    pub parent: Option<usize>,
    /// Its place within the parent when nothing animates it.
    pub rest: Transform,
}

impl Joint {
    /// A joint from its parts.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest }
    }

    /// Its name without any namespace: `Hips`, from `mixamorig:Hips` or `Armature|Hips`.
    pub fn bare_name(&self) -> &str {
        self.name.rsplit([':', '|']).next().unwrap_or(&self.name)
    }
}

/// The weight of one morph target (blend shape), which is posed along with the joints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Morph {
    /// The target's name, or its number within the mesh where the file gives none.
    pub name: String,
    /// The joint that carries the mesh.
    pub joint: usize,
    /// Its weight when nothing animates it.
    pub rest: f32,
}

impl Morph {
    /// A target of the mesh that `joint` carries, whose weight is `rest` until it is animated.
    pub fn new(name: impl Into<String>, joint: usize, rest: f32) -> Self {
        Self { name: name.into(), joint, rest }
    }
}

/// A hierarchy of joints in its rest pose, and its morph weights. Immutable and cheap to clone.
#[derive(Clone, Debug)]
pub struct Rig(Arc<RigData>);

#[derive(Debug)]
struct RigData {
    joints: Vec<Joint>,
    morphs: Vec<Morph>,
    layout: Layout,
}

impl Rig {
    /// The most joints that a rig may have, and separately the most morph weights.
    pub const MAX_JOINTS: usize = u16::MAX as usize;

    /// A rig without morph weights. Parents must come before their children.
    pub fn new(joints: impl Into<Vec<Joint>>) -> Result<Self, Error> {
        Self::with_morphs(joints.into(), Vec::new())
    }

    /// A rig with morph weights. Parents must come before their children.
    pub fn with_morphs(mut joints: Vec<Joint>, morphs: Vec<Morph>) -> Result<Self, Error> {
        validate(&joints, &morphs)?;
        for joint in &mut joints {
            // Normalising twice can move the last bit, and a reloaded rig must stay the same.
            let rotation = &mut joint.rest.rotation;
            if (rotation.dot(*rotation) - 1.0).abs() > 1e-6 {
                *rotation = rotation.normalize();
            }
        }
        let order = (0..joints.len()).collect();
        let rig = Self::laid_out(joints, morphs, order);
        rig.check_size().map(|()| rig)
    }

    /// The same rig, arranged inside so that the joints which `clips` move share SIMD registers.
    /// That makes those clips smaller and faster, and changes no index.
    ///
    /// A [`Clip`](crate::Clip) or [`Mask`](crate::Mask) fits only the arrangement it was made for.
    #[must_use]
    pub fn packed_for<'a>(&self, clips: impl IntoIterator<Item = &'a RawClip>) -> Self {
        let order = layout::moving_first(self.joints(), clips);
        Self::laid_out(self.joints().to_vec(), self.morphs().to_vec(), order)
    }

    /// The joints in the order in which it is [arranged](Self::packed_for) inside.
    #[doc(hidden)]
    pub fn arrangement(&self) -> Vec<usize> {
        self.layout().joint_of_lane.iter().map(|&joint| joint.into()).collect()
    }

    /// The same rig with a saved [`arrangement`](Self::arrangement).
    #[doc(hidden)]
    pub fn arranged(&self, order: Vec<usize>) -> Result<Self, Error> {
        let mut sorted = order.clone();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..self.joints().len()) {
            return Err(Error::invalid("rig", "its arrangement must list each joint once"));
        }
        Ok(Self::laid_out(self.joints().to_vec(), self.morphs().to_vec(), order))
    }

    fn laid_out(joints: Vec<Joint>, morphs: Vec<Morph>, order: Vec<usize>) -> Self {
        let layout = Layout::new(&joints, &morphs, order);
        Self(Arc::new(RigData { joints, morphs, layout }))
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// The joints, parents first. Every per-joint list in Sinew is in this order.
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    /// The morph weights. Every per-morph list in Sinew is in this order.
    pub fn morphs(&self) -> &[Morph] {
        &self.0.morphs
    }

    /// Finds a joint by its name, or by the end of its path (`Front/Wheel`) if names repeat.
    pub fn joint(&self, name: &str) -> Result<usize, Error> {
        let all = || 0..self.joints().len();
        let mut matches: Vec<usize> = all().filter(|&j| self.joints()[j].name == name).collect();
        if matches.is_empty() {
            matches = all().filter(|&joint| self.path_ends_with(joint, name)).collect();
        }
        match matches[..] {
            [joint] if !name.is_empty() => Ok(joint),
            [first, second, ..] if !name.is_empty() => Err(Error::AmbiguousJoint {
                name: name.to_owned(),
                first: self.path(first),
                second: self.path(second),
            }),
            _ => Err(UnknownName::new("joint", name, self.joints().iter().map(|j| &j.name)).into()),
        }
    }

    /// The names from the root down to `joint`, joined by `/`.
    pub fn path(&self, joint: usize) -> String {
        let mut names: Vec<&str> = self.lineage(joint).map(|j| &*self.joints()[j].name).collect();
        names.reverse();
        names.join("/")
    }

    /// `joint`, then its parent, and so on up to its root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(joint), |&joint| self.joints()[joint].parent)
    }

    /// Each joint's model matrix in the rest pose.
    pub fn rest_matrices(&self) -> Vec<Affine> {
        self.model_matrices(self.joints().iter().map(|joint| joint.rest))
    }

    /// Model matrices for one local transform per joint, in plain scalar code, for import tools.
    /// At run time a [`Pose`](crate::Pose) does the same several times faster.
    pub fn model_matrices(&self, locals: impl IntoIterator<Item = Transform>) -> Vec<Affine> {
        let mut matrices: Vec<Affine> = Vec::with_capacity(self.joints().len());
        for (joint, local) in self.joints().iter().zip(locals) {
            let local = Affine::from(local);
            matrices.push(joint.parent.map_or(local, |parent| matrices[parent] * local));
        }
        matrices
    }

    fn check_size(&self) -> Result<(), Error> {
        let fits = |matrix: &Affine| matrix.rows.as_flattened().iter().all(|n| n.abs() <= MAX_SIZE);
        let Some(index) = self.rest_matrices().iter().position(|matrix| !fits(matrix)) else {
            return Ok(());
        };
        let problem =
            format!("at rest it is moved or scaled by over {MAX_SIZE:e}; check its units");
        Err(invalid_joint(index, &self.joints()[index], &problem))
    }

    fn path_ends_with(&self, joint: usize, path: &str) -> bool {
        let mut names = self.lineage(joint).map(|joint| self.joints()[joint].name.as_str());
        path.rsplit('/').all(|part| names.next() == Some(part))
    }
}

/// Rigs are equal when the same clips, masks and poses fit both.
impl PartialEq for Rig {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.layout().fingerprint == other.layout().fingerprint
    }
}

fn validate(joints: &[Joint], morphs: &[Morph]) -> Result<(), Error> {
    for (count, what) in [(joints.len(), "joints"), (morphs.len(), "morph weights")] {
        if count > Rig::MAX_JOINTS {
            let problem = format!("it has {count} {what}; the limit is {}", Rig::MAX_JOINTS);
            return Err(Error::invalid("rig", problem));
        }
    }
    for (index, joint) in joints.iter().enumerate() {
        if joint.parent.is_some_and(|parent| parent >= index) {
            return Err(invalid_joint(index, joint, "its parent must come before it in the list"));
        }
        if !joint.rest.is_finite() {
            return Err(invalid_joint(index, joint, "its rest transform must be finite"));
        }
    }
    match morphs.iter().find(|morph| morph.joint >= joints.len() || !morph.rest.is_finite()) {
        Some(morph) => Err(Error::invalid(
            format!("morph `{}`", morph.name),
            "it needs a joint of this rig and a finite rest weight",
        )),
        None => Ok(()),
    }
}

fn invalid_joint(index: usize, joint: &Joint, problem: &str) -> Error {
    Error::invalid(format!("joint {index} (`{}`)", joint.name), problem)
}
