//! A test figure that can be built with any names, size, rest pose, axes and facing.

use sinew_humanoid::{Avatar, Bone};
use sinew_pose::{Joint, Quat, Rig, Transform, Vec3};

/// Name, parent and T-pose position. Those that end in `.L` are mirrored to the right.
const JOINTS: &[(&str, &str, [f32; 3])] = &[
    ("root", "", [0.0, 0.0, 0.0]),
    ("hips", "root", [0.0, 1.0, 0.0]),
    ("spine", "hips", [0.0, 1.1, 0.0]),
    ("chest", "spine", [0.0, 1.3, 0.0]),
    ("neck", "chest", [0.0, 1.55, 0.0]),
    ("head", "neck", [0.0, 1.65, 0.0]),
    ("head_end", "head", [0.0, 1.85, 0.0]),
    ("thigh.L", "hips", [0.1, 0.95, 0.0]),
    ("shin.L", "thigh.L", [0.1, 0.5, 0.0]),
    ("foot.L", "shin.L", [0.1, 0.08, 0.0]),
    ("toe.L", "foot.L", [0.1, 0.02, 0.14]),
    ("shoulder.L", "chest", [0.03, 1.5, 0.0]),
    ("upper_arm.L", "shoulder.L", [0.18, 1.5, 0.0]),
    ("forearm.L", "upper_arm.L", [0.46, 1.5, 0.0]),
    ("forearm_twist.L", "forearm.L", [0.6, 1.5, 0.0]),
    ("hand.L", "forearm.L", [0.72, 1.5, 0.0]),
    ("thumb1.L", "hand.L", [0.75, 1.49, 0.03]),
    ("thumb2.L", "thumb1.L", [0.7796, 1.478, 0.05408]),
    ("index1.L", "hand.L", [0.81, 1.5, 0.02]),
    ("index2.L", "index1.L", [0.85, 1.5, 0.02]),
    ("knee_pole.L", "root", [0.1, 0.5, 0.6]),
];

#[derive(Clone, Copy)]
pub(crate) struct Person {
    /// 1 puts the hips at 1 m.
    pub(crate) size: f32,
    /// Multiplies the legs' length alone.
    pub(crate) legs: f32,
    /// Multiplies the distance between the legs.
    pub(crate) stance: f32,
    /// Degrees below level.
    pub(crate) arm_drop: f32,
    /// The transform of the object that holds the skeleton.
    pub(crate) holder: Transform,
    /// Gives every joint axes of its own.
    pub(crate) odd_axes: bool,
    pub(crate) feet_on_root: bool,
    pub(crate) has_root: bool,
}

impl Person {
    pub(crate) const PLAIN: Self = Self {
        size: 1.0,
        legs: 1.0,
        stance: 1.0,
        arm_drop: 0.0,
        holder: Transform::IDENTITY,
        odd_axes: false,
        feet_on_root: false,
        has_root: true,
    };

    /// Short-legged, wide, in an A-pose, in centimetres, facing -Z, with arbitrary axes.
    pub(crate) const ODD: Self = Self {
        size: 80.0,
        legs: 0.6,
        stance: 1.8,
        arm_drop: 45.0,
        holder: Transform {
            translation: Vec3::ZERO,
            rotation: Quat::new(0.0, 1.0, 0.0, 0.0),
            scale: Vec3::splat(0.01),
        },
        odd_axes: true,
        ..Self::PLAIN
    };

    pub(crate) fn rig(self) -> Rig {
        let mut joints = vec![Joint::new("Armature", None, self.holder)];
        let mut placed = vec![Transform::IDENTITY];
        for (side, flip) in [(".L", 1.0), (".R", -1.0)] {
            let wanted = |name: &str| {
                (flip > 0.0 || name.ends_with(".L")) && (self.has_root || name != "root")
            };
            for &(name, parent, at) in JOINTS.iter().filter(|(name, ..)| wanted(name)) {
                let parent = if self.feet_on_root && name == "foot.L" { "root" } else { parent };
                let parent = parent.replace(".L", side);
                let parent = joints.iter().position(|joint| joint.name == parent).unwrap_or(0);
                let position = self.shaped(at.into()) * Vec3::new(flip, 1.0, 1.0);
                let place = Transform::new(position, self.axes(joints.len()));
                let undo = placed[parent].rotation.inverse();
                let offset = undo * (place.translation - placed[parent].translation);
                let rest = Transform::new(offset, undo * place.rotation);
                joints.push(Joint::new(name.replace(".L", side), Some(parent), rest));
                placed.push(place);
            }
        }
        Rig::new(joints).unwrap()
    }

    pub(crate) fn avatar(self) -> Avatar {
        Avatar::detect(&self.rig(), &[]).unwrap()
    }

    fn shaped(self, mut at: Vec3) -> Vec3 {
        let shoulder = Vec3::new(0.18, 1.5, 0.0);
        if at.x > shoulder.x {
            at = shoulder + turn(Vec3::Z, -self.arm_drop) * (at - shoulder);
        } else if at.y < 1.0 {
            at.x *= self.stance;
        }
        at.y += (at.y.clamp(0.08, 0.95) - 0.08) * (self.legs - 1.0);
        at * self.size
    }

    fn axes(self, joint: usize) -> Quat {
        let axis = Vec3::new(1.0, joint as f32 % 3.0, -2.0).normalize_or_zero();
        turn(axis, if self.odd_axes { 47.0 * joint as f32 } else { 0.0 })
    }
}

pub(crate) fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

pub(crate) fn edited(rig: &Rig, edit: impl Fn(usize, &mut Joint)) -> Rig {
    let mut joints = rig.joints().to_vec();
    joints.iter_mut().enumerate().for_each(|(index, joint)| edit(index, joint));
    Rig::new(joints).unwrap()
}

/// The rig with names that say nothing.
pub(crate) fn numbered(rig: &Rig) -> Rig {
    edited(rig, |index, joint| joint.name = format!("Bone.{index:03}"))
}

pub(crate) fn required(avatar: &Avatar) -> Vec<(Bone, usize)> {
    avatar.bones().filter(|(bone, _)| bone.is_required()).collect()
}

pub(crate) fn name_of(avatar: &Avatar, bone: Bone) -> &str {
    avatar.joint(bone).map_or("", |joint| &avatar.rig().joints()[joint].name)
}
