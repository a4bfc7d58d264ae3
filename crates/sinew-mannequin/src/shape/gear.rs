//! Things for the mannequin to wear and hold.

use sinew_pose::{Joint, Material, Model, Part, Rig, Skin, Transform, Vec3};

use super::body::{TRUNK_DABS, UPRIGHT};
use super::cage::{Cage, Tube};
use super::surface::Paint::{self, Dark as Leather, Shirt as Cloth, Skin as Steel};
use super::surface::Surface;
use crate::skeleton::{Side, Skeleton, metres};

const MATERIALS: [(&str, Paint, [f32; 4]); 3] = [
    ("Steel", Steel, [0.56, 0.6, 0.66, 1.0]),
    ("Cloth", Cloth, [0.03, 0.22, 0.5, 1.0]),
    ("Leather", Leather, [0.2, 0.085, 0.03, 1.0]),
];

const ARMOUR: Tube = Tube {
    squareness: 0.15,
    chain: &["Hips", "Spine", "Chest", "UpperChest", "Neck"],
    rings: &[
        ([0, 1000, -3], [96, 148], 0.2, Leather),
        ([0, 972, -3], [118, 174], 0.2, Leather),
        ([0, 990, -3], [119, 173], 0.2, Leather),
        ([0, 1025, -1], [116, 166], 0.3, Leather),
        ([0, 1036, -1], [112, 161], 0.4, Leather),
        ([0, 1105, 5], [108, 146], 1.0, Steel),
        ([0, 1195, 9], [119, 152], 1.7, Steel),
        ([0, 1280, 12], [134, 163], 2.4, Steel),
        ([0, 1350, 8], [131, 165], 3.0, Steel),
        ([0, 1415, -4], [118, 178], 3.0, Steel),
        ([0, 1478, -14], [90, 178], 3.0, Steel),
        ([0, 1506, -14], [72, 84], 3.1, Steel),
        ([0, 1512, -14], [62, 66], 3.3, Leather),
        ([0, 1490, -14], [40, 40], 3.3, Leather),
    ],
    ..UPRIGHT
};

const CAPE: Tube = Tube {
    squareness: 0.7,
    chain: &["UpperChest", "CapeHem"],
    rings: &[
        ([0, 640, -262], [5, 236], 1.0, Cloth),
        ([0, 660, -260], [6, 238], 1.0, Cloth),
        ([0, 1050, -190], [6, 200], 0.8, Cloth),
        ([0, 1380, -146], [6, 168], 0.0, Cloth),
        ([0, 1480, -116], [8, 140], 0.0, Cloth),
        ([0, 1506, -72], [8, 100], 0.0, Cloth),
    ],
    ..UPRIGHT
};

const HELMET: Tube = Tube {
    along: Vec3::new(0.0, 0.95, -0.31),
    rings: &[
        ([0, 1660, 2], [90, 72], 0.0, Leather),
        ([0, 1648, 4], [128, 100], 0.0, Leather),
        ([0, 1668, -2], [131, 102], 0.0, Leather),
        ([0, 1676, -4], [130, 101], 0.0, Steel),
        ([0, 1728, -8], [126, 94], 0.0, Steel),
        ([0, 1776, -18], [84, 62], 0.0, Steel),
        ([0, 1800, -28], [18, 16], 0.0, Steel),
        ([0, 1850, -48], [34, 12], 0.0, Cloth),
        ([0, 1890, -72], [8, 5], 0.0, Cloth),
    ],
    ..UPRIGHT
};

