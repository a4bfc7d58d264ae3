//! A clip's loop and root settings, which a `.anim` and a model's `.meta` spell differently.

use sinew_animator::desc::{RootDesc, RootPartDesc, RootReference};

use crate::unity::yaml::Node;

#[derive(Clone, Default)]
pub(in crate::unity) struct Settings {
    pub looping: bool,
    pub loop_pose: bool,
    /// A legacy wrap mode that no state can have.
    pub ping_pong: bool,
    /// Whether a legacy clip leaves its wrap mode to the component that plays it.
    pub wraps_by_default: bool,
    pub cycle_offset: f32,
    pub mirror: bool,
    /// The height's offset is in units of the human scale.
    pub root: RootDesc,
    /// The path of the node that alone moves the character, if one was chosen.
    pub motion_node: Option<String>,
    /// The words of its body mask.
    pub body_mask: Vec<i32>,
}

impl Settings {
    pub(super) fn read(node: Node) -> Self {
        let get = |in_meta: &str| {
            let in_anim = format!("m_{}{}", in_meta[..1].to_uppercase(), &in_meta[1..]);
            node.get(in_meta).or(node.get(&in_anim))
        };
        let part = |name: &str, is_original: bool| {
            let mut part = RootPartDesc::default();
            part.bake = Some(get(&format!("loopBlend{name}")).flag());
            part.reference = Some(match get(&format!("keepOriginal{name}")).flag_or(is_original) {
                true => RootReference::Original,
                false => RootReference::Followed,
            });
            part
        };
        let mut root = RootDesc::default();
        (root.rotation, root.height, root.xz) =
            (part("Orientation", false), part("PositionY", true), part("PositionXZ", false));
        if get("heightFromFeet").flag() && root.height.reference == Some(RootReference::Followed) {
            root.height.reference = Some(RootReference::Feet);
        }
        // Unity offsets the root, which moves the pose the other way.
        root.rotation.offset = get("orientationOffsetY").number();
        root.height.offset = -get("level").number();

        // Before Unity 4.3, one setting did both.
        let looping = get("loopTime").or(get("loopBlend")).flag();
        Self {
            looping,
            loop_pose: looping && get("loopBlend").flag(),
            cycle_offset: if looping { get("cycleOffset").number() } else { 0.0 },
            mirror: get("mirror").flag(),
            root,
            body_mask: node.get("bodyMask").words(),
            ..Self::default()
        }
    }

    /// Those of a legacy clip, which has nothing but a wrap mode.
    pub(in crate::unity) fn legacy(wrap_mode: i64) -> Self {
        Self {
            looping: matches!(wrap_mode, 2 | 4),
            ping_pong: wrap_mode == 4,
            wraps_by_default: wrap_mode == 0,
            ..Self::default()
        }
    }
}
