//! A second character to retarget onto: the mannequin with other proportions and conventions.

use sinew_pose::{Affine, Joint, Model, Quat, Transform, Vec3};

use crate::shape::{Palette, Shape};
use crate::skeleton::{Side, Skeleton};

const PALETTE: Palette = [[0.27, 0.42, 0.2], [0.3, 0.1, 0.28], [0.07, 0.05, 0.04]];

/// Degrees by which the arms hang below the horizontal.
const A_POSE: f32 = 45.0;

/// A joint, its new name, and the scale of its flesh along the world's axes in the T-pose. Joints
/// that are not listed are scaled as their parent is.
const BUILD: &[(&str, &str, [f32; 3])] = &[
    ("Root", "root", [1.0, 1.0, 1.0]),
    ("Hips", "pelvis", [1.4, 1.1, 1.5]),
    ("Spine", "spine_01", [1.65, 1.15, 1.9]),
    ("Chest", "spine_02", [1.8, 1.2, 1.9]),
    ("UpperChest", "spine_03", [1.8, 1.35, 1.8]),
    ("Neck", "neck_01", [1.7, 0.8, 1.6]),
    ("Head", "head", [1.25, 1.05, 1.2]),
    ("Shoulder", "clavicle", [1.7, 1.45, 1.8]),
    ("UpperArm", "upperarm", [1.25, 1.9, 1.9]),
    ("LowerArm", "lowerarm", [1.4, 2.2, 2.2]),
    ("Hand", "hand", [1.5, 2.1, 1.9]),
    ("UpperLeg", "thigh", [1.45, 0.68, 1.45]),
    ("LowerLeg", "calf", [1.55, 0.62, 1.55]),
    ("Foot", "foot", [1.6, 1.1, 1.25]),
    ("Toes", "ball", [1.6, 1.1, 1.25]),
];

/// A squat, long-armed character with no clips. It rests in an A-pose, its joints have names such
/// as `upperarm_l`, and their X axes run along the bones.
pub fn brute() -> Model {
    let skeleton = Skeleton::new();
    let warps = warps(&skeleton);
    let mut shape = Shape::new(&skeleton);
    for vertex in shape.vertices_mut() {
        let warped =
            |(&joint, &w): (&usize, &f32)| warps[joint].transform_point(vertex.position) * w;
        vertex.position = vertex.weights.iter().map(warped).fold(Vec3::ZERO, |sum, p| sum + p);
    }
    shape.model(&skeleton, joints(&skeleton, &warps), PALETTE)
}

/// For each joint, the matrix that takes its part of the mannequin to its place on the brute.
fn warps(skeleton: &Skeleton) -> Vec<Affine> {
    let mut frames: Vec<Transform> = Vec::new();
    for joint in &skeleton.joints {
        let mut frame = joint.parent.map_or(Transform::IDENTITY, |parent| frames[parent]);
        frame.translation = Affine::from(frame).transform_point(joint.rest.translation);
        let (side, name) = split(&joint.name);
        if let Some(&(_, _, scale)) = BUILD.iter().find(|row| row.0 == name) {
            frame.scale = scale.into();
        }
        if let (Some(side), "UpperArm") = (side, name) {
            frame.rotation = side.rotation(crate::turn(Vec3::Z, -A_POSE));
        }
        frames.push(frame);
    }
    let heel_height = frames[skeleton.on(Side::Left, "Heel")].translation.y;
    frames[skeleton.joint("Hips")..skeleton.joint("Body")]
        .iter_mut()
        .for_each(|frame| frame.translation.y -= heel_height);

    let from_rest = |place: Vec3| Affine::from(Transform::new(-place, Quat::IDENTITY));
    frames.iter().zip(&skeleton.places).map(|(&f, &p)| Affine::from(f) * from_rest(p)).collect()
}

fn joints(skeleton: &Skeleton, warps: &[Affine]) -> Vec<Joint> {
    let place = |joint: usize| warps[joint].transform_point(skeleton.places[joint]);
    let mut turns: Vec<Quat> = Vec::new();
    let mut joints = Vec::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let (origin, parent_turn) =
            joint.parent.map_or((Vec3::ZERO, Quat::IDENTITY), |p| (place(p), turns[p]));
        let child = skeleton.joints.iter().position(|other| other.parent == Some(index));
        let turn = child.filter(|_| joint.parent.is_some()).map_or(parent_turn, |child| {
            Quat::from_arc(Vec3::X, (place(child) - place(index)).normalize_or_zero())
        });
        let to_parent = parent_turn.inverse();
        let rest = Transform::new(to_parent * (place(index) - origin), to_parent * turn);
        joints.push(Joint::new(renamed(&joint.name), joint.parent, rest));
        turns.push(turn);
    }
    joints
}

fn split(name: &str) -> (Option<Side>, &str) {
    let strip = |side| Some((Some(side), name.strip_prefix(&format!("{side:?}"))?));
    Side::BOTH.into_iter().find_map(strip).unwrap_or((None, name))
}

fn renamed(name: &str) -> String {
    const WORDS: [(&str, &str); 7] = [
        ("Proximal", "_01"),
        ("Intermediate", "_02"),
        ("Distal", "_03"),
        ("Little", "pinky"),
        ("ToesTip", "ball_end"),
        ("ArmTwist", "arm_twist"),
        ("Socket", "_socket"),
    ];
    let (side, name) = split(name);
    let stem = match BUILD.iter().find(|row| row.0 == name) {
        Some(row) => row.1.to_owned(),
        None => WORDS.iter().fold(name.to_owned(), |name, (old, new)| name.replace(old, new)),
    };
    stem.to_lowercase() + side.map_or("", |side| ["_l", "_r"][side as usize])
}
