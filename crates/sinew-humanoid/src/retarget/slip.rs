//! Cancels a foot's slip along the floor with the smallest smooth offset.
//!
//! The offset is a chain of springs: one pulls each frame towards zero, and one joins it to the
//! next. While the foot is planted that one is stiff, and as long as the slip to be undone; in the
//! air it is soft. The chain's rest state is a tridiagonal system.

use sinew_pose::Vec3;

/// The seconds over which an offset fades while the foot is planted, and while it is lifted.
const PLANTED_FADE: f64 = 10.0;
const LIFTED_FADE: f64 = 0.05;

/// What a foot does from one frame to the next.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) seconds: f32,
    /// From 0, lifted, to 1, planted.
    pub(super) grip: f32,
    /// How much further it moves than it should.
    pub(super) slip: Vec3,
}

/// An offset along the floor for each frame, so one more than there are steps.
pub(super) fn offsets(steps: &[Step], loops: bool) -> Vec<Vec3> {
    if !loops {
        return settle(steps);
    }
    // The middle lap of three has both its neighbours; what is left at the seam is shared out.
    let laps = settle(&steps.repeat(3));
    let lap = &laps[steps.len()..=2 * steps.len()];
    let gap = lap[steps.len()] - lap[0];
    let closed =
        |(frame, &offset): (usize, &Vec3)| offset - gap * (frame as f32 / steps.len() as f32);
    lap.iter().enumerate().map(closed).collect()
}

fn settle(steps: &[Step]) -> Vec<Vec3> {
    let [x, z] = [Vec3::X, Vec3::Z].map(|axis| settle_along(steps, axis));
    x.into_iter().zip(z).map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32)).collect()
}

/// In `f64`, as the springs' stiffness spans eight orders of magnitude.
fn settle_along(steps: &[Step], axis: Vec3) -> Vec<f64> {
    // Going forwards, all the frames so far act on the latest as one spring with this pull.
    let (mut stiffness, mut pull) = (1e-3, 0.0);
    let mut follows = Vec::with_capacity(steps.len());
    for step in steps {
        let seconds = f64::from(step.seconds).max(1e-4);
        let planted = f64::from(step.grip) * PLANTED_FADE * PLANTED_FADE / seconds;
        let link = planted + LIFTED_FADE * LIFTED_FADE / seconds;
        let stretch = -f64::from(step.slip.dot(axis)) * planted / link;

        stiffness += 0.5 * seconds;
        let share = link / (link + stiffness);
        follows.push((pull / (link + stiffness) - share * stretch, share));
        pull = share * (pull + stiffness * stretch);
        stiffness = share * stiffness + 0.5 * seconds;
    }
    let mut offsets = vec![pull / stiffness; steps.len() + 1];
    for (frame, (own, share)) in follows.into_iter().enumerate().rev() {
        offsets[frame] = own + share * offsets[frame + 1];
    }
    offsets
}
