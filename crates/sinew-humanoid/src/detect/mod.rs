//! Works out which joint plays which bone.
//!
//! The limbs come first, by name and then by shape. The trunk is whatever lies between them, so it
//! comes out the same however it is named.

mod extremities;
mod label;
mod named_limbs;
mod shaped_limbs;
mod skeleton;
mod trunk;

use sinew_pose::{Joint, RawClip, Rig, Vec3};

use self::label::{Label, Role};
use self::skeleton::Skeleton;
use crate::body::trunk_direction;
use crate::bone::PerBone;
use crate::geometry::direction;
use crate::map::{BoneMap, check_joint};
use crate::sampling::{mean_pose, rest_pose};
use crate::{Bone, Error};

/// The least cosine between a leg and the trunk of someone who stands.
const UPRIGHT: f32 = 0.65;

/// Maps `rig` in its rest pose, or failing that in the average pose of a clip.
pub(crate) fn detect(
    rig: &Rig,
    clips: &[&RawClip],
    corrections: &[(Bone, Option<usize>)],
) -> Result<BoneMap, Error> {
    for &(bone, joint) in corrections {
        joint.map_or(Ok(()), |joint| check_joint(rig, bone, joint))?;
    }
    let attempt = |pose: Vec<_>| map_pose(&Skeleton::new(rig, &pose, clips), corrections);
    attempt(rest_pose(rig)).or_else(|error| {
        clips.first().and_then(|clip| attempt(mean_pose(rig, clip)).ok()).ok_or(error)
    })
}

fn map_pose(skeleton: &Skeleton, corrections: &[(Bone, Option<usize>)]) -> Result<BoneMap, Error> {
    let limbs = Bone::LIMBS.as_flattened();
    let mut map = named_limbs::find(skeleton);
    correct(&mut map, corrections);
    if !limbs.iter().all(|&bone| map.has(bone)) {
        shaped_limbs::complete(skeleton, &mut map);
    }
    for &bone in limbs {
        map.require(bone)?;
    }
    let legs_given = corrections.iter().any(|(bone, _)| Bone::LEGS.as_flattened().contains(bone));
    if !legs_given && is_on_all_fours(&map.gather(|joint| skeleton.positions[joint])) {
        return Err(Error::MissingBone(Bone::LeftUpperLeg));
    }
    trunk::complete(skeleton, &mut map)?;
    extremities::complete(skeleton, &mut map);
    correct(&mut map, corrections);
    map.validate(skeleton.rig)?;
    Ok(map)
}

/// Applies the user's word, which takes a joint away from any bone that it was guessed to be.
fn correct(map: &mut BoneMap, corrections: &[(Bone, Option<usize>)]) {
    for guess in &mut map.0 {
        guess.take_if(|&mut joint| corrections.iter().any(|&(_, given)| given == Some(joint)));
    }
    for &(bone, joint) in corrections {
        map.0[bone] = joint;
    }
}

/// Whether all four limbs point the same way, across the trunk, as an animal's do.
fn is_on_all_fours(positions: &PerBone<Vec3>) -> bool {
    let limbs = Bone::LIMBS.map(|[top, _, end]| direction(positions[top], positions[end]));
    let trunk = trunk_direction(positions);
    limbs.iter().all(|limb| limb.dot(limbs[0]) > 0.7 && limb.dot(trunk).abs() < UPRIGHT)
}

/// Whether both legs continue the line of the trunk.
pub(crate) fn stands(positions: &PerBone<Vec3>) -> bool {
    let up = trunk_direction(positions);
    let hangs = |[hip, _, foot]: [Bone; 3]| direction(positions[foot], positions[hip]).dot(up);
    Bone::LEGS.into_iter().all(|leg| hangs(leg) > UPRIGHT)
}

pub(crate) fn is_twist_joint(joint: &Joint) -> bool {
    Label::of(joint).twist
}

/// The joint above the hips that is meant to carry the character's travel, among those that
/// `is_low`. The top of a scene and the object that holds the skeleton are not.
pub(crate) fn root_joint(rig: &Rig, hips: usize, is_low: impl Fn(usize) -> bool) -> Option<usize> {
    let candidates = || rig.lineage(hips).skip(1).filter(|&joint| is_low(joint));
    let role = |joint: usize| Label::of(&rig.joints()[joint]).role;
    candidates().find(|&joint| role(joint) == Some(Role::Root)).or_else(|| {
        let is_bone =
            |&joint: &usize| rig.joints()[joint].parent.is_some() && role(joint).is_none();
        candidates().next().filter(is_bone)
    })
}
