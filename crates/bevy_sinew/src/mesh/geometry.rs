//! From Sinew's meshes to Bevy's.

use bevy_asset::RenderAssetUsages;
use bevy_math::Vec3;
use bevy_mesh::morph::{MAX_MORPH_WEIGHTS, MorphAttributes};
use bevy_mesh::{Indices, Mesh, PrimitiveTopology, VertexAttributeValues as Values};
use sinew::outfit::WornMesh;
use sinew::pose::Influence;

use crate::ToBevy;

pub(super) fn convert(worn: &WornMesh) -> Mesh {
    let source = worn.mesh();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    mesh.insert_indices(Indices::U32(source.triangles.as_flattened().to_vec()));

    let vectors = |all: &[sinew::Vec3]| Values::Float32x3(all.iter().map(|&v| v.into()).collect());
    let vertices = source.influences.chunks(source.influences_per_vertex().max(1));
    let (joints, weights) = vertices.map(heaviest_four).unzip();
    let attributes = [
        (Mesh::ATTRIBUTE_POSITION, vectors(&source.positions)),
        (Mesh::ATTRIBUTE_NORMAL, vectors(&source.normals)),
        (Mesh::ATTRIBUTE_TANGENT, source.tangents.clone().into()),
        (Mesh::ATTRIBUTE_UV_0, source.uvs.clone().into()),
        (Mesh::ATTRIBUTE_COLOR, source.colors.clone().into()),
        (Mesh::ATTRIBUTE_JOINT_INDEX, Values::Uint16x4(joints)),
        (Mesh::ATTRIBUTE_JOINT_WEIGHT, Values::Float32x4(weights)),
    ];
    for (attribute, values) in attributes.into_iter().filter(|(_, values)| !values.is_empty()) {
        mesh.insert_attribute(attribute, values);
    }

    if source.morph_targets.len() > MAX_MORPH_WEIGHTS {
        let name = worn.name();
        tracing::warn!("Bevy shows only the first {MAX_MORPH_WEIGHTS} morph targets of `{name}`");
    }
    if !source.morph_targets.is_empty() {
        let at = |all: &[sinew::Vec3], i: usize| all.get(i).map_or(Vec3::ZERO, |v| v.to_bevy());
        let offsets = source.morph_targets.iter().take(MAX_MORPH_WEIGHTS).flat_map(|target| {
            (0..source.positions.len()).map(|vertex| {
                let (position, normal) =
                    (at(&target.positions, vertex), at(&target.normals, vertex));
                MorphAttributes::new(position, normal, Vec3::ZERO)
            })
        });
        mesh.set_morph_targets(offsets.collect());
    }
    // A rigid mesh has none, and needs none.
    _ = mesh.generate_skinned_mesh_bounds();
    mesh
}

/// Bevy skins with four joints a vertex.
fn heaviest_four(influences: &[Influence]) -> ([u16; 4], [f32; 4]) {
    let mut kept = [Influence::default(); 4];
    for &influence in influences {
        if let Some(place) = kept.iter().position(|other| influence.weight > other.weight) {
            kept[place..].rotate_right(1);
            kept[place] = influence;
        }
    }
    let sum = kept.iter().map(|influence| influence.weight).sum::<f32>().max(f32::MIN_POSITIVE);
    (kept.map(|influence| influence.joint), kept.map(|influence| influence.weight / sum))
}

#[test]
fn the_four_heaviest_joints_share_all_the_weight() {
    let weights = [0.125, 0.25, 0.0625, 0.375, 0.25];
    let influences: Vec<_> =
        (0..).zip(weights).map(|(joint, weight)| Influence { joint, weight }).collect();
    assert_eq!(heaviest_four(&influences), ([3, 1, 4, 0], [0.375, 0.25, 0.25, 0.125]));
    assert_eq!(heaviest_four(&influences[1..2]), ([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]));
}
