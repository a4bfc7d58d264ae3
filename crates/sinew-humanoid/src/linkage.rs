//! Converts between a rig's local transforms and a pose of the humanoid figure.

use sinew_pose::{Quat, Rig, Transform, Vec3};

use crate::body::seat;
use crate::bone::PerBone;
use crate::geometry::reciprocal;
use crate::map::BoneMap;
use crate::sampling::{model_pose, rest_pose};
use crate::{Avatar, Bone};

/// A pose in figure space that any avatar can take.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// How each bone is turned from the T-pose, about the figure's axes rather than its parent's.
    pub(crate) turns: PerBone<Quat>,
    /// The point between the tops of the legs.
    pub(crate) seat: Vec3,
    /// Where the root joint is, if it has left its rest.
    pub(crate) root: Option<Transform>,
}

/// A joint that is a bone or carries one.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) joint: usize,
    /// An earlier link.
    pub(crate) parent: Option<usize>,
    pub(crate) rest: Transform,
    pub(crate) bone: Option<Bone>,
    /// A bone that the rig does not hang from its humanoid parent, so that it must be moved as
    /// well as turned: the hips, a foot parented to the root, Biped's thighs.
    pub(crate) loose: bool,
}

/// The joints that decide where the bones are, parents first.
pub(crate) fn links(rig: &Rig, map: &BoneMap) -> Vec<Link> {
    let mut needed = vec![false; rig.joints().len()];
    for (_, joint) in map.iter() {
        rig.lineage(joint).for_each(|above| needed[above] = true);
    }
    let mut links: Vec<Link> = Vec::new();
    for (joint, data) in rig.joints().iter().enumerate().filter(|&(joint, _)| needed[joint]) {
        let parent = data.parent.map(|parent| links.partition_point(|link| link.joint < parent));
        let bone = map.bone_of(joint);
        let above = std::iter::successors(parent, |&link| links[link].parent);
        let loose = bone.is_some_and(|bone| {
            bone == Bone::Hips
                || above.filter_map(|link| links[link].bone).next() != map.parent(bone)
        });
        links.push(Link { joint, parent, rest: data.rest, bone, loose });
    }
    links
}

impl Avatar {
    /// Fills `placed` with each link's transform in figure space, from its local one.
    pub(crate) fn place(
        &self,
        locals: impl Iterator<Item = Transform>,
        placed: &mut Vec<Transform>,
    ) {
        placed.clear();
        for (link, local) in self.links().iter().zip(locals) {
            placed.push(self.frame_of(link, placed) * local);
        }
    }

    /// The figure of placed links, and its bones' positions. A missing bone turns with its parent.
    pub(crate) fn read_figure(&self, placed: &[Transform]) -> (Figure, PerBone<Vec3>) {
        let mut turns = [Quat::IDENTITY; Bone::COUNT];
        let mut positions = [Vec3::ZERO; Bone::COUNT];
        let mut root = None;
        for (link, place) in self.links().iter().zip(placed) {
            if let Some(bone) = link.bone {
                turns[bone] = place.rotation * self.t().rotations[bone].inverse();
                positions[bone] = place.translation;
            } else if Some(link.joint) == self.root() {
                root = Some(*place);
            }
        }
        for bone in Bone::ALL.into_iter().filter(|&bone| !self.map().has(bone)) {
            turns[bone] = bone.parent().map_or(Quat::IDENTITY, |parent| turns[parent]);
        }
        (Figure { turns, seat: seat(&positions), root }, positions)
    }

    /// Every joint's transform in figure space, from a local pose.
    pub(crate) fn place_all(&self, locals: &[Transform]) -> Vec<Transform> {
        let placed = model_pose(self.rig(), locals).into_iter();
        placed.map(|place| self.stance().to_figure * place).collect()
    }

    /// Where a figure puts this avatar's bones.
    pub(crate) fn positions(&self, figure: &Figure) -> PerBone<Vec3> {
        let t = &self.t().positions;
        let mut at = [Vec3::ZERO; Bone::COUNT];
        at[Bone::Hips] = figure.seat + figure.turns[Bone::Hips] * (t[Bone::Hips] - seat(t));
        for &(bone, parent) in self.attachments() {
            at[bone] = at[parent] + figure.turns[parent] * (t[bone] - t[parent]);
        }
        at
    }

    /// Poses the links as `figure`, handing each one's index and local transform to `emit`.
    pub(crate) fn write_figure(
        &self,
        figure: &Figure,
        placed: &mut Vec<Transform>,
        mut emit: impl FnMut(usize, Transform),
    ) {
        let positions = self.positions(figure);
        placed.clear();
        for (index, link) in self.links().iter().enumerate() {
            let frame = self.frame_of(link, placed);
            let (rotation, position) = match (link.bone, figure.root) {
                (Some(bone), _) => (
                    Some(figure.turns[bone] * self.t().rotations[bone]),
                    link.loose.then_some(positions[bone]),
                ),
                (None, Some(root)) if Some(link.joint) == self.root() => {
                    (Some(root.rotation), Some(root.translation))
                }
                _ => (None, None),
            };
            let mut local = link.rest;
            if let Some(rotation) = rotation {
                local.rotation = frame.inverse_transform_rotation(rotation);
            }
            if let Some(position) = position {
                let offset = frame.rotation.inverse() * (position - frame.translation);
                local.translation = offset * reciprocal(frame.scale);
            }
            placed.push(frame * local);
            emit(index, local);
        }
    }

    /// Every joint's local transform in `figure`; those that are not bones rest.
    pub(crate) fn local_pose(&self, figure: &Figure) -> Vec<Transform> {
        let mut pose = rest_pose(self.rig());
        self.write_figure(figure, &mut Vec::new(), |link, local| {
            pose[self.links()[link].joint] = local;
        });
        pose
    }

    /// The space that a link's local transform is given in.
    fn frame_of(&self, link: &Link, placed: &[Transform]) -> Transform {
        link.parent.map_or(self.stance().to_figure, |parent| placed[parent])
    }
}
