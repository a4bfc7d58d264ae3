//! Questions about the mesh: the nearest ground, a walk along it, a route across it.

use std::collections::HashMap;

use landmass::{
    Archipelago, PathStep, PermittedAnimationLinks, PointSampleDistance3d, SampledPoint,
};
use sinew_pose::Vec3;

use crate::error::in_world;
use crate::space::{YUp, level};
use crate::{BakeSettings, Error};

/// A walk of more strides than this, each half an agent's radius, is cut short.
const MAX_STRIDES: f32 = 1024.0;

/// A route, as straight lines between corners.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// From the start to the end, both moved onto the mesh.
    pub corners: Vec<Vec3>,
}

impl Path {
    /// In metres.
    pub fn length(&self) -> f32 {
        self.corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}

/// A mesh that is ready for questions.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub world: &'a Archipelago<YUp>,
    pub baked_for: &'a BakeSettings,
}

/// How far a point may be from the mesh and still count as on it. That takes in the strip along
/// each wall, where a player can stand, and a jump.
pub(crate) fn tolerance(baked_for: &BakeSettings) -> PointSampleDistance3d {
    let across = 2.0 * (baked_for.agent_radius + baked_for.cell_width());
    reach(across, baked_for.agent_height / 2.0, baked_for.agent_height)
}

fn reach(across: f32, up: f32, down: f32) -> PointSampleDistance3d {
    PointSampleDistance3d {
        horizontal_distance: across,
        distance_above: up,
        distance_below: down,
        vertical_preference_ratio: 2.0,
        animation_link_max_vertical_distance: up,
    }
}

impl<'a> Surface<'a> {
    pub(crate) fn nearest(self, point: Vec3) -> Result<SampledPoint<'a, YUp>, Error> {
        let point = in_world("the point", point)?;
        self.world.sample_point(point, &tolerance(self.baked_for)).or(Err(Error::OffMesh(point)))
    }

    pub(crate) fn path(self, from: Vec3, to: Vec3) -> Result<Path, Error> {
        let (start, end) = (self.nearest(from)?, self.nearest(to)?);
        let steps =
            self.world.find_path(&start, &end, &HashMap::new(), PermittedAnimationLinks::All);
        let corners = steps.or(Err(Error::NoRoute { from, to }))?.into_iter().map(|step| {
            let (PathStep::Waypoint(corner) | PathStep::AnimationLink { end_point: corner, .. }) =
                step;
            corner
        });
        Ok(Path { corners: corners.collect() })
    }

    /// Where a move ends that follows the ground and slides along walls. The mesh has a gap of two
    /// radii at even the thinnest wall, so short strides cannot cross one.
    pub(crate) fn walk(self, from: Vec3, by: Vec3) -> Vec3 {
        let (by, longest) = (level(by), self.baked_for.agent_radius / 2.0);
        let strides = (by.length() / longest).ceil();
        let rise = self.baked_for.step_height + self.baked_for.rise_over(longest) + longest;
        // Ground straight up or down a step must beat the edge of the level that it is on.
        let near =
            PointSampleDistance3d { vertical_preference_ratio: 1e4, ..reach(longest, rise, rise) };
        (0..strides.min(MAX_STRIDES) as u32).fold(from, |here, _| {
            self.world.sample_point(here + by / strides, &near).map_or(here, |next| next.point())
        })
    }
}
