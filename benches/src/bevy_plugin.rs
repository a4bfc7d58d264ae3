//! The locomotion workload in whole Bevy frames: `bevy_sinew` beside bevy_animation.

use bevy_app::App;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_sinew::prelude::*;
use bevy_transform::prelude::*;
use sinew_assets::{Format, Imported};

use crate::bevy::{add_locomotion, new_app, update};
use crate::controller::walking_crowd;
use crate::scene::{CHARACTERS, Scene};
use crate::timing::Group;

/// Each frame includes propagating every transform. Sinew's also runs a controller, sends its
/// events and applies its root motion. Neither has meshes.
pub(crate) fn locomotion<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    add_locomotion(group, scene);
    let crowd = walking_crowd(scene).expect("the controller suits the mannequin");
    let mut every_joint = app(scene, crowd.members(), || Skeleton::Spawned);
    let gap = gap_to_crowd(&mut every_joint, crowd.clone());
    assert!(gap < 1e-5, "the plugin's joints are {gap} m from the crowd's");
    group.add("bevy_sinew, an entity for every joint", CHARACTERS, every_joint, update);
    let one_socket = || (Skeleton::SocketsOnly, children![Socket::new("RightHandSocket")]);
    let one_socket = app(scene, crowd.members(), one_socket);
    group.add("bevy_sinew, one socket", CHARACTERS, one_socket, update);
}

/// The place of a character in the crowd.
#[derive(Component)]
struct Member(usize);

fn app<B: Bundle>(scene: &Scene, animators: &[sinew::Animator], with: fn() -> B) -> App {
    let mut app = new_app();
    let world = app.add_plugins(SinewPlugin).world_mut();
    let model = Imported::new(scene.model.clone(), Format::Gltf).into();
    let character = Character::new(animators[0].controller().clone(), model);
    let handle = world.resource_mut::<Assets<Character>>().add(character.expect("they are bound"));
    for (index, original) in animators.iter().cloned().enumerate() {
        let mut animator = Animator::new(handle.clone());
        animator.when_loaded(move |new| {
            new.clone_from(&original);
            Ok(())
        });
        world.spawn((animator, Member(index), with()));
    }
    app
}

/// The furthest that any joint's entity is from where a crowd has it after a frame, in metres.
fn gap_to_crowd(app: &mut App, mut crowd: sinew::Crowd) -> f32 {
    update(app);
    crowd.update(crate::scene::STEP).expect("the step is finite");
    let mut characters = app.world_mut().query::<(&Member, &Joints, &GlobalTransform)>();
    let mut gap = 0_f32;
    for (member, joints, place) in characters.iter(app.world()) {
        for (joint, matrix) in crowd.model_matrices(member.0).iter().enumerate() {
            let entity = joints.entity(joint).expect("every joint has one");
            let found = app.world().get::<GlobalTransform>(entity).expect("it was spawned");
            let expected = place.transform_point(matrix.translation().to_bevy());
            gap = gap.max(found.translation().distance(expected));
        }
    }
    gap
}
