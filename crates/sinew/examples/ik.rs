//! A walking character keeps one hand on a rail and its eyes on a bird, and points at that.

use sinew::ik::{Aim, Goal, Limb, LookAt};
use sinew::{Pose, Quat, Step, Transform, Vec3};

const BIRD: Vec3 = Vec3::new(-3.0, 4.0, 8.0);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hero = sinew::builtin::character();
    let (base, rig) = (hero.layer("Base")?, hero.rig());
    // The solvers work on any joints of any rig. This one swings the arm until the forearm points.
    let pointing = Aim::new(rig, ["RightUpperArm"])?.along("RightLowerArm", "RightHand")?;

    let (mut animator, mut body) = (hero.spawn(), Transform::IDENTITY);
    let (mut step, mut pose) = (Step::new(), Pose::new(rig));
    animator.set(hero.float("speed")?, 1.4)?;
    animator.set_look_at(base, LookAt::new(BIRD).shared(0.2, 1.0, 0.0))?;
    for _ in 0..120 {
        animator.advance(1.0 / 60.0, &mut step)?;
        step.root_motion().apply_to(&mut body);
        animator.set_placement(body)?;

        // With no rotation, a hand lies palm down with its fingers along Z.
        let rail = Vec3::new(0.35, 1.05, body.translation.z + 0.2);
        animator.set_goal(base, Limb::LeftHand, Goal::at(rail).rotated(Quat::IDENTITY))?;

        animator.evaluate(&mut pose);
        pointing.solve(&mut pose, body.inverse_transform_point(BIRD), 1.0)?;

        let at = |name| rig.joint(name).map(|joint| body * pose.model_transform(joint));
        let faces_bird = |from: Vec3, ahead: Vec3| {
            ahead.normalize_or_zero().dot((BIRD - from).normalize_or_zero()) > 0.999
        };
        let (head, elbow) = (at("Head")?, at("RightLowerArm")?.translation);
        assert!(at("LeftHand")?.translation.distance(rail) < 1e-4);
        assert!(faces_bird(head.translation, head.rotation * Vec3::Z));
        assert!(faces_bird(elbow, at("RightHand")?.translation - elbow));
    }
    println!("walked {:.2} m with a hand on the rail", body.translation.z);
    Ok(())
}
