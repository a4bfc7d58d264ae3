//! The orbiting camera, and the way between the world and the screen.

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use glam::camera::rh::proj::directx;
use sinew::{Affine, Quat, Transform, Vec3};
use sinew_gpu::draw::View;

/// Half the field of view along the picture's shorter side, as a tangent.
const HALF_VIEW: f32 = 0.3;
/// What the shorter side spans at first, in sizes of the subject.
const ROOM: f32 = 1.4;
const RADIANS_PER_POINT: f32 = 0.009;
/// As a share of the distance to what it looks at.
const NEAR: f32 = 0.02;

/// Where the user has put the camera, relative to its subject, so that it suits one of any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    /// Radians from the subject's front.
    yaw: f32,
    /// Radians above the level.
    pitch: f32,
    zoom: f32,
    /// In sizes of the subject.
    offset: Vec3,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: -0.5, pitch: 0.24, zoom: 1.0, offset: Vec3::ZERO }
    }
}

impl Orbit {
    pub(super) fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + drag.y * RADIANS_PER_POINT).clamp(-1.55, 1.55);
    }

    /// Moves so that what it looks at follows the pointer.
    pub(super) fn pan(&mut self, drag: Vec2, lens: &Lens, size: f32) {
        self.offset += lens.turn * Vec3::new(-drag.x, drag.y, 0.0) / (lens.scale() * size);
    }

    pub(super) fn zoom(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(0.02, 40.0);
    }

    /// Undoes all panning and zooming.
    pub(super) fn recenter(&mut self) {
        (self.zoom, self.offset) = (1.0, Vec3::ZERO);
    }

    /// Looks at a subject whose longest side is `size`, and whose front is `facing` radians from +Z.
    pub(super) fn lens(&self, rect: Rect, center: Vec3, size: f32, facing: f32) -> Lens {
        let turn = Quat::from_axis_angle(Vec3::Y, facing + self.yaw)
            * Quat::from_axis_angle(Vec3::X, -self.pitch);
        Lens::new(rect, center + self.offset * size, turn, self.scale(rect, size))
    }

    /// Looks straight at a picture in the plane z = 0, each of whose units takes whole pixels.
    pub(super) fn flat_lens(&self, rect: Rect, center: Vec3, size: f32, density: f32) -> Lens {
        let pixels = self.scale(rect, size) * density;
        let scale = if pixels > 1.0 { pixels.floor() } else { pixels } / density;
        Lens::new(rect, center + self.offset * size, Quat::IDENTITY, scale)
    }

    fn scale(&self, rect: Rect, size: f32) -> f32 {
        shorter_side(rect) * self.zoom / (ROOM * size)
    }
}

fn shorter_side(rect: Rect) -> f32 {
    rect.size().min_elem().max(1.0)
}

/// The camera for one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub rect: Rect,
    pub eye: Vec3,
    /// It looks along its own -Z.
    pub turn: Quat,
    /// From the eye to what it looks at.
    pub distance: f32,
    /// In points.
    focal_length: f32,
}

impl Lens {
    fn new(rect: Rect, target: Vec3, turn: Quat, scale: f32) -> Self {
        let focal_length = shorter_side(rect) / 2.0 / HALF_VIEW;
        let distance = focal_length / scale;
        Self { rect, eye: target + turn * Vec3::Z * distance, turn, distance, focal_length }
    }

    pub(super) fn target(&self) -> Vec3 {
        self.eye - self.turn * Vec3::Z * self.distance
    }

    /// Points on screen for each unit of length, at what it looks at.
    pub(super) fn scale(&self) -> f32 {
        self.focal_length / self.distance
    }

    /// The same, at any point in front of it.
    pub(super) fn scale_at(&self, point: Vec3) -> f32 {
        self.focal_length / self.depth(point).max(self.near())
    }

    pub(super) fn depth(&self, point: Vec3) -> f32 {
        (self.eye - point).dot(self.turn * Vec3::Z)
    }

    fn near(&self) -> f32 {
        self.distance * NEAR
    }

