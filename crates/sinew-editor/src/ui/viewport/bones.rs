//! The skeleton, painted over the mesh.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use sinew::{Affine, Vec3};

use super::camera::Lens;
use super::figure::Figure;
use super::shot::Shot;
use crate::ui::theme;

/// How near the pointer must be to a joint, in points.
const REACH: f32 = 10.0;

/// A posed skeleton as the camera sees it.
pub(super) struct Bones<'a> {
    shot: &'a Shot,
    figure: &'a Figure,
    lens: &'a Lens,
    /// By joint, in the world.
    places: Vec<Vec3>,
}

impl<'a> Bones<'a> {
    pub(super) fn new(
        shot: &'a Shot,
        joints: &[Affine],
        figure: &'a Figure,
        lens: &'a Lens,
    ) -> Self {
        let place = |joint: &Affine| shot.placement.transform_point(joint.translation());
        Self { shot, figure, lens, places: joints.iter().map(place).collect() }
    }

    fn shown(&self) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&joint| self.figure.is_bone[joint])
    }

    pub(super) fn on_screen(&self, joint: usize) -> Option<Pos2> {
        self.lens.project(*self.places.get(joint)?)
    }

    /// The joint at a place on screen. Of several, the one lowest in the hierarchy.
    pub(super) fn joint_at(&self, place: Pos2) -> Option<usize> {
        let distance = |joint| Some((self.on_screen(joint)?.distance(place), joint));
        let near = self.shown().filter_map(distance).filter(|&(distance, _)| distance < REACH);
        near.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map(|(_, joint)| joint)
    }

    /// `is_alone` if there is no mesh, and the bones are all that there is to see.
    pub(super) fn paint(&self, painter: &Painter, is_alone: bool) {
        let (joints, origin) = (self.shot.pose.rig().joints(), self.shot.placement.translation);
        let mut links: Vec<_> =
            self.shown().filter_map(|child| Some((joints[child].parent?, child))).collect();
        let depth = |&(_, child): &(usize, usize)| self.lens.depth(self.places[child]);
        links.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        for (parent, child) in links {
            let Some(ends) = self.lens.segment(self.places[parent], self.places[child]) else {
                continue;
            };
            // What joins a skeleton to its scene's origin is a tether, not a limb.
            if self.places[parent].distance(origin) < 1e-3 * self.figure.size {
                painter
                    .line_segment(ends, Stroke::new(1.0, self.color(parent).gamma_multiply(0.25)));
            } else {
                spindle(painter, ends, self.color(parent), if is_alone { 0.75 } else { 0.4 });
            }
        }
        for joint in self.shown() {
            let Some(place) = self.on_screen(joint) else { continue };
            painter.circle(place, 1.8, self.color(joint), Stroke::new(0.7, theme::OUTLINE));
        }
    }

    pub(super) fn ring(&self, painter: &Painter, joint: usize, color: Color32) {
        let Some(place) = self.on_screen(joint) else { return };
        painter.circle_stroke(place, 6.0, Stroke::new(4.0, theme::OUTLINE));
        painter.circle(place, 6.0, color.gamma_multiply(0.3), Stroke::new(2.0, color));
    }

    fn color(&self, joint: usize) -> Color32 {
        let weights = self.shot.marks.weights.as_ref();
        weights.map_or(theme::BONE, |weights| theme::by_weight(weights[joint]))
    }
}

/// A kite from a joint to its child, widest near the joint.
fn spindle(painter: &Painter, [from, to]: [Pos2; 2], color: Color32, opacity: f32) {
    let length = from.distance(to);
    if length < 8.0 {
        painter.line_segment([from, to], Stroke::new(1.0, color));
        return;
    }
    let aside = (to - from).rot90() / length * (0.08 * length).clamp(1.0, 4.5);
    let waist = from.lerp(to, 0.2);
    let corners = vec![from, waist + aside, to, waist - aside];
    painter.add(Shape::convex_polygon(
        corners.clone(),
        color.gamma_multiply(opacity),
        Stroke::NONE,
    ));
    for side in 0..4 {
        painter.line_segment([corners[side], corners[(side + 1) % 4]], Stroke::new(1.0, color));
    }
}
