//! Many characters of one rig, advanced and posed together.

mod performer;

use sinew_pose::{Affine, PoseBatch, Rig};

pub use performer::Performer;

use crate::error::finite;
use crate::{Animator, Controller, Error, Event, RootMotion, Step};

/// Animators or players whose poses are computed eight at a time, into one buffer of model matrices.
/// Each gets the same bits as it would alone, however the crowd is split over threads.
#[derive(Clone, Debug)]
pub struct Crowd<P = Animator> {
    rig: Rig,
    members: Vec<P>,
    root_motions: Vec<RootMotion>,
    matrices: Vec<Affine>,
    morph_weights: Vec<f32>,
    /// One for each chunk of the latest split, and any left from a finer one.
    workers: Vec<Worker>,
}

/// The buffers of one chunk.
#[derive(Clone, Debug)]
struct Worker {
    step: Step,
    batch: PoseBatch,
    events: Vec<(usize, Event)>,
}

/// A run of a crowd's characters that can be updated on any thread.
#[derive(Debug)]
pub struct CrowdChunk<'a, P = Animator> {
    /// The index in the crowd of its first character.
    first: usize,
    rig: &'a Rig,
    members: &'a mut [P],
    root_motions: &'a mut [RootMotion],
    matrices: &'a mut [Affine],
    morph_weights: &'a mut [f32],
    worker: &'a mut Worker,
}

impl Crowd {
    /// `count` new characters of `controller`.
    pub fn new(controller: &Controller, count: usize) -> Self {
        Self::of(&controller.spawn(), count)
    }

    /// The same as [`Crowd::members`].
    pub fn animators(&self) -> &[Animator] {
        &self.members
    }

    /// The same as [`Crowd::members_mut`].
    pub fn animators_mut(&mut self) -> &mut [Animator] {
        &mut self.members
    }
}

impl<P: Performer> Crowd<P> {
    /// `count` clones of one character, such as a [`Player`](crate::Player) that has been set up.
    pub fn of(original: &P, count: usize) -> Self
    where
        P: Clone,
    {
        let rig = original.rig().clone();
        Self {
            members: vec![original.clone(); count],
            root_motions: vec![RootMotion::NONE; count],
            matrices: rig.rest_matrices().repeat(count),
            morph_weights: rest_morphs(&rig).repeat(count),
            workers: Vec::new(),
            rig,
        }
    }

    /// Adds a character of the same model, and returns its index.
    pub fn push(&mut self, member: P) -> Result<usize, Error> {
        if !fits(&self.rig, &member) {
            return Err(Error::WrongRig);
        }
        self.members.push(member);
        self.root_motions.push(RootMotion::NONE);
        self.matrices.extend(self.rig.rest_matrices());
        self.morph_weights.extend(rest_morphs(&self.rig));
        Ok(self.len() - 1)
    }

    /// Removes a character, whose index the last one takes. The latest events are dropped.
    ///
    /// # Panics
    /// If there is no such character.
    pub fn swap_remove(&mut self, index: usize) -> P {
        fn swap_remove<T: Copy>(all: &mut Vec<T>, index: usize, each: usize) {
            let last = all.len() - each;
            all.copy_within(last.., index * each);
            all.truncate(last);
        }
        let member = self.members.swap_remove(index);
        self.root_motions.swap_remove(index);
        swap_remove(&mut self.matrices, index, self.rig.joints().len());
        swap_remove(&mut self.morph_weights, index, self.rig.morphs().len());
        self.workers.iter_mut().for_each(|worker| worker.events.clear());
        member
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// The characters.
    pub fn members(&self) -> &[P] {
        &self.members
    }

    /// The characters, to direct. One that is given another model keeps its last pose.
    pub fn members_mut(&mut self) -> &mut [P] {
        &mut self.members
    }

    /// Advances and poses everyone, on this thread.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        self.chunks(1).try_for_each(|mut chunk| chunk.update(dt))
    }

    /// Advances everyone and poses nobody.
    pub fn advance(&mut self, dt: f32) -> Result<(), Error> {
        self.chunks(1).try_for_each(|mut chunk| chunk.advance(dt, |_, _| ()))
    }

    /// Poses everyone as they are. Culled characters keep their last pose.
    pub fn evaluate(&mut self) {
        self.split(1).for_each(|mut chunk| chunk.evaluate());
    }

    /// Advances and poses everyone, on rayon's current pool.
    #[cfg(feature = "rayon")]
    pub fn par_update(&mut self, dt: f32) -> Result<(), Error> {
        /// Forks without collecting the chunks, which would allocate.
        fn fork<'a, P: Performer + 'a>(
            chunks: &mut (impl Iterator<Item = CrowdChunk<'a, P>> + Send),
            dt: f32,
        ) -> Result<(), Error> {
            let Some(mut chunk) = chunks.next() else { return Ok(()) };
            let (rest, own) = rayon::join(|| fork(chunks, dt), || chunk.update(dt));
            own.and(rest)
        }
        // A few chunks a thread even out the load.
        fork(&mut self.chunks((4 * rayon::current_num_threads()).min(128)), dt)
    }

    /// Splits the crowd into at most `count` chunks for the caller to schedule, and drops the
    /// latest events.
    pub fn chunks(&mut self, count: usize) -> impl Iterator<Item = CrowdChunk<'_, P>> + Send {
        self.workers.iter_mut().for_each(|worker| worker.events.clear());
        self.split(count)
    }

