//! A face driven by a direct tree: each expression is a one-frame clip with a weight of its own.

use sinew::pose::{RawClip, Track};
use sinew::{Character, Loader, MemoryResolver, Pose, Step};

const CONTROLLER: &str = r##"
format = 1
clips.idle = { from = "#Idle", loop = true }

[parameters]
joy = { type = "float", damp = 0.1 }
talk = 0.0

[trees.face]
blend = "direct"
children = [{ play = "Laugh", by = "joy" }, { play = "Speak", by = "talk" }]

[[layers]]
name = "Base"
states.Idle.play = "idle"

[[layers]]
name = "Face"
states.Express.play = "face"
"##;

/// Each expression's weights for the morph targets `Smile` and `MouthOpen`.
const EXPRESSIONS: [(&str, [f32; 2]); 2] = [("Laugh", [1.0, 0.4]), ("Speak", [0.0, 0.8])];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // An artist would export the expressions with the model. Here they are made in code.
    let mut mannequin = sinew::builtin::mannequin().imported().clone();
    let morph = |name| mannequin.model.rig.morphs().iter().position(|morph| morph.name == name);
    let targets = [morph("Smile").ok_or("no smile")?, morph("MouthOpen").ok_or("no mouth")?];
    for (name, weights) in EXPRESSIONS {
        let mut clip = RawClip::new(name, 0.0);
        clip.morphs.extend(targets.into_iter().zip(weights.map(Track::constant)));
        mannequin.model.clips.push(clip);
    }
    let loader = Loader::new().model(mannequin);
    let hero =
        Character::from(loader.read(CONTROLLER.as_bytes(), "face.toml", &MemoryResolver::new())?);
    assert!(hero.warnings().is_empty(), "{}", hero.warnings());

    let (mut animator, mut step, mut pose) = (hero.spawn(), Step::new(), Pose::new(hero.rig()));
    for (joy, talk, expected) in
        [(1.0, 0.0, [1.0, 0.4]), (0.5, 0.5, [0.5, 0.6]), (0.0, 0.0, [0.0, 0.0])]
    {
        animator.set(hero.float("joy")?, joy)?;
        animator.set(hero.float("talk")?, talk)?;
        for _ in 0..60 {
            animator.advance(1.0 / 60.0, &mut step)?;
        }
        animator.evaluate(&mut pose);
        let [smile, open] = targets.map(|target| pose.morph_weights()[target]);
        println!("joy {joy}, talk {talk}: Smile {smile:.2}, MouthOpen {open:.2}");
        assert!((smile - expected[0]).abs() < 0.01 && (open - expected[1]).abs() < 0.01);
    }
    Ok(())
}
