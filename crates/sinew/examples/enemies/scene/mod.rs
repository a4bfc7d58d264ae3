//! The scene of `sinew demo enemies`: three enemies notice a player, strafe, chase and attack,
//! until the player outruns them.
//!
//! Each enemy is a gameplay state machine, an agent and an animator. Root motion moves the enemies;
//! the player's agent moves itself, and its velocity drives the same controller.

mod level;
mod mind;

use std::f32::consts::FRAC_PI_2;

use sinew::gameplay::{Outcome, StateMachine};
use sinew::nav::{Agent, Drive, Navigator};
use sinew::{Animator, Character, Parameter, Step, builtin};

pub use level::WALLS;
pub use mind::{Context, Mood, mind};

/// The whole game.
#[derive(Debug)]
pub struct Scene {
    character: Character,
    navigator: Navigator,
    player: (Agent, Animator),
    enemies: Vec<Enemy>,
    legs: Legs,
    step: Step,
    seconds: f64,
}

/// One of a [`Scene`]'s enemies.
#[derive(Debug)]
pub struct Enemy {
    mind: StateMachine<Mood, Context>,
    context: Context,
    animator: Animator,
}

/// The locomotion tree's parameters.
#[derive(Debug)]
struct Legs {
    left: Parameter<f32>,
    ahead: Parameter<f32>,
}

impl Scene {
    /// How long the story takes.
    pub const SECONDS: f64 = 30.0;

    /// Loads the character, bakes the level and puts everyone in place.
    pub fn new() -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let character = builtin::with_controller(include_str!("../../../assets/fighter.toml"))?;
        let mind = mind(character.trigger("attack")?)?;
        let mut enemies = Vec::new();
        for (position, side, post) in level::ENEMIES {
            let mut agent = Agent::new(position, 0.0)?;
            agent.settings.drive = Drive::RootMotion;
            agent.settings.stopping_distance = 0.2;
            let context = Context { agent, player: level::PLAYER, side, post, hits: 0 };
            enemies.push(Enemy { mind: mind.clone(), context, animator: character.spawn() });
        }
        Ok(Self {
            navigator: Navigator::new(&level::bake()?),
            player: (Agent::new(level::PLAYER, FRAC_PI_2)?, character.spawn()),
            enemies,
            legs: Legs { left: character.float("left")?, ahead: character.float("ahead")? },
            step: Step::new(),
            seconds: 0.0,
            character,
        })
    }

    /// One frame: everyone animates and decides, and then the navigator moves them all.
    pub fn update(&mut self, dt: f32) -> Outcome {
        let (player, animator) = &mut self.player;
        if let Some(&(_, to, speed)) = level::ROUTE.iter().rfind(|leg| leg.0 <= self.seconds) {
            player.settings.speed = speed;
            player.set_destination(to)?;
        }
        self.legs.follow(player, animator)?;
        animator.advance(dt, &mut self.step)?;

        for Enemy { mind, context, animator } in &mut self.enemies {
            self.legs.follow(&context.agent, animator)?;
            animator.advance(dt, &mut self.step)?;
            context.agent.apply_root_motion(self.step.root_motion())?;
            context.player = player.position();
            mind.update(dt, context, animator, self.step.events())?;
        }

        let enemies = self.enemies.iter_mut().map(|enemy| &mut enemy.context.agent);
        self.navigator.update(dt, enemies.chain([player]))?;
        self.seconds += f64::from(dt);
        Ok(())
    }

    /// The time that has passed.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The model and controller that everyone shares.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// Where the player is.
    pub fn player(&self) -> &Agent {
        &self.player.0
    }

    /// The enemies.
    pub fn enemies(&self) -> &[Enemy] {
        &self.enemies
    }

    /// Everyone to draw: the player, and then the enemies.
    pub fn cast(&mut self) -> impl Iterator<Item = (&Agent, &mut Animator)> {
        let enemies = self.enemies.iter_mut().map(|one| (&one.context.agent, &mut one.animator));
        [(&self.player.0, &mut self.player.1)].into_iter().chain(enemies)
    }
}

impl Enemy {
    /// The state that it is in.
    pub fn mood(&self) -> Mood {
        self.mind.current()
    }

    /// Where it is.
    pub fn agent(&self) -> &Agent {
        &self.context.agent
    }

    /// What it is playing.
    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// The punches that it has landed.
    pub fn hits(&self) -> u32 {
        self.context.hits
    }
}

impl Legs {
    /// Asks the clips for the motion that the agent wants, or shows the motion that it made.
    fn follow(&self, agent: &Agent, animator: &mut Animator) -> Outcome {
        let velocity = agent.to_local(match agent.settings.drive {
            Drive::RootMotion => agent.desired_velocity(),
            _ => agent.velocity(),
        });
        animator.set(self.left, velocity.x)?;
        Ok(animator.set(self.ahead, velocity.z)?)
    }
}
