//! Spawning the meshes that a character shows, and hiding those of a scene that it does not.

use std::collections::BTreeMap;

use bevy_asset::Assets;
use bevy_camera::primitives::Aabb;
use bevy_camera::visibility::{DynamicSkinnedMeshBounds, NoAutoAabb, Visibility};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::morph::{MAX_MORPH_WEIGHTS, MeshMorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh3d};
use sinew::outfit::Piece;
use sinew::pose::UnknownName;

use super::follow::Palette;
use super::gallery::Gallery;
use crate::problem::Problems;
use crate::{Character, Joint, Joints, Outfit, Skeleton, ToBevy};

/// On each mesh that Sinew spawns. Observe its `Add` to give that a material of your own.
#[derive(Component, Clone, Debug)]
pub struct WornMesh {
    character: Entity,
    piece: Piece,
    index: usize,
}

impl WornMesh {
    /// The entity that wears it.
    pub fn character(&self) -> Entity {
        self.character
    }

    /// Its name, geometry and material as they were read.
    pub fn source(&self) -> &sinew::outfit::WornMesh {
        &self.piece.meshes()[self.index]
    }
}

/// What a character has on.
#[derive(Component, Default)]
pub(super) struct Dressed {
    /// By slot, the piece that Sinew draws there and its entities.
    pieces: BTreeMap<String, (Piece, Vec<Entity>)>,
    /// The model of each of the outfit's garments, as it was when they were put on.
    sources: Vec<Option<Character>>,
    scene_meshes: Vec<Entity>,
    /// Those of the scene that the outfit hides or replaces.
    covered: Vec<Entity>,
}

impl Dressed {
    pub(super) fn meshes(&self) -> impl Iterator<Item = Entity> {
        self.pieces.values().flat_map(|(_, meshes)| meshes).chain(&self.scene_meshes).copied()
    }
}

#[derive(SystemParam)]
pub(super) struct Tailor<'w, 's> {
    commands: Commands<'w, 's>,
    gallery: ResMut<'w, Gallery>,
    meshes: ResMut<'w, Assets<Mesh>>,
    binds: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
    children: Query<'w, 's, &'static Children>,
    scene_meshes: Query<'w, 's, (), (With<Mesh3d>, Without<WornMesh>, Without<Joint>)>,
    problems: Res<'w, Problems>,
}

/// An app without Bevy's `MeshPlugin` draws nothing, and skips this.
pub(super) fn dress(
    If(mut tailor): If<Tailor>,
    assets: Res<Assets<Character>>,
    mut characters: Query<(Entity, Ref<Joints>, Ref<Outfit>, &mut Dressed)>,
) {
    for (entity, joints, outfit, mut dressed) in &mut characters {
        let garments = || outfit.slots.values().filter_map(|slot| slot.garment.as_ref());
        let sources = || garments().map(|garment| assets.get(&garment.source));
        let are_the_same = sources().eq(dressed.sources.iter().map(Option::as_ref));
        if !joints.is_changed() && !outfit.is_changed() && are_the_same {
            continue;
        }
        dressed.sources = sources().map(|source| source.cloned()).collect();
        let mut old = std::mem::take(&mut dressed.pieces);
        if joints.is_changed() {
            tailor.despawn(std::mem::take(&mut old));
        }
        let wearer = joints.character().filter(|_| joints.kind() != Skeleton::None);
        let mut chosen = BTreeMap::new();
        if let Some(wearer) = wearer {
            chosen = tailor.choose(entity, wearer, &outfit, &assets, &old);
        }
        tailor.cover_scene(&joints, &mut chosen, &mut dressed);
        for (slot, piece) in chosen {
            let is_on = old.get(&slot).is_some_and(|(worn, _)| *worn == piece);
            let kept = if is_on { old.remove(&slot) } else { None };
            let worn =
                kept.unwrap_or_else(|| (piece.clone(), tailor.spawn(entity, &joints, &piece)));
            dressed.pieces.insert(slot, worn);
        }
        tailor.despawn(old);
    }
}

impl Tailor<'_, '_> {
    /// The piece that should show in each slot.
    fn choose(
        &mut self,
        entity: Entity,
        wearer: &Character,
        outfit: &Outfit,
        assets: &Assets<Character>,
        old: &BTreeMap<String, (Piece, Vec<Entity>)>,
    ) -> BTreeMap<String, Piece> {
        let own = self.problems.check(entity, wearer.0.outfit.as_ref());
        let own = || own.into_iter().flat_map(sinew::Outfit::shown);
        let mut chosen: BTreeMap<_, _> =
            own().map(|(slot, piece)| (slot.to_owned(), piece.clone())).collect();
        for (name, slot) in &outfit.slots {
            if slot.garment.is_none() && !chosen.contains_key(name) {
                let known = own().map(|(slot, _)| slot);
                self.problems.report(entity, UnknownName::new("slot", name, known));
            } else if slot.is_hidden {
                chosen.remove(name);
            } else if let Some(garment) = &slot.garment {
                let fitted = assets.get(&garment.source).and_then(|source| {
                    self.problems.check(entity, self.gallery.piece(wearer, source, &garment.cut))
                });
                let piece = fitted.or_else(|| old.get(name).map(|(piece, _)| piece.clone()));
                chosen.extend(piece.map(|piece| (name.clone(), piece)));
            }
        }
        chosen
    }