/// Gripped at the origin, and pointing along +Z.
const SWORD: Tube = Tube {
    along: Vec3::Z,
    front: Vec3::X,
    sides: 8,
    rings: &[
        ([0, 0, -108], [12, 12], 0.0, Steel),
        ([0, 0, -88], [28, 24], 0.0, Steel),
        ([0, 0, -68], [15, 13], 0.0, Steel),
        ([0, 0, 62], [15, 13], 0.0, Leather),
        ([0, 0, 64], [110, 18], 0.0, Leather),
        ([0, 0, 92], [110, 18], 0.0, Leather),
        ([0, 0, 94], [34, 9], 0.0, Leather),
        ([0, 0, 110], [34, 9], 0.0, Steel),
        ([0, 0, 680], [30, 8], 0.0, Steel),
        ([0, 0, 740], [26, 7], 0.0, Steel),
        ([0, 0, 830], [2, 2], 0.0, Steel),
    ],
    ..UPRIGHT
};

/// Strapped on at the origin, and facing +Y.
const SHIELD: Tube = Tube {
    rings: &[
        ([0, 0, 0], [230, 230], 0.0, Leather),
        ([0, -6, 0], [262, 262], 0.0, Steel),
        ([0, 20, 0], [262, 262], 0.0, Steel),
        ([0, 18, 0], [230, 230], 0.0, Steel),
        ([0, 44, 0], [72, 72], 0.0, Cloth),
        ([0, 46, 0], [64, 64], 0.0, Steel),
        ([0, 88, 0], [34, 34], 0.0, Steel),
    ],
    ..UPRIGHT
};

/// Skinned armour, a cape with a joint of its own, a rigid helmet, and a sword and shield as props.
pub fn gear() -> Model {
    let mut skeleton = Skeleton::new();
    // The node that carries the mannequin's own meshes comes last.
    skeleton.joints.pop();
    skeleton.places.pop();
    skeleton.add("CapeHem".into(), Some(skeleton.joint("UpperChest")), metres([0, 1300, -150]));
    let (bones, head) = (skeleton.joints.len(), skeleton.joint("Head"));

    let (mut joints, mut parts) = (skeleton.joints.clone(), Vec::new());
    for (name, tube, parent, skin) in [
        ("Armour", &ARMOUR, None, Some(0)),
        ("Cape", &CAPE, None, Some(0)),
        ("Helmet", &HELMET, Some(head), None),
        ("Sword", &SWORD, None, None),
        ("Shield", &SHIELD, None, None),
    ] {
        let origin = parent.map_or(Vec3::ZERO, |parent| skeleton.places[parent]);
        let surface = surface(&skeleton, tube, name == "Armour", origin);
        for (material, (_, paint, _)) in MATERIALS.into_iter().enumerate() {
            let mut mesh = surface.mesh(paint, &[]);
            if skin.is_none() {
                mesh.influences.clear();
            }
            let (joint, material) = (joints.len(), Some(material));
            parts.push(Part::new(joint, mesh).with_skin(skin).with_material(material));
        }
        joints.push(Joint::new(name, parent, Transform::IDENTITY));
    }
    parts.retain(|part| !part.mesh.triangles.is_empty());

    let rig = Rig::new(joints).expect("the tables list parents first");
    let rest = &rig.rest_matrices()[..bones];
    let inverse_binds = rest.iter().map(|m| m.inverse().expect("no bone is flat")).collect();
    let material = |(name, _, base_color): (&str, _, _)| Material::new(name, base_color);
    let mut model = Model::new(rig);
    model.parts = parts;
    model.skins = vec![Skin::new((0..bones).collect(), inverse_binds)];
    model.materials = MATERIALS.map(material).into();
    model
}

fn surface(skeleton: &Skeleton, tube: &Tube, follows_trunk: bool, origin: Vec3) -> Surface {
    let mut cage = Cage::new(skeleton);
    cage.closed_tube(Side::Left, tube);
    for side in Side::BOTH.into_iter().filter(|_| follows_trunk) {
        TRUNK_DABS.iter().for_each(|dab| cage.dab(side, dab));
    }
    let mut surface = cage.surface.subdivided();
    surface.vertices.iter_mut().for_each(|vertex| vertex.position += -origin);
    surface
}
