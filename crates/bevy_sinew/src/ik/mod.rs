//! Touching the world: reaching, looking, standing on the ground and arriving at a place.

mod feet;
mod matching;
mod targets;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::GlobalTransform;

pub use feet::{Feet, FootPlacement};
pub use matching::MatchTarget;
pub(crate) use matching::start_matches;
pub(crate) use targets::Aims;
pub use targets::{IkTargets, LookAt, Reach, Target};

use crate::problem::Problems;
use crate::{Animator, Joints, SinewSystems, ToSinew};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (targets::aim, tell_placements).in_set(SinewSystems::Reach));
    app.add_observer(feet::let_go);
}

/// Where entities are now. Their `GlobalTransform` is from the last frame.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's> {
    transforms: TransformHelper<'w, 's>,
    problems: Res<'w, Problems>,
}

impl Places<'_, '_> {
    fn of(&self, entity: Entity) -> Option<GlobalTransform> {
        self.transforms.compute_global_transform(entity).ok()
    }

    /// From the model's space into the world. One that is scaled to nothing has none.
    fn placement(&self, character: Entity, joints: &Joints) -> Option<sinew::Transform> {
        let matrix = self.of(character)?.to_sinew() * joints.model_space;
        matrix.inverse().map(|_| matrix.to_transform())
    }
}

/// For the goals and matches that the game sets on an animator itself.
pub(crate) fn tell_placements(mut all: Query<(Entity, &mut Animator, &Joints)>, places: Places) {
    for (entity, mut animator, joints) in &mut all {
        if animator.get().is_some_and(|own| own.is_matching_target() || own.needs_ik())
            && let (Some(own), Some(place)) = (animator.get_mut(), places.placement(entity, joints))
        {
            places.problems.check(entity, own.set_placement(place));
        }
    }
}
