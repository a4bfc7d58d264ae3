//! Box modelling: a coarse cage of tubes, which subdivision turns into a smooth body.

use std::f32::consts::{PI, TAU};

use sinew_pose::Vec3;

use super::surface::{Paint, Polygon, Surface, Vertex};
use crate::skeleton::{Millimetres, Side, Skeleton, metres};

/// One cross-section of a [`Tube`]:
/// - its centre;
/// - its radii, towards the tube's `front` and across;
/// - its place on the tube's chain, where 1.25 is three parts the second joint to one of the third;
/// - the paint from the ring before up to this one.
pub(super) type Ring = (Millimetres, [i16; 2], f32, Paint);

/// Parallel rings joined by quads.
pub(super) struct Tube<'a> {
    /// The way from the first ring to the last.
    pub(super) along: Vec3,
    /// Where each ring's first vertex lies.
    pub(super) front: Vec3,
    pub(super) sides: usize,
    /// From 0 for ellipses to 1 for rectangles.
    pub(super) squareness: f32,
    /// The joints that move it.
    pub(super) chain: &'a [&'a str],
    pub(super) rings: &'a [Ring],
}

/// A soft, round brush stroke that moves vertices and binds them to a joint.
pub(super) struct Dab {
    pub(super) center: Millimetres,
    pub(super) radius: i16,
    pub(super) push: Millimetres,
    pub(super) bind: (&'static str, f32),
}

pub(super) struct Cage<'a> {
    skeleton: &'a Skeleton,
    pub(super) surface: Surface,
}

impl<'a> Cage<'a> {
    pub(super) fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, surface: Surface::default() }
    }

    /// Adds a tube that is closed at its far end only, and returns each ring's vertices.
    pub(super) fn open_tube(&mut self, side: Side, tube: &Tube) -> Vec<Vec<usize>> {
        let rings: Vec<_> = tube.rings.iter().map(|ring| self.ring(side, tube, ring)).collect();
        for (pair, ring) in rings.windows(2).zip(&tube.rings[1..]) {
            self.bridge(&pair[0], &pair[1], ring.3);
        }
        let last = rings.len() - 1;
        self.polygon(rings[last].clone(), tube.rings[last].3);
        rings
    }

    pub(super) fn closed_tube(&mut self, side: Side, tube: &Tube) {
        let mut first = self.open_tube(side, tube).swap_remove(0);
        first.reverse();
        self.polygon(first, tube.rings[0].3);
    }

    /// Grows a tube out of a loop of as many vertices, which may start anywhere and run either way.
    pub(super) fn branch(&mut self, side: Side, mut opening: Vec<usize>, tube: &Tube) {
        let first = self.open_tube(side, tube).swap_remove(0);
        let mut alignments = Vec::new();
        for _ in 0..2 {
            for _ in 0..opening.len() {
                opening.rotate_left(1);
                alignments.push(opening.clone());
            }
            opening.reverse();
        }
        let position = |index: &usize| self.surface.vertices[*index].position;
        let strain = |from: &Vec<usize>| -> f32 {
            let gaps = from.iter().zip(&first).map(|(a, b)| position(a) - position(b));
            gaps.map(|gap| gap.dot(gap)).sum()
        };
        alignments.sort_by(|a, b| strain(a).total_cmp(&strain(b)));
        self.bridge(&alignments[0], &first, tube.rings[0].3);
    }

    /// Removes the polygons round a vertex.
    pub(super) fn cut(&mut self, vertex: usize) {
        self.surface.polygons.retain(|polygon| !polygon.corners.contains(&vertex));
    }

    pub(super) fn dab(&mut self, side: Side, dab: &Dab) {
        let (center, push) = (side.point(metres(dab.center)), side.point(metres(dab.push)));
        let joint = self.skeleton.on(side, dab.bind.0);
        for vertex in &mut self.surface.vertices {
            let distance = vertex.position.distance(center) * 1000.0 / f32::from(dab.radius);
            let strength = crate::smoothstep(1.0 - distance);
            vertex.position += push * strength;
            vertex.bind(joint, dab.bind.1 * strength);
        }
    }

    /// A vertex at `link` along a chain of joints, as in a [`Ring`].
    pub(super) fn vertex(
        &mut self,
        side: Side,
        position: Vec3,
        chain: &[&str],
        link: f32,
    ) -> usize {
        let mut vertex = Vertex { position: side.point(position), ..Vertex::default() };
        vertex.bind(self.skeleton.on(side, chain[link as usize]), 1.0);
        vertex.bind(self.skeleton.on(side, chain[link.ceil() as usize]), link.fract());
        self.surface.add(vertex)
    }

    pub(super) fn polygon(&mut self, corners: Vec<usize>, paint: Paint) {
        self.surface.polygons.push(Polygon { corners, paint });
    }

    fn ring(&mut self, side: Side, tube: &Tube, &(center, radii, link, _): &Ring) -> Vec<usize> {
        let across = tube.along.cross(tube.front).normalize_or_zero();
        let front = across.cross(tube.along).normalize_or_zero();
        // Subdivision shrinks a ring to about the circle within it.
        let allowance = 1.0 / libm::cosf(PI / tube.sides as f32);
        let [depth, width] = radii.map(|radius| f32::from(radius) / 1000.0 * allowance);
        let corner = |index| {
            let (sin, cos) = libm::sincosf(TAU * index as f32 / tube.sides as f32);
            let bulge = 1.0 + tube.squareness * (1.0 / sin.abs().max(cos.abs()) - 1.0);
            let offset = (front * (cos * depth) + across * (sin * width)) * bulge;
            self.vertex(side, metres(center) + offset, tube.chain, link)
        };
        let mut ring: Vec<usize> = (0..tube.sides).map(corner).collect();
        if side == Side::Right {
            ring.reverse();
        }
        ring
    }

    fn bridge(&mut self, from: &[usize], to: &[usize], paint: Paint) {
        for index in 0..from.len() {
            let next = (index + 1) % from.len();
            self.polygon(vec![from[index], from[next], to[next], to[index]], paint);
        }
    }
}
