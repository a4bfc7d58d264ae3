//! Keeping loops in step by their markers.

use crate::time::Cycles;

type Markers = [(f32, String)];

/// Maps one loop's time to another's, piece by piece, so that like markers coincide.
#[derive(Debug)]
pub(crate) struct Warp {
    /// Pairs of times, rising on both sides, the last a whole loop after the first.
    knots: Vec<(f64, f64)>,
}

impl Warp {
    /// From `leader`'s time plus `offset` to `follower`'s time. `None` unless both pass the same
    /// markers in the same order, starting from any of them.
    pub(super) fn between(leader: &Markers, offset: Cycles, follower: &Markers) -> Option<Self> {
        let count = leader.len();
        let agrees =
            |shift: &usize| (0..count).all(|i| leader[i].1 == follower[(i + shift) % count].1);
        let shift = (0..count).filter(|_| follower.len() == count).find(agrees)?;
        let knots = (0..=count)
            .map(|i| (unrolled(leader, i) - offset.to_f64(), unrolled(follower, i + shift)));
        Some(Self { knots: knots.collect() })
    }

    pub(crate) fn apply(&self, time: Cycles) -> Cycles {
        let start = self.knots[0].0;
        let since = time - Cycles::new(start);
        let within = start + Cycles::from_parts(0, since.fraction()).to_f64();
        let next =
            self.knots.partition_point(|knot| knot.0 <= within).clamp(1, self.knots.len() - 1);
        let (from, to) = (self.knots[next - 1], self.knots[next]);
        Cycles::from_parts(since.loops(), 0)
            + Cycles::new(from.1 + (to.1 - from.1) * (within - from.0) / (to.0 - from.0))
    }
}

/// The time of marker `index`, counting on through later loops.
fn unrolled(markers: &Markers, index: usize) -> f64 {
    f64::from(markers[index % markers.len()].0) + (index / markers.len()) as f64
}

/// The phase in `to` that is as far between the same two markers as `phase` is in `from`.
pub(crate) fn matching_phase(from: &Markers, phase: f32, to: &Markers) -> Option<f32> {
    let passed = from.partition_point(|marker| marker.0 <= phase);
    let (last, time) = match passed {
        0 => (from.len().checked_sub(1)?, f64::from(phase) + 1.0),
        _ => (passed - 1, f64::from(phase)),
    };
    let fraction =
        (time - unrolled(from, last)) / (unrolled(from, last + 1) - unrolled(from, last));
    let same = to.iter().position(|marker| marker.1 == from[last].1)?;
    Some((unrolled(to, same) + (unrolled(to, same + 1) - unrolled(to, same)) * fraction).fract()
        as f32)
}
