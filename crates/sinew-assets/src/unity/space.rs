//! Unity's space is Sinew's with X negated, so each of these converts in both directions.

use sinew_pose::{Quat, Transform, Vec3};

use super::yaml::Node;

pub(super) fn position([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(-x, y, z)
}

pub(super) fn rotation([x, y, z, w]: [f32; 4]) -> Quat {
    Quat::new(x, -y, -z, w)
}

/// The transform under the keys for its position, its rotation and its scale.
pub(super) fn transform(node: Node, keys: [&str; 3]) -> Transform {
    let [at, turn, scale] = keys.map(|key| node.get(key));
    let turn = rotation(turn.vector(Node::number));
    Transform {
        translation: position(at.vector(Node::number)),
        rotation: if (turn.dot(turn) - 1.0).abs() < 1e-6 { turn } else { turn.normalize() },
        scale: scale.vector(|part| part.number_or(1.0)).into(),
    }
}
