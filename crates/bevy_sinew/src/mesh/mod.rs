//! What is drawn: scenes from Bevy's glTF loader, and the meshes that Sinew spawns.

mod dress;
mod follow;
mod gallery;
mod geometry;
#[cfg(any(feature = "pbr", feature = "sprites"))]
mod image;
mod outfit;
#[cfg(feature = "pbr")]
mod pbr;
mod scene;
mod visibility;

use bevy_app::prelude::*;
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;

pub use dress::WornMesh;
pub use outfit::{Garment, Outfit};
#[cfg(feature = "pbr")]
pub use pbr::OwnMaterial;
pub(crate) use scene::Scenes;
#[cfg(feature = "sprites")]
pub(crate) use {gallery::Made, image::decode};

use crate::{Joint, Joints, SinewSystems, Socket, skeleton, socket};

pub(crate) fn plugin(app: &mut App) {
    app.register_required_components::<Joints, Outfit>();
    app.register_required_components::<Joints, dress::Dressed>();
    app.register_required_components::<Joints, Visibility>();
    app.register_required_components::<Joint, Visibility>();
    app.register_required_components::<Socket, Visibility>();
    app.init_resource::<gallery::Gallery>();

    let dress = (gallery::forget_unloaded, dress::dress).chain().in_set(SinewSystems::Spawn);
    app.add_systems(SpawnScene, dress.after(skeleton::build).before(skeleton::announce));
    let cull = (visibility::cull::<sinew::Animator>, visibility::cull::<sinew::Player>);
    app.add_systems(PostUpdate, cull.before(SinewSystems::Reach));
    let write = (follow::morph_scenes, follow::morph_worn, follow::pose_worn.after(socket::follow));
    app.add_systems(PostUpdate, write.in_set(SinewSystems::Write));

    #[cfg(feature = "pbr")]
    pbr::plugin(app);
    #[cfg(not(feature = "pbr"))]
    app.add_systems(SpawnScene, dress::ask_for_pbr.after(SinewSystems::Spawn));
}
