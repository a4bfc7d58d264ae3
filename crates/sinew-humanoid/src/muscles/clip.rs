//! Plays Unity's muscle curves on an avatar.

use std::collections::BTreeMap;

use sinew_pose::{Curve, Quat, RawClip, Vec3};

use super::{HumanPose, Muscle, MuscleRig};
use crate::Error;
use crate::geometry::{mirror_rotation, mirror_vector};
use crate::timeline::Timeline;

impl MuscleRig {
    /// Turns a clip's muscle curves into joint tracks, for the whole body.
    ///
    /// The curves have Unity's names and values: each [`Muscle`]'s, and `RootT.x` to `RootQ.w` in
    /// Unity's own space. A muscle without a curve is 0. Curves for hand and foot goals and for
    /// translation are dropped; everything else in the clip is kept.
    pub fn bake(&self, clip: &RawClip) -> Result<RawClip, Error> {
        clip.validate(self.avatar.rig())?;
        let mut result = clip.clone();
        let curves = PoseCurves::take(&mut result.curves);
        result.curves.retain(|name, _| !is_goal_or_translation(name));
        let instants = curves.timeline().instants(clip.duration);
        self.avatar.check_room(clip, instants.len())?;
        let figures: Vec<_> =
            instants.iter().map(|at| self.figure(&curves.sample(at.time))).collect();
        result.joints.extend(self.avatar.bake(&instants, &figures, |_| true));
        result.validate(self.avatar.rig())?;
        Ok(result)
    }
}

struct PoseCurves {
    position: [Option<Curve>; 3],
    rotation: [Option<Curve>; 4],
    muscles: Vec<Option<Curve>>,
}

impl PoseCurves {
    fn take(curves: &mut BTreeMap<String, Curve>) -> Self {
        Self {
            position: ["RootT.x", "RootT.y", "RootT.z"].map(|name| curves.remove(name)),
            rotation: ["RootQ.x", "RootQ.y", "RootQ.z", "RootQ.w"].map(|name| curves.remove(name)),
            muscles: Muscle::all().map(|muscle| curves.remove(&muscle.to_string())).collect(),
        }
    }

    fn timeline(&self) -> Timeline {
        let mut timeline = Timeline::default();
        for curve in self.position.iter().chain(&self.rotation).chain(&self.muscles).flatten() {
            timeline.add_keys(&curve.keys().iter().map(|key| key.time).collect::<Vec<_>>());
        }
        timeline
    }

    fn sample(&self, time: f32) -> HumanPose {
        fn values<const N: usize>(curves: &[Option<Curve>], time: f32, or: [f32; N]) -> [f32; N] {
            std::array::from_fn(|i| curves[i].as_ref().map_or(or[i], |curve| curve.sample(time)))
        }
        let position = values(&self.position, time, Vec3::Y.to_array());
        let rotation = values(&self.rotation, time, Quat::IDENTITY.to_array());
        HumanPose {
            body_position: mirror_vector(position.into()),
            body_rotation: mirror_rotation(rotation.into()),
            muscles: values(&self.muscles, time, [0.0; Muscle::COUNT]),
        }
    }
}

fn is_goal_or_translation(name: &str) -> bool {
    let Some((stem, "x" | "y" | "z" | "w")) = name.rsplit_once('.') else { return false };
    let goal = stem.strip_suffix(['T', 'Q']);
    stem.ends_with("TDOF")
        || matches!(goal, Some("LeftFoot" | "RightFoot" | "LeftHand" | "RightHand"))
}
