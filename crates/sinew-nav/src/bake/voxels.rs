//! Recast's stages: triangles into cells, cells into regions, regions into polygons.

use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh,
};
use sinew_pose::{Bounds, Vec3};

use super::{BakeSettings, holes};
use crate::Error;

/// Recast counts cells along an axis in 16 bits, and keeps some room above the highest.
const MAX_SIDE: u64 = 30_000;
/// It indexes all cells in 24 bits.
const MAX_CELLS: u64 = 16_000_000;
/// Regions of fewer cells join a neighbour.
const SMALL_REGION: u16 = 400;
/// The longest edge along a wall, in cells; longer ones make slivers.
const MAX_EDGE: u16 = 96;
const MAX_CORNERS: u16 = 6;
/// The cells between the places where the ground's height is checked.
const HEIGHT_SPACING: f32 = 4.0;

/// The cells where an agent fits, grouped into regions.
pub(super) fn regions(
    level: &[[Vec3; 3]],
    settings: &BakeSettings,
) -> Result<CompactHeightfield, Error> {
    let (mut cells, width) = (walkable_cells(level, settings)?, settings.cell_width());
    cells.erode_walkable_area((settings.agent_radius / width).ceil() as u16);
    cells.build_distance_field();
    let min_cells = (settings.min_area / (width * width)) as u16;
    cells.build_regions(0, min_cells, SMALL_REGION).map_err(failed)?;
    Ok(cells)
}

/// Polygons that stray from the regions by at most `error` cells, and the finer triangles that
/// give their heights.
pub(super) fn trace(
    cells: &mut CompactHeightfield,
    error: f32,
) -> Result<(PolygonNavmesh, DetailNavmesh), Error> {
    let flags = BuildContoursFlags::default();
    let mut contours = cells.build_contours(error, MAX_EDGE, flags);
    if holes::cut_open(cells, &contours)? {
        contours = cells.build_contours(error, MAX_EDGE, flags);
    }
    let outlines = contours.into_polygon_mesh(MAX_CORNERS).map_err(failed)?;
    if outlines.polygon_count() == 0 {
        return Err(Error::NothingWalkable);
    }
    let spacing = HEIGHT_SPACING * cells.cell_size;
    let detail =
        DetailNavmesh::new(&outlines, cells, spacing, cells.cell_height).map_err(failed)?;
    Ok((outlines, detail))
}

/// Whether a triangle faces up, and gently enough to walk on.
pub(super) fn is_ground([a, b, c]: [Vec3; 3], settings: &BakeSettings) -> bool {
    // The margin lets in a ramp that was built at exactly the limit.
    let steepest = libm::cosf(settings.max_slope) - 1e-4;
    (b - a).cross(c - a).normalize_or_zero().y >= steepest
}

pub(super) fn failed(error: impl ToString) -> Error {
    Error::Bake(error.to_string())
}

fn walkable_cells(
    level: &[[Vec3; 3]],
    settings: &BakeSettings,
) -> Result<CompactHeightfield, Error> {
    let (cell_size, cell_height) = (settings.cell_width(), settings.cell_height());
    let headroom = ((settings.agent_height / cell_height).ceil() as u16).max(3);
    let climb = (settings.step_height / cell_height).ceil() as u16;
    let aabb = grid(level, Vec3::new(cell_size, cell_height, cell_size))?;
    let mut field = HeightfieldBuilder { aabb, cell_size, cell_height }.build().map_err(failed)?;
    for &triangle in level {
        let is_ground = is_ground(triangle, settings);
        let area = if is_ground { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        let corners = triangle.map(|corner| corner.to_array().into());
        field.rasterize_triangle(corners, area, climb).map_err(failed)?;
        limit("cells of surface", field.allocated_spans.len() as u64, MAX_CELLS)?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);
    field.into_compact(headroom, climb).map_err(failed)
}

/// A box of whole cells round the level, with one to spare on each side.
fn grid(level: &[[Vec3; 3]], cell: Vec3) -> Result<Aabb3d, Error> {
    let bounds = Bounds::from_points(level.as_flattened().iter().copied());
    if bounds.is_empty() {
        return Err(Error::NothingWalkable);
    }
    let per_cell = |v: Vec3| [v.x / cell.x, v.y / cell.y, v.z / cell.z];
    let min = Vec3::from(per_cell(bounds.min).map(f32::floor)) - Vec3::ONE;
    let max = Vec3::from(per_cell(bounds.max).map(f32::ceil)) + Vec3::ONE;
    let [x, y, z] = (max - min).to_array().map(|cells| cells as u64);
    limit("cells along one axis", x.max(y).max(z), MAX_SIDE)?;
    limit("cells as seen from above", x * z, MAX_CELLS)?;
    Ok(Aabb3d { min: (min * cell).to_array().into(), max: (max * cell).to_array().into() })
}

pub(super) fn limit(what: &'static str, needed: u64, limit: u64) -> Result<(), Error> {
    if needed <= limit { Ok(()) } else { Err(Error::TooLarge { what, needed, limit }) }
}
