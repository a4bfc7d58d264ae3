//! Enemies with a gameplay state machine, on a navigation mesh.
//!
//! `cargo run --example enemies --features nav` tells what they do, and `sinew demo enemies` draws
//! it. Their states are in `scene/mind.rs`, and the game's loop is in `scene/mod.rs`.

#[allow(unreachable_pub, unused, reason = "`sinew demo enemies` shares it, and draws it too")]
mod scene;

use scene::{Enemy, Mood, Scene};
use sinew::gameplay::Outcome;

fn main() -> Outcome {
    let mut scene = Scene::new()?;
    while scene.seconds() < Scene::SECONDS {
        let before: Vec<Mood> = scene.enemies().iter().map(Enemy::mood).collect();
        scene.update(1.0 / 50.0)?;
        for (index, (enemy, before)) in scene.enemies().iter().zip(before).enumerate() {
            let (mood, seconds) = (enemy.mood(), scene.seconds());
            if mood != before {
                let metres = enemy.agent().position().distance(scene.player().position());
                println!("{seconds:5.2} s  enemy {index}: {mood:?} at {metres:.1} m");
            }
        }
    }
    assert!(scene.enemies().iter().all(|enemy| enemy.hits() > 0 && enemy.mood() == Mood::Idle));
    Ok(())
}
