//! Target matching that waits for its state.

use bevy_ecs::prelude::*;
use sinew::ik::TargetMatch;

use super::Places;
use crate::{Animator, Joints};

/// Bends an [`Animator`]'s root motion to a place in the world, once it has finished fading into a
/// state. The component then removes itself, so insert it as you set the trigger.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct MatchTarget {
    state: String,
    target: TargetMatch,
}

impl MatchTarget {
    /// Waits for the state of this name, in whichever layer has it.
    pub fn new(state: impl Into<String>, target: TargetMatch) -> Self {
        Self { state: state.into(), target }
    }
}

pub(crate) fn start_matches(
    mut commands: Commands,
    mut waiting: Query<(Entity, &mut Animator, &MatchTarget, &Joints)>,
    places: Places,
) {
    for (entity, mut animator, MatchTarget { state, target }, joints) in &mut waiting {
        let Some(own) = animator.get_mut() else { continue };
        let outcome = own.controller().state(state).and_then(|state| {
            let layer =
                own.layers().find(|own| own.current().id() == state && own.next().is_none());
            match (layer.map(|layer| layer.id()), places.placement(entity, joints)) {
                (Some(layer), Some(place)) => {
                    own.match_target(layer, place, *target).map(|()| true)
                }
                _ => Ok(false),
            }
        });
        if places.problems.check(entity, outcome) != Some(false) {
            commands.entity(entity).remove::<MatchTarget>();
        }
    }
}
