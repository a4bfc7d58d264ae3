use bevy_asset::prelude::*;
use bevy_camera::primitives::Aabb;
use bevy_camera::{Camera, Projection};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_sinew::prelude::*;
use bevy_sinew::{Joint, WornMesh};
use bevy_transform::prelude::*;

use crate::stage::{Stage, assert_near, pose_of};

/// Checks that every joint's entity is where Sinew alone puts it, within the entity `space`.
#[track_caller]
fn assert_posed(stage: &Stage, hero: Entity, space: Entity) {
    for (index, matrix) in pose_of(stage.animator(hero)).model_matrices().iter().enumerate() {
        let expected =
            stage.the::<GlobalTransform>(space).transform_point(matrix.translation().to_bevy());
        assert_near(stage.position(stage.the::<Joints>(hero).entity(index).unwrap()), expected);
    }
}

fn is_posed(stage: &Stage, hero: Entity) -> bool {
    stage.the::<ModelPose>(hero).matrices() == pose_of(stage.animator(hero)).model_matrices()
}

/// Spawns a character's nodes under a new entity, as Bevy's glTF loader would, and returns that.
pub(crate) fn spawn_scene(stage: &mut Stage, hero: Entity, place: Transform) -> Entity {
    let character = stage.the::<Animator>(hero).character().unwrap().clone();
    // It has the name of the top node, as scenes often do.
    let scene = stage.spawn((Name::new("Root"), place, ChildOf(hero))).id();
    let mut nodes = Vec::new();
    for (index, joint) in character.rig().joints().iter().enumerate() {
        let parent = ChildOf(joint.parent.map_or(scene, |parent| nodes[parent]));
        let mut node = stage.spawn((Name::new(joint.name.clone()), joint.rest.to_bevy(), parent));
        let morphs = character.rig().morphs().iter().filter(|morph| morph.joint == index).count();
        if morphs > 0 {
            node.insert(MorphWeights::new(vec![0.0; morphs], None).unwrap());
        }
        for _ in character.model().parts.iter().filter(|part| part.joint == index) {
            node.with_child((Name::new(joint.name.clone()), Mesh3d::default()));
        }
        nodes.push(node.id());
    }
    scene
}

#[test]
fn one_component_spawns_the_model_and_moves_every_joint() {
    let mut stage = Stage::new();
    let heroes = [stage.walker(Transform::from_xyz(3.0, 0.0, 1.0)), stage.walker(())];
    stage.frames(20);
    heroes.iter().for_each(|&hero| assert_posed(&stage, hero, hero));

    let model = stage.the::<Animator>(heroes[0]).character().unwrap().model().clone();
    assert_eq!(stage.all::<WornMesh>().len(), 2 * model.parts.len());
    assert_eq!(stage.resource::<Assets<Mesh>>().len(), model.parts.len());
    for mesh in stage.all::<SkinnedMesh>() {
        let worn = stage.the::<WornMesh>(mesh);
        let joints = stage.the::<Joints>(worn.character());
        let expected = worn.source().skin().joints.iter().map(|&j| joints.entity(j).unwrap());
        assert_eq!(stage.the::<SkinnedMesh>(mesh).joints, Vec::from_iter(expected));
    }

    heroes.iter().for_each(|&hero| assert!(stage.despawn(hero)));
    assert_eq!(stage.all::<Transform>(), []);
}

#[test]
fn a_mixed_crowd_gets_the_bits_that_each_would_alone() {
    let mut stage = Stage::new();
    stage.add("arm.bvh", crate::stage::fixture!("arm.bvh"));
    let arm = stage.loaded("arm.bvh");
    let mut heroes = Vec::new();
    for _ in 0..43 {
        heroes.push(stage.walker(Skeleton::SocketsOnly));
        stage.spawn(Animator::new(arm.clone()));
        stage.frames(1);
    }
    for hero in heroes {
        let alone = pose_of(stage.animator(hero)).model_matrices();
        assert_eq!(stage.the::<ModelPose>(hero).matrices(), alone);
    }
    assert_eq!(stage.problems(), [""; 0]);
}

