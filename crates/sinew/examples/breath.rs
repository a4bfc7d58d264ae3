//! Breath driven by a curve: a clip with no motion times it, and the game swells the chest by it.

use sinew::{Pose, Step, Vec3};

const CONTROLLER: &str = r##"
format = 1
model = "mannequin.glb"
parameters.effort = 1.0
clips.idle = { from = "#Idle", loop = true }

[clips.breathe]
loop = true
events = [{ name = "exhale", at = 1.5 }]

[clips.breathe.curves.breath]
shape = "smooth"
keys = [{ at = 0, value = 0 }, { at = 1.5, value = 1 }, { at = 4, value = 0 }]

[[layers]]
name = "Base"
states.Idle.play = "idle"

[[layers]]
name = "Lungs"
states.Breathe = { play = "breathe", speed_by = "effort" }
"##;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hero = sinew::builtin::with_controller(CONTROLLER)?;
    assert!(hero.warnings().is_empty(), "{}", hero.warnings());
    let (effort, breath, chest) =
        (hero.float("effort")?, hero.curve("breath")?, hero.rig().joint("Chest")?);
    let (mut animator, mut step, mut pose) = (hero.spawn(), Step::new(), Pose::new(hero.rig()));

    for (pace, expected) in [(1.0, 2), (3.0, 6)] {
        animator.set(effort, pace)?;
        let (mut breaths, mut deepest, mut chart) = (0, 0.0_f32, String::new());
        for frame in 0..480 {
            animator.advance(1.0 / 60.0, &mut step)?;
            let fullness = step.curve(breath)?;
            breaths += step.events().len();

            animator.evaluate(&mut pose);
            let mut local = pose.local(chest);
            local.scale = Vec3::new(1.0, 1.0, 1.0 + 0.05 * fullness);
            pose.set_local(chest, local);

            deepest = deepest.max(fullness);
            if frame % 8 == 0 {
                chart.push(
                    ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(fullness * 7.0).round() as usize],
                );
            }
        }
        println!("effort {pace}: {chart} {breaths} breaths");
        assert!(breaths == expected && deepest > 0.99);
    }
    Ok(())
}
