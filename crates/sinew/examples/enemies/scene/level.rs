//! The yard, who stands where in it, and what the player does.

use sinew::nav::{BakeSettings, Error, NavMesh, cuboid};
use sinew::{Quat, Transform, Vec3};

const FLOOR: Transform = block(at(-23.0, 0.0), Vec3::new(86.0, 0.0, 18.0));

/// The boxes in the way, each by its centre and, as the scale, its size.
pub const WALLS: [Transform; 4] = [
    block(at(6.0, 0.0), Vec3::new(0.6, 1.3, 6.0)),
    block(at(2.5, -4.0), Vec3::new(1.6, 1.6, 1.6)),
    block(at(1.5, 3.0), Vec3::new(1.2, 1.0, 2.4)),
    block(at(-22.0, 0.0), Vec3::new(1.6, 1.2, 3.0)),
];

pub(super) const PLAYER: Vec3 = at(-11.0, 0.0);

/// Where each enemy starts, the side that it strafes to, and its post beside the player.
pub(super) const ENEMIES: [(Vec3, f32, Vec3); 3] = [
    (at(10.5, -3.5), 1.0, at(1.05, 0.0)),
    (at(12.0, 0.5), 1.0, at(0.0, 1.05)),
    (at(11.0, 4.5), -1.0, at(0.0, -1.05)),
];

/// From each time, where the player makes for and at what speed: closer, back a little, and away.
pub(super) const ROUTE: [(f64, Vec3, f32); 3] =
    [(0.5, at(-2.0, 0.0), 1.4), (15.0, at(-13.0, 0.0), 7.0), (22.0, at(-62.0, 0.0), 7.0)];

pub(super) fn bake() -> Result<NavMesh, Error> {
    let triangles: Vec<_> = WALLS.into_iter().chain([FLOOR]).flat_map(cuboid).collect();
    NavMesh::bake(&triangles, &BakeSettings::default())
}

const fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

const fn block(base: Vec3, size: Vec3) -> Transform {
    Transform {
        translation: Vec3 { y: size.y / 2.0, ..base },
        rotation: Quat::IDENTITY,
        scale: size,
    }
}
