//! Recording an animator, to look back through what it did.

use std::collections::VecDeque;

use crate::Animator;

/// Keeps an animator's state after each of its latest updates. A recorded animator is a whole
/// one: it can be queried and posed, or copied and advanced from there.
#[derive(Clone, Debug)]
pub struct Recorder {
    frames: VecDeque<Animator>,
    capacity: usize,
}

impl Recorder {
    /// A recorder for the last `capacity` updates; 0 keeps all. Once full it allocates no more.
    pub fn new(capacity: usize) -> Self {
        Self { frames: VecDeque::new(), capacity }
    }

    /// Records the animator as it is. Frames from later on its clock, before a rollback, are dropped.
    pub fn record(&mut self, animator: &Animator) {
        self.frames
            .truncate(self.frames.partition_point(|frame| frame.clock() <= animator.clock()));
        let is_full = self.capacity > 0 && self.frames.len() == self.capacity;
        let frame = match self.frames.pop_front_if(|_| is_full) {
            Some(mut oldest) => {
                oldest.clone_from(animator);
                oldest
            }
            None => animator.clone(),
        };
        self.frames.push_back(frame);
    }

    /// The first and last recorded [clock](Animator::clock), unless it is empty.
    pub fn range(&self) -> Option<std::ops::RangeInclusive<f64>> {
        Some(self.frames.front()?.clock()..=self.frames.back()?.clock())
    }

    /// The animator as it was at `clock`: the last frame up to then, or else the first.
    pub fn at(&self, clock: f64) -> Option<&Animator> {
        self.frames
            .get(self.frames.partition_point(|frame| frame.clock() <= clock).saturating_sub(1))
    }

    /// All frames, oldest first.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &Animator> + DoubleEndedIterator {
        self.frames.iter()
    }
}
