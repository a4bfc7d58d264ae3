//! Plays a script on one animator, at a fixed rate.

use std::ops::RangeInclusive;

use sinew_animator::outfit::Outfit;
use sinew_animator::{Animator, Controller, Step};
use sinew_pose::{Pose, Transform};

use super::{RunState, Script, Trace};
use crate::{Problem, Report};

/// One character following a [`Script`], a tick at a time.
#[derive(Debug)]
pub struct Runner<'a> {
    script: &'a Script,
    state: RunState,
    step: Step,
    total: u64,
    is_over: bool,
}

impl<'a> Runner<'a> {
    /// The ticks a second that a run may have.
    pub const FPS: RangeInclusive<f64> = 0.01..=10_000.0;

    /// A run of `seconds`, or of as long as the [script says](Script::seconds).
    pub fn new(
        controller: &Controller,
        script: &'a Script,
        fps: f64,
        seconds: Option<f64>,
    ) -> Result<Self, Report> {
        let seconds = seconds.unwrap_or(script.seconds());
        for (what, number, range) in
            [("rate", fps, Self::FPS), ("length", seconds, 0.0..=Script::MAX_SECONDS)]
        {
            if !range.contains(&number) {
                let remedy = format!("give a number from {} to {}", range.start(), range.end());
                let message = format!("a run's {what} cannot be {number}");
                return Err(Problem::error("invalid-value", "script", message, remedy).into());
            }
        }
        let (state, total) = (RunState::new(controller, script, fps)?, ticks_in(seconds, fps));
        Ok(Self { script, state, step: Step::new(), total, is_over: false })
    }

    /// Carries out the steps that are due, then updates the animator unless the run is over, and
    /// says whether it did. An expectation that fails is an error, and ends the run.
    pub fn tick(&mut self) -> Result<bool, Report> {
        if std::mem::replace(&mut self.is_over, true) {
            return Ok(false);
        }
        self.state.carry_out(self.script)?;
        if self.ticks() < self.total {
            self.state.aim(self.script)?;
            self.state.update(self.script, &mut self.step)?;
            self.is_over = false;
        }
        Ok(!self.is_over)
    }

    /// The ticks so far, which is also the number of the latest.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The ticks in the whole run.
    pub fn total_ticks(&self) -> u64 {
        self.total
    }

    /// Seconds, at the end of the latest tick.
    pub fn time(&self) -> f64 {
        self.state.time()
    }

    /// How many steps with expectations lie after the end of the run, and so are never checked.
    pub fn unreached_expectations(&self) -> usize {
        let late = self
            .script
            .steps
            .iter()
            .filter(|step| ticks_in(step.seconds, self.state.fps) > self.total);
        late.filter(|step| !step.expectations.is_empty()).count()
    }

    /// The character.
    pub fn animator(&self) -> &Animator {
        &self.state.animator
    }

    /// What the character wears in the latest tick, if the script ever changes that.
    pub fn outfit(&self) -> Option<&'a Outfit> {
        self.state.outfit(self.script)
    }

    /// The script that it follows.
    pub fn script(&self) -> &'a Script {
        self.script
    }

    /// What the latest tick gave.
    pub fn step(&self) -> &Step {
        &self.step
    }

    /// Asks later ticks for [verdicts](Step::verdicts).
    pub fn set_explaining(&mut self, is_explaining: bool) {
        self.step.set_explaining(is_explaining);
    }

    /// Leaves the character where it is in later ticks, whose steps still have their root motion.
    pub fn set_in_place(&mut self, is_in_place: bool) {
        self.state.is_in_place = is_in_place;
    }

    /// Computes the pose of the latest tick.
    pub fn evaluate(&mut self, pose: &mut Pose) {
        self.state.animator.evaluate(pose);
    }

    /// Where root motion has taken the character from the origin.
    pub fn root(&self) -> Transform {
        self.state.root()
    }

    /// The latest tick, to serialise.
    pub fn trace(&self) -> Trace<'_> {
        Trace::new(self)
    }
}

/// The fewest ticks that last `seconds`. The slack keeps 0.07 s at 100 Hz from becoming 8.
pub fn ticks_in(seconds: f64, fps: f64) -> u64 {
    (seconds * fps - 1e-6).ceil() as u64
}
