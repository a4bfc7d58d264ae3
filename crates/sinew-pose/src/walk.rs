//! The orders in which kernels visit a rig's joints, or some of them.

use crate::channels::LANES;
use crate::{Joint, Vec3};

/// A joint as the depth-first walk meets it: its parent is the latest one a level up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub joint: u16,
    pub lane: u16,
    pub depth: u16,
    pub has_children: bool,
    pub rest_translation: Vec3,
    /// `None` for the usual scale of 1.
    pub rest_scale: Option<Vec3>,
}

/// A set of groups of lanes. Groups 64 apart share a bit, so a huge rig may pose more than it must.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Groups(u64);

impl Groups {
    pub(crate) const ALL: Self = Self(u64::MAX);
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) fn insert(&mut self, group: usize) {
        self.0 |= 1 << (group % 64);
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(crate) fn has(self, group: usize) -> bool {
        self.0 >> (group % 64) & 1 == 1
    }
}

#[derive(Debug)]
pub(crate) struct Walk {
    /// The groups that hold a visited joint.
    pub groups: Groups,
    /// The joint in each lane, or an index beyond any rig if it is not visited.
    pub joints: Vec<[u16; LANES]>,
    /// `[joint, parent]` for all but the roots, level by level, so that neighbours are independent.
    pub breadth_first: Vec<[u16; 2]>,
    pub depth_first: Vec<Visit>,
}

impl Walk {
    /// Visits the joints that are `wanted`, whose parents must be too.
    pub(crate) fn new(joints: &[Joint], lanes: &[u16], wanted: impl Fn(usize) -> bool) -> Self {
        let depth_first = depth_first(joints, lanes, wanted);
        let mut by_lane = vec![[u16::MAX; LANES]; joints.len().div_ceil(LANES)];
        let mut groups = if depth_first.len() == joints.len() { Groups::ALL } else { Groups::NONE };
        for visit in &depth_first {
            by_lane.as_flattened_mut()[usize::from(visit.lane)] = visit.joint;
            groups.insert(usize::from(visit.lane) / LANES);
        }
        let mut by_depth = depth_first.clone();
        by_depth.sort_by_key(|visit| visit.depth);
        let link = |visit: &Visit| Some([visit.joint, joints[visit.joint as usize].parent? as u16]);
        let breadth_first = by_depth.iter().filter_map(link).collect();
        Self { groups, joints: by_lane, breadth_first, depth_first }
    }
}

fn depth_first(joints: &[Joint], lanes: &[u16], wanted: impl Fn(usize) -> bool) -> Vec<Visit> {
    let mut children = vec![Vec::new(); joints.len()];
    let mut pending = Vec::new();
    for (index, joint) in joints.iter().enumerate().rev().filter(|&(index, _)| wanted(index)) {
        match joint.parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 0)),
        }
    }
    let mut visits = Vec::with_capacity(joints.len());
    while let Some((joint, depth)) = pending.pop() {
        let rest = joints[joint].rest;
        visits.push(Visit {
            joint: joint as u16,
            lane: lanes[joint],
            depth,
            has_children: !children[joint].is_empty(),
            rest_translation: rest.translation,
            rest_scale: Some(rest.scale).filter(|&scale| scale != Vec3::ONE),
        });
        pending.extend(children[joint].iter().map(|&child| (child, depth + 1)));
    }
    visits
}
