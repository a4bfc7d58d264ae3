//! A character's measurements, which the camera and the ground go by.

use sinew::pose::{Bounds, Deformed};
use sinew::{Affine, Model, Rig, Sprite, Vec3};

use super::shot::Shot;

/// How far a body may stray from where it was measured before the camera goes after it, in sizes.
const SLACK: f32 = 0.1;

pub(super) struct Figure {
    /// The longest side of the box around it.
    pub size: f32,
    /// The height of the ground, in its own space.
    pub floor: f32,
    /// Radians from +Z to its front.
    pub facing: f32,
    /// By joint: whether it is part of the skeleton, and not a mesh, a light or a camera.
    pub is_bone: Vec<bool>,
    /// The joints that say where it is.
    trunk: Vec<usize>,
    /// Whether all its bones are at its origin, as when a controller has no model.
    pub is_a_point: bool,
    center: Vec3,
    /// Where its trunk was when it was measured.
    core: Vec3,
}

impl Figure {
    /// `joints` are the model matrices of the shot's pose.
    pub(super) fn measure(shot: &Shot, joints: &[Affine]) -> Self {
        let (model, is_bone) = (&*shot.model, bones_of(&shot.model));
        // Those at the origin only hold the rest.
        let is_away = |&joint: &usize| joints[joint].translation() != Vec3::ZERO;
        let body: Vec<_> =
            (0..joints.len()).filter(|&joint| is_bone[joint]).filter(is_away).collect();
        let extent = |joints: &[Affine]| match shot.is_flat() {
            true => shot.sprites.iter().map(sheet_bounds).fold(Bounds::EMPTY, Bounds::union),
            false if shot.has_mesh() => mesh_bounds(model, joints, shot.pose.morph_weights()),
            false => Bounds::from_points(places(joints, &body)),
        };
        let longest = |bounds: Bounds| {
            let Vec3 { x, y, z } = bounds.size();
            // Something as deep as it is wide and high looms larger than any of its sides.
            let bulk = 1.3 * x.min(y).min(z);
            Some(x.max(y).max(z).max(bulk)).filter(|side| side.is_normal() && !bounds.is_empty())
        };
        // It may be crouching just now, or growing from nothing.
        let (posed, rest) = (extent(joints), extent(&model.rig.rest_matrices()));
        let (bounds, size) = match (longest(posed), longest(rest)) {
            (Some(now), Some(usual)) if now > 0.5 * usual => (posed, now.max(usual.min(1.3 * now))),
            (_, Some(usual)) => (rest, usual),
            (Some(now), None) => (posed, now),
            (None, None) => (Bounds::from_points([Vec3::ZERO]), 1.0),
        };
        let trunk = trunk_of(&model.rig, &body).map_or_else(|| body.clone(), |joint| vec![joint]);
        let stands_on_zero = shot.is_flat() || (-0.08 * size..size).contains(&bounds.min.y);
        Self {
            size,
            floor: if stands_on_zero { 0.0 } else { bounds.min.y },
            facing: shot.facing.x.atan2(shot.facing.z),
            center: bounds.center(),
            core: mean(places(joints, &trunk)),
            is_a_point: body.is_empty(),
            is_bone,
            trunk,
        }
    }

    /// Where its trunk is, in its own space.
    pub(super) fn core(&self, joints: &[Affine]) -> Vec3 {
        mean(places(joints, &self.trunk))
    }

    /// What to look at, in its own space. That holds still while the body only sways, and follows
    /// one whose clip carries it away. It depends on nothing earlier, so scrubbing cannot upset it.
    pub(super) fn focus(&self, joints: &[Affine]) -> Vec3 {
        let strayed = self.core(joints) - self.core;
        self.center + strayed.normalize_or_zero() * (strayed.length() - SLACK * self.size).max(0.0)
    }
}

/// The joints of the skins and those above them; or if nothing is skinned, all.
fn bones_of(model: &Model) -> Vec<bool> {
    let joints = model.rig.joints();
    let mut is_bone = vec![model.skins.is_empty(); joints.len()];
    model.skins.iter().flat_map(|skin| &skin.joints).for_each(|&joint| is_bone[joint] = true);
    for (index, joint) in joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            is_bone[parent] |= is_bone[index];
        }
    }
    is_bone
}

