//! Poses as Unity stores them for humanoids: 95 muscle values and a body transform.

mod clip;
mod joint;
mod table;

use sinew_pose::{Quat, Transform, Vec3};

use self::joint::{Angles, Axes};
pub use self::table::Muscle;
use self::table::is_finger;
use crate::body::{body_frame, mass_center};
use crate::bone::PerBone;
use crate::geometry::mirror_rotation;
use crate::linkage::Figure;
use crate::{Avatar, Bone};

/// A pose that fits any humanoid. The body's transform is for a character that faces +Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HumanPose {
    /// The centre of mass, in units of [`Avatar::human_scale`].
    pub body_position: Vec3,
    /// How the trunk is turned from the T-pose.
    pub body_rotation: Quat,
    /// By [`Muscle::index`]. -1 and 1 are at the muscle's limits, which a value may pass.
    pub muscles: [f32; Muscle::COUNT],
}

impl HumanPose {
    /// The pose with every muscle brought within its limits.
    #[must_use]
    pub fn clamped(self) -> Self {
        Self { muscles: self.muscles.map(|value| value.clamp(-1.0, 1.0)), ..self }
    }
}

/// Every muscle at 0, which is a loose crouch, with the centre of mass at standing height.
impl Default for HumanPose {
    fn default() -> Self {
        Self {
            body_position: Vec3::Y,
            body_rotation: Quat::IDENTITY,
            muscles: [0.0; Muscle::COUNT],
        }
    }
}

/// The share of its twist that each limb bone shows, from 0 to 1; the rest shows at the next joint.
/// All are 0.5 by default, which spreads the wringing of the skin over both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwistShares {
    /// Unity's `armTwist`.
    pub upper_arm: f32,
    /// Unity's `foreArmTwist`.
    pub lower_arm: f32,
    /// Unity's `upperLegTwist`.
    pub upper_leg: f32,
    /// Unity's `legTwist`.
    pub lower_leg: f32,
}

impl Default for TwistShares {
    fn default() -> Self {
        Self { upper_arm: 0.5, lower_arm: 0.5, upper_leg: 0.5, lower_leg: 0.5 }
    }
}

/// Converts between an avatar's poses and [`HumanPose`]s.
#[derive(Clone, Debug)]
pub struct MuscleRig {
    avatar: Avatar,
    axes: PerBone<Axes>,
    ranges: Vec<Range>,
    twist_shares: PerBone<f32>,
}

/// A muscle and the sizes of its angles at -1 and 1, in radians, with the sign of its axis.
#[derive(Clone, Copy, Debug)]
struct Range {
    muscle: Muscle,
    sign: f32,
    spans: [f32; 2],
}

impl Range {
    fn new(muscle: Muscle, [min, max]: [f32; 2]) -> Self {
        Self { muscle, sign: muscle.sign(), spans: [-min, max] }
    }

    fn angle(self, value: f32) -> f32 {
        self.sign * value * self.spans[usize::from(value >= 0.0)]
    }

    fn value(self, angle: f32) -> f32 {
        let span = self.spans[usize::from(self.sign * angle >= 0.0)];
        if span == 0.0 { 0.0 } else { self.sign * angle / span }
    }
}

impl MuscleRig {
    /// With Unity's default limits and twist shares.
    pub fn new(avatar: &Avatar) -> Self {
        let rig = Self {
            avatar: avatar.clone(),
            axes: Bone::ALL.map(|bone| Axes::new(avatar, bone)),
            ranges: Muscle::all()
                .map(|muscle| Range::new(muscle, muscle.default_limits()))
                .collect(),
            twist_shares: [1.0; Bone::COUNT],
        };
        rig.with_twist(TwistShares::default())
    }

    /// Sets the angles, in radians, at which a muscle is -1 and 1.
    #[must_use]
    pub fn with_limits(mut self, muscle: Muscle, limits: [f32; 2]) -> Self {
        self.ranges[muscle.index()] = Range::new(muscle, limits);
        self
    }

    /// Sets how twist is spread along the limbs. It changes no joint's position, nor how the hands
    /// and feet are turned.
    #[must_use]
    pub fn with_twist(mut self, shares: TwistShares) -> Self {
        let (leg, arm) =
            ([shares.upper_leg, shares.lower_leg], [shares.upper_arm, shares.lower_arm]);
        for ([upper, lower, _], shares) in Bone::LIMBS.into_iter().zip([leg, leg, arm, arm]) {
            [self.twist_shares[upper], self.twist_shares[lower]] = shares;
        }
        self
    }

