//! A playable scene: climb the stairs, vault the wall, and fight the three who wait beyond it.
//!
//! | Keys | Gamepad | Does |
//! |---|---|---|
//! | WASD, with Shift to run | Left stick | Moves |
//! | Q, E | Right stick | Turns |
//! | Space | South | Vaults a wall that is just ahead |
//! | F | West | Attacks |
//! | Tab | North | Changes outfit |

mod enemies;
mod hero;
mod level;
#[allow(unreachable_pub, reason = "another example shares it")]
#[path = "../../../sinew/examples/enemies/scene/mind.rs"]
mod mind;

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use hero::Hero;

fn main() {
    // The characters are in `crates/sinew/assets`. Watching for changes gives hot reload.
    let assets = AssetPlugin { file_path: "..".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), SinewPlugin))
        .add_plugins((level::plugin, hero::plugin, enemies::plugin))
        .add_systems(Update, (follow, show_score).after(hero::stand))
        .run();
}

fn follow(
    hero: Single<&Transform, With<Hero>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Hero>)>,
    time: Res<Time>,
) {
    let eye = hero.transform_point(Vec3::new(-2.2, 1.9, -3.2));
    let wanted = Transform::from_translation(eye)
        .looking_at(hero.transform_point(Vec3::new(0.0, 0.9, 1.0)), Vec3::Y);
    camera.translation.smooth_nudge(&wanted.translation, 10.0, time.delta_secs());
    camera.rotation.smooth_nudge(&wanted.rotation, 10.0, time.delta_secs());
}

fn show_score(hero: Single<(&Hero, &Animator, &Transform)>, mut window: Single<&mut Window>) {
    let (hero, animator, place) = *hero;
    let Some(animator) = animator.get() else { return };
    let states: Vec<_> = animator.layers().map(|layer| layer.current().name()).collect();
    let hint = if level::ledge_ahead(place).is_some() { " | Space to vault" } else { "" };
    let (Hero { hits, hurts, .. }, Vec3 { y, z, .. }) = (hero, place.translation);
    let title = format!("{states:?} | {z:.0} m along, {y:.1} up | hit {hits}, hurt {hurts}{hint}");
    if window.title != title {
        window.title = title;
    }
}
