//! The enemies' scene, filmed for `demo`.

use sinew::Pose;
use sinew::builtin::enemies::{Enemy, Scene, WALLS};
use sinew_preview::{Actor, Film, Frame};

use crate::failure::{Failure, Outcome};

/// Linear red, green and blue.
const WALL_COLOR: [f32; 3] = [0.3, 0.32, 0.36];
const ENEMY_COLOR: [f32; 4] = [0.22, 0.06, 0.5, 1.0];
/// Among the mannequin's materials.
const SHIRT: usize = 1;
const TICKS_A_FRAME: u32 = 2;

pub(super) fn film() -> Outcome<Film> {
    let failed = |error| Failure::Message(format!("the scene failed: {error}"));
    let (mut scene, mut film) = (Scene::new().map_err(failed)?, Film::new());
    let mut model = sinew::Model::clone(scene.character().model());
    let player = film.add_model(&model)?;
    model.materials[SHIRT].base_color = ENEMY_COLOR;
    let enemy = film.add_model(&model)?;
    WALLS.into_iter().try_for_each(|wall| film.add_box(wall, WALL_COLOR))?;

    let mut pose = Pose::new(scene.character().rig());
    let hits = |scene: &Scene| scene.enemies().iter().map(Enemy::hits).sum::<u32>();
    while scene.seconds() < Scene::SECONDS {
        let hits_before = hits(&scene);
        for _ in 0..TICKS_A_FRAME {
            scene.update(1.0 / (Film::FPS * TICKS_A_FRAME) as f32).map_err(failed)?;
        }
        let models = [player].into_iter().chain(std::iter::repeat(enemy));
        let actors = scene.cast().zip(models).map(|((agent, animator), model)| {
            animator.evaluate(&mut pose);
            Actor::new(model, pose.model_matrices()).at(agent.transform())
        });
        let frame = Frame::new(actors.collect::<Vec<_>>());
        let moods: Vec<_> = scene.enemies().iter().map(|one| format!("{:?}", one.mood())).collect();
        let events = (hits(&scene) > hits_before).then_some("hit");
        film.push(frame.with_caption(moods.join(", ")).with_events(events))?;
    }
    Ok(film)
}