    /// Every joint's local transform in `pose`. A missing bone's muscles go to the bones beyond it.
    pub fn pose(&self, pose: &HumanPose) -> Vec<Transform> {
        self.avatar.local_pose(&self.figure(pose))
    }

    /// The muscles that come nearest to a pose, given as every joint's local transform. The roll of
    /// limb bones is lost, and motion about the axes that have no muscle.
    ///
    /// # Panics
    /// If there are fewer transforms than joints.
    pub fn measure(&self, locals: &[Transform]) -> HumanPose {
        let avatar = &self.avatar;
        let mut placed = Vec::new();
        avatar.place(avatar.links().iter().map(|link| locals[link.joint]), &mut placed);
        let (figure, positions) = avatar.read_figure(&placed);
        let angles = self.angles(&figure.turns.map(mirror_rotation));
        HumanPose {
            body_position: mass_center(avatar.map(), &positions) / avatar.human_scale(),
            body_rotation: self.body_rotation(&positions),
            muscles: std::array::from_fn(|index| {
                let range = self.ranges[index];
                range.value(angles[range.muscle.bone()][range.muscle.axis])
            }),
        }
    }

    fn figure(&self, pose: &HumanPose) -> Figure {
        let avatar = &self.avatar;
        let mut angles = [[0.0; 3]; Bone::COUNT];
        for (range, &value) in self.ranges.iter().zip(&pose.muscles) {
            angles[range.muscle.bone()][range.muscle.axis] = range.angle(value);
        }
        let turns = self.turns(&angles).map(mirror_rotation);
        let mut figure = Figure { turns, seat: Vec3::ZERO, root: None };

        // The hips have no muscles: they go wherever puts the body in its place.
        let positions = avatar.positions(&figure);
        let turn = pose.body_rotation.normalize() * self.body_rotation(&positions).inverse();
        figure.turns = turns.map(|own| turn * own);
        figure.seat = pose.body_position * avatar.human_scale()
            - turn * mass_center(avatar.map(), &positions);
        figure
    }

    fn body_rotation(&self, positions: &PerBone<Vec3>) -> Quat {
        body_frame(positions) * body_frame(&self.avatar.t().positions).inverse()
    }

    fn turns(&self, angles: &PerBone<Angles>) -> PerBone<Quat> {
        // A bone hands its whole twist on, but shows only its share.
        let (mut whole, mut shown) = ([Quat::IDENTITY; Bone::COUNT], [Quat::IDENTITY; Bone::COUNT]);
        for bone in Bone::ALL {
            let parent = bone.parent().map_or(Quat::IDENTITY, |parent| whole[parent]);
            let [x, y, z] = angles[bone];
            whole[bone] = self.axes[bone].turn(parent, [x, y, z]);
            shown[bone] = self.axes[bone].turn(parent, [x * self.twist_shares[bone], y, z]);
        }
        if let Some(top_of_back) = self.avatar.map().parent(Bone::Neck) {
            shown[top_of_back] = shown[Bone::UpperChest];
        }
        shown
    }

    /// Each bone is measured against its parent as the muscles will pose it, so that what one
    /// cannot do is made up by the next. Unity makes no such amends along a finger.
    fn angles(&self, turns: &PerBone<Quat>) -> PerBone<Angles> {
        let mut movable = [[false; 3]; Bone::COUNT];
        for range in self.ranges.iter().filter(|range| self.avatar.map().has(range.muscle.bone())) {
            movable[range.muscle.bone()][range.muscle.axis] = true;
        }
        let mut angles = [[0.0; 3]; Bone::COUNT];
        let mut posed = *turns;
        for (bone, parent) in Bone::ALL.into_iter().filter_map(|b| Some((b, b.parent()?))) {
            let (axes, parent) = (self.axes[bone], posed[parent]);
            let [mut x, y, z] = axes.angles(parent, turns[bone]);
            let untwisted = axes.turn(parent, [0.0, y, z]);
            for [upper, lower, end] in Bone::LIMBS {
                if bone == upper {
                    x = axes.twist_for_hinge(untwisted, x, self.axes[lower], turns[lower]);
                } else if bone == lower {
                    x = axes.twist_for_end(untwisted, self.axes[end], turns[end]);
                }
            }
            angles[bone] = [0, 1, 2].map(|i| if movable[bone][i] { [x, y, z][i] } else { 0.0 });
            if !is_finger(bone) {
                posed[bone] = axes.turn(parent, angles[bone]);
            }
        }
        angles
    }
}
