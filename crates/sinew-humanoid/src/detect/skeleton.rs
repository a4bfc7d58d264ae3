//! A rig with everything that detection asks about it worked out once.

use sinew_pose::{RawClip, Rig, Transform, Vec3};

use super::label::Label;
use crate::geometry::best_by;
use crate::sampling::model_pose;

pub(super) struct Skeleton<'a> {
    pub(super) rig: &'a Rig,
    pub(super) labels: Vec<Label>,
    pub(super) children: Vec<Vec<usize>>,
    /// In model space.
    pub(super) positions: Vec<Vec3>,
    /// The length of the longest way from each joint's parent through it to a leaf.
    pub(super) reach: Vec<f32>,
    /// Each joint's child that reaches furthest.
    main_children: Vec<Option<usize>>,
    /// The stretch of a depth-first walk that each joint's subtree takes up.
    spans: Vec<std::ops::Range<usize>>,
    clips: &'a [&'a RawClip],
}

impl<'a> Skeleton<'a> {
    pub(super) fn new(rig: &'a Rig, pose: &[Transform], clips: &'a [&'a RawClip]) -> Self {
        let joints = rig.joints();
        let positions: Vec<Vec3> = model_pose(rig, pose).iter().map(|t| t.translation).collect();
        let mut children = vec![Vec::new(); joints.len()];
        for (index, joint) in joints.iter().enumerate() {
            if let Some(parent) = joint.parent {
                children[parent].push(index);
            }
        }
        let mut reach = vec![0.0; joints.len()];
        for (index, joint) in joints.iter().enumerate().rev() {
            let own = joint.parent.map_or(0.0, |p| positions[p].distance(positions[index]));
            reach[index] = own + children[index].iter().map(|&c| reach[c]).fold(0.0, f32::max);
        }
        let mut labels: Vec<Label> = joints.iter().map(Label::of).collect();
        for (index, joint) in joints.iter().enumerate().filter(|(_, joint)| joint.name.is_empty()) {
            let ends_named = joint.parent.is_some_and(|parent| !joints[parent].name.is_empty());
            labels[index].tip = ends_named && children[index].is_empty();
        }
        let furthest = |own: &Vec<usize>| best_by(own.iter().copied(), |&child| reach[child]);
        let main_children = children.iter().map(furthest).collect();
        Self { rig, labels, children, positions, reach, main_children, spans: spans(rig), clips }
    }

    pub(super) fn joints(&self) -> std::ops::Range<usize> {
        0..self.labels.len()
    }

    pub(super) fn parent(&self, joint: usize) -> Option<usize> {
        self.rig.joints()[joint].parent
    }

    pub(super) fn distance(&self, a: usize, b: usize) -> f32 {
        self.positions[a].distance(self.positions[b])
    }

    /// Whether `joint` is `top` or hangs from it.
    pub(super) fn holds(&self, top: usize, joint: usize) -> bool {
        self.spans[top].contains(&self.spans[joint].start)
    }

    /// The joints that hang from `top`, parents first.
    pub(super) fn below(&self, top: usize) -> impl Iterator<Item = usize> + '_ {
        (top + 1..self.labels.len()).filter(move |&joint| self.holds(top, joint))
    }

    /// The lowest joint that holds both.
    pub(super) fn fork(&self, a: usize, b: usize) -> Option<usize> {
        self.rig.lineage(a).find(|&ancestor| self.holds(ancestor, b))
    }

    /// The joints on the way down to `joint`, itself included, that do not hold `apart_from`.
    pub(super) fn branch(&self, joint: usize, apart_from: usize) -> Vec<usize> {
        let own = self.rig.lineage(joint).take_while(|&above| !self.holds(above, apart_from));
        let mut branch: Vec<usize> = own.collect();
        branch.reverse();
        branch
    }

    /// `top`, then the child that reaches furthest, and so on to a leaf.
    pub(super) fn main_line(&self, top: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(top), |&joint| self.main_children[joint])
    }

    /// Whether a clip turns the joint, which none does to a mere tip.
    pub(super) fn is_turned(&self, joint: usize) -> bool {
        let mut tracks = self.clips.iter().filter_map(|c| c.joints.get(&joint)?.rotation.as_ref());
        tracks.any(|track| track.values.iter().any(|key| key.angle_to(track.values[0]) > 0.01))
    }
}

fn spans(rig: &Rig) -> Vec<std::ops::Range<usize>> {
    let joints = rig.joints();
    let mut sizes = vec![1; joints.len()];
    for (index, joint) in joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            sizes[parent] += sizes[index];
        }
    }
    // The next free place within each joint's span; the last entry is for the roots.
    let mut free = vec![0; joints.len() + 1];
    let place = |(index, size): (usize, usize)| {
        let parent = joints[index].parent.unwrap_or(joints.len());
        let start = free[parent];
        free[parent] += size;
        free[index] = start + 1;
        start..start + size
    };
    sizes.into_iter().enumerate().map(place).collect()
}
