use bevy_asset::prelude::*;
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_sinew::WornMesh;
use bevy_sinew::prelude::*;
use bevy_transform::prelude::*;

use crate::bodies::spawn_scene;
use crate::stage::{Stage, assert_near, fixture};

fn worn(stage: &mut Stage, hero: Entity, name: &str) -> Vec<Entity> {
    let mut meshes = stage.all::<WornMesh>();
    meshes.retain(|&mesh| {
        let worn = stage.the::<WornMesh>(mesh);
        worn.character() == hero && worn.source().name() == name
    });
    meshes
}

fn change(stage: &mut Stage, hero: Entity, change: impl FnOnce(&mut Outfit)) {
    change(&mut stage.get_mut(hero).unwrap());
    stage.frames(1);
}

#[test]
fn a_swap_changes_only_its_slot_and_copies_no_mesh() {
    let mut stage = Stage::new();
    let armour = Garment::new(stage.loaded("gear.glb")).only("Armour");
    let hero = stage.walker(());
    stage.frames(16);
    let face = worn(&mut stage, hero, "Face");

    let mut shown = Vec::new();
    for _ in 0..2 {
        change(&mut stage, hero, |outfit| outfit.wear("Body", armour.clone()));
        assert_eq!(worn(&mut stage, hero, "Body"), []);
        let mesh = worn(&mut stage, hero, "Armour")[0];
        assert!(stage.the::<SkinnedMesh>(mesh).joints.contains(&stage.joint(hero, "Chest")));
        shown.push(stage.the::<Mesh3d>(mesh).id());
        change(&mut stage, hero, |outfit| outfit.take_off("Body"));
        assert_eq!(worn(&mut stage, hero, "Armour"), []);
        assert_ne!(worn(&mut stage, hero, "Body"), []);
    }
    assert_eq!(shown[0], shown[1]);
    assert_eq!(worn(&mut stage, hero, "Face"), face);
    assert_eq!(stage.state(hero), ("Walk".into(), 20.0 / 64.0));
}

#[test]
fn a_prop_that_loads_late_is_held_in_every_skeleton() {
    let mut stage = Stage::new();
    let heroes = [Skeleton::Spawned, Skeleton::SocketsOnly].map(|kind| stage.walker(kind));
    let gear: Handle<Character> = stage.resource::<Assets<Character>>().reserve_handle();
    let sword = Garment::new(gear.clone()).only("Sword").held_at(Socket::new("RightHandSocket"));
    heroes.iter().for_each(|&hero| change(&mut stage, hero, |own| own.wear("hand", sword.clone())));
    assert_eq!(worn(&mut stage, heroes[0], "Sword"), []);

    stage.resource_mut::<Assets<Character>>().insert(&gear, sinew::builtin::gear().into()).unwrap();
    stage.frames(10);
    let grip = stage.position(stage.joint(heroes[0], "RightHandSocket"));
    for hero in heroes {
        let sword = worn(&mut stage, hero, "Sword")[0];
        assert_near(stage.position(sword), grip);
    }
}

#[test]
fn what_does_not_fit_is_reported_and_the_old_garment_stays() {
    let mut stage = Stage::new();
    stage.add("arm.fbx", fixture!("arm.fbx"));
    let (gear, arm) = (stage.loaded("gear.glb"), stage.loaded("arm.fbx"));
    let hero = stage.walker(Outfit::default().with("chest", Garment::new(gear).only("Armour")));
    stage.frames(1);
    let armour = worn(&mut stage, hero, "Armour");

    change(&mut stage, hero, |outfit| outfit.wear("chest", Garment::new(arm)));
    change(&mut stage, hero, |outfit| outfit.hide("Fase"));
    let problems = stage.problems();
    assert!(
        problems[0].contains("the wearer lacks") && problems[1].contains("`Face`"),
        "{problems:?}"
    );
    assert!(!armour.is_empty() && worn(&mut stage, hero, "Armour") == armour);
}

#[test]
fn a_scenes_own_mesh_is_hidden_while_another_takes_its_slot() {
    let mut stage = Stage::new();
    let armour = Garment::new(stage.loaded("gear.glb")).only("Armour");
    let hero = stage.walker(Skeleton::Scene);
    stage.frames(1);
    spawn_scene(&mut stage, hero, Transform::IDENTITY);
    change(&mut stage, hero, |outfit| outfit.wear("Body", armour));

    let body = stage.the::<Children>(stage.joint(hero, "Body"))[0];
    assert_eq!(stage.the::<Visibility>(body), Visibility::Hidden);
    let mesh = worn(&mut stage, hero, "Armour")[0];
    assert!(stage.the::<SkinnedMesh>(mesh).joints.contains(&stage.joint(hero, "Chest")));

    change(&mut stage, hero, |outfit| outfit.take_off("Body"));
    assert_eq!(stage.the::<Visibility>(body), Visibility::Inherited);
    assert_eq!(stage.all::<WornMesh>(), []);
}
