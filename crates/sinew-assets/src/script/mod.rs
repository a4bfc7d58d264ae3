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
mod dressing;
mod expect;
mod goals;
pub(crate) mod ground;
mod matching;
pub(crate) mod run_state;
pub(crate) mod runner;
mod subject;
pub(crate) mod trace;

use std::path::Path;

use sinew_animator::{Animator, Diagnostics, Location};

use self::action::Action;
pub(crate) use self::desc::ScriptDesc;
use self::desc::StepDesc;
use self::dressing::Dressing;
use self::expect::Expectation;
use self::goals::GoalTracks;
use self::ground::Ground;
use self::run_state::RunState;
pub use self::runner::Runner;
use self::runner::ticks_in;
pub use self::subject::Subject;
pub use self::trace::Trace;
use crate::controller::Files;
use crate::document::Document;
use crate::{ImportSettings, Limits, Problem, Report, Resolver};

/// The version of the format that this release reads.
const FORMAT: u32 = 1;

/// Timed steps, checked against one controller. The default has none.
#[derive(Debug, Default)]
pub struct Script {
    /// In order of time.
    steps: Vec<ScriptStep>,
    dressing: Dressing,
    goals: GoalTracks,
    ground: Ground,
    /// Whether any step needs to know where the character stands.
    is_placed: bool,
    /// For the lines of expectations that fail.
    document: Option<Document>,
}

#[derive(Debug)]
struct ScriptStep {
    seconds: f64,
    at: Location,
    expectations: Vec<(Location, Expectation)>,
    actions: Vec<Action>,
}

impl Script {
    /// The latest that a step may be, and the longest run: a day.
    pub const MAX_SECONDS: f64 = 86_400.0;

    /// Reads a script from disk with any garments and props, and checks every name in it.
    pub fn load(path: impl AsRef<Path>, subject: &impl Subject) -> Result<Self, Report> {
        let path = path.as_ref();
        let bytes = crate::read_file(path, &Limits::default())?;
        let files = Files::beside(path, &ImportSettings::default());
        Self::bind(&bytes, &path.to_string_lossy(), subject, &files)
    }

    /// Like [`Script::load`], from bytes. `name` appears in messages, and `resolver` is given paths
    /// that start from the script's folder.
    pub fn read(
        bytes: &[u8],
        name: &str,
        resolver: &dyn Resolver,
        subject: &impl Subject,
    ) -> Result<Self, Report> {
        Self::bind(bytes, name, subject, &Files::from_resolver(name, resolver))
    }

    fn bind(
        bytes: &[u8],
        name: &str,
        subject: &dyn Subject,
        files: &Files,
    ) -> Result<Self, Report> {
        let mut document = Document::parse(bytes, name)?;
        document.require_format(FORMAT)?;
        let mut found = Diagnostics::default();
        let desc = document.read()?;
        let steps = bind::steps(&desc, subject.controller(), &mut found);
        let dressing = Dressing::bind(&desc, subject.model(), files, &mut found);
        let binder = &mut bind::Binder { controller: subject.controller(), found: &mut found };
        let goals = GoalTracks::bind(&desc, binder);
        let ground = Ground::bind(&desc.ground, &mut found);
        let is_placed = desc.steps.iter().any(StepDesc::is_placed);
        found.iter().for_each(|found| document.add(found));
        let report = document.take_report();
        if report.has_errors() {
            Err(report)
        } else {
            Ok(Self { steps, dressing, goals, ground, is_placed, document: Some(document) })
        }
    }

    /// How many steps a TOML file has, with no names checked; `None` if it is not a script.
    #[doc(hidden)]
    pub fn count_steps(bytes: &[u8], name: &str) -> Result<Option<usize>, Report> {
        let mut document = Document::parse(bytes, name)?;
        if !document.has(&["steps".into()]) {
            return Ok(None);
        }
        document.require_format(FORMAT)?;
        let (desc, report): (ScriptDesc, _) = (document.read()?, document.take_report());
        if report.has_errors() { Err(report) } else { Ok(Some(desc.steps.len())) }
    }

    /// The files of its garments and props, from its folder.
    pub fn files(&self) -> &[String] {
        &self.dressing.files
    }

    /// What its character walks on, besides the floor.
    #[doc(hidden)]
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// What was repaired or left out in those files.
    pub fn warnings(&self) -> &Report {
        &self.dressing.warnings
    }

    /// How long a run lasts unless it is told: until 2 s after the last step, or 5 s with none.
    pub fn seconds(&self) -> f64 {
        self.steps.last().map_or(5.0, |last| (last.seconds + 2.0).min(Self::MAX_SECONDS))
    }

    /// Does what is due once `ticks` updates at `fps` are over, but checks no expectation and
    /// places no feet. It fails if the animator's controller is not the script's, or if a target
    /// cannot be matched now.
    #[doc(hidden)]
    pub fn perform(
        &self,
        (ticks, fps): (u64, f64),
        animator: &mut Animator,
    ) -> Result<(), sinew_animator::Error> {
        self.goals.apply((ticks, fps), animator)?;
        let mut actions = self.due(ticks, fps).iter().flat_map(|step| &step.actions);
        actions.try_for_each(|action| action.apply(animator))
    }

    /// Drops the steps that are due after `ticks`. It is for the editor, and no part of the API.
    #[doc(hidden)]
    pub fn truncate(&mut self, ticks: u64, fps: f64) {
        let stays = |seconds| ticks_in(seconds, fps) <= ticks;
        self.steps.retain(|step| stays(step.seconds));
        self.goals.retain(stays);
        self.dressing.retain(stays);
    }

    fn due(&self, ticks: u64, fps: f64) -> &[ScriptStep] {
        let before = |end| self.steps.partition_point(|step| ticks_in(step.seconds, fps) < end);
        &self.steps[before(ticks)..before(ticks.saturating_add(1))]
    }

    fn failure(
        &self,
        code: &'static str,
        at: &Location,
        message: String,
        remedy: &str,
    ) -> impl Iterator<Item = Problem> {
        let mut found = Diagnostics::default();
        found.error(code, at, message, remedy);
        self.document.iter().map(move |document| document.problem(&found[0]))
    }
}
