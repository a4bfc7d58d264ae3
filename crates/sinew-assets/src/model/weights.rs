use sinew_pose::Influence;

use super::Import;
use crate::WarningKind;

/// Makes each vertex's weights sum to 1, strongest first, and drops the slots that none uses.
///
/// `influences` has `slots` for each vertex. A vertex with no weight follows its first slot's joint.
pub(crate) fn settle_weights(
    mut influences: Vec<Influence>,
    slots: usize,
    place: &str,
    import: &Import,
) -> Vec<Influence> {
    let (mut used, mut unweighted) = (1, 0);
    for vertex in influences.chunks_exact_mut(slots) {
        let counts = |influence: &Influence| influence.weight > 0.0;
        if !vertex.iter().any(counts) {
            vertex[0].weight = 1.0;
            unweighted += 1;
        }
        let sum: f32 = vertex.iter().filter(|i| counts(i)).map(|i| i.weight).sum();
        // Dividing by a sum that is 1 but for rounding would change a model at each reload.
        let sum = if (sum - 1.0).abs() < 3e-7 { 1.0 } else { sum };
        for influence in vertex.iter_mut() {
            *influence = if counts(influence) {
                Influence { weight: influence.weight / sum, ..*influence }
            } else {
                Influence::default()
            };
        }
        vertex.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        used = used.max(vertex.partition_point(counts));
    }
    if unweighted > 0 {
        let message = format!(
            "{unweighted} vertices have no skin weights, so each follows the first joint that it \
             lists; paint their weights"
        );
        import.warn(WarningKind::UnweightedVertices, place, message);
    }
    influences.chunks_exact(slots).flat_map(|vertex| &vertex[..used]).copied().collect()
}