/// The lowest joint that carries most of the `body`, so that no limb sways it.
fn trunk_of(rig: &Rig, body: &[usize]) -> Option<usize> {
    let mut carried = vec![0; rig.joints().len()];
    body.iter().for_each(|&joint| carried[joint] = 1);
    for (index, joint) in rig.joints().iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            carried[parent] += carried[index];
        }
    }
    body.iter().copied().rfind(|&joint| 2 * carried[joint] > body.len())
}

fn places(joints: &[Affine], body: &[usize]) -> impl Iterator<Item = Vec3> {
    body.iter().map(|&joint| joints[joint].translation()).filter(|place| place.is_finite())
}

fn mean(points: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) = points.fold((Vec3::ZERO, 0.0), |(sum, count), at| (sum + at, count + 1.0));
    sum / f32::max(count, 1.0)
}

fn mesh_bounds(model: &Model, joints: &[Affine], morphs: &[f32]) -> Bounds {
    let mut deformed = Deformed::default();
    model.parts.iter().fold(Bounds::EMPTY, |bounds, part| {
        model.deform(part, joints, morphs, &mut deformed);
        bounds.union(deformed.bounds())
    })
}

/// Around every frame of the sprite's sheet, with their pivots together.
fn sheet_bounds(sprite: &Sprite) -> Bounds {
    let frames = (0..).map_while(|index| sprite.sheet().sprite(index));
    let corners = frames.flat_map(|frame| frame.quad(0.0));
    Bounds::from_points(corners.map(|([x, y], _)| Vec3::new(x, y, 0.0)))
}

#[cfg(test)]
mod tests {
    use sinew::assets::{Format, Imported};
    use sinew::pose::Joint;
    use sinew::{Pose, Transform};

    use super::*;

    /// Hips, a head 80 above them and a foot 90 below, as motion capture has them.
    fn stick(hips: Vec3) -> Shot {
        let rig = Rig::new([
            Joint::new("hips", None, Transform::IDENTITY),
            Joint::new("head", Some(0), Transform::from_xyz(0.0, 80.0, 0.0)),
            Joint::new("foot", Some(0), Transform::from_xyz(0.0, -90.0, 0.0)),
        ]);
        let model = Model::new(rig.unwrap());
        let mut pose = Pose::new(&model.rig);
        pose.set_translation(0, hips);
        Shot::new(&Imported::new(model, Format::Bvh).into(), pose, "")
    }

    fn measured(shot: &Shot) -> Figure {
        Figure::measure(shot, &shot.pose.model_matrices())
    }

    #[test]
    fn a_bare_skeleton_is_measured_as_it_stands() {
        let standing = measured(&stick(Vec3::new(400.0, 90.0, 0.0)));
        assert_eq!((standing.size, standing.floor), (170.0, 0.0));
        assert_eq!(standing.center, Vec3::new(400.0, 85.0, 0.0));
        assert_eq!(measured(&stick(Vec3::ZERO)).floor, -90.0);
    }

    #[test]
    fn the_camera_ignores_a_sway_and_follows_a_walk() {
        let figure = measured(&stick(Vec3::new(30.0, 90.0, 0.0)));
        let focus = |z| figure.focus(&stick(Vec3::new(30.0, 90.0, z)).pose.model_matrices()).z;
        assert_eq!(focus(10.0), 0.0);
        assert!((focus(1000.0) - (1000.0 - SLACK * 170.0)).abs() < 0.01);
    }

    #[test]
    fn a_lone_point_has_a_size() {
        let model = Model::new(Rig::new([Joint::new("", None, Transform::IDENTITY)]).unwrap());
        let pose = Pose::new(&model.rig);
        let figure = measured(&Shot::new(&Imported::new(model, Format::Gltf).into(), pose, ""));
        assert_eq!((figure.size, figure.center), (1.0, Vec3::ZERO));
    }
}
