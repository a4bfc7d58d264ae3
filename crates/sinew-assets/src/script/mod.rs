//! Scripts, which do to an animator what a game would, and the [`Runner`] that plays one.
//!
//! ```no_run
//! use sinew_assets::controller::Loader;
//! use sinew_assets::script::{Runner, Script};
//!
//! let hero = Loader::new().load("hero.toml")?.controller;
//! let script = Script::load("test.toml", &hero)?;
//! let mut runner = Runner::new(&hero, &script, 60.0, None)?;
//! while runner.tick()? {
//!     println!("{:?}", runner.root().translation);
//! }
//! # Ok::<(), sinew_assets::Report>(())
//! ```

mod action;
mod bind;
mod desc;
mod expect;
mod runner;
mod trace;

use std::path::Path;

use sinew_animator::{Animator, Controller, Diagnostics, Location};

use self::action::Action;
pub(crate) use self::desc::ScriptDesc;
use self::expect::Expectation;
pub use self::runner::Runner;
pub use self::trace::{Trace, node_positions};
use crate::document::Document;
use crate::{Limits, Problem, Report};

/// The version of the format that this release reads.
const FORMAT: u32 = 1;

/// Timed steps, checked against one controller. The default has none.
#[derive(Debug, Default)]
pub struct Script {
    /// In order of time.
    steps: Vec<ScriptStep>,
    /// For the lines of expectations that fail.
    document: Option<Document>,
}

#[derive(Debug)]
struct ScriptStep {
    seconds: f64,
    expectations: Vec<(Location, Expectation)>,
    actions: Vec<Action>,
}

impl Script {
    /// The latest that a step may be, and the longest run: a day.
    pub const MAX_SECONDS: f64 = 86_400.0;

    /// Reads a script from disk, and checks every name in it against `controller`.
    pub fn load(path: impl AsRef<Path>, controller: &Controller) -> Result<Self, Report> {
        let bytes = crate::read_file(&path, &Limits::default())?;
        Self::read(&bytes, &path.as_ref().to_string_lossy(), controller)
    }

    /// Like [`Script::load`], from bytes. `name` appears in messages.
    pub fn read(bytes: &[u8], name: &str, controller: &Controller) -> Result<Self, Report> {
        let mut document = Document::parse(bytes, name)?;
        document.require_format(FORMAT)?;
        let mut found = Diagnostics::default();
        let steps = bind::steps(&document.read()?, controller, &mut found);
        found.iter().for_each(|found| document.add(found));
        let report = document.take_report();
        if report.has_errors() { Err(report) } else { Ok(Self { steps, document: Some(document) }) }
    }

    /// How many steps a TOML file has, with no names checked; `None` if it is not a script.
    pub fn count_steps(bytes: &[u8], name: &str) -> Result<Option<usize>, Report> {
        let mut document = Document::parse(bytes, name)?;
        if !document.has(&["steps".into()]) {
            return Ok(None);
        }
        document.require_format(FORMAT)?;
        let (desc, report): (ScriptDesc, _) = (document.read()?, document.take_report());
        if report.has_errors() { Err(report) } else { Ok(Some(desc.steps.len())) }
    }

    /// How long a run lasts unless it is told: until 2 s after the last step, or 5 s with none.
    pub fn seconds(&self) -> f64 {
        self.steps.last().map_or(5.0, |last| (last.seconds + 2.0).min(Self::MAX_SECONDS))
    }

    /// Does what is due once `ticks` updates at `fps` are over, and checks no expectation.
    /// It fails only if the animator's controller is not the script's.
    pub fn perform(
        &self,
        (ticks, fps): (u64, f64),
        animator: &mut Animator,
    ) -> Result<(), sinew_animator::Error> {
        let mut actions = self.due(ticks, fps).iter().flat_map(|step| &step.actions);
        actions.try_for_each(|action| action.apply(animator))
    }

    fn due(&self, ticks: u64, fps: f64) -> &[ScriptStep] {
        let before = |end| self.steps.partition_point(|step| ticks_in(step.seconds, fps) < end);
        &self.steps[before(ticks)..before(ticks.saturating_add(1))]
    }

    fn failure(&self, at: &Location, message: String) -> impl Iterator<Item = Problem> {
        let mut found = Diagnostics::default();
        let remedy = "correct the controller or this line; `sinew run --trace -` shows each tick";
        found.error("expectation", at, message, remedy);
        self.document.iter().map(move |document| document.problem(&found[0]))
    }
}

/// The fewest ticks that last `seconds`. The slack keeps 0.07 s at 100 Hz from becoming 8.
fn ticks_in(seconds: f64, fps: f64) -> u64 {
    (seconds * fps - 1e-6).ceil() as u64
}
