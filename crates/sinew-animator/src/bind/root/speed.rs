//! Travel for a clip that was made in place.

use sinew_pose::{RawClip, UnknownName, Vec3};

use super::path::step_count;
use crate::animation::{RootMotion, RootTrack};
use crate::bind::prepare::Prepared;
use crate::desc::SpeedDesc;
use crate::{Diagnostics, Location};

const FASTEST: f32 = 1e6;

/// Adds the travel that the clip's `speed` asks for to any that it has. `forward` is the way that
/// it goes unless the clip says.
pub(in crate::bind) fn add_speed(
    clip: &mut Prepared,
    forward: Vec3,
    diagnostics: &mut Diagnostics,
) {
    let (Prepared { raw, root, curves, desc, .. }, at) = (&*clip, clip.at.at("root"));
    let direction =
        desc.root.direction.map_or(forward, |given| unit(given, &at.at("direction"), diagnostics));
    let track = match &desc.root.speed {
        None => return,
        Some(SpeedDesc::Steady(speed)) => {
            let speed = diagnostics.number(&at.at("speed"), *speed, -FASTEST..=FASTEST);
            driven(raw, root.as_ref(), direction, |_| speed)
        }
        Some(SpeedDesc::Curve(name)) => {
            let Some(curve) = curves.iter().find(|curve| curve.name == *name) else {
                let known = curves.iter().map(|curve| &curve.name);
                return diagnostics.unknown(
                    &at.at("speed"),
                    &UnknownName::new("curve of this clip", name, known),
                );
            };
            driven(raw, root.as_ref(), direction, |time| {
                curve.sample(time).clamp(-FASTEST, FASTEST)
            })
        }
    };
    clip.root = Some(track);
}

fn unit(given: [f32; 3], at: &Location, diagnostics: &mut Diagnostics) -> Vec3 {
    let unit = Vec3::from(given).normalize_or_zero();
    if unit == Vec3::ZERO || !unit.is_finite() {
        diagnostics.error(
            "invalid-value",
            at,
            "this is no direction",
            "give one such as `[0, 0, 1]`",
        );
        return Vec3::Z;
    }
    unit
}

/// `own`, moving on by `speed` in the frame that the character has at each step.
fn driven(
    clip: &RawClip,
    own: Option<&RootTrack>,
    direction: Vec3,
    speed: impl Fn(f32) -> f32,
) -> RootTrack {
    let mut places = match own {
        Some(track) => track.places().to_vec(),
        None => vec![RootMotion::NONE; step_count(clip) as usize + 1],
    };
    // A single pose plays for a second.
    let length = if clip.duration > 0.0 { clip.duration } else { 1.0 };
    let (seconds, mut added) = (length / (places.len() - 1) as f32, Vec3::ZERO);
    for step in 1..places.len() {
        let halfway =
            RootMotion { yaw: 0.5 * (places[step - 1].yaw + places[step].yaw), ..RootMotion::NONE };
        added += halfway.rotation() * direction * (speed((step as f32 - 0.5) * seconds) * seconds);
        places[step].translation += added;
    }
    RootTrack::new(places, direction.y.abs() > 1e-3 || own.is_some_and(|track| track.lifts))
}
