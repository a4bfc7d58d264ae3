//! Which systems run where.

use bevy_app::prelude::*;
use bevy_app::{AnimationSystems, SceneSpawnerSystems};
use bevy_asset::{AssetApp, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_transform::TransformSystems;

use crate::problem::Problems;
use crate::{
    Character, CharacterLoader, ClipEvent, Problem, advance, animated, ik, pose, problem, skeleton,
    socket,
};

/// Loads and animates characters. Add it after Bevy's `AssetPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewPlugin;

/// The stages of a frame, to order your own systems by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// In `PreUpdate`: characters take up assets that have loaded or changed.
    Load,
    /// In `Update` and `FixedUpdate`, by each character's [`Clock`](crate::Clock): states, events
    /// and root motion. Set parameters before it, and read a [`LastStep`](crate::LastStep) after.
    Advance,
    /// After each `Advance`: [minds](crate::Mind) are updated.
    Think,
    /// In `SpawnScene`: joints and meshes are spawned, or found in a scene.
    Spawn,
    /// In `PostUpdate`: IK targets are found. Put the system that uses [`Feet`](crate::Feet) here.
    Reach,
    /// After `Reach`: each visible character's [`ModelPose`](crate::ModelPose) is computed.
    Pose,
    /// After `Pose`, and before transforms propagate: joints, sockets, morphs and sprites are set.
    Write,
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        use SinewSystems::{Load, Pose, Reach, Spawn, Write};
        app.init_asset::<Character>().init_asset_loader::<CharacterLoader>();
        app.init_resource::<Problems>().add_message::<Problem>().add_message::<ClipEvent>();
        #[cfg(feature = "builtin")]
        crate::asset::embed_builtin(app);

        app.configure_sets(PreUpdate, Load.after(AssetTrackingSystems));
        let load = (animated::load::<sinew::Animator>, animated::load::<sinew::Player>);
        app.add_systems(PreUpdate, (load, animated::refuse_both).chain().in_set(Load));

        add_advance::<false>(app, Update);
        add_advance::<true>(app, FixedUpdate);

        app.configure_sets(SpawnScene, Spawn.after(SceneSpawnerSystems::WorldInstanceSpawn));
        app.add_systems(SpawnScene, (skeleton::build, skeleton::announce).chain().in_set(Spawn));

        let posing = (Reach, Pose, Write).chain().in_set(AnimationSystems);
        app.configure_sets(PostUpdate, posing.before(TransformSystems::Propagate));
        let evaluate = (pose::evaluate::<sinew::Animator>, pose::evaluate::<sinew::Player>);
        app.add_systems(PostUpdate, evaluate.chain().in_set(Pose));
        app.add_systems(PostUpdate, (skeleton::move_joints, socket::follow).chain().in_set(Write));
        app.add_systems(Last, problem::publish);

        ik::plugin(app);
        #[cfg(feature = "mesh")]
        crate::mesh::plugin(app);
        #[cfg(feature = "sprites")]
        crate::sprites::plugin(app);
    }
}

fn add_advance<const FIXED: bool>(app: &mut App, schedule: impl ScheduleLabel + Clone) {
    let systems = (
        ik::tell_placements,
        ik::start_matches,
        advance::advance::<sinew::Animator, FIXED>,
        advance::advance::<sinew::Player, FIXED>,
        advance::deliver::<FIXED>,
    );
    app.configure_sets(schedule.clone(), (SinewSystems::Advance, SinewSystems::Think).chain());
    app.add_systems(schedule, systems.chain().in_set(SinewSystems::Advance));
}
