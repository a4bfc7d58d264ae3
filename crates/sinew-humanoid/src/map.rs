//! Which joint plays which bone.

use sinew_pose::Rig;

use crate::bone::PerBone;
use crate::{Bone, Error};

/// The joint of each bone, where it has one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BoneMap(pub(crate) PerBone<Option<usize>>);

impl BoneMap {
    pub(crate) const EMPTY: Self = Self([None; Bone::COUNT]);

    pub(crate) fn from_pairs(pairs: impl IntoIterator<Item = (Bone, usize)>) -> Self {
        let mut map = Self::EMPTY;
        for (bone, joint) in pairs {
            map.0[bone] = Some(joint);
        }
        map
    }

    pub(crate) fn has(&self, bone: Bone) -> bool {
        self.0[bone].is_some()
    }

    pub(crate) fn require(&self, bone: Bone) -> Result<usize, Error> {
        self.0[bone].ok_or(Error::MissingBone(bone))
    }

    /// The mapped bones and their joints, parents first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Bone, usize)> + '_ {
        Bone::ALL.into_iter().filter_map(|bone| Some((bone, self.0[bone]?)))
    }

    pub(crate) fn bone_of(&self, joint: usize) -> Option<Bone> {
        self.iter().find(|&(_, mapped)| mapped == joint).map(|(bone, _)| bone)
    }

    /// The nearest mapped bone that carries `bone`.
    pub(crate) fn parent(&self, bone: Bone) -> Option<Bone> {
        bone.ancestors().find(|&ancestor| self.has(ancestor))
    }

    /// A value from each mapped bone's joint, and the default for the others.
    pub(crate) fn gather<T: Default>(&self, of_joint: impl Fn(usize) -> T) -> PerBone<T> {
        self.0.map(|joint| joint.map(&of_joint).unwrap_or_default())
    }

    /// Checks that the required bones are there, each on a joint of its own and in a possible order.
    pub(crate) fn validate(&self, rig: &Rig) -> Result<(), Error> {
        for bone in Bone::ALL.into_iter().filter(|bone| bone.is_required()) {
            self.require(bone)?;
        }
        for (bone, joint) in self.iter() {
            check_joint(rig, bone, joint)?;
            if let Some(first) = self.bone_of(joint).filter(|&first| first != bone) {
                let name = &rig.joints()[joint].name;
                let problem = format!("`{name}` is already `{first}`; give each its own joint");
                return Err(Error::BadMap { bone, problem });
            }
        }
        for (bone, joint) in self.iter() {
            let misplaced = |&(other, above): &(Bone, usize)| {
                other.ancestors().any(|carrier| carrier == bone)
                    && rig.lineage(joint).any(|j| j == above)
            };
            if let Some((other, _)) = self.iter().find(misplaced) {
                let name = &rig.joints()[joint].name;
                let problem = format!("`{name}` hangs from the joint of `{other}`; choose another");
                return Err(Error::BadMap { bone, problem });
            }
        }
        Ok(())
    }
}

pub(crate) fn check_joint(rig: &Rig, bone: Bone, joint: usize) -> Result<(), Error> {
    let count = rig.joints().len();
    if joint < count {
        return Ok(());
    }
    Err(Error::BadMap { bone, problem: format!("there is no joint {joint}; the rig has {count}") })
}