    /// A scene draws the model's own pieces: leaves those to it, and hides its other meshes.
    fn cover_scene(
        &mut self,
        joints: &Joints,
        chosen: &mut BTreeMap<String, Piece>,
        dressed: &mut Dressed,
    ) {
        for mesh in dressed.covered.drain(..) {
            self.commands.entity(mesh).try_insert(Visibility::Inherited);
        }
        dressed.scene_meshes.clear();
        let Some((wearer, Skeleton::Scene)) = &joints.made else { return };
        for (slot, own) in wearer.0.outfit.iter().flat_map(sinew::Outfit::shown) {
            let carriers = wearer.rig().joints().iter().enumerate().filter(|(index, joint)| {
                joint.name == slot || joint.name.is_empty() && slot.parse() == Ok(*index)
            });
            let nodes = carriers.filter_map(|(index, _)| joints.entity(index));
            let below = nodes.filter_map(|node| self.children.get(node).ok()).flatten().copied();
            let meshes = below.filter(|&child| self.scene_meshes.contains(child));
            if chosen.get(slot) == Some(own) {
                chosen.remove(slot);
                dressed.scene_meshes.extend(meshes);
            } else {
                dressed.covered.extend(meshes);
            }
        }
        for &mesh in &dressed.covered {
            self.commands.entity(mesh).try_insert(Visibility::Hidden);
        }
    }

    fn spawn(&mut self, character: Entity, joints: &Joints, piece: &Piece) -> Vec<Entity> {
        let worn = |index| WornMesh { character, piece: piece.clone(), index };
        (0..piece.meshes().len()).map(|index| self.spawn_mesh(joints, worn(index))).collect()
    }

    fn spawn_mesh(&mut self, joints: &Joints, worn: WornMesh) -> Entity {
        let (source, mut parent) = (worn.source(), worn.character);
        let (skin, is_rigid) = (source.skin(), source.mesh().influences.is_empty());
        let mesh = Mesh3d(self.gallery.mesh(source, &mut self.meshes));
        let name = Name::new(source.name().to_owned());
        let mut entity = self.commands.spawn((mesh, name, Visibility::Inherited));

        let bones: Option<Vec<_>> = skin.joints.iter().map(|&j| joints.entity(j)).collect();
        match &bones {
            Some(bones) if is_rigid => {
                parent = bones[0];
                entity.insert(skin.inverse_binds[0].to_transform().to_bevy())
            }
            Some(_) => entity.insert(DynamicSkinnedMeshBounds),
            None if is_rigid => entity.insert(Palette::rigid()),
            None => {
                let palette = Palette::skinned(self.gallery.bounds(source));
                entity.insert((palette, Aabb::default(), NoAutoAabb))
            }
        };
        if !is_rigid {
            entity.insert(SkinnedMesh {
                inverse_bindposes: self.gallery.inverse_binds(source, &mut self.binds),
                // Bevy makes room for these, and the palette then fills it.
                joints: bones.unwrap_or_else(|| vec![Entity::PLACEHOLDER; skin.joints.len()]),
            });
        }
        let targets = source.mesh().morph_targets.len().min(MAX_MORPH_WEIGHTS);
        if targets > 0 {
            entity.insert(MeshMorphWeights::Value { weights: vec![0.0; targets] });
        }
        entity.insert((ChildOf(parent), worn)).id()
    }

    fn despawn(&mut self, pieces: BTreeMap<String, (Piece, Vec<Entity>)>) {
        for mesh in pieces.into_values().flat_map(|(_, meshes)| meshes) {
            self.commands.entity(mesh).try_despawn();
        }
    }
}

#[cfg(not(feature = "pbr"))]
pub(super) fn ask_for_pbr(
    spawned: Query<&WornMesh, Added<WornMesh>>,
    cameras: Query<(), With<bevy_camera::Camera3d>>,
    problems: Res<Problems>,
) {
    if let Some(worn) = spawned.iter().next().filter(|_| !cameras.is_empty()) {
        let message = "its meshes have no material; turn on the `pbr` feature of `bevy_sinew`";
        problems.report(worn.character, message);
    }
}
