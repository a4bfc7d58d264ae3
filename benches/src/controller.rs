//! Workloads with a controller deciding what plays.

use sinew_animator::desc::ControllerDesc;
use sinew_animator::{Animator, Binder, Controller, Crowd, Parameter, Step, Switch, Trigger};
use sinew_pose::{Affine, Plan, Pose};

use crate::Result;
use crate::scene::{CHARACTERS, STEP, Scene};
use crate::timing::Group;

const LOCOMOTION: &str = include_str!("../controllers/locomotion.toml");
const HERO: &str = include_str!("../controllers/hero.toml");

/// Three clips blended, to model matrices, with root motion and events.
pub(crate) fn locomotion<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    #[cfg(feature = "bevy")]
    crate::bevy::add_locomotion(group, scene);
    let crowd = walking_crowd(scene).expect("the controller suits the mannequin");
    group.note(format!("{} bytes a character", crowd.animators()[0].size_in_bytes()));
    let mut pose = Pose::new(crowd.animators()[0].controller().rig());
    let singles = (crowd.animators().to_vec(), scene.matrices(CHARACTERS), Step::new());
    group.add(
        "advance and evaluate, one at a time",
        CHARACTERS,
        singles,
        move |(all, out, step)| {
            for (animator, out) in all.iter_mut().zip(out.chunks_mut(scene.joints())) {
                animator.advance(STEP, step).expect("the step is finite");
                animator.evaluate(&mut pose);
                pose.write_model_matrices(out);
            }
        },
    );
    group.add("advance and evaluate, crowd", CHARACTERS, crowd.clone(), |crowd| {
        crowd.update(STEP).expect("the step is finite");
    });
    group.add("evaluate alone, crowd", CHARACTERS, crowd, Crowd::evaluate);
}

/// The same for a crowd, on one thread and on all.
pub(crate) fn threads<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let mut crowd = walking_crowd(scene).expect("the controller suits the mannequin");
    for index in 0..9 * CHARACTERS {
        crowd.push(crowd.animators()[index].clone()).expect("a clone has the same rig");
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    group.note(format!("{} characters, up to {threads} threads", crowd.len()));
    group.add("one thread", crowd.len(), crowd.clone(), |crowd| {
        crowd.update(STEP).expect("the step is finite");
    });
    group.add("all threads", crowd.len(), crowd, |crowd| {
        crowd.par_update(STEP).expect("the step is finite");
    });
}

/// `advance` alone, for two layers, with the game setting parameters.
pub(crate) fn advance<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    for (name, idle_states) in [("two layers", 0), ("with 500 more states", 500)] {
        let game = Game::new(scene, idle_states).expect("the controller suits the mannequin");
        group.note(format!("{name}: {} bytes a character", game.animators[0].size_in_bytes()));
        group.add(name, CHARACTERS, game, |game| game.play_frame().expect("the input is valid"));
    }
}

fn bind(scene: &Scene, desc: &ControllerDesc) -> Result<Controller> {
    Ok(Binder::new(&scene.model).bind(desc).map_err(|problems| problems.to_string())?)
}

/// The scene's walkers, at their phases and weights.
pub(crate) fn walking_crowd(scene: &Scene) -> Result<Crowd> {
    let controller = bind(scene, &toml::from_str(LOCOMOTION)?)?;
    let mut crowd = Crowd::new(&controller, CHARACTERS);
    for (animator, walker) in crowd.animators_mut().iter_mut().zip(&scene.walkers) {
        let [_, walk, run] = walker.weights;
        animator.set(controller.float("moving")?, walk + run)?;
        animator.set(controller.float("running")?, run / (walk + run))?;
        animator.switch(Switch::to(controller.state("Move")?).at_normalized(walker.phase))?;
    }
    crowd.update(0.0)?;
    let gap = gap_to_plans(scene, &crowd);
    assert!(gap < 5e-4, "the controller's poses are {gap} m from the other contenders'");
    Ok(crowd)
}

/// The furthest that the crowd puts any joint from where the scene's Plans do, in metres.
/// The controller takes the root's travel out, so both are measured from the root.
fn gap_to_plans(scene: &Scene, crowd: &Crowd) -> f32 {
    let (mut pose, mut plan, mut gap) = (Pose::new(scene.library.rig()), Plan::new(), 0_f32);
    let rig = &scene.model.rig;
    let place = |matrices: &[Affine], joint| {
        let root = rig.lineage(joint).last().unwrap_or(joint);
        matrices[joint].translation() - matrices[root].translation()
    };
    for (character, &walker) in scene.walkers.iter().enumerate() {
        scene.locomotion(walker, plan.clear());
        pose.evaluate(&scene.library, &plan);
        let (found, expected) = (crowd.model_matrices(character), pose.model_matrices());
        for joint in 0..scene.joints() {
            gap = gap.max(place(found, joint).distance(place(&expected, joint)));
        }
    }
    gap
}

/// Heroes who each jump every 10 seconds and wave every 7, at different moments.
struct Game {
    animators: Vec<Animator>,
    step: Step,
    speed: Parameter<f32>,
    /// Each with the frames between its uses.
    triggers: [(Parameter<Trigger>, usize); 2],
    frame: usize,
}

impl Game {
    fn new(scene: &Scene, idle_states: usize) -> Result<Self> {
        let mut desc: ControllerDesc = toml::from_str(HERO)?;
        let states = &mut desc.layers[0].states;
        let idle = states["Jump"].clone();
        states.extend((0..idle_states).map(|index| (format!("Idle {index}"), idle.clone())));
        let hero = bind(scene, &desc)?;
        let mut game = Self {
            animators: vec![hero.spawn(); CHARACTERS],
            step: Step::new(),
            speed: hero.float("speed")?,
            triggers: [(hero.trigger("jump")?, 600), (hero.trigger("wave")?, 420)],
            frame: 0,
        };
        // Long enough for the mix of states to settle.
        (0..600).try_for_each(|_| game.play_frame())?;
        Ok(game)
    }

    fn play_frame(&mut self) -> Result<()> {
        self.frame += 1;
        for (trigger, period) in self.triggers {
            for turn in (self.frame % period..CHARACTERS).step_by(period) {
                // Scattered, so that neighbours in memory are in unrelated states.
                self.animators[turn * (period + 17) % CHARACTERS].trigger(trigger)?;
            }
        }
        for (index, animator) in self.animators.iter_mut().enumerate() {
            animator.set(self.speed, (index * 617 % 1000) as f32 * 0.004)?;
            animator.advance(STEP, &mut self.step)?;
        }
        Ok(())
    }
}
