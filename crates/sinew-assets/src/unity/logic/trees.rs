//! Blend trees. Unity stores every position, even those that it computed.

use sinew_animator::desc::{ChildDesc, OneOrTwo, TreeDesc, TreeKind};

use super::parameters::Parameters;
use crate::unity::motions::{Motions, Tree};
use crate::unity::yaml::Node;

/// The ranges that a description allows.
const SPEEDS: [f32; 2] = [1e-3, 1e3];
const FAR: f32 = 1e6;

/// Mirroring does nothing to a character that is no humanoid.
pub(super) fn describe(
    tree: &Tree,
    motions: &Motions,
    parameters: &mut Parameters,
    is_humanoid: bool,
) -> TreeDesc {
    let (fields, mut desc) = (tree.fields, TreeDesc::default());
    desc.blend = match fields.get("m_BlendType").int() {
        1 => TreeKind::SimpleDirectional,
        2 => TreeKind::FreeformDirectional,
        3 => TreeKind::FreeformCartesian,
        4 => TreeKind::Direct,
        _ => TreeKind::Line,
    };
    let axes = [["m_BlendParameter", "m_BlendEvent"], ["m_BlendParameterY", "m_BlendEventY"]]
        .map(|[key, old]| fields.get(key).or(fields.get(old)));
    desc.by = match desc.blend {
        TreeKind::Direct => None,
        TreeKind::Line => Some(OneOrTwo::One(parameters.float_for_tree(axes[0]))),
        _ => Some(OneOrTwo::Two(axes.map(|axis| parameters.float_for_tree(axis)))),
    };
    desc.normalize = desc.blend == TreeKind::Direct && fields.get("m_NormalizedBlendValues").flag();
    for (node, motion) in fields.get("m_Childs").children().zip(&tree.children) {
        let (mut child, coordinate) =
            (ChildDesc::default(), |node: Node| node.number().clamp(-FAR, FAR));
        child.play = motion.map(|motion| motions.name(motion));
        match desc.blend {
            TreeKind::Direct => {
                child.by = Some(parameters.float_for_tree(node.get("m_DirectBlendParameter")))
            }
            TreeKind::Line => child.at = Some(OneOrTwo::One(coordinate(node.get("m_Threshold")))),
            _ => child.at = Some(OneOrTwo::Two(node.get("m_Position").vector(coordinate))),
        }
        let speed = node.get("m_TimeScale").number_or(1.0);
        child.speed =
            Some(speed.abs().clamp(SPEEDS[0], SPEEDS[1]).copysign(speed)).filter(|&s| s != 1.0);
        child.cycle_offset = node.get("m_CycleOffset").number();
        child.mirror = is_humanoid && node.get("m_Mirror").flag();
        desc.children.push(child);
    }
    desc
}
