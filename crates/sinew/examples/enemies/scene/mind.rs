//! What an enemy does: four states over its agent and what it knows of the player.

use sinew::gameplay::{Error, Outcome, State, StateMachine, Tick};
use sinew::nav::{Agent, Status};
use sinew::{Parameter, Trigger, Vec3};

/// Metres within which an enemy notices the player.
const SIGHT: f32 = 20.0;
/// Metres within which it attacks.
const ATTACK_RANGE: f32 = 3.0;
/// Metres from which it throws a punch, and within which one lands.
const PUNCH_RANGE: f32 = 1.3;
const REACH: f32 = 1.5;
const STRAFE_SECONDS: f64 = 5.0;
/// In metres a second.
const WALKING: f32 = 1.4;
const RUNNING: f32 = 4.0;

/// An enemy's states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    /// Stands until the player is within 20 m.
    Idle,
    /// Faces the player and steps to one side for 5 s.
    Strafe,
    /// Runs to the player, round whatever is in the way.
    Chase,
    /// Within 3 m: steps in and punches.
    Attack,
}

/// What the states work on.
#[derive(Debug)]
pub struct Context {
    /// What moves the enemy.
    pub agent: Agent,
    /// Where the player is.
    pub player: Vec3,
    /// 1 to strafe to its left, and -1 to its right.
    pub side: f32,
    /// Where it attacks from, as an offset from the player, so that none waits behind another.
    pub post: Vec3,
    /// The punches that it has landed.
    pub hits: u32,
}

impl Context {
    fn distance(&self) -> f32 {
        self.agent.position().distance(self.player)
    }
}

/// An enemy's states. `punch` starts a state called `Punch`, whose clip has an event called `hit`.
pub fn mind(punch: Parameter<Trigger>) -> Result<StateMachine<Mood, Context>, Error> {
    StateMachine::new(Mood::Idle, Idle)
        .with(Mood::Strafe, Strafe)?
        .with(Mood::Chase, Chase)?
        .with(Mood::Attack, Attack { punch })
}

struct Idle;

impl State<Mood, Context> for Idle {
    fn enter(&self, enemy: &mut Context, _: &mut Tick<Mood>) -> Outcome {
        enemy.agent.stop();
        Ok(())
    }

    fn update(&self, enemy: &mut Context, tick: &mut Tick<Mood>) -> Outcome {
        if enemy.distance() <= SIGHT {
            tick.request(Mood::Strafe)?;
        }
        Ok(())
    }
}

struct Strafe;

impl State<Mood, Context> for Strafe {
    fn enter(&self, enemy: &mut Context, _: &mut Tick<Mood>) -> Outcome {
        enemy.agent.settings.speed = WALKING;
        Ok(())
    }

    fn update(&self, enemy: &mut Context, tick: &mut Tick<Mood>) -> Outcome {
        if matches!(enemy.agent.status(), Status::Arrived | Status::Unreachable) {
            enemy.side = -enemy.side;
        }
        // A little towards the player too, so that one at the edge of sight stays within it.
        let ahead = (enemy.player - enemy.agent.position()).normalize_or_zero();
        let step = Vec3::Y.cross(ahead) * enemy.side + ahead * 0.05;
        enemy.agent.set_destination(enemy.agent.position() + step)?;
        enemy.agent.face(Some(enemy.player))?;
        if enemy.distance() > SIGHT {
            tick.request(Mood::Idle)?;
        } else if tick.time_in_state() >= STRAFE_SECONDS {
            tick.request(Mood::Chase)?;
        }
        Ok(())
    }

    fn exit(&self, enemy: &mut Context, _: &mut Tick<Mood>) -> Outcome {
        Ok(enemy.agent.face(None)?)
    }
}

struct Chase;

impl State<Mood, Context> for Chase {
    fn enter(&self, enemy: &mut Context, _: &mut Tick<Mood>) -> Outcome {
        enemy.agent.settings.speed = RUNNING;
        Ok(())
    }

    fn update(&self, enemy: &mut Context, tick: &mut Tick<Mood>) -> Outcome {
        enemy.agent.set_destination(enemy.player)?;
        if enemy.distance() > SIGHT {
            tick.request(Mood::Idle)?;
        } else if enemy.distance() <= ATTACK_RANGE {
            tick.request(Mood::Attack)?;
        }
        Ok(())
    }
}

struct Attack {
    punch: Parameter<Trigger>,
}

impl State<Mood, Context> for Attack {
    fn update(&self, enemy: &mut Context, tick: &mut Tick<Mood>) -> Outcome {
        let is_punching = tick.animator.layers().any(|layer| {
            layer.current().is_named("Punch") || layer.next().is_some_and(|to| to.is_named("Punch"))
        });
        enemy.hits += u32::from(enemy.distance() <= REACH && tick.event("hit").is_some());
        enemy.agent.set_destination(enemy.player + enemy.post)?;
        enemy.agent.face(Some(enemy.player))?;
        if is_punching {
            return Ok(());
        }
        if enemy.distance() > ATTACK_RANGE {
            tick.request(Mood::Chase)?;
        } else if enemy.distance() <= PUNCH_RANGE {
            tick.animator.trigger(self.punch)?;
        }
        Ok(())
    }

    fn exit(&self, enemy: &mut Context, _: &mut Tick<Mood>) -> Outcome {
        Ok(enemy.agent.face(None)?)
    }
}