#[test]
fn a_scene_is_driven_whenever_it_appears_and_however_it_is_turned() {
    let mut stage = Stage::new();
    let hero = stage.walker(Skeleton::Scene);
    stage.frames(2);
    let backwards = Transform::from_rotation(Quat::from_rotation_y(180_f32.to_radians()));
    for _ in 0..2 {
        let scene = spawn_scene(&mut stage, hero, backwards);
        stage.frames(1);
        let start = stage.position(hero);
        stage.frames(32);
        assert_posed(&stage, hero, scene);
        assert_near(stage.position(hero) - start, Vec3::Z * -0.7);
        assert_eq!(stage.all::<WornMesh>(), []);
        stage.despawn(scene);
    }
    assert_eq!(stage.problems(), [""; 0]);
}

#[test]
fn a_scene_of_another_model_is_reported() {
    let mut stage = Stage::new();
    let hero =
        stage.walker((Skeleton::Scene, children![(Name::new("Rig"), SkinnedMesh::default())]));
    assert!(stage.problems()[0].contains("lacks 67 of the model's 67 joints"));
    assert_eq!(stage.state(hero).0, "Walk");
}

#[test]
fn morph_weights_reach_scenes_and_spawned_meshes() {
    let mut stage = Stage::new();
    let heroes = [Skeleton::Scene, Skeleton::Spawned].map(|skeleton| stage.walker(skeleton));
    heroes.iter().for_each(|&hero| stage.get_mut::<Animator>(hero).unwrap().play("Wave"));
    stage.frames(1);
    spawn_scene(&mut stage, heroes[0], Transform::IDENTITY);
    stage.frames(60);

    let expected = pose_of(stage.animator(heroes[0])).morph_weights().to_vec();
    assert!(expected[0] > 0.5, "it smiles as it waves");
    assert_eq!(stage.the::<MorphWeights>(stage.joint(heroes[0], "Face")).weights(), expected);
    let face = stage.all::<MeshMorphWeights>()[0];
    assert!(matches!(stage.the(face), MeshMorphWeights::Value { weights } if *weights == expected));
}

#[test]
fn with_sockets_only_no_other_joint_has_an_entity_and_nothing_moves_differently() {
    let mut stage = Stage::new();
    let (full, bare) = (stage.walker(()), stage.walker(Skeleton::SocketsOnly));
    let offset = Transform::from_xyz(0.1, 0.0, 0.0);
    let socket = stage.spawn((Socket::new("LeftHand").offset(offset), ChildOf(bare))).id();
    stage.frames(20);

    let hand = stage.the::<GlobalTransform>(stage.joint(full, "LeftHand"));
    assert_near(stage.position(socket), hand.transform_point(offset.translation));
    assert_eq!(stage.all::<Joint>().len(), 67);
    let meshes = stage.all::<WornMesh>();
    let (own, others): (Vec<_>, Vec<_>) =
        meshes.iter().partition(|&&mesh| stage.the::<WornMesh>(mesh).character() == bare);
    assert_eq!(stage.the::<Children>(bare).len(), own.len() + 1);

    // Bevy works the bounds of the others out from their joints' entities.
    let mut boxes = [own, others].map(|meshes: Vec<Entity>| {
        let center = |&mesh: &Entity| {
            stage
                .the::<GlobalTransform>(mesh)
                .transform_point(stage.the::<Aabb>(mesh).center.into())
        };
        Vec::from_iter(meshes.iter().map(center))
    });
    boxes.iter_mut().for_each(|centers| centers.sort_by(|a, b| a.y.total_cmp(&b.y)));
    boxes[0].iter().zip(&boxes[1]).for_each(|(&own, &other)| assert_near(own, other));
}

#[test]
fn a_socket_on_no_joint_or_no_character_is_reported() {
    let mut stage = Stage::new();
    stage.walker(children![Socket::new("LeftHnad")]);
    assert!(stage.problems()[0].contains("`LeftHand`"));
    stage.spawn(Socket::new("LeftHand"));
    assert!(stage.problems()[1].contains("make it a child"));
}

