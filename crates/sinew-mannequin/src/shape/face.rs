//! Eyes, brows and mouth: flat shapes laid on the head, drawn once for each expression.

use std::f32::consts::TAU;

use sinew_pose::Vec3;

use super::body::bare_head;
use super::cage::Cage;
use super::surface::{Paint, Surface};
use crate::skeleton::{Side, Skeleton};

const SEGMENTS: usize = 16;

/// A bent ellipse, in millimetres as seen from the front: the X and Y of its centre, half its width
/// and height, and how far its ends curl up.
type Oval = [f32; 5];

struct Feature {
    joint: &'static str,
    sides: &'static [Side],
    paint: Paint,
    /// Metres above the skin.
    relief: f32,
    /// At rest, then for each morph target: smiling, blinking, and with the mouth open.
    shapes: [Oval; 4],
}

const EYE: Feature = Feature {
    joint: "Eye",
    sides: &Side::BOTH,
    paint: Paint::Dark,
    relief: 0.0015,
    shapes: [
        [33.0, 1640.0, 9.0, 12.0, 0.0],
        [33.0, 1641.5, 9.5, 11.0, -2.0],
        [33.0, 1634.0, 11.5, 1.8, 3.0],
        [33.0, 1640.0, 9.0, 12.0, 0.0],
    ],
};

const GLINT: Feature = Feature {
    paint: Paint::Skin,
    relief: 0.0022,
    shapes: [
        [35.0, 1645.0, 2.8, 3.0, 0.0],
        [35.0, 1645.0, 2.8, 3.0, 0.0],
        [35.0, 1634.0, 0.0, 0.0, 0.0],
        [35.0, 1645.0, 2.8, 3.0, 0.0],
    ],
    ..EYE
};

const BROW: Feature = Feature {
    joint: "Head",
    shapes: [
        [35.0, 1668.0, 14.0, 3.0, -3.0],
        [35.0, 1671.0, 14.0, 3.0, -4.5],
        [35.0, 1665.0, 14.0, 3.0, -2.5],
        [35.0, 1670.0, 14.0, 3.0, -3.5],
    ],
    ..EYE
};

const MOUTH: Feature = Feature {
    sides: &[Side::Left],
    shapes: [
        [0.0, 1571.0, 23.0, 2.6, 7.0],
        [0.0, 1568.0, 30.0, 6.5, 17.0],
        [0.0, 1571.0, 23.0, 2.6, 7.0],
        [0.0, 1566.0, 15.0, 13.0, 2.0],
    ],
    ..BROW
};

/// The face at rest, then with each morph target at full weight.
pub(crate) fn expressions(skeleton: &Skeleton) -> [Surface; 4] {
    let head = bare_head(skeleton);
    std::array::from_fn(|expression| {
        let mut cage = Cage::new(skeleton);
        for feature in [&EYE, &GLINT, &BROW, &MOUTH] {
            for &side in feature.sides {
                draw(&mut cage, &head, side, feature, feature.shapes[expression]);
            }
        }
        cage.surface
    })
}

/// Adds a fan with a ring round it, which follows the head's curve more closely than a fan alone.
fn draw(cage: &mut Cage, head: &Surface, side: Side, feature: &Feature, oval: Oval) {
    let [x, y, half_width, half_height, curl] = oval.map(|length| length / 1000.0);
    let mut vertex = |radius: f32, segment: usize| {
        let (sin, cos) = libm::sincosf(TAU * segment as f32 / SEGMENTS as f32);
        let (u, v) = (cos * radius, sin * radius);
        let (x, y) = (x + u * half_width, y + v * half_height + u * u * curl);
        let position = Vec3::new(x, y, head.front_at(x, y) + feature.relief);
        cage.vertex(side, position, &[feature.joint], 0.0)
    };
    let center = vertex(0.0, 0);
    let mut spokes: Vec<_> = (0..SEGMENTS).map(|i| [vertex(0.5, i), vertex(1.0, i)]).collect();
    if side == Side::Right {
        spokes.reverse();
    }
    for (spoke, next) in spokes.iter().zip(spokes.iter().cycle().skip(1)) {
        cage.polygon(vec![center, spoke[0], next[0]], feature.paint);
        cage.polygon(vec![spoke[0], spoke[1], next[1], next[0]], feature.paint);
    }
}
