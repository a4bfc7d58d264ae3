//! Painted polygons whose vertices carry skin weights, and how they become meshes.

use std::collections::BTreeMap;

use sinew_pose::{Influence, Mesh, MorphTarget, Vec3};

const INFLUENCES: usize = 4;

/// Which material a polygon has, in the order of the model's materials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    Skin,
    Shirt,
    Dark,
}

#[derive(Clone, Default)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    /// By joint; they sum to 1.
    pub(crate) weights: BTreeMap<usize, f32>,
}

impl Vertex {
    /// The weighted mean of both positions and skin weights.
    fn mean<'a>(terms: impl IntoIterator<Item = (&'a Self, f32)> + Clone) -> Self {
        let total: f32 = terms.clone().into_iter().map(|(_, share)| share).sum();
        let mut mean = Self::default();
        for (vertex, share) in terms {
            mean.position += vertex.position * (share / total);
            for (&joint, weight) in &vertex.weights {
                *mean.weights.entry(joint).or_default() += weight * (share / total);
            }
        }
        mean
    }

    /// Gives `joint` that share of the vertex, at the other joints' expense.
    pub(super) fn bind(&mut self, joint: usize, share: f32) {
        self.weights.values_mut().for_each(|weight| *weight *= 1.0 - share);
        *self.weights.entry(joint).or_default() += share;
    }

    fn strongest_influences(&self) -> [Influence; INFLUENCES] {
        let mut weights: Vec<_> = self.weights.iter().filter(|(_, w)| **w > 1e-3).collect();
        weights.sort_by(|a, b| b.1.total_cmp(a.1));
        weights.truncate(INFLUENCES);
        let total: f32 = weights.iter().map(|(_, weight)| **weight).sum();
        std::array::from_fn(|rank| match weights.get(rank) {
            Some(&(&joint, weight)) => Influence { joint: joint as u16, weight: weight / total },
            None => Influence::default(),
        })
    }
}

#[derive(Clone)]
pub(super) struct Polygon {
    /// Anticlockwise from outside.
    pub(super) corners: Vec<usize>,
    pub(super) paint: Paint,
}

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&a, &b)| [a.min(b), a.max(b)])
    }

    fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.corners[1..].windows(2).map(|pair| [self.corners[0], pair[0], pair[1]])
    }
}

#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub(crate) vertices: Vec<Vertex>,
    pub(super) polygons: Vec<Polygon>,
}

impl Surface {
    pub(super) fn add(&mut self, vertex: Vertex) -> usize {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    /// One step of Catmull-Clark subdivision, which smooths the skin weights along with the shape.
    /// The surface must be closed.
    pub(super) fn subdivided(&self) -> Self {
        let old = |index: &usize| (&self.vertices[*index], 1.0);
        let centers: Vec<Vertex> =
            self.polygons.iter().map(|p| Vertex::mean(p.corners.iter().map(old))).collect();

        let mut beside_edge: BTreeMap<[usize; 2], Vec<(&Vertex, f32)>> = BTreeMap::new();
        let mut round_vertex = vec![Vec::new(); self.vertices.len()];
        for (polygon, center) in self.polygons.iter().zip(&centers) {
            for (edge, &corner) in polygon.edges().zip(&polygon.corners) {
                beside_edge
                    .entry(edge)
                    .or_insert(edge.iter().map(old).collect())
                    .push((center, 1.0));
                round_vertex[corner].extend([(center, 1.0), old(&(edge[0] + edge[1] - corner))]);
            }
        }

        let mut finer = Self::default();
        for (vertex, mut terms) in self.vertices.iter().zip(round_vertex) {
            let valence = (terms.len() / 2) as f32;
            terms.push((vertex, if valence > 0.0 { valence * (valence - 2.0) } else { 1.0 }));
            finer.add(Vertex::mean(terms));
        }
        let midpoints: BTreeMap<[usize; 2], usize> = beside_edge
            .into_iter()
            .map(|(edge, terms)| (edge, finer.add(Vertex::mean(terms))))
            .collect();
        for (polygon, center) in self.polygons.iter().zip(&centers) {
            let center = finer.add(center.clone());
            let middles: Vec<usize> = polygon.edges().map(|edge| midpoints[&edge]).collect();
            for (index, &corner) in polygon.corners.iter().enumerate() {
                let before = middles[(index + middles.len() - 1) % middles.len()];
                let corners = vec![corner, middles[index], center, before];
                finer.polygons.push(Polygon { corners, paint: polygon.paint });
            }
        }
        finer
    }

    /// The Z of the surface as seen from the front at `x`, `y`.
    pub(super) fn front_at(&self, x: f32, y: f32) -> f32 {
        let depth = |triangle: [usize; 3]| {
            let [a, b, c] = triangle.map(|i| self.vertices[i].position - Vec3::new(x, y, 0.0));
            let areas = Vec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z);
            let is_inside = areas.min(Vec3::ZERO) == Vec3::ZERO;
            is_inside.then(|| areas.dot(Vec3::new(a.z, b.z, c.z)) / areas.dot(Vec3::ONE))
        };
        self.polygons.iter().flat_map(Polygon::triangles).filter_map(depth).fold(0.0, f32::max)
    }

    /// The polygons of one paint, with a morph target for each of the `variants` of this surface.
    pub(crate) fn mesh(&self, paint: Paint, variants: &[Self]) -> Mesh {
        let painted = self.polygons.iter().filter(|polygon| polygon.paint == paint);
        let triangles: Vec<[usize; 3]> = painted.flat_map(Polygon::triangles).collect();
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();

        let normals = self.normals();
        let renumber = |index| used.partition_point(|&other| other < index) as u32;
        let position = |surface: &Self, index: usize| surface.vertices[index].position;
        let target = |variant| {
            MorphTarget::new(
                used.iter().map(|&i| position(variant, i) - position(self, i)).collect(),
                Vec::new(),
            )
        };
        let mut mesh = Mesh::new(
            used.iter().map(|&i| position(self, i)).collect(),
            triangles.iter().map(|triangle| triangle.map(renumber)).collect(),
        );
        mesh.normals = used.iter().map(|&i| normals[i]).collect();
        mesh.influences =
            used.iter().flat_map(|&i| self.vertices[i].strongest_influences()).collect();
        mesh.morph_targets = variants.iter().map(target).collect();
        mesh
    }

    fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for polygon in &self.polygons {
            for triangle in polygon.triangles() {
                let [a, b, c] = triangle.map(|index| self.vertices[index].position);
                polygon.corners.iter().for_each(|&corner| sums[corner] += (b - a).cross(c - a));
            }
        }
        sums.into_iter().map(Vec3::normalize_or_zero).collect()
    }
}
