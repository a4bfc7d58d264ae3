//! Handing a pose to meshes.

use std::sync::Arc;

use bevy_camera::primitives::Aabb;
use bevy_ecs::prelude::*;
use bevy_mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy_transform::prelude::Transform;
use sinew::Affine;
use sinew::pose::MeshBounds;

use crate::{Joint, Joints, ModelPose, ToBevy, WornMesh};

/// On a mesh whose joints have no entities.
#[derive(Component)]
pub(super) struct Palette {
    /// From the mesh's space into the model's, for each joint of its skin.
    pub matrices: Vec<Affine>,
    /// `None` for a rigid mesh.
    bounds: Option<Arc<MeshBounds>>,
    morph_weights: Vec<f32>,
}

impl Palette {
    pub(super) fn rigid() -> Self {
        Self { matrices: Vec::new(), bounds: None, morph_weights: Vec::new() }
    }

    pub(super) fn skinned(bounds: Arc<MeshBounds>) -> Self {
        Self { bounds: Some(bounds), ..Self::rigid() }
    }
}

pub(super) fn pose_worn(
    characters: Query<(&Joints, Ref<ModelPose>)>,
    mut meshes: Query<(&WornMesh, &mut Palette, &mut Transform, Option<&mut Aabb>)>,
) {
    meshes.par_iter_mut().for_each(|(worn, palette, mut transform, aabb)| {
        let Ok((joints, pose)) = characters.get(worn.character()) else { return };
        if !pose.is_changed() && !palette.is_added() {
            return;
        }
        let (source, Palette { matrices, bounds, morph_weights }) =
            (worn.source(), palette.into_inner());
        matrices.resize(source.skin().joints.len(), Affine::IDENTITY);
        source.skin().write_palette(pose.matrices(), matrices);
        let mut place = joints.model_space;
        match (bounds, aabb) {
            (None, _) => place = place * matrices[0],
            (Some(bounds), Some(mut aabb)) => {
                morph_weights.clear();
                morph_weights.extend(source.morph_weights(pose.morph_weights()));
                let posed = bounds.posed(matrices, morph_weights);
                *aabb = Aabb::from_min_max(posed.min.to_bevy(), posed.max.to_bevy());
            }
            (Some(_), None) => {}
        }
        transform.set_if_neq(place.to_transform().to_bevy());
    });
}

pub(super) fn morph_worn(
    poses: Query<Ref<ModelPose>>,
    mut meshes: Query<(&WornMesh, &mut MeshMorphWeights)>,
) {
    for (worn, mut own) in &mut meshes {
        if let Ok(pose) = poses.get(worn.character())
            && (pose.is_changed() || own.is_added())
            && let MeshMorphWeights::Value { weights } = &mut *own
        {
            let posed = worn.source().morph_weights(pose.morph_weights());
            weights.iter_mut().zip(posed).for_each(|(weight, posed)| *weight = posed);
        }
    }
}

pub(super) fn morph_scenes(
    characters: Query<(&Joints, &ModelPose), Changed<ModelPose>>,
    mut nodes: Query<(&Joint, &mut MorphWeights)>,
) {
    for (joint, mut weights) in &mut nodes {
        let Ok((joints, pose)) = characters.get(joint.character) else { continue };
        let morphs = joints.character().into_iter().flat_map(|own| own.rig().morphs());
        let posed =
            morphs.zip(pose.morph_weights()).filter(|(morph, _)| morph.joint == joint.index);
        weights.weights_mut().iter_mut().zip(posed).for_each(|(own, (_, &posed))| *own = posed);
    }
}
