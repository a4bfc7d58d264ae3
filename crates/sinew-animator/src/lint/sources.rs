//! Faults that only show in a clip's own keys, and so are looked for before it is compressed.

use sinew_pose::{RawClip, Track};

use crate::desc::{ClipDesc, ControllerDesc};
use crate::{Diagnostics, Location};

/// A first key within this many seconds of the start is at the start.
const PROMPT: f32 = 0.002;

/// A loop that stands still until its first key, as when an exporter counts frames from 1.
pub(crate) fn late_first_key(
    desc: &ClipDesc,
    source: &RawClip,
    at: &Location,
    out: &mut Diagnostics,
) {
    let joints = source.joints.values().flat_map(|tracks| tracks.key_times());
    let tracks = joints.chain(source.morphs.values().map(|track| &track.times[..]));
    let first = tracks.filter(|times| times.len() > 1).map(|times| times[0]).reduce(f32::min);
    let is_whole_loop = desc.looping && desc.frames.or(desc.range).is_none();
    if let Some(first) =
        first.filter(|&first| is_whole_loop && PROMPT < first && first < source.duration)
    {
        out.warn(
            "late-first-key",
            &at.at("loop"),
            format!("the first key is at {first:.3} s, so every loop begins with a pause"),
            format!("cut the pause with `range = [{first:.4}, {:.4}]`", source.duration),
        );
    }
}

/// A single pose on an additive layer, which is its own reference and so adds nothing.
pub(crate) fn still_additive(
    controller: &ControllerDesc,
    name: &str,
    clip: &RawClip,
    at: &Location,
    out: &mut Diagnostics,
) {
    fn reference(clip: &ClipDesc) -> Option<&str> {
        clip.additive.as_ref()?.clip.as_deref()
    }
    let desc = controller.clips.get(name);
    let is_still = clip.joints.values().all(|tracks| {
        tracks.translation.iter().chain(&tracks.scale).all(Track::is_constant)
            && tracks.rotation.iter().all(Track::is_constant)
    }) && clip.morphs.values().all(Track::is_constant);
    let is_only_a_pose = !(clip.joints.is_empty() && clip.morphs.is_empty())
        && clip.curves.is_empty()
        && desc.is_none_or(|desc| desc.curves.is_empty());
    // The neutral pose of a set, which the others refer to, is meant to add nothing.
    let is_neutral = || controller.clips.values().any(|other| reference(other) == Some(name));
    if is_still && is_only_a_pose && desc.and_then(reference).is_none() && !is_neutral() {
        out.warn(
            "constant-additive",
            at,
            format!(
                "`{name}` never leaves its own first frame, so an additive layer adds nothing of it"
            ),
            "name the pose to subtract, as in `additive = { clip = \"idle\" }`",
        );
    }
}
