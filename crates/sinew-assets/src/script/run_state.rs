//! What a script does to one animator in one tick.

use sinew_animator::ik::Footing;
use sinew_animator::outfit::Outfit;
use sinew_animator::{Animator, Controller, Error, EventKind, RootMotion, Step};
use sinew_pose::{Quat, Transform, Vec3};

use super::Script;
use super::expect::Tally;
use crate::{Problem, Report};

/// All that changes in a run. It borrows nothing, so the editor can keep copies to go back to.
///
/// A tick is [`carry_out`](Self::carry_out), [`aim`](Self::aim) and [`update`](Self::update), each
/// with the same script.
#[derive(Clone, Debug)]
pub struct RunState {
    /// The character.
    pub animator: Animator,
    pub(super) ticks: u64,
    pub(super) fps: f64,
    pub(super) is_in_place: bool,
    /// Root motion so far, summed in doubles so that a long run keeps its precision.
    position: [f64; 3],
    yaw: f64,
    /// The weight of foot placement in the next update.
    footing: f32,
    /// Since the last expectation about events.
    fired: Tally,
}

impl RunState {
    /// Before the first tick. It fails if the script is another controller's.
    pub fn new(controller: &Controller, script: &Script, fps: f64) -> Result<Self, Report> {
        let mut state = Self {
            animator: controller.spawn(),
            ticks: 0,
            fps,
            is_in_place: controller.desc().apply_root_motion == Some(false),
            position: [0.0; 3],
            yaw: 0.0,
            footing: 0.0,
            fired: Tally::new(),
        };
        if script.goals.places_feet() {
            // A picture starts before the first tick, and should not find the character buried.
            let weight = script.goals.apply((0, fps), &mut controller.spawn());
            state.footing = weight.map_err(foreign)?;
            state.stand(script, 0.0, &mut Step::new()).map_err(foreign)?;
        }
        Ok(state)
    }

    /// Carries out all the steps that are due, and reports those that fail.
    pub fn carry_out(&mut self, script: &Script) -> Result<(), Report> {
        let (mut failures, time) = (Report::default(), self.time() as f32);
        for step in script.due(self.ticks, self.fps) {
            for (at, expectation) in &step.expectations {
                if let Some(instead) =
                    expectation.check(&self.animator, &mut self.fired).map_err(foreign)?
                {
                    let message = format!("at {time} s, {instead}");
                    let remedy = "correct the controller or this line; `sinew run --trace -` shows each tick";
                    failures.extend(script.failure("expectation", at, message, remedy));
                }
            }
            match step.actions.iter().try_for_each(|action| action.apply(&mut self.animator)) {
                Err(Error::Match(refusal)) => {
                    let (text, at) = (refusal.to_string(), step.at.at("match"));
                    let (problem, remedy) = text.rsplit_once("; ").unwrap_or((&text, "remove it"));
                    let message = format!("at {time} s, {problem}");
                    failures.extend(script.failure("cannot-match", &at, message, remedy));
                }
                result => result.map_err(foreign)?,
            }
        }
        if failures.is_empty() { Ok(()) } else { Err(failures) }
    }

    /// Sets the script's IK goals for the next update.
    pub fn aim(&mut self, script: &Script) -> Result<(), Report> {
        let footing = script.goals.apply((self.ticks, self.fps), &mut self.animator);
        self.footing = footing.map_err(foreign)?;
        Ok(())
    }

    /// Advances by a tick, and moves the character by its root motion.
    pub fn update(&mut self, script: &Script, step: &mut Step) -> Result<(), Report> {
        self.ticks += 1;
        // Aiming at the exact time makes up for the rounding of every earlier `dt`.
        let dt = self.time() - self.animator.clock();
        self.animator.advance(dt as f32, step).map_err(foreign)?;

        let motion = if self.is_in_place { RootMotion::NONE } else { step.root_motion() };
        let moved = self.root().rotation * motion.translation;
        self.position
            .iter_mut()
            .zip(moved.to_array())
            .for_each(|(sum, part)| *sum += f64::from(part));
        self.yaw += f64::from(motion.yaw);
        let events = step.events().iter();
        for event in
            events.filter(|event| matches!(event.kind(), EventKind::Moment | EventKind::Begin))
        {
            *self.fired.entry(event.name().to_owned()).or_default() += 1;
        }
        if script.is_placed { self.stand(script, dt as f32, step).map_err(foreign) } else { Ok(()) }
    }

    /// Tells the animator where it is, once that has followed the ground.
    fn stand(&mut self, script: &Script, dt: f32, step: &mut Step) -> Result<(), Error> {
        let (ground, at) = (&script.ground, self.root().translation);
        self.position[1] += f64::from((ground.height_at(at) - at.y) * self.footing);
        self.animator.set_placement(self.root())?;
        if script.goals.places_feet() {
            let footing = Footing::default().weighted(self.footing);
            self.animator.place_feet(dt, step, footing, |ray| ground.cast(ray))?;
        }
        Ok(())
    }

    pub(super) fn time(&self) -> f64 {
        self.ticks as f64 / self.fps
    }

    /// What the character wears in the latest tick, if the script ever changes that.
    pub fn outfit<'a>(&self, script: &'a Script) -> Option<&'a Outfit> {
        script.dressing.outfit(self.ticks, self.fps)
    }

    /// Where root motion has taken the character from the origin.
    pub fn root(&self) -> Transform {
        let yaw = self.yaw % (2.0 * std::f64::consts::TAU);
        Transform::new(
            self.position.map(|sum| sum as f32).into(),
            Quat::from_axis_angle(Vec3::Y, yaw as f32),
        )
    }
}

fn foreign(error: Error) -> Report {
    let remedy = "read the script for the controller that runs it";
    Problem::error("invalid-value", "script", error.to_string(), remedy).into()
}
