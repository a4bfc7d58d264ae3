//! The smallest use: set a parameter, advance, move the character and pose it.

use sinew::{Pose, Step, Transform};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hero = sinew::builtin::character(); // or sinew::load("hero.toml")?
    let speed = hero.float("speed")?;
    let mut animator = hero.spawn();
    let (mut step, mut pose) = (Step::new(), Pose::new(hero.rig()));
    let mut body = Transform::IDENTITY;

    animator.set(speed, 1.4)?;
    for _ in 0..180 {
        animator.advance(1.0 / 60.0, &mut step)?;
        for event in step.events() {
            println!("{:.2} s: {} {}", animator.clock(), event.name(), event.value().unwrap_or(""));
        }
        step.root_motion().apply_to(&mut body);
        animator.evaluate(&mut pose);
    }

    let head = pose.model_matrices()[hero.rig().joint("Head")?].translation();
    println!("walked {:.2} m, with the head {:.2} m up", body.translation.z, head.y);
    assert!((3.0..4.2).contains(&body.translation.z) && (1.3..1.8).contains(&head.y));
    Ok(())
}
