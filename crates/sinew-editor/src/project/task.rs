//! Work on another thread.

use std::thread::JoinHandle;

/// Dropping it abandons the result.
#[derive(Debug)]
pub(crate) struct Task<T>(JoinHandle<T>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(std::thread::spawn(work))
    }

    pub(crate) fn is_done(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for the result. A task that panicked has none, and must not take unsaved work with it.
    pub(crate) fn finish(self) -> Option<T> {
        self.0.join().ok()
    }
}
