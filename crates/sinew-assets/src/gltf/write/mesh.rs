use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};
use sinew_pose::{Influence, Mesh, Model, MorphTarget, Part, Vec3};

use super::builder::{Builder, Usage};
use super::material::fraction;
use super::{name_of, object};
use crate::gltf::schema::Component;
use crate::model::{merge_repeats, normalize_weights, unit_or};

const VERTICES: Option<Usage> = Some(Usage::Vertices);

/// A node whose mesh has morph targets, and the rig's morphs that weigh them.
pub(super) struct MorphedNode {
    pub(super) node: usize,
    pub(super) morphs: Range<usize>,
}

/// What a primitive needs of its mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Needs {
    weights: bool,
    uvs: bool,
    /// Every primitive of a glTF mesh has the same number.
    targets: usize,
}

pub(super) fn add_all(builder: &mut Builder, model: &Model, textured: &[bool]) -> Vec<MorphedNode> {
    // A node has one skin and one list of morph weights.
    let mut groups: BTreeMap<_, Vec<&Part>> = BTreeMap::new();
    for part in model.parts.iter().filter(|part| !part.mesh.triangles.is_empty()) {
        groups.entry((part.joint, part.skin, part.first_morph)).or_default().push(part);
    }
    let mut geometries = BTreeMap::new();
    let mut morphed = Vec::new();
    for ((joint, skin, first_morph), parts) in groups {
        let targets = parts.iter().map(|part| part.mesh.morph_targets.len()).max().unwrap_or(0);
        let primitive = |part: &&Part| {
            let uvs = part.material.is_some_and(|material| textured[material]);
            let needs = Needs { weights: skin.is_some(), uvs, targets };
            let geometry = geometries.entry((Arc::as_ptr(&part.mesh), needs));
            let mut primitive = geometry.or_insert_with(|| add(builder, &part.mesh, needs)).clone();
            if let Some(material) = part.material {
                primitive["material"] = material.into();
            }
            primitive
        };
        let primitives = parts.iter().map(primitive).collect();
        let morphs = first_morph..first_morph + targets;
        let mesh = builder.add("meshes", describe(model, joint, primitives, morphs.clone()));
        let node = place(builder, joint, mesh, skin);
        morphed.extend((targets > 0).then_some(MorphedNode { node, morphs }));
    }
    morphed
}

fn describe(model: &Model, joint: usize, primitives: Value, morphs: Range<usize>) -> Value {
    let morphs = Some(&model.rig.morphs()[morphs]).filter(|morphs| !morphs.is_empty());
    let names = morphs.map(|morphs| morphs.iter().map(|morph| &*morph.name).collect::<Value>());
    object([
        ("name", name_of(&model.rig.joints()[joint].name)),
        ("primitives", Some(primitives)),
        ("weights", morphs.map(|morphs| morphs.iter().map(|morph| morph.rest).collect())),
        ("extras", names.map(|names| json!({ "targetNames": names }))),
    ])
}

/// Puts a mesh on a joint's node, or on a new child if that has one already.
fn place(builder: &mut Builder, joint: usize, mesh: usize, skin: Option<usize>) -> usize {
    let taken = builder.item("nodes", joint).get("mesh").is_some();
    let index = if taken { builder.add_node(Some(joint), json!({})) } else { joint };
    let node = builder.item("nodes", index);
    node["mesh"] = mesh.into();
    if let Some(skin) = skin {
        node["skin"] = skin.into();
    }
    index
}

