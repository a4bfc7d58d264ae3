//! The entities that stand for a character's joints.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use sinew::{Affine, Rig};

#[cfg(feature = "mesh")]
use crate::mesh::Scenes;
use crate::{Character, ModelPose, ToBevy};

/// Which entities a character moves.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skeleton {
    /// [`Scene`](Self::Scene) if the entity has a `WorldAssetRoot`, or else
    /// [`Spawned`](Self::Spawned).
    #[default]
    Auto,
    /// Sinew spawns the model: an entity for each joint, and the meshes.
    Spawned,
    /// Those of a scene at or anywhere below the entity, by their names, whenever it appears.
    #[cfg(feature = "mesh")]
    Scene,
    /// Sinew spawns the meshes and skins them itself. The only joints with entities are those that
    /// you name with a [`Socket`](crate::Socket). This is the fastest.
    SocketsOnly,
    /// None, and no pose is computed: states, events and root motion alone, as on a server.
    None,
}

/// A character's joints, by name.
#[derive(Component, Debug)]
pub struct Joints {
    /// What they were last made for, and how; never [`Skeleton::Auto`].
    pub(crate) made: Option<(Character, Skeleton)>,
    /// By joint, or empty.
    pub(crate) entities: Vec<Option<Entity>>,
    /// From the space of the rig's roots into the character's. A scene may stand between them.
    pub(crate) model_space: Affine,
}

/// Has an entity follow one of a character's joints. Remove it to move that joint yourself.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Joint {
    /// The entity with the animator or player.
    pub character: Entity,
    /// An index into [`Rig::joints`].
    pub index: usize,
}

/// Triggered on a character once its joints and meshes exist, and again after each reload.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterReady {
    /// The character.
    pub entity: Entity,
}

/// The asset that an entity's animator or player runs.
#[derive(Component, Default)]
pub(crate) struct Loaded(pub Option<Character>);

impl Joints {
    /// The entity of a joint, which is found as by [`Rig::joint`], if it has one yet.
    pub fn get(&self, name: &str) -> Option<Entity> {
        self.entity(self.character()?.rig().joint(name).ok()?)
    }

    /// The same, by its index in [`Rig::joints`].
    pub fn entity(&self, index: usize) -> Option<Entity> {
        *self.entities.get(index)?
    }

    pub(crate) fn character(&self) -> Option<&Character> {
        self.made.as_ref().map(|(character, _)| character)
    }

    pub(crate) fn kind(&self) -> Skeleton {
        self.made.as_ref().map_or(Skeleton::None, |&(_, kind)| kind)
    }

    /// Whether its entities would do for `rig`, as after most reloads.
    fn suit(&self, rig: &Rig) -> bool {
        fn shape(rig: &Rig) -> impl Iterator<Item = (&str, Option<usize>)> {
            rig.joints().iter().map(|joint| (joint.name.as_str(), joint.parent))
        }
        self.character().is_some_and(|own| shape(own.rig()).eq(shape(rig)))
    }

    fn release(&self, commands: &mut Commands) {
        for &joint in self.entities.iter().flatten() {
            match self.kind() {
                Skeleton::Spawned => commands.entity(joint).try_despawn(),
                _ => _ = commands.entity(joint).try_remove::<Joint>(),
            }
        }
    }
}

impl Default for Joints {
    fn default() -> Self {
        Self { made: None, entities: Vec::new(), model_space: Affine::IDENTITY }
    }
}

pub(crate) fn build(
    mut commands: Commands,
    mut characters: Query<(Entity, &Loaded, &Skeleton, &mut Joints, &mut ModelPose)>,
    existing: Query<()>,
    #[cfg(feature = "mesh")] scenes: Scenes,
) {
    for (entity, Loaded(loaded), &kind, mut joints, mut pose) in &mut characters {
        let Some(character) = loaded else { continue };
        let kind = match kind {
            #[cfg(feature = "mesh")]
            Skeleton::Auto if scenes.is_root(entity) => Skeleton::Scene,
            Skeleton::Auto => Skeleton::Spawned,
            chosen => chosen,
        };
        // A scene that is reloaded comes back as new entities.
        let first = joints.entities.iter().flatten().next();
        let are_kept = joints.kind() == kind && first.is_none_or(|&first| existing.contains(first));
        if are_kept && joints.character() == Some(character) {
            continue;
        }
        let rig = character.rig();
        if !(are_kept && joints.suit(rig)) {
            if joints.made.is_some() {
                let old = std::mem::take(&mut *joints);
                old.release(&mut commands);
                *pose = ModelPose::default();
                // Until they are gone, joints that were spawned would pass for a scene's.
                #[cfg(feature = "mesh")]
                if (old.kind(), kind) == (Skeleton::Spawned, Skeleton::Scene) {
                    continue;
                }
            }
            match kind {
                Skeleton::Spawned => joints.entities = spawn(&mut commands, entity, rig),
                #[cfg(feature = "mesh")]
                Skeleton::Scene => match scenes.adopt(&mut commands, entity, rig) {
                    Some(found) => *joints = found,
                    None => continue,
                },
                _ => {}
            }
        }
        if kind != Skeleton::None {
            *pose = ModelPose::at_rest(rig, !joints.entities.is_empty());
        }
        joints.made = Some((character.clone(), kind));
    }
}

fn spawn(commands: &mut Commands, character: Entity, rig: &Rig) -> Vec<Option<Entity>> {
    let mut entities: Vec<Option<Entity>> = Vec::with_capacity(rig.joints().len());
    for (index, joint) in rig.joints().iter().enumerate() {
        let parent = joint.parent.and_then(|parent| entities[parent]).unwrap_or(character);
        let (name, rest) = (Name::new(joint.name.clone()), joint.rest.to_bevy());
        let spawned = commands.spawn((Joint { character, index }, name, rest, ChildOf(parent)));
        entities.push(Some(spawned.id()));
    }
    entities
}

pub(crate) fn announce(mut commands: Commands, changed: Query<(Entity, &Joints), Changed<Joints>>) {
    for (entity, _) in changed.iter().filter(|(_, joints)| joints.made.is_some()) {
        commands.trigger(CharacterReady { entity });
    }
}

pub(crate) fn move_joints(
    poses: Query<&ModelPose, Changed<ModelPose>>,
    mut joints: Query<(&Joint, &mut Transform)>,
) {
    // A character's joints mostly lie together, so one look-up serves a run of them.
    let latest = || (Entity::PLACEHOLDER, &[][..]);
    joints.par_iter_mut().for_each_init(latest, |(character, locals), (joint, mut transform)| {
        if *character != joint.character {
            *character = joint.character;
            *locals = poses.get(joint.character).map_or(&[], |pose| &pose.locals);
        }
        if let Some(&local) = locals.get(joint.index) {
            transform.set_if_neq(local);
        }
    });
}
