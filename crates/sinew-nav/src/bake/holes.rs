//! rerecast cannot triangulate a region that surrounds something, such as a lone pillar.

use std::collections::BTreeMap;

use rerecast::{CompactHeightfield, Contour, ContourSet, RegionId};

use super::voxels::limit;
use crate::Error;

/// Cuts each region in two at every hole that `contours` show in it, and says whether any did.
pub(super) fn cut_open(
    cells: &mut CompactHeightfield,
    contours: &ContourSet,
) -> Result<bool, Error> {
    // For a region and a row, the new region of its cells from that row on.
    let mut cuts = BTreeMap::new();
    for hole in contours.contours.iter().filter(|contour| is_hole(contour)) {
        let rows = hole.raw_vertices.iter().map(|(vertex, _)| u64::from(vertex.z));
        let middle = (rows.sum::<u64>() / hole.raw_vertices.len() as u64) as usize;
        let region = cells.max_region.bits() + 1;
        limit("regions", region.into(), u64::from(RegionId::BORDER_REGION.bits()) - 1)?;
        cells.max_region = RegionId::from_bits_retain(region);
        cuts.insert((hole.region.bits(), middle), cells.max_region);
    }
    for (row, columns) in cells.cells.chunks(cells.width.into()).enumerate() {
        for index in columns.iter().flat_map(|column| column.index_range()) {
            let region = &mut cells.spans[index].region;
            let last_cut = cuts.range((region.bits(), 0)..=(region.bits(), row)).next_back();
            *region = last_cut.map_or(*region, |(_, &new)| new);
        }
    }
    Ok(!cuts.is_empty())
}

/// A hole's contour winds the other way.
fn is_hole(contour: &Contour) -> bool {
    let corners = contour.raw_vertices.iter().map(|(v, _)| (i64::from(v.x), i64::from(v.z)));
    let edges = corners.clone().zip(corners.cycle().skip(1));
    edges.map(|((x0, z0), (x1, z1))| x1 * z0 - x0 * z1).sum::<i64>() < 0
}
