//! Posing characters eight at a time, on Bevy's task pool.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_transform::prelude::Transform;
use sinew::ik::{Goals, IkRig};
use sinew::pose::PoseBatch;
use sinew::{Affine, Rig};

use crate::ik::Aims;
use crate::problem::Problems;
use crate::{Animated, Driver, ToBevy};

/// A character's latest pose, whether or not its joints have entities. It is empty until the asset
/// has loaded, and stays as it is while the character is culled.
#[derive(Component, Clone, Debug, Default)]
pub struct ModelPose {
    matrices: Vec<Affine>,
    morph_weights: Vec<f32>,
    /// Empty unless the joints have entities.
    pub(crate) locals: Vec<Transform>,
    /// It is still the rest pose.
    pub(crate) is_new: bool,
    /// It is new or has been culled, and so must not wait for its turn.
    is_stale: bool,
}

/// Poses a character only once in this many frames, as suits one that is far away. Such characters
/// take turns, and their events and root motion do not change. With 0 its turn never comes: it is
/// posed only when it is new, or is seen again after being culled.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoseEvery(pub u8);

impl PoseEvery {
    fn is_due(self, entity: Entity, frame: u32) -> bool {
        // Characters' indices step by their number of entities, which may be a multiple of this.
        let turn = entity.index_u32().wrapping_mul(0x9E37_79B9) >> 16;
        self.0 > 0 && frame.wrapping_add(turn).is_multiple_of(self.0.into())
    }
}

impl ModelPose {
    pub(crate) fn at_rest(rig: &Rig, with_locals: bool) -> Self {
        let locals = rig.joints().iter().filter(|_| with_locals);
        Self {
            matrices: rig.rest_matrices(),
            morph_weights: rig.morphs().iter().map(|morph| morph.rest).collect(),
            locals: locals.map(|joint| joint.rest.to_bevy()).collect(),
            is_new: true,
            is_stale: true,
        }
    }

    /// Each joint's matrix in the model's space, in the order of [`Rig::joints`].
    pub fn matrices(&self) -> &[Affine] {
        &self.matrices
    }

    /// One weight for each of [`Rig::morphs`].
    pub fn morph_weights(&self) -> &[f32] {
        &self.morph_weights
    }

    fn fits(&self, rig: &Rig) -> bool {
        !self.matrices.is_empty()
            && (self.matrices.len(), self.morph_weights.len())
                == (rig.joints().len(), rig.morphs().len())
    }
}

/// One character to pose.
struct Job<'a, D> {
    /// Equal for characters of one asset, which can share a batch.
    asset: usize,
    driver: &'a mut D,
    aims: Option<(&'a (Goals, sinew::Transform), &'a IkRig)>,
    out: &'a mut ModelPose,
}

/// The buffers of one task.
pub(crate) struct Worker {
    rig: Rig,
    batch: PoseBatch,
}

pub(crate) fn evaluate<D: Driver>(
    mut characters: Query<(
        Entity,
        &mut Animated<D>,
        &mut ModelPose,
        Option<&Aims>,
        Option<&PoseEvery>,
    )>,
    (mut workers, mut frame): (Local<Vec<Worker>>, Local<u32>),
    problems: Res<Problems>,
) {
    *frame = frame.wrapping_add(1);
    let mut jobs = Vec::with_capacity(characters.iter().len());
    for (entity, animated, mut out, aims, every) in &mut characters {
        let Some((driver, character)) = animated.into_inner().running_mut() else { continue };
        let is_due = out.is_stale || every.is_none_or(|every| every.is_due(entity, *frame));
        if driver.is_culled() {
            out.bypass_change_detection().is_stale = true;
        } else if is_due && out.fits(driver.rig()) {
            let aims = aims.and_then(|aims| {
                Some((aims.0.as_ref()?, problems.check(entity, character.ik_rig())?))
            });
            let asset = Arc::as_ptr(&character.0).addr();
            jobs.push(Job { asset, driver, aims, out: out.into_inner() });
        } else if is_due && out.fits(character.rig()) {
            problems.report(entity, "its controller is for another rig; use `set_character`");
        }
    }
    jobs.sort_unstable_by_key(|job| job.asset);

    // A few tasks a thread even out the load.
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    let size = jobs.len().div_ceil(4 * pool.thread_num().max(1)).max(1);
    let size = size.next_multiple_of(PoseBatch::LEN);
    let mut spare = std::mem::take(&mut *workers);
    *workers = pool.scope(|scope| {
        let alike = jobs.chunk_by_mut(|a, b| a.asset == b.asset);
        for jobs in alike.flat_map(|alike| alike.chunks_mut(size)) {
            let mut worker = Worker::reuse(&mut spare, jobs[0].driver.rig());
            scope.spawn(async move {
                jobs.chunks_mut(PoseBatch::LEN).for_each(|batch| worker.pose(batch));
                worker
            });
        }
    });
}

impl Worker {
    fn reuse(spare: &mut Vec<Self>, rig: &Rig) -> Self {
        match spare.iter().position(|worker| worker.rig == *rig) {
            Some(index) => spare.swap_remove(index),
            None => Self { rig: rig.clone(), batch: PoseBatch::new(rig) },
        }
    }

    fn pose<D: Driver>(&mut self, jobs: &mut [Job<D>]) {
        for (Job { driver, aims, out, .. }, pose) in jobs.iter_mut().zip(self.batch.poses_mut()) {
            driver.evaluate(pose);
            if let Some(((goals, placement), rig)) = aims {
                // The goals were checked. One that overflows leaves its limb as animated.
                _ = rig.solve(pose, goals, placement);
            }
            out.morph_weights.copy_from_slice(pose.morph_weights());
            for (joint, local) in out.locals.iter_mut().enumerate() {
                *local = pose.local(joint).to_bevy();
            }
            (out.is_new, out.is_stale) = (false, false);
        }
        self.batch.write_each(None, jobs.iter_mut().map(|job| &mut job.out.matrices[..]));
    }
}
