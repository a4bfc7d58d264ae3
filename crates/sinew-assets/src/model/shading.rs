//! Normals and tangents.

use sinew_pose::{Mesh, Model, Vec3};

use super::edit::edit_meshes;
use super::{Attribute, Import};
use crate::{Error, WarningKind};

/// Vertices in one place share a normal unless their own differ by more than this cosine, 60°.
const CREASE: f32 = 0.5;
/// The most vertices in one place that are compared with each other.
const MOST_COINCIDENT: usize = 64;

pub(super) fn apply(model: &mut Model, import: &Import) -> Result<(), Error> {
    let (normals, tangents) = (import.settings.normals, import.settings.tangents);
    if (normals, tangents) == (Attribute::Import, Attribute::Import) {
        return Ok(());
    }
    let mut within_limits = Ok(());
    edit_meshes(model, |mesh| {
        let size = mesh.positions.len().saturating_mul(mesh.morph_targets.len() + 2);
        within_limits = within_limits.clone().and_then(|()| import.reserve::<Vec3>(size));
        if within_limits.is_ok() {
            set_normals(mesh, normals);
            set_tangents(mesh, tangents, import);
        }
    });
    within_limits
}

fn set_normals(mesh: &mut Mesh, source: Attribute) {
    if source != Attribute::Import {
        mesh.normals = vec![];
        mesh.morph_targets.iter_mut().for_each(|target| target.normals = vec![]);
    }
    if source == Attribute::Compute {
        let smoothing = Smoothing::of(&mesh.positions, &mesh.triangles);
        mesh.normals = smoothing.normals(&mesh.positions);
        for target in mesh.morph_targets.iter_mut().filter(|target| !target.positions.is_empty()) {
            let moved = mesh.positions.iter().zip(&target.positions).map(|(&p, &by)| p + by);
            let normals = smoothing.normals(&moved.collect::<Vec<_>>());
            target.normals =
                normals.iter().zip(&mesh.normals).map(|(&n, &rest)| n - rest).collect();
        }
    }
}

/// Which vertices share their normals: those that only a seam in the texture divides.
struct Smoothing<'a> {
    triangles: &'a [[u32; 3]],
    pairs: Vec<(usize, usize)>,
}

impl<'a> Smoothing<'a> {
    fn of(positions: &[Vec3], triangles: &'a [[u32; 3]]) -> Self {
        let own = Self { triangles, pairs: vec![] }.normals(positions);
        let place = |&vertex: &usize| positions[vertex].to_array().map(|c| (c + 0.0).to_bits());
        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by_key(place);
        let groups = order.chunk_by(|a, b| place(a) == place(b));
        let pairs = groups
            .flat_map(|group| group.chunks(MOST_COINCIDENT))
            .flat_map(|group| group.iter().flat_map(move |&a| group.iter().map(move |&b| (a, b))))
            .filter(|&(a, b)| a != b && own[a].dot(own[b]) > CREASE);
        Self { triangles, pairs: pairs.collect() }
    }

    /// Each face counts by its angle at the vertex, so that triangulation makes no difference.
    fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut own = vec![Vec3::ZERO; positions.len()];
        for triangle in self.triangles {
            for corner in 0..3 {
                let [at, next, last] = [0, 1, 2].map(|n| triangle[(corner + n) % 3] as usize);
                let [a, b] =
                    [next, last].map(|to| (positions[to] - positions[at]).normalize_or_zero());
                let normal = a.cross(b);
                own[at] += normal.normalize_or_zero() * libm::atan2f(normal.length(), a.dot(b));
            }
        }
        let mut shared = own.clone();
        self.pairs.iter().for_each(|&(a, b)| shared[a] += own[b]);
        shared.into_iter().map(|normal| unit_or(normal, Vec3::Y)).collect()
    }
}

fn set_tangents(mesh: &mut Mesh, source: Attribute, import: &Import) {
    mesh.tangents = match source {
        Attribute::Import if !mesh.normals.is_empty() => return,
        Attribute::Import | Attribute::Drop => vec![],
        Attribute::Compute if mesh.normals.is_empty() || mesh.uvs.is_empty() => {
            let message = "a mesh lacks normals or texture coordinates, so it gets no tangents";
            import.warn(WarningKind::LeftOut, crate::Place::File, message.to_owned());
            vec![]
        }
        Attribute::Compute => tangents(mesh),
    };
}

fn tangents(mesh: &Mesh) -> Vec<[f32; 4]> {
    // The directions of right and up in the texture.
    let mut sums = vec![[Vec3::ZERO; 2]; mesh.positions.len()];
    for triangle in &mesh.triangles {
        let corners @ [first, second, third] = triangle.map(|index| index as usize);
        let [a, b] = [second, third].map(|to| mesh.positions[to] - mesh.positions[first]);
        let [[au, av], [bu, bv]] =
            [second, third].map(|to| [0, 1].map(|c| mesh.uvs[to][c] - mesh.uvs[first][c]));
        let winding = (au * bv - bu * av).signum();
        let [right, up] =
            [a * bv - b * av, a * bu - b * au].map(|d| (d * winding).normalize_or_zero());
        for corner in corners {
            sums[corner] = [sums[corner][0] + right, sums[corner][1] + up];
        }
    }
    sums.iter().zip(&mesh.normals).map(|(&[right, up], &n)| tangent(n, right, up)).collect()
}

/// The unit tangent nearest to `right`, and the sign that makes its bitangent point `up`.
pub(crate) fn tangent(normal: Vec3, right: Vec3, up: Vec3) -> [f32; 4] {
    let any = unit_or(normal.cross(Vec3::Y), Vec3::X);
    let tangent = unit_or(right - normal * normal.dot(right), any);
    let sign = if normal.cross(tangent).dot(up) < 0.0 { -1.0 } else { 1.0 };
    [tangent.x, tangent.y, tangent.z, sign]
}

/// `vector` at unit length, or `fallback` if it has no direction. A sound one keeps its bits.
pub(crate) fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    if (vector.dot(vector) - 1.0).abs() < 1e-5 {
        return vector;
    }
    Some(vector.normalize_or_zero()).filter(|unit| *unit != Vec3::ZERO).unwrap_or(fallback)
}
