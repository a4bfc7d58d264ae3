use super::{Influence, Mesh};
use crate::{Affine, Bounds, Vec3};

/// Finds a box round a mesh in any pose without skinning it, for culling.
///
/// A skinned vertex lies between the places where each of its joints alone would put it, so it
/// cannot leave the box round every joint's own vertices.
#[derive(Clone, Debug)]
pub struct MeshBounds {
    /// By palette index, the vertices that the joint moves, in the bind pose.
    joints: Vec<Bounds>,
    /// By morph target, the furthest that it moves a vertex along each axis.
    morphs: Vec<Vec3>,
}

impl MeshBounds {
    /// Measures `mesh`, once.
    pub fn new(mesh: &Mesh) -> Self {
        let mut joints = Vec::new();
        let per_vertex = mesh.influences_per_vertex();
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let influences = match per_vertex {
                0 => &[Influence::RIGID],
                _ => &mesh.influences[vertex * per_vertex..][..per_vertex],
            };
            for joint in influences.iter().filter(|i| i.weight != 0.0).map(|i| usize::from(i.joint))
            {
                joints.resize(joints.len().max(joint + 1), Bounds::EMPTY);
                joints[joint] = joints[joint].union(Bounds { min: position, max: position });
            }
        }
        let reach = |offsets: &[Vec3]| offsets.iter().fold(Vec3::ZERO, |far, &v| far.max(abs(v)));
        Self { joints, morphs: mesh.morph_targets.iter().map(|t| reach(&t.positions)).collect() }
    }

    /// A box that holds every vertex that [`Mesh::deform`] gives for the same arguments.
    pub fn posed(&self, palette: &[Affine], morph_weights: &[f32]) -> Bounds {
        const ROUNDING: f32 = 1e-5;
        let morphs = self.morphs.iter().zip(morph_weights);
        let growth = morphs.fold(Vec3::ZERO, |sum, (&reach, weight)| sum + reach * weight.abs());
        let mut all = Bounds::EMPTY;
        for (bounds, matrix) in self.joints.iter().zip(palette).filter(|(b, _)| !b.is_empty()) {
            let center = matrix.transform_point(bounds.center());
            let magnitudes = Affine { rows: matrix.rows.map(|row| row.map(f32::abs)) };
            let half = magnitudes.transform_vector(bounds.size() * 0.5 + growth);
            let half = half + (half + magnitudes.transform_point(abs(bounds.center()))) * ROUNDING;
            all = all.union(Bounds { min: center - half, max: center + half });
        }
        all
    }

    /// By palette index, the box round the vertices that the joint moves, in the bind pose.
    pub(crate) fn joints(&self) -> &[Bounds] {
        &self.joints
    }
}

fn abs(v: Vec3) -> Vec3 {
    v.max(-v)
}
