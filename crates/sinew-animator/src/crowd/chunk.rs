//! One thread's share of a crowd's frame.

use std::ops::Range;

use sinew_pose::{Affine, Plan, PoseBatch, Rig};

use super::detail::{Level, Seat};
use super::{Performer, fits};
use crate::error::finite;
use crate::{Animator, Error, Event, RootMotion, Step};

/// A run of a crowd's characters that can be updated on any thread.
#[derive(Debug)]
pub struct CrowdChunk<'a, P = Animator> {
    /// The index in the crowd of its first character.
    pub(super) first: usize,
    pub(super) rig: &'a Rig,
    pub(super) levels: &'a [Level],
    pub(super) members: &'a mut [P],
    pub(super) seats: &'a mut [Seat],
    pub(super) root_motions: &'a mut [RootMotion],
    pub(super) morph_weights: &'a mut [f32],
    pub(super) output: Output<'a>,
    pub(super) worker: &'a mut Worker,
}

/// Where matrices go, one character's after another.
#[derive(Debug)]
pub(super) struct Output<'a> {
    pub matrices: &'a mut [Affine],
    /// How many each character has.
    pub stride: usize,
    pub are_palettes: bool,
}

/// The buffers of one chunk.
#[derive(Clone, Debug)]
pub(super) struct Worker {
    step: Step,
    batch: PoseBatch,
    plans: [Plan; PoseBatch::LEN],
    /// By level, the characters that wait for a batch to fill.
    queues: Vec<Queue>,
    pub events: Vec<(usize, Event)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Queue {
    /// In rising order.
    members: [usize; PoseBatch::LEN],
    len: usize,
}

impl Worker {
    pub(super) fn new(rig: &Rig) -> Self {
        Self {
            step: Step::new(),
            batch: PoseBatch::new(rig),
            plans: Default::default(),
            queues: Vec::new(),
            events: Vec::new(),
        }
    }

    /// Makes room for `characters` to step at once, so that a busy frame does not allocate.
    pub(super) fn prepare(&mut self, characters: usize, levels: usize) {
        self.events.reserve((2 * characters).saturating_sub(self.events.len()));
        self.queues.clear();
        self.queues.resize(levels, Queue::default());
    }
}

impl<P: Performer> CrowdChunk<'_, P> {
    /// Its characters' indices in the crowd.
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.members.len()
    }

    /// Its characters, to direct from the thread that updates them.
    pub fn members_mut(&mut self) -> &mut [P] {
        self.members
    }

    /// Advances and poses its characters, eight at a time while they are in the cache.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        finite(dt, "`dt`")?;
        let outcome = (0..self.members.len()).try_for_each(|index| {
            self.advance_one(index, dt, &mut |_, _| ())?;
            self.queue(index);
            Ok(())
        });
        self.pose_the_rest();
        outcome
    }

    /// Advances its characters, and shows `inspect` each one's index in the crowd and whole step.
    pub fn advance(&mut self, dt: f32, mut inspect: impl FnMut(usize, &Step)) -> Result<(), Error> {
        finite(dt, "`dt`")?;
        (0..self.members.len()).try_for_each(|index| self.advance_one(index, dt, &mut inspect))
    }

    /// Poses those of its characters whose turn it is, as they are.
    pub fn evaluate(&mut self) {
        (0..self.members.len()).for_each(|index| self.queue(index));
        self.pose_the_rest();
    }

    #[inline]
    fn advance_one(
        &mut self,
        index: usize,
        dt: f32,
        inspect: &mut impl FnMut(usize, &Step),
    ) -> Result<(), Error> {
        let Worker { step, events, .. } = &mut *self.worker;
        self.members[index].advance(dt, step)?;
        inspect(self.first + index, step);
        self.root_motions[index] = step.root_motion;
        if !step.events.is_empty() {
            events.extend(step.events.drain(..).map(|event| (self.first + index, event)));
        }
        Ok(())
    }

    /// If it is the character's turn, adds it to its level's batch, and poses that once it is full.
    #[inline]
    fn queue(&mut self, index: usize) {
        let (seat, member) = (&mut self.seats[index], &self.members[index]);
        let level = usize::from(seat.level);
        if seat.tick(self.levels[level].period, || !member.is_culled() && fits(self.rig, member)) {
            let queue = &mut self.worker.queues[level];
            queue.members[queue.len] = index;
            queue.len += 1;
            if queue.len == PoseBatch::LEN {
                self.pose(level);
            }
        }
    }

    fn pose_the_rest(&mut self) {
        (0..self.levels.len()).for_each(|level| self.pose(level));
    }

    fn pose(&mut self, level: usize) {
        let Worker { batch, plans, queues, .. } = &mut *self.worker;
        let Queue { members, len } = std::mem::take(&mut queues[level]);
        let (members, level, morphs) =
            (&members[..len], &self.levels[level], self.rig.morphs().len());
        // Asking for all the Plans first lets the waits for the members' memory overlap.
        let mut libraries = [None; PoseBatch::LEN];
        for ((&index, plan), library) in members.iter().zip(&mut *plans).zip(&mut libraries) {
            *library = self.members[index].plan(plan.clear());
        }
        let poses = &mut batch.poses_mut()[..len];
        for ((pose, plan), library) in poses.iter_mut().zip(&*plans).zip(&libraries) {
            // This fails only for a pose last used by another arrangement, which is posed whole.
            _ = pose.restrict(level.joints.as_ref());
            library.inspect(|library| pose.evaluate(library, plan));
        }
        let is_posed = libraries.map(|library| library.is_some());
        for ((&index, pose), is_posed) in members.iter().zip(poses).zip(is_posed) {
            if !is_posed {
                self.members[index].evaluate(pose);
            }
            self.morph_weights[index * morphs..][..morphs].copy_from_slice(pose.morph_weights());
        }
        let skin = level.skin.as_ref().filter(|_| self.output.are_palettes);
        batch.write_each(skin, self.output.places(members));
    }
}

impl Output<'_> {
    /// The matrices of each of `members`, which rise.
    #[inline]
    fn places(&mut self, members: &[usize]) -> impl Iterator<Item = &mut [Affine]> {
        let (mut rest, mut passed, stride) = (&mut *self.matrices, 0, self.stride);
        members.iter().map(move |&index| {
            let place;
            (place, rest) =
                std::mem::take(&mut rest)[(index - passed) * stride..].split_at_mut(stride);
            passed = index + 1;
            place
        })
    }
}
