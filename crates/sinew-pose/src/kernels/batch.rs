//! From local transforms to model matrices for eight characters, one per lane.
//!
//! It does the operations of [`hierarchy`](super::hierarchy) in the same order, leaving out only
//! multiplications by 1, and so gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8, u32x8};

use super::dispatch;
use super::shuffle::transpose_halves;
use super::wide::{Matrices, Quats, Vectors};
use crate::channels::{Channels, GROUP_ROWS, LANES, QuatRows, Row};
use crate::layout::Layout;
use crate::walk::{Groups, Visit, Walk};
use crate::{Affine, Skin};

type Outs<'a> = [&'a mut [Affine]; LANES];

/// Eight local poses, in rows of eight characters rather than of eight joints.
#[derive(Clone, Debug)]
pub(crate) struct Gathered {
    groups: Vec<Group>,
    /// The model matrices of the current joint's ancestors, by depth and row.
    ancestors: Vec<[[Row; 4]; 3]>,
    slots: Slots,
}

#[derive(Clone, Debug, Default)]
struct Group {
    rotations: [QuatRows; LANES],
    /// Translations, then scales; valid only where `departs` says so.
    vectors: [[[Row; 3]; LANES]; 2],
    /// Whether any character's translations, and scales, differ from the rest pose.
    departs: [bool; 2],
}

impl Gathered {
    pub(crate) fn new(layout: &Layout) -> Self {
        let levels = layout.walk.depth_first.iter().map(|visit| usize::from(visit.depth) + 1).max();
        Self {
            groups: vec![Group::default(); layout.rest.rotations.len()],
            ancestors: vec![Default::default(); levels.unwrap_or(0)],
            slots: Slots::new(layout.lane_of_joint.len()),
        }
    }

    /// Takes in `wanted` of `poses`, whose joints' linear rows are at `rest` from `first_resting_row` on.
    pub(crate) fn gather(
        &mut self,
        level: Level,
        (rest, first_resting_row): (&Channels, usize),
        wanted: Groups,
        poses: [&Channels; LANES],
    ) {
        dispatch!(level, simd => {
            for (index, group) in self.groups.iter_mut().enumerate() {
                if !wanted.has(index) {
                    continue;
                }
                transpose(simd, each(poses, |pose| &pose.rotations[index]), &mut group.rotations);
                for kind in 0..2 {
                    let row = index * GROUP_ROWS + 3 * kind;
                    group.departs[kind] = row < first_resting_row
                        && any_differs(simd, poses, rest, row);
                    if group.departs[kind] {
                        let vectors = each(poses, |pose| &pose.linear.as_chunks().0[row / 3]);
                        transpose(simd, vectors, &mut group.vectors[kind]);
                    }
                }
            }
        })
    }

    /// `outs` take each character's matrices.
    pub(crate) fn local_to_model(&mut self, level: Level, walk: &Walk, outs: Outs) {
        let (groups, ancestors) = (&self.groups[..], &mut self.ancestors[..]);
        dispatch!(level, simd => {
            let mut outs = of_one_length(outs);
            for visit in &walk.depth_first {
                let local = groups[usize::from(visit.lane) / LANES].local(simd, visit);
                let (above, own) = ancestors.split_at_mut(visit.depth.into());
                for (row, own) in own[0].iter_mut().enumerate() {
                    let model = model_row(simd, above.last(), &local, row);
                    if visit.has_children {
                        Row::store_four(model, own);
                    }
                    scatter(simd, model, &mut outs, visit.joint.into(), row);
                }
            }
        })
    }

    /// `outs` take each character's palette.
    pub(crate) fn palettes(&mut self, level: Level, walk: &Walk, skin: &Skin, outs: Outs) {
        self.slots.index(skin);
        let (groups, ancestors) = (&self.groups[..], &mut self.ancestors[..]);
        let slots = &self.slots;
        dispatch!(level, simd => {
            let mut outs = of_one_length(outs);
            let (binds, first) = (&skin.inverse_binds[..outs[0].len()], &slots.first[..]);
            let next = &slots.next[..binds.len()];
            for visit in &walk.depth_first {
                let local = groups[usize::from(visit.lane) / LANES].local(simd, visit);
                let (above, own) = ancestors.split_at_mut(visit.depth.into());
                for (row, own) in own[0].iter_mut().enumerate() {
                    Row::store_four(model_row(simd, above.last(), &local, row), own);
                }
                let mut slot = first[usize::from(visit.joint)];
                while let Some(bind) = binds.get(slot) {
                    let bind = Matrices::splat(simd, bind);
                    for (row, own) in own[0].iter().enumerate() {
                        scatter(simd, bind.row_of_product(simd, own), &mut outs, slot, row);
                    }
                    slot = next[slot];
                }
            }
        })
    }
}

