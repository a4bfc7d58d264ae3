//! Mirror images of prepared clips.

use sinew_humanoid::Avatar;

use super::avatars::hips;
use super::prepare::Prepared;
use crate::Diagnostics;

const SIDES: [[&str; 2]; 3] = [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];

/// Swaps left and right in the clip's poses and in its travel.
pub(super) fn flip(clip: &mut Prepared, avatar: &Avatar, diagnostics: &mut Diagnostics) {
    match avatar.mirror(&clip.raw) {
        Ok(raw) => clip.raw = raw,
        Err(error) => diagnostics.error(
            "invalid-value",
            &clip.at,
            error.to_string(),
            "correct it in the source",
        ),
    }
    if let Some(track) = &mut clip.root {
        let middle = avatar.rig().model_matrices(avatar.t_pose())[hips(avatar)].translation();
        *track = track.mirrored(middle, avatar.up().cross(avatar.forward()));
    }
}

/// What a mirrored state or child plays in place of `clip`. Its markers change sides with its
/// feet, so that it keeps in step with other loops.
pub(super) fn twin(clip: &Prepared, avatar: &Avatar, diagnostics: &mut Diagnostics) -> Prepared {
    let mut twin = clip.clone();
    flip(&mut twin, avatar, diagnostics);
    for marker in &mut twin.desc.markers {
        let mut swaps = SIDES.into_iter().flat_map(|[left, right]| [(left, right), (right, left)]);
        if let Some((side, other)) = swaps.find(|(side, _)| marker.name.contains(side)) {
            marker.name = marker.name.replace(side, other);
        }
    }
    twin
}
