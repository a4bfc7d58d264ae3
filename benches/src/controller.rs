//! Workloads with a controller deciding what plays.

use sinew_animator::desc::ControllerDesc;
use sinew_animator::{
    Animator, Binder, Controller, Crowd, CrowdPass, Parameter, Step, Switch, Trigger,
};
use sinew_pose::{Affine, Plan, Pose, Skin};

use crate::Result;
use crate::scene::{CHARACTERS, STEP, Scene, Walker};
use crate::timing::Group;

const LOCOMOTION: &str = include_str!("../controllers/locomotion.toml");
const UPPER_LAYERS: &str = include_str!("../controllers/upper_layers.toml");
const HERO: &str = include_str!("../controllers/hero.toml");

/// Three clips blended, to model matrices, with root motion and events.
pub(crate) fn locomotion<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    #[cfg(feature = "bevy")]
    crate::bevy::add_locomotion(group, scene);
    let crowd = walking_crowd(scene).expect("the controller suits the mannequin");
    group.note(format!("{} bytes a character", crowd.members()[0].size_in_bytes()));
    add_every_way(scene, group, crowd, None);
}

/// That, under a masked override and an additive layer, to skinning palettes.
pub(crate) fn layered<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let crowd = layered_crowd(scene).expect("the controller suits the mannequin");
    add_every_way(scene, group, crowd, Some(&scene.skin));
}

fn add_every_way<'a>(
    scene: &'a Scene,
    group: &mut Group<'a>,
    crowd: Crowd,
    skin: Option<&'a Skin>,
) {
    type Buffers = (Crowd, Vec<Affine>);
    fn pass<'a>((crowd, out): &'a mut Buffers, skin: Option<&Skin>) -> CrowdPass<'a> {
        match skin {
            Some(skin) => crowd.writing_palettes_to(skin, out),
            None => crowd.writing_to(out),
        }
        .expect("the buffer fits")
    }
    let buffers = || (crowd.clone(), scene.matrices(CHARACTERS));
    let advance = |(crowd, _): &mut Buffers| crowd.advance(STEP).expect("the step is finite");
    group.add("advance and evaluate, crowd", CHARACTERS, buffers(), move |buffers| {
        pass(buffers, skin).update(STEP).expect("the step is finite");
    });
    group.add_after("evaluate, crowd", CHARACTERS, buffers(), advance, move |buffers| {
        pass(buffers, skin).evaluate();
    });
    let (mut pose, mut matrices) =
        (Pose::new(crowd.members()[0].controller().rig()), scene.matrices(1));
    group.add_after(
        "evaluate, one at a time",
        CHARACTERS,
        buffers(),
        advance,
        move |(crowd, out)| {
            for (animator, out) in
                crowd.members_mut().iter_mut().zip(out.chunks_mut(scene.joints()))
            {
                animator.evaluate(&mut pose);
                pose.write_model_matrices(if skin.is_some() { &mut matrices } else { out });
                skin.inspect(|skin| skin.write_palette(&matrices, out));
            }
        },
    );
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
    crowd_as_planned(scene, &toml::from_str(LOCOMOTION)?, Scene::locomotion)
}

/// The same, with the upper layers.
pub(crate) fn layered_crowd(scene: &Scene) -> Result<Crowd> {
    let mut desc: ControllerDesc = toml::from_str(LOCOMOTION)?;
    let upper: ControllerDesc = toml::from_str(UPPER_LAYERS)?;
    desc.clips.extend(upper.clips);
    desc.layers.extend(upper.layers);
    crowd_as_planned(scene, &desc, Scene::layered)
}

type Describe = fn(&Scene, Walker, &mut Plan);

fn crowd_as_planned(scene: &Scene, desc: &ControllerDesc, describe: Describe) -> Result<Crowd> {
    let controller = bind(scene, desc)?;
    let mut crowd = Crowd::new(&controller, CHARACTERS);
    for (animator, walker) in crowd.members_mut().iter_mut().zip(&scene.walkers) {
        let [_, walk, run] = walker.weights;
        animator.set(controller.float("moving")?, walk + run)?;
        animator.set(controller.float("running")?, run / (walk + run))?;
        for state in desc.layers.iter().flat_map(|layer| layer.states.keys()) {
            animator.switch(Switch::to(controller.state(state)?).at_normalized(walker.phase))?;
        }
    }
    crowd.update(0.0)?;
    let gap = gap_to_plans(scene, &crowd, describe);
    assert!(gap < 5e-4, "the controller's poses are {gap} m from the other contenders'");
    Ok(crowd)
}

/// The furthest that the crowd puts any joint from where the scene's Plans do, in metres.
/// The controller takes the root's travel out, so both are measured from the root.
fn gap_to_plans(scene: &Scene, crowd: &Crowd, describe: Describe) -> f32 {
    let (mut pose, mut plan, mut gap) = (Pose::new(scene.library.rig()), Plan::new(), 0_f32);
    let rig = &scene.model.rig;
    let place = |matrices: &[Affine], joint| {
        let root = rig.lineage(joint).last().unwrap_or(joint);
        matrices[joint].translation() - matrices[root].translation()
    };
    for (character, &walker) in scene.walkers.iter().enumerate() {
        describe(scene, walker, plan.clear());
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
