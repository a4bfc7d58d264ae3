//! Slow work for a panel, kept off the interface's thread.

use eframe::egui::Context;

use crate::project::Task;

/// The result of some work for the key that was last asked for. One piece runs at a time, so keys
/// that come and go meanwhile cost nothing.
pub(crate) struct Job<K, T> {
    running: Option<(K, Task<T>)>,
    /// With no result if the work panicked, so that it is not tried again.
    finished: Option<(K, Option<T>)>,
}

impl<K, T> Default for Job<K, T> {
    fn default() -> Self {
        Self { running: None, finished: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Job<K, T> {
    /// Sets about `work` unless it has been done for `key`, and returns whether it has.
    pub(crate) fn want(
        &mut self,
        ctx: &Context,
        key: K,
        work: impl FnOnce(K) -> T + Send + 'static,
    ) -> bool
    where
        K: Clone + Send + 'static,
    {
        if let Some((key, task)) = self.running.take_if(|(_, task)| task.is_done()) {
            self.finished = Some((key, task.finish()));
        }
        let is_done = self.finished.as_ref().is_some_and(|(done, _)| *done == key);
        if !is_done {
            self.running.get_or_insert_with(|| (key.clone(), Task::start(move || work(key))));
            ctx.request_repaint_after_secs(0.03);
        }
        is_done
    }

    /// The latest result and its key, which may be an earlier one than is wanted.
    pub(crate) fn latest(&mut self) -> Option<(&K, &mut T)> {
        self.finished.as_mut().and_then(|(key, result)| Some((&*key, result.as_mut()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_pass_while_it_is_busy_are_skipped() {
        let (ctx, mut job) = (Context::default(), Job::default());
        let (open, gate) = std::sync::mpsc::channel();
        assert!(!job.want(&ctx, 1, move |key| gate.recv().map_or(0, |()| key * 10)));
        assert!(!job.want(&ctx, 2, |_| unreachable!("the first is still running")));
        open.send(()).unwrap();
        while !job.want(&ctx, 3, |key| key * 10) {
            assert!(job.latest().is_none_or(|(key, result)| (*key, *result) == (1, 10)));
            std::thread::yield_now();
        }
        assert_eq!(job.latest(), Some((&3, &mut 30)));
    }
}