    /// `None` behind the camera.
    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        let local = self.turn.inverse() * (point - self.eye);
        let place = self.rect.center() + vec2(local.x, -local.y) * (self.focal_length / -local.z);
        (-local.z >= self.near() && place.is_finite()).then_some(place)
    }

    /// As much of a line as is in front of the camera.
    pub(super) fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let near = 2.0 * self.near();
        let cut = |end: Vec3, other: Vec3| match (self.depth(end), self.depth(other)) {
            (own, _) if own >= near => self.project(end),
            (own, far) if far > near => self.project(end.lerp(other, (near - own) / (far - own))),
            _ => None,
        };
        Some([cut(from, to)?, cut(to, from)?])
    }

    /// The direction that is seen at a place on screen, scaled to a depth of 1.
    fn ray(&self, place: Pos2) -> Vec3 {
        let offset = (place - self.rect.center()) / self.focal_length;
        self.turn * Vec3::new(offset.x, -offset.y, -1.0)
    }

    /// The point under `place` that is as deep as `point`.
    pub(super) fn beside(&self, point: Vec3, place: Pos2) -> Vec3 {
        self.eye + self.ray(place) * self.depth(point)
    }

    /// How far along the unit `axis` from `point` the line of sight through `place` comes nearest.
    /// `None` where the two are all but parallel, or meet behind the camera.
    pub(super) fn along(&self, point: Vec3, axis: Vec3, place: Pos2) -> Option<f32> {
        let (ray, to_eye) = (self.ray(place).normalize_or_zero(), self.eye - point);
        let (cosine, sine_squared) = (ray.dot(axis), 1.0 - ray.dot(axis).powi(2));
        let length = (to_eye.dot(axis) - to_eye.dot(ray) * cosine) / sine_squared;
        (sine_squared > 0.01 && self.depth(point + axis * length) > self.near()).then_some(length)
    }

    /// For a world that is moved to put the eye at its origin, which keeps far places steady.
    /// The light comes from over the viewer's shoulder.
    pub(super) fn view(&self) -> View {
        let world_to_camera = Affine::from(Transform::new(Vec3::ZERO, self.turn.inverse()));
        let height = 2.0 * (self.rect.height() / 2.0 / self.focal_length).atan();
        let far = self.distance * 200.0;
        let projection = directx::perspective(height, self.rect.aspect_ratio(), self.near(), far);
        let mut view = View::new(world_to_camera.to_cols_array(), projection.to_cols_array());
        view.to_sun = self.turn * Vec3::new(-0.5, 0.55, 0.7);
        view
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    const RECT: Rect = Rect { min: pos2(100.0, 50.0), max: pos2(500.0, 350.0) };

    fn lens() -> Lens {
        Orbit::default().lens(RECT, Vec3::new(3.0, 1.0, -2.0), 1.8, 0.7)
    }

    #[test]
    fn a_subject_of_any_size_fills_the_same_share_of_the_picture() {
        for size in [1e-3, 1.8, 180.0, 1e5] {
            let lens = Orbit::default().lens(RECT, Vec3::Y * (size / 2.0), size, 0.0);
            let [feet, head] = lens.segment(Vec3::ZERO, Vec3::Y * size).unwrap();
            assert!((0.65..0.75).contains(&((feet.y - head.y) / RECT.height())), "{size}");
        }
    }

    #[test]
    fn the_gpu_and_the_painter_put_a_point_in_the_same_place() {
        let (lens, point) = (lens(), Vec3::new(3.4, 0.2, -1.5));
        let View { world_to_camera, projection, .. } = lens.view();
        let [view, projection] =
            [world_to_camera, projection].map(|m| glam::Mat4::from_cols_array(&m));
        let clip = (projection * view).project_point3((point - lens.eye).to_array().into());
        let drawn = RECT.center() + vec2(clip.x, -clip.y) * RECT.size() / 2.0;
        assert!(drawn.distance(lens.project(point).unwrap()) < 0.01);
    }

    #[test]
    fn dragging_finds_the_point_under_the_pointer() {
        let (lens, point) = (lens(), Vec3::new(3.4, 0.2, -1.5));
        let place = pos2(140.0, 90.0);
        assert!(lens.project(lens.beside(point, place)).unwrap().distance(place) < 0.01);
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            let place = lens.project(point + axis * 0.3).unwrap();
            assert!((lens.along(point, axis, place).unwrap() - 0.3).abs() < 1e-3);
        }
        assert_eq!(lens.along(lens.target(), lens.turn * Vec3::Z, RECT.center()), None);
    }

    #[test]
    fn panning_keeps_the_subject_under_the_pointer() {
        let (mut orbit, drag) = (Orbit::default(), vec2(30.0, -20.0));
        orbit.pan(drag, &orbit.lens(RECT, Vec3::Y, 50.0, 0.0), 50.0);
        let moved = orbit.lens(RECT, Vec3::Y, 50.0, 0.0).project(Vec3::Y).unwrap();
        assert!(moved.distance(RECT.center() + drag) < 0.01);
    }

    #[test]
    fn a_line_that_passes_the_camera_is_cut() {
        let lens = lens();
        let behind = lens.eye + lens.turn * Vec3::new(0.1, 0.0, 5.0);
        assert_eq!(lens.project(behind), None);
        let [start, end] = lens.segment(lens.target(), behind).unwrap();
        assert!(start.distance(RECT.center()) < 0.01 && end.x > start.x);
    }

    #[test]
    fn a_sprites_pixel_takes_whole_pixels() {
        let scale = Orbit::default().flat_lens(RECT, Vec3::ZERO, 32.0, 1.5).scale() * 1.5;
        assert!((scale - 10.0).abs() < 1e-4, "{scale}");
    }
}
