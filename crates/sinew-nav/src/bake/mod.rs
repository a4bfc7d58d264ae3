//! From a level's triangles to the polygons that agents walk on.

mod holes;
mod settings;
mod settle;
mod voxels;

use std::fmt;
use std::sync::Arc;

use landmass::{HeightNavigationMesh, HeightPolygon, NavigationMesh, ValidNavigationMesh};
use rerecast::{DetailNavmesh, PolygonNavmesh};
use sinew_pose::{Affine, Model, Vec3};

pub use settings::BakeSettings;

use crate::Error;
use crate::error::in_world;
use crate::space::{YUp, area_from_above};

/// How far outlines may stray from their cells, in cells, until one gives a sound mesh. The first
/// leaves no saw teeth, but can fold a narrow region over itself.
const OUTLINE_ERRORS: [f32; 3] = [1.1, 0.8, 0.4];

/// Where in a level an agent's centre may be. Immutable, and cheap to clone.
#[derive(Clone)]
pub struct NavMesh {
    pub(crate) polygons: Arc<ValidNavigationMesh<YUp>>,
    pub(crate) settings: BakeSettings,
    triangles: Arc<[[Vec3; 3]]>,
}

impl NavMesh {
    /// Bakes a level from its triangles, in metres with Y up. Those that are anticlockwise as seen
    /// from above, and flat enough, are ground; all of them are in the way.
    pub fn bake(level: &[[Vec3; 3]], settings: &BakeSettings) -> Result<Self, Error> {
        settings.validate()?;
        for (index, triangle) in level.iter().enumerate() {
            for &corner in triangle {
                in_world(format_args!("a corner of triangle {index}"), corner)?;
            }
        }
        let mut cells = voxels::regions(level, settings)?;
        let mut attempt = |error| {
            let (outlines, detail) = voxels::trace(&mut cells, error)?;
            let (mut mesh, mut heights) = (polygons(&outlines), heights(detail));
            settle::onto(level, mesh.vertices.iter_mut().chain(&mut heights.vertices), settings);
            let triangles = face_up(&mut heights).into();
            mesh.height_mesh = Some(heights);
            let polygons = mesh.validate().map_err(voxels::failed)?.into();
            Ok(Self { polygons, settings: settings.clone(), triangles })
        };
        let [loosest, closer @ ..] = OUTLINE_ERRORS;
        closer.into_iter().fold(attempt(loosest), |mesh, error| mesh.or_else(|_| attempt(error)))
    }

    /// Bakes a level from all of a model's [meshes at rest](Model::collision_triangles).
    pub fn from_model(level: &Model, settings: &BakeSettings) -> Result<Self, Error> {
        Self::bake(&level.collision_triangles()?, settings)
    }

    /// The walkable surface, to draw.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NavMesh of {} triangles", self.triangles.len())
    }
}

/// The triangles of a box, for a level made of colliders. `place` moves a cube of side 1 that is
/// centred on the origin, so its scale is the box's size.
pub fn cuboid(place: impl Into<Affine>) -> [[Vec3; 3]; 12] {
    let place: Affine = place.into();
    let (axes, outward) = (place.axes().map(|axis| axis / 2.0), place.determinant() >= 0.0);
    std::array::from_fn(|index| {
        let [side, half] = [index & 1, index & 2].map(|bit| if bit == 0 { 1.0 } else { -1.0 });
        let [normal, u, v] = [0, 1, 2].map(|turn| axes[(index / 4 + turn) % 3]);
        let center = place.translation() + normal * side;
        let (u, v) = (u * half, v * if outward { half * side } else { -half * side });
        [center - u - v, center + u - v, center + u + v]
    })
}

fn polygons(outlines: &PolygonNavmesh) -> NavigationMesh<YUp> {
    let origin = Vec3::from(outlines.aabb.min.to_array());
    let cell = Vec3::new(outlines.cell_size, outlines.cell_height, outlines.cell_size);
    let place = |cells: [u16; 3]| origin + Vec3::from(cells.map(f32::from)) * cell;
    NavigationMesh {
        vertices: outlines.vertices.iter().map(|vertex| place(vertex.to_array())).collect(),
        polygons: outlines.polygons().map(|corners| corners.map(usize::from).collect()).collect(),
        polygon_type_indices: vec![0; outlines.polygon_count()],
        height_mesh: None,
    }
}

fn heights(detail: DetailNavmesh) -> HeightNavigationMesh<YUp> {
    let polygons = detail.meshes.iter().map(|patch| HeightPolygon {
        base_vertex_index: patch.base_vertex_index,
        vertex_count: patch.vertex_count,
        base_triangle_index: patch.base_triangle_index,
        triangle_count: patch.triangle_count,
    });
    HeightNavigationMesh {
        polygons: polygons.collect(),
        vertices: detail.vertices.iter().map(|vertex| vertex.to_array().into()).collect(),
        triangles: detail.triangles,
    }
}

/// Turns over the slivers that rounding left clockwise, and returns every triangle's corners.
fn face_up(heights: &mut HeightNavigationMesh<YUp>) -> Vec<[Vec3; 3]> {
    let mut all = Vec::with_capacity(heights.triangles.len());
    for patch in &heights.polygons {
        let vertices = &heights.vertices[patch.base_vertex_index as usize..];
        let corners = |triangle: [u8; 3]| triangle.map(|index| vertices[usize::from(index)]);
        let triangles = &mut heights.triangles[patch.base_triangle_index as usize..];
        for triangle in &mut triangles[..patch.triangle_count as usize] {
            if area_from_above(corners(*triangle)) < 0.0 {
                triangle.swap(1, 2);
            }
            all.push(corners(*triangle));
        }
    }
    all
}
