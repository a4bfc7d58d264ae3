//! Turning one joint of a chain so that what hangs from it can reach a goal.
//!
//! All of it happens in the space of the joint's parent, measured from the joint. Scales and
//! mirrors further up have then dropped out.

use super::path::Path;
use crate::{Affine, Error, Quat, Transform, Vec3};

/// How far a limb's upper bone may lean from its chord, as a sine, and still count as straight:
/// if the way that it bends is known, and if that is only a guess.
const FIRM: f32 = 0.1;
const PLIANT: f32 = 0.005;

/// A joint that the solver turns, with the bone that leads to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    /// Its place in the path.
    pub depth: usize,
    /// The side that the chain bulges towards when it starts out straight, in the joint's own space.
    pole: Vec3,
    straight: f32,
}

/// A bone, and the rest of its chain taken as one.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// To the next joint.
    pub bone: Vec3,
    /// To the end of the chain.
    pub chord: Vec3,
    /// To where the end should be.
    pub goal: Vec3,
    /// How far from the goal the next joint should be left.
    pub remainder: f32,
}

impl Link {
    /// A link for each of `depths`, whose last bone ends at `tip` in the rest pose. They bend
    /// towards `bulge` if that is given, else as the rest pose does, else forwards.
    pub(super) fn all(
        path: &Path,
        depths: &[usize],
        tip: Vec3,
        bulge: Option<Vec3>,
    ) -> Result<Vec<Self>, Error> {
        let rest = path.rig.rest_matrices();
        let matrix = |depth: usize| rest[path.joints[depth]];
        let mut points: Vec<Vec3> =
            depths.iter().map(|&depth| matrix(depth).translation()).collect();
        points.push(tip);
        let chord = (tip - points[0]).normalize_or_zero();
        let lean = across((points[1] - points[0]).normalize_or_zero(), chord);
        let known = bulge.or((lean.length() > 0.01).then_some(lean));
        let guess = if chord.z.abs() < 0.7 { Vec3::Z } else { Vec3::Y };
        let straight = if known.is_some() && depths.len() == 2 { FIRM } else { PLIANT };

        let link = |(&depth, ends): (&usize, &[Vec3])| {
            let name = || format!("joint `{}`", path.rig.joints()[path.joints[depth]].name);
            let to_own: Option<Affine> = matrix(depth).inverse().filter(|_| ends[0] != ends[1]);
            let problem = "its bone has no length at rest; choose joints that lie apart";
            let to_own = to_own.ok_or_else(|| Error::invalid(name(), problem))?;
            let pole = across(known.unwrap_or(guess).normalize_or_zero(), chord);
            if pole.length() < 0.01 {
                let problem = "it can bend only across its length; give another direction";
                return Err(Error::invalid(name(), problem));
            }
            Ok(Self { depth, pole: to_own.transform_vector(pole), straight })
        };
        depths.iter().zip(points.windows(2)).map(link).collect()
    }

    /// The joint's new rotation. The chain keeps to the side that it bulges towards.
    #[inline(always)]
    pub(super) fn bend(&self, local: &Transform, triangle: Triangle, weight: f32) -> Quat {
        let Triangle { bone, chord, goal, remainder } = triangle;
        let (length, distance) = (bone.length(), goal.length());
        let along = bone * (1.0 / length);
        let from = direction_or(chord, chord.length(), length, along);
        let to = direction_or(goal, distance, length, from);

        let (longest, excess) = (length + remainder, length - remainder);
        let span = lesser(greater(distance, greater(excess.abs(), 2e-5 * length)), longest);
        let factor = 0.5 / (length * span);
        let cos = (excess * longest + span * span) * factor;
        // Heron's formula, which unlike 1 - cos² keeps its precision at both ends.
        let products = [(longest - span) * (longest + span), (span - excess) * (span + excess)];
        let sin = ((products[0] * factor) * (products[1] * factor)).max(0.0).sqrt();

        let lean = across(along, from);
        let (side, backlash) = self.side(local, from, lean, sin);
        let wanted = from * cos + side * sin;
        // A joint that was bent slightly the wrong way lets go of that as the weight rises.
        let wanted =
            backlash.map_or(wanted, |gap| (wanted + gap * (1.0 - weight)).normalize_or_zero());
        let hinge = || from.cross(side);
        turned(local.rotation, arc(from, to, hinge) * arc(along, wanted, hinge))
    }

