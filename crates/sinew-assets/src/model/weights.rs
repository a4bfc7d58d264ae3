//! Skin weights as kernels and other programs expect them.

use sinew_pose::Influence;

use super::Import;
use crate::WarningKind;

/// Normalises each vertex's `slots` influences, and drops the slots that no vertex uses.
pub(crate) fn settle_weights(
    mut influences: Vec<Influence>,
    slots: usize,
    place: &str,
    import: &Import,
) -> Vec<Influence> {
    let (mut used, mut unweighted) = (1, 0);
    for vertex in influences.chunks_exact_mut(slots) {
        unweighted += usize::from(!vertex.iter().any(pulls));
        normalize_weights(vertex);
        used = used.max(vertex.partition_point(pulls));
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

/// Makes one vertex's weights sum to 1, strongest first. With none, its first slot gets it all.
pub(crate) fn normalize_weights(vertex: &mut [Influence]) {
    if !vertex.iter().any(pulls) {
        vertex[0].weight = 1.0;
    }
    let sum: f64 = vertex.iter().filter(|i| pulls(i)).map(|i| f64::from(i.weight)).sum();
    // Dividing by a sum that is 1 but for rounding would change a model at each reload.
    let sum = if (sum - 1.0).abs() < 1e-7 { 1.0 } else { sum };
    for influence in vertex.iter_mut() {
        influence.weight = (f64::from(influence.weight) / sum) as f32;
        if !pulls(influence) {
            *influence = Influence::default();
        }
    }
    vertex.sort_by(|a, b| b.weight.total_cmp(&a.weight));
}

/// Gathers the weights of a joint that one vertex lists more than once.
pub(crate) fn merge_repeats(vertex: &mut [Influence]) {
    for later in 1..vertex.len() {
        let same = |earlier: &Influence| earlier.joint == vertex[later].joint;
        if let Some(earlier) = vertex[..later].iter().position(same) {
            vertex[earlier].weight += std::mem::take(&mut vertex[later].weight);
        }
    }
}

/// Whether it has a usable weight.
pub(crate) fn pulls(influence: &Influence) -> bool {
    influence.weight > 0.0 && influence.weight.is_finite()
}
