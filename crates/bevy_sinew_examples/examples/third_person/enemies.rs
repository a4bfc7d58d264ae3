//! The enemies of `sinew demo enemies`, as entities: each a mind, an agent and an animator.

use bevy::prelude::*;
use bevy_sinew::WornMesh;
use bevy_sinew::prelude::*;
use sinew::nav::{Agent, BakeSettings, Drive, NavMesh, Navigator, Obstacle, cuboid};

use crate::hero::{self, Fist, Gear, Hero};
use crate::level;
use crate::mind::{Context, Mood, mind};

type Enemy = Mind<Mood, Context>;

/// Where each starts, and where it attacks from, beside the hero.
const POSTS: [(Vec3, Vec3); 3] = [
    (Vec3::new(-4.0, 0.0, 31.0), Vec3::new(-1.05, 0.0, 0.2)),
    (Vec3::new(0.0, 0.0, 30.0), Vec3::new(0.0, 0.0, 1.05)),
    (Vec3::new(4.0, 0.0, 31.0), Vec3::new(1.05, 0.0, 0.2)),
];

#[derive(Resource)]
struct Routes(Navigator);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(MindPlugin::<Mood, Context>::default())
        .add_systems(Startup, spawn)
        .add_systems(Update, watch.before(SinewSystems::Advance))
        .add_systems(
            Update,
            (take_hits, walk).chain().after(SinewSystems::Think).before(hero::stand),
        );
}

fn spawn(
    mut commands: Commands,
    (assets, gear): (Res<AssetServer>, Res<Gear>),
    hero: Single<Entity, With<Hero>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let triangles: Vec<_> = level::boxes().flat_map(|place| cuboid(place.to_sinew())).collect();
    commands.insert_resource(Routes(Navigator::new(&NavMesh::bake(
        &triangles,
        &BakeSettings::default(),
    )?)));

    let red = MeshMaterial3d(materials.add(Color::srgb(0.6, 0.15, 0.12)));
    let hero = *hero;
    commands.add_observer(
        move |added: On<Add<WornMesh>>, all: Query<&WornMesh>, mut commands: Commands| {
            if all
                .get(added.entity)
                .is_ok_and(|own| own.character() != hero && own.source().name() == "Body")
            {
                commands.entity(added.entity).insert(red.clone());
            }
        },
    );

    let eyes = commands.spawn((Transform::from_xyz(0.0, 1.6, 0.0), ChildOf(hero))).id();
    for (start, post) in POSTS {
        let animator = Animator::new(assets.load("sinew/assets/fighter.toml"));
        let helmet = Outfit::default().with("head", Garment::new(gear.0.clone()).only("Helmet"));
        let body =
            (animator, RootMotionMode::Report, Skeleton::SocketsOnly, helmet, LookAt::new(eyes));
        // The states hold a handle to a trigger, so they wait for the controller.
        let wake =
            move |ready: On<CharacterReady>, all: Query<&Animator>, mut commands: Commands| {
                let punch =
                    all.get(ready.entity)?.character().ok_or("not loaded")?.trigger("attack")?;
                let mut agent = Agent::new(start.to_sinew(), std::f32::consts::PI)?;
                (agent.settings.drive, agent.settings.stopping_distance) = (Drive::RootMotion, 0.2);
                let (player, side) = (sinew::Vec3::ZERO, 1_f32.copysign(start.x));
                let context = Context { agent, player, side, post: post.to_sinew(), hits: 0 };
                commands.entity(ready.entity).insert_if_new(Enemy::new(mind(punch)?, context));
                Result::<()>::Ok(())
            };
        commands.spawn((body, Transform::from_translation(start))).observe(wake);
    }
    Ok(())
}

/// Tells each mind where the hero is, and asks the clips for the motion that its agent wants.
fn watch(mut enemies: Query<(&mut Enemy, &mut Animator)>, hero: Single<&Transform, With<Hero>>) {
    for (mut enemy, mut animator) in &mut enemies {
        enemy.context.player = hero.translation.to_sinew();
        let agent = &enemy.context.agent;
        let velocity = agent.to_local(agent.desired_velocity());
        animator.set("left", velocity.x);
        animator.set("ahead", velocity.z);
    }
}

/// The fist counts only while the attack's window is open.
fn take_hits(
    mut enemies: Query<&mut Enemy>,
    mut hero: Single<&mut Hero>,
    fist: Single<&GlobalTransform, With<Fist>>,
) -> Result {
    hero.hurts = enemies.iter().map(|enemy| enemy.context.hits).sum();
    for mut enemy in &mut enemies {
        let agent = &mut enemy.context.agent;
        let chest = agent.position().to_bevy() + Vec3::Y * 1.3;
        if hero.is_striking && chest.distance(fist.translation()) < 0.9 {
            (hero.is_striking, hero.hits) = (false, hero.hits + 1);
            agent
                .apply_root_motion(sinew::RootMotion { translation: -sinew::Vec3::Z, yaw: 0.0 })?;
            enemy.machine.request(Mood::Strafe)?;
        }
    }
    Ok(())
}

/// The navigator has the last word on where root motion takes them.
fn walk(
    mut enemies: Query<(&mut Enemy, &LastStep, &mut Transform)>,
    hero: Single<&GlobalTransform, With<Hero>>,
    mut routes: ResMut<Routes>,
    time: Res<Time>,
) -> Result {
    for (mut enemy, step, _) in &mut enemies {
        enemy.context.agent.apply_root_motion(step.root_motion())?;
    }
    let (position, velocity) = (hero.translation().to_sinew(), sinew::Vec3::ZERO);
    routes.0.set_obstacles(&[Obstacle::new(position, 0.4).with_velocity(velocity)])?;
    let agents = enemies.iter_mut().map(|(enemy, ..)| &mut enemy.into_inner().context.agent);
    routes.0.update(time.delta_secs(), agents)?;
    for (enemy, _, mut place) in &mut enemies {
        *place = enemy.context.agent.transform().to_bevy();
    }
    Ok(())
}
