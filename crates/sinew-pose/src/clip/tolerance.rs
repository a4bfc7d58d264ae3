use crate::{Affine, Bounds, MeshBounds, Model, Rig, Vec3};

/// The longest side of the box round a human, in metres.
const HUMAN_SIZE: f32 = 1.8;
const HUMAN_ERROR: f32 = 0.000_1;
const HUMAN_REACH: f32 = 0.03;

/// How far a compressed clip may stray from its source.
///
/// Error is a distance in model space: how far a point near a joint is from where it should be.
/// On a human-sized rig the points lie 3 cm from each joint and may be 0.1 mm out; both figures
/// scale with the rig. Far from the origin, where `f32` cannot resolve that, the bound is two
/// millionths of the distance instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Tolerance {
    pub(super) max_error: f32,
    /// By joint, how far from it the points lie, in model units.
    pub(super) reach: Vec<f32>,
}

impl Tolerance {
    /// The default for a rig whose meshes are unknown.
    pub fn for_rig(rig: &Rig) -> Self {
        Self::for_size(
            rig,
            Bounds::from_points(rig.rest_matrices().iter().map(Affine::translation)),
        )
    }

    /// The default for a model. Where a joint carries vertices further out, such as a sword's,
    /// its points lie as far out as they do.
    ///
    /// # Panics
    /// If the model would not pass [`Model::validate`].
    pub fn for_model(model: &Model) -> Self {
        let rest = model.rig.rest_matrices();
        let (mut palette, mut carried) = (Vec::new(), vec![Bounds::EMPTY; rest.len()]);
        for part in &model.parts {
            model.palette(part, &rest, &mut palette);
            let boxes = MeshBounds::new(&part.mesh);
            for (index, bounds) in boxes.joints().iter().enumerate().filter(|(_, b)| !b.is_empty())
            {
                let joint = part.skin.map_or(part.joint, |skin| model.skins[skin].joints[index]);
                let posed = corners(*bounds).map(|corner| palette[index].transform_point(corner));
                carried[joint] = carried[joint].union(Bounds::from_points(posed));
            }
        }
        let whole = carried.iter().fold(Bounds::EMPTY, |whole, &bounds| whole.union(bounds));
        if whole.is_empty() {
            return Self::for_rig(&model.rig);
        }
        let mut tolerance = Self::for_size(&model.rig, whole);
        for ((reach, bounds), matrix) in tolerance.reach.iter_mut().zip(carried).zip(rest) {
            let (below, above) =
                (matrix.translation() - bounds.min, bounds.max - matrix.translation());
            *reach = reach.max(longest(below.max(above)));
        }
        tolerance
    }

    fn for_size(rig: &Rig, bounds: Bounds) -> Self {
        let size = longest(bounds.size());
        let scale = if size > 1e-6 && size.is_finite() { size / HUMAN_SIZE } else { 1.0 };
        Self {
            max_error: HUMAN_ERROR * scale,
            reach: vec![HUMAN_REACH * scale; rig.joints().len()],
        }
    }

    /// Sets the largest error allowed, in model units. It must be above 0.
    #[must_use]
    pub fn with_max_error(self, max_error: f32) -> Self {
        Self { max_error, ..self }
    }

    /// The largest error allowed, in model units.
    pub fn max_error(&self) -> f32 {
        self.max_error
    }
}

fn longest(sides: Vec3) -> f32 {
    sides.x.max(sides.y).max(sides.z)
}

fn corners(Bounds { min, max }: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|i| {
        Vec3::new([min.x, max.x][i & 1], [min.y, max.y][i >> 1 & 1], [min.z, max.z][i >> 2])
    })
}
