//! Long runs under random input, which must stay finite, keep time, lose no event and not grow.

use fastrand::Rng;
use sinew_animator::desc::ControllerDesc;
use sinew_animator::{Animator, Binder, Controller, Crowd, Switch};
use sinew_pose::{Affine, Transform};

use crate::Result;
use crate::importing::peak_megabytes;
use crate::scene::{CHARACTERS, STEP, Scene};

const HERO: &str = include_str!("../../crates/sinew/assets/mannequin.toml");

/// A layer that no input disturbs, so that its time and its events can be foretold.
const METRONOME: &str = r#"
    format = 1
    clips.bar = { duration = 0.75, loop = true, events = [{ name = "beat", at = 0.375 }] }
    layers = [{ name = "Metronome", states.Bar.play = "bar" }]
"#;
const BAR_SECONDS: f64 = 0.75;

const TICKS_PER_HOUR: u64 = 60 * 60 * 60;

pub(crate) fn run() -> Result<()> {
    let scene = Scene::load()?;
    for (characters, hours) in [(CHARACTERS, 1), (1, 30 * 24)] {
        let mut soak = Soak::new(&scene, characters)?;
        soak.play(hours * TICKS_PER_HOUR / 10)?;
        let settled = peak_megabytes();
        soak.play(hours * TICKS_PER_HOUR * 9 / 10)?;
        let (drift, growth) = (soak.check_time()?, peak_megabytes() - settled);
        if growth > 0.1 {
            return Err(format!("memory grew by {growth:.1} MB").into());
        }
        println!(
            "{characters} for {hours} h: {} beats each, {:.3} ms of drift, {growth:.2} MB of growth",
            soak.beats[0],
            drift * 1e3
        );
    }
    Ok(())
}

struct Soak {
    hero: Controller,
    crowd: Crowd,
    bodies: Vec<Transform>,
    beats: Vec<u64>,
    ticks: u64,
    rng: Rng,
}

impl Soak {
    fn new(scene: &Scene, characters: usize) -> Result<Self> {
        let mut desc: ControllerDesc = toml::from_str(HERO)?;
        let metronome: ControllerDesc = toml::from_str(METRONOME)?;
        desc.clips.extend(metronome.clips);
        desc.layers.extend(metronome.layers);
        let hero = Binder::new(&scene.model).bind(&desc)?;
        let mut crowd = Crowd::new(&hero, characters);
        crowd.members_mut().iter_mut().for_each(Animator::reserve_for_interruptions);
        let (bodies, beats) = (vec![Transform::IDENTITY; characters], vec![0; characters]);
        Ok(Self { hero, crowd, bodies, beats, ticks: 0, rng: Rng::with_seed(1) })
    }

    /// Each character gets an input about once a second, and is posed every 61 ticks.
    fn play(&mut self, ticks: u64) -> Result<()> {
        for _ in 0..ticks {
            for _ in 0..(self.crowd.len() + self.rng.usize(..60)) / 60 {
                self.poke()?;
            }
            self.crowd.advance(STEP)?;
            self.ticks += 1;
            for (character, event) in self.crowd.events() {
                self.beats[character] += u64::from(event.name() == "beat");
            }
            for (body, motion) in self.bodies.iter_mut().zip(self.crowd.root_motions()) {
                motion.apply_to(body);
            }
            if self.ticks.is_multiple_of(61) {
                self.check_poses()?;
            }
        }
        Ok(())
    }

    fn poke(&mut self) -> Result<()> {
        let Self { hero, crowd, rng, .. } = self;
        let animator = &mut crowd.members_mut()[rng.usize(..self.bodies.len())];
        let state = hero.state(["Move", "Jump", "Leap", "Rest", "Wave"][rng.usize(..5)])?;
        match rng.u8(..7) {
            0 | 1 => animator.set(hero.float("speed")?, 5.0 * rng.f32()),
            2 => animator.trigger(hero.trigger(if rng.bool() { "jump" } else { "wave" })?),
            3 => animator.cross_fade(state, 3.0 * rng.f32()),
            4 => animator.switch(Switch::to(state).fade(rng.f32()).at_normalized(rng.f32())),
            5 => animator.play_once(hero.layer("Base")?, "jump", rng.f32()),
            _ => animator.set_layer_weight(hero.layer("Arm")?, rng.f32()),
        }?;
        Ok(())
    }

    fn check_poses(&mut self) -> Result<()> {
        self.crowd.evaluate();
        let bodies = self.bodies.iter().map(|&body| Affine::from(body));
        let mut matrices = self.crowd.all_model_matrices().iter().copied().chain(bodies);
        match matrices.all(|matrix| matrix.is_finite()) {
            true => Ok(()),
            false => Err(format!("a pose or a place is not finite at tick {}", self.ticks).into()),
        }
    }

    /// Returns the seconds by which the metronome has drifted from the sum of the steps.
    fn check_time(&self) -> Result<f64> {
        let bars = self.ticks as f64 * f64::from(STEP) / BAR_SECONDS;
        // Each step is rounded to a 2³²th of a loop.
        let (allowed, mut worst) = (self.ticks as f64 / 2_f64.powi(32), 0_f64);
        for (animator, &beats) in self.crowd.members().iter().zip(&self.beats) {
            let shown = animator.layer(self.hero.layer("Metronome")?)?.current().normalized_time();
            worst = worst.max((shown - bars).abs());
            if worst > allowed || beats != bars.round() as u64 {
                return Err(format!("{beats} beats and {shown} bars, in place of {bars}").into());
            }
        }
        Ok(worst * BAR_SECONDS)
    }
}

#[test]
fn a_short_soak_keeps_time_and_notices_a_lost_event() {
    let mut soak = Soak::new(&Scene::load().unwrap(), 8).unwrap();
    soak.play(TICKS_PER_HOUR / 60).unwrap();
    soak.check_time().unwrap();
    assert_eq!(soak.beats, [80; 8]);
    soak.beats[3] -= 1;
    assert!(soak.check_time().is_err());
}
