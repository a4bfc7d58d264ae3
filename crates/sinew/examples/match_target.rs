//! One jump, made on the spot, lands the left foot on ledges of any height and distance.

use sinew::ik::{Limb, MatchPart, TargetMatch};
use sinew::{Pose, Step, Transform, Vec3};

const DT: f32 = 1.0 / 60.0;

/// The feet are off the ground from 0.467 s to 1 s of the clip's 1.6.
const FLIGHT: std::ops::Range<f32> = 0.292..0.625;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hero = sinew::builtin::character();
    let (base, jump, ik) = (hero.layer("Base")?, hero.trigger("jump")?, hero.ik_rig()?);
    let (mut animator, mut body) = (hero.spawn(), Transform::IDENTITY);
    let (mut step, mut pose) = (Step::new(), Pose::new(hero.rig()));

    for ledge in [[0.0, 0.4, 1.0], [0.5, 1.2, 2.5], [0.0, 0.0, 4.5]] {
        let ankle = Vec3::from(ledge) + Vec3::Y * ik.ankle_height();
        let target = TargetMatch::new(MatchPart::Limb(Limb::LeftFoot), ankle, FLIGHT);
        let (mut is_aimed, mut nearest) = (false, f32::MAX);
        animator.trigger(jump)?;
        for _ in 0..150 {
            // A match belongs to a state, so it waits for the fade into that to end.
            if !is_aimed && animator.layer(base)?.current().path() == "Jump" {
                animator.match_target(base, body, target)?;
                is_aimed = true;
            }
            animator.advance(DT, &mut step)?;
            step.root_motion().apply_to(&mut body);
            animator.evaluate(&mut pose);
            let foot = body * pose.model_transform(ik.joint(Limb::LeftFoot));
            nearest = nearest.min(foot.translation.distance(ankle));
        }
        println!("the ankle passed {:.2} mm from its place over {ledge:?}", nearest * 1e3);
        assert!(nearest < 1e-3);
    }
    Ok(())
}
