//! A sprite that walks in four directions, with the arrow keys or WASD.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew_examples::stick;

/// Screen pixels to each of the sheet's.
const ZOOM: f32 = 6.0;

fn main() {
    // The controller and its sheet are those of Sinew's own sprite example.
    let assets = AssetPlugin { file_path: "../sinew/examples/sprout".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets).set(ImagePlugin::default_nearest()), SinewPlugin))
        .insert_resource(ClearColor(Color::srgb(0.85, 0.8, 0.65)))
        .add_systems(Startup, spawn)
        .add_systems(Update, walk.before(SinewSystems::Advance))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Msaa::Off));
    let size = Transform::from_scale(Vec3::splat(ZOOM));
    commands.spawn((Animator::new(assets.load("sprout.toml")), size));
}

fn walk(
    sprout: Single<(&mut Animator, &mut Transform)>,
    (keys, pads): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>),
    time: Res<Time>,
) {
    let ((mut animator, mut place), stick) = (sprout.into_inner(), stick(&keys, &pads));
    place.translation += stick.extend(0.0) * 30.0 * ZOOM * time.delta_secs();
    // At rest it keeps the way that it faced.
    if stick != Vec2::ZERO {
        animator.set("x", stick.x);
        animator.set("y", stick.y);
    }
    animator.when_loaded(move |animator| animator.set_speed(stick.length()));
}
