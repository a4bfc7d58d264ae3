//! Descriptions of clips that have been put on the character.

use sinew_animator::desc::{
    BODY, ClipDesc, ControllerDesc, CurveDesc, CurveShape, KeyDesc, ParameterDesc, ReferenceDesc,
    RootDesc, RootPartDesc, RootReference,
};
use sinew_pose::{Curve, CurveKey, JointTracks, RawClip};

use super::character::Character;
use super::class;
use super::clip::{Clip, Property};
use super::mask::Mask;

/// What a controller's root motion follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Followed {
    Body,
    RootNode(usize),
    /// The Animator's own transform, which takes no settings.
    Transform(usize),
}

impl Followed {
    /// Curves on the Animator's own transform are root motion only where that is applied.
    pub(super) fn of(character: &Character, clips: &[RawClip], is_applied: bool) -> Option<Self> {
        let moves = |tracks: &JointTracks| {
            tracks.translation.as_ref().is_some_and(|track| !track.is_constant())
                || tracks.rotation.as_ref().is_some_and(|track| !track.is_constant())
        };
        let own = character.joint("").filter(|root| {
            is_applied && clips.iter().any(|clip| clip.joints.get(root).is_some_and(moves))
        });
        let body = character.human.as_ref().map(|_| Self::Body);
        body.or(character.root_node.map(Self::RootNode)).or(own.map(Self::Transform))
    }

    pub(super) fn name(self, character: &Character) -> Option<String> {
        match self {
            Self::Body => Some(BODY.to_owned()),
            Self::RootNode(joint) | Self::Transform(joint) => character.name_of(joint),
        }
    }
}

/// All but its curves and sprites. `raw` is the clip on the character.
pub(super) fn describe(
    clip: &Clip,
    raw: &RawClip,
    character: &Character,
    followed: Option<Followed>,
) -> ClipDesc {
    let (settings, mut desc) = (&clip.settings, ClipDesc::default());
    (desc.looping, desc.cycle_offset, desc.events) =
        (settings.looping, settings.cycle_offset, clip.events.clone());
    desc.additive = clip.reference.as_ref().map(|reference| {
        let mut desc = ReferenceDesc::default();
        desc.clip = Some(reference.name.clone());
        desc
    });
    if !poses(raw) {
        desc.duration = Some(clip.duration);
        return desc;
    }
    (desc.from, desc.loop_pose) = (Some(format!("#{}", clip.name)), settings.loop_pose);
    let human = character.human.as_ref().filter(|_| clip.is_humanoid());
    if human.is_some() {
        desc.mirror = settings.mirror;
        desc.mask = Mask::of_body(&settings.body_mask).describe(character, &Default::default());
    }
    let motion_node =
        settings.motion_node.as_ref().and_then(|path| character.name_of(character.joint(path)?));
    desc.root = match followed {
        _ if motion_node.is_some() && human.is_none() => whole_travel(motion_node),
        None => RootDesc::default(),
        Some(Followed::Transform(_)) => whole_travel(None),
        Some(_) => settings.root.clone(),
    };
    match human {
        Some(human) => desc.root.height.offset *= human.avatar.human_scale(),
        None => {
            _ = desc.root.height.reference.take_if(|reference| *reference == RootReference::Feet)
        }
    }
    desc
}

/// Whether the clip has anything that only a model's file can hold.
pub(super) fn poses(raw: &RawClip) -> bool {
    !(raw.joints.is_empty() && raw.morphs.is_empty())
}

fn whole_travel(from: Option<String>) -> RootDesc {
    let (mut root, mut part) = (RootDesc::default(), RootPartDesc::default());
    (part.bake, part.reference) = (Some(false), Some(RootReference::Followed));
    (root.from, root.rotation, root.height, root.xz) = (from, part, part, part);
    root
}

/// `Path.attribute`. Only a curve of the Animator's own may be named like a parameter, and so drive it.
pub(super) fn curve_name(property: &Property, controller: &ControllerDesc) -> String {
    let Property { path, class, attribute, .. } = property;
    let parameter = controller.parameters.get(attribute).filter(|_| path.is_empty());
    let drives = *class == class::ANIMATOR && matches!(parameter, Some(ParameterDesc::Float(_)));
    // Many components have an `m_Enabled`.
    let component =
        (attribute == "m_Enabled" || parameter.is_some() && !drives).then(|| class::name(*class));
    let parts = [&path[..], component.as_deref().unwrap_or_default(), attribute];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
}

/// With no slopes for the keys whose shape says it all.
pub(super) fn curve(curve: &Curve) -> CurveDesc {
    let (keys, mut desc) = (curve.keys(), CurveDesc::default());
    let steps = keys.iter().filter(|key| key.slopes == [f32::INFINITY; 2]).count();
    let usual_slope;
    (desc.shape, usual_slope) = if 2 * steps > keys.len() {
        (CurveShape::Step, f32::INFINITY)
    } else {
        (CurveShape::Smooth, 0.0)
    };
    let describe = |key: &CurveKey| {
        let mut desc = KeyDesc::default();
        (desc.at, desc.value) = (key.time, key.value);
        desc.slopes = Some(key.slopes).filter(|&slopes| slopes != [usual_slope; 2]);
        desc.weights =
            Some(key.weights).filter(|&weights| weights != CurveKey::new(0.0, 0.0).weights);
        desc
    };
    desc.keys = keys.iter().map(describe).collect();
    [desc.before, desc.after] = curve.extrapolation();
    desc
}
