use std::ops::RangeInclusive;

use sinew_pose::Vec3;

/// How far from the origin anything may be along each axis, in metres.
const WORLD: f32 = 10_000.0;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its range, or NaN.
    #[error("{what} is {value}; it must be from {} to {}", range.start(), range.end())]
    #[non_exhaustive]
    OutOfRange {
        /// Which number.
        what: String,
        /// Its value.
        value: f32,
        /// What it may be.
        range: RangeInclusive<f32>,
    },
    /// A level is too large for its cells.
    #[error(
        "the level needs {needed} {what}, over the limit of {limit}; \
         check that it is in metres, use larger cells, or bake it in parts"
    )]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many the level needs.
        needed: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A level has nowhere to stand.
    #[error(
        "nothing in the level is walkable; check that it is in metres with Y up, and that its \
         floors are wider than an agent and anticlockwise as seen from above"
    )]
    NothingWalkable,
    /// A level's walkable cells could not be made into polygons.
    #[error("cannot bake the level ({0}); try another `cell_size`")]
    Bake(String),
    /// A level's model is not valid.
    #[error(transparent)]
    Model(#[from] sinew_pose::Error),
    /// A point is not near any walkable ground.
    #[error("{:?} is not on the navigation mesh, nor near it", .0.to_array())]
    OffMesh(Vec3),
    /// Two points are on parts of the mesh that do not meet.
    #[error("no walkable route leads from {:?} to {:?}", from.to_array(), to.to_array())]
    #[non_exhaustive]
    NoRoute {
        /// The start.
        from: Vec3,
        /// The end.
        to: Vec3,
    },
}

/// `value`, if it is within `range`.
pub(crate) fn within(
    what: impl ToString,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<f32, Error> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(Error::OutOfRange { what: what.to_string(), value, range })
    }
}

/// `point`, if it is finite and within the world's limit.
pub(crate) fn in_world(what: impl std::fmt::Display, point: Vec3) -> Result<Vec3, Error> {
    for (axis, value) in ["x", "y", "z"].into_iter().zip(point.to_array()) {
        within(format_args!("{axis} of {what}"), value, -WORLD..=WORLD)?;
    }
    Ok(point)
}
