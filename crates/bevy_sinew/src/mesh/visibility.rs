//! Telling characters whether they were seen.

use bevy_camera::Camera;
use bevy_camera::visibility::ViewVisibility;
use bevy_ecs::prelude::*;

use super::dress::Dressed;
use crate::{Animated, Driver, ModelPose};

/// Goes by the last frame, since this one's bounds depend on the pose. With no camera or no
/// meshes there is nothing to go by, and a character counts as seen.
pub(super) fn cull<D: Driver>(
    mut characters: Query<(&mut Animated<D>, Ref<Dressed>, &ModelPose)>,
    meshes: Query<&ViewVisibility>,
    cameras: Query<(), With<Camera>>,
) {
    let has_camera = !cameras.is_empty();
    characters.par_iter_mut().for_each(|(mut animated, dressed, pose)| {
        let mut seen = dressed.meshes().filter_map(|mesh| meshes.get(mesh).ok()).peekable();
        let is_known = has_camera && !pose.is_new && !dressed.is_changed() && seen.peek().is_some();
        if let Some(driver) = animated.get_mut() {
            driver.set_visible(!is_known || seen.any(|mesh| mesh.get()));
        }
    });
}
