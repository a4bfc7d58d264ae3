//! Autodesk FBX, which the ufbx library parses and evaluates.

mod blend;
mod load;
mod material;
mod mesh;
mod nodes;
mod skin;
mod takes;

use sinew_pose::{Affine, Model, Quat, Rig, Vec3};

use self::nodes::Nodes;
use crate::model::{FbxNodes, Import, rescale};
use crate::{Error, Format, Imported};

pub(crate) fn read(bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    let scene = load::scene(bytes, import)?;
    let nodes = Nodes::read(&scene, import)?;
    let mut model = Model::new(nodes.rig.clone());
    mesh::add_all(&mut model, &nodes, import)?;
    if import.settings.meshes {
        model.materials = material::read_all(&scene, import);
    }
    let clip_starts;
    (clip_starts, model.clips) = takes::read_all(&scene, &nodes, import)?.into_iter().unzip();

    let unit = Some(scene.settings.unit_meters as f32).filter(|u| u.is_normal() && *u > 0.0);
    let unit = unit.ok_or_else(|| Error::malformed("it must be above 0").at("UnitScaleFactor"))?;
    let (outer, inner) = match import.settings.fbx_nodes {
        FbxNodes::Tidied => (unit, inner_unit(&model.rig, unit)),
        FbxNodes::Verbatim { applies_unit: true, scale } => {
            let factor = (scene.settings.unit_meters * 100.0) as f32 * 0.01 * scale;
            (factor, factor)
        }
        FbxNodes::Verbatim { applies_unit: false, scale } => (scale, scale),
    };
    rescale(&mut model, outer, inner)?;
    Ok(Imported { clip_starts, ..Imported::new(model, Format::Fbx) })
}

/// The unit, in metres, that lengths below the roots are in. Blender writes centimetres by scaling
/// each root by 100 and leaving all below it in metres.
fn inner_unit(rig: &Rig, unit: f32) -> f32 {
    let in_metres = |joint: &usize| {
        let root = rig.lineage(*joint).last().unwrap_or(*joint);
        rig.joints()[root].rest.scale.to_array().iter().all(|s| (s.abs() * unit - 1.0).abs() < 1e-3)
    };
    let joints = rig.joints().len();
    if 2 * (0..joints).filter(in_metres).count() > joints { 1.0 } else { unit }
}

fn vec3(v: ufbx::Vec3) -> Vec3 {
    Vec3::new(v.x as f32, v.y as f32, v.z as f32)
}

fn quat(q: ufbx::Quat) -> Quat {
    [q.x, q.y, q.z, q.w].map(|c| c as f32).into()
}

fn affine(m: &ufbx::Matrix) -> Affine {
    let rows =
        [[m.m00, m.m01, m.m02, m.m03], [m.m10, m.m11, m.m12, m.m13], [m.m20, m.m21, m.m22, m.m23]];
    Affine { rows: rows.map(|row| row.map(|c| c as f32)) }
}

/// An element's index among those of its type.
fn id(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}
