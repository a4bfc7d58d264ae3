//! Sinew's axes, as landmass and the ground see them.

use landmass::{CoordinateSystem, PointSampleDistance3d};
use sinew_pose::Vec3;

/// Right-handed with Y up, where landmass has Z up.
pub(crate) struct YUp;

impl CoordinateSystem for YUp {
    type Coordinate = Vec3;
    type SampleDistance = PointSampleDistance3d;
    const FLIP_POLYGONS: bool = false;

    fn to_landmass(v: &Vec3) -> landmass::Vec3 {
        landmass::Vec3::new(v.x, -v.z, v.y)
    }

    fn from_landmass(v: &landmass::Vec3) -> Vec3 {
        Vec3::new(v.x, v.z, -v.y)
    }
}

/// `v` without its height.
pub(crate) fn level(v: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..v }
}

/// Twice a triangle's area as seen from above: positive if it is anticlockwise.
pub(crate) fn area_from_above([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).y
}
