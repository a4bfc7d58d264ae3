//! Eating while walking: a masked layer takes over one arm and the head, and leaves the rest alone.

use sinew::{Pose, Step};

const CONTROLLER: &str = r##"
format = 1
model = "mannequin.glb"
root_motion = "Root"
parameters.eating = false

[clips]
walk = { from = "#Walk", loop = true }
eat = { from = "#Eat", loop = true, events = [{ name = "bite", at = 0.6 }] }

[[layers]]
name = "Base"
states.Walk.play = "walk"

[[layers]]
name = "Snack"
mask = ["RightShoulder", "Neck"]

[layers.states.Rest]    # empty, so the walk shows through
transitions = [{ to = "Eat", when = "eating", fade = 0.3 }]

[layers.states.Eat]
play = "eat"
transitions = [{ to = "Rest", when = "not eating", fade = 0.3 }]
"##;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hero = sinew::builtin::with_controller(CONTROLLER)?;
    assert!(hero.warnings().is_empty(), "{}", hero.warnings());
    let (mut eater, mut walker, mut step) = (hero.spawn(), hero.spawn(), Step::new());
    eater.set(hero.bool("eating")?, true)?;

    let mut bites = 0;
    for _ in 0..255 {
        walker.advance(1.0 / 60.0, &mut step)?;
        eater.advance(1.0 / 60.0, &mut step)?;
        bites += step.events().iter().filter(|event| event.name() == "bite").count();
    }

    let (mut eating, mut walking) = (Pose::new(hero.rig()), Pose::new(hero.rig()));
    eater.evaluate(&mut eating);
    walker.evaluate(&mut walking);
    for (name, is_eating) in
        [("RightLowerArm", true), ("LeftLowerArm", false), ("LeftUpperLeg", false)]
    {
        let joint = hero.rig().joint(name)?;
        let alike = eating.local(joint).rotation.dot(walking.local(joint).rotation).abs().min(1.0);
        let degrees = 2.0 * alike.acos().to_degrees();
        println!("{name} is {degrees:.0}° from the plain walk");
        assert!(if is_eating { degrees > 30.0 } else { degrees < 0.2 });
    }
    println!("{bites} bites");
    assert_eq!(bites, 3);
    Ok(())
}
