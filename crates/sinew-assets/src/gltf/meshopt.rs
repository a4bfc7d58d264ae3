//! Buffer views that meshoptimizer compressed.

use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};

use super::schema::Meshopt;
use crate::Error;
use crate::model::Import;

pub(super) fn decompress(source: &[u8], view: &Meshopt, import: &Import) -> Result<Vec<u8>, Error> {
    let unknown = |name| Err(Error::malformed(format!("meshopt has no mode or filter `{name}`")));
    let mode = match view.mode.as_str() {
        "ATTRIBUTES" => MeshoptMode::Attributes,
        "TRIANGLES" => MeshoptMode::Triangles,
        "INDICES" => MeshoptMode::Indices,
        other => return unknown(other),
    };
    let filter = match view.filter.as_deref() {
        None | Some("NONE") => MeshoptFilter::None,
        Some("OCTAHEDRAL") => MeshoptFilter::Octahedral,
        Some("QUATERNION") => MeshoptFilter::Quaternion,
        Some("EXPONENTIAL") => MeshoptFilter::Exponential,
        Some("COLOR") => MeshoptFilter::Color,
        Some(other) => return unknown(other),
    };
    let size = view.count.saturating_mul(view.byte_stride);
    import.reserve::<u8>(size)?;
    let mut bytes = vec![0; size];
    decode_buffer_view(&mut bytes, source, mode, filter, view.count, view.byte_stride)
        .map_err(|error| Error::malformed(format!("its meshopt data is broken: {error}")))?;
    Ok(bytes)
}
