//! Players beside animators that play the same clips.

use sinew_animator::desc::ControllerDesc;
use sinew_animator::{Binder, Crowd, Performer, Player};

use crate::Result;
use crate::controller::walking_crowd;
use crate::scene::{CHARACTERS, GAITS, STEP, Scene};
use crate::timing::Group;

const UPPER_LAYERS: &str = include_str!("../controllers/upper_layers.toml");

/// Three clips in phase, with root motion and events.
pub(crate) fn locomotion<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let animators = walking_crowd(scene).expect("the controller suits the mannequin");
    let player = animators.animators()[0].controller().player();
    add(group, "Animator", animators);
    add(group, "Player", players(scene, &player).expect("the mannequin has the gaits"));
}

/// That, under a masked override and an additive clip.
pub(crate) fn layered<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let (animators, players) = layered_crowds(scene).expect("the controller suits the mannequin");
    add(group, "Animator", animators);
    add(group, "Player", players);
}

fn add<'a>(group: &mut Group<'a>, name: &'static str, crowd: Crowd<impl Performer + 'a>) {
    group.add(name, CHARACTERS, crowd, |crowd| crowd.update(STEP).expect("the step is finite"));
}

fn layered_crowds(scene: &Scene) -> Result<(Crowd, Crowd<Player>)> {
    let (mut walkers, upper) =
        (walking_crowd(scene)?, toml::from_str::<ControllerDesc>(UPPER_LAYERS)?);
    let mut desc = walkers.animators()[0].controller().desc().clone();
    desc.clips.extend(upper.clips);
    desc.layers.extend(upper.layers);
    let controller = Binder::new(&scene.model).bind(&desc)?;
    let mut animators = Crowd::new(&controller, 0);
    for animator in walkers.animators_mut() {
        animator.set_controller(&controller);
        animators.push(animator.clone())?;
    }

    let mut player = controller.player();
    player.clip_mut("Aim")?.set_layer(1).set_enabled(true).set_weight(0.8)?.set_mask(&["Spine"])?;
    player.clip_mut("Shoot")?.set_layer(2).set_enabled(true).set_weight(0.5)?.set_additive(true)?;
    Ok((animators, players(scene, &player)?))
}

fn players(scene: &Scene, original: &Player) -> Result<Crowd<Player>> {
    let mut crowd = Crowd::of(original, CHARACTERS);
    for (player, walker) in crowd.members_mut().iter_mut().zip(&scene.walkers) {
        player.sync_layer(0, true);
        for (gait, weight) in GAITS.into_iter().zip(walker.weights) {
            let mut clip = player.clip_mut(gait)?;
            clip.set_enabled(true).set_weight(weight)?.set_normalized_time(walker.phase)?;
        }
    }
    Ok(crowd)
}