    fn split(&mut self, count: usize) -> impl Iterator<Item = CrowdChunk<'_, P>> + Send {
        let Self { rig, members, root_motions, matrices, morph_weights, workers } = self;
        let size = members.len().div_ceil(count.max(1)).max(1).next_multiple_of(PoseBatch::LEN);
        while workers.len() < members.len().div_ceil(size) {
            workers.push(Worker {
                step: Step::new(),
                batch: PoseBatch::new(rig),
                events: Vec::new(),
            });
        }
        let (mut matrices, mut morph_weights, rig) =
            (&mut matrices[..], &mut morph_weights[..], &*rig);
        let parts =
            members.chunks_mut(size).zip(root_motions.chunks_mut(size)).zip(workers).enumerate();
        parts.map(move |(index, ((members, root_motions), worker))| {
            // Room for a whole chunk to step at once, so that a busy frame does not allocate.
            worker.events.reserve((2 * size).saturating_sub(worker.events.len()));
            CrowdChunk {
                first: index * size,
                rig,
                matrices: matrices
                    .split_off_mut(..members.len() * rig.joints().len())
                    .unwrap_or_default(),
                morph_weights: morph_weights
                    .split_off_mut(..members.len() * rig.morphs().len())
                    .unwrap_or_default(),
                members,
                root_motions,
                worker,
            }
        })
    }

    /// The latest update's events, each with its character's index, in order of character.
    pub fn events(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.workers
            .iter()
            .flat_map(|worker| &worker.events)
            .map(|(character, event)| (*character, event))
    }

    /// Each character's root motion in the latest update.
    pub fn root_motions(&self) -> &[RootMotion] {
        &self.root_motions
    }

    /// Every joint's model matrix, for one character after another.
    pub fn all_model_matrices(&self) -> &[Affine] {
        &self.matrices
    }

    /// One character's model matrices.
    pub fn model_matrices(&self, character: usize) -> &[Affine] {
        let joints = self.rig.joints().len();
        &self.matrices[character * joints..][..joints]
    }

    /// One character's morph weights.
    pub fn morph_weights(&self, character: usize) -> &[f32] {
        let morphs = self.rig.morphs().len();
        &self.morph_weights[character * morphs..][..morphs]
    }
}

impl<P: Performer> CrowdChunk<'_, P> {
    /// Advances and poses its characters, eight at a time while they are in the cache.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        for first in (0..self.members.len()).step_by(PoseBatch::LEN) {
            let batch = first..self.members.len().min(first + PoseBatch::LEN);
            self.advance_some(batch.clone(), dt, &mut |_, _| ())?;
            self.evaluate_batch(batch);
        }
        Ok(())
    }

    /// Advances its characters, and shows `inspect` each one's index in the crowd and whole step.
    pub fn advance(&mut self, dt: f32, mut inspect: impl FnMut(usize, &Step)) -> Result<(), Error> {
        self.advance_some(0..self.members.len(), dt, &mut inspect)
    }

    /// Poses its characters as they are.
    pub fn evaluate(&mut self) {
        for first in (0..self.members.len()).step_by(PoseBatch::LEN) {
            self.evaluate_batch(first..self.members.len().min(first + PoseBatch::LEN));
        }
    }

    fn advance_some(
        &mut self,
        some: std::ops::Range<usize>,
        dt: f32,
        inspect: &mut impl FnMut(usize, &Step),
    ) -> Result<(), Error> {
        finite(dt, "`dt`")?;
        let Worker { step, events, .. } = &mut *self.worker;
        for index in some {
            self.members[index].advance(dt, step)?;
            inspect(self.first + index, step);
            self.root_motions[index] = step.root_motion;
            events.extend(step.events.drain(..).map(|event| (self.first + index, event)));
        }
        Ok(())
    }

    fn evaluate_batch(&mut self, batch: std::ops::Range<usize>) {
        let (joints, morphs) = (self.rig.joints().len(), self.rig.morphs().len());
        let is_shown = |member: &P| !member.is_culled() && fits(self.rig, member);
        let are_all_shown = self.members[batch.clone()].iter().all(is_shown);
        for (index, pose) in batch.clone().zip(self.worker.batch.poses_mut()) {
            if are_all_shown || is_shown(&self.members[index]) {
                self.members[index].evaluate(pose);
                self.morph_weights[index * morphs..][..morphs]
                    .copy_from_slice(pose.morph_weights());
                if !are_all_shown {
                    pose.write_model_matrices(&mut self.matrices[index * joints..][..joints]);
                }
            }
        }
        if are_all_shown {
            self.worker
                .batch
                .write_model_matrices(&mut self.matrices[batch.start * joints..batch.end * joints]);
        }
    }
}

fn fits(rig: &Rig, member: &impl Performer) -> bool {
    let own = member.rig();
    own.joints().len() == rig.joints().len() && own.morphs().len() == rig.morphs().len()
}

fn rest_morphs(rig: &Rig) -> Vec<f32> {
    rig.morphs().iter().map(|morph| morph.rest).collect()
}
