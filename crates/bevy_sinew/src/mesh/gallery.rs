//! What has been fitted or made into Bevy's assets, kept for as long as its source is loaded.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_math::Mat4;
use bevy_mesh::Mesh;
use bevy_mesh::skinning::SkinnedMeshInverseBindposes;
use sinew::outfit::{Error, Piece, WornMesh};
use sinew::{Affine, Fitting};

use super::geometry;
use super::outfit::Cut;
use crate::Character;
use crate::asset::CharacterData;

/// Values by the identity of what they were made from. The weak pointer keeps an address from
/// being used again while it is a key.
pub(crate) struct Made<Source, Value>(BTreeMap<usize, (Weak<Source>, Value)>);

impl<Source, Value> Made<Source, Value> {
    pub(crate) fn get(&mut self, source: &Arc<Source>, make: impl FnOnce() -> Value) -> &mut Value {
        let entry = self.0.entry(Arc::as_ptr(source).addr());
        &mut entry.or_insert_with(|| (Arc::downgrade(source), make())).1
    }

    pub(crate) fn forget_unloaded(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

impl<Source, Value> Default for Made<Source, Value> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// The value for `key` in a short list, which is made if it is not there.
pub(super) fn find_or_add<Key: Clone + PartialEq, Value: Clone>(
    list: &mut Vec<(Key, Value)>,
    key: &Key,
    make: impl FnOnce() -> Value,
) -> Value {
    let index = list.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
        list.push((key.clone(), make()));
        list.len() - 1
    });
    list[index].1.clone()
}

#[derive(Resource, Default)]
pub(super) struct Gallery {
    meshes: Made<sinew::pose::Mesh, Handle<Mesh>>,
    binds: Made<sinew::pose::Mesh, Vec<(Vec<Affine>, Handle<SkinnedMeshInverseBindposes>)>>,
    bounds: Made<sinew::pose::Mesh, Arc<sinew::pose::MeshBounds>>,
    /// By the wearer and then the source.
    pieces: Made<CharacterData, Made<CharacterData, Vec<(Cut, Result<Piece, Error>)>>>,
}

impl Gallery {
    pub(super) fn mesh(&mut self, worn: &WornMesh, assets: &mut Assets<Mesh>) -> Handle<Mesh> {
        self.meshes.get(worn.mesh(), || assets.add(geometry::convert(worn))).clone()
    }

    pub(super) fn bounds(&mut self, worn: &WornMesh) -> Arc<sinew::pose::MeshBounds> {
        self.bounds.get(worn.mesh(), || sinew::pose::MeshBounds::new(worn.mesh()).into()).clone()
    }

    pub(super) fn inverse_binds(
        &mut self,
        worn: &WornMesh,
        assets: &mut Assets<SkinnedMeshInverseBindposes>,
    ) -> Handle<SkinnedMeshInverseBindposes> {
        let binds = &worn.skin().inverse_binds;
        let matrices = binds.iter().map(|bind| Mat4::from_cols_array(&bind.to_cols_array()));
        let known = self.binds.get(worn.mesh(), Vec::new);
        find_or_add(known, binds, || assets.add(matrices.collect::<Vec<_>>()))
    }

    pub(super) fn piece(
        &mut self,
        wearer: &Character,
        source: &Character,
        cut: &Cut,
    ) -> Result<Piece, Error> {
        let known = self.pieces.get(&wearer.0, Made::default).get(&source.0, Vec::new);
        find_or_add(known, cut, || {
            let fitting = cut.only.iter().fold(Fitting::of(source.model()), |f, n| f.only(n));
            match &cut.socket {
                Some(socket) => fitting.prop(&socket.find(wearer)?),
                None => fitting.garment(wearer.model()),
            }
        })
    }
}

pub(super) fn forget_unloaded(mut gallery: ResMut<Gallery>) {
    gallery.pieces.forget_unloaded();
    gallery.pieces.0.values_mut().for_each(|(_, by_source)| by_source.forget_unloaded());
    gallery.meshes.forget_unloaded();
    gallery.binds.forget_unloaded();
    gallery.bounds.forget_unloaded();
}
