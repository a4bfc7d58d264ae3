//! Meshes that no file supplies: boxes for scenery, and bones for a bare rig.

use sinew_pose::{
    Affine, Bounds, Error, Influence, Joint, Mesh, Model, Part, Quat, Rig, Skin, Transform, Vec3,
};

const BONE_COLOR: [f32; 4] = [0.16, 0.27, 0.48, 1.0];
const JOINT_COLOR: [f32; 4] = [0.85, 0.25, 0.06, 1.0];

/// A cube of side 1 about the origin, on a rig of one joint.
pub(crate) fn cube([r, g, b]: [f32; 3]) -> Result<Model, Error> {
    let corner = |index: u32| Vec3::from([1, 2, 4].map(|bit| f32::from(index & bit != 0) - 0.5));
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mut mesh = Mesh::new(
        (0..8).map(corner).collect(),
        faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
    );
    mesh.colors = vec![[r, g, b, 1.0]; 8];
    let mut model = Model::new(Rig::new([Joint::new("box", None, Transform::IDENTITY)])?);
    model.parts.push(part(mesh, None));
    Ok(model)
}

/// A spindle for each bone and a bead for each joint, skinned to the rig by the model's first skin.
pub(super) fn bones(rig: &Rig) -> (Part, Skin) {
    let rest = rig.rest_matrices();
    let at: Vec<Vec3> = rest.iter().map(Affine::translation).collect();
    let size = Some(Bounds::from_points(at.iter().copied()).size().length());
    let size = size.filter(|&size| size > 0.0).unwrap_or(1.0);
    let links = links(rig, &at, size);

    let mut mesh = Mesh::default();
    let mut beads = vec![links.is_empty().then_some(size * 0.012); at.len()];
    for (parent, child) in links {
        let length = at[parent].distance(at[child]);
        let radius = (length * 0.11).clamp(size * 0.0025, size * 0.014);
        let waist = at[parent].lerp(at[child], 0.2);
        let ends = [(at[parent], parent), (at[child], child)];
        add_spindle(&mut mesh, ends, waist, radius, BONE_COLOR);
        for joint in [parent, child] {
            beads[joint] = Some(beads[joint].unwrap_or(0.0).max(radius * 0.9));
        }
    }
    for (joint, radius) in beads.into_iter().enumerate() {
        if let Some(radius) = radius {
            let ends = [-radius, radius].map(|height| (at[joint] + Vec3::Y * height, joint));
            add_spindle(&mut mesh, ends, at[joint], radius, JOINT_COLOR);
        }
    }
    let inverse_binds = rest.iter().map(|matrix| matrix.inverse().unwrap_or_default()).collect();
    (part(mesh, Some(0)), Skin::new((0..at.len()).collect(), inverse_binds))
}

/// Parents and children, except for the tether from a scene's root nodes at the origin to the hips.
fn links(rig: &Rig, at: &[Vec3], size: f32) -> Vec<(usize, usize)> {
    let joints = rig.joints().iter().enumerate();
    let mut links: Vec<_> =
        joints.filter_map(|(child, joint)| Some((joint.parent?, child))).collect();
    let mut at_origin: Vec<bool> = at.iter().map(|point| point.length() < size * 1e-4).collect();
    let mut children = vec![0; at.len()];
    for &(parent, child) in &links {
        at_origin[child] &= at_origin[parent];
        children[parent] += 1;
    }
    links.retain(|&(parent, child)| {
        !(at_origin[parent] && (at_origin[child] || children[child] >= 3))
    });
    links
}

/// Two pyramids, base to base at `waist`. Each tip follows its joint, and the waist the first.
fn add_spindle(
    mesh: &mut Mesh,
    ends: [(Vec3, usize); 2],
    waist: Vec3,
    radius: f32,
    color: [f32; 4],
) {
    let axis = (ends[1].0 - ends[0].0).normalize_or_zero();
    let turn = if axis == Vec3::ZERO { Quat::IDENTITY } else { Quat::from_arc(Vec3::Y, axis) };
    let ring =
        [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].map(|out| (waist + turn * out * radius, ends[0].1));
    let first = mesh.positions.len() as u32;
    for (position, joint) in ring.into_iter().chain(ends) {
        mesh.positions.push(position);
        mesh.colors.push(color);
        mesh.influences.push(Influence { joint: joint as u16, weight: 1.0 });
    }
    let faces = (0..4).flat_map(|side| [[side, (side + 1) % 4, 4], [(side + 1) % 4, side, 5]]);
    mesh.triangles.extend(faces.map(|face| face.map(|vertex| first + vertex)));
}

fn part(mesh: Mesh, skin: Option<usize>) -> Part {
    Part::new(0, mesh).with_skin(skin)
}
