//! Part of a rig, for posing less than all of it.

use std::sync::Arc;

use crate::walk::Walk;
use crate::{Affine, Error, Rig, Skin};

/// The joints that are worth posing: a server's hit boxes, or a distant body without its fingers.
/// Immutable and cheap to clone. See [`Pose::restrict`](crate::Pose::restrict).
#[derive(Clone, Debug)]
pub struct JointSet(Arc<SetData>);

#[derive(Debug)]
struct SetData {
    rig: Rig,
    members: Vec<bool>,
    walk: Walk,
}

impl JointSet {
    /// `joints`, all that they hang from, and the rig's roots.
    pub fn new(rig: &Rig, joints: impl IntoIterator<Item = usize>) -> Result<Self, Error> {
        let mut members: Vec<bool> = rig.joints().iter().map(|j| j.parent.is_none()).collect();
        for joint in joints {
            let Some(member) = members.get_mut(joint) else {
                let problem = format!("the rig has only {} joints", rig.joints().len());
                return Err(Error::invalid(format!("joint {joint}"), problem));
            };
            *member = true;
        }
        for (index, joint) in rig.joints().iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                members[parent] |= members[index];
            }
        }
        let walk = Walk::new(rig.joints(), &rig.layout().lane_of_joint, |joint| members[joint]);
        Ok(Self(Arc::new(SetData { rig: rig.clone(), members, walk })))
    }

    /// Like [`JointSet::new`], for joints that [`Rig::joint`] finds by name.
    pub fn named(rig: &Rig, names: &[impl AsRef<str>]) -> Result<Self, Error> {
        let joints = names.iter().map(|name| rig.joint(name.as_ref()));
        Self::new(rig, joints.collect::<Result<Vec<_>, _>>()?)
    }

    /// The rig that it was made for.
    pub fn rig(&self) -> &Rig {
        &self.0.rig
    }

    /// Whether `joint` is in it.
    pub fn contains(&self, joint: usize) -> bool {
        self.0.members.get(joint) == Some(&true)
    }

    /// Its joints, parents first.
    pub fn joints(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.members.len()).filter(|&joint| self.contains(joint))
    }

    /// A skin for the same meshes that uses only these joints. Each of the others stays as it is
    /// at rest within the nearest one above it.
    ///
    /// # Panics
    /// If the skin has a joint that the rig lacks.
    pub fn reduce(&self, skin: &Skin) -> Skin {
        let mut skin = skin.clone();
        for (joint, bind) in skin.joints.iter_mut().zip(&mut skin.inverse_binds) {
            while let dropped = &self.rig().joints()[*joint]
                && let Some(parent) = dropped.parent.filter(|_| !self.contains(*joint))
            {
                (*joint, *bind) = (parent, Affine::from(dropped.rest) * *bind);
            }
        }
        skin
    }

    #[inline]
    pub(crate) fn walk(&self) -> &Walk {
        &self.0.walk
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