#[test]
fn a_server_moves_characters_without_posing_them() {
    let mut stage = Stage::new();
    let hero = stage.walker(Skeleton::None);
    stage.frames(64);
    assert_near(stage.position(hero), Vec3::Z * 1.4);
    assert!(stage.get::<Children>(hero).is_none());
    assert!(stage.the::<ModelPose>(hero).matrices().is_empty());
}

#[test]
fn ready_is_triggered_once_the_joints_and_meshes_exist() {
    let mut stage = Stage::new();
    let (sender, heard) = std::sync::mpsc::channel();
    stage.add_observer(
        move |ready: On<CharacterReady>, all: Query<&Joints>, meshes: Query<&WornMesh>| {
            let head = all.get(ready.entity).unwrap().get("Head");
            sender.send(head.is_some() && !meshes.is_empty()).unwrap();
        },
    );
    let hero = stage.walker(());
    stage.frames(5);
    assert_eq!(Vec::from_iter(heard.try_iter()), [true]);
    stage.reload(hero, "walker.toml", crate::stage::WALKER);
    stage.frames(5);
    assert_eq!(Vec::from_iter(heard.try_iter()), [true]);
}

#[test]
fn what_no_camera_sees_moves_on_but_is_not_posed() {
    let mut stage = Stage::new();
    let ahead = Transform::from_xyz(0.0, 1.0, 9.0);
    let camera = stage.spawn((Camera::default(), Projection::default(), ahead)).id();
    let behind = Transform::from_xyz(0.0, 0.0, 20.0);
    let seen = stage.walker(());
    let unseen = [stage.walker(behind), stage.walker((behind, Skeleton::SocketsOnly))];
    let handle = stage.load("walker.toml");
    let always = stage
        .spawn((Animator::new(handle).with("speed", 1.0).culling(Culling::Never), behind))
        .id();

    stage.frames(32);
    assert!(is_posed(&stage, seen) && is_posed(&stage, always));
    for hero in unseen {
        assert!(!is_posed(&stage, hero));
        assert_near(stage.position(hero), Vec3::Z * 20.7);
    }

    stage.get_mut::<Transform>(camera).unwrap().translation.z = 30.0;
    stage.frames(2);
    assert!(unseen.iter().all(|&hero| is_posed(&stage, hero)));
}

#[test]
fn distant_characters_take_turns_to_be_posed() {
    let mut stage = Stage::new();
    let heroes: Vec<_> = (0..32).map(|_| stage.walker(PoseEvery(4))).collect();
    stage.frames(1);
    let mut turns = vec![0; heroes.len()];
    for _ in 0..4 {
        stage.frames(1);
        let posed: Vec<_> = (0..heroes.len()).filter(|&at| is_posed(&stage, heroes[at])).collect();
        assert!((4..=12).contains(&posed.len()), "{posed:?}");
        posed.into_iter().for_each(|index| turns[index] += 1);
    }
    assert_eq!(turns, [1; 32]);
}

#[test]
fn a_period_of_zero_keeps_the_first_pose() {
    let mut stage = Stage::new();
    let hero = stage.walker(PoseEvery(0));
    stage.frames(1);
    for _ in 0..4 {
        stage.frames(1);
        assert!(!is_posed(&stage, hero));
    }
}

#[test]
fn a_running_character_can_change_from_any_skeleton_to_any_other() {
    use Skeleton::{None, Scene, SocketsOnly, Spawned};
    let kinds = [None, Scene, SocketsOnly, Spawned];
    let mut stage = Stage::new();
    let hero = stage.walker(Scene);
    stage.frames(1);
    let scene = spawn_scene(&mut stage, hero, Transform::IDENTITY);
    for kind in kinds.into_iter().flat_map(|from| kinds.map(|to| [from, to])).flatten() {
        stage.entity_mut(hero).insert(kind);
        stage.frames(2);
        let has_joints = matches!(kind, Scene | Spawned);
        assert_eq!(stage.all::<Joint>().len(), if has_joints { 67 } else { 0 });
        assert_eq!(stage.all::<WornMesh>().is_empty(), matches!(kind, None | Scene));
        if has_joints {
            assert_posed(&stage, hero, if kind == Scene { scene } else { hero });
        }
    }
}
