//! Splitting a crowd's frame into chunks, and running them.

use sinew_pose::PoseBatch;

use super::chunk::{CrowdChunk, Output, Worker};
use super::{Cast, Performer};
use crate::{Animator, Error};

/// A [`Crowd`](super::Crowd) together with the buffer that it is to write. Its methods are the
/// crowd's own.
#[derive(Debug)]
#[must_use]
pub struct CrowdPass<'a, P = Animator> {
    pub(super) cast: &'a mut Cast<P>,
    pub(super) output: Output<'a>,
}

impl<'a, P: Performer> CrowdPass<'a, P> {
    /// Advances and poses everyone, on this thread.
    pub fn update(self, dt: f32) -> Result<(), Error> {
        self.chunks(1).try_for_each(|mut chunk| chunk.update(dt))
    }

    /// Poses everyone as they are.
    pub fn evaluate(self) {
        self.split(1).for_each(|mut chunk| chunk.evaluate());
    }

    /// Advances and poses everyone, on rayon's current pool.
    #[cfg(feature = "rayon")]
    pub fn par_update(self, dt: f32) -> Result<(), Error> {
        /// Forks without collecting the chunks, which would allocate.
        fn fork<'a, P: Performer + 'a>(
            chunks: &mut (impl Iterator<Item = CrowdChunk<'a, P>> + Send),
            dt: f32,
        ) -> Result<(), Error> {
            let Some(mut chunk) = chunks.next() else { return Ok(()) };
            let (rest, own) = rayon::join(|| fork(chunks, dt), || chunk.update(dt));
            own.and(rest)
        }
        // Several chunks a thread even out the load.
        fork(&mut self.chunks((16 * rayon::current_num_threads()).min(128)), dt)
    }

    /// Splits the crowd into at most `count` chunks for the caller to schedule, and drops the
    /// latest events.
    pub fn chunks(self, count: usize) -> impl Iterator<Item = CrowdChunk<'a, P>> + Send {
        self.cast.drop_events();
        self.split(count)
    }

    fn split(self, count: usize) -> impl Iterator<Item = CrowdChunk<'a, P>> + Send {
        let Cast { rig, levels, members, seats, root_motions, morph_weights, workers, .. } =
            self.cast;
        let Output { mut matrices, stride, are_palettes } = self.output;
        let size = members.len().div_ceil(count.max(1)).max(1).next_multiple_of(PoseBatch::LEN);
        workers.resize_with(workers.len().max(members.len().div_ceil(size)), || Worker::new(rig));
        let (mut morph_weights, rig, levels) = (&mut morph_weights[..], &*rig, &levels[..]);
        let parts = members.chunks_mut(size).zip(seats.chunks_mut(size));
        let parts = parts.zip(root_motions.chunks_mut(size)).zip(workers).enumerate();
        parts.map(move |(index, (((members, seats), root_motions), worker))| {
            worker.prepare(size, levels.len());
            let matrices = take(&mut matrices, members.len() * stride);
            CrowdChunk {
                first: index * size,
                rig,
                levels,
                morph_weights: take(&mut morph_weights, members.len() * rig.morphs().len()),
                members,
                seats,
                root_motions,
                output: Output { matrices, stride, are_palettes },
                worker,
            }
        })
    }
}

fn take<'a, T>(from: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    from.split_off_mut(..count).unwrap_or_default()
}