/// Adds a mesh's data, and returns a primitive that lacks only its material.
fn add(builder: &mut Builder, mesh: &Mesh, needs: Needs) -> Value {
    let normals = mesh.normals.iter().map(|&normal| unit_or(normal, Vec3::Y).to_array());
    let tangents = mesh.tangents.iter().map(|&[x, y, z, sign]| {
        let Vec3 { x, y, z } = unit_or(Vec3::new(x, y, z), Vec3::X);
        [x, y, z, if sign < 0.0 { -1.0 } else { 1.0 }]
    });
    let mut uvs: Vec<_> =
        mesh.uvs.iter().map(|uv| uv.map(|c| if c.is_finite() { c } else { 0.0 })).collect();
    if needs.uvs {
        uvs.resize(mesh.positions.len(), [0.0; 2]);
    }
    let mut attributes = object([
        ("POSITION", Some(builder.add_bounded(&arrays(&mesh.positions), VERTICES).into())),
        ("NORMAL", add_attribute(builder, normals)),
        ("TANGENT", add_attribute(builder, tangents)),
        ("TEXCOORD_0", add_attribute(builder, uvs)),
        ("COLOR_0", add_attribute(builder, mesh.colors.iter().map(|color| color.map(fraction)))),
    ]);
    if needs.weights {
        add_influences(builder, mesh, &mut attributes);
    }
    let none = MorphTarget::default();
    let targets = mesh.morph_targets.iter().chain(std::iter::repeat(&none)).take(needs.targets);
    let targets: Value = targets.map(|target| add_target(builder, mesh, target)).collect();
    object([
        ("attributes", Some(attributes)),
        ("indices", Some(add_indices(builder, mesh).into())),
        ("targets", (needs.targets > 0).then_some(targets)),
    ])
}

fn add_attribute<const N: usize>(
    builder: &mut Builder,
    elements: impl IntoIterator<Item = [f32; N]>,
) -> Option<Value> {
    let elements: Vec<_> = elements.into_iter().collect();
    (!elements.is_empty()).then(|| builder.add_floats(&elements, VERTICES).into())
}

fn add_target(builder: &mut Builder, mesh: &Mesh, target: &MorphTarget) -> Value {
    let mut positions = arrays(&target.positions);
    positions.resize(mesh.positions.len(), [0.0; 3]);
    let normals = if mesh.normals.is_empty() { vec![] } else { arrays(&target.normals) };
    object([
        ("POSITION", Some(builder.add_bounded(&positions, VERTICES).into())),
        ("NORMAL", add_attribute(builder, normals)),
    ])
}

fn add_influences(builder: &mut Builder, mesh: &Mesh, attributes: &mut Value) {
    let slots = mesh.influences_per_vertex();
    let mut influences = mesh.influences.clone();
    for vertex in influences.chunks_exact_mut(slots) {
        merge_repeats(vertex);
        normalize_weights(vertex);
    }
    for set in 0..slots.div_ceil(4) {
        let in_set = |vertex: &[Influence]| -> [Influence; 4] {
            std::array::from_fn(|slot| vertex.get(4 * set + slot).copied().unwrap_or_default())
        };
        let sets = || influences.chunks_exact(slots).map(in_set);
        let joints: Vec<u8> = sets().flatten().flat_map(|i| i.joint.to_le_bytes()).collect();
        let weights: Vec<_> = sets().map(|set| set.map(|influence| influence.weight)).collect();
        attributes[format!("JOINTS_{set}")] =
            builder.add_accessor(&joints, Component::U16, 4, VERTICES).into();
        attributes[format!("WEIGHTS_{set}")] = builder.add_floats(&weights, VERTICES).into();
    }
}

fn add_indices(builder: &mut Builder, mesh: &Mesh) -> usize {
    // A type's greatest value restarts a strip, so it is no index.
    let small = mesh.positions.len() <= usize::from(u16::MAX);
    let component = if small { Component::U16 } else { Component::U32 };
    let indices = mesh.triangles.iter().flatten();
    let bytes = indices.flat_map(|index| index.to_le_bytes().into_iter().take(component.size()));
    builder.add_accessor(&bytes.collect::<Vec<_>>(), component, 1, Some(Usage::Indices))
}

fn arrays(vectors: &[Vec3]) -> Vec<[f32; 3]> {
    vectors.iter().map(|vector| vector.to_array()).collect()
}
