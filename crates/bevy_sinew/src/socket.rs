//! The game's own entities on a character's joints.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;

use crate::problem::Problems;
use crate::{Character, Joints, ModelPose, ToBevy, ToSinew};

/// Keeps a child of a character on one of its joints, in any [`Skeleton`](crate::Skeleton) that is
/// posed and through reloads. It has the joint's axes and the model's units, as in [`sinew::Socket`].
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Socket {
    joint: String,
    offset: Transform,
    /// What it was last looked for in, and what was found.
    found: Option<(Character, Option<sinew::Socket>)>,
}

impl Socket {
    /// On a joint, which is found as by [`sinew::Rig::joint`].
    pub fn new(joint: impl Into<String>) -> Self {
        Self { joint: joint.into(), offset: Transform::IDENTITY, found: None }
    }

    /// Moves, turns and scales it within the joint's space.
    #[must_use]
    pub fn offset(self, offset: Transform) -> Self {
        Self { offset, found: None, ..self }
    }

    pub(crate) fn find(
        &self,
        character: &Character,
    ) -> Result<sinew::Socket, sinew::outfit::Error> {
        sinew::Socket::new(character.rig(), &self.joint)?.offset(self.offset.to_sinew())
    }
}

/// Equal if they are in the same place.
impl PartialEq for Socket {
    fn eq(&self, other: &Self) -> bool {
        (&self.joint, self.offset) == (&other.joint, other.offset)
    }
}

pub(crate) fn follow(
    mut sockets: Query<(Entity, &mut Socket, Option<&ChildOf>, &mut Transform)>,
    characters: Query<(&Joints, &ModelPose)>,
    problems: Res<Problems>,
) {
    sockets.par_iter_mut().for_each(|(entity, mut socket, parent, mut transform)| {
        let Some((joints, pose)) = parent.and_then(|parent| characters.get(parent.0).ok()) else {
            let remedy = "make it a child of the entity with the `Animator` or `Player`";
            return problems.report(entity, format_args!("a `Socket` has no character; {remedy}"));
        };
        let Some(character) = joints.character().filter(|_| !pose.matrices().is_empty()) else {
            return;
        };
        if socket.found.as_ref().is_none_or(|(known, _)| known != character) {
            socket.found =
                Some((character.clone(), problems.check(entity, socket.find(character))));
        }
        if let Some((_, Some(found))) = &socket.found {
            let matrix = joints.model_space * found.matrix(pose.matrices());
            transform.set_if_neq(matrix.to_transform().to_bevy());
        }
    });
}