    /// The unit direction across `axis` in which to bulge, once the bone leans by `sin`. A chain
    /// that is nearly straight takes its new bend from the pole, so that noise cannot flip it; the
    /// gap that this opens from the present `lean` comes too.
    #[inline(always)]
    pub(super) fn side(
        &self,
        local: &Transform,
        axis: Vec3,
        lean: Vec3,
        sin: f32,
    ) -> (Vec3, Option<Vec3>) {
        let size = lean.length();
        if size >= 2.0 * self.straight {
            return (lean * (1.0 / size), None);
        }
        let pole = across(local.transform_vector(self.pole), axis).normalize_or_zero();
        let straightness = (2.0 - size / self.straight).min(1.0);
        let upright =
            lean + pole * (straightness * (0.05 * self.straight - lean.dot(pole)).max(0.0));
        let side = upright + pole * (straightness * (sin - size).max(0.0));
        (
            direction_or(side, side.length(), 1.0, pole),
            Some(lean - upright.normalize_or_zero() * size),
        )
    }

    /// The joint's new rotation, which turns the direction of its `tip` into that of `wanted`.
    #[inline(always)]
    pub(super) fn point(&self, local: &Transform, tip: Vec3, wanted: Vec3) -> Quat {
        let (cosine, lengths) = (tip.dot(wanted), (tip.dot(tip) * wanted.dot(wanted)).sqrt());
        // Under a quarter turn nothing cancels, so neither direction need be normalised first.
        if cosine > 0.0 && (1e-15..1e15).contains(&lengths) {
            let Vec3 { x, y, z } = tip.cross(wanted);
            return turned(local.rotation, Quat::new(x, y, z, lengths + cosine));
        }
        let (from, to) = (tip / tip.length(), wanted / wanted.length());
        turned(local.rotation, arc(from, to, || local.transform_vector(self.pole).cross(from)))
    }

    /// The joint's new rotation, turned about `chord` so that its `bone` leans towards `hint`.
    pub(super) fn face(
        &self,
        local: &Transform,
        [bone, chord, hint]: [Vec3; 3],
        weight: f32,
    ) -> Quat {
        let axis = chord.normalize_or_zero();
        let (from, _) = self.side(local, axis, across(bone.normalize_or_zero(), axis), 0.0);
        let to = across(hint, axis);
        // A hint on the chord itself names no side, so near there it fades.
        let clarity = (20.0 * to.length() / bone.length()).min(1.0);
        let angle = libm::atan2f(from.cross(to).dot(axis), from.dot(to));
        turned(local.rotation, Quat::from_axis_angle(axis, angle * weight * clarity))
    }
}

/// Quicker than `min`, which has rules for NaN.
#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The part of `vector` at right angles to the unit `axis`.
#[inline]
pub(super) fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(axis)
}

/// `vector`, which has that `length`, at unit length; unless that is lost in the rounding of `size`.
#[inline]
fn direction_or(vector: Vec3, length: f32, size: f32, otherwise: Vec3) -> Vec3 {
    if length > 1e-6 * size { vector * (1.0 / length) } else { otherwise }
}

/// The shortest turn between two unit directions, not normalised. Between opposites any axis
/// would do, and it is the `hinge`.
#[inline(always)]
fn arc(from: Vec3, to: Vec3, hinge: impl Fn() -> Vec3) -> Quat {
    let halfway = from + to;
    let (Vec3 { x, y, z }, w) = (from.cross(halfway), 0.5 * halfway.dot(halfway));
    if w < 1e-5 {
        let Vec3 { x, y, z } = across(hinge(), from).normalize_or_zero();
        return Quat::from_arc(-from, to) * Quat::new(x, y, z, 0.0);
    }
    Quat::new(x, y, z, w)
}

/// `rotation` after `turn`; or as it is, where a bone of no length has left the turn undefined.
#[inline(always)]
pub(super) fn turned(rotation: Quat, turn: Quat) -> Quat {
    let result = turn * rotation;
    let square = result.dot(result);
    if square.is_normal() { result * (1.0 / square.sqrt()) } else { rotation }
}
