//! The order in which states are entered, updated and left.

use std::fmt;
use std::sync::Arc;

use super::state::{Phase, Progress, find, name};
use super::{Error, Key, Outcome, State, Tick};
use crate::{Animator, Event};

/// More changes in a row than this are taken for a loop.
const MAX_CHANGES: usize = 64;

/// The game's [`State`]s, named by keys `K` and working on a context `C`, and which one a
/// character is in.
///
/// Build it once and clone it for each character, or for rollback: clones share the states.
/// Neither cloning nor updating allocates.
pub struct StateMachine<K, C: ?Sized> {
    keys: Arc<[K]>,
    states: Arc<[Arc<dyn State<K, C>>]>,
    progress: Progress,
}

impl<K: Key, C: ?Sized> StateMachine<K, C> {
    /// A machine with its first state, which the first [`update`](Self::update) enters.
    pub fn new(key: K, first: impl State<K, C> + 'static) -> Self {
        Self { keys: [key].into(), states: [Arc::new(first) as _].into(), progress: <_>::default() }
    }

    /// Registers another state, unless its key is taken.
    pub fn with(self, key: K, state: impl State<K, C> + 'static) -> Result<Self, Error> {
        if self.keys.contains(&key) {
            return Err(Error::Duplicate(name(key)));
        }
        Ok(Self {
            keys: self.keys.iter().copied().chain([key]).collect(),
            states: self.states.iter().cloned().chain([Arc::new(state) as _]).collect(),
            progress: self.progress,
        })
    }

    /// The state that it is in, or will start in.
    pub fn current(&self) -> K {
        self.keys[self.progress.current]
    }

    /// The seconds since the current state was entered.
    pub fn time_in_state(&self) -> f64 {
        self.progress.seconds
    }

    /// Asks for a change at the start of the next update. Of several requests the last wins.
    pub fn request(&mut self, key: K) -> Result<(), Error> {
        self.progress.request = Some(find(&self.keys, key)?);
        Ok(())
    }

    /// Runs one frame. Call it after the animator's `advance`, with the `events` of that.
    ///
    /// 1. The first update enters the first state.
    /// 2. A change that was requested is made: the old state's `exit`, then the new one's `enter`,
    ///    and again for as long as `enter` requests another.
    /// 3. The time in state grows by `dt`, and the state's `update` runs.
    /// 4. A change that it requested is made, as in 2.
    ///
    /// A hook's error ends the update and drops any request. The machine is then in the state
    /// whose hook failed, and can go on.
    pub fn update(
        &mut self,
        dt: f32,
        context: &mut C,
        animator: &mut Animator,
        events: &[Event],
    ) -> Result<(), Error> {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(Error::BadStep(dt));
        }
        let outcome = self.run(dt, context, animator, events).update();
        self.progress.request = None;
        outcome
    }

    /// Leaves the current state, as for a character that is removed. A later update starts over.
    pub fn stop(
        &mut self,
        context: &mut C,
        animator: &mut Animator,
        events: &[Event],
    ) -> Result<(), Error> {
        if self.progress.phase == Phase::Inside {
            self.run(0.0, context, animator, events).exit()?;
        }
        self.progress = Progress::default();
        Ok(())
    }

    fn run<'a>(
        &'a mut self,
        dt: f32,
        context: &'a mut C,
        animator: &'a mut Animator,
        events: &'a [Event],
    ) -> Run<'a, K, C> {
        let tick = Tick { animator, events, dt, keys: &self.keys, progress: &mut self.progress };
        Run { states: &self.states, context, tick }
    }
}

/// A machine with all that its hooks need.
struct Run<'a, K, C: ?Sized> {
    states: &'a [Arc<dyn State<K, C>>],
    context: &'a mut C,
    tick: Tick<'a, K>,
}

impl<K: Key, C: ?Sized> Run<'_, K, C> {
    fn update(&mut self) -> Result<(), Error> {
        if self.tick.progress.phase == Phase::Outside {
            self.enter()?;
        }
        self.settle()?;
        self.tick.progress.seconds += f64::from(self.tick.dt);
        self.call("update", |state, context, tick| state.update(context, tick))?;
        self.settle()
    }

    /// Makes changes until none is requested.
    fn settle(&mut self) -> Result<(), Error> {
        let mut changes = 0..MAX_CHANGES;
        while let Some(next) = self.tick.progress.request.take() {
            changes.next().ok_or_else(|| Error::Endless(self.current_name()))?;
            self.exit()?;
            let previous = Some(self.tick.progress.current);
            *self.tick.progress = Progress { current: next, previous, ..Progress::default() };
            self.enter()?;
        }
        Ok(())
    }

    fn enter(&mut self) -> Result<(), Error> {
        self.tick.progress.phase = Phase::Inside;
        self.call("enter", |state, context, tick| state.enter(context, tick))
    }

    fn exit(&mut self) -> Result<(), Error> {
        self.tick.progress.phase = Phase::Leaving;
        let outcome = self.call("exit", |state, context, tick| state.exit(context, tick));
        self.tick.progress.phase = Phase::Inside;
        outcome
    }

    fn call(
        &mut self,
        hook: &'static str,
        call: impl FnOnce(&dyn State<K, C>, &mut C, &mut Tick<'_, K>) -> Outcome,
    ) -> Result<(), Error> {
        call(&*self.states[self.tick.progress.current], self.context, &mut self.tick)
            .map_err(|cause| Error::Failed { state: self.current_name(), hook, cause })
    }

    fn current_name(&self) -> String {
        name(self.tick.keys[self.tick.progress.current])
    }
}

impl<K, C: ?Sized> Clone for StateMachine<K, C> {
    fn clone(&self) -> Self {
        Self { keys: self.keys.clone(), states: self.states.clone(), progress: self.progress }
    }
}

impl<K: Key, C: ?Sized> fmt::Debug for StateMachine<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} for {} s, of {:?}", self.current(), self.time_in_state(), self.keys)
    }
}
