use crate::Error;
use crate::error::within;

/// Who a [`NavMesh`](crate::NavMesh) is for, and how finely it is baked. Lengths are in metres.
/// Start from the default, which suits a person, and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// How far the mesh keeps from walls and drops: 0.02 to 20, and 0.35 by default.
    pub agent_radius: f32,
    /// The headroom that an agent needs: 0.05 to 50, and 1.8 by default.
    pub agent_height: f32,
    /// The highest step that it climbs: 0 to `agent_height`, and 0.4 by default.
    pub step_height: f32,
    /// The steepest slope that it walks, in radians: 0.01 to 1.5, and π/4 by default.
    pub max_slope: f32,
    /// The width of the cells that the level is cut into, which are half as high: from a sixteenth
    /// of `agent_radius` to all of it. Left out, it is a third. Rounded up to 1/256 m.
    pub cell_size: Option<f32>,
    /// Islands of fewer square metres than this, such as table tops, are left out. 1 by default.
    pub min_area: f32,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self {
            agent_radius: 0.35,
            agent_height: 1.8,
            step_height: 0.4,
            max_slope: 45_f32.to_radians(),
            cell_size: None,
            min_area: 1.0,
        }
    }
}

impl BakeSettings {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let radius = within("`agent_radius`", self.agent_radius, 0.02..=20.0)?;
        let height = within("`agent_height`", self.agent_height, 0.05..=50.0)?;
        within("`step_height`", self.step_height, 0.0..=height)?;
        within("`max_slope`", self.max_slope, 0.01..=1.5)?;
        within("`cell_size`", self.cell_size.unwrap_or(radius), radius / 16.0..=radius)?;
        within("`min_area`", self.min_area, 0.0..=1e6).map(drop)
    }

    /// A cell's width. It is a short binary fraction so that every vertex is exact in `f32`:
    /// rounding would make a polygon with three corners in line concave, which landmass refuses.
    pub(crate) fn cell_width(&self) -> f32 {
        (self.cell_size.unwrap_or(self.agent_radius / 3.0) * 256.0).ceil() / 256.0
    }

    pub(super) fn cell_height(&self) -> f32 {
        self.cell_width() / 2.0
    }

    /// The most that walkable ground rises over a level `distance`, steps aside.
    pub(crate) fn rise_over(&self, distance: f32) -> f32 {
        distance * libm::tanf(self.max_slope)
    }
}
