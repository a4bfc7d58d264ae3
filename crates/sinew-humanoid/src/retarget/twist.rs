//! Turns the target's twist joints, so that a limb's skin is wrung evenly along its length.

use sinew_pose::{Quat, RawClip, Track, Vec3};

use crate::detect::is_twist_joint;
use crate::geometry::ramp;
use crate::{Avatar, Bone};

/// A bone that has swung nearly half a turn has no twist to speak of. It fades out between these
/// cosines of half the swing.
const SWUNG: [f32; 2] = [0.1, 0.35];

/// A twist joint that hangs from a limb bone, beside the next bone.
#[derive(Clone, Debug)]
pub(super) struct TwistJoint {
    joint: usize,
    /// The joint whose twist it shares: the hand or foot below it, or the upper bone that it is on.
    driver: usize,
    is_upper: bool,
    /// Along the limb bone, in that bone's axes.
    axis: Vec3,
    /// How far along the bone it sits, from 0 to 1.
    place: f32,
}

pub(super) fn twist_joints(avatar: &Avatar) -> Vec<TwistJoint> {
    let joints = avatar.rig().joints();
    let segments = Bone::LIMBS.iter().flat_map(|limb| limb.windows(2).zip([true, false]));
    let mut found = Vec::new();
    for (bones, is_upper) in segments {
        let (Some(bone), Some(next)) = (avatar.joint(bones[0]), avatar.joint(bones[1])) else {
            continue;
        };
        let span = joints[next].rest.translation;
        if joints[next].parent != Some(bone) || !span.length().is_normal() {
            continue;
        }
        let beside =
            (0..joints.len()).filter(|&joint| joint != next && joints[joint].parent == Some(bone));
        found.extend(beside.filter(|&joint| is_twist_joint(&joints[joint])).map(|joint| {
            TwistJoint {
                joint,
                driver: if is_upper { bone } else { next },
                is_upper,
                axis: span.normalize_or_zero(),
                place: (joints[joint].rest.translation.dot(span) / span.dot(span)).clamp(0.0, 1.0),
            }
        }));
    }
    found
}

impl TwistJoint {
    /// Adds its track to `clip`, if that turns its driver.
    pub(super) fn drive(&self, avatar: &Avatar, clip: &mut RawClip) {
        let Some(driver) =
            clip.joints.get(&self.driver).and_then(|tracks| tracks.rotation.as_ref())
        else {
            return;
        };
        let [own, rest] =
            [self.joint, self.driver].map(|joint| avatar.rig().joints()[joint].rest.rotation);
        let turned = |&key: &Quat| {
            // The top of a limb stays with the trunk, and its end goes with the hand or foot.
            let (turn, share) = match self.is_upper {
                true => (rest.inverse() * key, self.place - 1.0),
                false => (key * rest.inverse(), self.place),
            };
            let unswung = libm::hypotf(turn.w, turn.xyz().dot(self.axis));
            let angle = turn.twist_about(self.axis) * ramp(unswung, SWUNG[0], SWUNG[1]);
            Quat::from_axis_angle(self.axis, share * angle) * own
        };
        let track =
            Track::linear(driver.times.iter().copied().zip(driver.values.iter().map(turned)));
        clip.joint_mut(self.joint).rotation = Some(track);
    }
}