/// Where a skin lists each joint of the rig, which it may do any number of times.
#[derive(Clone, Debug)]
struct Slots {
    /// By slot, as the skin has them.
    joints: Vec<usize>,
    /// By joint.
    first: Vec<usize>,
    /// By slot, the next one with the same joint.
    next: Vec<usize>,
}

impl Slots {
    /// Beyond any skin.
    const NONE: usize = usize::MAX;

    fn new(joints: usize) -> Self {
        Self { joints: Vec::new(), first: vec![Self::NONE; joints], next: Vec::new() }
    }

    fn index(&mut self, skin: &Skin) {
        if self.joints == skin.joints {
            return;
        }
        self.joints.clone_from(&skin.joints);
        self.first.fill(Self::NONE);
        self.next.clear();
        let link =
            |(slot, &joint): (usize, &usize)| std::mem::replace(&mut self.first[joint], slot);
        self.next.extend(skin.joints.iter().enumerate().map(link));
    }
}

/// Working a row at a time lets the local matrices stay in registers.
#[inline(always)]
fn model_row<S: Simd>(
    simd: S,
    parent: Option<&[[Row; 4]; 3]>,
    local: &Matrices<S>,
    row: usize,
) -> [f32x8<S>; 4] {
    match parent {
        Some(parent) => local.row_of_product(simd, &parent[row]),
        None => local.elements(row),
    }
}

/// Writes one row of each character's matrix number `index`.
#[inline(always)]
fn scatter<S: Simd>(simd: S, elements: [f32x8<S>; 4], outs: &mut Outs, index: usize, row: usize) {
    for (character, pair) in transpose_halves(simd, elements).iter().enumerate() {
        pair.split().0.store_array(&mut outs[character][index].rows[row]);
        pair.split().1.store_array(&mut outs[character + 4][index].rows[row]);
    }
}

impl Group {
    #[inline(always)]
    fn local<S: Simd>(&self, simd: S, visit: &Visit) -> Matrices<S> {
        let (lane, [is_moved, is_scaled]) = (usize::from(visit.lane) % LANES, self.departs);
        let translation = match is_moved {
            true => Vectors::load(simd, &self.vectors[0][lane]),
            false => Vectors::splat(simd, visit.rest_translation),
        };
        let local = Matrices::new(translation, Quats::load(simd, &self.rotations[lane]));
        match (is_scaled, visit.rest_scale) {
            (true, _) => local.scaled(Vectors::load(simd, &self.vectors[1][lane])),
            (false, Some(scale)) => local.scaled(Vectors::splat(simd, scale)),
            (false, None) => local,
        }
    }
}

/// Slices whose lengths the compiler knows to be equal, so that one bounds check serves all.
#[inline(always)]
fn of_one_length(mut outs: Outs) -> Outs {
    let length = outs[0].len();
    for out in &mut outs {
        *out = &mut std::mem::take(out)[..length];
    }
    outs
}

/// Like `map`, which is not inlined.
#[inline(always)]
fn each<'a, T>(
    poses: [&'a Channels; LANES],
    pick: impl Fn(&'a Channels) -> &'a T,
) -> [&'a T; LANES] {
    let mut picked = [pick(poses[0]); LANES];
    for (picked, pose) in picked.iter_mut().zip(&poses) {
        *picked = pick(pose);
    }
    picked
}

/// Whether any pose differs from `rest` in the three rows from `first`.
#[inline(always)]
fn any_differs<S: Simd>(simd: S, poses: [&Channels; LANES], rest: &Channels, first: usize) -> bool {
    let mut differences = u32x8::splat(simd, 0);
    let rest = Vectors::load(simd, &rest.linear[first..first + 3]).0;
    for pose in &poses {
        let rows = Vectors::load(simd, &pose.linear[first..first + 3]).0;
        for axis in 0..3 {
            differences |= rows[axis].bitcast::<u32x8<S>>() ^ rest[axis].bitcast::<u32x8<S>>();
        }
    }
    !differences.simd_eq(0).all_true()
}

#[inline(always)]
fn transpose<S: Simd, const N: usize>(
    simd: S,
    from: [&[Row; N]; LANES],
    to: &mut [[Row; N]; LANES],
) {
    for component in 0..N {
        for side in 0..2 {
            let first = 4 * side;
            let half = |character: usize| {
                f32x4::from_slice(simd, &from[character][component].0[first..first + 4])
            };
            let [a, b, c, d] = transpose_halves(
                simd,
                [
                    half(0).combine(half(4)),
                    half(1).combine(half(5)),
                    half(2).combine(half(6)),
                    half(3).combine(half(7)),
                ],
            );
            to[first][component].store(a);
            to[first + 1][component].store(b);
            to[first + 2][component].store(c);
            to[first + 3][component].store(d);
        }
    }
}
