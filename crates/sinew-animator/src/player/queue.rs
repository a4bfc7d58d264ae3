//! When the copies that wait get their turn.

use super::Player;
use super::state::{ClipState, StateKey, Status};

impl Player {
    /// The copy whose turn comes first, and in how many seconds if nothing changes.
    #[inline]
    pub(super) fn next_in_queue(&self) -> Option<(StateKey, f64)> {
        let queue = &self.states[self.shown..][..self.waiting];
        let turn = |(place, copy): (usize, &ClipState)| {
            let Status::Waiting { fade, all_layers } = copy.status else { return None };
            let is_ahead = |other: &&ClipState| all_layers || other.layer == copy.layer;
            if queue[..place].iter().any(|other| is_ahead(&other)) {
                return None;
            }
            let playing = self.shown().iter().filter(is_ahead).filter(|other| other.is_enabled());
            let left = playing.map(ClipState::seconds_left).fold(0.0, f64::max);
            Some((copy.id, (left - f64::from(fade)).max(0.0)))
        };
        queue.iter().enumerate().filter_map(turn).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn start_queued(&mut self, id: StateKey) {
        if let Some(index) = self.states.iter().position(|state| state.id == id)
            && let Status::Waiting { fade, all_layers } = self.states[index].status
        {
            self.take_over(index, fade, all_layers);
        }
    }

    /// Starts the copies that have nothing to wait for.
    pub(super) fn start_those_due(&mut self) {
        while let Some((id, 0.0)) = self.next_in_queue() {
            self.start_queued(id);
        }
    }
}
